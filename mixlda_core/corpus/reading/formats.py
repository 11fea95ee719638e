"""Which reader takes which file."""

from collections.abc import Callable
from dataclasses import replace

from mixlda_core.corpus.options import Input, ReadOptions
from mixlda_core.corpus.reading import works
from mixlda_core.corpus.reading.decoding import decode
from mixlda_core.corpus.reading.delimited import read_delimited
from mixlda_core.corpus.reading.epub import read_epub
from mixlda_core.corpus.reading.files import File, single_file, skipping
from mixlda_core.corpus.reading.pdf import read_pdf
from mixlda_core.corpus.reading.record_lists import read_json
from mixlda_core.corpus.reading.tables import Table, names_in
from mixlda_core.corpus.reading.work import Work
from mixlda_core.corpus.reading.workbooks import read_workbook, workbook_text
from mixlda_core.corpus.reading.xml_texts import read_xml
from mixlda_core.corpus.records import ReceiptLine
from mixlda_core.errors import InputError

_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".jsonl", ".ndjson", ".json")
_XML = (".xml", ".tei")
_WORK_READERS: dict[str, Callable[[bytes, ReadOptions], Work]] = {
    **dict.fromkeys((".txt", ".text", ""), works.read_plain),
    **dict.fromkeys((".md", ".markdown"), works.read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), works.read_html),
    ".docx": works.read_docx,
    ".odt": works.read_odt,
    ".epub": read_epub,
    ".pdf": read_pdf,
}
_ADVICE = {
    **dict.fromkeys((".doc", ".rtf", ".pages"), "Save it as DOCX or plain text."),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".tif", ".tiff"), "A picture of a page needs OCR first."),
    **dict.fromkeys((".tar", ".tgz", ".rar", ".7z"), "Unpack it, or pack the files as a zip."),
    ".numbers": "Save it as XLSX or CSV.",
}

TABLE_SUFFIXES = (*_DELIMITED, *_WORKBOOKS, *_JSON)
#: Every extension that is read, for file pickers.
SUFFIXES = (*filter(None, _WORK_READERS), *_XML, *TABLE_SUFFIXES, ".zip", ".gz")


def read_file(file: File, options: ReadOptions) -> Table | list[Work]:
    """What a file holds, by its extension."""
    if file.suffix and file.suffix not in SUFFIXES[:-2]:
        advice = _ADVICE.get(file.suffix, "If it is plain text, give it the extension .txt.")
        raise InputError(f"Files of type {file.suffix} are not read. {advice}")
    if not file.size and _WORK_READERS.get(file.suffix) is not works.read_plain:
        raise InputError("The file is empty.")
    if file.name in options.file_encodings:
        options = replace(options, encoding=options.file_encodings[file.name])
    texts = options.text_columns
    wanted = [*texts, *filter(None, (options.id_column, options.date_column, options.metadata_key))]
    if file.suffix in _WORK_READERS:
        work = _WORK_READERS[file.suffix](file.content(), options)
        if not _is_table(work, wanted):
            return [works.without_gutenberg_licence(work)]
    if file.suffix in _XML:
        return read_xml(file.content(), options)
    if file.suffix in _WORKBOOKS:
        return read_workbook(file.content(), options.sheet, wanted)
    text, label = decode(file.content(), options.encoding)
    return read_json(text, label) if file.suffix in _JSON else read_delimited(text, label, wanted)


def _is_table(work: Work, wanted: list[str]) -> bool:
    """Excel saves tab-separated tables as .txt; the names of the columns give them away."""
    first_line = work.text[:5000].partition("\n")[0]
    return work.how.startswith("text") and "\t" in first_line and names_in(first_line.split("\t"), wanted) > 1


def read_text_file(source: Input) -> str:
    """The text of one small file, such as a stop list."""
    file = single_file(source)
    problems: list[ReceiptLine] = []
    with skipping(file.name, problems):
        if file.suffix in _WORKBOOKS:
            return workbook_text(file.content())
        return _WORK_READERS[".docx" if file.suffix == ".docx" else ".txt"](file.content(), ReadOptions()).text
    raise InputError(f"{file.name}: {problems[0].detail}")
