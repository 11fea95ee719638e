"""Which reader takes which file."""

import re
from collections.abc import Callable
from dataclasses import replace

from mixlda_core.reading.decoding import decode
from mixlda_core.reading.files import File, single_file, skipping
from mixlda_core.reading.formats import mail, plain_texts, tagged, transcripts
from mixlda_core.reading.formats.epub import read_epub
from mixlda_core.reading.formats.news import split_download
from mixlda_core.reading.formats.office import read_docx, read_odt
from mixlda_core.reading.formats.pdf import read_pdf
from mixlda_core.reading.formats.xml_texts import read_xml
from mixlda_core.reading.options import BOILERPLATE, SPEAKER_LABELS, Input, ReadOptions
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables import bare_tables
from mixlda_core.reading.tables.bare_tables import Likeness
from mixlda_core.reading.tables.delimited import has_named_columns, is_tabbed_table, read_delimited
from mixlda_core.reading.tables.record_lists import read_json
from mixlda_core.reading.tables.table import Table
from mixlda_core.reading.tables.workbooks import read_workbook, workbook_text
from mixlda_core.reading.work import Work
from mixlda_core.support.errors import InputError

Content = Table | list[Work]

_PLAIN = (".txt", ".text", "")
#: These are read only if they begin as another format does.
_AMBIGUOUS = (".doc", ".js")
_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".jsonl", ".ndjson", ".json")
_TAGGED = (".conllu", ".conllup", ".conll", ".vrt", ".vert")
_XML = (".xml", ".tei", ".alto")
_TEXT_READERS: dict[str, Callable[[str, ReadOptions], Content]] = {
    **dict.fromkeys(_PLAIN, plain_texts.read_plain),
    **dict.fromkeys((".md", ".markdown"), plain_texts.read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".hocr"), plain_texts.read_html),
    ".rtf": plain_texts.read_rtf,
    **dict.fromkeys((".vtt", ".srt", ".sbv"), transcripts.read_subtitles),
    **dict.fromkeys((".ass", ".ssa"), transcripts.read_substation),
    ".pos": tagged.read_inline_tags,
    **dict.fromkeys(_TAGGED, tagged.read_tagged),
    **dict.fromkeys(_DELIMITED, read_delimited),
    **dict.fromkeys(_JSON, read_json),
}
_BYTE_READERS: dict[str, Callable[[bytes, ReadOptions], Content]] = {
    ".docx": read_docx,
    ".odt": read_odt,
    ".epub": read_epub,
    ".pdf": read_pdf,
    **dict.fromkeys((".mbox", ".mbx", ".eml"), mail.read_mail),
    **dict.fromkeys(_XML, read_xml),
    **dict.fromkeys(_WORKBOOKS, read_workbook),
}
#: How a format begins, for a file whose extension hides it.
_SIGNATURE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s{0,80}(?:(?P<rtf>\{\\rtf)|(?P<pdf>%PDF-)|(?P<vtt>WEBVTT)|(?P<json>window\.YTD)"
    rb"|(?P<ass>\[Script Info\])|(?P<mbox>" + mail.SEPARATOR.pattern + rb")"
    rb"|(?P<eml>(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?i:MIME-Version|Content-Transfer-Encoding|Message-ID|Newsgroups):)"
    rb"|(?:<[?!][^>]*>\s*+)*+(?:(?P<xml><(?:TEI|teiCorpus|ETS|alto|PcGts|DjVuXML|document [^>]*FineReader_xml)\b)"
    rb"|(?P<html><(?i:html)\b)))"
)
_BEGINNING = 5000
_ADVICE = {
    **dict.fromkeys((".doc", ".pages"), "Save it as DOCX or plain text."),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".tif", ".tiff"), "A picture of a page needs OCR first."),
    **dict.fromkeys((".tar", ".tgz", ".rar", ".7z"), "Unpack it, or pack the files as a zip."),
    ".numbers": "Save it as XLSX or CSV.",
}

TABLE_SUFFIXES = (*_DELIMITED, *_WORKBOOKS, *_JSON)
#: Every extension that is read, for file pickers.
SUFFIXES = (*filter(None, _TEXT_READERS), *_BYTE_READERS, ".zip", ".gz")


