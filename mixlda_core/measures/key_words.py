"""The words that mark a topic, as against those that are merely commonest in it. docs/methods.md has the formula."""

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.measures.coherence import Reference
from mixlda_core.support.threads import serial_blas

#: So many of the best words are ranked again by how well they go with one another.
_CANDIDATES = 30
#: Added to a word's mean NPMI with the other candidates, so that where none co-occur the first ranking stands.
_COHERENCE_FLOOR = 0.01
#: In ranking by meaning: the power of a word's score from counts, the factor on a word that is used once, and the
#: least nearness that a word is given.
_COUNTS_POWER = 0.6
_USED_ONCE = 0.6
_NEARNESS_FLOOR = 0.02


def top_rows(weights: np.ndarray, count: int) -> np.ndarray:
    """Return the (K, count) rows with the largest weights in each column; ties go to the earlier row."""
    count = min(count, len(weights))
    best = np.empty((weights.shape[1], count), np.int32)
    if count:
        for topic, column in enumerate(np.ascontiguousarray(weights.T)):
            candidates = np.flatnonzero(column >= np.partition(column, -count)[-count])
            best[topic] = candidates[np.argsort(-column[candidates], kind="stable")[:count]]
    return best


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Weigh counts by (1 + log count) × idf, and scale each row to length 1."""
    weights = counts.copy()
    document_frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = 1 + np.log((1 + counts.shape[0]) / (1 + document_frequency))
    weights.data = ((1 + np.log(counts.data)) * idf[counts.indices]).astype(np.float32)
    weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)), np.diff(weights.indptr))
    return weights


def key_scores(corpus: Corpus, shares: np.ndarray, word_counts: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Score each word for each topic, (V, K): highest if dense in its passages, exclusive to it, and coherent.

    Args:
        corpus: The tokens that were sampled.
        shares: (P, K) θ; NaN where a passage has no token.
        word_counts: (V, K) N_kw.
        uses: (V,) N_w, with the tokens that were not sampled.
    """
    scores = _dense_and_exclusive(corpus, shares, word_counts, uses)
    reference = Reference(corpus)
    topics = np.arange(scores.shape[1])[:, None]
    ranked = scores * _COHERENCE_FLOOR
    for language in range(len(corpus.languages)):
        words = corpus.words_of(language)
        best = top_rows(scores[words], _CANDIDATES) + words.start
        own = scores[best, topics]
        positive_npmi = np.nan_to_num(reference.pair_table(best, language)).clip(0)
        positive_npmi = positive_npmi * (1 - np.eye(best.shape[1]))
        others = np.maximum(own.sum(axis=1, keepdims=True) - own, 1e-12)
        ranked[best, topics] += own * (positive_npmi * own[:, None, :]).sum(axis=2) / others
    return ranked


def key_scores_by_meaning(
    corpus: Corpus, shares: np.ndarray, word_counts: np.ndarray, uses: np.ndarray, meanings: np.ndarray
) -> np.ndarray:
    """Score words as `key_scores` does, but by how near their (V, n) `meanings` are to the topic's other words.

    In short texts, words that meet are mostly from one and the same sentence, and say little about the topic.
    """
    scores = _dense_and_exclusive(corpus, shares, word_counts, uses)
    meanings = meanings.astype(np.float32)
    with serial_blas():
        centres = scores.T @ meanings
        centres -= centres.mean(axis=0)
        # A word's own part in a centre does not count for it.
        nearness = (meanings @ centres.T - scores) / (np.linalg.norm(centres, axis=1) + 1e-9)
    trust = np.where(uses > 1, 1, _USED_ONCE).astype(np.float32)[:, None]
    return scores**_COUNTS_POWER * np.maximum(nearness, _NEARNESS_FLOOR) * trust


def _dense_and_exclusive(corpus: Corpus, shares: np.ndarray, word_counts: np.ndarray, uses: np.ndarray) -> np.ndarray:
    density = tfidf(corpus.passage_words).T @ np.nan_to_num(shares).astype(np.float32) ** 2
    return density * np.sqrt(word_counts / np.maximum(uses, 1)[:, None]).astype(np.float32)
