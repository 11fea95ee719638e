"""A comparison of groups as a command or a script asks for it. The project itself is not changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.analysis.groups.differences import Differences, each_against_rest, groups_of
from mixlda_core.analysis.groups.metadata_edits import make_bins, sheet_change, with_bins
from mixlda_core.analysis.groups.subsets import Scope, Where, parse_subset
from mixlda_core.corpus.units import find_column, metadata_columns
from mixlda_core.model.result import Result
from mixlda_core.reading.options import Input
from mixlda_core.reading.tables.table import column_key, match_name
from mixlda_core.support.errors import InputError


def _changed(result: Result, **changes: Any) -> Result:
    return result.with_annotations(replace(result.annotations, **changes))


def _unit_column(result: Result, typed: str) -> str:
    """Unless a column has that name, "document" and "id" mean that each document stands alone."""
    documents = result.corpus.documents
    if not typed.strip() or typed.strip().lower() in ("document", "id"):
        return match_name(typed, metadata_columns(documents)) or ""
    return find_column(documents, typed)


def ask_differences(
    result: Result, by: str, unit: str | None, metadata: Input | None, where: Where, cut: Sequence[float]
) -> tuple[Differences, tuple[str, ...]]:
    """Each group against the rest, and what to say about the sheet."""
    if not by.strip():
        raise InputError("Name the column whose groups are to be compared.")
    notices: tuple[str, ...] = ()
    if metadata is not None:
        change = sheet_change(result.corpus.documents, metadata)
        result, notices = _changed(result, edits=change.onto(result.annotations.edits)), change.notices
    if unit is not None:
        result = _changed(result, unit=_unit_column(result, unit))
    if len(cut):
        documents = result.corpus.documents
        bins = make_bins(documents, f"{by} in bins", "" if column_key(by) == "date" else by, list(cut))
        result, by = _changed(result, edits=with_bins(result.annotations.edits, documents, bins)), bins.name
    scope = Scope.of(result, parse_subset(result, where))
    return each_against_rest(scope, groups_of(scope, by)), notices
