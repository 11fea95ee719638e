"""Topic shares over time and across groups of documents. Every document with a token counts once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.columns import Grouping, cached
from mixlda_core.analysis.groups.intervals import Interval
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.result import Result

#: Each calendar step's length in years. The finer steps are cut from the characters of an ISO date.
YEARS_IN = {"year": 1, "5 years": 5, "decade": 10, "25 years": 25, "50 years": 50, "century": 100}
STEPS = ("day", "month", *YEARS_IN)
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

    def table(self, result: Result, topics: Sequence[int]) -> pd.DataFrame:
        groups, chosen = np.repeat(np.arange(len(self.labels)), len(topics)), np.tile(topics, len(self.labels))
        columns = {
            "group": np.array(self.labels, object)[groups],
            "documents": np.array([len(members) for members in self.members])[groups],
            "topic": chosen + 1,
            "label": np.array(result.labels, object)[chosen],
            "share": self.shares[groups, chosen],
            "low": self.low[groups, chosen],
            "high": self.high[groups, chosen],
        }
        return pd.DataFrame(columns | {"units": self.units[groups], "tokens": self.tokens[groups], "series": self.name})


def summarise(scope: Scope, labels: Sequence[str], members: list[np.ndarray], name: str = ALL) -> Trend:
    means = [scope.mean(documents) for documents in members]
    found = intervals.stacked([each.interval() for each in means])
    lengths = np.diff(scope.result.corpus.document_offsets)
    units, tokens = np.array([each.fewest for each in means]), np.array([lengths[each].sum() for each in members])
    return Trend(name, labels, members, units, tokens, found.value, found.low.clip(0, 1), found.high.clip(0, 1))


def series(scope: Scope, second: Grouping | None) -> dict[str, np.ndarray]:
    """The scope's documents, all together or by their group."""
    return dict(zip(second.labels, second.members(scope.documents), strict=True)) if second else {ALL: scope.documents}


def trends_by(scope: Scope, groups: Grouping, second: Grouping | None = None, shown: slice = _EVERY) -> list[Trend]:
    """A trend across the `shown` ones of `groups`, for all documents or for each group of `second`."""
    return [
        summarise(scope, groups.labels[shown], groups.members(documents)[shown], name)
        for name, documents in series(scope, second).items()
    ]


def by_share(scope: Scope, groups: Grouping, topic: int) -> Grouping:
    """The groups of a scope, from the one with the largest mean share of a topic."""
    places = groups.of_document
    inside = places >= 0
    means = np.bincount(places[inside], scope.result.document_shares[inside, topic]) / np.bincount(places[inside])
    order = np.argsort(-means, kind="stable")
    labels = tuple(groups.labels[group] for group in order)
    return replace(groups, labels=labels, of_document=np.where(inside, order.argsort()[places], -1))


def left_out(scope: Scope, *groupings: Grouping | None) -> int:
    """The scope's documents that lack a date or a value to be grouped by."""
    return int(np.any([each.of_document[scope.documents] < 0 for each in groupings if each], axis=0).sum())


def _bin_numbers(corpus: Corpus, step: str) -> np.ndarray:
    """Each document's bin on an endless calendar; NaN if its date is missing or too vague for the step."""
    needed, code = {"day": (10, "D"), "month": (7, "M")}.get(step, (4, "Y"))
    written = (each.date[:needed] if len(each.date) >= needed else "NaT" for each in corpus.documents)
    dates = cached(corpus, ("calendar", code), lambda: np.array(list(written), f"M8[{code}]"))
    numbers = np.where(np.isnat(dates), np.nan, dates.astype(np.int64))
    return (numbers + 1970) // YEARS_IN[step] if step in YEARS_IN else numbers


def _bin_label(number: int, step: str) -> str:
    if step not in YEARS_IN:
        return str(np.datetime64(number, "D" if step == "day" else "M"))
    years = YEARS_IN[step]
    return str(number) if years == 1 else f"{number * years}–{(number + 1) * years - 1}"


def calendar_units(corpus: Corpus, scope: Scope | None = None, lines: int = 1) -> tuple[list[str], str | None]:
    """The steps that the dates can be shown in, finest first, and the one to start with.

    For a scope, that is the finest that leaves enough of its units in a bin for a band on each of its `lines`.
    """
    documents = scope.documents if scope else np.arange(len(corpus.documents))
    dated = documents[~np.isnan(_bin_numbers(corpus, "year")[documents])]
    bins = scope.unit_count(dated) / lines / (intervals.FEWEST_UNITS + 1) if scope else len(dated) / 2
    steps, fitting = [], []
    for step in STEPS:
        numbers = _bin_numbers(corpus, step)[dated]
        known = numbers[~np.isnan(numbers)]
        if len(known) and np.ptp(known) < MAX_BINS:
            steps.append(step)
            if len(known) >= 0.9 * len(dated) and np.ptp(known) < min(40, max(bins, 4)):
                fitting.append(step)
    return steps, next(iter(fitting or steps[-1:]), None)


