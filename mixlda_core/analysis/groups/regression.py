"""Estimate and test one term of a linear model, for every column of a (documents, columns) matrix of outcomes.

A difference, a slope and a change in either are all the least-squares coefficient of one `term`, with other columns
held constant. Documents of one unit are not independent, so it is the units that are counted. A finding must pass two
tests: the cluster jackknife, which allows for unequal spread, and a bootstrap, which allows for skew.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, special

from mixlda_core.analysis.groups.intervals import (
    FEWEST_UNITS,
    LEVEL,
    Interval,
    intraclass_correlation,
    summing_matrix,
    untested,
    widened,
)
from mixlda_core.analysis.groups.ranks import sharpened
from mixlda_core.analysis.groups.saddlepoint import Draws, Pool, bootstrap_test, draws_from, pool_of, together

#: A share of a sum of squares below this is rounding error.
_NEGLIGIBLE = 1e-9
#: No document's variance is taken to be under this share of the usual one, however low its fitted mean.
_LEAST_VARIANCE = 0.25


class Sample:
    """The n documents of a question: their (n,) `units`, and the (n, P) columns that are `held` constant, if any.

    Attributes:
        unit_numbers: (n,) the units as they were given.
        units, sizes: (n,) the same numbered from 0, and (U,) the documents of each.
        basis: (n, R) orthonormal columns that span a constant and the held ones.
    """

    def __init__(self, units: np.ndarray, held: np.ndarray | None = None) -> None:
        self.unit_numbers = units
        _, self.units, self.sizes = np.unique(units, return_inverse=True, return_counts=True)
        self.held = np.empty((len(units), 0)) if held is None else held
        self.by_unit = summing_matrix(self.units)
        self.basis = np.full((len(units), 1), 1 / np.sqrt(max(len(units), 1)))
        if held is not None and held.size:
            varying = held[:, np.ptp(held, axis=0) > 0]
            standard = (varying - varying.mean(axis=0)) / varying.std(axis=0)
            self.basis = linalg.orth(np.column_stack([np.ones(len(units)), standard]), np.sqrt(_NEGLIGIBLE))

    def residuals(self, values: np.ndarray) -> np.ndarray:
        """Return what a constant and the held columns leave unexplained of (n,) or (n, C) values."""
        return values - self.basis @ (self.basis.T @ values)

    def smaller_side(self, values: np.ndarray) -> int:
        """Return the most units that can lie on each side of one cut through (n,) values. A unit may lie on both."""
        lowest = np.full(len(self.sizes), np.inf)
        highest = np.full(len(self.sizes), -np.inf)
        np.minimum.at(lowest, self.units, values)
        np.maximum.at(highest, self.units, values)
        rounding = _NEGLIGIBLE * np.abs(values).max(initial=0)
        return int(np.sum(np.sort(lowest) + rounding < np.sort(highest)[::-1]))

    @cached_property
    def _leverage(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For the units of each size: their rows, and the eigenvectors and eigenvalues of their blocks of I − H."""
        order = np.argsort(self.units, kind="stable")
        sizes = self.sizes[self.units[order]]
        blocks = []
        for size in np.unique(self.sizes):
            rows = order[sizes == size].reshape(-1, size)
            vectors, singular, _ = np.linalg.svd(self.basis[rows], full_matrices=False)
            left = 1 - singular**2
            # A unit that has a held column to itself leaves no residual in that direction.
            blocks.append((rows, vectors, np.where(left > _NEGLIGIBLE, left, 1)))
        return blocks

    def inflated(self, residuals: np.ndarray, power: float = 1) -> np.ndarray:
        """Undo each unit's pull on the fit: (I − H)^−power times its (n, C) residuals, where H is its hat matrix.

        Power 1 gives the residuals from a fit without the unit, and power ½ restores their variance.
        """
        inflated = residuals.copy()
        for rows, vectors, left in self._leverage:
            along = np.einsum("unp,unc->upc", vectors, residuals[rows])
            inflated[rows] += np.einsum("unp,upc->unc", vectors, (left**-power - 1)[:, :, None] * along)
        return inflated


