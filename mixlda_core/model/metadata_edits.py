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
class Edit:
    """One thing that the user did to the metadata: `cells` by column and document id, ISO `dates` by id, or `bins`."""

    description: str
    cells: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    dates: Mapping[str, str] = field(default_factory=dict)
    bins: Bins | None = None


@dataclass(frozen=True)
class MetadataEdits:
    """The edits `made` after the fit, in order. A later one covers an earlier one, but does not erase it."""

    made: tuple[Edit, ...] = ()

    def then(self, edit: Edit) -> "MetadataEdits":
        """Add an edit."""
        return MetadataEdits((*self.made, edit))

    def without(self, edit: Edit) -> "MetadataEdits":
        """Undo one edit, and no other. Of several that are alike, it is the latest."""
        places = [place for place, each in enumerate(self.made) if each == edit]
        return MetadataEdits(tuple(each for place, each in enumerate(self.made) if place not in places[-1:]))

    @property
    def bins(self) -> tuple[Bins, ...]:
        """The binned columns in force: not those whose name later bins or cells have taken."""
        by_name: dict[str, Bins] = {}
        for edit in self.made:
            by_name = {name: bins for name, bins in by_name.items() if name not in edit.cells}
            if edit.bins:
                by_name[edit.bins.name] = edit.bins
        return tuple(by_name.values())


def with_edits(corpus: Corpus, edits: MetadataEdits) -> Corpus:
    """Return the corpus with edited metadata and dates. Its texts and tokens are shared, not copied."""
    if not edits.made:
        return corpus
    rows = [dict(document.metadata) for document in corpus.documents]
    dates = [document.date for document in corpus.documents]
    places = {document.id: place for place, document in enumerate(corpus.documents)}
    for edit in edits.made:
        for name in edit.dates.keys() & places.keys():
            dates[places[name]] = edit.dates[name]
        for column, cells in edit.cells.items():
            for name in cells.keys() & places.keys():
                rows[places[name]][column] = cells[name]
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
