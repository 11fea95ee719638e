"""Metadata that is added, corrected or binned after the fit, and the view of a corpus that applies it."""

import copy
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mixlda_core.corpus.records import Corpus
from mixlda_core.reading.metadata.dates import parse_date

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?")


def plain_number(written: str) -> float | None:
    """A number as people type it: 1200, 1,200, 2.5 or 2,5."""
    written = written.strip()
    written = written.replace(",", "") if _THOUSANDS.fullmatch(written) else written
    return float(written.replace(",", ".")) if _NUMBER.fullmatch(written) else None


def number_or_year(written: str) -> float | None:
    number = plain_number(written)
    return float(date[:4]) if number is None and (date := parse_date(written)) else number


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
        def span(low: float, high: float) -> str:
            if not self.whole:
                return f"{low:.12g} to under {high:.12g}"
            return f"{low:.12g}" if high - low == 1 else f"{low:.12g}–{high - 1:.12g}"

        first, last = ("under", "or more") if self.column else ("before", "or later")
        spans = (span(*ends) for ends in pairwise(self.edges))
        return [f"{first} {self.edges[0]:.12g}", *spans, f"{self.edges[-1]:.12g} {last}"]

    def cut(self, values: Sequence[str]) -> list[str]:
        """Each value's label; empty for what is neither a number nor a date."""
        labels, numbers = self.labels, {value: number_or_year(value) for value in set(values)}
        found = {value: "" if n is None else labels[bisect_right(self.edges, n)] for value, n in numbers.items()}
        return [found[value] for value in values]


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
        values = [row.get(bins.column, "") for row in rows] if bins.column else [date[:4] for date in dates]
        for row, label in zip(rows, bins.cut(values), strict=True):
            row[bins.name] = label
    documents = tuple(
        replace(each, metadata=row, date=date, date_source=each.date_source if date == each.date else "a correction")
        for each, row, date in zip(corpus.documents, rows, dates, strict=True)
    )
    edited = copy.copy(corpus)
    object.__setattr__(edited, "collection", replace(corpus.collection, documents=documents))
    return edited
