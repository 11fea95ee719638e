"""The date of a work in a TEI edition: not that of the edition, of a person, or in another calendar."""

import re
from collections.abc import Iterator

from mixlda_core.reading.formats.markup import Element, find_all, tag_name
from mixlda_core.reading.formats.running_text import one_line
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.iso_dates import date_parts, year_of

_EVENTS = {"written": "writing", "print": "first print", "premiere": "first night"}
#: A date inside one of these is of a person, a place, a manuscript's later life or a remark.
_ABOUT_OTHERS = {
    *("person", "persongrp", "birth", "death", "floruit", "author", "editor", "persname", "respstmt", "org", "place"),
    *("event", "provenance", "acquisition", "binding", "additional", "note", "title"),
}
#: These count the years of our era.
_OUR_CALENDARS = re.compile(r"(?i)juli|greg|old.?style|new.?style|(?<![a-z])[on]\.?s\b")
_ISO_YEAR_BEFORE_OUR_ERA = re.compile(r"(?:^|(?<=/))(?:-\d{4}|0000)")


def work_date(edition: Element, header: Element) -> tuple[str, str]:
    """Return the work's date as written, and where it was found. One that is not understood is a last resort."""
    unread = ("", "")
    for date, source in _dates(edition, header):
        if parse_date(date):
            return date, source
        if date and not unread[0]:
            unread = (date, source)
    return unread


def _dates(edition: Element, header: Element) -> Iterator[tuple[str, str]]:
    """Yield when the work was written, first printed or first played, before the date of its source."""
    sent = [action for action in find_all(header, "correspAction") if action.get("type") != "received"]
    yield from ((_when(date), "date of sending") for action in sent for date in _own_dates(action))
    yield from ((_when(date), "date of creation") for date in _own_dates(header, "creation"))
    events = [(_when(each), each.get("type")) for each in find_all(edition, "listEvent", "event")]
    events += [(_when(each), each.get("type")) for each in _own_dates(header, "sourceDesc")]
    known = [(date, _EVENTS[kind]) for date, kind in events if kind in _EVENTS]
    yield from sorted(known, key=lambda event: date_parts(parse_date(event[0])))
    yield from ((_when(date), "date of origin") for date in find_all(header, "origDate"))
    firsts = [bibl for bibl in find_all(header, "sourceDesc", "bibl") if bibl.get("type") == "firstEdition"]
    yield from ((_when(date), "first edition") for bibl in firsts for date in _own_dates(bibl))
    printed = [date for date in _own_dates(header, "sourceDesc") if not _is_digital(date)]
    sources = [(_when(date), "printed source") for date in printed]
    sources += [(_when(date), "title page") for date in find_all(edition, "front", "docDate")]
    yield from sorted(sources, key=lambda source: year_of(parse_date(source[0])))


def _own_dates(element: Element, *path: str) -> list[Element]:
    dates = find_all(element, *path, "date")
    return [date for date in dates if _ABOUT_OTHERS.isdisjoint(map(tag_name, date.iterancestors()))]


def _is_digital(date: Element) -> bool:
    kind = date.get("type", "").lower()
    return date.getparent().get("type") == "digitalSource" or any(sign in kind for sign in ("electronic", "access"))


def _when(date: Element) -> str:
    """Write a date element's value, span or bound. One in another calendar says so, and is then not understood."""
    for kind in ("", "-iso"):
        if written := _in_attributes(date, kind):
            return _ISO_YEAR_BEFORE_OUR_ERA.sub(_without_year_zero, written) if kind else written
    custom = _in_attributes(date, "-custom")
    written = custom or one_line(date)
    calendar = (custom and date.get("datingMethod")) or date.get("calendar", "")
    if written and calendar and not _OUR_CALENDARS.search(calendar):
        return f"{written} ({calendar.lstrip('#')} calendar)"
    return written


def _in_attributes(date: Element, kind: str) -> str:
    exact, first, last = (
        date.get(one + kind) or date.get(other + kind) or ""
        for one, other in (("when", "value"), ("from", "notBefore"), ("to", "notAfter"))
    )
    if exact or first == last:
        return exact or first
    if first and last:
        return f"{first}/{last}"
    return f"not before {first}" if first else f"not after {last}"


def _without_year_zero(year: re.Match[str]) -> str:
    """ISO 8601 counts 1 BC as the year 0, and TEI's plain attributes do not."""
    return f"{int(year[0]) - 1:05}"
