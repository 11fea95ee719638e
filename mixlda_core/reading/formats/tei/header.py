"""What a TEI edition says about its work and the people in it."""

from typing import NamedTuple

from mixlda_core.reading.formats.markup import Element, attribute, find_all, tag_name
from mixlda_core.reading.formats.running_text import first_text, one_line
from mixlda_core.reading.formats.tei.dates import work_date


class Person(NamedTuple):
    """A person, group or role in an edition. `sex` is as the edition writes it, or ""."""

    name: str
    sex: str


def describe(edition: Element) -> tuple[dict[str, str], str]:
    """Return the title, author, date and genre, and where the date was found."""
    header = edition.find("{*}teiHeader")
    if header is None:
        header = next((child for child in edition if tag_name(child) == "teiheader"), edition.makeelement("none"))
    date, source = work_date(edition, header)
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
