"""Find when and where each topic occurs, and whether it reflects a work, an edition or a formula, not a subject."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.thinning import FEWEST_WORKS, corpus_works, token_works
from mixlda_core.corpus.units import Units, document_units, metadata_columns
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.iso_dates import cut_date, shown_date

_MOST_BINS = 24
#: A run of so many modelled words is a formula if the corpus has it so often.
_RUN = 5
_REPEATS = 5
#: A key word is an edition's spelling if its works use a near twin at less than this share of the expected rate,
_AVOIDED = 0.2
#: and would be expected to use it so often.
_EXPECTED = 8
_MOST_COLUMN_VALUES = 2000


@dataclass(frozen=True, eq=False)
class Timeline:
    """The topics' shares over time, (bins, K), in equal stretches from the `first` date to the `last`.

    A stretch with no text has NaN.
    """

    first: str
    last: str
    shares: np.ndarray


def _summed(groups: np.ndarray, size: int, rows: np.ndarray) -> np.ndarray:
    members = (np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1))
    return sparse.csc_array(members, shape=(size, len(groups))) @ rows


def _timeline(result: Result) -> Timeline | None:
    corpus = result.corpus
    days = np.array([each.date for each in corpus.documents], "M8[D]")[corpus.passage_document]
    dated = ~np.isnat(days) & (corpus.passage_lengths > 0)
    distinct = np.unique(days[dated])
    if len(distinct) < 3 or 2 * dated.sum() < np.count_nonzero(corpus.passage_lengths):
        return None
    count = min(_MOST_BINS, max(len(distinct) // 3, 3))
    places = (days[dated] - distinct[0]).astype(np.int64)
    totals = _summed(places * count // (places.max() + 1), count, result.fitted.passage_counts[dated])
    ends = [corpus.documents[each].date for each in corpus.passage_document[dated][[places.argmin(), places.argmax()]]]
    first, last = (shown_date(cut_date(date, 1 if places.max() > 3 * 365 else 3)) for date in ends)
    with np.errstate(invalid="ignore"):
        return Timeline(first, last, totals / totals.sum(axis=1, keepdims=True))


def timeline(result: Result) -> Timeline | None:
    """Return the topics' shares over time, or None unless most of the text is dated, at three dates or more."""
    return result.cached("timeline", lambda: _timeline(result))


def unit_counts(result: Result, units: Units) -> np.ndarray:
    """Count each topic's tokens in each unit: (units, K)."""
    return _summed(units.of_document[result.corpus.passage_document], len(units.names), result.fitted.passage_counts)


def work_counts(result: Result) -> tuple[Units, np.ndarray]:
    """Return the corpus's works, and each topic's tokens in each of them: (works, K)."""
    works = corpus_works(result.corpus)
    return works, result.cached("works", lambda: unit_counts(result, works))


def main_works(result: Result, topic: int, count: int = 3, units: Units | None = None) -> list[tuple[str, float]]:
    """List the works, or other `units`, that hold most of a topic, with their shares of it."""
    works, counts = work_counts(result) if units is None else (units, unit_counts(result, units))
    shares = counts[:, topic] / max(counts[:, topic].sum(), 1e-9)
    return [(works.names[work], float(shares[work])) for work in np.argsort(-shares, kind="stable")[:count]]


def in_one_unit(counts: np.ndarray) -> np.ndarray:
    """Tell, for each topic of (units, K) counts, whether one unit gives half of it and thrice its corpus share."""
    shares = counts.max(axis=0) / np.maximum(counts.sum(axis=0), 1e-9)
    main_unit_tokens = counts.sum(axis=1)[counts.argmax(axis=0)]
    return (shares >= 0.5) & (shares >= 3 * main_unit_tokens / max(counts.sum(), 1e-9))


