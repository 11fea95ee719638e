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


def prepare_embeddings(corpus: Corpus, pretrained: WordVectors | None, dimensions: int) -> Embeddings:
    with serial_blas():
        size = len(corpus.vocabulary)
        if pretrained:
            full = unit_rows(pretrained.look_up(word_keys(corpus)))
        else:
            full = unit_rows(corpus_vectors(corpus, max(dimensions, 64)))
            full = np.pad(full, ((0, len(corpus.rare_vocabulary)), (0, 0)))
        has = full.any(axis=1)[:size]
        vectors = principal_components(full[:size], np.where(has, corpus.word_language, -1), dimensions)
        rare = sparse.csr_array((np.ones(len(corpus.rare_tokens), np.float32), corpus.rare_tokens.T), shape=(corpus.passage_count, len(corpus.rare_vocabulary)))
        means = sparse.hstack([corpus.passage_words, rare]).tocsr() @ full
        pv = principal_components(unit_rows(means), np.where(means.any(axis=1), 0, -1), PASSAGE_DIMENSIONS)
        return Embeddings("x", vectors, has, pv)
