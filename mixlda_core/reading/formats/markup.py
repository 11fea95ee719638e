"""Parsing XML and HTML. No entity is ever fetched from a file or a network."""

import html
import re
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from mixlda_core.reading.decoding import decode
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

Element: TypeAlias = etree._Element

_LONGEST_ENTITY = 200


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
    """Parse a web page, however untidy, and return its root."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    for error in parser.error_log.filter_from_fatals():
        _check_depth(error.message)
        raise InputError(f"Its HTML is broken at line {error.line}: {error.message.strip()}.")
    return etree.Element("html") if root is None else root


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
