"""Read a column of dates as a whole, since some cells are clear only beside the others."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mixlda_core.reading.metadata.cells import missing_codes
from mixlda_core.reading.metadata.dates import Reading, read_date
from mixlda_core.reading.metadata.iso_dates import FIRST_PLAIN_YEAR, iso_date, shown_date, year_of
from mixlda_core.reading.metadata.short_years import short_years
from mixlda_core.reading.tables.table import listed

_SERIAL = re.compile(r"([0-9]{1,5})(?:(?<=[0-9]{5})[.,][0-9]+|\.0)?")
_SERIAL_ORIGIN = datetime.date(1899, 12, 30)
#: From 1927 to 2099.
_EVIDENT_SERIALS = range(10_000, 73_051)
_SHORT_YEAR = re.compile(r"(?:ca?\.? ?)?([0-9]{1,2})(?:\.0)?")
_YEAR_AND_TWO_DIGITS = re.compile(r"([0-9]{4})[-–]([0-9]{2})")
_NEGATIVE = re.compile(r"[-−][0-9]+(?:\.0)?")


class ColumnDates(NamedTuple):
    """The date of each cell, or ""; what to tell the user; and a cell whose order the user must settle, or ""."""

    of_cell: dict[str, str]
    notices: list[str]
    ambiguous: str


def read_dates(cells: Sequence[str], order: str | None) -> ColumnDates:
    """Read distinct cells. `order` is that of day and month, if the user has given it."""
    codes = missing_codes(cells)
    short = short_years(cells)
    readings = {cell: Reading() if cell in codes else read_date(short.in_full.get(cell, cell)) for cell in cells}
    readings |= _short_spans(readings)
    ambiguous = [cell for cell, reading in readings.items() if reading.is_ambiguous]
    order = order or _evident_order(readings.values())
    dates = {cell: reading.date(order) for cell, reading in readings.items()}
    notices = []
    if completed := next((cell for cell in short.in_full if dates[cell]), None):
        notices.append(f"Years of two digits were given a century, {short.reason}: {completed} is {dates[completed]}.")
    if short.unknown:
        notices.append(
            f"The year has two digits, so its century is not known: {listed(short.unknown)}. "
            "Save the dates with years of four digits, or give the workbook itself."
        )
    if serials := serial_dates(cells):
        dates |= serials
        number, date = next(iter(serials.items()))
        notices.append(f"Numbers were read as a spreadsheet's dates: {number} is {date}.")
    dates |= _short_years(dates)
    if negative := next((cell for cell in cells if dates[cell] and _NEGATIVE.fullmatch(cell)), None):
        notices.append(f"Negative years were read as before our era: {negative} is {shown_date(dates[negative])}.")
    if ambiguous and order:
        notices.append(f"Dates such as {ambiguous[0]} were read {order}.")
    if spans := [cell for cell, reading in readings.items() if reading.is_span and dates[cell]]:
        notices.append(
            f"A span of years is placed at its first, and a bound in its year: {spans[0]} is "
            f"{shown_date(dates[spans[0]])}." + (f" Likewise {listed(spans[1:])}." if spans[1:] else "")
        )
    explained = codes | set(short.unknown)
    if unread := [cell for cell in cells if not dates[cell] and cell not in explained]:
        notices.append(
            f"Not understood as dates: {listed(unread, 20)}. Write them as 1848, 1848-12, 1848-12-03, AD 55 or 350 BC."
        )
    return ColumnDates(dates, notices, ambiguous[0] if ambiguous and not order else "")


def serial_dates(cells: Iterable[str]) -> dict[str, str]:
    """Return the ISO date for each of a spreadsheet's day numbers, if some are too large to be anything else.

    Numbers from 1000 to 2200 stay years, since spreadsheets cannot hold a date before 1900.
    """
    days = {each: int(match[1]) for each in cells if (match := _SERIAL.fullmatch(each))}
    if not any(day in _EVIDENT_SERIALS for day in days.values()):
        return {}
    return {
        written: (_SERIAL_ORIGIN + datetime.timedelta(day)).isoformat()
        for written, day in days.items()
        if 0 < day < _EVIDENT_SERIALS.stop and not 1000 <= day <= 2200
    }


def _evident_order(readings: Iterable[Reading]) -> str | None:
    """Return the order that some dates prove, as 25.12.1848 does, if none proves the other."""
    proven = {
        "day-first" if each.day_first else "month-first"
        for each in readings
        if bool(each.day_first) != bool(each.month_first)
    }
    return proven.pop() if len(proven) == 1 else None


def _short_spans(readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """Read 1901-02 as two years, and not as February, beside a span such as 1913-14."""
    matches = [match for cell in readings if (match := _YEAR_AND_TWO_DIGITS.fullmatch(cell))]
    if not any(readings[match[0]].is_span for match in matches):
        return {}
    return {match[0]: Reading(match[1], match[1], True) for match in matches if int(match[2]) > int(match[1]) % 100}


def _short_years(dates: Mapping[str, str]) -> dict[str, str]:
    """Read 55 as AD 55 where most dates are ancient. Elsewhere it may be 1955, and is not understood."""
    years = [year_of(date) for date in dates.values() if date]
    if 2 * sum(year < FIRST_PLAIN_YEAR for year in years) <= len(years):
        return {}
    return {cell: iso_date(int(match[1])) for cell in dates if (match := _SHORT_YEAR.fullmatch(cell))}
