"""Find the passages that hold a seeded theme's words."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.measures.key_words import tfidf


def seed_densities(corpus: Corpus, seeds: Sequence[Sequence[int]]) -> np.ndarray:
    """Measure how densely, (P, themes), each passage uses each theme's words. A rare one counts nearly as much."""
    densities = np.zeros((corpus.passage_count, len(seeds)), np.float32)
    if any(seeds):
        weights = tfidf(corpus.passage_words).tocsc()
        for column, words in zip(densities.T, seeds, strict=True):
            uses = weights[:, list(words)]
            column[:] = uses @ (1 / np.sqrt(uses.sum(axis=0) + 1))
    return densities
