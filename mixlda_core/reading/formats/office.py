"""Word and OpenDocument texts."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from mixlda_core.reading.archives import Package
from mixlda_core.reading.decoding import decode
from mixlda_core.reading.formats.mail import read_mail
from mixlda_core.reading.formats.markup import Element, attribute, parse_xml, tag_name
from mixlda_core.reading.formats.rtf import read_rtf
from mixlda_core.reading.formats.running_text import marked_text
from mixlda_core.reading.formats.web_pages import read_html
from mixlda_core.reading.left_out import CAPTIONS, DELETIONS, HIDDEN_TEXT, NOTES, RUNNING_HEADS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work, WorkBuilder, excerpt
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

#: Text with the kind under which it is left out, or "".
_Run = tuple[str, str]

#: Settings, and the second copy of a drawing or of text that was moved.
_UNSEEN = {"movefrom", "fallback", "ppr", "rpr"}
_MARKED = {"del": DELETIONS, "rt": NOTES}
_SIGNS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "nobreakhyphen": "-", "softhyphen": "\u00ad"}
#: The parts of a Word file that are shown beside its body, by the type of their relationship to it.
_SIDE_PARTS = {
    **dict.fromkeys(("footnotes", "endnotes", "comments"), NOTES),
    **dict.fromkeys(("header", "footer"), RUNNING_HEADS),
    "diagramData": CAPTIONS,
}
_ODT_LEFT_OUT = {
    **dict.fromkeys(("note", "annotation", "ruby-text"), NOTES),
    **{"tracked-changes": DELETIONS, "hidden": HIDDEN_TEXT},
    **dict.fromkeys(("change-info", "creator", "binary-data", "scripts", "note-citation", "desc"), ""),
}


def read_docx(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a Word file's paragraphs in order, with tables, text boxes, tracked insertions and embedded documents."""
    return [_WordFile(data, is_embedded=False).read()]


class _WordFile:
    def __init__(self, data: bytes, is_embedded: bool) -> None:
        self._package = Package(data)
        self._is_embedded = is_embedded
        self._links: dict[str, tuple[str, str]] = {}
        self._hiding_styles: set[str] = set()
        self._notices: list[str] = []

    def read(self) -> Work:
        main = next((path for kind, path in self._links_of("").values() if kind == "officeDocument"), None)
        if main is None:
            raise InputError("It is damaged: it holds no Word document.")
        content = self._package.read(main)
        limits.check_pages(max(content.count(b'type="page"'), content.count(b"lastRenderedPageBreak")), content)
        self._links = self._links_of(main)
        parts = [(kind, path) for kind, path in dict.fromkeys(self._links.values()) if path in self._package]
        for kind, path in parts:
            if kind == "styles" and b"vanish" in (styles := self._package.read(path)):
                self._hiding_styles = {attribute(each, "styleid") for each in parse_xml(styles) if _vanishes(each)}
        builder = WorkBuilder()
        self._add_part(builder, content, "")
        for kind, path in parts:
            if kind in _SIDE_PARTS:
                self._add_part(builder, self._package.read(path), _SIDE_PARTS[kind])
        return builder.build("Word document", notices=tuple(self._notices))

    def _links_of(self, part: str) -> dict[str, tuple[str, str]]:
        """Return the type and path of each part that this one refers to, by the reference's id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", link.get("Target", "")): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in (parse_xml(self._package.read(listing)) if listing in self._package else ())
        }

    def _add_part(self, builder: WorkBuilder, content: bytes, kind: str) -> None:
        blocks: list[list[_Run] | Work] = []
        self._gather(parse_xml(content), [], blocks, kind)
        for block in blocks:
            if isinstance(block, Work):
                builder.begin("\n\n")
                builder.add_work(block, kind)
            elif any(text.strip() for text, _ in block):
                builder.begin("\n\n")
                builder.add_runs(block)

    def _gather(self, parent: Element, runs: list[_Run], blocks: list[list[_Run] | Work], kind: str) -> None:
        for element in parent:
            name = tag_name(element)
            if name in ("t", "deltext"):
                runs.append((element.text or "", kind))
            elif name in _SIGNS:
                runs.append((_SIGNS[name], kind))
            elif name == "p":
                own: list[_Run] = []
                blocks.append(own)
                self._gather(element, own, blocks, HIDDEN_TEXT if self._has_hiding_style(element) else kind)
            elif name == "r":
                is_hidden = _vanishes(element) or self._has_hiding_style(element)
                self._gather(element, runs, blocks, HIDDEN_TEXT if is_hidden else kind)
            elif name in ("altchunk", "subdoc"):
                blocks += self._embedded(attribute(element, "id"))
            elif name not in _UNSEEN:
                self._gather(element, runs, blocks, _MARKED.get(name, kind))

    def _has_hiding_style(self, element: Element) -> bool:
        if not self._hiding_styles:
            return False
        styles = (*element.iterfind("{*}rPr/{*}rStyle"), *element.iterfind("{*}pPr/{*}pStyle"))
        return any(attribute(style, "val") in self._hiding_styles for style in styles)

    def _embedded(self, link: str) -> list[Work]:
        """Read, once, a document that Word shows in the body's place. One that cannot be had is named."""
        if link not in self._links:
            return []
        path = self._links[link][1]
        self._links = {key: target for key, target in self._links.items() if target[1] != path}
        if path in self._package and not self._is_embedded:
            try:
                return _read_embedded(self._package.read(path), posixpath.splitext(path)[1].lower())
            except InputError:
                pass
        self._notices.append(f"Word shows “{excerpt(posixpath.basename(path))}” inside it, which could not be read.")
        return []


