"""What a scholar adds to a project after the fit. It is about the documents, so all of a project's models share it."""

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


@dataclass(frozen=True)
class Quotation:
    """`words` that began at `start` in a document's text in one language.

    A later step may read the files in another way, or leave one out, so it holds its words and the `citation` that
    they had. `topic` is the name of the topic that it was kept for.
    """

    document: str
    start: int
    words: str
    language: int = 0
    topic: str = field(default="", compare=False)
    citation: str = field(default="", compare=False)


@dataclass(frozen=True)
class KeptFigure:
    """A chart as it stood when it was kept, so that no later model changes it. `table` is its data as CSV."""

    name: str
    caption: str
    svg: str
    table: str


@dataclass(frozen=True)
class Annotations:
    """`unit` is the column by which documents belong together: "" for none, and None for the corpus's own choice."""

    unit: str | None = None
    edits: MetadataEdits = field(default_factory=MetadataEdits)
    quotations: tuple[Quotation, ...] = ()
    figures: tuple[KeptFigure, ...] = ()

    def with_quotation(self, new: Quotation | None, old: Quotation | None = None) -> "Annotations":
        """Add one, remove one, or put one in the place of another."""
        kept = [new if each == old else each for each in self.quotations] + [new] * (old is None)
        return replace(self, quotations=tuple(dict.fromkeys(filter(None, kept))))

    def with_figure(self, new: KeptFigure) -> "Annotations":
        """It replaces one that shows the same. No two drawings are the same to the byte."""
        others = (each for each in self.figures if replace(each, svg=new.svg) != new)
        return replace(self, figures=(*others, new))

    def without_figure(self, old: KeptFigure) -> "Annotations":
        return replace(self, figures=tuple(each for each in self.figures if each != old))


def amended(corpus: Corpus, edits: MetadataEdits) -> Corpus:
    """The corpus with amended metadata and dates. Its texts and tokens are shared, not copied."""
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
    twin = copy.copy(corpus)
    object.__setattr__(twin, "collection", replace(corpus.collection, documents=documents))
    return twin
