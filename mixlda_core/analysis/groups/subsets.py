"""The documents that a question is about, and the units that they belong to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.columns import cached, grouping, value_counts
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.units import SOURCE_WORK, Units, document_units
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import date_columns
from mixlda_core.reading.samples import ADDRESS_COLUMN
from mixlda_core.reading.tables.table import match_name
from mixlda_core.support.errors import InputError

Where = str | Iterable[str] | Mapping[str, object]
#: Columns that usually say which documents belong together.
UNIT_NAMES = (
    SOURCE_WORK,
    "book",
    "novel",
    "play",
    "title",
    "author",
    "writer",
    "creator",
    "speaker",
    "president",
    "issue",
    ADDRESS_COLUMN,
)


@dataclass(frozen=True)
class Subset:
    """Documents with one of the `values` of each column, dated `since` to `until` (ISO, inclusive), and long enough."""

    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    since: str = ""
    until: str = ""
    least_tokens: int = 0

    def __str__(self) -> str:
        """In words; empty for all documents."""
        parts = [f"{column} is {' or '.join(values)}" for column, values in self.values.items()]
        if self.since and self.until:
            parts.append(f"dated {self.since} to {self.until}")
        elif self.since or self.until:
            parts.append(f"dated {self.since} or later" if self.since else f"dated {self.until} or earlier")
        if self.least_tokens:
            parts.append(f"at least {self.least_tokens:,} tokens")
        return "; ".join(parts)

    def holds(self, result: Result) -> np.ndarray:
        """(D,) whether each document is in it. A vague date is in it only if the whole year or month is."""
        corpus = result.corpus
        inside = np.diff(corpus.document_offsets) >= self.least_tokens
        for column, values in self.values.items():
            groups = grouping(result, column)
            inside &= np.isin(groups.of_document, [groups.find(value) for value in values])
        if self.since or self.until:
            dates = cached(corpus, "dates", lambda: np.array([each.date for each in corpus.documents], "U10"))
            for date in np.unique(dates).tolist():
                last = "-12-31"[len(date) - 4 :]
                early = date + "-01-01"[len(date) - 4 :] < self.since
                if not date or early or (self.until and date + last > self.until + "-99"):
                    inside &= dates != date
        return inside


def checked_date(written: str) -> str:
    if written.strip() and not parse_date(written.strip()):
        raise InputError(f"'{written}' is not a date. Write it as 1848, 1848-12 or 1848-12-03.")
    return parse_date(written.strip())


def parse_subset(result: Result, where: Where) -> Subset:
    """From conditions such as "genre=Comedy" or "date=1800..1850". Values of one column are alternatives.

    A year or month stands for every date in it.
    """
    if isinstance(where, Mapping):
        lists = {name: each if isinstance(each, list | tuple | set) else [each] for name, each in where.items()}
        pairs = [(name, "=", str(value)) for name, values in lists.items() for value in values]
    else:
        pairs = [condition.partition("=") for condition in ([where] if isinstance(where, str) else where)]
    subset = Subset()
    for typed, sign, value in pairs:
        if not typed.strip() or not value.strip():
            raise InputError(f"Write a condition as COLUMN=VALUE, such as genre=Comedy, not '{typed}{sign}{value}'.")
        if ".." in value and date_columns([typed.strip()]):
            since, _, until = value.partition("..")
            subset = replace(subset, since=checked_date(since), until=checked_date(until))
            continue
        groups = grouping(result, typed.strip())
        period = parse_date(value.strip()) if date_columns([groups.column]) else ""
        within = [label for label in groups.labels if parse_date(label).startswith(period)] if period else []
        values = (*subset.values.get(groups.column, ()), *(within or [groups.labels[groups.find(value)]]))
        subset = replace(subset, values={**subset.values, groups.column: tuple(dict.fromkeys(values))})
    return subset


def units_by(corpus: Corpus, column: str | None) -> Units:
    """Group the documents by a column; with None, by the works or addresses that they were cut from."""

    def work() -> Units:
        units = document_units(corpus.documents, column)
        if column is None and not units.column and ADDRESS_COLUMN in value_counts(corpus):
            return document_units(corpus.documents, ADDRESS_COLUMN)
        return units

    return cached(corpus, ("units", column), work)


def project_units(result: Result) -> Units:
    """By the project's choice, or else by the one made at fitting. A column that has since gone counts for nothing."""
    corpus = result.corpus
    chosen = (each for each in (result.annotations.unit, corpus.options.unit) if each is not None)
    column = next((each for each in chosen if not each or match_name(each, value_counts(corpus))), None)
    return units_by(corpus, column)


@dataclass(frozen=True, eq=False)
class Scope:
    """A model, its units, and the `documents` of a subset that have any token."""

    result: Result
    units: Units
    subset: Subset
    documents: np.ndarray

    @classmethod
    def of(cls, result: Result, subset: Subset | None = None) -> "Scope":
        subset = subset or Subset()
        documents = np.flatnonzero(subset.holds(result) & (np.diff(result.corpus.document_offsets) > 0))
        if not len(documents):
            raise InputError(f"No document with any modelled word is in this subset: {subset}.")
        return cls(result, project_units(result), subset, documents)

    def rows(self, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The shares and units of some documents, as `intervals` takes them."""
        return self.result.document_shares[documents], self.units.of_document[documents]

    def mean(self, documents: np.ndarray) -> intervals.Estimate:
        return intervals.mean(*self.rows(documents))

    def unit_count(self, documents: np.ndarray) -> int:
        return len(np.unique(self.units.of_document[documents]))

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table that leaves the app says which subset it is about."""
        return table.assign(subset=str(self.subset)) if str(self.subset) else table

    @property
    def noun(self) -> str:
        """What a unit is called."""
        column = self.units.column
        return column.lower() if column.lower() in UNIT_NAMES else f"“{column}” unit" if column else "document"

    @property
    def extent(self) -> str:
        """How many documents and units there are, and in which subset."""
        documents = f"{len(self.documents):,} document{'' if len(self.documents) == 1 else 's'}"
        units = f" in {self.counted(self.unit_count(self.documents))}" if self.units.column else ""
        return documents + units + f" (subset: {self.subset})" * bool(str(self.subset))

    def counted(self, units: int) -> str:
        return f"{units:,} {self.noun}{'' if units == 1 else 's'}"
