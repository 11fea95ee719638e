"""Say who speaks in a stretch of a play or transcript, from the offsets that its reader recorded."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from mixlda_core.reading.records import Document

_MOST_NAMED = 4


def labels_between(track: Sequence[tuple[int, str]], start: int, end: int) -> list[tuple[int, str]]:
    """List the labels of a track that hold from `start` to `end`, each with the offset from which it does."""
    first = bisect_right(track, start, key=itemgetter(0))
    at_start = track[first - 1][1] if first else ""
    return [(start, at_start), *track[first : bisect_left(track, end, key=itemgetter(0))]]


def turns(document: Document, start: int, end: int, language: int = 0) -> list[tuple[int, str]]:
    """List the offsets at which the speaker changes in a stretch, with who then speaks. The first may be `start`."""
    if language != document.side:
        return []
    labels = labels_between(document.speakers, start, end)
    text = document.text
    spoken = [(at, name) for (at, name), (until, _) in pairwise([*labels, (end, "")]) if text[at:until].strip()]
    changes = [next(same) for _, same in groupby(spoken, itemgetter(1))]
    return [(at, name) for at, name in changes if name]


def shown_turns(document: Document, start: int, end: int, language: int = 0) -> list[tuple[int, str]]:
    """List the turns that need a name before them: not those of one speaker's own part, or that begin with it."""
    found = turns(document, start, end, language)
    if document.metadata.get("speaker") and len({name for _, name in found}) == 1:
        return []
    return [(at, name) for at, name in found if document.text[at : at + len(name)].casefold() != name.casefold()]


def speaker_names(document: Document, start: int, end: int, language: int = 0) -> list[str]:
    """List those who speak in a stretch, in the order in which they begin."""
    return list(dict.fromkeys(name for _, name in turns(document, start, end, language)))


def in_a_list(names: Sequence[str]) -> str:
    """Word some names as a citation does: "Junie and Britannicus", or "A, B, C and 4 others"."""
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def text_with_speakers(document: Document, start: int, end: int, language: int = 0) -> str:
    """Return a stretch as plain text, with each speaker's name before their turn."""
    text = document.texts[language]
    labels = [(start, ""), *((at, f"{name}: ") for at, name in shown_turns(document, start, end, language)), (end, "")]
    return "".join(name + text[at:until] for (at, name), (until, _) in pairwise(labels)).strip()
