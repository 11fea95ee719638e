"""Small, immutable pictures of a run, for the live charts, the replay and trace.csv."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from mixlda_core.coherence import Reference, mean_of_known
from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.engines import Engine

TOP_WORDS = 10


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The draw after one sweep; sweep 0 is the start.

    Attributes:
        npmi: Mean coherence of the topics' top words.
        mean_weight: E[π], a plain mean over all topics and words.
        mean_alpha: E[α] likewise; NaN unless the model is ADAP, and so is `mean_beta`.
        sizes: (K,) tokens in each topic.
        top_word_ids: (L, K, 10) places in the vocabulary; -1 where a topic has fewer words.
    """

    sweep: int
    npmi: float
    mean_weight: float
    mean_alpha: float
    mean_beta: float
    sizes: np.ndarray
    top_word_ids: np.ndarray

    def top_words(self, corpus: Corpus, language: int = 0) -> list[list[str]]:
        rows = self.top_word_ids[language].tolist()
        return [[corpus.vocabulary[word] for word in row if word >= 0] for row in rows]


def is_recorded(sweep: int) -> bool:
    """Every sweep up to 1,000, every 10th up to 10,000, and every 100th after that."""
    return sweep <= 1000 or sweep % (10 if sweep <= 10_000 else 100) == 0


@njit(cache=True, nogil=True)
def _top_words(n_jk: np.ndarray, topics: int, first: int, last: int) -> np.ndarray:
    """(K, 10) the commonest of words `first:last` in each topic; ties go to the earlier word."""
    words, counts = np.full((topics, TOP_WORDS), -1, np.int32), np.zeros((TOP_WORDS, topics), np.int32)
    for j in range(first, last):
        for k in range(topics):
            if n_jk[j, k] > counts[TOP_WORDS - 1, k]:
                rank = TOP_WORDS - 1
                while rank and n_jk[j, k] > counts[rank - 1, k]:
                    words[k, rank], counts[rank, k] = words[k, rank - 1], counts[rank - 1, k]
                    rank -= 1
                words[k, rank], counts[rank, k] = j, n_jk[j, k]
    return words


@njit(cache=True, nogil=True, error_model="numpy")
def _mean_pi(n_jk: np.ndarray, mixed: np.ndarray, alpha_base: np.ndarray, beta: np.ndarray) -> float:
    totals = np.zeros(len(beta))
    for j in range(len(mixed)):
        for k in range(len(beta)):
            alpha = alpha_base[j] + n_jk[j, k]
            totals[k] += alpha / (alpha + beta[k] * mixed[j])
    return totals.sum() / (len(mixed) * len(beta))


class Recorder:
    """Takes snapshots of one engine, scored against `reference`."""

    def __init__(self, engine: Engine, reference: Reference) -> None:
        self._engine, self._reference = engine, reference
        # The last entry sends a missing word, -1, to -1.
        self._places = np.array([reference.corpus.word_index.get(key, -1) for key in engine.corpus.word_index] + [-1])

    def snapshot(self, sweep: int) -> Snapshot:
        engine, corpus, counts = self._engine, self._engine.corpus, self._engine.counts
        parts = [corpus.words_of(language) for language in range(len(corpus.languages))]
        words = np.array([_top_words(counts.by_word, counts.topics, part.start, part.stop) for part in parts])
        scores = [self._reference.npmi_of_ids(self._places[ids], language) for language, ids in enumerate(words)]
        if engine.settings.model == "adap":
            weight = _mean_pi(counts.by_word, engine.mixed, engine.alpha_base, engine.betas)
            alpha = engine.alpha_base.mean() + corpus.token_count / (len(corpus.vocabulary) * counts.topics)
            beta = engine.betas.mean()
        else:
            weight, alpha, beta = (
                1 - (1 - engine.settings.fixed_weight) * engine.mixed.mean(),
                math.nan,
                math.nan,
            )
        sizes = counts.by_language[:, : counts.topics].sum(axis=0)
        npmi = mean_of_known(np.array(scores))
        return Snapshot(sweep, float(npmi), float(weight), float(alpha), float(beta), sizes, words)
