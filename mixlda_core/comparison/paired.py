"""Test paired differences over seeds, with a correction for the number of tests."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05
FEWEST_SEEDS = 3
#: Two models tie only if the seeds rule out a lead of this size, either way.
TIE_MARGIN = 0.03


class Standing(StrEnum):
    """How one model stands to another. A gap that is not clear is no tie as long as it may be large."""

    AHEAD = "ahead"
    BEHIND = "behind"
    TIE = "tie"
    UNDECIDED = "undecided"


class PairedTest(NamedTuple):
    """The mean difference over `pairs` seeds, its 95% interval, and the uncorrected two-sided p-value."""

    pairs: int
    difference: float
    difference_low: float
    difference_high: float
    p_value: float

    @property
    def standing(self) -> Standing:
        """What the interval shows."""
        if self.difference_low > 0:
            return Standing.AHEAD
        if self.difference_high < 0:
            return Standing.BEHIND
        is_narrow = self.difference_low > -TIE_MARGIN and self.difference_high < TIE_MARGIN
        return Standing.TIE if is_narrow else Standing.UNDECIDED


def paired_test(differences: np.ndarray, factor: float = 1) -> PairedTest:
    """Do a t-test of the differences, leaving out NaNs. With too few there is no interval and no p-value.

    The interval leaves out 0 exactly when the p-value times `factor` is below `LEVEL`.
    """
    # Rounding keeps two orders of summing the same scores from counting as a difference.
    known = np.round(differences[~np.isnan(differences)], 12)
    pairs = len(known)
    mean = float(known.mean()) if pairs else math.nan
    if pairs < FEWEST_SEEDS:
        return PairedTest(pairs, mean, math.nan, math.nan, math.nan)
    error = float(known.std(ddof=1)) / math.sqrt(pairs)
    margin = float(stdtrit(pairs - 1, 1 - LEVEL / factor / 2)) * error
    p_value = 2 * float(stdtr(pairs - 1, -abs(mean) / error)) if error else float(mean == 0)
    return PairedTest(pairs, mean, mean - margin, mean + margin, p_value)


def holm_factors(p_values: np.ndarray) -> np.ndarray:
    """Find what Holm's method multiplies each p-value by. A NaN does not count as a test, and gets 1."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    rising = p_values[order]
    left = np.arange(len(order), 0, -1.0)
    factors = np.ones(len(p_values))
    factors[order] = np.divide(np.maximum.accumulate(rising * left), rising, out=left, where=rising > 0)
    return factors


def holm(p_values: np.ndarray) -> np.ndarray:
    """Correct p-values by Holm's method. A NaN stays."""
    return np.minimum(p_values * holm_factors(p_values), 1)


def corrected_tests(differences: Sequence[np.ndarray]) -> list[PairedTest]:
    """Do several tests, each with an interval that is widened by the factor that corrects its p-value."""
    factors = holm_factors(np.array([paired_test(each).p_value for each in differences]))
    return list(map(paired_test, differences, factors))
