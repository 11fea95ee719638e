"""The record that every reader of running text hands on, and the ways to build one.

A reader removes nothing. It returns all the text, with a `Mark` on each stretch that is not the author's, and
`cleanup/removal.py` takes those out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

import numpy as np

#: Ascending offsets into a text, each with a label that holds until the next.
Places = tuple[tuple[int, str], ...]
#: The fields of a `Work` that hold such offsets.
TRACKS = PLACES, SPEAKERS, LINE_NUMBERS = ("places", "speakers", "line_numbers")

_QUOTED = 80


class Mark(NamedTuple):
    """A stretch of a text, and the kind in `PUT_BACK` under which it is left out. Marks may overlap."""

    start: int
    end: int
    kind: str


class Removed(NamedTuple):
    """How many words of one kind were left out, and the first few stretches."""

    kind: str
    words: int
    quotations: tuple[str, ...]


class Advice(NamedTuple):
    """A notice, with the option of `ReadOptions` that acts on it and the values to give that."""

    detail: str
    option: str = ""
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Work:
    """A text, what its file says about it, and how it was read.

    Attributes:
        places, speakers, line_numbers: As in a `Document`.
        date_source: Where the file gives `metadata["date"]`.
        date_standing: "final" if a date in the file's name is never this text's, "weak" if that date is the better.
        marks: The stretches that are still to be left out.
        removed: What has been left out.
        notices: What the user should know about this file, in words that suit any file.
        part: Its name within the file, if that is better than a number.
        cut_from: The number, from 1, of the work in its file that this was cut from; 0 if it was not cut.
        is_edition: Its source marks what is not the author's, so no boilerplate is looked for.
        is_optional: It is no document if all its text is left out.
    """

    text: str
    how: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    places: Places = ()
    date_source: str = ""
    date_standing: Literal["", "final", "weak"] = ""
    speakers: Places = ()
    line_numbers: Places = ()
    marks: tuple[Mark, ...] = ()
    removed: tuple[Removed, ...] = ()
    notices: tuple[str | Advice, ...] = ()
    part: str = ""
    cut_from: int = 0
    is_edition: bool = False
    is_optional: bool = False

    def marked(self, spans: Iterable[tuple[int, int]], kind: str) -> "Work":
        """Return the same work with more stretches marked."""
        more = tuple(Mark(start, end, kind) for start, end in spans if start < end)
        return replace(self, marks=self.marks + more) if more else self

    def edited(self, edits: Sequence[tuple[int, int, str]]) -> "Work":
        """Replace ascending stretches of the text, each given as start, end and new text. Labels move with their words.

        The work that is returned has no marks.
        """
        pieces: list[str] = []
        starts = [0]
        origins = [0]
        for start, end, new in edits:
            pieces += (self.text[starts[-1] : start], new)
            origins.append(origins[-1] + start - starts[-1] + len(new))
            starts.append(end)
        text = "".join(pieces) + self.text[starts[-1] :]
        origins.append(len(text))

        def moved(labels: Places) -> Iterator[tuple[int, str]]:
            offsets = np.fromiter(map(itemgetter(0), labels), np.int64, len(labels))
            piece = np.searchsorted(starts, offsets, "right") - 1
            new_starts = np.array(origins)
            new = np.minimum(new_starts[piece] + offsets - np.take(starts, piece), new_starts[piece + 1])
            return zip(new.tolist(), map(itemgetter(1), labels), strict=True)

        tracks: dict[str, Any] = {
            name: tidy_places(moved(labels), len(text)) for name in TRACKS if (labels := getattr(self, name))
        }
        return replace(self, text=text, marks=(), **tracks)


class WorkBuilder:
    """Builds a work's text piece by piece, with its marks and labels."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._marks: list[Mark] = []
        self._tracks: dict[str, list[tuple[int, str]]] = {name: [] for name in TRACKS}

    def add(self, text: str, kind: str = "") -> None:
        """Add text, which is marked if it has a `kind`."""
        if kind and text:
            self._marks.append(Mark(self.length, self.length + len(text), kind))
        self._pieces.append(text)
        self.length += len(text)

    def add_runs(self, runs: Iterable[tuple[str, str]]) -> None:
        """Add runs of text, each with its kind or "". A marked one brings its own spaces, in case it is put back."""
        for kind, alike in groupby(runs, itemgetter(1)):
            text = "".join(text for text, _ in alike)
            self.add(f" {text} " if kind else text, kind)

    def add_work(self, work: Work, kind: str = "", before: str = "", after: str = "") -> None:
        """Add a work with its own marks and labels. With a `kind` it is marked, as are `before` and `after`."""
        origin = self.length + len(before)
        if work.marks:
            self._marks += (Mark(origin + start, origin + end, inner) for start, end, inner in work.marks)
        if work.places or work.speakers or work.line_numbers:
            for name, labels in self._tracks.items():
                labels += ((origin + offset, label) for offset, label in getattr(work, name))
        self.add(before + work.text + after, kind)

    def begin(self, separator: str) -> None:
        """Part what follows from any text before it."""
        if self.length:
            self.add(separator)

    def label(self, track: str, label: str) -> None:
        """Label what follows, on one of `TRACKS`."""
        self._tracks[track].append((self.length, label))

    def build(self, how: str = "", **fields: Any) -> Work:
        """Return the work, without white space at its end."""
        text = "".join(self._pieces).rstrip()
        length = len(text)
        marks = tuple(
            mark if mark.end <= length else mark._replace(end=length) for mark in self._marks if mark.start < length
        )
        tracks: dict[str, Any] = {name: tidy_places(labels, length) for name, labels in self._tracks.items() if labels}
        return Work(text, how, marks=marks, **tracks, **fields)


def tidy_places(labels: Iterable[tuple[int, str]], length: int) -> Places:
    """Keep the last label at each offset inside the text, where it differs from the one before."""
    places = []
    before = ""
    for place in dict(labels).items():
        if place[1] != before and place[0] < length:
            places.append(place)
            before = place[1]
    return tuple(places)


def joined(parts: Iterable[Work], separator: str, how: str = "", **fields: Any) -> Work:
    """Join works into one. No label of one part holds in the next."""
    builder = WorkBuilder()
    for part in parts:
        if part.text:
            builder.begin(separator)
            for track in TRACKS:
                builder.label(track, "")
            builder.add_work(part)
    return builder.build(how, **fields)


def between(spans: Iterable[tuple[int, ...] | Mark], length: int) -> list[tuple[int, int]]:
    """Return the stretches of a text of this length that none of the spans covers."""
    gaps = []
    reached = 0
    for start, end in [*sorted((span[0], span[1]) for span in spans), (length, length)]:
        if start > reached:
            gaps.append((reached, start))
        reached = max(reached, end)
    return gaps


def excerpt(text: str, length: int = _QUOTED) -> str:
    """Return the beginning of a text, on one line."""
    line = " ".join(text.lstrip()[: 4 * length].split())
    return line if len(line) <= length else f"{line[:length].rpartition(' ')[0] or line[:length]}…"
