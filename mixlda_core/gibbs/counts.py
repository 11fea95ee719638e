"""The sampler's state: every token's topic, and the counts that follow from it."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.fast import LANES, aligned


def padded(rows: np.ndarray, dtype: type, fill: float = 0) -> np.ndarray:
    """Copy (n, K) `rows`, widening them with `fill` to whole vector registers."""
    wide = aligned((len(rows), -(-rows.shape[1] // LANES) * LANES), dtype)
    wide[:, : rows.shape[1]] = rows
    wide[:, rows.shape[1] :] = fill
    return wide


def tally(groups: np.ndarray, size: int, assignments: np.ndarray, topics: int) -> np.ndarray:
    """Count the tokens of each group in each topic, as (size, K)."""
    return np.bincount(groups.astype(np.intp) * topics + assignments, minlength=size * topics).reshape(size, topics)


@dataclass(frozen=True, eq=False)
class Counts:
    """The count tables that the kernels change in place. Rows are int32 and padded past `topics` with zeros.

    Attributes:
        assignments: (N,) int16 topic of each token (z).
        by_word: Tokens of each word in each topic (N_kj).
        by_language: Tokens of each language in each topic (N_k).
        by_passage: Tokens of each passage in each topic (N_dk).
    """

    topics: int
    assignments: np.ndarray
    by_word: np.ndarray
    by_language: np.ndarray
    by_passage: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, assignments: np.ndarray, topics: int) -> "Counts":
        """Count the tokens of `corpus` under these `assignments`."""

        def count(groups: np.ndarray, size: int) -> np.ndarray:
            return padded(tally(groups, size, assignments, topics), np.int32)

        return cls(
            topics=topics,
            assignments=np.array(assignments, np.int16),
            by_word=count(corpus.token_word, len(corpus.vocabulary)),
            by_language=count(corpus.word_language[corpus.token_word], len(corpus.languages)),
            by_passage=count(corpus.token_passage, corpus.passage_count),
        )
