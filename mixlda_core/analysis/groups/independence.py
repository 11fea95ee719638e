"""Which documents a test may count as independent, where the user has not said.

Works by one author are alike, and so are chapters in one folder. If such a unit lies within the groups, or within a
stretch of time, counting its parts singly would take one author's habits for a difference between the groups.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mixlda_core.analysis.groups.columns import Grouping, cached, column_cells, value_counts
from mixlda_core.analysis.groups.covariates import DATE, source_column
from mixlda_core.analysis.groups.dates import in_years
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, summing_matrix
from mixlda_core.analysis.groups.regression import Sample
from mixlda_core.analysis.groups.subsets import NATURAL_UNITS, Scope, chosen_unit, units_by
from mixlda_core.corpus.near_copies import first_linked, near_copies
from mixlda_core.corpus.units import SOURCE_WORK, Units, spelling_key
from mixlda_core.reading.metadata.cells import missing_codes
from mixlda_core.reading.tables.table import column_key

#: A unit lies within the groups if this share of the variance of the group marks, or dates, is between such units.
_WITHIN = 0.9
#: It leans to one side if counting its parts singly could understate a variance by this factor.
_LEANING = 1.5
#: These are works by another name, and are counted even where they lie on both sides.
_WORKS = (SOURCE_WORK, "book", "novel", "play", "interview")
#: Texts by nobody in particular are not by one author.
_NOBODY = {"anonymous", "anon", "anon.", "anonym", "anonyme", "anónimo", "anonymus", "unknown", "unbekannt", "inconnu"}
_NOBODY |= {"various", "none", "untitled", "[deleted]"}


class _Question(NamedTuple):
    """The (n,) documents that are compared, and their (n, G) marks: 1 for each of their groups, or else the date."""

    documents: np.ndarray
    marks: sparse.csr_array
    is_dates: bool

    def imbalance(self, units: Units) -> tuple[np.ndarray, np.ndarray]:
        """Return each unit's documents, and the squared sum of their centred marks."""
        _, places, sizes = np.unique(units.of_document[self.documents], return_inverse=True, return_counts=True)
        sums = summing_matrix(places) @ self.marks
        mean = self.marks.mean(axis=0)
        return sizes, (sums**2).sum(axis=1) - 2 * sizes * (sums @ mean) + sizes**2 * (mean @ mean)

    def has_units(self, units: Units, count: int) -> bool:
        """Return whether `count` units lie on either side of a date, or in the groups that hold most documents."""
        numbers = units.of_document[self.documents]
        if self.is_dates:
            return Sample(numbers).smaller_side(self.marks.toarray()[:, 0]) >= count
        enough = ((summing_matrix(numbers) @ self.marks) > 0).sum(axis=0) >= count
        sizes = self.marks.sum(axis=0)
        return bool(2 * sizes[enough].sum() >= sizes.sum() and (count < FEWEST_UNITS or enough.sum() > 1))

    @property
    def variation(self) -> float:
        """The sum of squares of the centred marks."""
        mean = self.marks.mean(axis=0)
        return float((self.marks**2).sum() - len(self.documents) * (mean @ mean))


def counted_for_groups(scope: Scope, groups: Grouping) -> Scope:
    """Return the scope with the units that a comparison of these groups counts."""
    groups = groups.among(scope.documents)
    rows = groups.placed.searchsorted(groups.documents)
    marks = sparse.csr_array((np.ones(len(rows)), (rows, groups.places)), (len(groups.placed), len(groups.labels)))
    return _counted(scope, _Question(groups.placed, marks, is_dates=False), groups.column)


def counted_for_dates(scope: Scope) -> Scope:
    """Return the scope with the units that a slope over time counts."""
    years = in_years(scope.result.corpus)
    dated = scope.documents[~np.isnan(years[scope.documents])]
    marks = sparse.csr_array(years[dated, None] - years[dated[:1], None])
    return _counted(scope, _Question(dated, marks, is_dates=True), DATE)


