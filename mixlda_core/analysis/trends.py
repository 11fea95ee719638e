"""Topic shares over time and across groups of documents. Every document with a token counts once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlda_core.corpus.records import Corpus
from mixlda_core.result import Result

#: Each calendar unit's length in years, or for the finer ones in the characters of an ISO date.
YEARS_IN = {"year": 1, "5 years": 5, "decade": 10, "25 years": 25, "century": 100}
UNITS = ("day", "month", *YEARS_IN)
MAX_BINS = 1500
MAX_GROUPS = 60
_RESAMPLES = 200
#: From this many documents on, resampling gives the normal interval, which is then used instead.
_MANY = 200


@dataclass(frozen=True, eq=False)
class Trend:
    """G groups of documents, with (G, K) mean shares and 95% bands from resampling whole documents.

    An empty group's shares are NaN, and so is the band of a group of one. `left_out` counts the documents
    that have tokens but no date or value to group them by.
    """

    labels: list[str]
    members: list[np.ndarray]
    shares: np.ndarray
    low: np.ndarray
    high: np.ndarray
    left_out: int

    def table(self, result: Result, topics: Sequence[int]) -> pd.DataFrame:
        labels = result.labels
        rows = [
            (
                label,
                len(members),
                topic + 1,
                labels[topic],
                *(a[group, topic] for a in (self.shares, self.low, self.high)),
            )
            for group, (label, members) in enumerate(zip(self.labels, self.members, strict=True))
            for topic in topics
        ]
        return pd.DataFrame(rows, columns=["group", "documents", "topic", "label", "share", "low", "high"])


def _summarise(result: Result, labels: list[str], groups: np.ndarray) -> Trend:
    """`groups` gives each document's place in `labels`, or -1."""
    shares = result.document_shares
    modelled = ~np.isnan(shares[:, 0])
    members = [np.flatnonzero(modelled & (groups == group)) for group in range(len(labels))]
    mean, low, high = np.full((3, len(labels), result.topic_count), np.nan)
    random = np.random.default_rng(0)
    for group, documents in enumerate(members):
        rows, count = shares[documents], len(documents)
        if count:
            mean[group] = rows.mean(axis=0)
        if count >= _MANY:
            margin = 1.96 * rows.std(axis=0) / np.sqrt(count)
            low[group], high[group] = np.maximum(mean[group] - margin, 0), mean[group] + margin
        elif count > 1:
            resampled = random.multinomial(count, np.full(count, 1 / count), _RESAMPLES) @ rows / count
            low[group], high[group] = np.quantile(resampled, [0.025, 0.975], axis=0)
    return Trend(labels, members, mean, low, high, int(np.sum(modelled & (groups < 0))))


def _bin_numbers(corpus: Corpus, unit: str) -> np.ndarray:
    """Each document's bin on an endless calendar; NaN if its date is missing or too vague for the unit."""
    needed, code = {"day": (10, "D"), "month": (7, "M")}.get(unit, (4, "Y"))
    dates = np.array([d.date[:needed] if len(d.date) >= needed else "NaT" for d in corpus.documents], f"M8[{code}]")
    numbers = np.where(np.isnat(dates), np.nan, dates.astype(np.int64))
    return (numbers + 1970) // YEARS_IN[unit] if unit in YEARS_IN else numbers


def _bin_label(number: int, unit: str) -> str:
    if unit not in YEARS_IN:
        return str(np.datetime64(number, "D" if unit == "day" else "M"))
    years = YEARS_IN[unit]
    return str(number) if years == 1 else f"{number * years}–{(number + 1) * years - 1}"


def calendar_units(corpus: Corpus) -> tuple[list[str], str | None]:
    """The units that these dates can be shown in, finest first, and the one to start with."""
    dated = sum(bool(document.date) for document in corpus.documents)
    units, fitting = [], []
    for unit in UNITS:
        numbers = _bin_numbers(corpus, unit)
        known = numbers[~np.isnan(numbers)]
        if len(known) and np.ptp(known) < MAX_BINS:
            units.append(unit)
            if len(known) >= 0.9 * dated and np.ptp(known) < min(40, max(dated / 2, 4)):
                fitting.append(unit)
    return units, next(iter(fitting or units[-1:]), None)


def by_date(result: Result, unit: str) -> Trend:
    """A group for every calendar bin from the first date to the last, so that a gap stays a gap."""

    def work() -> Trend:
        numbers = _bin_numbers(result.corpus, unit)
        first, last = int(np.nanmin(numbers)), int(np.nanmax(numbers))
        labels = [_bin_label(number, unit) for number in range(first, last + 1)]
        return _summarise(result, labels, np.nan_to_num(numbers - first, nan=-1))

    return result.remember(("by date", unit), work)


def category_columns(corpus: Corpus) -> list[str]:
    """The metadata that tells documents apart, those with few values first."""
    values: dict[str, set[str]] = {}
    for document in corpus.documents:
        for column, value in document.metadata.items():
            values.setdefault(column, set()).add(value.strip())
    return sorted((column for column, seen in values.items() if len(seen - {""}) > 1), key=lambda c: len(values[c]))


def by_category(result: Result, column: str | None) -> Trend:
    """A group for each value of a metadata column, or for each document; the rarest values share one group."""

    def work() -> Trend:
        documents = result.corpus.documents
        values = [d.metadata.get(column, "").strip() if column else d.id for d in documents]
        ranked = [value for value, _ in Counter(filter(None, values)).most_common()]
        kept = set(ranked[:MAX_GROUPS])
        labels = [value for value in dict.fromkeys(values) if value in kept]
        places = {value: place for place, value in enumerate(labels)} | {"": -1}
        groups = np.array([places.get(value, len(labels)) for value in values])
        rest = [f"{len(ranked) - len(kept):,} others"] if len(ranked) > len(kept) else []
        return _summarise(result, labels + rest, groups)

    return result.remember(("by category", column), work)


def along_document(result: Result, document: int, stretches: int = 40) -> tuple[list[np.ndarray], np.ndarray]:
    """One work cut into runs of neighbouring passages, and each run's (K,) topic shares."""
    corpus = result.corpus
    passages = np.flatnonzero((corpus.passage_document == document) & (corpus.passage_lengths > 0))
    runs = np.array_split(passages, min(stretches, len(passages))) if len(passages) else []
    shares = [np.average(result.passage_shares[run], axis=0, weights=corpus.passage_lengths[run]) for run in runs]
    return runs, np.array(shares).reshape(len(runs), result.topic_count)