def read_file(file: File, options: ReadOptions) -> Content:
    """Read a file as a table or as works.

    The reader is chosen by the extension; or by the file's beginning, if it is named as plain text or as a Word file.
    """
    suffix = file.suffix
    if suffix not in _AMBIGUOUS:
        _check_type(suffix)
    if not file.size and suffix not in _PLAIN:
        raise InputError("The file is empty.")
    if file.name in options.file_encodings:
        options = replace(options, encoding=options.file_encodings[file.name])
    data = file.content()
    if suffix in (*_PLAIN, *_AMBIGUOUS) and (signature := _SIGNATURE.match(mail.with_line_feeds(data[:_BEGINNING]))):
        suffix = f".{signature.lastgroup}"
    _check_type(suffix)
    if suffix in (".xml", ".tsv", ".tab") and tagged.is_tagged(data[:_BEGINNING].decode(errors="ignore"), surely=True):
        suffix = ".vrt"
    content = _BYTE_READERS[suffix](data, options) if suffix in _BYTE_READERS else _read_text(data, suffix, options)
    if isinstance(content, Table) or len(content) > 1 or suffix in _XML:
        return content
    work = plain_texts.without_gutenberg_licence(content[0])
    if BOILERPLATE not in options.put_back:
        work = plain_texts.without_tcp_remarks(work)
    found = split_download(work)
    if len(found) > 1 or SPEAKER_LABELS in options.put_back:
        return found
    return [transcripts.without_speaker_labels(found[0])]


def _check_type(suffix: str) -> None:
    if suffix not in _TEXT_READERS and suffix not in _BYTE_READERS:
        advice = _ADVICE.get(suffix, "If it is plain text, give it the extension .txt.")
        raise InputError(f"Files of type {suffix} are not read. {advice}")


def _read_text(data: bytes, suffix: str, options: ReadOptions) -> Content:
    text, label, notices = decode(data, options.encoding)
    if suffix in _PLAIN:
        suffix = _guess_suffix(text, options)
    if suffix in (*_PLAIN, *_DELIMITED, *_TAGGED) and (tabbed := tagged.from_csv(text)):
        text = tabbed
        suffix = ".vrt"
    if suffix in _PLAIN and (likeness := bare_tables.likeness(text)) != Likeness.SURE:
        if likeness == Likeness.POSSIBLE:
            notices += (bare_tables.DOUBT,)
        return [Work(text, f"text, {label}", notices=notices)]
    content = _TEXT_READERS[".csv" if suffix in _PLAIN else suffix](text, options)
    if isinstance(content, Table) and not options.text_columns:
        content = tagged.from_token_table(content) or content
    if isinstance(content, Table):
        return replace(content, how=f"{label}, {content.how}", notices=content.notices + notices)
    return [replace(work, how=f"{work.how}, {label}", notices=work.notices + notices) for work in content]


def _guess_suffix(text: str, options: ReadOptions) -> str:
    """Guess the extension that suits a file named as plain text."""
    beginning = text[:_BEGINNING]
    if "-->" in beginning[:200] and transcripts.TIMING.search(beginning[:200]):
        return ".srt"
    if beginning.startswith("# global.columns"):
        return ".conllup"
    if has_named_columns(beginning):
        return ".csv"
    if tagged.has_inline_tags(beginning):
        return ".pos"
    if "\t" not in beginning:
        return ".vrt" if "\n. " in beginning and tagged.is_tagged(beginning, surely=True) else ".txt"
    if tagged.is_tagged(beginning, surely=True):
        return ".vrt"
    if is_tabbed_table(text, options):
        return ".tsv"
    return ".vrt" if tagged.is_tagged(beginning) else ".txt"


def read_text_file(source: Input) -> str:
    """Return the text of one small file, such as a stop list."""
    file = single_file(source)
    problems: list[ReceiptLine] = []
    with skipping(file.name, problems):
        data = file.content()
        if file.suffix in _WORKBOOKS:
            return workbook_text(data)
        if file.suffix == ".docx":
            return read_docx(data, ReadOptions())[0].text
        text = decode(data).text
        return plain_texts.read_rtf(text, ReadOptions())[0].text if text.startswith("{\\rtf") else text
    raise InputError(f"{file.name}: {problems[0].detail}")
