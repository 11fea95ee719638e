"""An EPUB's chapters in reading order."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from mixlda_core.reading.archives import Package
from mixlda_core.reading.formats.markup import Element, attribute, find_all, parse_xml
from mixlda_core.reading.formats.running_text import first_text, html_work, one_line
from mixlda_core.reading.formats.web_pages import parse_page
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import PLACES, Work, excerpt, joined
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

_EVENTS = ("creation", "original-publication", "publication")
_PLACEHOLDER = re.compile(r"0[01]0[01]\b")


def read_epub(data: bytes, options: ReadOptions) -> list[Work]:
    """Read an EPUB as one work, with its title, author and date, and its chapters and pages as places."""
    package = Package(data)
    indexes = find_all(parse_xml(package.read("META-INF/container.xml")), "rootfile")
    if not indexes:
        raise InputError("It is damaged: it names no list of chapters.")
    index_path = indexes[0].get("full-path", "")
    index = parse_xml(package.read(index_path))
    links = {item.get("id"): _resolve(index_path, item.get("href", "")) for item in find_all(index, "item")}
    listed = dict.fromkeys(links.get(key := item.get("idref", ""), key) for item in find_all(index, "itemref"))
    paths = [path for path in listed if path in package]
    limits.check_pages(len(paths), b"".join(map(package.read, paths)))
    date, is_first = _date(index)
    metadata = {"title": first_text(index, "metadata", "title"), "author": first_text(index, "metadata", "creator")}
    book = joined(
        _chapters(package, paths, _contents(package, index, links)),
        "\n\n",
        "EPUB",
        metadata=metadata | {"date": date},
        date_source=date and ("EPUB: first publication" if is_first else "EPUB: the e-book's date"),
        date_standing="" if is_first else "weak",
        notices=tuple(f"Its chapter {excerpt(path)} is missing." for path in listed if path not in package),
    )
    return [book]


def _chapters(package: Package, paths: list[str], titles: dict[str, str]) -> Iterator[Work]:
    chapter = ""
    page = ""
    for number, path in enumerate(paths, 1):
        root, _ = parse_page(package.read(path), is_xhtml=True)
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
                place = ", ".join(filter(None, (excerpt(chapter), page and f"p. {excerpt(page)}")))
                labels[element] = [(PLACES, place)]
        yield html_work(root, labels=labels)


def _resolve(origin: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(link)))


def _contents(package: Package, index: Element, links: dict[str, str]) -> dict[str, str]:
    """Return the title of each file or anchor in the table of contents, of EPUB 3 or EPUB 2."""
    for item in find_all(index, "item"):
        if (path := links[item.get("id")]) not in package:
            continue
        if "nav" in item.get("properties", "").split():
            lists = parse_page(package.read(path), is_xhtml=True)[0].iter("nav")
            entries = [link for each in lists if each.get("epub:type", "toc") == "toc" for link in each.iter("a")]
            return {_resolve(path, link.get("href", "")): one_line(link) for link in entries}
        if item.get("media-type") == "application/x-dtbncx+xml":
            targets = find_all(parse_xml(package.read(path)), "navPoint", "content")
            return {_resolve(path, each.get("src", "")): first_text(each.getparent(), "text") for each in targets}
    return {}


def _date(index: Element) -> tuple[str, bool]:
    """Return the book's date, and whether that is of its first publication. Any other may be the e-book's own."""
    dates = [(attribute(each, "event"), one_line(each)) for each in find_all(index, "metadata", "date")]
    dates = [(event, date) for event, date in dates if date and not _PLACEHOLDER.match(date)]
    # A time of day, or a day in our century, is when the file was made.
    first = [date for event, date in dates if event in _EVENTS and not re.match(r"20\d\d-\d\d-|.*T\d", date)]
    if first:
        return min(first), True
    return next((date for event, date in dates if event in ("", *_EVENTS)), ""), False
