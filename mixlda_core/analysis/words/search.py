"""Search the full text of a model's documents. Every search box, the command and the API come here."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.words.full_text import FullText
from mixlda_core.analysis.words.query import parse_query
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.result import Result
from mixlda_core.reading.tables.table import listed

#: More than the characters of any text, so that a document and an offset make one number that sorts as both do.
_TEXT_LENGTH = 1 << 32
_MISSING_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Hits:
    """The n places that a query finds. No two overlap. Each array is (n,), and `start` and `end` count characters."""

    document: np.ndarray
    language: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def __len__(self) -> int:
        return len(self.document)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Hits":
        return Hits(self.document[chosen], self.language[chosen], self.start[chosen], self.end[chosen])

    def among(self, documents: np.ndarray) -> "Hits":
        """Keep the hits in these documents."""
        return self[np.isin(self.document, documents)]

    def places(self) -> list[tuple[int, int, int, int]]:
        """List each hit's document, language, start and end."""
        return list(zip(*(each.tolist() for each in (self.document, self.language, self.start, self.end)), strict=True))


class HitCounts(NamedTuple):
    """(D,) for each document, the `hits` of a query and the `running_words` that they are out of."""

    hits: np.ndarray
    running_words: np.ndarray


def full_text(result: Result, language: int = 0) -> FullText:
    """Return the index of one language's running words, which is built once and outlasts metadata edits."""
    return result.fitted.cached(("full text", language), lambda: FullText(result.fitted.corpus, language))


def find_hits(result: Result, query: str, language: int | None = None) -> Hits:
    """Find a query in one language or in all, in the order of the texts.

    Where two alternatives overlap, the one that begins first counts, and then the longer.
    """
    alternatives = parse_query(query)
    found = []
    for side in range(len(result.corpus.languages)) if language is None else [language]:
        places = _without_overlaps(full_text(result, side).find(alternatives))
        found.append(np.insert(places, 1, side, axis=1))
    rows = np.concatenate(found)
    return Hits(*rows[np.argsort(rows[:, 0], kind="stable")].T)


def count_hits(result: Result, query: str, language: int | None = None) -> HitCounts:
    """Count a query's hits and the running words in each document.

    In a paired corpus, the running words are those of `language`, or else of the languages that have any hit.
    """
    hits = find_hits(result, query, language)
    counts = np.bincount(hits.document, minlength=len(result.corpus.documents))
    return HitCounts(
        counts, running_words(result, hits) if language is None else full_text(result, language).running_words
    )


def running_words(result: Result, hits: Hits) -> np.ndarray:
    """(D,) count each document's running words in the languages that have any of the hits, or in all if none has."""
    sides = np.unique(hits.language).tolist() or range(len(result.corpus.languages))
    return np.sum([full_text(result, side).running_words for side in sides], axis=0)


def _without_overlaps(places: np.ndarray) -> np.ndarray:
    """Sort (n, 3) rows of document, start and end, and drop each that begins inside one that is kept."""
    places = places[np.lexsort((-places[:, 2], places[:, 1], places[:, 0]))]
    starts = text_positions(places[:, 0], places[:, 1])
    ends = text_positions(places[:, 0], places[:, 2])
    is_kept = np.ones(len(places), bool)
    is_kept[1:] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
    reached = 0
    for row in np.flatnonzero(~is_kept).tolist():
        if is_kept[row - 1]:
            reached = ends[row - 1]
        is_kept[row] = starts[row] >= reached
    return places[is_kept]


def text_positions(documents: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Make one number of each document and offset, which sorts as the texts run."""
    return documents.astype(np.int64) * _TEXT_LENGTH + offsets


def hit_passages(corpus: Corpus, hits: Hits) -> np.ndarray:
    """(n,) find the passage in which each hit begins; -1 where the model has none."""
    passages = np.full(len(hits), -1)
    for side in np.unique(hits.language).tolist():
        starts, ends = (text_positions(corpus.passage_document, each) for each in corpus.passage_spans[:, side].T)
        places = text_positions(hits.document, hits.start)
        found = np.minimum(ends.searchsorted(places, "right"), len(ends) - 1)
        is_inside = (hits.language == side) & (starts[found] <= places) & (places < ends[found])
        passages[is_inside] = found[is_inside]
    return passages


def hits_by_passage(result: Result, query: str) -> dict[int, Hits]:
    """Find a query, and gather its hits under the passages in which they begin."""
    hits = find_hits(result, query)
    passages = hit_passages(result.corpus, hits)
    order = np.argsort(passages, kind="stable")
    having, firsts = np.unique(passages[order], return_index=True)
    groups = zip(having.tolist(), np.split(order, firsts)[1:], strict=True)
    return {passage: hits[rows] for passage, rows in groups if passage >= 0}


def hit_tokens(corpus: Corpus, hits: Hits) -> np.ndarray:
    """(n,) find the first modelled token that each hit touches; -1 where all its words were dropped."""
    found = np.full(len(hits), -1)
    for side in np.unique(hits.language).tolist():
        tokens = np.flatnonzero(corpus.word_language[corpus.token_word] == side)
        if not len(tokens):
            continue
        documents = corpus.passage_document[corpus.token_passage[tokens]]
        starts, ends = (text_positions(documents, each) for each in corpus.token_spans[tokens].T)
        places = text_positions(hits.document, hits.start)
        next_token = np.minimum(ends.searchsorted(places, "right"), len(ends) - 1)
        touches = (starts[next_token] < text_positions(hits.document, hits.end)) & (ends[next_token] > places)
        touches &= hits.language == side
        found[touches] = tokens[next_token[touches]]
    return found


def unknown_words(result: Result, query: str) -> list[str]:
    """List a query's alternatives that have a word which is in no text, as a misspelt one has."""
    texts = [full_text(result, side) for side in range(len(result.corpus.languages))]
    return [each.text for each in parse_query(query) if all(text.lacks_a_word_of(each) for text in texts)]


def not_counted(missing: Sequence[str]) -> str:
    """Say that some of what was typed is in no text; empty if nothing is `missing`."""
    named = listed([f"“{each}”" for each in dict.fromkeys(missing)], _MISSING_SHOWN)
    return f"No text has {named}, so nothing was counted for that." if missing else ""


def near_words(result: Result, query: str, count: int = 5) -> list[str]:
    """Suggest words of the texts that are spelled nearly as a query of one word is."""
    (typed, *others) = parse_query(query)
    word = typed.text.lower()
    if others or not word.isalpha():
        return []
    sides = range(len(result.corpus.languages))
    known = {
        each for side in sides for each in full_text(result, side).spellings_by_word if abs(len(each) - len(word)) < 3
    }
    return get_close_matches(word, sorted(known), count, 0.7 if len(word) > 3 else 0.3)
