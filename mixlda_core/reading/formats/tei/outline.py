"""Where each division, speech and page of a TEI text stands, in the words of a citation."""

import re
from collections import Counter
from collections.abc import Mapping

from mixlda_core.reading.formats.markup import Element, tag_name
from mixlda_core.reading.formats.running_text import one_line
from mixlda_core.reading.formats.tei.header import Person
from mixlda_core.reading.formats.tei.lines import line_numbers
from mixlda_core.reading.work import LINE_NUMBERS, PLACES, SPEAKERS, excerpt

_KINDS = {
    **dict.fromkeys(("act", "akt", "aufzug", "acte", "acto", "atto"), "act"),
    **dict.fromkeys(("scene", "szene", "auftritt", "scène", "escena", "scena"), "scene"),
    **dict.fromkeys(("chapter", "chap", "kapitel", "chapitre", "capítulo", "capitolo"), "chapter"),
}
_DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
_LEAVES = {"teiheader", "note", "fw", "standoff", "facsimile"}
_LANDMARK_NAMES = {*_DIVISIONS, "pb", "sp", "u", "lg", "body", "prologue", "epilogue"}
_LANDMARKS = tuple(f"{{*}}{spelling}" for name in _LANDMARK_NAMES for spelling in (name, name.upper()))
_NUMBERED = re.compile(rf"(?:(?i:{'|'.join(_KINDS)})\.? +|(?=\w+(?:\.|$)))(\d{{1,4}}|[IVXLC]{{1,9}})\b")
_UNNUMBERED = re.compile(
    r"(?i)\W*(?:the |der |ein )?(?:pr[oó]log|[eé]p[ií]log|vorspiel|nachspiel|pr[eé]face|induction)"
)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_LONGEST_HEADING = 50


def kind_of(element: Element) -> str:
    """Return a division's kind: "act", "scene" or "chapter"; "" for anything else."""
    return _KINDS.get(element.get("type", "").strip().lower(), "") if is_division(element) else ""


def is_division(element: Element) -> bool:
    """Return whether an element is a `div`, or a numbered one such as `div2`."""
    return tag_name(element) in _DIVISIONS


def heading(element: Element) -> str:
    """Return the text of an element's own `head` children, on one line."""
    return " ".join(filter(None, map(one_line, element.iterfind("{*}head"))))


class Outline:
    """The citable places, division numbers and speakers of an edition, found in one pass.

    Attributes:
        labels: The place at which each division, stanza, speech and page break begins; each speech's speaker; and
            each line's number.
        numbers: The number of each act, scene and chapter: its own, its heading's, or by counting.
        speakers: The keys in `people` of those who speak each speech.
        people: The persons listed, and those known only by their labels.
    """

    def __init__(self, edition: Element, people: Mapping[str, Person]) -> None:
        self.labels: dict[Element, list[tuple[str, str]]] = {}
        self.numbers: dict[Element, str] = {}
        self.speakers: dict[Element, list[str]] = {}
        self.people = dict(people)
        self._by_name = {person.name.casefold(): key for key, person in reversed(self.people.items())}
        self._page = ""
        self._voices: dict[str, tuple[list[str], str]] = {}
        self._children = _paths_to_landmarks(edition)
        self._visit(edition, (), Counter())
        for line, number in line_numbers(edition):
            self.labels.setdefault(line, []).insert(0, (LINE_NUMBERS, number))

    def _visit(self, parent: Element, path: tuple[str, ...], counts: Counter[str]) -> None:
        for element in self._children[parent]:
            name = tag_name(element)
            own = ""
            inner = counts
            if name == "pb":
                self._page = excerpt(element.get("n", "").strip("[] "), _LONGEST_HEADING)
            elif name in _DIVISIONS:
                own = self._division(element, counts, first=not path)
                inner = Counter() if own else counts
            elif name == "sp" or (name == "u" and element.get("who")):
                self.speakers[element], own = self._voice(element)
            elif name in ("prologue", "epilogue"):
                own = name.capitalize()
            elif name == "lg":
                own = excerpt(heading(element).rstrip(". "), _LONGEST_HEADING)
            elif name in _LEAVES:
                continue
            below = (*path, own) if own else path
            if own or name in ("pb", "body", "prologue", "epilogue", "lg", "sp") or name in _DIVISIONS:
                self.labels[element] = [(PLACES, ", ".join([*below, f"p. {self._page}"] if self._page else below))]
            if element in self.speakers:
                self.labels.setdefault(element, []).append((SPEAKERS, own))
            if element in self._children:
                self._visit(element, below, inner)

    def _division(self, element: Element, counts: Counter[str], first: bool) -> str:
        kind = kind_of(element)
        title = heading(element)
        if not kind or _UNNUMBERED.match(title):
            return excerpt(title.rstrip(". "), _LONGEST_HEADING)
        counts[kind] += 1
        stated = _NUMBERED.match(title)
        number = _arabic(stated[1]) if stated else element.get("n", "").strip()[:_LONGEST_HEADING]
        self.numbers[element] = number or str(counts[kind])
        return f"{kind.capitalize() if first else kind} {self.numbers[element]}"

    def _voice(self, speech: Element) -> tuple[list[str], str]:
        """Return the keys of a speech's speakers, and their names."""
        who = speech.get("who", "")
        if not who or who not in self._voices:
            keys = self._speakers(speech)
            voice = keys, excerpt(" and ".join(self.people[key].name for key in keys))
            if not _keys(speech):
                return voice
            self._voices[who] = voice
        return self._voices[who]

    def _speakers(self, speech: Element) -> list[str]:
        keys = _keys(speech)
        if keys and all(key in self.people for key in keys):
            return keys
        label = next(map(one_line, speech.iterfind("{*}speaker")), "").strip(" .:,")
        if label and not keys:
            keys = [self._by_name.setdefault(label.casefold(), label.casefold())]
        for key in keys:
            self.people.setdefault(key, Person(label if label and len(keys) == 1 else key, ""))
        return keys


def _paths_to_landmarks(edition: Element) -> dict[Element, list[Element]]:
    """Return each element's children that are, or hold, something to cite by. Lines and paragraphs are passed over."""
    children: dict[Element, list[Element]] = {edition: []}
    for element in edition.iterdescendants(*_LANDMARKS):
        while True:
            parent = element.getparent()
            is_reached = parent in children or tag_name(parent) in _LANDMARK_NAMES
            children.setdefault(parent, []).append(element)
            if is_reached:
                break
            element = parent
    return children


def _keys(speech: Element) -> list[str]:
    return list(dict.fromkeys(filter(None, (key.rpartition("#")[2] for key in speech.get("who", "").split()))))


def _arabic(number: str) -> str:
    if number.isdigit():
        return number
    values = [_ROMAN[letter] for letter in number]
    following = [*values[1:], 0]
    return str(sum(-value if value < after else value for value, after in zip(values, following, strict=True)))
