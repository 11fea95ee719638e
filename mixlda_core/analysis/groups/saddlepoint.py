"""A bootstrap test of a weighted sum of residuals, worked out by the saddlepoint approximation with no random draws.

Were there nothing to find, any unit's residual could have fallen to any other. The sum of such draws has a cumulant
generating function K(t) in closed form, from which Barndorff-Nielsen's r* gives tail areas that follow the skew of the
residuals far into both tails. Tilting the draws towards other sums inverts the test into an interval.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from mixlda_core.analysis.groups.intervals import LEVEL, summing_matrix

#: The share of the variance that is taken as normal, so that the distribution has no atoms and no edge.
_SMOOTHING = 0.01
#: From either end of a sorted column, each run of residuals ends this many times further in than the last.
_RUN_GROWTH = 1.5
#: Weights within a factor of 2 form a class, down to this many halvings of the largest.
_HALVINGS = 4
_CLASSES = 2 * (_HALVINGS + 1)
#: No bound lies further than this from the observed sum's tilt: the normal part alone gives |r| = 10 there.
_FARTHEST_TILT = 100.0
_CRITICAL = float(special.ndtri(1 - LEVEL / 2))


class Pool(NamedTuple):
    """The residuals of C columns in brief: (C, L) `points` of mean 0 and variance 1, and their (L,) `masses`.

    `deviation` is the (C,) standard deviation that they had.
    """

    points: np.ndarray
    masses: np.ndarray
    deviation: np.ndarray


class Draws(NamedTuple):
    """Independent draws from a pool for T sums: (T, J) `counts` of them are multiplied by (T, C, J) `weights`."""

    pool: Pool
    weights: np.ndarray
    counts: np.ndarray


def pool_of(residuals: np.ndarray) -> Pool:
    """Reduce (n, C) residuals to the means of sorted runs, which are short in the tails and long in the middle."""
    count = len(residuals)
    steps = np.arange(np.log(count / 2 + 1) / np.log(_RUN_GROWTH))
    inward = (_RUN_GROWTH**steps).astype(int)
    edges = np.unique([0, *inward, count // 2, *(count - inward), count])
    centred = np.sort(residuals.T, axis=1) - residuals.mean(axis=0)[:, None]
    points = np.add.reduceat(centred, edges[:-1], axis=1) / np.diff(edges)
    masses = np.diff(edges) / count
    kept_deviation = np.sqrt(points**2 @ masses)
    return Pool(points / np.maximum(kept_deviation, 1e-300)[:, None], masses, centred.std(axis=1))


def draws_from(pool: Pool, weights: np.ndarray, variances: np.ndarray) -> Draws:
    """Describe one sum of n draws with (n,) `weights`, whose residuals have (n, C) times the pool's variance."""
    sizes = np.abs(weights) / max(np.abs(weights).max(), 1e-300)
    halvings = -np.log2(np.maximum(sizes, 0.5**_HALVINGS))
    classes = 2 * halvings.astype(int) + (weights < 0)
    counts = np.bincount(classes[weights != 0], minlength=_CLASSES)
    squares = summing_matrix(classes, weights**2, _CLASSES) @ variances / np.maximum(counts, 1)[:, None]
    signs = np.tile([1, -1], _CLASSES // 2)
    return Draws(pool, (np.sqrt(squares.T) * signs * pool.deviation[:, None])[None], counts[None])


def together(sums: Sequence[Draws]) -> Draws:
    """Join sums that draw from one pool, so that they are tested at once."""
    weights = np.concatenate([each.weights for each in sums])
    counts = np.concatenate([each.counts for each in sums])
    used = counts.any(axis=0)
    return Draws(sums[0].pool, weights[:, :, used], counts[:, used])


class _Sum:
    """T × C sums of draws in one row, each in units of its standard deviation."""

    def __init__(self, parts: Sequence[Draws]) -> None:
        variance = sum(np.einsum("tcj,tj->tc", part.weights**2, part.counts) for part in parts)
        # Among equal outcomes, rounding alone would make a difference.
        self.deviation = np.maximum(np.sqrt(variance), 1e-12)
        scale = np.sqrt(1 - _SMOOTHING) / self.deviation[:, :, None]
        self.parts = [part._replace(weights=part.weights * scale) for part in parts]

    def cumulants(self, tilt: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return K, K′ and K″ at one tilt for each of `columns`."""
        value = _SMOOTHING * tilt**2 / 2
        mean = _SMOOTHING * tilt
        variance = np.full(tilt.shape, _SMOOTHING)
        term, outcome = np.unravel_index(columns, self.deviation.shape)
        for pool, weights, counts in self.parts:
            points = pool.points[outcome]
            weight = weights[term, outcome]
            rate = tilt[:, None] * weight
            largest = np.maximum(rate * points[:, :1], rate * points[:, -1:])
            tilted = np.exp(rate[:, :, None] * points[:, None, :] - largest[:, :, None]) * pool.masses
            moments = tilted @ np.stack([np.ones_like(points), points, points * points], axis=2)
            total = moments[..., 0]
            first = moments[..., 1] / total
            value += np.vecdot(np.log(total) + largest, counts[term])
            mean += np.vecdot(weight * first, counts[term])
            variance += np.vecdot(weight**2 * np.maximum(moments[..., 2] / total - first**2, 0), counts[term])
        return value, mean, variance


def bootstrap_test(observed: np.ndarray, parts: Sequence[Draws]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the lower bounds, upper bounds and two-sided p of the (T, C) `observed` sums of these draws."""
    from scipy.optimize.elementwise import find_root

    total = _Sum(parts)
    columns = np.arange(observed.size)
    standard = (observed / total.deviation).ravel()
    tolerances = {"xatol": 1e-7, "xrtol": 1e-7, "fatol": 1e-7}

    def excess(arc: np.ndarray, column: np.ndarray) -> np.ndarray:
        return total.cumulants(np.sinh(arc), column)[1] - standard[column]

    reach = np.arcsinh(np.abs(standard) / _SMOOTHING + 1)
    saddlepoint = np.sinh(find_root(excess, (-reach, reach), args=(columns,), tolerances=tolerances).x)
    at_saddlepoint, _, curvature = total.cumulants(saddlepoint, columns)

    def normal_score(step: np.ndarray, column: np.ndarray) -> np.ndarray:
        """Return r* of the observed sum, were the draws tilted by `step` less than its saddlepoint."""
        at_tilt = total.cumulants(saddlepoint[column] - step, column)[0]
        ratio = np.maximum(step * standard[column] - at_saddlepoint[column] + at_tilt, 1e-12)
        root = np.copysign(np.sqrt(2 * ratio), step)
        wald = np.maximum(np.abs(step) * np.sqrt(curvature[column]), 1e-12)
        correction = np.clip(np.log(wald / np.abs(root)) / root, -1, 1)
        return root + np.where(np.abs(root) < 0.01, 0, correction)

    score = normal_score(saddlepoint, columns)

    def beyond_critical(arc: np.ndarray, column: np.ndarray, side: np.ndarray) -> np.ndarray:
        return side * normal_score(side * np.sinh(arc), column) - _CRITICAL

    # Zero itself ends each search, on the side that p puts it, so that the interval and the test cannot disagree.
    both = np.tile(columns, 2)
    sides = np.repeat([1.0, -1.0], len(columns))
    to_zero = np.arcsinh(np.maximum(sides * saddlepoint[both], 0))
    rejects = sides * score[both] > _CRITICAL
    bracket = np.where(rejects, 0, to_zero), np.where(rejects, to_zero, to_zero + np.arcsinh(_FARTHEST_TILT))
    arcs = find_root(beyond_critical, bracket, args=(both, sides), tolerances=tolerances).x
    bounds = total.cumulants(saddlepoint[both] - sides * np.sinh(arcs), both)[1]
    low, high = bounds.reshape(2, *observed.shape) * total.deviation
    return low, high, 2 * special.ndtr(-np.abs(score)).reshape(observed.shape)
