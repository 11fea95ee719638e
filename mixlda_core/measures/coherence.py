"""Topic coherence from co-occurrence in passages, and topic diversity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mixlda_core.corpus.records import Corpus
from mixlda_core.support.compiling import kernel

_HALF_A_MEETING = 0.5


def pair_npmi(together: np.ndarray, total: int) -> np.ndarray:
    """Compute the NPMI of every pair of n words, from (..., n, n) counts of the contexts that hold both.

    The diagonal counts each word's own contexts. A pair with an absent word is NaN, and one that is in every
    context is 1. A pair that never meets scores as half a meeting would, and 0 at most. The usual -1 would reward
    bland words: in a little text most pairs of specific words never meet, however well they go together.
    """
    total = max(total, 1)
    joint = np.maximum(together, _HALF_A_MEETING) / total
    alone = np.diagonal(together, axis1=-2, axis2=-1) / total
    expected = alone[..., :, None] * alone[..., None, :]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(joint / expected) / -np.log(joint)
    scores = np.where(together == 0, np.minimum(scores, 0), scores)
    scores[joint == 1] = 1.0
    scores[expected == 0] = np.nan
    return scores


def mean_of_known(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """Return the mean without NaNs; NaN, and no warning, where nothing is known."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / np.sum(~np.isnan(values), axis=axis)


def topic_npmi(together: np.ndarray, total: int, word_counts: ArrayLike) -> np.ndarray:
    """Return the (K,) mean NPMI over the distinct pairs of each topic's words; NaN if it has no pair.

    A pair with an absent word counts as 0. To skip it would let one lucky pair stand for a whole topic.

    Args:
        together: (K, n, n) counts of the contexts that hold both words; 0 where a topic has fewer than n words.
        total: The number of contexts.
        word_counts: (K,) how many words each topic has, absent ones included.
    """
    first, second = np.triu_indices(together.shape[-1], 1)
    sums = np.nansum(pair_npmi(together, total)[:, first, second], axis=1)
    words = np.asarray(word_counts)
    with np.errstate(invalid="ignore"):
        return sums / (words * (words - 1) // 2)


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
        """Return the (K,) NPMI of each topic's words; NaN for a topic of fewer than two."""
        return self.npmi_of_ids(self.word_ids(topics, language), language, [len(words) for words in topics])

    def npmi_of_ids(self, words: np.ndarray, language: int, word_counts: ArrayLike) -> np.ndarray:
        """Return the (K,) NPMI of topics of `word_counts` words, given as (K, n) places in the reference vocabulary."""
        return topic_npmi(self.together(words), self._totals[language], word_counts)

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
