"""Metadata that is added, corrected or binned after the fit, and the view of a corpus that applies it."""

import copy
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mixlda_core.corpus.records import Corpus
from mixlda_core.reading.metadata.iso_dates import cut_date, shown_year, shown_years
from mixlda_core.reading.metadata.numbers import column_numbers


@dataclass(frozen=True)
class Bins:
    """A new column, `name`, that cuts a column's numbers or years at ascending `edges`.

    An empty `column` stands for the documents' dates. `whole` says that only whole numbers occur.
    """

    name: str
    column: str
    edges: tuple[float, ...]
    whole: bool = True

    @property
    def labels(self) -> list[str]:
        """The bins' names, in order."""

        def span(low: float, high: float) -> str:
            if not self.whole:
                return f"{low:.12g} to under {high:.12g}"
            return f"{low:.12g}" if high - low == 1 else f"{low:.12g}–{high - 1:.12g}"

        if self.whole and not self.column:
            years = list(map(int, self.edges))
            periods = (shown_years(low, high - 1) for low, high in pairwise(years))
            return [f"before {shown_year(years[0] or 1)}", *periods, f"{shown_year(years[-1] or 1)} or later"]
        first, last = ("under", "or more") if self.column else ("before", "or later")
        spans = (span(*ends) for ends in pairwise(self.edges))
        return [f"{first} {self.edges[0]:.12g}", *spans, f"{self.edges[-1]:.12g} {last}"]

    def cut(self, values: Sequence[str]) -> list[str]:
        """Return the label of each of a whole column's values; empty for what is neither a number nor a date."""
        labels = self.labels
        numbers = column_numbers(values, years=True).of_cell
        return [labels[bisect_right(self.edges, numbers[value])] if value in numbers else "" for value in values]


@dataclass(frozen=True)
class MetadataEdits:
    """Metadata given after the fit: `cells` by column and document id, ISO `dates` by id, and binned columns."""

    cells: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    dates: Mapping[str, str] = field(default_factory=dict)
    bins: tuple[Bins, ...] = ()


def with_edits(corpus: Corpus, edits: MetadataEdits) -> Corpus:
    """Return the corpus with edited metadata and dates. Its texts and tokens are shared, not copied."""
    if edits == MetadataEdits():
        return corpus
    rows = [dict(document.metadata) for document in corpus.documents]
    dates = [edits.dates.get(document.id, document.date) for document in corpus.documents]
    for column, cells in edits.cells.items():
        for row, document in zip(rows, corpus.documents, strict=True):
            if document.id in cells:
                row[column] = cells[document.id]
    for bins in edits.bins:
        values = [row.get(bins.column, "") for row in rows] if bins.column else [cut_date(date, 1) for date in dates]
        for row, label in zip(rows, bins.cut(values), strict=True):
            row[bins.name] = label
    documents = tuple(
        replace(each, metadata=row, date=date, date_source=each.date_source if date == each.date else "a correction")
        for each, row, date in zip(corpus.documents, rows, dates, strict=True)
    )
    edited = copy.copy(corpus)
    object.__setattr__(edited, "collection", replace(corpus.collection, documents=documents))
    return edited
