"""Parsing XML and HTML. No entity is ever fetched from a file or a network."""

import html
import re
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

from lxml import etree

from mixlda_core.reading.decoding import decode
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

Element: TypeAlias = etree._Element

_LONGEST_ENTITY = 200
_DEEPEST_HTML = 200
_MOST_OPEN = 10_000
_CONTAINER = re.compile(r"(?i)<(/?)(?:div|span|font|b|i|u|em|strong|center|blockquote|section|article|[uod]l|table)\b")
_TIDY_TAG = re.compile(r"""(?s)<!--.*?-->|<script\b.*?</script>|<(/?)([a-z][^\s/>]*+)(?:"[^"]*+"|[^">])*+>""")
#: These have no end tag, or hold no other element.
_UNNESTED = {"br", "hr", "img", "meta", "link", "input", "area", "base", "col", "embed", "source", "wbr", "style"}
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def parse_xml(data: bytes, encoding: str | None = None) -> Element:
    """Parse well-formed XML and return its root, without comments and with short entities spelled out."""
    if encoding:  # libxml2 knows fewer names of encodings than Python does
        data = decode(data, encoding).text.encode()
        encoding = "utf-8"
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        collect_ids=False,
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
    """Parse a web page as a browser does, however untidy it is, and return its root.

    The HTML5 parser mends the page, and lxml builds the tree that the readers walk.
    """
    from selectolax.lexbor import LexborHTMLParser

    if text.count("<") > _MOST_OPEN:  # the parser's time grows with the square of the depth
        steps = (-1 if is_closing else 1 for is_closing in _CONTAINER.findall(text))
        depth = max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0)
        limits.check_count(depth, _MOST_OPEN, "elements inside one another")
    tidy = _CONTROLS.sub(" ", LexborHTMLParser(text).html or "")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(tidy.encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        root = etree.fromstring(_flattened(tidy).encode(errors="replace"), parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(f"Its HTML is broken at line {error.line}: {error.message.strip()}.")
    return etree.Element("html") if root is None else root


def _flattened(tidy: str) -> str:
    """Close each element at once that is nested too deeply, as browsers do. Old pages leave hundreds of tags open."""
    depth = 0

    def flattened(tag: re.Match[str]) -> str:
        nonlocal depth
        is_closing, name = tag[1], tag[2]
        if not name or name in _UNNESTED:
            return tag[0]
        depth += -1 if is_closing else 1
        return tag[0] if depth + bool(is_closing) <= _DEEPEST_HTML else f"<{name}></{name}>"

    return _TIDY_TAG.sub(flattened, tidy)


def missing_parts(root: Element) -> tuple[str, ...]:
    """Return a notice for each other file that the XML includes, since none is ever fetched, and for long entities."""
    included = [each.get("href", "") for each in root.iter("{http://www.w3.org/2001/XInclude}include")]
    own = root.getroottree().docinfo.internalDTD
    entities = list(own.iterentities()) if own else []
    included += [each.system_url for each in entities if (each.system_url or "").endswith((".xml", ".tei", ".txt"))]
    names = dict.fromkeys(name.rpartition("/")[2][:80] for name in included if name)
    cut = [each.name for each in entities if len(each.content or "") > _LONGEST_ENTITY]
    return (
        *(f"It includes {name}, whose text is read only where that is given as a file of its own." for name in names),
        *(f"Only the first {_LONGEST_ENTITY} characters of the entity &{name}; are read." for name in cut[:5]),
    )


def tag_name(element: Element) -> str:
    """Return the tag without its namespace, in lower case."""
    return _plain_name(element.tag)


@lru_cache(4096)
def _plain_name(tag: object) -> str:
    return str(tag).rpartition("}")[2].lower()


def find_all(root: Element, *path: str) -> list[Element]:
    """Return the elements reached through descendants with these tags, in any namespace."""
    return root.findall("." + "".join(f"//{{*}}{tag}" for tag in path))


def attribute(element: Element, name: str) -> str:
    """Return an attribute in any namespace, or "" if there is none."""
    return next((value.strip() for key, value in element.items() if _plain_name(key) == name), "")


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
