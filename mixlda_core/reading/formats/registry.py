"""Every format that is read, and the choice of one for a file."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from mixlda_core.reading.decoding import Decoded, decode
from mixlda_core.reading.formats import chats, mail, subtitles, tagged
from mixlda_core.reading.formats.epub import read_epub
from mixlda_core.reading.formats.markdown import read_markdown
from mixlda_core.reading.formats.office import read_docx, read_odt
from mixlda_core.reading.formats.pdf import read_pdf
from mixlda_core.reading.formats.rtf import read_rtf
from mixlda_core.reading.formats.web_pages import read_html
from mixlda_core.reading.formats.xml_texts import read_xml
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables import bare_tables, citations
from mixlda_core.reading.tables.bare_tables import Likeness
from mixlda_core.reading.tables.delimited import has_named_columns, is_tabbed_table, read_delimited
from mixlda_core.reading.tables.record_lists import read_json
from mixlda_core.reading.tables.table import Table
from mixlda_core.reading.tables.workbooks import read_workbook
from mixlda_core.reading.work import Advice, Work
from mixlda_core.support.errors import InputError

Content = Table | list[Work]

_BEGINNING = 5000
#: Files with these extensions are read as what they hold.
PLAIN = (".txt", ".text", "")
#: So are these, unless they hold nothing that is known.
_DISGUISES = (*PLAIN, ".doc", ".js")
_DELIMITED = (".csv", ".tsv", ".tab")
_PROLOGUE = rb"(?:<[?!][^>]*>\s*+)*+"
_ADVICE = {
    **dict.fromkeys((".doc", ".pages"), "Save it as DOCX or plain text."),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".tif", ".tiff"), "A picture of a page needs OCR first."),
    **dict.fromkeys((".tar", ".tgz", ".rar", ".7z"), "Unpack it, or pack the files as a zip."),
    ".numbers": "Save it as XLSX or CSV.",
}


class Source:
    """A file's bytes and extension, with its text, which is decoded when it is first asked for."""

    def __init__(self, data: bytes, suffix: str, options: ReadOptions) -> None:
        self.data = data
        self.suffix = suffix
        self.options = options
        self.first_bytes = mail.with_line_feeds(data[:_BEGINNING].removeprefix(b"\xef\xbb\xbf").lstrip())

    @cached_property
    def decoded(self) -> Decoded:
        """The text, with its encoding."""
        return decode(self.data, self.options.encoding)

    @cached_property
    def beginning(self) -> str:
        """The first part of the text, which is enough to tell most formats."""
        return self.decoded.text[:_BEGINNING]


@dataclass(frozen=True)
class Format:
    """A format, and how to know and read it.

    Attributes:
        name: What the user calls it, in `ReadOptions.format`.
        title: What the app calls it.
        read: Its reader, which is given the file's bytes if it `takes_bytes`, and else the decoded text.
        suffixes: The extensions that stand for it.
        recognises: Whether a file whose extension is among `hides_under` is of this format all the same.
        is_packed: It is no text file, so no format of text files is forced on it.
        is_prose: Its text may have a layout of its own: that of a news download, a Gutenberg book or a transcript.
    """

    name: str
    title: str
    read: Callable[[Any, ReadOptions], Content]
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[Source], object] | None = None
    hides_under: tuple[str, ...] = _DISGUISES
    takes_bytes: bool = False
    is_packed: bool = False
    is_prose: bool = False
    is_table: bool = False


def _begins(pattern: bytes) -> Callable[[Source], object]:
    signature = re.compile(pattern)
    return lambda source: signature.match(source.first_bytes)


def _is_tagged(source: Source) -> bool:
    """A word and its tags on each line. Under a table's or XML's extension, punctuation must have its own line too."""
    if source.suffix == ".xml":
        return tagged.is_tagged(source.first_bytes.decode(errors="ignore"), surely=True)
    beginning = source.beginning
    if tagged.is_saved_by_spreadsheet(beginning) or beginning.startswith("# global.columns"):
        return True
    if source.suffix == ".csv" or not ("\t" in beginning or "\n. " in beginning or " . " in beginning):
        return False
    if tagged.is_tagged(beginning, surely=True):
        return True
    return source.suffix in PLAIN and tagged.is_tagged(beginning) and not _is_table(source)


def _is_table(source: Source) -> bool:
    text = source.decoded.text
    return (
        has_named_columns(source.beginning)
        or ("\t" in source.beginning and is_tabbed_table(text, source.options))
        or bare_tables.likeness(text) == Likeness.SURE
    )


def _read_plain(text: str, options: ReadOptions) -> list[Work]:
    is_doubtful = not options.format and bare_tables.likeness(text) == Likeness.POSSIBLE
    return [Work(text, "text", notices=(Advice(bare_tables.DOUBT, "format", ("csv",)),) if is_doubtful else ())]


