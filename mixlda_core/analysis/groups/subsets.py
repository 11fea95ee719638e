"""The documents that a question is about, and the units that they belong to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups import bands
from mixlda_core.analysis.groups.columns import cached, grouping, value_counts
from mixlda_core.analysis.groups.covariates import Covariate, covariate
from mixlda_core.analysis.groups.designs import Design
from mixlda_core.analysis.groups.measures import Measure, topic_measure
from mixlda_core.analysis.groups.regression import Sample, Term
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.units import SOURCE_WORK, Units, document_units
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import date_columns
from mixlda_core.reading.metadata.iso_dates import is_between, shown_date
from mixlda_core.reading.samples import ADDRESS_COLUMN
from mixlda_core.reading.tables.table import column_key, match_name
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import plural

Where = str | Iterable[str] | Mapping[str, object]
#: The keys of columns that usually say which documents belong together, and what such a unit is called.
NATURAL_UNITS = {
    **{name: name for name in (SOURCE_WORK, "book", "novel", "play", "interview", "title", "issue", "folder")},
    **{name: name for name in ("author", "writer", "creator", "poet", "playwright", "speaker", "president", "sender")},
    **{name: name for name in (ADDRESS_COLUMN, "respondent", "participant", "interviewee", "user")},
    **dict.fromkeys(("authors", "authorname", "authorid", "autor", "auteur", "autore", "verfasser"), "author"),
    **dict.fromkeys(("username", "userid", "screenname"), "user"),
}
#: The most values that the columns held constant may have between them.
MOST_HELD = 300


@dataclass(frozen=True)
class Subset:
    """Documents with one of the `values` of each column, dated `since` to `until` (ISO, inclusive), and long enough."""

    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    since: str = ""
    until: str = ""
    least_tokens: int = 0

    def __str__(self) -> str:
        """Say it in words; empty for all documents."""
        parts = [f"{column} is {' or '.join(values)}" for column, values in self.values.items()]
        since, until = shown_date(self.since), shown_date(self.until)
        if since and until:
            parts.append(f"dated {since} to {until}")
        elif since or until:
            parts.append(f"dated {since} or later" if since else f"dated {until} or earlier")
        if self.least_tokens:
            parts.append(f"at least {self.least_tokens:,} tokens")
        return "; ".join(parts)

    def holds(self, result: Result) -> np.ndarray:
        """Return whether each document is in it. A vague date is in it only if the whole year or month is."""
        corpus = result.corpus
        inside = np.diff(corpus.document_offsets) >= self.least_tokens
        for column, values in self.values.items():
            groups = grouping(result, column)
            chosen = groups.documents[np.isin(groups.places, [groups.find(value) for value in values])]
            inside &= np.isin(np.arange(len(inside)), chosen)
        if self.since or self.until:
            dates = cached(corpus, "dates", lambda: np.array([each.date for each in corpus.documents], str))
            within = [date for date in np.unique(dates).tolist() if is_between(date, self.since, self.until)]
            inside &= np.isin(dates, within)
        return inside


def checked_date(written: str) -> str:
    """Return a typed date in ISO form, or "" for none."""
    if written.strip() and not parse_date(written.strip()):
        raise InputError(f"'{written}' is not a date. Write it as 1848, 1848-12, 1848-12-03, AD 55 or 350 BC.")
    return parse_date(written.strip())


def parse_subset(result: Result, where: Where) -> Subset:
    """Read conditions such as "genre=Comedy" or "date=1800..1850". Values of one column are alternatives.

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


def chosen_unit(result: Result) -> str | None:
    """Return the unit that the user chose for the project or the fit, unless its column has gone. "" is none."""
    chosen = (each for each in (result.annotations.unit, result.corpus.options.unit) if each is not None)
    return next((each for each in chosen if not each or match_name(each, value_counts(result.corpus))), None)


def project_units(result: Result) -> Units:
    """Return the units that the user chose, or else the works."""
    return units_by(result.corpus, chosen_unit(result))


def unit_noun(column: str) -> str:
    """Return what the units of a column are called."""
    return NATURAL_UNITS.get(column_key(column), f"“{column}” unit") if column else "document"


