"""What rises and falls: the slope of each topic's share over time, tested by unit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.covariates import DATE
from mixlda_core.analysis.groups.dates import in_years
from mixlda_core.analysis.groups.designs import Design, gap_between, run_tests
from mixlda_core.analysis.groups.explanations import Explanation, Suspects, explanation_columns
from mixlda_core.analysis.groups.independence import counted_for_dates
from mixlda_core.analysis.groups.intervals import LEVEL, Interval
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.groups.trends import series
from mixlda_core.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Slopes:
    """Straight lines through the dated documents of S series, in K topics.

    Attributes:
        scope: With the units that were counted, and the columns that were held constant.
        second: The grouping whose groups are the series, if there are several.
        slope, q: (S, K) changes in share for each `step`, and their p corrected over all of them.
        by_length: (S, K) whether a slope fails only because the documents' lengths may account for it.
        gap, gap_q: With two series, (K,) the first's slope less the second's, and its corrected p.
    """

    scope: Scope
    second: Grouping | None
    step: str
    names: list[str]
    designs: list[Design]
    slope: Interval
    q: np.ndarray
    by_length: np.ndarray
    gap: Interval | None
    gap_q: np.ndarray | None

    def design(self, row: int) -> Design:
        """Return the design of one series' slope."""
        return self.designs[row]

    @property
    def members(self) -> list[np.ndarray]:
        """The dated documents of each series."""
        return [design.documents for design in self.designs]

    @property
    def tests(self) -> int:
        """How many slopes were tested."""
        return int(np.sum(~np.isnan(self.q)))

    @property
    def most_changed(self) -> list[int]:
        """The shown topics: first those that clearly change, the steepest first, and then the others by their p."""
        steepness = np.where(self.q < LEVEL, np.abs(self.slope.value), 0).max(axis=0)
        p = np.nan_to_num(self.slope.p, nan=1).min(axis=0)
        size = np.abs(np.nan_to_num(self.slope.value)).max(axis=0)
        return sorted(self.scope.measure.shown, key=lambda topic: (-steepness[topic], p[topic], -size[topic]))

    @cached_property
    def explanations(self) -> list[dict[int, Explanation]]:
        """For each series, by topic, what else bears on its clear slopes."""
        found = []
        for design, q in zip(self.designs, self.q, strict=True):
            suspects = Suspects(self.scope, design.documents, self.scope.measure.values, None)
            found += suspects.explain([design], [np.flatnonzero(q < LEVEL)])
        return found

    def table(self) -> pd.DataFrame:
        """Return topic_trends.csv: each topic in each series."""
        rows, topics = np.indices(self.q.shape).reshape(2, -1)
        measures = dict(zip(("slope", "low", "high", "p", "q"), (*self.slope[:4], self.q), strict=True))
        explained = explanation_columns(self.explanations, self.q.shape[1])
        columns = {
            **self.scope.measure.key_columns(topics),
            **{name: values.ravel() for name, values in measures.items()},
            "units": np.array([self.scope.unit_count(each) for each in self.members])[rows],
            "per": self.step,
            "series": np.array(self.names, object)[rows],
            **{name: cells.ravel() for name, cells in explained.items()},
        }
        if self.gap_q is not None:
            columns["series_differ_q"] = self.gap_q[topics]
        return pd.DataFrame(columns)


def fit_slopes(scope: Scope, second: Grouping | None = None) -> Slopes:
    """Fit a line to each topic, for all documents or each group of `second`: by decade, year or month, as suits."""
    years = in_years(scope.result.corpus)
    known = years[scope.documents][~np.isnan(years[scope.documents])]
    if not len(known) or not np.ptp(known):
        found = "all bear one date" if len(known) else "have no dates"
        raise InputError(f"These documents {found}, so nothing can rise or fall.")
    if any(each.column == DATE for each in scope.held):
        raise InputError("A trend is a change with the date, so the date cannot be held constant.")
    step, length = _step(np.ptp(known))
    scope = counted_for_dates(scope)
    dated = {name: each[~np.isnan(years[each])] for name, each in series(scope, second).items()}
    designs = [scope.design(each, (years[each] - known.mean()) / length) for each in dated.values()]
    outcomes = scope.measure.outcomes
    slope, by_length = run_tests(designs, outcomes)
    gap = gap_between(*designs).test(outcomes) if len(designs) == 2 else None
    gap_q = intervals.corrected(gap.p) if gap else None
    return Slopes(scope, second, step, list(dated), designs, slope, intervals.corrected(slope.p), by_length, gap, gap_q)


def _step(span: float) -> tuple[str, float]:
    """The name and the years of the step that suits a span of years."""
    if span >= 30:
        return "decade", 10
    return ("year", 1) if span >= 2 else ("month", 1 / 12)