#: Where a file's extension may hide its format, the first of these that recognises it is taken.
_FORMATS = (
    Format("pdf", "PDF", read_pdf, (".pdf",), _begins(rb"%PDF-"), takes_bytes=True, is_packed=True, is_prose=True),
    Format("docx", "Word", read_docx, (".docx", ".docm"), takes_bytes=True, is_packed=True, is_prose=True),
    Format("odt", "OpenDocument text", read_odt, (".odt",), takes_bytes=True, is_packed=True, is_prose=True),
    Format("epub", "EPUB", read_epub, (".epub",), takes_bytes=True, is_packed=True, is_prose=True),
    Format(
        "workbook",
        "Workbook",
        read_workbook,
        (".xlsx", ".xlsm", ".xls", ".ods"),
        takes_bytes=True,
        is_packed=True,
        is_table=True,
    ),
    Format("rtf", "RTF", read_rtf, (".rtf",), _begins(rb"\{\\rtf"), takes_bytes=True, is_prose=True),
    Format("mail", "Mail", mail.read_mail, (".mbox", ".mbx", ".eml"), _begins(mail.SIGNATURE), takes_bytes=True),
    Format(
        "xml",
        "XML: TEI, OCR or records",
        read_xml,
        (".xml", ".tei", ".alto"),
        _begins(_PROLOGUE + rb"<(?:TEI|teiCorpus|ETS|alto|PcGts|DjVuXML|document [^>]*FineReader_xml)\b"),
        takes_bytes=True,
    ),
    Format(
        "html",
        "Web page or hOCR",
        read_html,
        (".html", ".htm", ".xhtml", ".hocr"),
        _begins(rb"(?i)<!doctype html|" + _PROLOGUE + rb"<html\b"),
        takes_bytes=True,
        is_prose=True,
    ),
    Format("json", "JSON", read_json, (".jsonl", ".ndjson", ".json"), _begins(rb"window\.YTD"), is_table=True),
    Format("markdown", "Markdown", read_markdown, (".md", ".markdown"), is_prose=True),
    Format(
        "subtitles",
        "Subtitles",
        subtitles.read_subtitles,
        (".vtt", ".srt", ".sbv", ".ass", ".ssa"),
        lambda source: subtitles.are_subtitles(source.beginning),
        PLAIN,
    ),
    Format(
        "ris",
        "Citations: RIS, BibTeX, EndNote, Web of Science or PubMed",
        citations.read_citations,
        (".ris", ".nbib", ".ciw", ".enw", ".bib"),
        lambda source: citations.are_citations(source.beginning),
        PLAIN,
        is_table=True,
    ),
    Format("chat", "Chat", chats.read_chat, (), lambda source: chats.is_chat(source.beginning), PLAIN),
    Format(
        "inline-tags",
        "Words with tags, as in ship/NN",
        tagged.read_inline_tags,
        (".pos",),
        lambda source: tagged.has_inline_tags(source.beginning),
        PLAIN,
    ),
    Format(
        "tagged",
        "CoNLL or vertical text",
        tagged.read_tagged,
        (".conllu", ".conllup", ".conll", ".vrt", ".vert"),
        _is_tagged,
        (*PLAIN, *_DELIMITED, ".xml"),
    ),
    Format("csv", "Table: CSV, TSV or MALLET's lines", read_delimited, _DELIMITED, _is_table, PLAIN, is_table=True),
    Format(
        "text", "Plain text", _read_plain, PLAIN, lambda source: b"\\rtf" not in source.data, (".rtf",), is_prose=True
    ),
)
FORMATS = {each.name: each for each in _FORMATS}
#: Layouts of prose, which any format that `is_prose` may hold.
NEWS = "news"
TRANSCRIPT = "transcript"
#: Each value of `ReadOptions.format`, with its title.
FORMAT_TITLES = {name: each.title for name, each in FORMATS.items()} | {
    NEWS: "News download",
    TRANSCRIPT: "Transcript with speakers",
}
_BY_SUFFIX = {suffix: each for each in _FORMATS for suffix in each.suffixes}

TABLE_SUFFIXES = tuple(suffix for suffix, each in _BY_SUFFIX.items() if each.is_table)
#: Every extension that is read, for file pickers.
SUFFIXES = (*filter(None, _BY_SUFFIX), ".zip", ".gz")


def check_formats(options: ReadOptions) -> None:
    """Refuse the name of a format that is not known."""
    for name in (options.format, *(own.get("format") for own in options.file_options.values())):
        if name and name not in FORMAT_TITLES:
            raise InputError(f"'{name}' is not a format. Choose {', '.join(sorted(FORMAT_TITLES))}.")


def check_suffix(suffix: str, options: ReadOptions) -> None:
    """Refuse a file, before it is read, whose extension stands for no format and hides none."""
    if suffix not in _BY_SUFFIX and suffix not in _DISGUISES and (not options.format or suffix in _ADVICE):
        raise _not_read(suffix)


def choose_format(source: Source) -> Format:
    """Return the format that the user names; or else one that the file's extension may hide, or that extension's."""
    usual = _BY_SUFFIX.get(source.suffix)
    named = FORMATS.get(source.options.format or "")
    if named and (named.is_packed or not usual or not usual.is_packed):
        return named
    for each, recognises in _hidden_under(source.suffix):
        if recognises(source):
            return each
    if usual or source.options.format:
        return usual or FORMATS["text"]
    raise _not_read(source.suffix)


@cache
def _hidden_under(suffix: str) -> list[tuple[Format, Callable[[Source], object]]]:
    return [(each, each.recognises) for each in _FORMATS if each.recognises and suffix in each.hides_under]


def _not_read(suffix: str) -> InputError:
    advice = _ADVICE.get(suffix, "If it is plain text or a table, choose its format.")
    return InputError(f"Files of type {suffix} are not read. {advice}")
