"""The one place where text is left out. Whatever goes is counted and quoted, under a kind that can be put back."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from mixlda_core.reading.left_out import UNQUOTED
from mixlda_core.reading.work import Mark, Removed, Work, excerpt

_QUOTATIONS = 3
_WORD = re.compile(r"[^\W_]\S*")
_LETTER = re.compile(r"[^\W\d_]")
_SPACE = re.compile(r"\s*")


def remove_marked(work: Work, put_back: Collection[str] = ()) -> Work:
    """Return the work without its marked stretches, except those of the kinds that are put back."""
    if not work.marks:
        return work
    # A mark inside another is counted with the outer one.
    marks = sorted((mark for mark in work.marks if mark.kind not in put_back), key=lambda mark: (mark.start, -mark.end))
    if not marks:
        return replace(work, marks=())
    pieces: dict[str, list[str]] = {}
    reached = 0
    for start, end, kind in marks:
        if end > reached:
            pieces.setdefault(kind, []).append(work.text[max(start, reached) : end])
            reached = end
    accounts = (_account(kind, texts) for kind, texts in pieces.items())
    removed = work.removed + tuple(account for account in accounts if account.words)
    return replace(work.edited(list(_cuts(work.text, marks))), removed=removed)


def _account(kind: str, texts: list[str]) -> Removed:
    """Count the words of the stretches. Those with letters are quoted, or failing that the first."""
    quotations: dict[str, None] = {}
    if kind not in UNQUOTED:
        for text in filter(_LETTER.search, texts):
            quotations[excerpt(text)] = None
            if len(quotations) == _QUOTATIONS:
                break
        quotations = quotations or dict.fromkeys(map(excerpt, list(filter(_WORD.search, texts))[:1]))
    return Removed(kind, len(_WORD.findall(" ".join(texts))), tuple(quotations))


def _cuts(text: str, marks: Sequence[Mark]) -> Iterator[tuple[int, int, str]]:
    """Yield each run of marked stretches with the white space around them, and what takes its place.

    That is the strongest break outside the marks, so that two paragraphs stay two. At the text's ends it is nothing.
    """
    place = 0
    reached = 0
    while place < len(marks):
        start = end = marks[place].start
        while start > reached and text[start - 1].isspace():
            start -= 1
        seam = text[start:end]
        while place < len(marks) and marks[place].start <= end:
            if marks[place].end > end:
                end = marks[place].end
                space = _SPACE.match(text, end)[0]  # type: ignore[index]
                if place + 1 < len(marks):
                    space = space[: max(marks[place + 1].start - end, 0)]
                if space and (not seam or space.count("\n") > seam.count("\n")):
                    seam = space
                end += len(space)
            place += 1
        yield start, end, seam if start and end < len(text) else ""
        reached = end
