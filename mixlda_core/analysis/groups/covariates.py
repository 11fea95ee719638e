"""Metadata columns as numbers that a regression can hold constant."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.analysis.groups.columns import Grouping, cached, column_cells, grouping, period_named, value_counts
from mixlda_core.analysis.groups.dates import in_years
from mixlda_core.corpus.units import find_column
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import date_columns
from mixlda_core.reading.metadata.iso_dates import year_of
from mixlda_core.reading.metadata.numbers import column_numbers, guess_notice
from mixlda_core.reading.tables.table import column_key, match_name

#: The name of the documents' dates, wherever they came from.
DATE = "date"
#: A column with no more distinct numbers than this holds codes or grades, each of which has a level of its own.
_MOST_CODES = 8


@dataclass(frozen=True, eq=False)
class Covariate:
    """A column to hold constant: (D,) `numbers` along a straight line, or else `groups` that each have their own level.

    `notice` says so if the reading of its numbers is a guess.
    """

    column: str
    numbers: np.ndarray | None = None
    groups: Grouping | None = None
    notice: str = ""

    def known(self, documents: np.ndarray) -> np.ndarray:
        """Return whether each of some documents has a value."""
        if self.numbers is not None:
            return ~np.isnan(self.numbers[documents])
        return np.isin(documents, self.groups.placed if self.groups else [])

    def levels(self, documents: np.ndarray) -> int:
        """Return how many columns `matrix` takes for the values of these documents."""
        return len(self.groups.among(documents).labels) if self.groups else 1

    def matrix(self, documents: np.ndarray) -> np.ndarray:
        """Return (n, P) numbers for some ascending documents. Those with no value form a level of their own."""
        unknown = ~self.known(documents)
        if self.numbers is not None:
            return np.column_stack([np.nan_to_num(self.numbers[documents]), unknown])
        assert self.groups
        groups = self.groups.among(documents)
        marks = np.zeros((len(documents), len(groups.labels)))
        marks[documents.searchsorted(groups.documents), groups.places] = 1
        return np.column_stack([marks, unknown])


def covariate(result: Result, typed: str) -> Covariate:
    """Read a column as the user types it. "date", "decade" and "century" come from the documents' dates."""
    corpus = result.corpus

    def work() -> Covariate:
        if column_key(typed) == DATE and any(each.date for each in corpus.documents):
            return Covariate(DATE, in_years(corpus))
        name = period_named(corpus, typed) or find_column(corpus.documents, typed)
        groups = grouping(result, name)
        is_binned = name not in value_counts(corpus) or any(name == each.name for each in result.annotations.edits.bins)
        if is_binned or len(groups.labels) <= _MOST_CODES or groups.overlaps:
            return Covariate(name, groups=groups)
        cells = column_cells(corpus, name)
        read = column_numbers(cells, years=bool(date_columns([name])))
        numbers = np.array([read.of_cell.get(cell, np.nan) for cell in cells])
        # A few cells such as "unknown" do not make categories of a column of numbers.
        if np.sum(~np.isnan(numbers)) < 0.8 * len(groups.placed):
            return Covariate(name, groups=groups)
        notice = guess_notice(name, read.ambiguous, read.of_cell[read.ambiguous]) if read.ambiguous else ""
        return Covariate(name, numbers, notice=notice)

    return cached(corpus, ("covariate", typed), work)


def source_column(result: Result, column: str) -> str:
    """Return the column that this one was cut from, or else itself. For all that restate the dates it is `DATE`."""
    corpus = result.corpus
    if bins := next((each for each in result.annotations.edits.bins if each.name == column), None):
        column = bins.column or DATE
    if column == DATE or period_named(corpus, column):
        return DATE
    if match_name(column, ("period", "era", "epoch", "time slot", "decade", "century")):
        return DATE

    def restates_dates() -> bool:
        pairs = [(each.metadata[column], each.date) for each in corpus.documents if each.metadata.get(column)]
        pairs = pairs[:: len(pairs) // 50 + 1]
        agreeing = sum(bool(date) and year_of(parse_date(cell)) == year_of(date) for cell, date in pairs)
        return 2 * agreeing > len(pairs)

    return DATE if cached(corpus, ("restates dates", column), restates_dates) else column
