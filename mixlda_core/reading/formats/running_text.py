"""The running text of XML and HTML, and the places in it."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from types import MappingProxyType
from typing import NamedTuple

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.formats.markup import Element, find_all, tag_name
from mixlda_core.reading.left_out import HIDDEN_TEXT, NAVIGATION, NOTES, REMARKS, VARIANTS
from mixlda_core.reading.work import SPEAKERS, Work, WorkBuilder

#: For each tag that is left out, its kind; "" for one that holds nothing that is ever shown.
LeftOut = Mapping[str, str]
#: For each element, the labels that begin with it, each after the name of its track.
Labels = Mapping[Element, Sequence[tuple[str, str]]]

# Control characters, which XML cannot hold, stand for breaks while the source's own white space is collapsed.
_PARAGRAPH = "\x01"
_LINE = "\x02"
_NO_BREAK = "\x03"
_PAGE = "\x04"
_ANCHOR = "\x05"

_BLOCKS = (
    *("p", "div", "head", "lg", "sp", "ab", "list", "table", "opener", "closer", "dateline", "salute", "byline"),
    *("signed", "body", "text", "trailer", "epigraph", "argument", "postscript", "entry", "zone", "surface"),
    *("h", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "ul", "ol", "dl", "section", "article"),
    *("hr", "header", "main", "figcaption", "aside", "caption", "address", "center", "nav", "footer", "front"),
    *("back", "prologue", "epilogue", "figure", "details", "summary", "form", "fieldset", "legend", "castlist"),
    *(f"div{level}" for level in range(8)),
)
_LINES = ("l", "lb", "br", "li", "item", "row", "tr", "dt", "dd", "speaker", "line-break", "addrline", "line", "option")
_SPACED = ("td", "th", "cell", "s", "w", "tab", "gap", "space", "stage", "label", "forename", "surname", "pause")
_SEPARATORS = {
    **dict.fromkeys(_BLOCKS, _PARAGRAPH),
    **dict.fromkeys(_LINES, _LINE),
    **dict.fromkeys((*_SPACED, "namelink", "rolename", "vocal", "kinesic", "incident", "castitem", "object"), " "),
    **dict.fromkeys(("pb", "cb"), _PAGE),
}
_PLAIN_BREAKS = {"p": _PARAGRAPH, "l": _LINE, "s": " ", "hi": "", "emph": "", "i": "", "em": "", "b": "", "a": ""}
_PADDING = {_PARAGRAPH: "\n\n", _LINE: "\n"}
#: What these hold describes something that is not there to read.
_DESCRIBED = {"gap", "space", "vocal", "kinesic", "incident"}
#: These may stand inside a word. Any other element parts the words around it even when it is left out.
_INLINE = {
    "note",
    "fw",
    "del",
    "surplus",
    "metamark",
    "rt",
    "rp",
    "hidden",
    "annotation",
    "ruby-text",
    "script",
    "idno",
}
#: An editor's reading is taken before what it corrects.
_PREFERRED = ("corr", "reg", "expan", "lem")
_HTML_LEFT_OUT = {
    **dict.fromkeys(("head", "title", "script", "style", "template", "rp", "iframe"), ""),
    **dict.fromkeys(("nav", "footer", "select", "svg"), NAVIGATION),
    **dict.fromkeys(("noscript", "noembed", "noframes", "hidden", "hidden-block"), HIDDEN_TEXT),
    "rt": NOTES,
}
_HIDDEN = "//body//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')][not(self::main)]"
_NOT_IN_NAMES = dict.fromkeys(("note", "idno", "fw"), "")
_NOTHING: Mapping = MappingProxyType({})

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
    return " ".join((shown_text(element, _NOT_IN_NAMES) if len(element) else element.text or "").split())


def html_work(root: Element, left_out: LeftOut = _NOTHING, labels: Labels = _NOTHING) -> Work:
    """Return a web page's text. Its navigation, footer and hidden parts are marked, as are the tags `left_out`."""
    for element in root.xpath(_HIDDEN) if root.getparent() is None else ():
        if tag_name(element) not in _HTML_LEFT_OUT:
            element.tag = "hidden-block" if tag_name(element) in _SEPARATORS else "hidden"
    return marked_text(root, {**_HTML_LEFT_OUT, **left_out}, labels)


def shown_text(element: Element, left_out: LeftOut = _NOTHING, fields: bool = False) -> str:
    """Return the text alone, in the editor's reading, for a name or a cell."""
    return remove_marked(marked_text(element, left_out, fields=fields)).text


def marked_text(element: Element, left_out: LeftOut, labels: Labels = _NOTHING, fields: bool = False) -> Work:
    """Return the text with a blank line between paragraphs, with marks on what is `left_out`.

    With `fields`, for vocabularies that are not known, elements with no text between them are paragraphs.
    """
    return _TextExtractor(left_out, fields, labels).work(element)


class _Aside(NamedTuple):
    """An element that is left out, and the white space that would part it from the text if it were put back."""

    text: str | Work
    kind: str
    padding: str


