"""What a TEI edition says about its work and the people in it."""

from collections.abc import Iterator
from typing import NamedTuple

from mixlda_core.reading.formats.markup import Element, attribute, find_all, tag_name
from mixlda_core.reading.formats.running_text import first_text, one_line
from mixlda_core.reading.metadata.dates import parse_date

_EVENTS = {"written": "writing", "print": "first print", "premiere": "first night"}


class Person(NamedTuple):
    """A person, group or role in an edition. `sex` is as the edition writes it, or ""."""

    name: str
    sex: str


def describe(edition: Element) -> tuple[dict[str, str], str]:
    """Return the title, author, date and genre, and where the date was found."""
    header = edition.find("{*}teiHeader")
    if header is None:
        header = next((child for child in edition if tag_name(child) == "teiheader"), edition.makeelement("none"))
    date, source = next(((date, source) for date, source in _dates(edition, header) if date), ("", ""))
    author = first_text(header, "titleStmt", "author") or first_text(header, "sourceDesc", "author")
    metadata = {"title": first_text(header, "title"), "author": author, "date": date, "genre": _genre(header)}
    return metadata, source and f"TEI: {source}"


def people(edition: Element) -> dict[str, Person]:
    """Return the persons, groups and roles by their ids. Those of an enclosing corpus count too."""
    headers = [header for outer in edition.iterancestors() for header in outer.iterfind("{*}teiHeader")]
    found = {}
    for root in (*headers, edition):
        for person in root.iter("{*}person", "{*}personGrp", "{*}role", "{*}castItem"):
            if (key := attribute(person, "id")) and key not in found:
                name = first_text(person, "persName") or first_text(person, "name") or first_text(person, "role")
                own = one_line(person) if tag_name(person) in ("role", "castitem") else ""
                found[key] = Person(name or own or key, _sex(person))
    return found


def _sex(person: Element) -> str:
    stated = (each.get("value") or one_line(each) for each in person.iter("{*}sex", "{*}gender"))
    return person.get("sex") or person.get("gender") or next(stated, "")


def _genre(header: Element) -> str:
    """Return a term or class that is marked as the genre; failing that the first term, or a category's name."""
    terms = find_all(header, "textClass", "term")
    codes = find_all(header, "textClass", "classCode")
    marked = [
        each
        for each in (*terms, *codes)
        if any(sign in " ".join([*each.values(), *each.getparent().values()]).lower() for sign in ("genre", "main"))
    ]
    categories = {attribute(each, "id"): first_text(each, "catDesc") for each in find_all(header, "category")}
    targets = (each.get("target", "").partition(" ")[0] for each in find_all(header, "textClass", "catRef"))
    named = (categories.get(key := target.rpartition("#")[2]) or key for target in targets)
    return next(filter(None, (*map(one_line, marked + terms), *named, *map(one_line, codes))), "")


def _dates(edition: Element, header: Element) -> Iterator[tuple[str, str]]:
    """Yield when the work was written, first printed or first played, before the date of its source.

    The digital edition's own date is never the work's.
    """
    sent = [action for action in find_all(header, "correspAction") if action.get("type") != "received"]
    yield from ((_when(date), "date of sending") for action in sent for date in find_all(action, "date"))
    yield from ((_when(date), "date of creation") for date in find_all(header, "creation", "date"))
    events = [(_when(each), each.get("type")) for each in find_all(edition, "listEvent", "event")]
    events += [(_when(each), each.get("type")) for each in find_all(header, "sourceDesc", "date")]
    known = [(date, _EVENTS[kind]) for date, kind in events if kind in _EVENTS and parse_date(date)]
    yield from sorted(known, key=lambda event: parse_date(event[0]))
    yield from ((_when(date), "date of origin") for date in find_all(header, "origDate"))
    firsts = [bibl for bibl in find_all(header, "sourceDesc", "bibl") if bibl.get("type") == "firstEdition"]
    yield from ((_when(date), "first edition") for bibl in firsts for date in find_all(bibl, "date"))
    printed = [date for date in find_all(header, "sourceDesc", "date") if not _is_digital(date)]
    sources = [(_when(date), "printed source") for date in printed]
    sources += [(_when(date), "title page") for date in find_all(edition, "front", "docDate")]
    yield from sorted(sources, key=lambda source: parse_date(source[0])[:4] or "none")


def _is_digital(date: Element) -> bool:
    return date.getparent().get("type") == "digitalSource" or "electronic" in date.get("type", "")


def _when(date: Element) -> str:
    """Return a date element's value. Of a span or a bound, that is the month that both ends share, or else a year."""

    def given(*names: str) -> str:
        return next(filter(None, (date.get(name + kind) for name in names for kind in ("", "-iso", "-custom"))), "")

    first, last = given("from", "notBefore"), given("to", "notAfter")
    if exact := given("when", "value"):
        return exact
    if first and first == last:
        return first
    if first or last:
        return first[:7] if first[:7] == last[:7] else (first or last)[:4]
    return one_line(date)