@dataclass(frozen=True, eq=False)
class Scope:
    """A model, and the `documents` of a subset that have any token.

    Attributes:
        units: At first the project's. A test may count wider ones, and joins near copies: see `independence`.
        held: The columns that are held constant.
        unknown: The documents of the subset that were left out for having no value in one of those.
        copies: How many units fewer there are for near copies having been joined.
        doubt: A column whose wider units are not counted, though they should be.
        other_measure: What is measured in place of the topics' shares.
    """

    result: Result
    units: Units
    subset: Subset
    documents: np.ndarray
    held: tuple[Covariate, ...] = ()
    unknown: int = 0
    copies: int = 0
    doubt: str = ""
    other_measure: Measure | None = None

    @classmethod
    def of(cls, result: Result, subset: Subset | None = None) -> "Scope":
        """Return the scope of a subset, or of all documents."""
        subset = subset or Subset()
        documents = np.flatnonzero(subset.holds(result) & (np.diff(result.corpus.document_offsets) > 0))
        if not len(documents):
            raise InputError(f"No document with any modelled word is in this subset: {subset}.")
        return cls(result, project_units(result), subset, documents)

    def holding(self, columns: Sequence[str]) -> "Scope":
        """Hold some columns constant. Documents with no value in one of them are left out."""
        if not all(isinstance(typed, str) and typed.strip() for typed in columns):
            raise InputError("Name each column that is to be held constant.")
        held = {each.column: each for each in (covariate(self.result, typed.strip()) for typed in columns)}
        documents = self.documents
        for each in held.values():
            documents = documents[each.known(documents)]
            if not len(documents):
                raise InputError(f"No document is left that has a value in '{each.column}' to hold constant.")
        if (levels := sum(each.levels(documents) for each in held.values())) > MOST_HELD:
            raise InputError(
                f"Holding {' and '.join(held)} constant takes {levels:,} values, and at most {MOST_HELD} can be held. "
                "Choose a column with fewer."
            )
        return replace(
            self, documents=documents, held=tuple(held.values()), unknown=len(self.documents) - len(documents)
        )

    def measuring(self, measure: Measure) -> "Scope":
        """Ask the same questions of other proportions than the topics' shares."""
        return replace(self, other_measure=measure)

    @cached_property
    def measure(self) -> Measure:
        """What is compared."""
        return self.other_measure or topic_measure(self.result)

    @property
    def own_units(self) -> Units:
        """The project's units, before any were widened or joined."""
        return project_units(self.result)

    def lengths(self, documents: np.ndarray) -> np.ndarray:
        """Return the tokens of some documents."""
        return np.diff(self.result.corpus.document_offsets)[documents]

    def sample(self, documents: np.ndarray) -> Sample:
        """Return the units and the held columns of some ascending documents."""
        held = np.column_stack([each.matrix(documents) for each in self.held]) if self.held else None
        return Sample(self.units.of_document[documents], held)

    def design(self, documents: np.ndarray, values: np.ndarray) -> Design:
        """Return the design that tests a term among some ascending documents: their marks of 0 and 1, or dates."""
        return Design(documents, self.lengths(documents), Term(self.sample(documents), values.astype(float)))

    @cached_property
    def _dispersion(self) -> bands.Dispersion:
        """Of the whole corpus, since a small subset says little of how much a share can vary."""
        filled = np.flatnonzero(np.diff(self.result.corpus.document_offsets))
        return bands.dispersion_of(self.measure.values[filled], self.units.of_document[filled], self._tokens(filled))

    def band(self, documents: np.ndarray) -> bands.Band:
        """Return the mean shares of some documents, with their 95% band."""
        units = self.units.of_document[documents]
        return bands.band(self.measure.values[documents], units, self._dispersion, self._tokens(documents))

    def _tokens(self, documents: np.ndarray) -> np.ndarray | None:
        return None if self.measure.tokens is None else self.measure.tokens[documents]

    def unit_count(self, documents: np.ndarray) -> int:
        """Return how many units some documents belong to."""
        return len(np.unique(self.units.of_document[documents]))

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the subset and the held columns to a table that leaves the app."""
        stamps = {"subset": str(self.subset), "held_constant": "; ".join(each.column for each in self.held)}
        return self.measure.published(table).assign(**{name: stamp for name, stamp in stamps.items() if stamp})

    @property
    def noun(self) -> str:
        """What a unit is called."""
        return unit_noun(self.units.column)

    @property
    def nouns(self) -> str:
        """What several units are called."""
        return plural(self.noun)

    @property
    def extent(self) -> str:
        """How many documents and units there are, and in which subset."""
        said = f"{len(self.documents):,} document{'' if len(self.documents) == 1 else 's'}"
        if self.units.column:
            said += f" from {self.counted(self.unit_count(self.documents))}"
        if str(self.subset):
            said += f" (subset: {self.subset})"
        return said

    def counted(self, units: int) -> str:
        """Return a number of units in words, such as "12 works"."""
        return f"{units:,} {self.noun if units == 1 else self.nouns}"
