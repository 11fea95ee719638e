"""Dates with a year of two digits, as spreadsheets write them. Only the rest of their column can give the century."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mixlda_core.reading.metadata.dates import read_date
from mixlda_core.reading.metadata.iso_dates import year_of

#: With hyphens and no month's name the year may come first, as in 23-05-13.
_SHORT_DATE = re.compile(
    r"(?P<before>\d\d?(?P<sign>[/.]) ?\d\d?(?P=sign) ?|\d\d?[- /.]+[^\W\d_]{3,10}[- /.]+|[^\W\d_]{3,10}\.? \d\d?, )"
    r"(?P<year>\d\d)(?P<time>,? +\d\d?:\d\d.{0,20})?"
)
#: A program's clock runs from 1969 to 2068, by the rule of POSIX.
_FIRST_CLOCK_YEAR = 1969
#: A short year lies no further than this from the column's full ones,
_NEAR = 10
#: of which there must be so many.
_FEWEST_FULL_DATES = 2


class ShortYears(NamedTuple):
    """Cells with their years in full, the reason for that century, and the cells whose century is unknown."""

    in_full: dict[str, str]
    reason: str
    unknown: list[str]


def short_years(cells: Sequence[str]) -> ShortYears:
    """Complete the years of two digits among a column's distinct cells, if they can be in only one century."""
    short = [
        match for cell in cells if (match := _SHORT_DATE.fullmatch(cell)) and read_date(_with_year(match, 2000)).date()
    ]
    if not short:
        return ShortYears({}, "", [])
    full = [year_of(date) for cell in cells if (date := read_date(cell).date())]
    if len(full) >= _FEWEST_FULL_DATES:
        first, last, reason = min(full) - _NEAR, max(full) + _NEAR, "as the column's other dates suggest"
    elif not full and all(match["time"] for match in short):
        first, last, reason = (
            _FIRST_CLOCK_YEAR,
            _FIRST_CLOCK_YEAR + 99,
            "since a program has stamped them with the time",
        )
    else:
        return ShortYears({}, "", [match[0] for match in short])
    years = [_only_year(int(match["year"]), first, last) for match in short]
    if not all(years):
        return ShortYears({}, "", [match[0] for match in short])
    return ShortYears({match[0]: _with_year(match, year) for match, year in zip(short, years, strict=True)}, reason, [])


def _with_year(short: re.Match[str], year: int) -> str:
    return f"{short['before']}{year}"


def _only_year(ending: int, first: int, last: int) -> int:
    """Return the one year from `first` to `last` that has this ending; 0 if there is none, or more than one."""
    year = first + (ending - first) % 100
    return year if year <= last < year + 100 else 0
