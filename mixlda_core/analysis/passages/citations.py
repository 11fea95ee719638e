"""Cite stretches of text, and make, shorten and tabulate the quotations that a scholar keeps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import pandas as pd

from mixlda_core.analysis.groups.columns import cached
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.annotations import Quotation
from mixlda_core.model.result import Result
from mixlda_core.reading.records import Document
from mixlda_core.reading.tables.table import usual_name
from mixlda_core.support.errors import InputError

_AUTHOR = ("author", "authors", "creator", "writer", "autor", "verfasser", "auteur", "autore")
_TITLE = ("title", "titel", "titre", "título", "titulo", "titolo", "headline")


class Citation(NamedTuple):
    """The parts of a citation, as far as the source gives them.

    `document` is the id, which stands in for a missing title.
    """

    author: str
    title: str
    date: str
    place: str
    speaker: str
    document: str

    def __str__(self) -> str:
        work = ", ".join(filter(None, (self.author, self.title or self.document)))
        return ", ".join(filter(None, (f"{work} ({self.date})" if self.date else work, self.place, self.speaker)))


def _steps(label: str, speaker: str) -> list[str]:
    """List a place's act, scene and page, without a speaker whom the citation names anyway, alone or among others."""
    steps = f", {label}, ".replace(f", {speaker}, ", ", ").split(", ")[1:-1]
    return [each for each in steps if not (speaker and " and " in each and (speaker in each or each.endswith("…")))]


def _span(document: Document, start: int, end: int, speaker: str) -> str:
    """Word a range from its first place to its last, without repeating what both begin with."""
    places = document.places
    offset = itemgetter(0)
    inside = places[bisect_right(places, start, key=offset) : bisect_left(places, end, key=offset)]
    labels = [label for label in (document.place_at(start), *(label for _, label in inside)) if label] or [""]
    first = _steps(labels[0], speaker)
    last = _steps(labels[-1], speaker)
    same = next((at for at, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1]), 0)
    if first == last:
        return ", ".join(first)
    ends = ", ".join(first), ", ".join(last[same:])
    return " – ".join(filter(None, ends))


def cite(document: Document, start: int, end: int, language: int = 0) -> Citation:
    """Cite the characters from `start` to `end` of a document, by its metadata and the places in it.

    Places are known in a document's first language only.
    """
    metadata = document.metadata
    author, title, speaker = (
        metadata.get(usual_name(names, metadata) or "", "").strip() for names in (_AUTHOR, _TITLE, ["speaker"])
    )
    if title and metadata.get("collection", title) != title:
        title = f"{title}, in {metadata['collection']}"
    place = _span(document, start, end, speaker) if language == document.side else ""
    return Citation(author, title, document.date, place, speaker, document.id)


def quote(document: Document, start: int, end: int, language: int = 0, topic: str = "") -> Quotation:
    """Make a cited quotation of the characters from `start` to `end`, without the white space at either end."""
    text = document.texts[language][start:end]
    start = end - len(text.lstrip())
    words = text.strip()
    citation = cite(document, start, start + len(words), language)
    return Quotation(document.id, start, words, language, topic, str(citation))


def _located(corpus: Corpus, quotation: Quotation) -> tuple[Document, int] | None:
    """Find a quotation's document and where it begins there, if this corpus still has its words."""
    document = cached(corpus, "by id", lambda: {each.id: each for each in corpus.documents}).get(quotation.document)
    if not document or quotation.language >= len(document.texts):
        return None
    text = document.texts[quotation.language]
    words = quotation.words
    start = quotation.start if text.startswith(words, quotation.start) else text.find(words)
    return (document, start) if start >= 0 else None


def citation_of(corpus: Corpus, quotation: Quotation) -> Citation:
    """Cite a quotation with the metadata as it is now, or as it was when kept if the corpus has lost its words."""
    if not (found := _located(corpus, quotation)):
        return Citation("", quotation.citation, "", "", "", quotation.document)
    document, start = found
    return cite(document, start, start + len(quotation.words), quotation.language)


def _pattern(typed: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, typed.split())), re.IGNORECASE)


def shortened(corpus: Corpus, quotation: Quotation, words: str) -> Quotation:
    """Cut a quotation down to these words, whatever their spacing and letter case, and cite them at their own place."""
    part = _pattern(words).search(quotation.words) if words.strip() else None
    if not part:
        raise InputError("Those words do not stand together in the quotation. Cut it at its beginning or end only.")
    if not (found := _located(corpus, quotation)):
        return replace(quotation, start=quotation.start + part.start(), words=part[0])
    document, start = found
    return quote(document, start + part.start(), start + part.end(), quotation.language, quotation.topic)


def quotations_table(result: Result, quotations: Sequence[Quotation] | None = None) -> pd.DataFrame:
    """Tabulate quotations with their citations; by default the project's own.

    `start` and `end` count characters in the document's text.
    """
    rows = []
    for each in result.annotations.quotations if quotations is None else quotations:
        citation = citation_of(result.corpus, each)
        rows.append((each.words, str(citation), *citation, each.start, each.start + len(each.words), each.topic))
    return pd.DataFrame(rows, columns=["text", "citation", *Citation._fields[:-1], "id", "start", "end", "topic"])
