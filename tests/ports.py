"""A fitted model of 240 made-up town histories, whose differences are in the texts themselves."""

from dataclasses import replace
from functools import cache

import numpy as np

from mixlda_core import Settings, fit
from tests.support import corpus_of, with_documents

THEMES = ("sea", "farm", "law", "church")


@cache
def ports():
    """The sea is commoner on the coast, and rises with the date. Each town also keeps naming itself."""
    random = np.random.default_rng(0)
    texts = []
    for town in range(240):
        chance = 0.02 + 0.3 * (town % 2 == 0) + 0.5 * town / 240
        theme = random.choice(THEMES, p=[chance, *[(1 - chance) / 3] * 3])
        texts.append(f"town{town} " * 6 + " ".join(f"{theme}{word}" for word in random.integers(12, size=30)))
    corpus = corpus_of(*texts, thin_own_words=True)
    result = fit(
        corpus, Settings(model="disc", preset="guided", embeddings="corpus", dimensions=6, topics=4, sweeps=30)
    )

    def described(town, document):
        metadata = {"coast": ("coast", "inland")[town % 2], "ink": ("black", "red")[town // 2 % 2]}
        return replace(document, metadata=metadata, date=str(1700 + town))

    return with_documents(result, described)


def sea_topic():
    return next(topic for topic, words in enumerate(ports().top_words(1)) if words[0].startswith("sea"))
