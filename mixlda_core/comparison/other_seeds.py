"""Does a difference between groups come back when the model is fitted under other seeds?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.differences import Contrast, retest_difference
from mixlda_core.analysis.topics.matching import SAME_TOPIC, TopicProfiles, best_pairs, likeness
from mixlda_core.fitting.launch import derived_seeds, rerun
from mixlda_core.fitting.prepare import prepared_like
from mixlda_core.gibbs.settings import MAX_CONSENSUS_RUNS
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

SEEDS = 3


class Rerun(NamedTuple):
    """Another run's (D, K) document shares in the order of our topics, and the (K,) likeness of each to ours."""

    shares: np.ndarray
    likeness: np.ndarray


def matched_reruns(result: Result, progress: Progress = silent, *, jobs: int | None = None) -> list[Rerun]:
    if not (settings := result.gibbs):
        raise InputError("Other seeds can be tried for the models of the Train page, not for a stream.")

    def matched(other: Result) -> Rerun:
        scores = likeness(TopicProfiles.of(result), TopicProfiles.of(other)).score
        partners = best_pairs(scores)
        return Rerun(other.document_shares[:, partners], scores[np.arange(len(partners)), partners])

    seeds = derived_seeds(settings.seed, MAX_CONSENSUS_RUNS, SEEDS)
    return rerun(prepared_like(result), seeds, matched, jobs, progress)


def under_other_seeds(contrast: Contrast, reruns: list[Rerun], topic: int) -> pd.DataFrame:
    """A row for each run. It `agrees` if it has the topic, and an interval wholly on the same side of zero."""
    sign = np.sign(contrast.difference.value[topic])
    rows = []
    for number, run in enumerate(reruns, 1):
        value, low, high, p, _ = (each[0] for each in retest_difference(contrast, run.shares[:, [topic]]))
        agrees = run.likeness[topic] >= SAME_TOPIC and p < intervals.LEVEL and np.sign(value) == sign
        rows.append((number, run.likeness[topic], value, low, high, bool(agrees)))
    return pd.DataFrame(rows, columns=["run", "likeness", "difference", "low", "high", "agrees"])
