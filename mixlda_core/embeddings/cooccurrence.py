"""Vectors learned from the corpus itself: positive PMI of co-occurrence in passages, then SVD.

A paired passage holds all its languages, so a word and its translation get nearly the same vector.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.reduction import leading_axes
from mixlda_core.support.threads import map_on_cores

# The commonest words serve as contexts, so time and memory grow with V and not with V².
CONTEXTS = 3000
_CHUNK = 500
# Fewer passages than this say too little about which words go together, so each is cut into pieces.
_FEWEST_PASSAGES = 10
_PIECES = 50
_SHORTEST_PIECE = 4


def _windows(corpus: Corpus) -> sparse.csr_array:
    """Return (windows, V) counts. A window is a passage, or else the same stretch of it in every language."""
    if np.count_nonzero(corpus.passage_lengths) >= _FEWEST_PASSAGES:
        return corpus.passage_words
    languages = len(corpus.languages)
    side = corpus.token_passage * languages + corpus.word_language[corpus.token_word]
    position = np.arange(corpus.token_count) - np.searchsorted(side, side)
    relative_position = position / np.bincount(side)[side]
    pieces = np.clip(corpus.passage_lengths // (languages * _SHORTEST_PIECE), 1, _PIECES)
    window = corpus.token_passage * _PIECES + (relative_position * pieces[corpus.token_passage]).astype(np.intp)
    shape = (corpus.passage_count * _PIECES, len(corpus.vocabulary))
    return sparse.csr_array((np.ones(len(window), np.float32), (window, corpus.token_word)), shape=shape)


def corpus_vectors(corpus: Corpus, dimensions: int) -> np.ndarray:
    """Learn (V, at most `dimensions`) float32 word vectors; zeros for a word with no positive PMI."""
    present = _windows(corpus).sign()
    window_counts = present.sum(axis=0)
    contexts = np.sort(np.argsort(-window_counts, kind="stable")[:CONTEXTS])
    by_word = present.T.tocsr()
    in_context = present[:, contexts]
    word_totals = by_word @ in_context.sum(axis=1)
    context_shares = in_context.T @ present.sum(axis=1)
    context_shares /= context_shares.sum(dtype=np.float64)

    def positive_pmi(words: np.ndarray) -> np.ndarray:
        pairs = by_word[words] @ in_context
        expected = np.repeat(word_totals[words], np.diff(pairs.indptr)) * context_shares[pairs.indices]
        pairs.data = np.maximum(np.log(pairs.data / expected), 0)
        return pairs.toarray()

    def in_chunks(work: Callable[[np.ndarray], np.ndarray], words: np.ndarray) -> np.ndarray:
        chunks = np.array_split(words, -(-len(words) // _CHUNK))
        return np.vstack(map_on_cores(work, chunks, large=len(chunks) > 1))

    of_contexts = in_chunks(positive_pmi, contexts)
    axes = leading_axes(of_contexts, dimensions)
    vectors = np.empty((len(window_counts), axes.shape[1]), np.float32)
    vectors[contexts] = of_contexts @ axes
    if len(others := np.setdiff1d(np.arange(len(vectors)), contexts)):
        vectors[others] = in_chunks(lambda words: positive_pmi(words) @ axes, others)
    return vectors
