"""Numbers as people type them in any country: 1200.5, 1,200.5, 1.200,5, 1 200,5 or 1'200.5."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mixlda_core.reading.metadata.cells import missing_codes
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.iso_dates import year_of

_SIGNS = r"[$€£¥₹%\s]*"
_NUMBER = {
    mark: re.compile(
        rf"{_SIGNS}(?P<sign>[-+−]?)[$€£¥₹]?"
        # Thousands are grouped by threes, or in India by twos before the last three.
        rf"(?P<whole>\d{{0,15}}|[1-9]\d{{0,2}}(?P<gap>[{other}\s'’])(?:\d{{2,3}}(?P=gap)){{0,4}}\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d+))?(?P<exponent>[eE][-+]\d\d?)?{_SIGNS}"
    )
    for mark, other in (".,", ",.")
}
#: The digits of 1,200 or 1.200,25 hold no year.
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}[.,\s'’]\d{3}(?!\d)")
_LONGEST = 60


class Numbers(NamedTuple):
    """A column's numbers by cell, and its `decimal` mark: "" if no cell shows which it is.

    `ambiguous` is a cell such as 1.200 whose reading is a guess, if there is one.
    """

    of_cell: dict[str, float]
    decimal: str
    ambiguous: str


def read_number(written: str, decimal: str) -> float | None:
    """Read a number whose decimal mark is "." or ",". Return None if it is not one."""
    found = _NUMBER[decimal].fullmatch(written) if len(written) < _LONGEST else None
    if not found or not (found["whole"] or found["fraction"]):
        return None
    digits = re.sub(r"\D", "", found["whole"])
    number = float(f"{digits}.{found['fraction'] or 0}{found['exponent'] or ''}")
    return -number if found["sign"] in ("-", "−") else number


def column_numbers(cells: Iterable[str], years: bool = False) -> Numbers:
    """Read the cells that are numbers, and with `years` also those that are dates.

    Cells that can be read in only one way decide for 1.200 and 1,200. Failing that, the decimal mark is the point.
    """
    distinct = sorted(set(cells))
    codes = missing_codes(map(str.strip, distinct))
    readings = {
        cell: (read_number(cell, "."), read_number(cell, ",")) for cell in distinct if cell.strip() not in codes
    }
    points = sum(point is not None and comma is None for point, comma in readings.values())
    commas = sum(point is None and comma is not None for point, comma in readings.values())
    decimal = "," if commas > points else "." if points else ""
    twofold = (cell for cell, (point, comma) in readings.items() if None not in (point, comma) and point != comma)
    ambiguous = "" if bool(points) != bool(commas) else next(twofold, "")
    numbers = {}
    for cell, (point, comma) in readings.items():
        number = comma if point is None or (decimal == "," and comma is not None) else point
        if number is not None:
            numbers[cell] = number
        elif years and not _GROUPED.search(cell) and (date := parse_date(cell)):
            numbers[cell] = float(year_of(date))
    return Numbers(numbers, decimal, ambiguous)


def guess_notice(column: str, cell: str, number: float) -> str:
    """Say how an ambiguous cell was read, and how to settle it."""
    return (
        f"In {column}, '{cell}' was read as {number:.12g}: the column does not show whether its mark parts thousands "
        "or decimals. If that is wrong, write the numbers with no mark for thousands, and a point for decimals."
    )