def _read_embedded(data: bytes, suffix: str) -> list[Work]:
    if data.startswith(b"PK"):
        return [_WordFile(data, is_embedded=True).read()]
    if data.startswith(b"{\\rtf"):
        return read_rtf(data, ReadOptions())
    if suffix == ".txt":
        return [Work(decode(data).text)]
    is_web_archive = suffix in (".mht", ".mhtml") or data.startswith(b"MIME-Version")
    return (read_mail if is_web_archive else read_html)(data, ReadOptions())


def _vanishes(element: Element) -> bool:
    settings = next(element.iterchildren("{*}rPr"), None)
    if settings is None:
        return False
    return any(attribute(mark, "val") not in ("0", "false", "off") for mark in settings.iterchildren("{*}vanish"))


def read_odt(data: bytes, options: ReadOptions) -> list[Work]:
    """Read an OpenDocument text. Notes, comments, headers, deletions and hidden text are marked."""
    package = Package(data)
    content = package.read("content.xml")
    limits.check_pages(content.count(b"soft-page-break"), content)
    body = parse_xml(content)
    styles = parse_xml(package.read("styles.xml")) if "styles.xml" in package else body.makeelement("none")
    if b'display="none"' in content or styles.xpath("//@*[local-name()='display'][.='none']"):
        for element in list(_hidden_in_odt(body, styles)):
            element.tag = "hidden"
    builder = WorkBuilder()
    builder.add_work(marked_text(body, _ODT_LEFT_OUT))
    for page in styles.iter("{*}master-page"):
        builder.add_work(marked_text(page, _ODT_LEFT_OUT), RUNNING_HEADS, before="\n\n")
    linked = (attribute(each, "href") for each in body.iter("{*}section-source"))
    notices = tuple(f"It links to “{excerpt(name)}”. Only the copy that it holds was read." for name in linked if name)
    return [replace(builder.build("OpenDocument text"), notices=notices)]


def _hidden_in_odt(body: Element, styles: Element) -> Iterator[Element]:
    hiding = {
        attribute(each.getparent(), "name")
        for root in (body, styles)
        for each in root.iter("{*}text-properties")
        if attribute(each, "display") == "none"
    } - {""}
    for element in body.iter("{*}span", "{*}p", "{*}h", "{*}section"):
        if attribute(element, "style-name") in hiding or attribute(element, "display") == "none":
            yield element
