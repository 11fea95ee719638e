"""The same model under other seeds, and how much of each topic comes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import TypeVar

import numpy as np
import pandas as pd

from mixlda_core.analysis.checks import SIMILAR_WORDS, mixture_overlap
from mixlda_core.analysis.matching import best_pairs, word_overlaps
from mixlda_core.comparison.pool import map_in_threads
from mixlda_core.comparison.scores import SAME_WORDS, top_ids
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.errors import InputError
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import MAX_CONSENSUS_RUNS, MAX_SEED, Settings
from mixlda_core.progress import Progress, silent
from mixlda_core.result import Result

Kept = TypeVar("Kept")

MAX_RERUNS = 50
_BLOCK = 128


def derived_seeds(seed: int, first: int, count: int) -> list[int]:
    """Seeds from a block that is this seed's own, unless another differs from it by a multiple of 2²⁵."""
    return [(2**31 + seed * _BLOCK + place) % (MAX_SEED + 1) for place in range(first, first + count)]


def rerun(
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None,
    seeds: Sequence[int],
    keep: Callable[[Result], Kept],
    jobs: int | None,
    progress: Progress,
) -> list[Kept]:
    """What `keep` takes from a single run under each seed."""

    def fit(seed: int, report: Progress) -> Kept:
        single = replace(settings, seed=seed, consensus_runs=1)
        return keep(Sampler(corpus, single, embeddings=embeddings, traced=False).run(report))

    return map_in_threads(fit, seeds, jobs, progress)


def topic_stability(
    result: Result, seeds: int = 5, progress: Progress = silent, *, jobs: int | None = None
) -> pd.DataFrame:
    """Is this topic real? Fit the model under `seeds` other seeds, and match each run's topics to these.

    A row for each topic, indexed from 0: topic (from 1), label, stability (the mean share of its top words
    that its match has), recurs (the runs whose match has half of them), reruns, steady_words (the top words
    that most matches have), mixture_overlap, and similar_words (whether that reaches 0.8).
    A consensus model is checked against single runs that had no part in it.
    """
    if not isinstance(result.settings, Settings):
        raise InputError("Stability is measured for the models of the Train page, not for a stream.")
    if not isinstance(seeds, Integral) or not 1 <= seeds <= MAX_RERUNS:
        raise InputError(f"Ask for 1 to {MAX_RERUNS} other seeds, not {seeds}.")
    others = derived_seeds(result.settings.seed, MAX_CONSENSUS_RUNS, seeds)
    own = top_ids(result).tolist()
    runs = rerun(result.corpus, result.settings, result.embeddings, others, top_ids, jobs, progress)
    matches = [run[best_pairs(word_overlaps(own, run.tolist()))] for run in runs]
    kept = np.array([list(map(np.isin, own, match)) for match in matches])
    steady = [np.compress(mask, words) for words, mask in zip(own, kept.mean(axis=0) > 0.5, strict=True)]
    overlap = mixture_overlap(result)
    return pd.DataFrame(
        {
            "topic": np.arange(result.topic_count) + 1,
            "label": result.labels,
            "stability": kept.mean(axis=(0, 2)),
            "recurs": (kept.mean(axis=2) >= SAME_WORDS).sum(axis=0),
            "reruns": seeds,
            "steady_words": [" ".join(result.corpus.vocabulary[word] for word in words) for words in steady],
            "mixture_overlap": overlap,
            "similar_words": overlap >= SIMILAR_WORDS,
        }
    )
