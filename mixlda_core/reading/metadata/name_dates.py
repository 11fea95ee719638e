"""Dates in file names, told apart from serial numbers."""

import re
from collections.abc import Sequence

from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed

_DATE = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:([-_.]?)(0[1-9]|1[0-2])\2([0-3]\d)|-(0[1-9]|1[0-2]))?(?!\d)")
#: Files that are merely numbered also have some names that look like years.
_LEAST_DATED_NAMES = 0.7
#: What follows the first of these is never a year. What follows the second is none if it counts up by one.
_COUNTER = re.compile(
    r"(?i)(?<![a-z])(?:scan|img|image|dsc[a-z]?|page|pg?|folio|fol|no|nr|id|item|ms|seite|bild)[\W_]*$"
)
_COUNTED = re.compile(
    r"(?i)(?<![a-z])(?:letter|doc|document|file|text|photo|record|article|interview|brief|lettre|carta|akte|case|box"
    r"|folder|entry|story|poem|post|message|msg|e?mail|transcript|sample|sheet|card|trial|note|charter|deed)[\W_]*$"
)
_GUTENBERG_NUMBER = re.compile(r"\d+-[08h]")
#: Few collections have a file for each year before print.
_EARLIEST_YEARLY = 1450


def dates_in_names(stems: Sequence[str], receipt: list[ReceiptLine]) -> dict[str, str]:
    """Return the date in each file name, if most names hold one.

    A day written as 1848-12-03 counts even if few names hold a date.
    """
    series: dict[tuple[str, str], dict[str, int]] = {}
    dates = {}
    for stem in stems:
        name = stem.rpartition("/")[2]
        matches = [match for match in _DATE.finditer(name) if match[3] or not _COUNTER.search(name[: match.start()])]
        if _GUTENBERG_NUMBER.fullmatch(name):
            continue
        if match := next((each for each in matches if each[3]), matches[0] if matches else None):
            dates[stem] = "-".join(filter(None, match.group(1, 3, 4, 5)))
            if match[0] == match[1]:
                series.setdefault((name[: match.start()], name[match.end() :]), {})[stem] = int(match[1])
    if len(dates) < _LEAST_DATED_NAMES * len(set(stems)):
        return {stem: date for stem, date in dates.items() if date.count("-") == 2 and date in stem}
    serial = [
        stem for (before, _), numbers in series.items() if _is_serial(before, set(numbers.values())) for stem in numbers
    ]
    if serial:
        detail = (
            "The numbers in these names look like serial numbers, and were not taken for years. "
            "If they are years, name the parts of the file names, as in kind,year."
        )
        receipt.append(ReceiptLine(listed(serial, 3), "notice", detail, "name_fields"))
    for stem in serial:
        del dates[stem]
    return dates


def _is_serial(before: str, numbers: set[int]) -> bool:
    counts_up = len(numbers) > 1 and sum(number + 1 in numbers for number in numbers) >= 0.75 * (len(numbers) - 1)
    is_counted = bool(_COUNTED.search(before))
    is_early = min(numbers) < _EARLIEST_YEARLY
    return (counts_up and (is_counted or is_early)) or (is_counted and is_early and len(numbers) > 1)