def _counted(scope: Scope, question: _Question, compared: str) -> Scope:
    """The widest natural unit that is called for. One that the user's choice or its fewness rules out is a doubt."""
    scope = replace(scope, units=scope.own_units, doubt="")
    if len(question.documents) and question.variation > 1e-9:
        is_free = chosen_unit(scope.result) is None
        sizes, own_imbalance = question.imbalance(scope.units)
        for units in _wider_units(scope, question.documents, compared):
            wide_sizes, imbalance = question.imbalance(units)
            if not question.has_units(units, 1 if question.is_dates else 2):
                continue
            lies_within = np.sum(imbalance / wide_sizes) >= _WITHIN * question.variation
            leans = imbalance.sum() >= _LEANING * own_imbalance.sum() + 1e-9 * question.variation
            is_work = column_key(units.column) in _WORKS
            if is_free and (lies_within or ((leans or is_work) and question.has_units(units, FEWEST_UNITS))):
                scope = replace(scope, units=units)
                break
            if not scope.doubt and (leans or (is_work and 2 * len(wide_sizes) <= len(sizes))):
                scope = replace(scope, doubt=units.column)
    return _with_copies_joined(scope)


def _wider_units(scope: Scope, documents: np.ndarray, compared: str) -> list[Units]:
    """The natural units that are fewer than the scope's own, the widest first."""
    corpus = scope.result.corpus
    own_count = scope.unit_count(documents)
    found = []
    for column in value_counts(corpus):
        if column_key(column) not in NATURAL_UNITS or column in (compared, scope.units.column):
            continue
        units = _natural_units(scope, column)
        count = len(np.unique(units.of_document[documents]))
        # A few texts may bear one title by chance, and a folder for each year is a date.
        most = own_count // 2 if column_key(column) == "title" else own_count - 1
        if 1 < count <= most and source_column(scope.result, column) != DATE:
            found.append((count, units))
    return [units for _, units in sorted(found, key=lambda pair: pair[0])]


def _natural_units(scope: Scope, column: str) -> Units:
    """Documents with no value in the column, or an anonymous one, keep the unit that they had."""
    corpus = scope.result.corpus
    own = scope.units

    def work() -> Units:
        units = units_by(corpus, column)
        cells = column_cells(corpus, column)
        distinct = set(cells)
        blank = {""} | missing_codes(distinct) | {cell for cell in distinct if spelling_key(cell) in _NOBODY}
        is_blank = np.array([cell in blank for cell in cells])
        places = np.where(is_blank, len(units.names) + own.of_document, units.of_document)
        return Units(column, units.names + own.names, places)

    return cached(corpus, ("natural units", column, own.column), work)


def _with_copies_joined(scope: Scope) -> Scope:
    """Two units are one if half of the text of one of them is a near copy of text in the other."""
    result = scope.result
    originals = result.fitted.cached("near copies", lambda: near_copies(result.corpus))[scope.documents]
    _, firsts, texts = np.unique(originals, return_index=True, return_inverse=True)
    units = scope.units.of_document[scope.documents]
    original_units = units[firsts[texts]]
    copies = np.flatnonzero(units != original_units)
    if not len(copies):
        return replace(scope, copies=0)
    count = len(scope.units.names)
    lengths = scope.lengths(scope.documents)
    copied = sparse.coo_array((lengths[copies], (units[copies], original_units[copies])), (count, count))
    copied.sum_duplicates()
    tokens = np.bincount(units, lengths, count)
    mostly = 2 * copied.data >= tokens[copied.row]
    joined = first_linked(count, copied.row[mostly], copied.col[mostly])
    fewer = len(np.unique(units)) - len(np.unique(joined[units]))
    return replace(scope, units=scope.units._replace(of_document=joined[scope.units.of_document]), copies=fewer)
