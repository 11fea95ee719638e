"""Split a topic by clustering the passages of its tokens in two."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.fitting.guide import cluster
from mixlda_core.measures.key_words import tfidf
from mixlda_core.model.fitted import FittedModel
from mixlda_core.support.threads import serial_blas

_AXES = 8
_TRIES = 8
_SHARPNESS = 7
#: A passage weighs by its tokens of the topic, up to this many.
_FULL_WEIGHT = 30


def _claims_to_the_name(fitted: FittedModel, topic: int, token_words: np.ndarray) -> np.ndarray:
    """Weigh a topic's tokens by their part in what it is known for: its nth key word weighs 1 / n in all."""
    size = len(fitted.corpus.vocabulary)
    of_word = np.zeros(size)
    for side in range(len(fitted.corpus.languages)):
        key_words = fitted.key_word_ids(language=side)[topic]
        of_word[key_words] = 1 / np.arange(1, len(key_words) + 1)
    return of_word[token_words] / np.bincount(token_words, minlength=size)[token_words]


def split_leanings(fitted: FittedModel, topic: int, tokens: np.ndarray) -> np.ndarray | None:
    """Say how far, (P,), each passage leans to the second of two clusters of a topic's `tokens`, if it has two.

    The first has more of the topic's key words, since those are what its label was given to.
    Only the topic's own words count, so that it is not split by the company that it keeps.
    """
    corpus = fitted.sampled
    random = np.random.default_rng([fitted.settings.seed, 0])
    passages, rows = np.unique(corpus.token_passage[tokens], return_inverse=True)
    words, columns = np.unique(corpus.token_word[tokens], return_inverse=True)
    if len(passages) < 2 or len(words) < 2:
        return None
    counts = sparse.csr_array((np.ones(len(tokens), np.float32), (rows, columns)))
    weights = np.minimum(np.bincount(rows), _FULL_WEIGHT).astype(np.float32)
    with serial_blas():
        profiles = tfidf(counts)
        basis = random.standard_normal((len(words), _AXES), np.float32)
        for _ in range(8):
            basis = np.linalg.qr(profiles.T @ (weights[:, None] * (profiles @ basis))).Q
        points = profiles @ basis
        points = unit_rows(points - np.average(points, axis=0, weights=weights))
        tries = (cluster(points, weights, 2, random) for _ in range(_TRIES))
        first, second = max(tries, key=lambda centres: weights @ (points @ centres.T).max(axis=1))
        own = expit(_SHARPNESS * points @ (second - first))
    if (own > 0.5).all() or (own <= 0.5).all():
        return None
    leaning = np.full(corpus.passage_count, 0.5)
    claims = _claims_to_the_name(fitted, topic, corpus.token_word[tokens])
    leaning[passages] = own if 2 * claims[own[rows] > 0.5].sum() <= claims.sum() else 1 - own
    return leaning
