"""From topics and words back to the text."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlda_core.corpus import normalise_word
from mixlda_core.result import Result

#: Tokens added to a passage's length when ranking, so that a one-word passage is not the "strongest".
_SHRINKAGE = 15
CONTEXT_CHARACTERS = 70
#: The part of a word at which a context was cut.
_CUT_START, _CUT_END = re.compile(r"^\S{0,20}\s+"), re.compile(r"\s+\S{0,20}$")


@dataclass(frozen=True)
class Piece:
    """A stretch of original text. A modelled word has its token and topic; what lies between has -1."""

    text: str
    token: int = -1
    topic: int = -1


def passage_pieces(result: Result, passage: int, language: int = 0, limit: int = 3000) -> list[Piece]:
    """A passage's text, whole and in order, unless it has more than `limit` tokens."""
    corpus = result.corpus
    text = corpus.documents[corpus.passage_document[passage]].texts[language]
    place, end = corpus.passage_spans[passage, language].tolist()
    tokens = np.arange(*corpus.passage_offsets[passage : passage + 2])
    tokens = tokens[corpus.word_language[corpus.token_word[tokens]] == language]
    pieces = []
    for token, (start, stop) in zip(tokens[:limit].tolist(), corpus.token_spans[tokens].tolist(), strict=False):
        pieces += [Piece(text[place:start]), Piece(text[start:stop], token, int(result.assignments[token]))]
        place = stop
    pieces.append(Piece(text[place:end] if len(tokens) <= limit else " […]"))
    return [piece for piece in pieces if piece.text]


def strongest_passages(
    result: Result, topic: int, count: int = 10, per_document: int = 2, documents: np.ndarray | None = None
) -> list[int]:
    """The passages that are most about a topic, at most `per_document` from each of `documents` (or of all)."""
    corpus = result.corpus
    strength = result.passage_counts[:, topic] / (corpus.passage_lengths + _SHRINKAGE)
    if documents is not None:
        strength = strength * np.isin(corpus.passage_document, documents)
    ranked = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]
    place_in_work = pd.Series(ranked).groupby(corpus.passage_document[ranked]).cumcount().to_numpy()
    return ranked[place_in_work < per_document][:count].tolist()


def find_word(result: Result, typed: str) -> list[int]:
    """The places in the vocabulary of a typed word, in whichever languages have it."""
    corpus = result.corpus
    keys = ((code, normalise_word(corpus, typed, language)) for language, code in enumerate(corpus.languages))
    return [corpus.word_index[key] for key in keys if key in corpus.word_index]


def uses_in_context(result: Result, word: int, count: int = 200) -> pd.DataFrame:
    """Up to `count` uses of a word, evenly spread through the corpus, with the text on either side."""
    corpus = result.corpus
    tokens = np.flatnonzero(corpus.token_word == word)
    rows = []
    for token in tokens[np.linspace(0, len(tokens) - 1, min(count, len(tokens))).astype(int)]:
        passage = int(corpus.token_passage[token])
        document = corpus.documents[corpus.passage_document[passage]]
        text, (start, end) = document.texts[corpus.word_language[word]], corpus.token_spans[token]
        before, after = text[max(start - CONTEXT_CHARACTERS, 0) : start], text[end : end + CONTEXT_CHARACTERS]
        if start > CONTEXT_CHARACTERS:
            before = _CUT_START.sub("… ", before)
        if end + CONTEXT_CHARACTERS < len(text):
            after = _CUT_END.sub(" …", after)
        rows.append((document.id, passage, int(token), before, text[start:end], after, int(result.assignments[token])))
    return pd.DataFrame(rows, columns=["id", "passage", "token", "before", "word", "after", "topic"])
