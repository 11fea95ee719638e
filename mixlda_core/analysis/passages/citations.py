"""Cite stretches of text, and make, shorten and tabulate the quotations that a scholar keeps."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from mixlda_core.analysis.groups.columns import cached
from mixlda_core.analysis.passages.speakers import in_a_list, labels_between, speaker_names
from mixlda_core.analysis.words.query import UNSPACED_LETTER
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.annotations import Quotation
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.iso_dates import shown_date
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


def place_steps(label: str, speakers: Collection[str]) -> list[str]:
    """List a place's act, scene and page, without the speakers, whom the citation names anyway."""
    for speaker in speakers:
        label = f", {label}, ".replace(f", {speaker}, ", ", ")[2:-2]

    def is_chorus(step: str) -> bool:
        return " and " in step and any(speaker in step or step.endswith("…") for speaker in speakers)

    return [step for step in label.split(", ") if step and not is_chorus(step)]


def _span(document: Document, start: int, end: int, speakers: Collection[str]) -> str:
    """Word a range from its first place and line to its last, without repeating what both begin with."""
    labels = [label for _, label in labels_between(document.places, start, end) if label] or [""]
    first = place_steps(labels[0], speakers)
    last = place_steps(labels[-1], speakers)
    lines = [number for _, number in labels_between(document.line_numbers, start, end)]
    numbered = list(filter(None, lines))
    # An edition may number only every fifth line, and a speech may begin in prose.
    near_first, near_last = ("" if number else "near " for number in (lines[0], lines[-1]))
    if first == last:
        if not numbered:
            return ", ".join(first)
        which = f"line {numbered[0]}" if numbered[0] == numbered[-1] else f"lines {numbered[0]}–{numbered[-1]}"
        return ", ".join([*first, (near_first or near_last) + which])
    same = next((at for at, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1]), 0)
    last = last[same:]
    if numbered:
        first += [] if near_first else [f"line {lines[0]}"]
        last += [] if near_last else [f"line {lines[-1]}"]
    return " – ".join(filter(None, (", ".join(first), ", ".join(last))))


def cite(document: Document, start: int, end: int, language: int = 0) -> Citation:
    """Cite the characters from `start` to `end` of a document, by its metadata and the places in it.

    Places, lines and turns of speech are known in a document's first language only.
    """
    metadata = document.metadata
    author, title, speaker = (
        metadata.get(usual_name(names, metadata) or "", "").strip() for names in (_AUTHOR, _TITLE, ["speaker"])
    )
    if title and metadata.get("collection", title) != title:
        title = f"{title}, in {metadata['collection']}"
    words = document.texts[language][start:end]
    start, end = end - len(words.lstrip()), start + len(words.rstrip())
    speakers = speaker_names(document, start, end, language) or list(filter(None, [speaker]))
    place = _span(document, start, end, speakers) if language == document.side else ""
    return Citation(author, title, shown_date(document.date), place, in_a_list(speakers), document.id)


def quote(document: Document, start: int, end: int, language: int = 0, topic: str = "") -> Quotation:
    """Make a cited quotation of the characters from `start` to `end`, without the white space at either end."""
    text = document.texts[language][start:end]
    start = end - len(text.lstrip())
    words = text.strip()
    citation = cite(document, start, start + len(words), language)
    return Quotation(document.id, start, words, language, topic, str(citation))


def locate(corpus: Corpus, quotation: Quotation) -> tuple[Document, int] | None:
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
    if not (found := locate(corpus, quotation)):
        return Citation("", quotation.citation, "", "", "", quotation.document)
    document, start = found
    return cite(document, start, start + len(quotation.words), quotation.language)


def shortenings(corpus: Corpus, quotation: Quotation, words: str) -> list[Quotation]:
    """Cut a quotation down to each place where it has these words, in any spacing and letter case, and cite each.

    If they stand anywhere as whole words, the places inside longer words are left out.
    """
    text = quotation.words
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)
    spans = [found.span() for found in pattern.finditer(text)] if words.strip() else []
    if not spans:
        raise InputError("Those words do not stand together in the quotation. Cut it at its beginning or end only.")
    spans = [span for span in spans if not any(_is_inside_a_word(text, edge) for edge in span)] or spans
    if not (found := locate(corpus, quotation)):
        return [replace(quotation, start=quotation.start + start, words=text[start:end]) for start, end in spans]
    document, origin = found
    parts = (quote(document, origin + start, origin + end, quotation.language, quotation.topic) for start, end in spans)
    return [replace(part, kept_for=quotation.kept_for) for part in parts]


def _is_inside_a_word(text: str, offset: int) -> bool:
    letters = text[max(offset - 1, 0) : offset + 1]
    return len(letters) == 2 and letters.isalnum() and not UNSPACED_LETTER.search(letters)


def quotations_table(result: Result, quotations: Sequence[Quotation] | None = None) -> pd.DataFrame:
    """Tabulate quotations with their citations; by default the project's own.

    `start` and `end` count characters in the document's text.
    """
    rows = []
    for each in result.annotations.quotations if quotations is None else quotations:
        citation = citation_of(result.corpus, each)
        rows.append((each.words, str(citation), *citation, each.start, each.start + len(each.words), each.topic))
    return pd.DataFrame(rows, columns=["text", "citation", *Citation._fields[:-1], "id", "start", "end", "topic"])
