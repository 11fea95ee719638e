"""The comparison to show before the user has chosen one. No result has a say in it, only whether it can be tested."""

import numpy as np

from mixlda_core.analysis.groups.columns import Grouping, group_columns, grouping
from mixlda_core.analysis.groups.differences import MOST_LEVELS
from mixlda_core.analysis.groups.independence import counted_for_groups
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS
from mixlda_core.analysis.groups.subsets import Scope

#: A column that puts more than this share of its documents in one group says little about them.
_NEARLY_ALL = 0.9


def first_testable(scope: Scope, groups: Grouping) -> str | None:
    """Return the first group that has enough units for a test, as the rest has; None if there is none."""
    scope = counted_for_groups(scope, groups)
    for label, members in zip(groups.labels, groups.members(groups.placed), strict=True):
        if scope.unit_count(members) < FEWEST_UNITS:
            continue
        if scope.unit_count(np.setdiff1d(groups.placed, members)) >= FEWEST_UNITS:
            return label
    return None


def opening_column(scope: Scope, shown: str | None = None) -> str | None:
    """Return the column with the fewest groups that can be tested, preferring one that divides most documents.

    Failing that, it is one that tells the documents apart at all. With no columns it is None. A column that was
    `shown` before stays while it tells them apart, so that a subset narrows the question and does not swap it.
    """
    columns = group_columns(scope.result.corpus)
    groupings = (grouping(scope.result, column).among(scope.documents) for column in columns)
    telling = [groups for groups in groupings if len(groups.labels) > 1]
    if any(groups.column == shown for groups in telling):
        return shown

    def demerits(groups: Grouping) -> tuple[bool, bool, bool]:
        is_lopsided = bool(np.bincount(groups.places).max() > _NEARLY_ALL * len(groups.placed))
        return len(groups.labels) > MOST_LEVELS, 2 * len(groups.placed) < len(scope.documents), is_lopsided

    testable = (groups for groups in sorted(telling, key=demerits) if first_testable(scope, groups))
    chosen = next(testable, telling[0] if telling else None)
    return chosen.column if chosen else next(iter(columns), None)
