"""Formats in which a file is one work: plain text, Markdown, HTML, DOCX, ODT, EPUB and PDF."""

import io
import logging
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from urllib.parse import unquote

from mixlda_core.corpus.reading import markup
from mixlda_core.corpus.reading.archives import open_package
from mixlda_core.corpus.reading.decoding import decode
from mixlda_core.errors import InputError

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*", re.IGNORECASE)
_GUTENBERG_END = re.compile(
    r"^(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
_GUTENBERG_FIELD = re.compile(r"^(Title|Author|Original publication): +(.+)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n(\w+:.{0,5000}?)\n---\n", re.DOTALL)
_FRONT_FIELD = re.compile(r"^(\w+): +(.+)", re.MULTILINE)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


@dataclass(frozen=True)
class Work:
    """A text, what its file says about it, and how it was read."""

    text: str
    how: str
    metadata: dict[str, str] = field(default_factory=dict)


def without_gutenberg_licence(work: Work) -> Work:
    """Only the book, with the title and author from the header. The release date is not the book's date."""
    start = _GUTENBERG_START.search(work.text)
    end = _GUTENBERG_END.search(work.text, start.end() if start else 0)
    if not start and not end:
        return work
    header = work.text[: start.start()] if start else ""
    fields = {name.lower(): value.strip() for name, value in _GUTENBERG_FIELD.findall(header)}
    if year := re.search(r"\b\d{4}\b", fields.pop("original publication", "")):
        fields["date"] = year[0]
    text = work.text[start.end() if start else 0 : end.start() if end else None].strip()
    known = {name: value for name, value in work.metadata.items() if name != "date"}
    return Work(text, f"{work.how}, without the Project Gutenberg licence", known | fields)


def read_plain(data: bytes, encoding: str | None) -> Work:
    text, label = decode(data, encoding)
    return Work(text, f"text, {label}")


def read_markdown(data: bytes, encoding: str | None) -> Work:
    from markdown_it import MarkdownIt

    text, label = decode(data, encoding)
    metadata = {}
    if front := _FRONT_MATTER.match(text):
        metadata = {name: value.strip(" \"'") for name, value in _FRONT_FIELD.findall(front[1])}
        text = text[front.end() :]
    page = markup.parse_html(MarkdownIt().enable("table").render(text))
    return Work(markup.html_text(page), f"Markdown, {label}", metadata)


def read_html(data: bytes, encoding: str | None) -> Work:
    text, label = decode(data, encoding)
    page = markup.parse_html(text)
    named = {tag.get("name", "").lower().removeprefix("dc."): tag.get("content", "") for tag in page.iter("meta")}
    metadata = {
        "title": markup.first_text(page, "title"),
        "author": named.get("author") or named.get("creator", ""),
        "date": named.get("date", ""),
    }
    return Work(markup.html_text(page), f"HTML, {label}", metadata)


def read_docx(data: bytes, encoding: str | None) -> Work:
    """Paragraphs in order, those of tables and tracked insertions too; no notes, headers or comments."""
    import docx

    body = docx.Document(open_package(data)).element.body
    paragraphs = (
        "".join(run.text for run in paragraph.xpath("w:r | */w:r | */*/w:r")) for paragraph in body.iter(f"{_WORD}p")
    )
    return Work("\n\n".join(filter(str.strip, paragraphs)), "Word document")


def read_odt(data: bytes, encoding: str | None) -> Work:
    with zipfile.ZipFile(open_package(data)) as package:
        content = markup.parse_xml(package.read("content.xml"))
    return Work(markup.running_text(content, {"note", "annotation", "tracked-changes"}), "OpenDocument text")


def read_epub(data: bytes, encoding: str | None) -> Work:
    """The chapters in reading order."""
    with zipfile.ZipFile(open_package(data)) as package:
        container = markup.parse_xml(package.read("META-INF/container.xml"))
        index_path = markup.find_all(container, "rootfile")[0].get("full-path", "")
        index = markup.parse_xml(package.read(index_path))
        links = {item.get("id"): unquote(item.get("href", "")) for item in markup.find_all(index, "item")}
        paths = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(index_path), links[item.get("idref")]))
            for item in markup.find_all(index, "itemref")
        )
        chapters = [markup.html_text(markup.parse_html(decode(package.read(path))[0])) for path in paths]
    fields = {"title": "title", "author": "creator", "date": "date"}
    metadata = {name: markup.first_text(index, "metadata", tag) for name, tag in fields.items()}
    return Work("\n\n".join(filter(None, chapters)), "EPUB", metadata)


def read_pdf(data: bytes, encoding: str | None) -> Work:
    import pypdf

    # Its warnings about fonts and cross-references are nothing that a reader can act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = [page.extract_text().strip() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    except pypdf.errors.FileNotDecryptedError:
        raise InputError("The PDF is protected by a password. Save a copy without one.") from None
    if not any(pages):
        raise InputError("The PDF has no text layer: it is a scan that needs OCR first.")
    blank = pages.count("")
    how = f"PDF, {len(pages):,} page{'s' * (len(pages) > 1)}"
    how += f", {blank:,} with no text (scans need OCR)" if blank else ""
    return Work("\n".join(filter(None, pages)).encode("utf-8", "replace").decode(), how)
