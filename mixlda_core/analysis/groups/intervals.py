"""Intervals and tests from leaving out one unit at a time: the cluster jackknife.

Documents of one unit, such as the speakers of a play, are not independent, so it is the units that are counted.
Throughout, `shares` is (D, K) and `units` gives the (D,) unit of each of those documents.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

#: With fewer units on a side there is no interval and no test.
FEWEST_UNITS = 5
LEVEL = 0.05


class Interval(NamedTuple):
    """Values with 95% bounds, two-sided p against zero, and standard errors: all NaN with too few units."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray
    error: np.ndarray


@dataclass(frozen=True, eq=False)
class Estimate:
    """A (K,) `value`, and the (U, K) `shifts` in it when each of the ascending `units` is left out.

    `fewest` counts the units on its smallest side. The difference of two estimates is an estimate, and they may
    share units.
    """

    value: np.ndarray
    units: np.ndarray
    shifts: np.ndarray
    fewest: int

    def __sub__(self, other: "Estimate") -> "Estimate":
        units = np.union1d(self.units, other.units)
        shifts = np.zeros((len(units), len(self.value)))
        shifts[units.searchsorted(self.units)] = self.shifts
        shifts[units.searchsorted(other.units)] -= other.shifts
        return Estimate(self.value - other.value, units, shifts, min(self.fewest, other.fewest))

    def interval(self) -> Interval:
        squares = np.einsum("uk,uk->k", self.shifts, self.shifts)
        return _interval(self.value, self.shifts.sum(axis=0), squares, len(self.units), self.fewest)


def _interval(value: np.ndarray, total: np.ndarray, squares: np.ndarray, count: int, fewest: int) -> Interval:
    """From the sum of `count` shifts and of their squares, with Student's t on `fewest` − 1 degrees of freedom."""
    if fewest < FEWEST_UNITS:
        return Interval(value, *np.full((4, len(value)), np.nan))
    error = np.sqrt((count - 1) / count * np.maximum(squares - total**2 / count, 0))
    margin = special.stdtrit(fewest - 1, 1 - LEVEL / 2) * error
    # Among equal shares, rounding alone would make a difference.
    p = 2 * special.stdtr(fewest - 1, -np.abs(value) / np.maximum(error, 1e-12))
    return Interval(value, value - margin, value + margin, p, error)


def stacked(intervals: Sequence[Interval]) -> Interval:
    """Several of (K,) as one of (G, K)."""
    return Interval(*map(np.array, zip(*intervals, strict=True)))


def tally(values: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct units, the (U,) documents of each, and the (U, K) sums of their values."""
    distinct, places, counts = np.unique(units, return_inverse=True, return_counts=True)
    rows = sparse.csr_array((np.ones(len(units)), (places, np.arange(len(units)))), (len(distinct), len(units)))
    return distinct, counts, rows @ values


def _mean(units: np.ndarray, counts: np.ndarray, sums: np.ndarray) -> Estimate:
    with np.errstate(invalid="ignore", divide="ignore"):
        value = sums.sum(axis=0) / counts.sum()
        shifts = (counts[:, None] * value - sums) / (counts.sum() - counts)[:, None]
    return Estimate(value, units, shifts if len(units) > 1 else np.full_like(shifts, np.nan), len(units))


def mean(shares: np.ndarray, units: np.ndarray) -> Estimate:
    """Every document counts once."""
    return _mean(*tally(shares, units))


def slope(shares: np.ndarray, units: np.ndarray, times: np.ndarray) -> Estimate:
    """The least-squares change in share for each unit of time.

    Its sides are the units before and after the mean time, so that with two dates it is the test of two groups.
    """
    topics, times = shares.shape[1], times - times.mean() if len(times) else times
    columns = np.column_stack([times, times**2, shares, shares * times[:, None]])
    distinct, counts, sums = tally(columns, units)

    def fitted(count: np.ndarray, sums: np.ndarray) -> np.ndarray:
        time, square, share, product = np.split(sums, [1, 2, 2 + topics], axis=1)
        spread = square - time**2 / count
        return (product - time * share / count) / np.where(spread > 1e-9, spread, np.nan)

    total = sums.sum(axis=0, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        value = fitted(np.array([[len(times)]]), total)[0]
        shifts = fitted((len(times) - counts)[:, None], total - sums) - value
    return Estimate(value, distinct, shifts, min(len(np.unique(units[side])) for side in (times < 0, times > 0)))


def _outside(moments: np.ndarray, sizes: np.ndarray, rest: np.ndarray, others: int) -> np.ndarray:
    """(2, K) the sum of the shifts, and of their squares, from leaving out units that lie wholly among the `others`.

    A row of `moments` holds, for some units of one size, their number, their sums and the squares of those.
    """
    number, sums, squared = moments[:, :1], *np.split(moments[:, 1:], 2, axis=1)
    weights = np.where(sizes < others, 1 / np.maximum(others - sizes, 1), 0)[:, None]
    expected = sizes[:, None] * rest
    shifts, squares = sums - number * expected, squared - 2 * expected * sums + number * expected**2
    return np.array([(weights * shifts).sum(axis=0), (weights**2 * squares).sum(axis=0)])


def against_rest(
    shares: np.ndarray, units: np.ndarray, groups: Sequence[np.ndarray]
) -> Iterator[tuple[Interval, int, int]]:
    """For each group of rows, the interval of `mean(group) - mean(rest)`, and the units on either side.

    Units of one size are summed once for all groups, so that a group costs only as much as its own rows.
    """
    shares = shares - shares.mean(axis=0)
    distinct, counts, sums = tally(shares, units)
    moments = np.column_stack([np.ones(len(counts)), sums, sums**2])
    total, (sizes, _, by_size) = sums.sum(axis=0), tally(moments, counts)
    for rows in groups:
        inside, own_counts, own_sums = tally(shares[rows], units[rows])
        own, touched = _mean(inside, own_counts, own_sums), distinct.searchsorted(inside)
        others = len(units) - len(rows)
        rest = (total - own_sums.sum(axis=0)) / others
        left_counts, left_sums = counts[touched] - own_counts, sums[touched] - own_sums
        other_units = len(distinct) - int(np.sum(left_counts == 0))
        moved = squares = np.zeros_like(rest)
        if (fewest := min(len(inside), other_units)) >= FEWEST_UNITS:
            shifts = own.shifts + (left_sums - left_counts[:, None] * rest) / (others - left_counts)[:, None]
            untouched = by_size.copy()
            own_sizes, _, own_moments = tally(moments[touched], counts[touched])
            untouched[sizes.searchsorted(own_sizes)] -= own_moments
            moved, squares = _outside(untouched, sizes, rest, others) + np.sum([shifts, shifts**2], axis=1)
        yield _interval(own.value - rest, moved, squares, len(distinct), fewest), len(inside), other_units


def corrected(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q, over all the tests that were made."""
    from scipy.stats import false_discovery_control

    q, tested = np.full(p.shape, np.nan), ~np.isnan(p)
    if tested.any():
        q[tested] = false_discovery_control(p[tested])
    return q
