"""Topic shares over time and across groups of documents. Every document with a token counts once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.dates import STEPS, bin_label, bin_numbers
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS
from mixlda_core.analysis.groups.measures import Measure
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.result import Result

MAX_BINS = 1500
ALL = "all documents"
_EVERY = slice(None)


@dataclass(frozen=True, eq=False)
class Trend:
    """G groups of documents, with their (G,) units and tokens, and (G, K) mean shares and 95% bounds.

    An empty group's shares are NaN, and so are the bounds of a group with too few units. `name` says whose trend
    it is, where there are several.
    """

    name: str
    labels: Sequence[str]
    members: list[np.ndarray]
    units: np.ndarray
    tokens: np.ndarray
    shares: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def table(self, measure: Measure, topics: Sequence[int]) -> pd.DataFrame:
        """Return a row for each of some topics in each group."""
        groups = np.repeat(np.arange(len(self.labels)), len(topics))
        chosen = np.tile(topics, len(self.labels))
        columns = {
            "group": np.array(self.labels, object)[groups],
            "documents": np.array([len(members) for members in self.members])[groups],
            **measure.key_columns(chosen),
            "share": self.shares[groups, chosen],
            "low": self.low[groups, chosen],
            "high": self.high[groups, chosen],
        }
        return pd.DataFrame(columns | {"units": self.units[groups], "tokens": self.tokens[groups], "series": self.name})


def summarise(scope: Scope, labels: Sequence[str], members: list[np.ndarray], name: str = ALL) -> Trend:
    """Return the mean shares and bands of some groups of documents."""
    shares, low, high, units = map(np.array, zip(*map(scope.band, members), strict=True))
    lengths = np.diff(scope.result.corpus.document_offsets)
    tokens = np.array([lengths[each].sum() for each in members])
    return Trend(name, labels, members, units, tokens, shares, low, high)


def series(scope: Scope, second: Grouping | None) -> dict[str, np.ndarray]:
    """Return the scope's documents, all together or by their group."""
    return dict(zip(second.labels, second.members(scope.documents), strict=True)) if second else {ALL: scope.documents}


def trends_by(scope: Scope, groups: Grouping, second: Grouping | None = None, shown: slice = _EVERY) -> list[Trend]:
    """Return a trend across the `shown` ones of `groups`, for all documents or for each group of `second`."""
    return [
        summarise(scope, groups.labels[shown], groups.members(documents)[shown], name)
        for name, documents in series(scope, second).items()
    ]


def by_share(scope: Scope, groups: Grouping, topic: int) -> Grouping:
    """Sort the groups of a scope, from the one with the largest mean share of a topic."""
    groups = groups.among(scope.documents)
    sums = np.bincount(groups.places, scope.measure.values[groups.documents, topic])
    order = np.argsort(-sums / np.bincount(groups.places), kind="stable")
    labels = tuple(groups.labels[group] for group in order)
    return replace(groups, labels=labels, places=order.argsort()[groups.places])


def left_out(scope: Scope, *groupings: Grouping | None) -> int:
    """Count the scope's documents that lack a date or a value to be grouped by."""
    return int(np.any([~np.isin(scope.documents, each.placed) for each in groupings if each], axis=0).sum())


def calendar_units(corpus: Corpus, scope: Scope | None = None, lines: int = 1) -> tuple[list[str], str | None]:
    """Return the steps that the dates can be shown in, finest first, and the one to start with.

    For a scope, that is the finest that leaves enough of its units in a bin for a band on each of its `lines`.
    """
    documents = scope.documents if scope else np.arange(len(corpus.documents))
    dated = documents[~np.isnan(bin_numbers(corpus, "year")[documents])]
    bins = scope.unit_count(dated) / lines / (FEWEST_UNITS + 1) if scope else len(dated) / 2
    steps = []
    fitting = []
    for step in STEPS:
        numbers = bin_numbers(corpus, step)[dated]
        known = numbers[~np.isnan(numbers)]
        if len(known) and np.ptp(known) < MAX_BINS:
            steps.append(step)
            if len(known) >= 0.9 * len(dated) and np.ptp(known) < min(40, max(bins, 4)):
                fitting.append(step)
    return steps, next(iter(fitting or steps[-1:]), None)


def calendar(scope: Scope, step: str) -> Grouping:
    """Make a group of every calendar bin from the first date to the last, so that a gap stays a gap."""
    numbers = bin_numbers(scope.result.corpus, step)
    dated = np.flatnonzero(~np.isnan(numbers))
    known = numbers[np.intersect1d(dated, scope.documents) if str(scope.subset) else dated]
    first = int(known.min())
    last = int(known.max())
    labels = tuple(bin_label(number, step) for number in range(first, last + 1))
    places = np.where((numbers >= first) & (numbers <= last), numbers - first, -1).astype(int)
    return Grouping.of(step, labels, places)


def by_date(result: Result, step: str) -> Trend:
    """Return the trend of all documents."""
    scope = Scope.of(result)
    return trends_by(scope, calendar(scope, step))[0]


def trends_table(measure: Measure, trends: Sequence[Trend]) -> pd.DataFrame:
    """Return trends.csv: every topic in every group of every series."""
    return pd.concat([trend.table(measure, range(len(measure.names))) for trend in trends], ignore_index=True)
