"""Web pages, parsed as browsers parse them."""

import codecs
import re
from contextlib import suppress
from dataclasses import replace

from mixlda_core.reading.decoding import Decoded, decode, described
from mixlda_core.reading.formats.markup import Element, parse_html
from mixlda_core.reading.formats.news import factiva_articles
from mixlda_core.reading.formats.ocr import hocr_pages, read_hocr
from mixlda_core.reading.formats.running_text import first_text, html_work
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work

_XHTML = re.compile(r"<\?xml |xmlns=.http://www\.w3\.org/1999/xhtml")
#: XHTML may write any empty element so. HTML would take the rest of the page for its content.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*+)([^<>]*+)(?<=/)>")
_XML_DECLARATION = re.compile(rb"<\?xml [^>]*encoding=.([\w-]+)")


def read_html(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a web page, a page of hOCR, or a saved page of Factiva's articles."""
    page, decoded = parse_page(data, options.encoding)
    works = factiva_articles(page) or [page_work(page, is_ocr="ocr_page" in decoded.text)]
    return [replace(work, how=f"{work.how}, {decoded.label}", notices=decoded.notices) for work in works]


def parse_page(data: bytes, encoding: str | None = None, is_xhtml: bool = False) -> tuple[Element, Decoded]:
    """Decode a page as a browser does, unless the encoding is given, and parse it."""
    if not encoding and (declared := _XML_DECLARATION.match(data)):
        with suppress(LookupError):
            encoding = codecs.lookup(web_codec(declared[1].decode())).name
    decoded = decode(data, encoding) if encoding or is_xhtml else _decode_as_browser(data)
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


def _decode_as_browser(data: bytes) -> Decoded:
    import turbohtml

    page = turbohtml.parse(data, detect_encoding=True, positions=False)
    encoding = page.encoding or "utf-8"
    is_guess = page.encoding_confidence != "certain" and encoding != "UTF-8" and not data.isascii()
    return described(data.decode(web_codec(encoding)), encoding, is_guess)


def web_codec(label: str) -> str:
    """Return the name of the codec with which browsers read a charset: ISO-8859-1 is Windows-1252 to them."""
    import turbohtml.detect  # noqa: F401  (it registers the codecs)

    return f"whatwg-{label}"
