"""Metadata columns as groups of documents."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.units import SOURCE_WORK, Units, find_column, metadata_columns, spelling_key
from mixlda_core.model.metadata_edits import Bins, plain_number
from mixlda_core.model.result import Result
from mixlda_core.reading.files import natural_key
from mixlda_core.reading.records import Collection
from mixlda_core.reading.tables.table import listed, match_name
from mixlda_core.support.errors import InputError

Found = TypeVar("Found")
_CACHE: WeakKeyDictionary[Collection, dict[Hashable, Any]] = WeakKeyDictionary()


def cached(corpus: Corpus, key: Hashable, work: Callable[[], Found]) -> Found:
    """Work something out from the documents once. `Result.remember` would outlast a change of their metadata."""
    memory = _CACHE.setdefault(corpus.collection, {})
    if key not in memory:
        memory[key] = work()
    return memory[key]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups in a sensible order, and each document's place among them, or -1.

    `merged` holds the spellings of each group that has several.
    """

    column: str
    labels: tuple[str, ...]
    of_document: np.ndarray
    merged: tuple[tuple[str, ...], ...] = ()

    def find(self, typed: str) -> int:
        keys = [spelling_key(label) for label in self.labels]
        if spelling_key(typed) not in keys:
            raise InputError(f"No document has '{typed}' as its {self.column}. There are: {listed(self.labels, 12)}.")
        return keys.index(spelling_key(typed))

    def members(self, documents: np.ndarray) -> list[np.ndarray]:
        """Those of `documents` in each group."""
        groups = self.of_document[documents]
        order = np.argsort(groups, kind="stable")
        return np.split(documents[order], groups[order].searchsorted(np.arange(len(self.labels))))[1:]

    def among(self, documents: np.ndarray) -> "Grouping":
        """Only these documents, and only the groups that they are in."""
        groups = self.of_document[documents]
        present = np.unique(groups[groups >= 0])
        places = np.full(len(self.of_document), -1)
        places[documents] = np.where(groups >= 0, present.searchsorted(groups), -1)
        return Grouping(self.column, tuple(self.labels[group] for group in present), places, self.merged)


def grouping(result: Result, column: str) -> Grouping:
    """By a column as the user types it; with "", a group for each document."""
    documents = result.corpus.documents

    def work() -> Grouping:
        if not column:
            return Grouping("document", tuple(each.id for each in documents), np.arange(len(documents)))
        name = find_column(documents, column)
        values = [each.metadata.get(name, "").strip() for each in documents]
        spellings: dict[str, list[str]] = {}
        for value, _ in Counter(filter(None, values)).most_common():
            spellings.setdefault(spelling_key(value), []).append(value)
        same = {each[0]: each for each in spellings.values()}
        labels = _in_order(list(same), [bins.labels for bins in result.annotations.edits.bins if bins.name == name])
        places = {value: place for place, label in enumerate(labels) for value in same[label]}
        merged = tuple(tuple(each) for each in same.values() if len(each) > 1)
        return Grouping(name, tuple(labels), np.array([places.get(value, -1) for value in values]), merged)

    return cached(result.corpus, ("grouping", column), work)


def before_and_after(corpus: Corpus, year: int) -> Grouping:
    bins = Bins("date", "", (year,))
    places = {label: place for place, label in enumerate(bins.labels)}
    labels = bins.cut([each.date[:4] for each in corpus.documents])
    return Grouping(bins.name, tuple(places), np.array([places.get(label, -1) for label in labels]))


def _in_order(labels: list[str], bins: list[list[str]]) -> list[str]:
    if bins and set(labels) <= set(bins[0]):
        return sorted(labels, key=bins[0].index)
    if all(plain_number(label) is not None for label in labels):
        return sorted(labels, key=lambda label: plain_number(label) or 0)
    return sorted(labels, key=lambda label: natural_key(unicodedata.normalize("NFKD", label)))


def value_counts(corpus: Corpus) -> dict[str, int]:
    """Every metadata column, and how many values it has."""

    def work() -> dict[str, int]:
        table = pd.DataFrame([dict(each.metadata) for each in corpus.documents], dtype=object)
        columns = metadata_columns(corpus.documents)
        return {name: len(set(map(spelling_key, table[name].dropna().unique())) - {""}) for name in columns}

    return cached(corpus, "value counts", work)


def category_columns(corpus: Corpus) -> list[str]:
    """The columns that tell documents apart, those with few values first."""
    counts = value_counts(corpus)
    return sorted((column for column, count in counts.items() if count > 1), key=counts.__getitem__)


def unit_name(corpus: Corpus, units: Units, document: int) -> str:
    """What to call a document's unit. A work is known by its file's name, and its title says more."""
    metadata, name = corpus.documents[document].metadata, units.names[units.of_document[document]]
    if units.column == SOURCE_WORK:
        return metadata.get("collection") or (_shared_title(corpus, units, document) or name)
    return name if units.column or "speaker" in metadata else _title(corpus, document) or name


def _title(corpus: Corpus, document: int) -> str:
    column = cached(corpus, "title column", lambda: match_name("title", value_counts(corpus)) or "")
    return corpus.documents[document].metadata.get(column, "")


def _shared_title(corpus: Corpus, units: Units, document: int) -> str:
    """The speakers of a play bear its title, but the articles of an issue have their own."""

    def work() -> list[set[str]]:
        titles: list[set[str]] = [set() for _ in units.names]
        for each, unit in enumerate(units.of_document.tolist()):
            titles[unit].add(_title(corpus, each))
        return titles

    titles = cached(corpus, ("titles", units.column), work)[units.of_document[document]]
    return next(iter(titles)) if len(titles) == 1 else ""
