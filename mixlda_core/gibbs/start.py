"""Where a run begins: every token's first topic, and each passage's prior."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.guide import passage_leanings
from mixlda_core.gibbs.settings import Settings

#: The prior tokens that the guide shares out among a passage's topics.
GUIDE_STRENGTH = 12.0


@dataclass(frozen=True, eq=False)
class Start:
    """(N,) first topics and the (P, K) float32 prior η."""

    assignments: np.ndarray
    passage_prior: np.ndarray


def choose_start(corpus: Corpus, settings: Settings, embeddings: Embeddings | None) -> Start:
    """The preset's start. A random one depends on the seed alone, so that all four models share it."""
    random = np.random.default_rng([settings.seed, 0])
    flat = np.full((corpus.passage_count, settings.topics), settings.priors[0], np.float32)
    if settings.preset != "guided" or embeddings is None:
        return Start(random.integers(settings.topics, size=corpus.token_count), flat)
    leanings = passage_leanings(embeddings.passage_vectors, corpus.passage_lengths, settings.topics, random)
    prior = (flat + GUIDE_STRENGTH * leanings).astype(np.float32)
    return Start(leanings.argmax(axis=1)[corpus.token_passage], prior)
