"""Look, unasked, for another column that explains a finding or cannot be told apart from it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.groups.columns import Grouping, category_columns
from mixlda_core.analysis.groups.covariates import DATE, Covariate, covariate, source_column
from mixlda_core.analysis.groups.designs import Design
from mixlda_core.analysis.groups.intervals import LEVEL
from mixlda_core.analysis.groups.regression import Regression, Sample, Term, jackknife_interval
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.reading.tables.table import ID_NAMES, column_key

#: A column with more values than this, or with under three units to a value, could soak up any finding.
_MOST_LEVELS = 30
_UNITS_TO_A_LEVEL = 3
#: Holding a column constant must take away this much of a finding to explain a part of it, and this much for all.
_PART = 1 / 3
_MOST = 1 / 2
#: A column goes with the term if it leaves less than this share of the term's variance, beyond what chance takes.
_ENTANGLED = 1 / 2


class Kind(Enum):
    """How a column bears on a finding, the most telling first."""

    EXPLAINS = auto()
    INSEPARABLE = auto()
    EXPLAINS_PART = auto()


class Explanation(NamedTuple):
    """A `column` that bears on a finding, and the `held` estimate with it constant, which may be NaN."""

    column: str
    kind: Kind
    held: float


class Suspects:
    """The other columns that might account for findings among some documents.

    `compared` is the grouping whose differences are the findings, or None if they are slopes over time.
    """

    def __init__(self, scope: Scope, documents: np.ndarray, outcomes: np.ndarray, compared: Grouping | None) -> None:
        self.scope = scope
        self.documents = documents
        self.compared = compared
        self.own = Regression(scope.sample(documents), outcomes[documents])

    def _columns(self) -> Iterator[Covariate]:
        result = self.scope.result
        asked = source_column(result, self.compared.column) if self.compared else DATE
        settled = {asked, self.scope.units.column, *(source_column(result, each.column) for each in self.scope.held)}
        if DATE not in settled and any(each.date for each in result.corpus.documents):
            yield covariate(result, DATE)
        for column in category_columns(result.corpus):
            if source_column(result, column) not in (*settled, DATE) and column_key(column) not in ID_NAMES:
                suspect = covariate(result, column)
                if self._is_telling(suspect, is_about_time=asked == DATE):
                    yield suspect

    def _is_telling(self, suspect: Covariate, is_about_time: bool) -> bool:
        """Not a column that merely names the documents, or restates what is compared."""
        if suspect.numbers is not None:
            known = self.documents[suspect.known(self.documents)]
            numbers = suspect.numbers[known]
            if len(numbers) < 2 or not np.ptp(numbers):
                return False
            is_row_number = bool(np.ptp(numbers - known) == 0)
            return not is_row_number and not (is_about_time and self._follows_the_dates(known, numbers))
        assert suspect.groups
        groups = suspect.groups.among(self.documents)
        levels = len(groups.labels)
        cells = np.unique(self.scope.units.of_document[groups.documents].astype(np.int64) * levels + groups.places)
        if not 0 < levels <= min(_MOST_LEVELS, len(cells) / _UNITS_TO_A_LEVEL):
            return False
        return not self._mirrors_the_groups(groups)

    def _follows_the_dates(self, documents: np.ndarray, numbers: np.ndarray) -> bool:
        """A year of birth or of a first edition is the date over again."""
        if not any(each.date for each in self.scope.result.corpus.documents):
            return False
        years = covariate(self.scope.result, DATE).matrix(documents)[:, 0]
        return bool(
            np.median(np.abs(numbers - years)) < 100 and np.ptp(years) and np.corrcoef(years, numbers)[0, 1] > 0.8
        )

    def _mirrors_the_groups(self, groups: Grouping) -> bool:
        """A file or folder for each group, or a copy of the column, is no rival to it."""
        if not self.compared:
            return False
        compared = self.compared.among(self.documents)
        is_alias = column_key(groups.column) in ("file", "folder") or groups.labels == compared.labels
        if not is_alias or not np.array_equal(groups.documents, compared.documents):
            return False
        pairs = len(set(zip(groups.places.tolist(), compared.places.tolist(), strict=True)))
        return pairs == len(groups.labels) == len(compared.labels)

    @cached_property
    def _suspects(self) -> list[Covariate]:
        return list(self._columns())

    def explain(self, designs: Sequence[Design], findings: Sequence[np.ndarray]) -> list[dict[int, Explanation]]:
        """For each design among these documents, give the most telling explanation of each of its clear columns."""
        best: list[dict[int, Explanation]] = [{} for _ in designs]
        if not any(map(len, findings)):
            return best
        own = self.own.sample
        for suspect in self._suspects:
            sample = Sample(own.unit_numbers, np.column_stack([own.held, suspect.matrix(self.documents)]))
            regression = Regression(sample, self.own.outcomes)
            for design, clear, found in zip(designs, findings, best, strict=True):
                for column, new in self._bearing(suspect, regression, design.term, clear):
                    found[column] = min(found.get(column, new), new, key=lambda each: (each.kind.value, abs(each.held)))
        return best

    def _bearing(
        self, suspect: Covariate, regression: Regression, term: Term, clear: np.ndarray
    ) -> Iterator[tuple[int, Explanation]]:
        held_term = Term(regression.sample, term.values)
        before = self.own.value(term)
        after = regression.value(held_term)
        added = regression.sample.basis.shape[1] - term.sample.basis.shape[1]
        by_chance = max(1 - added / max(len(term.sample.sizes) - 1, 1), _ENTANGLED)
        is_entangled = held_term.free / term.free < _ENTANGLED * by_chance
        is_apart = self._no_overlap(suspect, term)
        shrunk = np.zeros(len(before), bool)
        stands = np.zeros(len(before), bool)
        if held_term.is_testable:
            # The loss must itself be more than chance, or any column would now and then seem to explain.
            shifts = self.own.shifts(term) - regression.shifts(held_term)
            loss = jackknife_interval(before - after, shifts, held_term.degrees_of_freedom)
            shrunk = (loss.p < LEVEL) & (loss.value * np.sign(before) >= _PART * np.abs(before))
            if is_entangled or shrunk[clear].any():
                stands = (regression.test([held_term])[0].p < LEVEL) & (after * before > 0)
        for column in clear.tolist():
            if shrunk[column] and not stands[column] and after[column] / before[column] <= 1 - _MOST:
                kind = Kind.EXPLAINS
            elif is_apart or (is_entangled and not stands[column]):
                kind = Kind.INSEPARABLE
            elif shrunk[column]:
                kind = Kind.EXPLAINS_PART
            else:
                continue
            yield column, Explanation(suspect.column, kind, float(after[column]))

    def _no_overlap(self, suspect: Covariate, term: Term) -> bool:
        """Whether all of one side come before all of the other, which a straight line would not show."""
        if suspect.numbers is None or not self.compared or not suspect.known(self.documents).all():
            return False
        numbers = suspect.numbers[self.documents]
        own = numbers[term.values > 0]
        other = numbers[term.values == 0]
        return bool(own.max() < other.min() or other.max() < own.min())


def explanation_columns(found: Sequence[dict[int, Explanation]], width: int) -> dict[str, np.ndarray]:
    """Return (G, `width`) names of columns for a table: a field for each kind of explanation, blank for none."""
    fields = {
        Kind.EXPLAINS: "explained_by",
        Kind.EXPLAINS_PART: "partly_explained_by",
        Kind.INSEPARABLE: "confounded_with",
    }
    cells = {field: np.full((len(found), width), "", object) for field in fields.values()}
    for row, explanations in enumerate(found):
        for column, explanation in explanations.items():
            cells[fields[explanation.kind]][row, column] = explanation.column
    return cells
