"""Coherence from sliding windows: windowed NPMI, and C_v (Röder, Both and Hinneburg, 2015).

A window slides over the modelled tokens of one passage; a shorter passage is one window.
"""

from collections.abc import Sequence

import numpy as np

from mixlda_core.measures.coherence import Reference, mean_of_known, topic_npmi
from mixlda_core.support.compiling import kernel

NPMI_WINDOW = 10
CV_WINDOW = 110
_EPSILON = 1e-12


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
            first, last = offsets[passage], offsets[passage + 1]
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
    return topic_npmi(*_windows(reference, topics, language, width))


def c_v(reference: Reference, topics: Sequence[Sequence[str]], language: int = 0, width: int = CV_WINDOW) -> np.ndarray:
    """Return the (K,) C_v coherence of each topic's words.

    It is the mean cosine between each word's vector of NPMI with the topic's words, and the sum of those vectors.
    """
    together, total = _windows(reference, topics, language, width)
    scores = np.full(len(together), np.nan)
    for topic, counts in enumerate(together):
        present = np.diagonal(counts) > 0
        if present.sum() > 1:
            joint = counts[present][:, present] / total
            alone = np.diagonal(joint)
            with np.errstate(divide="ignore", invalid="ignore"):
                vectors = np.log((joint + _EPSILON) / np.outer(alone, alone)) / -np.log(joint + _EPSILON)
                vectors[joint == 1] = 1
                whole = vectors.sum(axis=0)
                cosines = vectors @ whole / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(whole))
            scores[topic] = mean_of_known(cosines)
    return scores
