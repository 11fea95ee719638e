"""Each preset's start."""

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.fitting.guide import passage_leanings
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.start import Start

#: The prior tokens that the guide shares out among a passage's topics.
GUIDE_STRENGTH = 12.0
#: A tenth of a passage's length, up to this many prior tokens, is shared out evenly. A word can then go to
#: its own topic in any passage, and does not have to be repeated in the topic of every passage that uses it.
_MOST_EVEN = 10.0


def choose_start(corpus: Corpus, settings: Settings, embeddings: Embeddings | None) -> Start:
    """The preset's start. A random one depends on the seed alone, so that all four models share it."""
    random = np.random.default_rng([settings.seed, 0])
    flat = np.full((corpus.passage_count, settings.topics), settings.priors[0], np.float32)
    if settings.preset != "guided" or embeddings is None:
        return Start(random.integers(settings.topics, size=corpus.token_count), flat)
    leanings = passage_leanings(embeddings.passage_vectors, corpus.passage_lengths, settings.topics, random)
    even = np.minimum(corpus.passage_lengths / 10, _MOST_EVEN)[:, None] / settings.topics
    prior = (flat + even + GUIDE_STRENGTH * leanings).astype(np.float32)
    return Start(leanings.argmax(axis=1)[corpus.token_passage], prior)
