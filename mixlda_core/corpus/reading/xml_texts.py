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
_RECORD_TAGS = {"doc", "document", "record", "row", "article", "letter", "entry", "post", "speech"}
_MOST_WRAPPERS = 3


def read_xml(data: bytes, encoding: str | None, wanted: Sequence[str]) -> Table | list[Work]:
    """A work for each TEI text; a table if the root lists records with a text field; otherwise one work."""
    root = parse_xml(data, encoding)
    label = encoding or root.getroottree().docinfo.encoding
    if editions := [element for element in root.iter() if tag_name(element) in _TEI_ROOTS]:
        innermost = [each for each in editions if not any(tag_name(child) in _TEI_ROOTS for child in each)]
        return [_tei_work(edition, f"TEI, {label}") for edition in innermost]
    if tag_name(root) == "html":
        return [Work(html_text(root), f"HTML, {label}", {"title": first_text(root, "title")})]
    if records := _records(root, {*TEXT_NAMES, *map(column_key, wanted)}):
        return records_table(records, f"XML records, {label}")
    return [Work(running_text(root, {"note"}, fields=True), f"XML, {label}")]


def _records(root: Element, text_keys: set[str]) -> list[tuple[int, dict[str, str]]]:
    """The fields of the like elements that the root lists, or a wrapper just below it, each with its line."""

    def has_text(element: Element) -> bool:
        return not text_keys.isdisjoint(map(column_key, [*map(tag_name, element), *element.attrib]))

    for parent in (root, *(child for child in root if len(root) <= _MOST_WRAPPERS)):
        tags = {tag_name(child) for child in parent if has_text(child) or _is_named_record(child)}
        records = [child for child in parent if tag_name(child) in tags]
        if len(tags) != 1 or not (len(records) > 1 or (len(root) == 1 and tags <= _RECORD_TAGS)):
            continue
        in_fields = any(map(has_text, records))
        return [(each.sourceline or 0, _fields(each, in_fields)) for each in records]
    return []


def _is_named_record(element: Element) -> bool:
    return tag_name(element) in _RECORD_TAGS and "id" in map(str.lower, element.attrib)


def _fields(record: Element, in_fields: bool) -> dict[str, str]:
    """Attributes and child elements; or, where the text is not `in_fields`, attributes and the text."""
    values: dict[str, list[str]] = {str(name).rpartition("}")[2]: [value] for name, value in record.items()}
    for name, element in ((tag_name(child), child) for child in record) if in_fields else [("text", record)]:
        values.setdefault(name, []).append(running_text(element, {"note"}, fields=True))
    return {name: "\n\n".join(parts) for name, parts in values.items()}


def _tei_work(edition: Element, how: str) -> Work:
    text = running_text(edition, _APPARATUS)
    header = next((child for child in edition if tag_name(child) == "teiheader"), None)
    if header is None:
        return Work(text, how)
    author = first_text(header, "titleStmt", "author") or first_text(header, "sourceDesc", "author")
    return Work(text, how, {"title": first_text(header, "title"), "author": author, "date": _tei_date(header)})


def _tei_date(header: Element) -> str:
    """When the work was written or first printed; the date of the digital edition is the last resort."""
    sources = find_all(header, "sourceDesc", "bibl")
    dates = [
        *find_all(header, "correspAction", "date"),
        *find_all(header, "creation", "date"),
        *find_all(header, "origDate"),
        *(date for bibl in sources if bibl.get("type") == "firstEdition" for date in find_all(bibl, "date")),
        *(date for date in find_all(header, "sourceDesc", "date") if date.getparent().get("type") != "digitalSource"),
        *find_all(header, "publicationStmt", "date"),
    ]
    values = (date.get("when") or date.get("from") or date.get("notBefore") or running_text(date) for date in dates)
    return next(filter(None, values), "")
