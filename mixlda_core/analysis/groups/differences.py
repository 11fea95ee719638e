"""What sets a group of documents apart: differences in mean share, tested by unit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.columns import Grouping, grouping, unit_name
from mixlda_core.analysis.groups.intervals import Estimate, Interval
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.support.errors import InputError

MOST_GROUPS, MOST_LEVELS = 1000, 30
REST = "rest"


@dataclass(frozen=True, eq=False)
class Differences:
    """G groups of a column, each against the rest or against one other, in K topics.

    Attributes:
        groups: The places of the G groups in `grouping`.
        against: The place of the other group, or None for the rest.
        share, difference, q: (G, K). `q` is corrected over all of them.
        units: (G, 2) the units of each group and of its other side.
    """

    scope: Scope
    grouping: Grouping
    groups: tuple[int, ...]
    against: int | None
    share: np.ndarray
    difference: Interval
    q: np.ndarray
    units: np.ndarray

    @property
    def tests(self) -> int:
        """Two groups, each against the other, are one test of a topic."""
        mirrored = len(self.groups) == len(self.grouping.labels) == 2
        return int(np.sum(~np.isnan(self.q))) // (1 + mirrored)

    def table(self) -> pd.DataFrame:
        """group_differences.csv: group by group, from the topic that it has most more of."""
        names, difference = self.grouping.labels, self.difference
        topics = np.argsort(-difference.value, axis=1, kind="stable").ravel()
        rows = np.repeat(np.arange(len(self.groups)), self.share.shape[1])
        measures = {
            "share": self.share,
            "other_share": self.share - difference.value,
            "difference": difference.value,
            "low": difference.low,
            "high": difference.high,
            "p": difference.p,
            "q": self.q,
        }
        return pd.DataFrame(
            {
                "topic": topics + 1,
                "label": np.array(self.scope.result.labels, object)[topics],
                "group": np.array([names[group] for group in self.groups], object)[rows],
                "against": REST if self.against is None else names[self.against],
                **{name: values[rows, topics] for name, values in measures.items()},
                "units": self.units[rows, 0],
            }
        )


def groups_of(scope: Scope, column: str) -> Grouping:
    """The groups that the scope has, of which there must be two."""
    groups = grouping(scope.result, column).among(scope.documents)
    if len(groups.labels) < 2:
        within = f" in the subset ({scope.subset})" if str(scope.subset) else ""
        found = f"only one group, '{groups.labels[0]}'" if groups.labels else "no value"
        raise InputError(f"The column '{groups.column}' has {found}{within}, so there is nothing to compare.")
    return groups


def each_against_rest(scope: Scope, groups: Grouping) -> Differences:
    """Documents with no value are on neither side."""
    if len(groups.labels) > MOST_GROUPS:
        raise InputError(
            f"The column '{groups.column}' has {len(groups.labels):,} groups, and at most {MOST_GROUPS:,} can be "
            "compared. Cut it into bins, or choose a subset."
        )
    documents = np.flatnonzero(groups.of_document >= 0)
    shares, units = scope.rows(documents)
    rows = [documents.searchsorted(members) for members in groups.members(documents)]
    found = list(intervals.against_rest(shares, units, rows))
    difference = intervals.stacked([each[0] for each in found])
    share = np.array([shares[each].mean(axis=0) for each in rows])
    counts, q = np.array([each[1:] for each in found]), intervals.corrected(difference.p)
    return Differences(scope, groups, tuple(range(len(rows))), None, share, difference, q, counts)


def one_against_another(scope: Scope, groups: Grouping, group: int, against: int) -> Differences:
    own, other = (scope.mean(np.flatnonzero(groups.of_document == each)) for each in (group, against))
    difference = intervals.stacked([(own - other).interval()])
    counts, q = np.array([[own.fewest, other.fewest]]), intervals.corrected(difference.p)
    return Differences(scope, groups, (group,), against, own.value[None], difference, q, counts)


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
    units: np.ndarray

    def table(self, topic: int) -> pd.DataFrame:
        names = ("difference", "low", "high", "p", "q", "change", "change_low", "change_high", "change_p", "change_q")
        measures = (*self.difference[:4], self.q, *self.change[:4], self.change_q)
        columns = {name: values[:, topic] for name, values in zip(names, measures, strict=True)}
        units = {"units": self.units[:, 0], "other_units": self.units[:, 1]}
        return pd.DataFrame({"topic": topic + 1, "within": self.grouping.labels, **columns, **units})


@dataclass(frozen=True, eq=False)
class Contrast:
    """One row of `Differences`: a group and its other side."""

    differences: Differences
    row: int

    @property
    def scope(self) -> Scope:
        return self.differences.scope

    @property
    def names(self) -> tuple[str, str]:
        """Of two groups, the rest is the other one."""
        labels, against = self.differences.grouping.labels, self.differences.against
        group = self.differences.groups[self.row]
        against = 1 - group if against is None and len(labels) == 2 else against
        return labels[group], f"the {REST}" if against is None else labels[against]

    @property
    def sides(self) -> tuple[np.ndarray, np.ndarray]:
        """The documents on either side."""
        places, against = self.differences.grouping.of_document, self.differences.against
        own = places == self.differences.groups[self.row]
        return np.flatnonzero(own), np.flatnonzero((places >= 0) & ~own if against is None else places == against)

    @property
    def difference(self) -> Interval:
        return Interval(*(values[self.row] for values in self.differences.difference))

    @property
    def shares(self) -> tuple[np.ndarray, np.ndarray]:
        return self.differences.share[self.row], self.differences.share[self.row] - self.difference.value

    @property
    def q(self) -> np.ndarray:
        return self.differences.q[self.row]

    @property
    def units(self) -> list[int]:
        return self.differences.units[self.row].tolist()

    @property
    def is_tested(self) -> bool:
        return min(self.units) >= intervals.FEWEST_UNITS

    @property
    def ranked(self) -> list[int]:
        """The visible topics, from the one that the group has most more of."""
        return sorted(self.scope.result.visible_topics, key=lambda topic: -self.difference.value[topic])

    @property
    def clearest(self) -> int:
        """The visible topic with the largest difference that stands, or else with the largest."""
        return max(self.ranked, key=lambda topic: (self.q[topic] < intervals.LEVEL, abs(self.difference.value[topic])))

    def table(self) -> pd.DataFrame:
        topics = len(self.q)
        return self.differences.table().iloc[self.row * topics : (self.row + 1) * topics]

    def estimate(self, among: np.ndarray | None = None) -> Estimate:
        """The difference, if need be only where `among` holds for a document."""
        own, other = (side if among is None else side[among[side]] for side in self.sides)
        return self.scope.mean(own) - self.scope.mean(other)

    def unit_name(self, unit: int) -> str:
        units = self.scope.units
        return unit_name(self.scope.result.corpus, units, int(np.argmax(units.of_document == unit)))

    def influence(self, topic: int) -> Influence | None:
        """None if a side has a single unit, without which there is no difference."""
        if min(self.units) < 2:
            return None
        whole = self.estimate()
        most = int(np.argmin(whole.shifts[:, topic] * np.sign(whole.value[topic])))
        return Influence(self.unit_name(whole.units[most]), float(whole.value[topic] + whole.shifts[most, topic]))

    def by_unit(self, topic: int) -> pd.DataFrame:
        """A row for each unit on each side, with its documents' mean share."""
        parts = []
        for side, documents in enumerate(self.sides):
            shares, units = self.scope.rows(documents)
            distinct, counts, sums = intervals.tally(shares[:, [topic]], units)
            firsts = documents[np.unique(units, return_index=True)[1]]
            columns = {"side": side, "unit": distinct, "first": firsts, "documents": counts}
            parts.append(pd.DataFrame(columns | {"share": sums[:, 0] / counts}))
        table, corpus = pd.concat(parts, ignore_index=True), self.scope.result.corpus
        names = [unit_name(corpus, self.scope.units, first) for first in table.pop("first").tolist()]
        return table.assign(name=names)

    def units_table(self, topic: int) -> pd.DataFrame:
        """The data of the chart of units."""
        table = self.by_unit(topic)
        own = {"topic": topic + 1, "label": self.scope.result.labels[topic], "unit": table["name"]}
        return pd.DataFrame(own | {"group": np.array(self.names, object)[table["side"]]}).join(
            table[["documents", "share"]]
        )

    def within(self, second: Grouping) -> Levels:
        """Is the difference the same in each period, or genre?"""
        scope, sides = self.scope, self.sides
        levels = second.among(np.concatenate(sides))
        if not 2 <= len(levels.labels) <= MOST_LEVELS:
            raise InputError(
                f"The column '{levels.column}' needs 2 to {MOST_LEVELS} values in these documents, and has "
                f"{len(levels.labels):,}. Choose another, or cut it into bins."
            )
        places, here, changes, units = levels.of_document, [], [], []
        for level in range(len(levels.labels)):
            inside = self.estimate(places == level)
            here.append(inside.interval())
            changes.append((inside - self.estimate((places >= 0) & (places != level))).interval())
            units.append([scope.unit_count(side[places[side] == level]) for side in sides])
        difference, change = intervals.stacked(here), intervals.stacked(changes)
        q, change_q = intervals.corrected(difference.p), intervals.corrected(change.p)
        return Levels(levels, difference, q, change, change_q, np.array(units))
