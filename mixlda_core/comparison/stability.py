"""The same model under other seeds, and how much of each topic comes back."""

from numbers import Integral

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.matching import best_pairs, word_overlaps
from mixlda_core.analysis.topics.run_diagnostics import SIMILAR_WORDS, mixture_overlap
from mixlda_core.comparison.scores import SAME_WORDS
from mixlda_core.fitting.launch import derived_seeds, rerun
from mixlda_core.fitting.prepare import prepared_like
from mixlda_core.gibbs.settings import MAX_CONSENSUS_RUNS
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

MAX_RERUNS = 50


def _key_ids(result: Result) -> np.ndarray:
    return np.hstack([result.fitted.key_word_ids(10, side) for side in range(len(result.corpus.languages))])


def topic_stability(
    result: Result, seeds: int = 5, progress: Progress = silent, *, jobs: int | None = None
) -> pd.DataFrame:
    """Is this topic real? Fit the model under `seeds` other seeds, and match each run's topics to these.

    A row for each topic, indexed from 0: topic (from 1), label, stability (the mean share of its key words
    that its match has), recurs (the runs whose match has half of them), reruns, steady_words (the key words
    that most matches have), mixture_overlap, and similar_words (whether that reaches 0.8).
    A consensus model is checked against single runs that had no part in it.
    """
    if not (settings := result.gibbs):
        raise InputError("Stability is measured for the models of the Train page, not for a stream.")
    if not isinstance(seeds, Integral) or not 1 <= seeds <= MAX_RERUNS:
        raise InputError(f"Ask for 1 to {MAX_RERUNS} other seeds, not {seeds}.")
    others = derived_seeds(settings.seed, MAX_CONSENSUS_RUNS, seeds)
    own = _key_ids(result).tolist()
    runs = rerun(prepared_like(result), others, _key_ids, jobs, progress)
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
