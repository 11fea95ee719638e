"""The record of an estimate with its 95% interval and test, and the sums by unit that all of them start from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

#: With fewer units on a side there is no interval and no test.
FEWEST_UNITS = 5
LEVEL = 0.05


class Interval(NamedTuple):
    """Values with their 95% bounds and two-sided p against zero. The bounds miss zero exactly where p < 0.05.

    `error` is the cluster jackknife's standard error. All but `value` are NaN with too few units.
    """

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray
    error: np.ndarray


def untested(value: np.ndarray) -> Interval:
    """Return values that have no interval and no test."""
    return Interval(value, *np.full((4, len(value)), np.nan))


def widened(interval: Interval, low: np.ndarray, high: np.ndarray, p: np.ndarray) -> Interval:
    """Add a second test that a finding must pass: the larger p counts, and the interval spans both intervals."""
    opposed = (interval.low > 0) & (high < 0) | (interval.high < 0) & (low > 0)
    return interval._replace(
        low=np.minimum(interval.low, low),
        high=np.maximum(interval.high, high),
        p=np.where(opposed, 1.0, np.maximum(interval.p, p)),
    )


def stacked(intervals: Sequence[Interval]) -> Interval:
    """Stack several intervals of (K,) arrays into one of (G, K) arrays."""
    return Interval(*map(np.array, zip(*intervals, strict=True)))


def summing_matrix(places: np.ndarray, weights: np.ndarray | None = None, least: int = 0) -> sparse.csc_array:
    """Return the matrix that sums n rows, each times its weight, by their (n,) `places`: 0, 1 and so on.

    It has at least `least` rows.
    """
    weights = np.ones(len(places)) if weights is None else weights
    shape = (max(places.max(initial=-1) + 1, least), len(places))
    return sparse.csc_array((weights, places, np.arange(len(places) + 1)), shape=shape)


def tally(values: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct units, the (U,) documents of each, and the (U, K) sums of their (n, K) values."""
    distinct, places, counts = np.unique(units, return_inverse=True, return_counts=True)
    return distinct, counts, summing_matrix(places) @ values


def intraclass_correlation(values: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Return the (K,) share of each column's variance that documents of one unit have in common, from 0 to 1."""
    centred = values - values.mean(axis=0)
    _, counts, sums = tally(centred, units)
    if len(counts) in (1, len(units)):
        return np.zeros(values.shape[1])
    total = np.sum(centred**2, axis=0)
    within = total - np.sum(sums**2 / counts[:, None], axis=0)
    ratio = (within / (len(units) - len(counts))) / np.maximum(total / (len(units) - 1), 1e-300)
    return np.clip(1 - ratio, 0, 1)


def corrected(p: np.ndarray) -> np.ndarray:
    """Return Benjamini and Hochberg's q, over all the tests that were made.

    SciPy has it too, but importing scipy.stats would add half a second to every command that writes a model.
    """
    q = np.full(p.shape, np.nan)
    tested = ~np.isnan(p)
    falling = np.argsort(-p[tested])
    ranks = np.arange(len(falling), 0, -1)
    q[tested] = np.minimum.accumulate(p[tested][falling] * len(ranks) / ranks)[falling.argsort()]
    return q
