"""Text formats in which a file is one work: plain text, Markdown, HTML and RTF."""

import re
from dataclasses import replace

from mixlda_core.reading.formats.markup import parse_html
from mixlda_core.reading.formats.news import factiva_articles
from mixlda_core.reading.formats.ocr import hocr_pages, read_hocr
from mixlda_core.reading.formats.running_text import first_text, html_text
from mixlda_core.reading.options import BOILERPLATE, ReadOptions
from mixlda_core.reading.work import Work

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*\*\*", re.IGNORECASE)
_GUTENBERG_END = re.compile(
    r"^(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
_GUTENBERG_FIELD = re.compile(r"^(Title|Author|Original publication): +(.+)", re.MULTILINE)
_TCP_REMARK = re.compile(
    r"[〈\u2329] ?(?:in non-Latin alphabet|\d+\+? \w+ (?:missing|duplicate|illegible|left blank)) ?[〉\u232a]"
)
_RTF_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_FRONT_MATTER = re.compile(r"---\n(\w+:.{0,5000}?)\n---\n", re.DOTALL)
_FRONT_FIELD = re.compile(r"^(\w+): +(.+)", re.MULTILINE)


def without_gutenberg_licence(work: Work) -> Work:
    """Strip Project Gutenberg's header and licence from a book, keeping its title and author.

    The release date is not the book's date.
    """
    if "gutenberg" not in work.text.lower():
        return work
    start = _GUTENBERG_START.search(work.text)
    end = _GUTENBERG_END.search(work.text, start.end() if start else 0)
    if not start and not end:
        return work
    header = work.text[: start.start()] if start else ""
    fields = {name.lower(): value.strip() for name, value in _GUTENBERG_FIELD.findall(header)}
    if year := re.search(r"\b\d{4}\b", fields.pop("original publication", "")):
        fields["date"] = year[0]
    book_start = start.end() if start else 0
    book_end = end.start() if end else len(work.text)
    book = work.without([(0, book_start), (book_end, len(work.text))])
    how = f"{work.how}, without the Project Gutenberg licence"
    known = {name: value for name, value in work.metadata.items() if name != "date"}
    return replace(book, how=how, metadata=known | fields, date_source="Project Gutenberg: original publication")


def without_tcp_remarks(work: Work) -> Work:
    """Remove the Text Creation Partnership's remarks, in angle brackets, on what could not be transcribed."""
    if "〈" not in work.text and "\u2329" not in work.text:
        return work
    found = list(_TCP_REMARK.finditer(work.text.replace("\xa0", " ")))
    if not found:
        return work
    return replace(work.without([each.span() for each in found]), removed=work.removed | {BOILERPLATE: found[0][0]})


def read_plain(text: str, options: ReadOptions) -> list[Work]:
    """Return the text unchanged, as one work."""
    return [Work(text, "text")]


def read_markdown(text: str, options: ReadOptions) -> list[Work]:
    """Read Markdown without its markup. The fields of its front matter become metadata."""
    from markdown_it import MarkdownIt

    metadata = {}
    if front := _FRONT_MATTER.match(text):
        metadata = {name: value.strip(" \"'") for name, value in _FRONT_FIELD.findall(front[1])}
        text = text[front.end() :]
    page = parse_html(MarkdownIt().enable("table").render(text))
    return [Work(html_text(page), "Markdown", metadata, date_source="front matter")]


def read_html(text: str, options: ReadOptions) -> list[Work]:
    """Read a web page, a page of hOCR, or a saved page of Factiva's articles."""
    page = parse_html(text)
    if articles := factiva_articles(page):
        return articles
    named = {tag.get("name", "").lower().removeprefix("dc."): tag.get("content", "") for tag in page.iter("meta")}
    metadata = {
        "title": first_text(page, "title"),
        "author": named.get("author") or named.get("creator", ""),
        "date": named.get("date", ""),
    }
    work = read_hocr(page, options) if "ocr_page" in text and hocr_pages(page) else Work(html_text(page), "HTML")
    return [replace(work, metadata=metadata, date_source="HTML header")]


def read_rtf(text: str, options: ReadOptions) -> list[Work]:
    """Read the text of an RTF file, in the character set that it declares."""
    from striprtf.striprtf import rtf_to_text

    declared = re.match(r"\s*\{\\rtf\d?\s*\\([a-z]+)", text)
    encoding = _RTF_CHARACTER_SETS.get(declared[1] if declared else "", "cp1252")
    text = re.sub(r'HYPERLINK(?=\s+["\\])', "", text)  # or the library would add each link's address to its words
    # RTF writes a character beyond 16 bits as two, and the library parts a table's cells with bars.
    plain = rtf_to_text(text, encoding, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return [Work(plain.replace("|", "\t").replace("\x00", " ").strip(), "RTF")]
