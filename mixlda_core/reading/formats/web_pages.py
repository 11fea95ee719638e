"""Web pages, parsed as browsers parse them."""

import re
from dataclasses import replace

from mixlda_core.reading.decoding import Decoded, decode, decode_declared
from mixlda_core.reading.formats.markup import Element, parse_html
from mixlda_core.reading.formats.news import factiva_articles
from mixlda_core.reading.formats.ocr import hocr_pages, read_hocr
from mixlda_core.reading.formats.running_text import first_text, html_work
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Advice, Work, excerpt

_MOST_FRAMES = 5
_XHTML = re.compile(r"<\?xml |xmlns=.http://www\.w3\.org/1999/xhtml")
#: XHTML may write any empty element so. HTML would take the rest of the page for its content.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*+)([^<>]*+)(?<=/)>")


def read_html(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a web page, a page of hOCR, or a saved page of Factiva's articles."""
    page, decoded = parse_page(data, options.encoding)
    frames = [
        f"It shows {excerpt(source)} in a frame. That is read only where it is given as a file of its own."
        for frame in page.iter("frame", "iframe", "object", "embed")
        if (source := frame.get("src") or frame.get("data", "")).lower().endswith((".htm", ".html", ".txt", ".pdf"))
        and "//" not in source
    ][:_MOST_FRAMES]
    works = factiva_articles(page) or [page_work(page, is_ocr="ocr_page" in decoded.text)]
    notices: tuple[str | Advice, ...] = (*decoded.notices, *frames)
    return [replace(work, how=f"{work.how}, {decoded.label}", notices=notices) for work in works]


def parse_page(data: bytes, encoding: str | None = None, is_xhtml: bool = False) -> tuple[Element, Decoded]:
    """Decode a page, in the charset that it declares unless one is given, and parse it."""
    from bs4.dammit import EncodingDetector

    declared = None if encoding else EncodingDetector.find_declared_encoding(data, is_html=True)
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    is_possible = declared and not declared.startswith(("utf-16", "unicode"))
    decoded = decode_declared(data, declared) if declared and is_possible else decode(data, encoding)
    text = decoded.text
    if is_xhtml or _XHTML.search(text, 0, 2000):
        text = _SELF_CLOSED.sub(lambda tag: f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", text)
    return parse_html(text), decoded


def page_work(page: Element, is_ocr: bool) -> Work:
    """Return a page's text, with the title, author and date in its header."""
    named = {tag.get("name", "").lower().removeprefix("dc."): tag.get("content", "") for tag in page.iter("meta")}
    metadata = {
        "title": first_text(page, "title"),
        "author": named.get("author") or named.get("creator", ""),
        "date": named.get("date", ""),
    }
    work = read_hocr(page) if is_ocr and hocr_pages(page) else replace(html_work(page), how="HTML")
    return replace(work, metadata=metadata, date_source="HTML header")
