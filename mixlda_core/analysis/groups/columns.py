"""Metadata columns as groups of documents."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.units import SOURCE_WORK, Units, find_column, metadata_columns, spelling_key
from mixlda_core.model.metadata_edits import Bins
from mixlda_core.model.result import Result
from mixlda_core.reading.files import natural_key
from mixlda_core.reading.metadata.cells import cell_values
from mixlda_core.reading.metadata.iso_dates import shown_years, year_of
from mixlda_core.reading.metadata.numbers import column_numbers
from mixlda_core.reading.records import Collection
from mixlda_core.reading.tables.table import listed, match_name
from mixlda_core.support.errors import InputError

#: Dated documents can be grouped by these as by any column. Each has its length in years.
PERIODS = {"decade": 10, "century": 100}
Found = TypeVar("Found")
_CACHE: WeakKeyDictionary[Collection, dict[Hashable, Any]] = WeakKeyDictionary()


def cached(corpus: Corpus, key: Hashable, work: Callable[[], Found]) -> Found:
    """Work something out from the documents once. `Result.cached` would outlast a change of their metadata."""
    memory = _CACHE.setdefault(corpus.collection, {})
    if key not in memory:
        memory[key] = work()
    return memory[key]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups in a sensible order, and who is in them. A document may be in none, or in several.

    Attributes:
        documents, places: (M,) each membership's document, ascending, and its group's place among the `labels`.
        merged: The spellings of each group that has several.
        missing_codes: The cells, such as NA, that were read as empty.
    """

    column: str
    labels: tuple[str, ...]
    documents: np.ndarray
    places: np.ndarray
    merged: tuple[tuple[str, ...], ...] = ()
    missing_codes: tuple[str, ...] = ()

    @classmethod
    def of(cls, column: str, labels: Sequence[str], of_document: np.ndarray) -> "Grouping":
        """Make groups from each document's one place among the labels, or -1."""
        documents = np.flatnonzero(of_document >= 0)
        return cls(column, tuple(labels), documents, of_document[documents])

    @cached_property
    def placed(self) -> np.ndarray:
        """The documents that are in any group."""
        return np.unique(self.documents)

    @property
    def overlaps(self) -> bool:
        """Whether a document is in several groups."""
        return len(self.placed) < len(self.documents)

    def find(self, typed: str) -> int:
        """Return the place of the group that the user means. 1790, 1790s and 1790-1799 all name a decade."""
        keys = [spelling_key(label).replace("–", "-") for label in self.labels]
        key = spelling_key(typed).replace("–", "-")
        if key not in keys and self.column in PERIODS:
            key = next((each for each in keys if each.startswith(f"{key.removesuffix('s')}-")), key)
        if key not in keys:
            raise InputError(f"No document has '{typed}' as its {self.column}. There are: {listed(self.labels, 12)}.")
        return keys.index(key)

    def group(self, place: int) -> np.ndarray:
        """Return the documents of one group."""
        return self.documents[self.places == place]

    def members(self, documents: np.ndarray) -> list[np.ndarray]:
        """Return those of `documents` that are in each group."""
        chosen = np.flatnonzero(np.isin(self.documents, documents))
        chosen = chosen[np.argsort(self.places[chosen], kind="stable")]
        return np.split(self.documents[chosen], self.places[chosen].searchsorted(np.arange(len(self.labels))))[1:]

    def among(self, documents: np.ndarray) -> "Grouping":
        """Keep only these documents, and only the groups that they are in."""
        chosen = np.isin(self.documents, documents)
        present, places = np.unique(self.places[chosen], return_inverse=True)
        labels = tuple(self.labels[place] for place in present)
        return replace(self, labels=labels, documents=self.documents[chosen], places=places)


def column_cells(corpus: Corpus, column: str) -> list[str]:
    """Return each document's cell in a column, stripped."""
    return [each.metadata.get(column, "").strip() for each in corpus.documents]


def period_named(corpus: Corpus, typed: str) -> str | None:
    """Return "decade" or "century" if that is what was typed, and the metadata has no such column."""
    period = match_name(typed, PERIODS)
    return None if not period or match_name(typed, value_counts(corpus)) else period


def grouping(result: Result, column: str) -> Grouping:
    """Group the documents by a column as the user types it, or by decade or century. With "", each is a group."""
    corpus = result.corpus

    def work() -> Grouping:
        if not column:
            return Grouping.of("document", [each.id for each in corpus.documents], np.arange(len(corpus.documents)))
        if period := period_named(corpus, column):
            return _by_period(corpus, period)
        name = find_column(corpus.documents, column)
        bins = next((each for each in result.annotations.edits.bins if each.name == name), None)
        return _by_cells(name, column_cells(corpus, name), bins)

    return cached(corpus, ("grouping", column), work)


