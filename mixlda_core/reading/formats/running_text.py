"""The running text of XML and HTML, and the places in it."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import accumulate

from mixlda_core.reading.formats.markup import Element, find_all, tag_name
from mixlda_core.reading.work import Places, tidy_places

# Control characters, which XML cannot hold, stand for breaks while the source's own white space is collapsed.
_PARAGRAPH = "\x01"
_LINE = "\x02"
_NO_BREAK = "\x03"
_PAGE = "\x04"
_MARK = "\x05"

_BLOCKS = (
    *("p", "div", "head", "lg", "sp", "ab", "list", "table", "opener", "closer", "dateline", "salute", "byline"),
    *("signed", "body", "text", "trailer", "epigraph", "argument", "postscript", "entry", "zone", "surface"),
    *("h", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "ul", "ol", "dl", "section", "article"),
    *("hr", "header", "main", "figcaption", "aside", "caption", "address", "center"),
    *(f"div{level}" for level in range(8)),
)
_LINES = ("l", "lb", "br", "li", "item", "row", "tr", "dt", "dd", "speaker", "line-break", "addrline", "line")
_SPACED = ("td", "th", "cell", "s", "w", "tab", "gap", "space", "stage", "label", "forename", "surname", "pause")
_SEPARATORS = {
    **dict.fromkeys(_BLOCKS, _PARAGRAPH),
    **dict.fromkeys(_LINES, _LINE),
    **dict.fromkeys((*_SPACED, "namelink", "rolename", "vocal", "kinesic", "incident", "castitem"), " "),
    **dict.fromkeys(("pb", "cb"), _PAGE),
}
#: What these hold describes something that is not there to read.
_DESCRIBED = {"gap", "space", "vocal", "kinesic", "incident"}
#: These part the words around them even when they are left out.
_PARTING = {"stage", "head", "speaker"}
#: An editor's reading is taken before what it corrects.
_PREFERRED = ("corr", "reg", "expan", "lem")
HTML_NON_TEXT = {"head", "script", "style", "nav", "footer", "noscript", "template", "svg", "rt", "select"}

# No pattern here may begin at a single space: that would stop at every word, and take most of the reading time.
_SPACES = re.compile("   *")
_HYPHEN_AT_LINE_END = re.compile(r"([-¬⸗∣\u00ad])[ \t\x05]*+[\n\x04]")
_BREAKS = re.compile(r"([\x01-\x05][ \x01-\x05]*)")
_HYPHEN_BEFORE_JOIN = re.compile("[-¬⸗\u00ad]?\x03")


def first_text(root: Element, *path: str) -> str:
    """Return the first text found at a path, on one line."""
    return next(filter(None, map(one_line, find_all(root, *path))), "")


def one_line(element: Element) -> str:
    """Return a name, title or heading on one line, without its notes."""
    return " ".join(running_text(element, {"note", "idno", "fw"}).split())


def html_text(root: Element) -> str:
    """Return a web page's text, without its scripts, styles, navigation and footer."""
    return running_text(root, HTML_NON_TEXT)


def running_text(element: Element, left_out: Collection[str] = (), fields: bool = False) -> str:
    """Return the text with a blank line between paragraphs, without the elements `left_out`.

    With `fields`, for vocabularies that are not known, elements with no text between them are paragraphs.
    """
    return _TextExtractor(left_out, fields, {}).text(element)[0]


def text_with_places(element: Element, left_out: Collection[str], labels: Mapping[Element, str]) -> tuple[str, Places]:
    """Return the running text, and where each of the elements that have `labels` begins in it."""
    return _TextExtractor(left_out, False, labels).text(element)


