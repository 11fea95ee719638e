"""Coherence from sliding windows: windowed NPMI, and C_v (Röder, Both and Hinneburg, 2015).

A window slides over the modelled tokens of one passage; a shorter passage is one window.
"""

from collections.abc import Sequence

import numpy as np

from mixlda_core.measures.coherence import Reference, pair_npmi, topic_npmi
from mixlda_core.support.compiling import kernel

NPMI_WINDOW = 10
CV_WINDOW = 110


@kernel
def _count_in_windows(tokens: np.ndarray, offsets: np.ndarray, words: np.ndarray, size: int, width: int) -> np.ndarray:
    """Count the (K, n, n) windows that hold each pair of each topic's words, among `size` words."""
    topics, count = words.shape
    together = np.zeros((topics, count, count), np.int64)
    rank = np.full(size, -1, np.int32)
    inside = np.zeros(count, np.int64)
    for topic in range(topics):
        for place in range(count):
            if words[topic, place] >= 0:
                rank[words[topic, place]] = place
        for passage in range(len(offsets) - 1):
            first = offsets[passage]
            last = offsets[passage + 1]
            # Windows are counted in stretches during which the topic's words in view stay the same.
            inside[:] = 0
            stretch = 0
            for token in range(first, last + 1):
                entering = rank[tokens[token]] if token < last else -1
                leaving = rank[tokens[token - width]] if token - width >= first else -1
                if stretch and (entering >= 0 or leaving >= 0 or token == last):
                    for a in range(count):
                        if inside[a]:
                            for b in range(count):
                                together[topic, a, b] += stretch * (inside[b] > 0)
                    stretch = 0
                if entering >= 0:
                    inside[entering] += 1
                if leaving >= 0:
                    inside[leaving] -= 1
                stretch += token >= min(first + width, last) - 1
        for word in words[topic]:
            if word >= 0:
                rank[word] = -1
    return together


def _windows(
    reference: Reference, topics: Sequence[Sequence[str]], language: int, width: int
) -> tuple[np.ndarray, int]:
    """Count the windows that hold each pair of each topic's words, and all the windows."""
    corpus = reference.corpus
    own = corpus.word_language[corpus.token_word] == language
    lengths = np.bincount(corpus.token_passage[own])
    lengths = lengths[lengths > 0]
    words = reference.word_ids(topics, language)
    offsets = np.append(0, lengths.cumsum())
    together = _count_in_windows(corpus.token_word[own], offsets, words, len(corpus.vocabulary), width)
    return together, int(np.maximum(lengths - width + 1, 1).sum())


def window_npmi(
    reference: Reference, topics: Sequence[Sequence[str]], language: int = 0, width: int = NPMI_WINDOW
) -> np.ndarray:
    """Return the (K,) NPMI of each topic's words in sliding windows, by the same rules as over passages."""
    together, total = _windows(reference, topics, language, width)
    return topic_npmi(together, total, [len(words) for words in topics])


def c_v(reference: Reference, topics: Sequence[Sequence[str]], language: int = 0, width: int = CV_WINDOW) -> np.ndarray:
    """Return the (K,) C_v coherence of each topic's words.

    It is the mean cosine between each word's vector of NPMI with the topic's words, and the sum of those vectors.
    The NPMI is `pair_npmi`'s. With the usual score near -1 for a pair that never meets, the vectors of unrelated
    rare words would agree, and outscore a real topic. An absent word counts as 0, and a topic of one word is NaN.
    """
    vectors = np.nan_to_num(pair_npmi(*_windows(reference, topics, language, width)))
    whole = vectors.sum(axis=1, keepdims=True)
    products = (vectors * whole).sum(axis=2)
    lengths = np.linalg.norm(vectors, axis=2) * np.linalg.norm(whole, axis=2)
    cosines = np.divide(products, lengths, out=np.zeros_like(products), where=lengths > 0)
    word_counts = np.array([len(words) for words in topics])
    return cosines.sum(axis=1) / np.where(word_counts > 1, word_counts, np.nan)