class Term:
    """What is tested in a sample: an (n,) group mark of 0 and 1, a date, or a product of such.

    Attributes:
        free: The share of its variance that the held columns leave. At 0 it cannot be told apart from them.
        weights: (n,) the estimate is the sum of the outcomes times these.
        fewest: The units on its smaller side, or in the smallest of the `cells` that it compares. The sides of a
            date lie before and after the day that parts the units most evenly.
    """

    def __init__(self, sample: Sample, values: np.ndarray, cells: int | None = None) -> None:
        self.sample = sample
        self.values = values
        centred = values - values.sum() / max(len(values), 1)
        self.residuals = sample.residuals(centred)
        self.squares = float(self.residuals @ self.residuals)
        self.free = self.squares / float(centred @ centred) if len(values) and np.ptp(values) else 0.0
        self.weights = self.residuals / self.squares if self.free > _NEGLIGIBLE else np.full(len(values), np.nan)
        self.fewest = sample.smaller_side(values) if self.free > _NEGLIGIBLE else 0
        if sample.basis.shape[1] > 1:
            self.fewest = min(self.fewest, sample.smaller_side(self.residuals))
        if cells is not None:
            self.fewest = min(self.fewest, cells)

    @cached_property
    def information(self) -> np.ndarray:
        """(U,) the share of the term's sum of squares that is lost with each unit."""
        inflated = self.sample.inflated(self.residuals[:, None])[:, 0]
        return self.sample.by_unit @ (self.weights * inflated)

    @property
    def has_jackknife(self) -> bool:
        """Whether there is an estimate without any one unit."""
        return self.free > _NEGLIGIBLE and self.information.max() < 1 - np.sqrt(_NEGLIGIBLE)

    @property
    def is_testable(self) -> bool:
        """Whether enough units bear on it for an interval and a test."""
        return self.fewest >= FEWEST_UNITS and self.has_jackknife

    @property
    def degrees_of_freedom(self) -> float:
        """One less than the smaller side's units, or the effective number of units if a few carry most weight."""
        shares = self.sample.by_unit @ (self.weights * self.residuals)
        return min(self.fewest - 1, 1 / float(shares @ shares))


@dataclass(frozen=True, eq=False)
class _Spread:
    """Residuals to draw from, and the (n, C) variance of each place that they are drawn for, relative to theirs."""

    pool: Pool
    variances: np.ndarray


