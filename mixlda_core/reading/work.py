"""The record that every reader of running text hands on."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

#: Ascending offsets into a text, each with a label for citing.
Places = tuple[tuple[int, str], ...]

_QUOTED = 80


@dataclass(frozen=True)
class Work:
    """A text, what its file says about it, and how it was read.

    Attributes:
        date_source: Where the file gives `metadata["date"]`.
        removed: A quotation of each kind of text in `PUT_BACK` that was left out.
        notices: What the user should know about this file, in words that suit any file.
        part: Its name within the file, if that is better than a number.
        cut_from: The number, from 1, of the work in its file that this was cut from; 0 if it was not cut.
    """

    text: str
    how: str
    metadata: dict[str, str] = field(default_factory=dict)
    places: Places = ()
    date_source: str = ""
    removed: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    part: str = ""
    cut_from: int = 0

    def without(self, spans: Sequence[tuple[int, int]]) -> "Work":
        """Return the same work without these ascending stretches of its text. Places move with their words."""
        starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(self.text)]
        kept = [self.text[start:end] for start, end in zip(starts, ends, strict=True)]
        origins = [0, *accumulate(map(len, kept))]
        text = "".join(kept)
        indent = len(text) - len(text.lstrip())

        def moved(offset: int) -> int:
            piece = bisect_right(starts, offset) - 1
            return max(origins[piece] + min(offset, ends[piece]) - starts[piece] - indent, 0)

        places = tidy_places(((moved(offset), label) for offset, label in self.places), len(text.strip()))
        return replace(self, text=text.strip(), places=places)


def tidy_places(marks: Iterable[tuple[int, str]], length: int) -> Places:
    """Keep the last label at each offset inside the text, where it differs from the one before."""
    places = [(0, "")]
    for offset, label in dict(marks).items():
        if offset < length and label != places[-1][1]:
            places.append((offset, label))
    return tuple(places[1:])


def joined(parts: Iterable[tuple[str, Places]], separator: str) -> tuple[str, Places]:
    """Join texts into one, moving the places of each to their new offsets."""
    texts = []
    marks = []
    origin = 0
    for text, places in parts:
        if text:
            texts.append(text)
            marks += [(origin, ""), *((origin + offset, label) for offset, label in places)]
            origin += len(text) + len(separator)
    return separator.join(texts), tidy_places(marks, origin)


def excerpt(text: str, length: int = _QUOTED) -> str:
    """Return the beginning of a text, on one line."""
    line = " ".join(text.lstrip()[: 4 * length].split())
    return line if len(line) <= length else f"{line[:length].rpartition(' ')[0] or line[:length]}…"