def formula_shares(result: Result) -> np.ndarray:
    """Compute the share, (K,), of each topic's tokens that stand in a run of words which recurs word for word."""
    corpus = result.corpus
    starts = result.corpus.token_count - _RUN + 1
    in_formula = np.zeros(corpus.token_count, bool)
    if starts > 0:
        runs = np.zeros(starts, np.uint64)
        for place in range(_RUN):
            runs = runs * np.uint64(0x9E3779B97F4A7C15) + corpus.token_word[place:][:starts].astype(np.uint64)
        distinct, counts = np.unique(runs, return_counts=True)
        recurs = np.isin(runs, distinct[counts >= _REPEATS])
        for place in range(_RUN):
            in_formula[place:][:starts] |= recurs
    draw = np.where(result.fitted.thinned, result.topic_count, result.fitted.draw)
    size = result.topic_count + 1
    return (np.bincount(draw, in_formula, size) / np.maximum(np.bincount(draw, minlength=size), 1))[:-1]


def _twins(corpus: Corpus, word: int, letters: set[str]) -> set[int]:
    """Find the words that differ by one letter, other than the last, which would be an ending."""
    code = corpus.languages[corpus.word_language[word]]
    text = corpus.vocabulary[word]
    cuts = [(text[:place], text[place:]) for place in range(len(text))] if len(text) > 4 else []
    spellings = {start + letter + rest for start, rest in cuts for letter in letters}
    spellings |= {start + letter + rest[1:] for start, rest in cuts[:-1] for letter in (*letters, "")}
    return {corpus.word_index[code, each] for each in spellings if (code, each) in corpus.word_index} - {word}


def other_spellings(result: Result) -> list[list[tuple[str, str]]]:
    """List each topic's key words that stand where other works have a near twin, as Theil does for Teil."""
    corpus = result.corpus
    works, _ = work_counts(result)
    of_token = token_works(corpus, works)
    uses = corpus.word_frequencies
    by_word = sparse.csr_array((np.ones(len(of_token), np.float32), (corpus.token_word, of_token)))
    sizes = np.bincount(of_token) / len(of_token)
    letters = set("".join(corpus.vocabulary))

    def avoids(word: int, twin: int) -> bool:
        own, other = (slice(*by_word.indptr[each : each + 2]) for each in (word, twin))
        expected = uses[twin] * sizes[by_word.indices[own]].sum()
        found = by_word.data[other][np.isin(by_word.indices[other], by_word.indices[own])].sum()
        return bool(expected >= _EXPECTED and found < _AVOIDED * expected)

    # A script of thousands of characters has no spellings that differ by a letter.
    letters = letters if len(letters) < 200 else set()

    def with_twins(key_words: list[int]) -> list[tuple[str, str]]:
        pairs = []
        for word in key_words:
            twins = [twin for twin in sorted(_twins(corpus, word, letters)) if avoids(word, twin)]
            if twins:
                commonest = max(twins, key=lambda twin: uses[twin])
                pairs.append((corpus.vocabulary[word], corpus.vocabulary[commonest]))
        return pairs

    return [with_twins(row) for row in result.fitted.key_word_ids().tolist()]


def suggested_unit(result: Result) -> tuple[str, int] | None:
    """Suggest a column as the unit if half the topics or more each belong to one of its values.

    Return the column and the number of such topics, or None if there is no such column or it is the unit already.
    """

    def work() -> tuple[str, int] | None:
        # A fit can only be thinned by a column that its files have.
        documents = result.fitted.corpus.documents
        fewest_values = max(FEWEST_WORKS, result.topic_count)
        most_values = min(len(documents) / 2, _MOST_COLUMN_VALUES)
        found = []
        for column in metadata_columns(documents):
            units = document_units(documents, column)
            if fewest_values <= len(units.names) <= most_values:
                found.append((column, int(in_one_unit(unit_counts(result, units)).sum())))
        best = max(found, key=lambda each: each[1], default=("", 0))
        is_news = best[0] != work_counts(result)[0].column
        return best if 2 * best[1] >= result.topic_count and is_news else None

    return result.cached("suggested unit", work)
