"""Go from topics back to the text: the strongest passages, their parts, and the pieces in which they are shown."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.subsets import project_units
from mixlda_core.analysis.passages.citations import quote
from mixlda_core.analysis.passages.speakers import shown_turns
from mixlda_core.analysis.words.search import find_hits, hit_passages
from mixlda_core.corpus import Corpus
from mixlda_core.model.annotations import Quotation
from mixlda_core.model.families import Family
from mixlda_core.model.result import Result
from mixlda_core.reading.records import Document

_ENOUGH_TOKENS = 15
_CUT_SHORT = " […]"
#: A longer passage is read in parts of so many tokens of each language.
PART = 1500


@dataclass(frozen=True)
class Piece:
    """A stretch of original text. A modelled word has its token, topic and `Mark`; what lies between has -1.

    `is_hit` says that a search has found it. `speaker` names the one whose turn begins with it.
    """

    text: str
    token: int = -1
    topic: int = -1
    mark: int = 0
    is_hit: bool = False
    speaker: str = ""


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


def part_at(corpus: Corpus, passage: int, offset: int, language: int = 0) -> int:
    """Return the part of a passage that has a character of its document, counted from 0."""
    return int(corpus.token_spans[_tokens(corpus, passage, language)[PART::PART], 0].searchsorted(offset, "right"))


def part_span(corpus: Corpus, passage: int, part: int | None, language: int = 0) -> tuple[int, int]:
    """Return where a passage, or one part of it, begins and ends in its document's text."""
    start, end = corpus.passage_spans[passage, language].tolist()
    if part is None:
        return start, end
    cuts = [start, *corpus.token_spans[_tokens(corpus, passage, language)[PART::PART], 0].tolist(), end]
    return (cuts[part], cuts[part + 1]) if part + 1 < len(cuts) else (end, end)


def as_quotation(
    result: Result, passage: int, topic: int | Sequence[int] | None = None, part: int | None = None
) -> Quotation:
    """Quote a passage, or one part of it, in the first language that has any text there.

    It is kept for a `topic`, or for several if they are a family.
    """
    corpus = result.corpus
    topics = [] if topic is None else np.atleast_1d(topic).tolist()
    titles = (family.title for family in result.measured_families if set(family.topics) == set(topics))
    name = result.names[topics[0]] if len(topics) == 1 else next(titles, "")
    spans = [part_span(corpus, passage, part, side) for side in range(len(corpus.languages))]
    side = next((side for side, (start, end) in enumerate(spans) if end > start), 0)
    quotation = quote(corpus.documents[corpus.passage_document[passage]], *spans[side], side, name)
    return replace(quotation, kept_for=Family.of(name, result.topics, topics, result.labels) if name else None)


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
    pieces.append(Piece(text[place:end] if len(tokens) <= limit else _CUT_SHORT))
    return [piece for piece in pieces if piece.text]


def _cut(pieces: Iterable[Piece], origin: int, edges: Sequence[int]) -> Iterator[tuple[int, Piece]]:
    """Cut pieces that begin at `origin` in their document at some ascending offsets, and yield each with its own."""
    for piece in pieces:
        end = origin + len(piece.text)
        inside = edges[bisect_right(edges, origin) : bisect_left(edges, end)]
        for start, stop in pairwise(dict.fromkeys([origin, *inside, end])):
            yield start, replace(piece, text=piece.text[start - origin : stop - origin])
        origin = end


def with_hits(pieces: Iterable[Piece], origin: int, spans: Iterable[tuple[int, int]]) -> list[Piece]:
    """Mark the ascending `spans` of a document in pieces that begin at `origin` there."""
    edges = [edge for span in spans for edge in span]
    return [replace(piece, is_hit=bisect_right(edges, start) % 2 == 1) for start, piece in _cut(pieces, origin, edges)]


def with_speakers(pieces: Sequence[Piece], document: Document, origin: int, language: int = 0) -> list[Piece]:
    """Name the speaker at each turn, in pieces that begin at `origin` in their document."""
    end = origin + sum(len(piece.text) for piece in pieces if piece.text != _CUT_SHORT)
    turns = dict(shown_turns(document, origin, end, language))
    if not turns:
        return list(pieces)
    return [replace(piece, speaker=turns.get(start, "")) for start, piece in _cut(pieces, origin, list(turns))]


def shortest_ranked(result: Result) -> int:
    """Return how many of a passage's tokens must be in topics for it to rank among the strongest."""
    sizes = result.fitted.passage_counts.sum(axis=1)
    return int(min(_ENOUGH_TOKENS, np.median(sizes[sizes > 0]) / 2))


def strongest_passages(
    result: Result,
    topic: int | Sequence[int],
    count: int = 10,
    per_work: int = 2,
    documents: np.ndarray | None = None,
    words: str = "",
) -> list[int]:
    """List the passages with the largest shares of a topic, or of several together, at most `per_work` from a unit.

    They can be held to some `documents`, and to those in which the query `words` is found. A very short passage is
    often all about one topic by chance, so it is left out unless it was searched for or there is no other.
    """
    corpus = result.corpus
    topics = np.atleast_1d(topic)
    is_wanted = result.fitted.passage_counts[:, topics].sum(axis=1) > 0
    if documents is not None:
        is_wanted &= np.isin(corpus.passage_document, documents)
    is_long = result.fitted.passage_counts.sum(axis=1) >= shortest_ranked(result)
    if words.strip():
        is_wanted &= np.isin(np.arange(corpus.passage_count), hit_passages(corpus, find_hits(result, words)))
    elif (is_wanted & is_long).any():
        is_wanted &= is_long
    wanted = np.flatnonzero(is_wanted)
    ranked = wanted[np.argsort(-result.passage_shares[np.ix_(wanted, topics)].sum(axis=1), kind="stable")]
    works = project_units(result).of_document[corpus.passage_document[ranked]]
    place_in_work = pd.Series(ranked).groupby(works).cumcount().to_numpy()
    return ranked[place_in_work < per_work][:count].tolist()
