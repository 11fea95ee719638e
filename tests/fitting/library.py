"""Works that share four planted themes and some common words, and that each have names of their own."""

from functools import cache

import numpy as np

from mixlda_core import Settings
from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.reading.records import Collection, Document

SETTINGS = Settings(topics=4, sweeps=40, embeddings="corpus", dimensions=6)


@cache
def library(works=10, names=0.25, languages=(), **options):
    """`en2_7` is a word of theme 2, `name3_0` a name in book 3, and `shared1` goes with everything."""
    random, documents = np.random.default_rng(0), []

    def text(code, work, shares):
        kinds = random.choice(3, 60, p=[names, 0.3, 0.7 - names])
        prefix = "" if code == "en" else code
        return " ".join(
            (
                f"name{work}_{random.integers(3)}{prefix}",
                f"shared{random.integers(6)}{prefix}",
                f"{code}{random.choice(4, p=shares)}_{random.integers(12)}",
            )[kind]
            for kind in kinds
        )

    for number in range(works * 20):
        work, shares = number // 20, random.dirichlet([0.08] * 4)
        texts = tuple(text(code, work, shares) for code in languages or ["en"])
        documents.append(Document(f"d{number}", texts, {"book": f"book{work}"}))
    options = {"pretokenized": True, "min_count": 1, "language": "en", "unit": "book", "thin_own_words": True} | options
    return build_corpus(Collection("library", tuple(documents), languages), CorpusOptions(**options))


def theme_of_each(result, language=0):
    """The planted theme behind each topic's key words, or -1 where they are mixed or are no theme's."""
    sources = [{word[2:].partition("_")[0] for word in words} for words in result.key_words(10, language)]
    return [int(each.pop()) if len(each) == 1 and min(each).isdigit() else -1 for each in sources]
