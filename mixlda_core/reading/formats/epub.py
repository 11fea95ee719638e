"""An EPUB's chapters in reading order."""

import posixpath
import re
import zipfile
from urllib.parse import unquote

from mixlda_core.reading.archives import open_package
from mixlda_core.reading.decoding import decode
from mixlda_core.reading.formats.markup import Element, attribute, find_all, parse_html, parse_xml
from mixlda_core.reading.formats.running_text import HTML_NON_TEXT, first_text, one_line, text_with_places
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work, excerpt, joined
from mixlda_core.support import limits

#: A date from here may be the e-book's own, so it yields to a year in the file name.
EBOOK_DATE = "EPUB: the e-book's date"
_EVENTS = ("creation", "original-publication", "publication")
_PLACEHOLDER = re.compile(r"0[01]0[01]\b")


def read_epub(data: bytes, options: ReadOptions) -> list[Work]:
    """Read an EPUB as one work, with its title, author and date, and its chapters and pages as places."""
    with zipfile.ZipFile(open_package(data)) as package:
        index_path = find_all(parse_xml(package.read("META-INF/container.xml")), "rootfile")[0].get("full-path", "")
        index = parse_xml(package.read(index_path))
        links = {item.get("id"): _resolve(index_path, item.get("href", "")) for item in find_all(index, "item")}
        paths = dict.fromkeys(links[item.get("idref")] for item in find_all(index, "itemref"))
        limits.check_pages(len(paths), b"".join(map(package.read, paths)))
        titles = _contents(package, index, links)
        chapters = []
        chapter = ""
        page = ""
        for number, path in enumerate(paths, 1):
            root = parse_html(decode(package.read(path)).text)
            headings = list(root.iter("h1", "h2")) or list(root.iter("h3"))
            starts = {} if titles else {each: one_line(each) for each in headings}
            labels = {}
            for element in root.iter():
                anchor = f"{path}#{element.get('id')}" if element is not root else path
                title = titles.get(anchor) or starts.get(element)
                if element is root and not title and not titles:
                    title = one_line(headings[0]) if headings else f"Section {number}"
                is_page_break = "pagebreak" in element.get("epub:type", "") + element.get("role", "")
                if is_page_break:
                    page = element.get("title") or element.get("aria-label") or one_line(element)
                chapter = title or chapter
                if title or is_page_break or element is root:
                    labels[element] = ", ".join(filter(None, (excerpt(chapter), page and f"p. {excerpt(page)}")))
            chapters.append(text_with_places(root, HTML_NON_TEXT, labels))
    date, source = _date(index)
    metadata = {"title": first_text(index, "metadata", "title"), "author": first_text(index, "metadata", "creator")}
    text, places = joined(chapters, "\n\n")
    return [Work(text, "EPUB", metadata | {"date": date}, places, source)]


def _resolve(origin: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(link)))


def _contents(package: zipfile.ZipFile, index: Element, links: dict[str, str]) -> dict[str, str]:
    """Return the title of each file or anchor in the table of contents, of EPUB 3 or EPUB 2."""
    for item in find_all(index, "item"):
        if (path := links[item.get("id")]) not in package.NameToInfo:
            continue
        if "nav" in item.get("properties", "").split():
            lists = parse_html(decode(package.read(path)).text).iter("nav")
            entries = [link for each in lists if each.get("epub:type", "toc") == "toc" for link in each.iter("a")]
            return {_resolve(path, link.get("href", "")): one_line(link) for link in entries}
        if item.get("media-type") == "application/x-dtbncx+xml":
            targets = find_all(parse_xml(package.read(path)), "navPoint", "content")
            return {_resolve(path, each.get("src", "")): first_text(each.getparent(), "text") for each in targets}
    return {}


def _date(index: Element) -> tuple[str, str]:
    dates = [(attribute(each, "event"), one_line(each)) for each in find_all(index, "metadata", "date")]
    dates = [(event, date) for event, date in dates if date and not _PLACEHOLDER.match(date)]
    # A time of day, or a day in our century, is when the file was made.
    first = [date for event, date in dates if event in _EVENTS and not re.match(r"20\d\d-\d\d-|.*T\d", date)]
    if first:
        return min(first), "EPUB: first publication"
    return next(((date, EBOOK_DATE) for event, date in dates if event in ("", *_EVENTS)), ("", ""))