class _TextExtractor:
    def __init__(self, left_out: Collection[str], fields: bool, labels: Mapping[Element, str]) -> None:
        self._left_out = left_out
        self._fields = fields
        self._labels = labels
        self._pieces: list[str] = []
        self._marked: list[str] = []

    def text(self, element: Element) -> tuple[str, Places]:
        self._mark(element)
        self._add(element, tag_name(element))
        text = _HYPHEN_AT_LINE_END.sub(lambda end: end[0][:-1] + _LINE, "".join(self._pieces))
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
        text = _with_breaks(_SPACES.sub(" ", text))
        if _NO_BREAK in text:
            text = _HYPHEN_BEFORE_JOIN.sub("", text)
        stretches = text.split(_MARK)
        text = "".join(stretches)
        indent = len(text) - len(text.lstrip())
        text = text.strip()
        offsets = (max(offset - indent, 0) for offset in accumulate(map(len, stretches)))
        return text, tidy_places(zip(offsets, self._marked, strict=False), len(text))

    def _mark(self, element: Element) -> None:
        if element in self._labels:
            self._pieces.append(_MARK)
            self._marked.append(self._labels[element])

    def _add(self, element: Element, name: str) -> None:
        children = list(element)
        add = self._pieces.append
        if name in ("choice", "app", "rdggrp") and children:
            chosen = _preferred_reading(children)
            return self._add(chosen, tag_name(chosen)) if chosen is not None else None
        # The white space between a deletion and its replacement, or hOCR's letters, is only indentation.
        own_text = name != "subst" and not (name == "span" and children and children[0].get("class") == "ocrx_cinfo")
        mixed = not self._fields or any((text or "").strip() for text in (element.text, *(c.tail for c in children)))
        if own_text:
            add(element.text or "")
        for child in children:
            inner = tag_name(child)
            if inner == "gap" and _is_in_word(child):
                add("•")
            elif inner not in self._left_out and (name, inner) != ("expan", "am"):
                separator = _separator(child, inner) if mixed or child.get("break") else _PARAGRAPH
                add(separator)
                self._mark(child)
                if inner not in _DESCRIBED or self._fields:
                    self._add(child, inner)
                add("" if inner == "w" else separator)
            elif inner in _PARTING:
                add(" ")
                for page in child.iter("{*}pb"):
                    self._mark(page)
            if own_text:
                add(child.tail or "")
        return None


def _is_in_word(gap: Element) -> bool:
    """Return whether only letters are missing, so that the word goes on after them."""
    extent = f"{gap.get('unit', '')} {gap.get('extent', '')}"
    return "letter" in extent or "char" in extent or gap.get("disp", "").startswith("•")


def _preferred_reading(choices: list[Element]) -> Element | None:
    """Return the editor's reading, or the group that holds it; failing that the first."""
    readings = [each for each in choices if tag_name(each) not in ("note", "wit", "witdetail")]
    preferred = (each for each in readings if tag_name(each) in _PREFERRED or each.find("{*}lem") is not None)
    return next(preferred, readings[0] if readings else None)


def _separator(element: Element, name: str) -> str:
    if element.get("break") == "no" or (name == "g" and element.get("ref", "").startswith("char:EOL")):
        return _NO_BREAK
    if name == "span" and (kind := element.get("class", "")).startswith("ocr"):
        if kind == "ocrx_word":
            return " "
        return "" if kind.endswith(("cinfo", "dropcap", "glyph")) else _LINE
    if name == "u" and (element.get("who") or element.tag.startswith("{http://www.tei-c.org")):
        return _PARAGRAPH  # a turn in TEI, but underlining in HTML
    return _SEPARATORS.get(name, "")


def _with_breaks(text: str) -> str:
    """Replace each run of breaks, with the space before it, by the strongest of them."""
    parts = _BREAKS.split(text)
    for place in range(1, len(parts), 2):
        run = parts[place]
        if parts[place - 1].endswith(" "):
            parts[place - 1] = parts[place - 1][:-1]
            run = " " + run
        parts[place] = _strongest_break(run)
    return "".join(parts)


@lru_cache(1024)
def _strongest_break(run: str) -> str:
    marks = _MARK * run.count(_MARK)
    if _PARAGRAPH in run:
        return "\n\n" + marks
    if _NO_BREAK in run:
        return _NO_BREAK + marks
    if _LINE in run:
        return "\n" + marks
    if len(run) > len(marks):
        return " " + marks
    return marks
