"""The running text of XML and HTML. No entity is ever fetched from a file or a network."""

import html
import re
from collections.abc import Collection, Iterator
from typing import TypeAlias

from lxml import etree

from mixlda_core.corpus import limits
from mixlda_core.corpus.reading.decoding import decode
from mixlda_core.errors import InputError

Element: TypeAlias = etree._Element

_BLOCKS = {
    *("p", "div", "head", "lg", "sp", "ab", "list", "table", "opener", "closer", "dateline", "salute"),
    *("signed", "body", "text", "trailer", "epigraph", "argument", "postscript"),
    *("h", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "ul", "ol", "dl", "section", "article"),
    *("hr", "header", "main", "figcaption", "aside", "caption", "address", "center"),
}
_LINES = {"l", "lb", "br", "li", "item", "row", "tr", "dt", "dd", "speaker", "line-break", "addrline"}
_SPACED = {
    "td",
    "th",
    "cell",
    "pb",
    "cb",
    "s",
    "tab",
    "gap",
    "space",
    "stage",
    "label",
    "forename",
    "surname",
}
#: An editor's reading is taken before what it corrects.
_PREFERRED = ("corr", "reg", "expan", "lem")
_HTML_FURNITURE = {"head", "script", "style", "nav", "footer", "noscript", "template", "svg", "rt", "select"}

# Control characters, which XML cannot hold, stand for breaks while the source's own white space is collapsed.
_PARAGRAPH, _LINE, _NO_BREAK = "\x01", "\x02", "\x03"
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_HYPHEN_AT_LINE_END = re.compile(r"([-¬⸗\u00ad])[ \t]*\n")
_BREAKS = re.compile(r"[ \x01-\x03]{2,}|[\x01-\x03]")
_HYPHEN_BEFORE_JOIN = re.compile("[-¬⸗\u00ad]?\x03")
_LONGEST_ENTITY = 200


def parse_xml(data: bytes, encoding: str | None = None) -> Element:
    """The root of a well-formed document."""
    if encoding:  # libxml2 knows fewer names of encodings than Python does
        data, encoding = decode(data, encoding)[0].encode(), "utf-8"
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True
    )
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n").rstrip(b"\x1a"), parser)
    except etree.XMLSyntaxError as error:
        _check_depth(error.msg)
        raise InputError(f"Its XML is broken: {' '.join(error.msg.split())}.") from None
    _spell_out_entities(root)
    etree.strip_tags(root, etree.Entity, etree.ProcessingInstruction)
    return root


def parse_html(text: str) -> Element:
    """The root of a page, however untidy."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    for error in parser.error_log.filter_from_fatals():
        _check_depth(error.message)
        raise InputError(f"Its HTML is broken at line {error.line}: {error.message.strip()}.")
    return etree.Element("html") if root is None else root


def tag_name(element: Element) -> str:
    """The tag without its namespace, in lower case."""
    return str(element.tag).rpartition("}")[2].lower()


def find_all(root: Element, *path: str) -> list[Element]:
    """The elements reached through descendants with these tags, in any namespace."""
    return root.findall("." + "".join(f"//{{*}}{tag}" for tag in path))


def first_text(root: Element, *path: str) -> str:
    """The first text found at a path, on one line."""
    texts = (" ".join(running_text(element, {"note", "idno"}).split()) for element in find_all(root, *path))
    return next(filter(None, texts), "")


def html_text(root: Element) -> str:
    """What a reader of the page would call its text."""
    return running_text(root, _HTML_FURNITURE)


def running_text(element: Element, left_out: Collection[str] = (), fields: bool = False) -> str:
    """The text with a blank line between paragraphs, without the elements `left_out`.

    With `fields`, for vocabularies that are not known, elements with no text between them are paragraphs.
    """
    text = _HYPHEN_AT_LINE_END.sub(rf"\1{_LINE}", "".join(_pieces(element, left_out, fields)))
    text = _BREAKS.sub(_strongest_break, _SPACES.sub(" ", text))
    return _HYPHEN_BEFORE_JOIN.sub("", text).strip()


def _pieces(element: Element, left_out: Collection[str], fields: bool) -> Iterator[str]:
    children = list(element)
    if tag_name(element) in ("choice", "app") and children:
        chosen = next((child for child in children if tag_name(child) in _PREFERRED), children[0])
        yield from _pieces(chosen, left_out, fields)
        return
    mixed = not fields or any((text or "").strip() for text in (element.text, *(c.tail for c in children)))
    yield element.text or ""
    for child in children:
        name = tag_name(child)
        if name not in left_out:
            edge = _edge(child, name) if mixed or child.get("break") else _PARAGRAPH
            yield edge
            yield from _pieces(child, left_out, fields)
            yield "" if name == "w" else edge
        yield child.tail or ""


def _edge(element: Element, name: str) -> str:
    if element.get("break") == "no":
        return _NO_BREAK
    if name in _BLOCKS or name.rstrip("1234567") == "div":
        return _PARAGRAPH
    if name in _LINES:
        return _LINE
    return " " if name in _SPACED or name == "w" else ""


def _strongest_break(run: re.Match[str]) -> str:
    if _PARAGRAPH in run[0]:
        return "\n\n"
    if _NO_BREAK in run[0]:
        return _NO_BREAK
    return "\n" if _LINE in run[0] else " "


def _spell_out_entities(root: Element) -> None:
    """Put short entities that the file defines, and HTML's, into the text after their references."""
    own = root.getroottree().docinfo.internalDTD
    defined = {entity.name: entity.content or " " for entity in own.iterentities()} if own else {}
    for reference in root.iter(etree.Entity):
        value = html.unescape(defined.get(reference.name, reference.text)[:_LONGEST_ENTITY])
        reference.tail = re.sub(r"&\w+;|<[^<>]*>", " ", value) + (reference.tail or "")


def _check_depth(message: str) -> None:
    if "depth" in message.lower():
        raise InputError(f"Its markup is nested deeper than the limit of {limits.MAX_MARKUP_DEPTH} levels.")
