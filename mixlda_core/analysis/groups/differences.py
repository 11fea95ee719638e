"""What sets a group of documents apart: differences in mean share, tested by unit."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.columns import Grouping, grouping, unit_name
from mixlda_core.analysis.groups.designs import Design, Tests, gap_between, run_tests
from mixlda_core.analysis.groups.explanations import Explanation, Suspects, explanation_columns
from mixlda_core.analysis.groups.independence import counted_for_groups
from mixlda_core.analysis.groups.intervals import LEVEL, Interval
from mixlda_core.analysis.groups.measures import Measure
from mixlda_core.analysis.groups.regression import Regression, Term
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.support.errors import InputError

MOST_GROUPS = 1000
MOST_LEVELS = 30
REST = "rest"


@dataclass(frozen=True, eq=False)
class Differences:
    """G groups of a column, each against the rest or against one other, in K topics.

    Attributes:
        scope: With the units that were counted, and the columns that were held constant.
        groups: The places of the G groups in `grouping`.
        against: The place of the other group, or None for the rest.
        documents: Those that are on either side.
        share, other_share: (G, K) plain means. With nothing held constant, `difference` is the one less the other.
        q: (G, K), corrected over all of them.
        by_length: (G, K) whether a difference fails only because the documents' lengths may account for it.
        units: (G, 2) the units of each group and of its other side.
    """

    scope: Scope
    grouping: Grouping
    groups: tuple[int, ...]
    against: int | None
    documents: np.ndarray
    share: np.ndarray
    other_share: np.ndarray
    difference: Interval
    q: np.ndarray
    by_length: np.ndarray
    units: np.ndarray

    @property
    def names(self) -> list[str]:
        """The label of each row's group."""
        return [self.grouping.labels[group] for group in self.groups]

    @property
    def is_mirrored(self) -> bool:
        """Whether there are just two groups, so that the rest of each is the other."""
        return len(self.grouping.labels) == 2 and not self.grouping.overlaps

    @property
    def tests(self) -> int:
        """How many tests were made. Two groups, each against the other, are one test of a topic."""
        count = int(np.sum(~np.isnan(self.q)))
        return count // len(self.groups) if self.is_mirrored else count

    @cached_property
    def suspects(self) -> Suspects:
        """The other columns that might account for a difference."""
        return Suspects(self.scope, self.documents, self.scope.measure.values, self.grouping)

    def design(self, row: int) -> Design:
        """Return the design of one group's comparison."""
        marks = np.isin(self.documents, self.grouping.group(self.groups[row])).astype(float)
        return Design(self.documents, self.scope.lengths(self.documents), Term(self.suspects.own.sample, marks))

    def explanations(self, rows: Sequence[int]) -> list[dict[int, Explanation]]:
        """Return for each of some rows, by topic, what else bears on its clear differences."""
        known = self._explanations
        if new := [row for row in rows if row not in known and (self.q[row] < LEVEL).any()]:
            findings = [np.flatnonzero(self.q[row] < LEVEL) for row in new]
            known.update(zip(new, self.suspects.explain([self.design(row) for row in new], findings), strict=True))
        return [known.get(row, {}) for row in rows]

    @cached_property
    def _explanations(self) -> dict[int, dict[int, Explanation]]:
        return {}

    def table(self, rows: Sequence[int] | None = None) -> pd.DataFrame:
        """Return group_differences.csv: all groups or some `rows`, each from the topic that it has most more of."""
        chosen = np.arange(len(self.groups)) if rows is None else np.array(rows)
        topic_count = self.q.shape[1]
        topics = np.argsort(-self.difference.value[chosen], axis=1, kind="stable").ravel()
        places = np.repeat(np.arange(len(chosen)), topic_count)
        measures = {
            "share": self.share,
            "other_share": self.other_share,
            "difference": self.difference.value,
            "low": self.difference.low,
            "high": self.difference.high,
            "p": self.difference.p,
            "q": self.q,
        }
        explained = explanation_columns(self.explanations(chosen.tolist()), topic_count)
        return pd.DataFrame(
            {
                **self.scope.measure.key_columns(topics),
                "group": np.array(self.names, object)[chosen[places]],
                "against": REST if self.against is None else self.grouping.labels[self.against],
                **{name: values[chosen[places], topics] for name, values in measures.items()},
                "units": self.units[chosen[places], 0],
                **{name: cells[places, topics] for name, cells in explained.items()},
            }
        )


def groups_of(scope: Scope, column: str) -> Grouping:
    """Return the groups that the scope has, of which there must be two."""
    groups = grouping(scope.result, column).among(scope.documents)
    if len(groups.labels) < 2:
        within = f" in the subset ({scope.subset})" if str(scope.subset) else ""
        found = f"only one group, '{groups.labels[0]}'" if groups.labels else "no value"
        raise InputError(f"The column '{groups.column}' has {found}{within}, so there is nothing to compare.")
    if any(each.column == groups.column for each in scope.held):
        raise InputError(f"The groups of '{groups.column}' are being compared, so it cannot be held constant too.")
    return groups