def calendar(scope: Scope, step: str) -> Grouping:
    """A group for every calendar bin from the first date to the last, so that a gap stays a gap."""
    numbers = _bin_numbers(scope.result.corpus, step)
    dated = np.flatnonzero(~np.isnan(numbers))
    known = numbers[np.intersect1d(dated, scope.documents) if str(scope.subset) else dated]
    first, last = int(known.min()), int(known.max())
    labels = tuple(_bin_label(number, step) for number in range(first, last + 1))
    places = np.where((numbers >= first) & (numbers <= last), numbers - first, -1).astype(int)
    return Grouping(step, labels, places)


def by_date(result: Result, step: str) -> Trend:
    """The trend of all documents."""
    scope = Scope.of(result)
    return trends_by(scope, calendar(scope, step))[0]


def _years(corpus: Corpus) -> np.ndarray:
    """(D,) the middle of each document's day, month or year, in years."""
    years, months, days = (_bin_numbers(corpus, step) for step in ("year", "month", "day"))
    vague = np.where(np.isnan(months), years + 0.5, 1970 + (months + 0.5) / 12)
    return np.where(np.isnan(days), vague, 1970 + (days + 0.5) / 365.2425)


@dataclass(frozen=True, eq=False)
class Slopes:
    """Straight lines through the dated documents of S series: (S, K) changes in share for each `step`.

    With two series, `gap` is the first's slope less the second's, and `gap_q` its corrected p.
    """

    scope: Scope
    step: str
    names: list[str]
    members: list[np.ndarray]
    slope: Interval
    q: np.ndarray
    gap: Interval | None
    gap_q: np.ndarray | None

    def table(self) -> pd.DataFrame:
        rows, topics = np.indices(self.q.shape).reshape(2, -1)
        measures = dict(zip(("change", "low", "high", "p", "q"), (*self.slope[:4], self.q), strict=True))
        columns = {
            "topic": topics + 1,
            "label": np.array(self.scope.result.labels, object)[topics],
            "series": np.array(self.names, object)[rows],
            "per": self.step,
            **{name: values.ravel() for name, values in measures.items()},
            "units": np.array([self.scope.unit_count(each) for each in self.members])[rows],
        }
        if self.gap and self.gap_q is not None:
            columns["series_differ_q"] = self.gap_q[topics]
        return pd.DataFrame(columns)


def slopes(scope: Scope, second: Grouping | None = None) -> Slopes:
    """For each decade, year or month, as suits the span of the dates."""
    years = _years(scope.result.corpus)
    dated = {name: each[~np.isnan(years[each])] for name, each in series(scope, second).items()}
    span = np.nanmax(years[scope.documents]) - np.nanmin(years[scope.documents])
    step, length = ("decade", 10) if span >= 30 else ("year", 1) if span >= 2 else ("month", 1 / 12)
    lines = [intervals.slope(*scope.rows(each), years[each] / length) for each in dated.values()]
    slope = intervals.stacked([line.interval() for line in lines])
    gap = (lines[0] - lines[1]).interval() if len(lines) == 2 else None
    gap_q = intervals.corrected(gap.p) if gap else None
    return Slopes(scope, step, list(dated), list(dated.values()), slope, intervals.corrected(slope.p), gap, gap_q)


def trends_table(result: Result, trends: Sequence[Trend]) -> pd.DataFrame:
    """trends.csv: every topic in every group of every series."""
    return pd.concat([trend.table(result, range(result.topic_count)) for trend in trends], ignore_index=True)


def along_document(result: Result, document: int, stretches: int = 40) -> tuple[list[np.ndarray], np.ndarray]:
    """One work cut into runs of neighbouring passages, and each run's (K,) topic shares."""
    corpus = result.corpus
    passages = np.flatnonzero((corpus.passage_document == document) & (corpus.passage_lengths > 0))
    runs = np.array_split(passages, min(stretches, len(passages))) if len(passages) else []
    shares = [np.average(result.passage_shares[run], axis=0, weights=corpus.passage_lengths[run]) for run in runs]
    return runs, np.array(shares).reshape(len(runs), result.topic_count)


def stretches_table(corpus: Corpus, stretches: list[np.ndarray], shares: np.ndarray) -> pd.DataFrame:
    ends = [corpus.passage_positions[stretch[[0, -1]]] for stretch in stretches]
    topics = pd.DataFrame(shares, columns=[f"topic_{topic + 1}" for topic in range(shares.shape[1])])
    return pd.DataFrame(ends, columns=["first_passage", "last_passage"]).join(topics)
