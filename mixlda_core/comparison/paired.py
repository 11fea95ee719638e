"""Paired t-tests over seeds, corrected for their number."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05
FEWEST_SEEDS = 3


class PairedTest(NamedTuple):
    """The mean difference over `pairs` seeds, its uncorrected 95% interval, and the two-sided p-value."""

    pairs: int
    difference: float
    difference_low: float
    difference_high: float
    p_value: float


def paired_test(differences: np.ndarray) -> PairedTest:
    """NaNs are left out. With too few pairs there is no interval and no p-value."""
    # Rounding keeps two orders of summing the same scores from counting as a difference.
    known = np.round(differences[~np.isnan(differences)], 12)
    pairs, mean = len(known), float(known.mean()) if len(known) else math.nan
    if pairs < FEWEST_SEEDS:
        return PairedTest(pairs, mean, math.nan, math.nan, math.nan)
    error = float(known.std(ddof=1)) / math.sqrt(pairs)
    margin = float(stdtrit(pairs - 1, 1 - LEVEL / 2)) * error
    p_value = 2 * float(stdtr(pairs - 1, -abs(mean) / error)) if error else float(mean == 0)
    return PairedTest(pairs, mean, mean - margin, mean + margin, p_value)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's corrected p-values. A NaN stays, and does not count as a test."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return corrected