def each_against_rest(scope: Scope, groups: Grouping) -> Differences:
    """Compare each group with the documents outside it. Those with no value are on neither side."""
    if len(groups.labels) > MOST_GROUPS:
        raise InputError(
            f"The column '{groups.column}' has {len(groups.labels):,} groups, and at most {MOST_GROUPS:,} can be "
            "compared. Cut it into bins, or choose a subset."
        )
    return _compared(scope, groups, tuple(range(len(groups.labels))), None, groups.placed)


def one_against_another(scope: Scope, groups: Grouping, group: int, against: int) -> Differences:
    """Compare two groups. Documents that are in both are on neither side."""
    documents = np.setxor1d(groups.group(group), groups.group(against))
    if not all(np.isin(groups.group(each), documents).any() for each in (group, against)):
        names = f"'{groups.labels[group]}' and '{groups.labels[against]}'"
        raise InputError(f"Of {names}, one has no document that is not in the other, so there is nothing to compare.")
    return _compared(scope, groups, (group,), against, documents)


def _compared(
    scope: Scope, groups: Grouping, chosen: tuple[int, ...], against: int | None, documents: np.ndarray
) -> Differences:
    scope = counted_for_groups(scope, groups)
    measure = scope.measure
    sample = scope.sample(documents)
    lengths = scope.lengths(documents)
    members = groups.members(documents)
    rows = [documents.searchsorted(members[group]) for group in chosen]

    def design(own: np.ndarray) -> Design:
        return Design(documents, lengths, Term(sample, np.bincount(own, minlength=len(documents)).astype(float)))

    def work() -> Tests:
        return run_tests(map(design, rows), measure.outcomes)

    # A page asks again at every click, and a thousand groups take seconds.
    shares = measure.values[documents]
    key = (
        "differences",
        measure.noun,
        measure.is_screening,
        _digest(shares, documents, sample.units, sample.held, *rows),
    )
    tests = scope.result.fitted.cached(key, work)
    sums = np.array([shares[own].sum(axis=0) for own in rows])
    sizes = np.array([[len(own)] for own in rows])
    with np.errstate(invalid="ignore", divide="ignore"):
        other_share = np.where(sizes < len(shares), (shares.sum(axis=0) - sums) / (len(shares) - sizes), np.nan)
    units = []
    for own in rows:
        touched, counts = np.unique(sample.units[own], return_counts=True)
        units.append([len(touched), len(sample.sizes) - np.sum(counts == sample.sizes[touched])])
    return Differences(
        scope=scope,
        grouping=groups,
        groups=chosen,
        against=against,
        documents=documents,
        share=sums / sizes,
        other_share=other_share,
        difference=tests.interval,
        q=intervals.corrected(tests.interval.p),
        by_length=tests.by_length,
        units=np.array(units),
    )


def _digest(*arrays: np.ndarray) -> bytes:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(f"{array.shape}{array.dtype}".encode() + array.tobytes())
    return digest.digest()


class Influence(NamedTuple):
    """The unit whose absence moves a difference most towards zero or past it, and the difference without it."""

    name: str
    without: float


class Levels(NamedTuple):
    """A contrast within each of L values of a second column: (L, K) arrays, and the (L, 2) `units` of its sides.

    `change` is the difference there less the difference elsewhere, and `change_q` its corrected p.
    """

    grouping: Grouping
    difference: Interval
    q: np.ndarray
    change: Interval
    change_q: np.ndarray
    change_by_length: np.ndarray
    units: np.ndarray

    @property
    def is_pair(self) -> bool:
        """Whether there are just two values, so that elsewhere is the other one."""
        return len(self.grouping.labels) == 2 and not self.grouping.overlaps

    def most_changed(self, topic: int) -> int:
        """Return the value that a sentence on a tested change speaks of: the second of two, or the clearest."""
        return 1 if self.is_pair else int(np.nanargmin(self.change.p[:, topic]))

    def table(self, measure: Measure, topic: int) -> pd.DataFrame:
        """Return a row for each value, for one topic."""
        names = ("difference", "low", "high", "p", "q", "change", "change_low", "change_high", "change_p", "change_q")
        measures = (*self.difference[:4], self.q, *self.change[:4], self.change_q)
        columns = {name: values[:, topic] for name, values in zip(names, measures, strict=True)}
        units = {"units": self.units[:, 0], "other_units": self.units[:, 1]}
        keys = measure.key_columns(np.full(len(self.units), topic))
        return pd.DataFrame({**keys, "within": self.grouping.labels, **columns, **units})


