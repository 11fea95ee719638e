"""Estimate precision, recall and prevalence from a stratified sample, and the agreement of its readers.

Arrays in, numbers out. docs/read-blind.md has the method.
"""

from typing import NamedTuple

import numpy as np

_DRAWS = 6_000
_PERCENTILES = (2.5, 97.5)


class Estimate(NamedTuple):
    """A share with its 95% interval; all NaN if it cannot be estimated."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


class Accuracy(NamedTuple):
    """How a model's verdicts stand to a reading, over all the passages that could have been dealt."""

    precision: Estimate
    recall: Estimate
    prevalence: Estimate


class Agreement(NamedTuple):
    """How far readers agree on the `items` that two or more answered: Krippendorff's α, and the share of like pairs."""

    items: int
    alpha: float
    raw: float


def estimate_accuracy(strata: np.ndarray, verdicts: np.ndarray, read: np.ndarray, answers: np.ndarray) -> Accuracy:
    """Weigh the answers by the passages that each stands for.

    Args:
        strata: (P,) each passage's stratum, from 0.
        verdicts: (P,) whether the model gives it to the topic. After a rerun a stratum may have both kinds.
        read: (n,) the passages that were answered.
        answers: (n,) 1 for yes, 0 for no, and a half where the readers are evenly divided.
    """
    cells = 2 * strata + verdicts
    count = 2 * (strata.max() + 1)
    sizes = np.bincount(cells, minlength=count)
    answered = np.bincount(cells[read], minlength=count)
    yes = np.bincount(cells[read], answers, count).astype(float)
    is_given = np.arange(count) % 2 == 1
    with np.errstate(invalid="ignore", divide="ignore"):
        rate_of_stratum = np.repeat(yes.reshape(-1, 2).sum(axis=1) / answered.reshape(-1, 2).sum(axis=1), 2)
        totals = np.where(sizes > 0, sizes * np.where(answered > 0, yes / answered, rate_of_stratum), 0)
        found = totals[is_given].sum()
        given = sizes[is_given].sum()
        together = _plausible_totals(sizes, answered, yes, np.zeros(count, bool))
        # Recall is highest where the model's passages have more yes and the others fewer.
        opposed = _plausible_totals(sizes, answered, yes, is_given)
        return Accuracy(
            _estimate(found / given, together[:, is_given].sum(axis=1) / given),
            _estimate(found / totals.sum(), opposed[:, is_given].sum(axis=1) / opposed.sum(axis=1)),
            _estimate(totals.sum() / sizes.sum(), together.sum(axis=1) / sizes.sum()),
        )


def _plausible_totals(sizes: np.ndarray, answered: np.ndarray, yes: np.ndarray, is_opposed: np.ndarray) -> np.ndarray:
    """Draw, for each cell, how many of its passages would be answered yes if all were read.

    A rate is drawn as in the mid-p binomial interval: with one more yes in half the draws, and one more no in the rest.
    All cells lean the same way at once, but for the opposed ones. If each leant by itself, a large stratum with no yes
    would too seldom have none, and a rare theme's interval would lie too high. Only unread passages are in doubt.
    """
    random = np.random.default_rng(0)
    leans_yes = (np.arange(_DRAWS) % 2 == 1)[:, None] ^ is_opposed
    for_yes = random.gamma(yes + leans_yes)
    for_no = random.gamma(answered - yes + ~leans_yes)
    return yes + random.binomial(sizes - answered, for_yes / (for_yes + for_no))


def _estimate(value: float, draws: np.ndarray) -> Estimate:
    if np.isnan(value):
        return Estimate()
    low, high = np.nanpercentile(draws, _PERCENTILES)
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


def readers_agreement(yes: np.ndarray, no: np.ndarray) -> Agreement | None:
    """Measure agreement from each item's number of yes and no; None unless some item has two answers.

    α is 1 for full agreement and 0 for that of chance. It is NaN if every answer is the same, which shows neither.
    """
    is_shared = yes + no > 1
    yes = yes[is_shared]
    no = no[is_shared]
    if not len(yes):
        return None
    answers = yes.sum() + no.sum()
    observed = (2 * yes * no / (yes + no - 1)).sum() / answers
    expected = 2 * yes.sum() * no.sum() / (answers * (answers - 1))
    return Agreement(len(yes), float(1 - observed / expected) if expected else np.nan, float(1 - observed))
