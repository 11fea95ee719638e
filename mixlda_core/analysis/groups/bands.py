"""95% bands for the mean of a few documents' shares or rates, which are mostly near zero and now and then large.

A few documents that happen to lack a topic say little of how much it can vary. So the band is Wilson's interval for a
proportion, with an effective number of trials that is learned from the whole corpus.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL, intraclass_correlation, tally


class Dispersion(NamedTuple):
    """How C columns of proportions vary over a corpus.

    Attributes:
        ratio: (C,) the variance between documents, over mean × (1 − mean).
        shared: (C,) the part of it that the documents of one unit have in common.
        units: The units that this was learned from.
        of_counting: For rates, the part of the ratio that comes of counting among few tokens: the mean of 1 / tokens.
    """

    ratio: np.ndarray
    shared: np.ndarray
    units: int
    of_counting: float


class Band(NamedTuple):
    """(C,) means with their bounds, which are NaN with too few `units`."""

    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    units: int


def _binomial_variance(mean: np.ndarray) -> np.ndarray:
    return np.maximum(mean * (1 - mean), 1e-300)


def _of_counting(tokens: np.ndarray | None) -> float:
    return 0.0 if tokens is None else float(np.mean(1 / tokens))


def dispersion_of(proportions: np.ndarray, units: np.ndarray, tokens: np.ndarray | None = None) -> Dispersion:
    """Measure how the (D, C) proportions of all documents vary, between their (D,) units and within them."""
    ratio = proportions.var(axis=0) / _binomial_variance(proportions.mean(axis=0))
    return Dispersion(ratio, intraclass_correlation(proportions, units), len(np.unique(units)), _of_counting(tokens))


def band(proportions: np.ndarray, units: np.ndarray, corpus: Dispersion, tokens: np.ndarray | None = None) -> Band:
    """Return the mean of some documents' (n, C) proportions with its band. Every document counts once."""
    _, sizes, sums = tally(proportions, units)
    blank = np.full(proportions.shape[1], np.nan)
    documents = len(units)
    mean = sums.sum(axis=0) / documents if documents else blank
    if len(sizes) < FEWEST_UNITS:
        return Band(mean, blank, blank, len(sizes))
    expected = corpus.ratio * (corpus.shared * (sizes @ sizes) + (1 - corpus.shared) * documents) / documents**2
    # Rates in texts that are shorter than the corpus's vary more.
    expected = expected + max(_of_counting(tokens) - corpus.of_counting, 0) / documents
    expected = np.maximum(expected, _of_counting(tokens) / documents)
    # These documents may vary more than the corpus does, and then their own jackknife counts.
    shifts = (sizes[:, None] * mean - sums) / (documents - sizes)[:, None]
    own = (len(sizes) - 1) * shifts.var(axis=0) / _binomial_variance(mean)
    spread = special.stdtrit(corpus.units - 1, 1 - LEVEL / 2) ** 2 * np.maximum(expected, own)
    centre = (mean + spread / 2) / (1 + spread)
    margin = np.sqrt(spread * _binomial_variance(mean) + spread**2 / 4) / (1 + spread)
    return Band(mean, np.maximum(centre - margin, 0), np.minimum(centre + margin, 1), len(sizes))
