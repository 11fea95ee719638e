"""Reduce a source's vectors to the `Embeddings` of one corpus."""

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.cooccurrence import corpus_vectors
from mixlda_core.embeddings.records import Embeddings, WordVectors, word_keys
from mixlda_core.embeddings.reduction import principal_components, unit_rows
from mixlda_core.errors import InputError
from mixlda_core.threads import serial_blas

PASSAGE_DIMENSIONS = 128
#: The size of the vectors learned from the corpus, and their weight beside pretrained ones in the guide.
_LEARNED_DIMENSIONS = 64
_LEARNED_WEIGHT = 0.5


def prepare_embeddings(corpus: Corpus, pretrained: WordVectors | None, dimensions: int) -> Embeddings:
    """Words get `dimensions` principal components of the pretrained vectors, or of ones learned here."""
    size = len(corpus.vocabulary)
    with serial_blas():
        wanted = _LEARNED_DIMENSIONS if pretrained else max(dimensions, _LEARNED_DIMENSIONS)
        learned = unit_rows(corpus_vectors(corpus, wanted))
        given = pretrained.look_up(word_keys(corpus)) if pretrained else learned
        has_vector = given[:size].any(axis=1)
        if not has_vector.any():
            raise InputError(_why_no_vector(corpus, pretrained))
        groups = np.where(has_vector, corpus.word_language, -1)
        vectors = principal_components(unit_rows(given[:size]), groups, dimensions)
        meanings = _passage_means(corpus.passage_words, learned)
        if pretrained:
            meanings = np.hstack(
                [_passage_means(_with_rare_words(corpus), given), _LEARNED_WEIGHT * meanings]
            )
        passages = principal_components(meanings, np.where(meanings.any(axis=1), 0, -1), PASSAGE_DIMENSIONS)
    source, notices = (pretrained.source, pretrained.notices) if pretrained else ("corpus", ())
    return Embeddings(source, vectors, has_vector, passages, notices)


def _with_rare_words(corpus: Corpus) -> sparse.csr_array:
    """(P, V + R) counts of the modelled words, and then of the rare ones, in each passage."""
    ones, shape = (
        np.ones(len(corpus.rare_tokens), np.float32),
        (corpus.passage_count, len(corpus.rare_vocabulary)),
    )
    return sparse.hstack(
        [corpus.passage_words, sparse.csr_array((ones, corpus.rare_tokens.T), shape=shape)], "csr"
    )


def _passage_means(counts: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Unit rows. A word weighs by the root of its count, and by its vector's length, which is its salience."""
    return unit_rows(counts.sqrt() @ vectors)


def _why_no_vector(corpus: Corpus, pretrained: WordVectors | None) -> str:
    if not pretrained:
        return "There are too few passages to learn vectors from. Cut the texts into passages, or add texts."
    commonest = ", ".join(corpus.vocabulary[word] for word in np.argsort(-corpus.word_frequencies)[:3])
    return (
        f"No word of this corpus ({commonest}, ...) has a vector in {pretrained.source}. "
        "Choose vectors for its language, or the embeddings learned from the corpus."
    )
