"""Formats in which a file is one work: plain text, Markdown, HTML, DOCX and ODT."""

import re
import zipfile
from dataclasses import replace

from mixlda_core.corpus.options import ReadOptions
from mixlda_core.corpus.reading import markup
from mixlda_core.corpus.reading.archives import open_package
from mixlda_core.corpus.reading.decoding import decode
from mixlda_core.corpus.reading.running_text import first_text, html_text, running_text
from mixlda_core.corpus.reading.work import Work

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*", re.IGNORECASE)
_GUTENBERG_END = re.compile(
    r"^(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
_GUTENBERG_FIELD = re.compile(r"^(Title|Author|Original publication): +(.+)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n(\w+:.{0,5000}?)\n---\n", re.DOTALL)
_FRONT_FIELD = re.compile(r"^(\w+): +(.+)", re.MULTILINE)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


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
    book = work.without([(0, start.end() if start else 0), (end.start() if end else len(work.text), len(work.text))])
    how = f"{work.how}, without the Project Gutenberg licence"
    known = {name: value for name, value in work.metadata.items() if name != "date"}
    return replace(book, how=how, metadata=known | fields, date_source="Project Gutenberg: original publication")


def read_plain(data: bytes, options: ReadOptions) -> Work:
    text, label = decode(data, options.encoding)
    return Work(text, f"text, {label}")


def read_markdown(data: bytes, options: ReadOptions) -> Work:
    from markdown_it import MarkdownIt

    text, label = decode(data, options.encoding)
    metadata = {}
    if front := _FRONT_MATTER.match(text):
        metadata = {name: value.strip(" \"'") for name, value in _FRONT_FIELD.findall(front[1])}
        text = text[front.end() :]
    page = markup.parse_html(MarkdownIt().enable("table").render(text))
    return Work(html_text(page), f"Markdown, {label}", metadata)


def read_html(data: bytes, options: ReadOptions) -> Work:
    text, label = decode(data, options.encoding)
    page = markup.parse_html(text)
    named = {tag.get("name", "").lower().removeprefix("dc."): tag.get("content", "") for tag in page.iter("meta")}
    metadata = {
        "title": first_text(page, "title"),
        "author": named.get("author") or named.get("creator", ""),
        "date": named.get("date", ""),
    }
    return Work(html_text(page), f"HTML, {label}", metadata)


def read_docx(data: bytes, options: ReadOptions) -> Work:
    """Paragraphs in order, those of tables and tracked insertions too; no notes, headers or comments."""
    import docx

    body = docx.Document(open_package(data)).element.body
    paragraphs = (
        "".join(run.text for run in paragraph.xpath("w:r | */w:r | */*/w:r")) for paragraph in body.iter(f"{_WORD}p")
    )
    return Work("\n\n".join(filter(str.strip, paragraphs)), "Word document")


def read_odt(data: bytes, options: ReadOptions) -> Work:
    with zipfile.ZipFile(open_package(data)) as package:
        content = markup.parse_xml(package.read("content.xml"))
    return Work(running_text(content, {"note", "annotation", "tracked-changes"}), "OpenDocument text")
