"""Where a run begins: every token's first topic, and each passage's prior."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.settings import Settings


@dataclass(frozen=True, eq=False)
class Start:
    """(N,) first topics and the (P, K) float32 prior η."""

    assignments: np.ndarray
    passage_prior: np.ndarray


def choose_start(corpus: Corpus, settings: Settings, embeddings: Embeddings | None) -> Start:
    random = np.random.default_rng([settings.seed, 0])
    flat = np.full((corpus.passage_count, settings.topics), settings.priors[0], np.float32)
    return Start(random.integers(settings.topics, size=corpus.token_count), flat)
