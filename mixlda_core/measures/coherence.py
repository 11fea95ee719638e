"""Topic coherence from co-occurrence in passages, and topic diversity."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.support.compiling import kernel


def pair_npmi(together: np.ndarray, total: int) -> np.ndarray:
    """Compute the NPMI of every pair of n words, from (..., n, n) counts of the contexts that hold both.

    The diagonal counts each word's own contexts. A pair with an absent word is NaN, one that never
    co-occurs is -1, and one that is in every context is 1.
    """
    joint = together / max(total, 1)
    alone = np.diagonal(joint, axis1=-2, axis2=-1)
    expected = alone[..., :, None] * alone[..., None, :]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(joint / expected) / -np.log(joint)
    scores[joint == 0] = -1.0
    scores[joint == 1] = 1.0
    scores[expected == 0] = np.nan
    return scores


def mean_of_known(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """Return the mean without NaNs; NaN, and no warning, where nothing is known."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / np.sum(~np.isnan(values), axis=axis)


def _distinct_pairs(together: np.ndarray, total: int) -> np.ndarray:
    first, second = np.triu_indices(together.shape[-1], 1)
    return pair_npmi(together, total)[:, first, second]


def topic_npmi(together: np.ndarray, total: int) -> np.ndarray:
    """Return the (K,) mean NPMI over the distinct pairs of each topic's words, from (K, n, n) counts."""
    return mean_of_known(_distinct_pairs(together, total), axis=1)


@kernel
def _count_together(
    starts: np.ndarray, passages: np.ndarray, words: np.ndarray, seen: np.ndarray, together: np.ndarray
) -> None:
    """Fill in the (K, n, n) passages shared by each pair of each topic's words; a word of -1 is in none."""
    topics, count = words.shape
    for topic in range(topics):
        for a in range(count):
            first = words[topic, a]
            stamp = topic * count + a + 1
            if first < 0:
                continue
            for place in range(starts[first], starts[first + 1]):
                seen[passages[place]] = stamp
            for b in range(a + 1):
                second = words[topic, b]
                if second >= 0:
                    shared = 0
                    for place in range(starts[second], starts[second + 1]):
                        shared += seen[passages[place]] == stamp
                    together[topic, a, b] = together[topic, b, a] = shared


class Reference:
    """The passages that topics are scored against: the training text, held-out text or another corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        by_word = corpus.passage_words.tocsc()
        # Unsigned, so that the kernel need not allow for indices that count from the end.
        self._starts = by_word.indptr.astype(np.uint64)
        self._passages = by_word.indices.astype(np.uint32)
        self._totals = [
            int(np.count_nonzero(np.bincount(by_word[:, corpus.words_of(language)].indices)))
            for language in range(len(corpus.languages))
        ]

    def word_ids(self, topics: Sequence[Sequence[str]], language: int = 0) -> np.ndarray:
        """Return (K, n) places of each topic's words in the reference vocabulary; -1 for a word that is not in it."""
        code = self.corpus.languages[language]
        index = self.corpus.word_index
        ids = np.full((len(topics), max(map(len, topics), default=0)), -1, np.int32)
        for row, words in zip(ids, topics, strict=True):
            row[: len(words)] = [index.get((code, word), -1) for word in words]
        return ids

    def npmi(self, topics: Sequence[Sequence[str]], language: int = 0) -> np.ndarray:
        """Return the (K,) NPMI of each topic's words; NaN where fewer than two of them are in the reference."""
        return self.npmi_of_ids(self.word_ids(topics, language), language)

    def npmi_of_ids(self, words: np.ndarray, language: int) -> np.ndarray:
        """Return the (K,) NPMI of topics that are given as (K, n) places in the reference vocabulary."""
        return mean_of_known(self.pair_scores(words, language), axis=1)

    def pair_scores(self, words: np.ndarray, language: int) -> np.ndarray:
        """Return the (K, pairs) NPMI of the distinct pairs among (K, n) places in the reference vocabulary."""
        first, second = np.triu_indices(words.shape[1], 1)
        return self.pair_table(words, language)[:, first, second]

    def pair_table(self, words: np.ndarray, language: int) -> np.ndarray:
        """Return the (K, n, n) NPMI of every pair among (K, n) places in the reference vocabulary."""
        return pair_npmi(self.together(words), self._totals[language])

    def together(self, words: np.ndarray) -> np.ndarray:
        """Count the passages that hold both words of each pair: (K, n, n) counts for (K, n) words."""
        seen = np.zeros(self.corpus.passage_count, np.int64)
        together = np.zeros((*words.shape, words.shape[1]), np.int64)
        _count_together(self._starts, self._passages, words.astype(np.int32, order="C"), seen, together)
        return together


def diversity(topics: Sequence[Sequence[str]]) -> float:
    """Return the share of the topics' words that are distinct: 1 when no two topics have a word in common."""
    words = [word for topic in topics for word in topic]
    return len(set(words)) / max(len(words), 1)