def _by_cells(column: str, cells: Sequence[str], bins: Bins | None) -> Grouping:
    values_in = cell_values(cells)
    spellings: dict[str, list[str]] = {}
    for value, _ in Counter(value for cell in cells for value in values_in[cell]).most_common():
        spellings.setdefault(spelling_key(value), []).append(value)
    by_label = {each[0]: each for each in spellings.values()}
    labels = _in_order(list(by_label), bins)
    place_of = {value: place for place, label in enumerate(labels) for value in by_label[label]}
    places_in = {cell: sorted({place_of[value] for value in values}) for cell, values in values_in.items()}
    pairs = [(document, place) for document, cell in enumerate(cells) for place in places_in[cell]]
    documents, places = np.array(pairs, int).reshape(-1, 2).T
    merged = tuple(tuple(each) for each in by_label.values() if len(each) > 1)
    codes = tuple(sorted(cell for cell, values in values_in.items() if cell and not values))
    return Grouping(column, tuple(labels), documents, places, merged, codes)


def _in_order(labels: list[str], bins: Bins | None) -> list[str]:
    if bins and set(labels) <= set(bins.labels):
        return sorted(labels, key=bins.labels.index)
    if all(any(map(str.isdigit, label)) for label in labels):
        numbers = column_numbers(labels).of_cell
        if len(numbers) == len(labels):
            return sorted(labels, key=numbers.__getitem__)
    return sorted(labels, key=lambda label: natural_key(unicodedata.normalize("NFKD", label)))


def _by_period(corpus: Corpus, period: str) -> Grouping:
    length = PERIODS[period]
    dated = np.flatnonzero([bool(each.date) for each in corpus.documents])
    if not len(dated):
        raise InputError(f"No document has a date, so none has a {period}.")
    years = np.array([year_of(corpus.documents[each].date) for each in dated])
    firsts, places = np.unique(years // length * length, return_inverse=True)
    return Grouping(period, tuple(shown_years(first, first + length - 1) for first in firsts), dated, places)


def before_and_after(corpus: Corpus, year: int) -> Grouping:
    """Group the dated documents into those before a year and the others."""
    places = [int(year_of(each.date) >= year) if each.date else -1 for each in corpus.documents]
    return Grouping.of("date", Bins("date", "", (year,)).labels, np.array(places))


def value_counts(corpus: Corpus) -> dict[str, int]:
    """Return every metadata column, and how many values it has."""

    def count(column: str) -> int:
        values_in = cell_values(column_cells(corpus, column))
        return len({spelling_key(value) for values in values_in.values() for value in values})

    return cached(corpus, "value counts", lambda: {each: count(each) for each in metadata_columns(corpus.documents)})


def category_columns(corpus: Corpus) -> list[str]:
    """Return the columns that tell documents apart, those with few values first."""
    counts = value_counts(corpus)
    return sorted((column for column, count in counts.items() if count > 1), key=counts.__getitem__)


def group_columns(corpus: Corpus) -> list[str]:
    """Return what documents can be grouped by: the category columns, and decade and century if the dates span them."""
    years = cached(corpus, "distinct years", lambda: {year_of(each.date) for each in corpus.documents if each.date})
    spanned = [period for period, length in PERIODS.items() if len({year // length for year in years}) > 1]
    return category_columns(corpus) + [period for period in spanned if period_named(corpus, period)]


def unit_name(corpus: Corpus, units: Units, document: int) -> str:
    """Return what to call a document's unit. A work is known by its file's name, and its title says more."""
    metadata = corpus.documents[document].metadata
    name = units.names[units.of_document[document]]
    if units.column == SOURCE_WORK:
        return metadata.get("collection") or _shared_title(corpus, units, document) or name
    return name if units.column or "speaker" in metadata else _title(corpus, document) or name


def _title(corpus: Corpus, document: int) -> str:
    column = cached(corpus, "title column", lambda: match_name("title", value_counts(corpus)) or "")
    return corpus.documents[document].metadata.get(column, "")


def _shared_title(corpus: Corpus, units: Units, document: int) -> str:
    """The speakers of a play bear its title, but the articles of an issue have their own."""

    def work() -> dict[str, set[str]]:
        titles: dict[str, set[str]] = {}
        for each, cell in enumerate(column_cells(corpus, units.column)):
            titles.setdefault(cell, set()).add(_title(corpus, each))
        return titles

    cell = corpus.documents[document].metadata.get(units.column, "").strip()
    titles = cached(corpus, ("titles", units.column), work)[cell] if cell else {_title(corpus, document)}
    return next(iter(titles)) if len(titles) == 1 else ""