class _TextExtractor:
    """Lays out the text that stays, with an anchor for each label and aside, and then puts those at their anchors."""

    def __init__(self, left_out: LeftOut, fields: bool, labels: Labels) -> None:
        self._left_out = left_out
        self._fields = fields
        self._labels = labels
        self._pieces: list[str] = []
        self._anchored: list[Sequence[tuple[str, str]] | _Aside] = []

    def work(self, element: Element) -> Work:
        self._label(element)
        self._add(element, tag_name(element))
        if self._is_speech(element):
            self._anchor(((SPEAKERS, ""),))
        text = _HYPHEN_AT_LINE_END.sub(lambda end: end[0][:-1] + _LINE, "".join(self._pieces))
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
        text = _with_breaks(_SPACES.sub(" ", text))
        if _NO_BREAK in text:
            text = _HYPHEN_BEFORE_JOIN.sub("", text)
        if not self._anchored:
            return Work(text.strip())
        before, *stretches = text.lstrip().split(_ANCHOR)
        builder = WorkBuilder()
        builder.add(before)
        for anchored, stretch in zip(self._anchored, stretches, strict=True):
            if isinstance(anchored, _Aside):
                opening = " " if before[-1:].strip() else ""
                aside, kind, padding = anchored
                if isinstance(aside, str):
                    builder.add(opening + aside + padding, kind)
                else:
                    builder.add_work(aside, kind, opening, padding)
            else:
                for track, label in anchored:
                    builder.label(track, label)
            if stretch:
                builder.add(stretch)
                before = stretch
        return builder.build()

    def _anchor(self, anchored: Sequence[tuple[str, str]] | _Aside) -> None:
        self._pieces.append(_ANCHOR)
        self._anchored.append(anchored)

    def _label(self, element: Element) -> None:
        if element in self._labels:
            self._anchor(self._labels[element])

    def _is_speech(self, element: Element | None) -> bool:
        labels = self._labels.get(element)
        return bool(labels and labels[-1][0] == SPEAKERS)

    def _set_aside(self, element: Element, kind: str) -> None:
        if not kind:
            return
        padding = _PADDING.get(_SEPARATORS.get(tag_name(element), ""), " ")
        if len(element):
            # What is of the same kind inside it needs no mark of its own.
            others = {tag: other for tag, other in self._left_out.items() if other != kind}
            work = _TextExtractor(others, self._fields, self._labels).work(element)
            if work.text:
                self._anchor(_Aside(work, kind, padding))
        elif text := " ".join((element.text or "").split()):
            self._anchor(_Aside(text, kind, padding))

    def _add(self, element: Element, name: str) -> None:
        children = list(element)
        add = self._pieces.append
        labels = self._labels
        left_out = self._left_out
        if name in ("choice", "app", "rdggrp") and children:
            chosen = _preferred_reading(children)
            if chosen is not None:
                self._add(chosen, tag_name(chosen))
            for other in children:
                if other is not chosen:
                    self._set_aside(other, self._left_out.get(tag_name(other), VARIANTS))
            return
        # The white space between a deletion and its replacement, or hOCR's letters, is only indentation.
        own_text = name != "subst" and not (name == "span" and children and children[0].get("class") == "ocrx_cinfo")
        mixed = not self._fields or any((text or "").strip() for text in (element.text, *(c.tail for c in children)))
        if own_text:
            add(element.text or "")
        for child in children:
            inner = tag_name(child)
            if mixed and inner in _PLAIN_BREAKS and not len(child) and child not in labels and inner not in left_out:
                separator = _PLAIN_BREAKS[inner]  # by far the commonest case
                add(f"{separator}{child.text or ''}{separator}")
            elif inner == "gap" and _is_in_word(child):
                add("•")
            elif inner in left_out or (name, inner) == ("expan", "am"):
                add("" if inner in _INLINE or inner == "am" else " ")
                self._set_aside(child, self._left_out.get(inner, VARIANTS))
            elif mixed and inner == "l" and not len(child) and inner not in left_out:
                add(f"{_LINE}{_ANCHOR}{child.text or ''}{_LINE}")  # a numbered line
                self._anchored.append(labels[child])
            else:
                separator = _separator(child, inner) if mixed or child.get("break") else _PARAGRAPH
                add(separator)
                if own_labels := labels.get(child):
                    self._anchor(own_labels)
                if inner in _DESCRIBED and not self._fields:
                    self._set_aside(child, REMARKS)
                elif len(child):
                    self._add(child, inner)
                else:
                    add(child.text or "")
                add("" if inner == "w" else separator)
                if own_labels and own_labels[-1][0] == SPEAKERS and not self._is_speech(child.getnext()):
                    self._anchor(((SPEAKERS, ""),))
            if own_text:
                add(child.tail or "")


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
    runs = [f" {run}" if before[-1:] == " " else run for before, run in zip(parts[::2], parts[1::2], strict=False)]
    parts[1::2] = map(_strongest_break, runs)
    parts[:-1:2] = map(str.rstrip, parts[:-1:2], repeat(" "))
    return "".join(parts)


@lru_cache(1024)
def _strongest_break(run: str) -> str:
    marks = _ANCHOR * run.count(_ANCHOR)
    if _PARAGRAPH in run:
        return "\n\n" + marks
    if _NO_BREAK in run:
        return _NO_BREAK + marks
    if _LINE in run:
        return "\n" + marks
    if len(run) > len(marks):
        return " " + marks
    return marks
