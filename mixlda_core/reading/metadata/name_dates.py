"""Dates in file names, told apart from serial numbers and from people called May."""

import re
from collections.abc import Sequence

from mixlda_core.reading.metadata.date_words import month_named
from mixlda_core.reading.metadata.dates import read_date
from mixlda_core.reading.metadata.iso_dates import cut_date, date_parts
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed

_YEAR = r"(?:1\d{3}|20\d\d)"
_WORD = r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,12})(?![^\W\d_])"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er)?"
_GAP = r"[-_., ]{0,2}"
#: What may be a date, the fullest first. The grammar of dates decides whether it is one.
_CANDIDATES = [
    re.compile(rf"(?i)(?<!\d)(?:{pattern})(?!\d)")
    for pattern in (
        rf"{_YEAR}([-_. ]?)[01]\d\1[0-3]\d|{_YEAR}([-.])[01]?\d\2[0-3]?\d",
        rf"[0-3]?\d([-.])[0-3]?\d\1{_YEAR}|[0-3]\d_[0-3]\d_{_YEAR}",
        rf"{_DAY}{_GAP}{_WORD}{_GAP}{_YEAR}",
        rf"{_WORD}{_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}",
        rf"{_YEAR}{_GAP}{_WORD}{_GAP}{_DAY}",
        r"\d{1,4}[-_ ]?(?-i:BCE?|bce?)(?![^\W\d_])|\d{1,4}[-_ ]?(?-i:AD|CE)(?![^\W\d_])",
        r"(?<![^\W\d_])(?-i:AD)[-_ ]?\d{1,4}",
        rf"{_YEAR}-(?:0[1-9]|1[0-2])",
    )
]
#: A word beside a bare year is a month only if such words in the other names are months too, and not all the same.
_MONTH_AND_YEAR = [re.compile(rf"{_WORD}{_GAP}{_YEAR}(?!\d)"), re.compile(rf"(?<!\d){_YEAR}{_GAP}{_WORD}")]
_BARE_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_MAY_HOLD_A_DATE = re.compile(rf"{_YEAR}|BC|bc|AD|CE")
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
    """Return the date in each file name, if most names hold one. One whose order is open is returned as written.

    A whole day, such as 1848-12-03 or 3 May 1848, counts even if few names hold a date.
    """
    names = {stem: stem.rpartition("/")[2] for stem in stems}
    names = {
        stem: name
        for stem, name in names.items()
        if _MAY_HOLD_A_DATE.search(name) and not _GUTENBERG_NUMBER.fullmatch(name)
    }
    dates = {}
    days = {}
    for stem, name in names.items():
        if written := _fuller_date(name):
            reading = read_date(written)
            is_open = reading.day_first != reading.month_first
            dates[stem] = written.replace("_", "-") if is_open else reading.date()
            if len(date_parts(reading.date("day-first"))) == 3 and not written.isdigit():
                days[stem] = dates[stem]
    dates |= _months({stem: name for stem, name in names.items() if stem not in dates})
    series: dict[tuple[str, str], dict[str, int]] = {}
    for stem, name in names.items():
        years = (each for each in _BARE_YEAR.finditer(name) if not _COUNTER.search(name[: each.start()]))
        if stem not in dates and (year := next(years, None)):
            dates[stem] = year[0]
            series.setdefault((name[: year.start()], name[year.end() :]), {})[stem] = int(year[0])
    if len(dates) < _LEAST_DATED_NAMES * len(set(stems)):
        return days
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


def _fuller_date(name: str) -> str:
    """Return the part of a name that gives more than a bare year, or ""."""
    for pattern in _CANDIDATES:
        for match in pattern.finditer(name):
            word = match.groupdict().get("month")
            if (not word or month_named(word, strictly=True)) and read_date(match[0]).date():
                return match[0]
    return ""


def _months(names: dict[str, str]) -> dict[str, str]:
    for pattern in _MONTH_AND_YEAR:
        matches = {stem: match for stem, name in names.items() if (match := pattern.search(name))}
        months = {stem: month_named(match["month"]) for stem, match in matches.items()}
        if all(months.values()) and len(set(months.values())) > 1:
            return {stem: cut_date(read_date(match[0]).date(), 2) for stem, match in matches.items()}
    return {}


def _is_serial(before: str, numbers: set[int]) -> bool:
    counts_up = len(numbers) > 1 and sum(number + 1 in numbers for number in numbers) >= 0.75 * (len(numbers) - 1)
    is_counted = bool(_COUNTED.search(before))
    is_early = min(numbers) < _EARLIEST_YEARLY
    return (counts_up and (is_counted or is_early)) or (is_counted and is_early and len(numbers) > 1)
