"""The form in which a date is kept: ISO at the precision known, such as "1848", "1848-12" or "0055-03-04".

A year before our era has a minus, and there is no year 0, as in TEI: "-0350" is 350 BC. So dates are compared by
`date_parts`, never as strings, and shown by `shown_date`.
"""

import calendar

MONTHS_IN_ENGLISH = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
#: Earlier years are shown with their era.
FIRST_PLAIN_YEAR = 1000
_YEARS = range(-4000, 2201)


def iso_date(year: int, month: int = 0, day: int = 0) -> str:
    """Format a date, or return "" if it is impossible.

    Catalogues write 00 for a part that is not known. A Julian leap day is placed in its month.
    """
    if not year or year not in _YEARS or month > 12:
        return ""
    written = f"{year:05}" if year < 0 else f"{year:04}"
    if not month:
        return written
    if day > calendar.mdays[month] + (month == 2 and calendar.isleap(year)):  # type: ignore[attr-defined]
        is_julian_leap_day = (month, day) == (2, 29) and (year + (year < 0)) % 4 == 0
        return f"{written}-02" if is_julian_leap_day else ""
    return f"{written}-{month:02}-{day:02}" if day else f"{written}-{month:02}"


def date_parts(date: str) -> tuple[int, ...]:
    """Return the year, month and day, as far as they are known. These sort in the order of time."""
    if not date:
        return ()
    year, *rest = map(int, date.removeprefix("-").split("-"))
    return (-year if date.startswith("-") else year, *rest)


def year_of(date: str) -> int:
    """Return a date's year, which is negative before our era; 0 for no date."""
    return int(cut_date(date, 1) or 0)


def cut_date(date: str, parts: int) -> str:
    """Return a date's year (1), month (2) or day (3), or as much of it as is known."""
    return date[: date.startswith("-") + 1 + 3 * parts]


def is_between(date: str, since: str, until: str) -> bool:
    """Return whether the whole of a year, month or day lies within inclusive bounds. "" is no bound."""
    if not date:
        return False
    is_early = bool(since) and _first_day(date) < _first_day(since)
    is_late = bool(until) and _last_day(date) > _last_day(until)
    return not is_early and not is_late


def _first_day(date: str) -> tuple[int, ...]:
    return (*date_parts(date), 1, 1)[:3]


def _last_day(date: str) -> tuple[int, ...]:
    year, month = (*date_parts(date), 12)[:2]
    last = calendar.monthrange(2000 if calendar.isleap(year) else 2001, month)[1]
    return date_parts(date) if len(date_parts(date)) == 3 else (year, month, last)


def shown_year(year: int) -> str:
    """Write a year for a reader: 1848, AD 55 or 350 BC."""
    if year < 0:
        return f"{-year} BC"
    if year == 0:
        return "1 BC–AD 1"
    return f"AD {year}" if year < FIRST_PLAIN_YEAR else str(year)


def shown_years(first: int, last: int) -> str:
    """Write a span of years for a reader: 1840–1849, AD 1–99, 400–301 BC or 50 BC–AD 49."""
    if first == last:
        return shown_year(first)
    first = first or 1
    last = last or -1
    if last < 0:
        return f"{-first}–{-last} BC"
    return f"{shown_year(first)}–{shown_year(last) if first < 0 else last}"


def shown_date(date: str) -> str:
    """Write a date for a reader: 1848-12-03 as it is, but AD 111 and 15 March 44 BC."""
    if not date or year_of(date) >= FIRST_PLAIN_YEAR:
        return date
    year, month, day = (*date_parts(date), 0, 0)[:3]
    words = [str(day) if day else "", MONTHS_IN_ENGLISH[month - 1] if month else "", shown_year(year)]
    return " ".join(filter(None, words))
