"""Word and OpenDocument texts."""

import zipfile

from mixlda_core.reading.archives import open_package
from mixlda_core.reading.formats.markup import Element, attribute, parse_xml, tag_name
from mixlda_core.reading.formats.running_text import running_text
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work
from mixlda_core.support import limits

#: Text that was deleted or moved away, the second copy of a drawing, settings, and glosses above a word.
_UNREAD = {"del", "movefrom", "fallback", "ppr", "rpr", "rt", "omath"}
_SIGNS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "nobreakhyphen": "-", "softhyphen": "\u00ad"}


def read_docx(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a Word file's paragraphs in order, with those of tables, text boxes and tracked insertions.

    Notes, headers and comments are left out.
    """
    with zipfile.ZipFile(open_package(data)) as package:
        parts = parse_xml(package.read("_rels/.rels"))
        main = [part.get("Target", "") for part in parts if part.get("Type", "").endswith("/officeDocument")]
        content = package.read(main[0].lstrip("/"))
    limits.check_pages(max(content.count(b'type="page"'), content.count(b"lastRenderedPageBreak")), content)
    paragraphs: list[list[str]] = []
    _gather(parse_xml(content), [], paragraphs)
    return [Work("\n\n".join(filter(str.strip, map("".join, paragraphs))), "Word document")]


def _gather(parent: Element, pieces: list[str], paragraphs: list[list[str]]) -> None:
    for element in parent:
        name = tag_name(element)
        if name == "t":
            pieces.append(element.text or "")
        elif name in _SIGNS:
            pieces.append(_SIGNS[name])
        elif name == "p":
            paragraphs.append([])
            _gather(element, paragraphs[-1], paragraphs)
        elif name not in _UNREAD and not (name == "r" and _is_hidden(element)):
            _gather(element, pieces, paragraphs)


def _is_hidden(run: Element) -> bool:
    return any(attribute(mark, "val") not in ("0", "false", "off") for mark in run.iterfind("{*}rPr/{*}vanish"))


def read_odt(data: bytes, options: ReadOptions) -> list[Work]:
    """Read an OpenDocument text, without its notes, comments and tracked deletions."""
    with zipfile.ZipFile(open_package(data)) as package:
        content = package.read("content.xml")
    limits.check_pages(content.count(b"soft-page-break"), content)
    return [Work(running_text(parse_xml(content), {"note", "annotation", "tracked-changes"}), "OpenDocument text")]
