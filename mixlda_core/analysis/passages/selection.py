"""Go from topics and words back to the text: the strongest passages, their parts, and the uses of a word."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.subsets import project_units
from mixlda_core.analysis.passages.citations import containing, quote
from mixlda_core.corpus import Corpus
from mixlda_core.corpus.explain import find_words
from mixlda_core.model.annotations import Quotation
from mixlda_core.model.result import Result

#: Tokens added to a passage's length when ranking, so that a one-word passage is not the "strongest".
_SHRINKAGE = 15
CONTEXT_CHARACTERS = 70
#: A longer passage is read in parts of so many tokens of each language.
PART = 1500
#: The part of a word at which a context was cut.
_CUT_START = re.compile(r"^\S{0,20}\s+")
_CUT_END = re.compile(r"\s+\S{0,20}$")


@dataclass(frozen=True)
class Piece:
    """A stretch of original text. A modelled word has its token, topic and `Mark`; what lies between has -1."""

    text: str
    token: int = -1
    topic: int = -1
    mark: int = 0


def _tokens(corpus: Corpus, passage: int, language: int) -> np.ndarray:
    tokens = np.arange(*corpus.passage_offsets[passage : passage + 2])
    return tokens[corpus.word_language[corpus.token_word[tokens]] == language]


def part_count(corpus: Corpus, passage: int) -> int:
    """Count the parts in which a passage is read, each of at most `PART` tokens of any one language."""
    if corpus.passage_lengths[passage] <= PART:
        return 1
    return max(-(-len(_tokens(corpus, passage, side)) // PART) for side in range(len(corpus.languages)))


def part_of(corpus: Corpus, token: int) -> int:
    """Return the part of its passage that a token is in, counted from 0."""
    own = _tokens(corpus, corpus.token_passage[token], corpus.word_language[corpus.token_word[token]])
    return int(token - own[0]) // PART


def part_span(corpus: Corpus, passage: int, part: int | None, language: int = 0) -> tuple[int, int]:
    """Return where a passage, or one part of it, begins and ends in its document's text."""
    start, end = corpus.passage_spans[passage, language].tolist()
    if part is None:
        return start, end
    cuts = [start, *corpus.token_spans[_tokens(corpus, passage, language)[PART::PART], 0].tolist(), end]
    return (cuts[part], cuts[part + 1]) if part + 1 < len(cuts) else (end, end)


def as_quotation(result: Result, passage: int, topic: int | None = None, part: int | None = None) -> Quotation:
    """Quote a passage, or one part of it, in the first language that has any text there."""
    corpus = result.corpus
    name = "" if topic is None else result.names[topic]
    spans = [part_span(corpus, passage, part, side) for side in range(len(corpus.languages))]
    side = next((side for side, (start, end) in enumerate(spans) if end > start), 0)
    return quote(corpus.documents[corpus.passage_document[passage]], *spans[side], side, name)


def passage_pieces(
    result: Result, passage: int, language: int = 0, limit: int = 3000, part: int | None = None
) -> list[Piece]:
    """Cut the text of a passage, or of one `part`, into its modelled words and what lies between them.

    The pieces are the whole text in order, unless it has more than `limit` tokens.
    """
    corpus = result.corpus
    text = corpus.documents[corpus.passage_document[passage]].texts[language]
    place, end = part_span(corpus, passage, part, language)
    tokens = _tokens(corpus, passage, language)
    tokens = tokens if part is None else tokens[part * PART : (part + 1) * PART]
    pieces = []
    for token, (start, stop) in zip(tokens[:limit].tolist(), corpus.token_spans[tokens].tolist(), strict=False):
        pieces += [
            Piece(text[place:start]),
            Piece(text[start:stop], token, int(result.assignments[token]), result.fitted.mark(token)),
        ]
        place = stop
    pieces.append(Piece(text[place:end] if len(tokens) <= limit else " […]"))
    return [piece for piece in pieces if piece.text]


def strongest_passages(
    result: Result, topic: int, count: int = 10, per_work: int = 2, documents: np.ndarray | None = None, words: str = ""
) -> list[int]:
    """List the passages that are most about a topic, at most `per_work` from a unit.

    They can be held to some `documents`, and to those that have some `words`.
    """
    corpus = result.corpus
    strength = result.fitted.passage_counts[:, topic] / (corpus.passage_lengths + _SHRINKAGE)
    if documents is not None:
        strength = strength * np.isin(corpus.passage_document, documents)
    ranked = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]
    if words.strip():
        ranked = np.fromiter(containing(corpus, ranked.tolist(), words), int)
    works = project_units(result).of_document[corpus.passage_document[ranked]]
    place_in_work = pd.Series(ranked).groupby(works).cumcount().to_numpy()
    return ranked[place_in_work < per_work][:count].tolist()


def find_word(result: Result, typed: str) -> list[int]:
    """Find a typed word's places in the vocabulary, in whichever languages have it."""
    return find_words(result.corpus, [typed])


def uses_of(corpus: Corpus, word: int, documents: np.ndarray | None = None) -> np.ndarray:
    """Find the tokens of a word, in some documents or in all."""
    tokens = np.flatnonzero(corpus.token_word == word)
    if documents is None:
        return tokens
    return tokens[np.isin(corpus.passage_document[corpus.token_passage[tokens]], documents)]


def uses_in_context(result: Result, word: int, count: int = 200, documents: np.ndarray | None = None) -> pd.DataFrame:
    """Tabulate up to `count` uses of a word, evenly spread through the corpus, with the text on either side."""
    corpus = result.corpus
    tokens = uses_of(corpus, word, documents)
    rows = []
    evenly_spread = np.linspace(0, len(tokens) - 1, min(count, len(tokens))).round().astype(int)
    for token in tokens[evenly_spread]:
        passage = int(corpus.token_passage[token])
        document = corpus.documents[corpus.passage_document[passage]]
        text = document.texts[corpus.word_language[word]]
        start, end = corpus.token_spans[token]
        before = text[max(start - CONTEXT_CHARACTERS, 0) : start]
        after = text[end : end + CONTEXT_CHARACTERS]
        if start > CONTEXT_CHARACTERS:
            before = _CUT_START.sub("… ", before)
        if end + CONTEXT_CHARACTERS < len(text):
            after = _CUT_END.sub(" …", after)
        rows.append(
            (
                document.id,
                passage,
                int(token),
                before,
                text[start:end],
                after,
                int(result.assignments[token]),
                result.fitted.mark(token),
            )
        )
    return pd.DataFrame(rows, columns=["id", "passage", "token", "before", "word", "after", "topic", "mark"])
