"""A comparison of groups, or a trend, as a command or a script asks for it. The project itself is not changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.differences import MOST_LEVELS, Differences, each_against_rest, groups_of
from mixlda_core.analysis.groups.metadata_edits import bin_notices, dates_change, make_bins, sheet_change, with_bins
from mixlda_core.analysis.groups.slopes import Slopes, fit_slopes
from mixlda_core.analysis.groups.subsets import Scope, Where, parse_subset
from mixlda_core.analysis.topics.naming_families import Families, with_families
from mixlda_core.analysis.words.rates import typed_measure
from mixlda_core.corpus.units import find_column, metadata_columns
from mixlda_core.model.result import Result
from mixlda_core.reading.options import Input
from mixlda_core.reading.tables.table import column_key, match_name
from mixlda_core.support.errors import InputError


@dataclass(frozen=True)
class Query:
    """What both kinds of question may say: the `unit`, a sheet of `metadata`, a subset, and columns to `adjust` for.

    A sheet changes no date. With `date_column`, the documents are dated by that column, the sheet's or their own.
    `families` are tested beside the project's own.
    With `words`, it is about the rates of those searches, and not about the topics.
    """

    unit: str | None = None
    metadata: Input | None = None
    where: Where = ()
    adjust: str | Sequence[str] = ()
    date_column: str | None = None
    families: Families | None = None
    words: str | Sequence[str] | None = None

    def annotated(self, result: Result) -> tuple[Result, tuple[str, ...]]:
        """Return the model with the sheet and the unit, and what to say about the sheet."""
        notices: tuple[str, ...] = ()
        if self.metadata is not None:
            change = sheet_change(result.corpus.documents, self.metadata)
            result = _changed(result, edits=change.onto(result.annotations.edits))
            notices = change.notices
        if self.date_column:
            change = dates_change(result.corpus.documents, self.date_column)
            result = _changed(result, edits=change.onto(result.annotations.edits))
            notices += change.notices
        if self.unit is not None:
            result = _changed(result, unit=_unit_column(result, self.unit))
        if self.families is not None:
            result = with_families(result, self.families)
        return result, notices

    def scope(self, result: Result) -> Scope:
        """Return the subset of an `annotated` model, with its columns held constant."""
        columns = [self.adjust] if isinstance(self.adjust, str) else self.adjust
        scope = Scope.of(result, parse_subset(result, self.where)).holding(columns)
        return scope if self.words is None else scope.measuring(typed_measure(result, self.words))


def _changed(result: Result, **changes: Any) -> Result:
    return result.with_annotations(replace(result.annotations, **changes))


def _unit_column(result: Result, typed: str) -> str:
    """Unless a column has that name, "document" and "id" mean that each document stands alone."""
    documents = result.corpus.documents
    if not typed.strip() or typed.strip().lower() in ("document", "id"):
        return match_name(typed, metadata_columns(documents)) or ""
    return find_column(documents, typed)


def ask_groups(
    result: Result, by: str, query: Query, cut: str | Sequence[float] = ()
) -> tuple[Scope, Grouping, tuple[str, ...]]:
    """Return the scope and the groups that a comparison is about, and what to say about the sheet and the bins."""
    if not by.strip():
        raise InputError("Name the column whose groups are to be compared.")
    result, notices = query.annotated(result)
    if len(cut):
        documents = result.corpus.documents
        bins = make_bins(documents, f"{by} in bins", "" if column_key(by) == "date" else by, cut)
        result = _changed(result, edits=with_bins(result.annotations.edits, documents, bins))
        notices += bin_notices(documents, bins)
        by = bins.name
    scope = query.scope(result)
    return scope, groups_of(scope, by), notices


def ask_differences(
    result: Result, by: str, query: Query, cut: str | Sequence[float] = ()
) -> tuple[Differences, tuple[str, ...]]:
    """Compare each group of a column with the rest. Also return what to say about the sheet and the bins."""
    scope, groups, notices = ask_groups(result, by, query, cut)
    return each_against_rest(scope, groups), notices


def ask_slopes(result: Result, by: str | None, query: Query) -> tuple[Slopes, tuple[str, ...]]:
    """Test each topic's slope, in all documents or in each group of `by`. Also return what to say about the sheet."""
    result, notices = query.annotated(result)
    scope = query.scope(result)
    second = groups_of(scope, by) if by else None
    if second and len(second.labels) > MOST_LEVELS:
        raise InputError(
            f"The column '{second.column}' has {len(second.labels):,} groups, and at most {MOST_LEVELS} can have a "
            "trend each. Choose another, or a subset."
        )
    return fit_slopes(scope, second), notices
