"""XML files: TEI, lists of records, and any other vocabulary."""

from collections.abc import Sequence

from mixlda_core.corpus.reading.markup import (
    Element,
    find_all,
    first_text,
    html_text,
    parse_xml,
    running_text,
    tag_name,
)
from mixlda_core.corpus.reading.record_lists import records_table
from mixlda_core.corpus.reading.tables import TEXT_NAMES, Table, column_key
from mixlda_core.corpus.reading.works import Work

#: What an edition adds to the work, and what the author struck out.
_APPARATUS = {
    "teiheader",
    "front",
    "back",
    "note",
    "fw",
    "del",
    "figdesc",
    "facsimile",
    "standoff",
    "speaker",
}
_TEI_ROOTS = ("tei", "tei.2")


def read_xml(data: bytes, encoding: str | None, wanted: Sequence[str]) -> Table | list[Work]:
    """A work for each TEI text; a table if the root lists records with a text field; otherwise one work."""
    root = parse_xml(data, encoding)
    label = encoding or root.getroottree().docinfo.encoding
    if editions := [element for element in root.iter() if tag_name(element) in _TEI_ROOTS]:
        innermost = [each for each in editions if not any(tag_name(child) in _TEI_ROOTS for child in each)]
        return [_tei_work(edition, f"TEI, {label}") for edition in innermost]
    if tag_name(root) == "html":
        return [Work(html_text(root), f"HTML, {label}", {"title": first_text(root, "title")})]
    text_keys = {*TEXT_NAMES, *map(column_key, wanted)}
    records = [child for child in root if any(column_key(tag_name(field)) in text_keys for field in child)]
    if len(records) > 1 and len({record.tag for record in records}) == 1:
        return records_table(
            [(each.sourceline or 0, _fields(each)) for each in records], f"XML records, {label}"
        )
    return [Work(running_text(root, {"note"}, fields=True), f"XML, {label}")]


def _fields(record: Element) -> dict[str, str]:
    values: dict[str, list[str]] = {str(name).rpartition("}")[2]: [value] for name, value in record.items()}
    for child in record:
        values.setdefault(tag_name(child), []).append(running_text(child, {"note"}, fields=True))
    return {name: "\n\n".join(parts) for name, parts in values.items()}


def _tei_work(edition: Element, how: str) -> Work:
    text = running_text(edition, _APPARATUS)
    header = next((child for child in edition if tag_name(child) == "teiheader"), None)
    if header is None:
        return Work(text, how)
    author = first_text(header, "titleStmt", "author") or first_text(header, "sourceDesc", "author")
    return Work(
        text, how, {"title": first_text(header, "title"), "author": author, "date": _tei_date(header)}
    )


def _tei_date(header: Element) -> str:
    """When the work was written or first printed; the date of the digital edition is the last resort."""
    sources = find_all(header, "sourceDesc", "bibl")
    dates = [
        *find_all(header, "correspAction", "date"),
        *find_all(header, "creation", "date"),
        *find_all(header, "origDate"),
        *(date for bibl in sources if bibl.get("type") == "firstEdition" for date in find_all(bibl, "date")),
        *(
            date
            for date in find_all(header, "sourceDesc", "date")
            if date.getparent().get("type") != "digitalSource"
        ),
        *find_all(header, "publicationStmt", "date"),
    ]
    values = (
        date.get("when") or date.get("from") or date.get("notBefore") or running_text(date) for date in dates
    )
    return next(filter(None, values), "")