@dataclass(frozen=True, eq=False)
class Contrast:
    """One row of `Differences`: a group and its other side."""

    differences: Differences
    row: int

    @property
    def scope(self) -> Scope:
        """The model, the subset, the units that were counted and the columns that were held constant."""
        return self.differences.scope

    @property
    def names(self) -> tuple[str, str]:
        """What to call the two sides. Of two groups, the rest is the other one."""
        labels = self.differences.grouping.labels
        group = self.differences.groups[self.row]
        against = 1 - group if self.differences.is_mirrored else self.differences.against
        return labels[group], f"the {REST}" if against is None else labels[against]

    @cached_property
    def design(self) -> Design:
        """The comparison apart from this model's shares."""
        return self.differences.design(self.row)

    @property
    def sides(self) -> tuple[np.ndarray, np.ndarray]:
        """The documents on either side."""
        is_own = self.design.term.values > 0
        return self.design.documents[is_own], self.design.documents[~is_own]

    @property
    def difference(self) -> Interval:
        """(K,) the group's mean share less the other side's."""
        return Interval(*(values[self.row] for values in self.differences.difference))

    @property
    def shares(self) -> tuple[np.ndarray, np.ndarray]:
        """(K,) the plain mean shares of either side."""
        return self.differences.share[self.row], self.differences.other_share[self.row]

    @property
    def q(self) -> np.ndarray:
        """(K,) p corrected for all the tests of the `differences`."""
        return self.differences.q[self.row]

    @property
    def by_length(self) -> np.ndarray:
        """(K,) whether a difference fails only because the documents' lengths may account for it."""
        return self.differences.by_length[self.row]

    @property
    def units(self) -> list[int]:
        """How many units lie on either side."""
        return self.differences.units[self.row].tolist()

    @property
    def is_tested(self) -> bool:
        """Whether enough units bear on it for intervals and tests."""
        return not np.isnan(self.q).all()

    @property
    def explanations(self) -> dict[int, Explanation]:
        """By topic, what else bears on the clear differences."""
        return self.differences.explanations([self.row])[0]

    @property
    def ranked(self) -> list[int]:
        """The visible topics, from the one that the group has most more of."""
        values = np.nan_to_num(self.difference.value)
        return sorted(self.scope.measure.shown, key=lambda topic: -values[topic])

    @property
    def clearest(self) -> int:
        """The visible topic with the largest difference that stands, or else with the largest."""
        return max(self.ranked, key=lambda topic: (self.q[topic] < LEVEL, abs(self.difference.value[topic])))

    def table(self) -> pd.DataFrame:
        """Return this group's rows of group_differences.csv."""
        return self.differences.table([self.row])

    def influence(self, topic: int) -> Influence | None:
        """Find the most influential unit. Return None if there is one without which there is no difference."""
        term = self.design.term
        if not term.has_jackknife:
            return None
        shares = self.scope.measure.values[self.design.documents, topic]
        shifts = Regression(term.sample, shares[:, None]).shifts(term)[:, 0]
        value = self.difference.value[topic]
        most = np.argmin(shifts * np.sign(value))
        document = int(self.design.documents[np.argmax(term.sample.units == most)])
        name = unit_name(self.scope.result.corpus, self.scope.units, document)
        return Influence(name, float(value + shifts[most]))

    def by_unit(self, topic: int) -> pd.DataFrame:
        """Return a row for each unit on each side, with its documents' mean share."""
        scope = self.scope
        parts = []
        for side, documents in enumerate(self.sides):
            units = scope.units.of_document[documents]
            distinct, counts, sums = intervals.tally(scope.measure.values[documents, topic], units)
            firsts = documents[np.unique(units, return_index=True)[1]]
            names = [unit_name(scope.result.corpus, scope.units, first) for first in firsts.tolist()]
            columns = {"side": side, "unit": distinct, "documents": counts, "share": sums / counts, "name": names}
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    def units_table(self, topic: int) -> pd.DataFrame:
        """Return the data of the chart of units."""
        table = self.by_unit(topic)
        columns = {
            **self.scope.measure.key_columns(np.full(len(table), topic)),
            "unit": table["name"],
            "group": np.array(self.names, object)[table["side"]],
        }
        return pd.DataFrame(columns).join(table[["documents", "share"]])

    def within(self, second: Grouping) -> Levels:
        """Test whether the difference is the same for each value of a second column, such as period or genre."""
        scope = self.scope
        levels = second.among(self.design.documents)
        if not 2 <= len(levels.labels) <= MOST_LEVELS:
            raise InputError(
                f"The column '{levels.column}' needs 2 to {MOST_LEVELS} values in these documents, and has "
                f"{len(levels.labels):,}. Choose another, or cut it into bins."
            )
        sides = self.sides

        def among(documents: np.ndarray) -> Design:
            return scope.design(documents, np.isin(documents, sides[0]))

        members = levels.members(levels.placed)
        gaps = (gap_between(among(each), among(np.setdiff1d(levels.placed, each))) for each in members)
        outcomes = scope.measure.outcomes
        difference = run_tests(map(among, members), outcomes).interval
        change, by_length = run_tests(gaps, outcomes)
        units = np.array([[scope.unit_count(np.intersect1d(side, each)) for side in sides] for each in members])
        q = intervals.corrected(difference.p)
        return Levels(levels, difference, q, change, intervals.corrected(change.p), by_length, units)
