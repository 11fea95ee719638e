"""The one place where text is left out. Whatever goes is counted and quoted, under a kind that can be put back."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from mixlda_core.reading.left_out import UNQUOTED
from mixlda_core.reading.work import Mark, Removed, Work, excerpt

_QUOTATIONS = 3
_WORD = re.compile(r"[^\W_]\S*")
_LETTER = re.compile(r"[^\W\d_]")
_SPACE = re.compile(r"\s+")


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
    start = end = 0
    seam = ""
    for first, last, _ in marks:
        if last <= end:
            continue
        if first > end and (not end or not text[end:first].isspace()):
            if end:
                seam, end = _past_space(text, seam, end)
                yield start, end, seam if start else ""
            start = first
            while start > end and text[start - 1].isspace():
                start -= 1
            seam = text[start:first]
        elif first > end:
            seam = _stronger(seam, text[end:first])
        end = last
    seam, end = _past_space(text, seam, end)
    yield start, end, seam if start and end < len(text) else ""


def _past_space(text: str, seam: str, end: int) -> tuple[str, int]:
    """Take in the white space at `end`. Return the stronger of it and the seam, and where it ends."""
    space = _SPACE.match(text, end)
    return (_stronger(seam, space[0]), space.end()) if space else (seam, end)


def _stronger(seam: str, space: str) -> str:
    return space if not seam or space.count("\n") > seam.count("\n") else seam