class Regression:
    """(n, C) `outcomes` fitted to a sample's held columns. Any number of terms can be tested against it.

    If the outcomes are rates, `tokens` are the (n,) numbers that they were counted among.
    """

    def __init__(self, sample: Sample, outcomes: np.ndarray, tokens: np.ndarray | None = None) -> None:
        self.tokens = tokens
        self.sample = sample
        self.outcomes = outcomes
        self.residuals = sample.residuals(outcomes)

    def value(self, term: Term) -> np.ndarray:
        """Return the (C,) coefficients of a term; NaN if it cannot be told apart from the held columns."""
        return term.weights @ self.residuals if len(term.weights) else np.full(self.outcomes.shape[1], np.nan)

    @cached_property
    def _left_out_residuals(self) -> np.ndarray:
        return self.sample.inflated(self.residuals)

    def shifts(self, term: Term) -> np.ndarray:
        """Return the (U, C) changes in the coefficients when each unit is left out and the model fitted again."""
        remaining = 1 - term.information
        units = self.sample.units
        shifts = summing_matrix(units, -term.weights / remaining[units]) @ self._left_out_residuals
        shifts += (term.information / remaining)[:, None] * self.value(term)
        return shifts

    def jackknife(self, term: Term) -> Interval:
        """Test a term by the cluster jackknife alone."""
        if not term.is_testable:
            return untested(self.value(term))
        return jackknife_interval(self.value(term), self.shifts(term), term.degrees_of_freedom)

    def test(self, terms: Sequence[Term], is_screening: bool = False) -> list[Interval]:
        """Test each of some terms by the jackknife and by the bootstrap. The larger p counts.

        In screening thousands of columns, both must be under the level, and then the bootstrap's p counts. With a
        few units on a side, Student's t hardly ever gives a p so small as the correction for so many tests asks.
        Among a few long units, their exact ranks may lower it further: see `ranks.sharpened`.
        """
        found = [self.jackknife(term) for term in terms]
        if testable := [place for place, term in enumerate(terms) if term.is_testable]:
            parts = zip(*(self._draws(terms[place]) for place in testable), strict=True)
            observed = np.array([found[place].value for place in testable])
            bootstrapped = bootstrap_test(observed, [together(part) for part in parts])
            for place, low, high, p in zip(testable, *bootstrapped, strict=True):
                both = widened(found[place], low, high, p)
                found[place] = both._replace(p=self._screening_p(terms[place], both.p, p)) if is_screening else both
        return found

    def _screening_p(self, term: Term, of_both: np.ndarray, of_bootstrap: np.ndarray) -> np.ndarray:
        p = np.where(of_both < LEVEL, of_bootstrap, of_both)
        if self.tokens is None or self.sample.held.size:
            return p
        return sharpened(p, self.sample.by_unit, term.values, self.outcomes, self.tokens)

    def _draws(self, term: Term) -> list[Draws]:
        """Split the estimate into the units' mean residuals, and the documents' departures from those."""
        sample = self.sample
        of_units = sample.by_unit @ term.weights
        parts = [draws_from(self._between.pool, of_units, self._between.variances)]
        if len(sample.sizes) < len(sample.units):
            of_documents = term.weights - (of_units / sample.sizes)[sample.units]
            of_documents[np.abs(of_documents) < _NEGLIGIBLE * np.abs(term.weights).max()] = 0
            parts.append(draws_from(self._within.pool, of_documents, self._within.variances))
        return parts

    @cached_property
    def _variances(self) -> np.ndarray:
        """(n, C) relative variances. Shares and rates vary the more, the larger they are expected to be."""
        fitted = self.outcomes - self.residuals
        usual = self.outcomes.mean(axis=0)
        is_rate = (self.outcomes.min(axis=0) >= 0) & (usual > 0)
        relative = np.divide(fitted, usual, out=np.ones_like(fitted), where=is_rate)
        relative = np.maximum(relative, _LEAST_VARIANCE)
        if self.tokens is None:
            return relative
        # A few short texts may well lack a rare word, and then their own spread does not show how much it varies.
        of_counting = np.maximum(usual, 1e-100) / self.tokens[:, None]
        variances = of_counting + np.maximum(self.residuals.var(axis=0) - of_counting.mean(axis=0), 0)
        return relative * variances / variances.mean(axis=0)

    @cached_property
    def _standardised(self) -> np.ndarray:
        return self.sample.inflated(self.residuals, 0.5) / np.sqrt(self._variances)

    @cached_property
    def _between(self) -> _Spread:
        sample = self.sample
        sizes = sample.sizes[:, None]
        shared = intraclass_correlation(self._standardised, sample.units)
        of_mean = shared + (1 - shared) / sizes
        means = sample.by_unit @ self._standardised / sizes
        return _Spread(pool_of(means / np.sqrt(of_mean)), of_mean * (sample.by_unit @ self._variances) / sizes)

    @cached_property
    def _within(self) -> _Spread:
        sample = self.sample
        means = sample.by_unit @ self._standardised / sample.sizes[:, None]
        in_company = sample.sizes[sample.units] > 1
        sizes = sample.sizes[sample.units[in_company], None]
        departures = (self._standardised - means[sample.units])[in_company]
        return _Spread(pool_of(departures * np.sqrt(sizes / (sizes - 1))), self._variances)


def jackknife_interval(value: np.ndarray, shifts: np.ndarray, degrees_of_freedom: float) -> Interval:
    """Return Student's interval for (C,) values, from their (U, C) shifts when each unit is left out."""
    count = len(shifts)
    squares = np.einsum("uc,uc->c", shifts, shifts) - (np.ones(count) @ shifts) ** 2 / count
    # Among equal outcomes, rounding alone would make a difference.
    error = np.sqrt(np.maximum((count - 1) / count * squares, 1e-24))
    margin = special.stdtrit(degrees_of_freedom, 1 - LEVEL / 2) * error
    p = 2 * special.stdtr(degrees_of_freedom, -np.abs(value) / error)
    return Interval(value, value - margin, value + margin, p, error)
