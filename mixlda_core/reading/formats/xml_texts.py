"""XML files: TEI, OCR, lists of records, and any other vocabulary."""

from dataclasses import replace

from mixlda_core.reading.formats.markup import Element, missing_parts, parse_xml, tag_name
from mixlda_core.reading.formats.ocr import read_alto, read_djvu, read_finereader, read_page_xml
from mixlda_core.reading.formats.running_text import marked_text, shown_text
from mixlda_core.reading.formats.tei.units import read_edition
from mixlda_core.reading.formats.web_pages import read_html
from mixlda_core.reading.left_out import NOTES
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.citation_xml import citation_records
from mixlda_core.reading.tables.record_lists import records_table
from mixlda_core.reading.tables.table import TEXT_NAMES, Table, column_key
from mixlda_core.reading.work import Work, excerpt
from mixlda_core.support.errors import InputError

_TEI_ROOTS = ("tei", "tei.2")
_OCR_READERS = {"alto": read_alto, "pcgts": read_page_xml, "djvuxml": read_djvu}
_TCP_TAGS = {
    **{"ets": "TEI", "header": "teiHeader", "temphead": "teiHeader", "idg": "standOff"},
    **{name.lower(): name for name in ("titleStmt", "sourceDesc", "textClass", "docDate")},
}
_RECORD_TAGS = {"doc", "document", "record", "row", "article", "letter", "entry", "post", "speech"}
_MOST_WRAPPERS = 3


def read_xml(data: bytes, options: ReadOptions) -> Table | list[Work]:
    """Read XML: a work for each TEI text, a table if the root lists records with a text field, or else one work."""
    root = parse_xml(data, options.encoding)
    label = options.encoding or root.getroottree().docinfo.encoding
    missing = missing_parts(root)
    if tag_name(root) == "ets":
        _rename_as_tei(root)
    if editions := list(root.iter("{*}TEI", "{*}TEI.2", "{*}tei", "{*}tei.2")):
        innermost = [each for each in editions if not any(tag_name(child) in _TEI_ROOTS for child in each)]
        return [
            work
            for number, edition in enumerate(innermost, 1)
            for work in read_edition(edition, number, f"TEI, {label}", options, missing if number == 1 else ())
        ]
    reader = read_finereader if "FineReader" in root.tag else _OCR_READERS.get(tag_name(root))
    if reader:
        work = reader(root)
        return [replace(work, how=f"{work.how}, {label}")]
    if tag_name(root) == "mets":
        raise InputError("It is a METS file, which lists the pages and holds no text.")
    if tag_name(root) == "html":
        return read_html(data, options)
    if records := citation_records(root):
        return records_table(records, f"XML records, {label}")
    if records := _take_records(root, {*TEXT_NAMES, *map(column_key, options.text_columns)}):
        rest = shown_text(root, fields=True)
        outside = (f"Text outside its records was not read: “{excerpt(rest)}”",) if rest else ()
        return replace(records_table(records, f"XML records, {label}"), notices=missing + outside)
    return [replace(marked_text(root, {"note": NOTES}, fields=True), how=f"XML, {label}", notices=missing)]


def _rename_as_tei(root: Element) -> None:
    """Rename an early Text Creation Partnership file's tags to TEI's, in place.

    The Text Creation Partnership's first files are TEI in capitals, with a root and header of their own.
    """
    for element in root.iter():
        element.tag = _TCP_TAGS.get(tag_name(element), tag_name(element))
        for name, value in element.items():
            element.set(name.lower(), value)


def _take_records(root: Element, text_keys: set[str]) -> list[tuple[int, dict[str, str]]]:
    """Empty each like element that the root lists, or a wrapper just below it, and return its line and fields."""

    def has_text(element: Element) -> bool:
        return not text_keys.isdisjoint(map(column_key, [*map(tag_name, element), *element.attrib]))

    for parent in (root, *(child for child in root if len(root) <= _MOST_WRAPPERS)):
        tags = {tag_name(child) for child in parent if has_text(child) or _is_named_record(child)}
        records = [child for child in parent if tag_name(child) in tags]
        if len(tags) != 1 or not (len(records) > 1 or (len(root) == 1 and tags <= _RECORD_TAGS)):
            continue
        in_fields = any(map(has_text, records))
        taken = [(each.sourceline or 0, _fields(each, in_fields)) for each in records]
        for each in records:
            each.clear(keep_tail=True)
        return taken
    return []


def _is_named_record(element: Element) -> bool:
    return tag_name(element) in _RECORD_TAGS and "id" in map(str.lower, element.attrib)


def _fields(record: Element, in_fields: bool) -> dict[str, str]:
    """Return a record's attributes and children; or, where its text is not `in_fields`, its attributes and text."""
    values: dict[str, list[str]] = {str(name).rpartition("}")[2]: [value] for name, value in record.items()}
    elements = [(tag_name(child), child) for child in record] if in_fields else [("text", record)]
    for name, element in elements:
        values.setdefault(name, []).append(shown_text(element, fields=True))
    return {name: "\n\n".join(parts) for name, parts in values.items()}
