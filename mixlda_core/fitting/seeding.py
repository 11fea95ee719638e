"""From seed words to the passages that hold them."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.measures.key_words import tfidf


def seed_densities(corpus: Corpus, seeds: Sequence[Sequence[int]]) -> np.ndarray:
    """(P, themes) how densely each passage uses each theme's seeds. A rare seed counts nearly as much as a common."""
    densities = np.zeros((corpus.passage_count, len(seeds)), np.float32)
    if any(seeds):
        weights = tfidf(corpus.passage_words).tocsc()
        for column, words in zip(densities.T, seeds, strict=True):
            uses = weights[:, list(words)]
            column[:] = uses @ (1 / np.sqrt(uses.sum(axis=0) + 1))
    return densities
