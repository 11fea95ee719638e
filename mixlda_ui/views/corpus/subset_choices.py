"""Let the user choose the documents to fit on, by any column or by date."""

from collections import Counter
from collections.abc import Callable, Sequence

import streamlit as st

from mixlda_core.corpus.units import metadata_columns
from mixlda_core.reading.conditions import Condition, date_range, parse_condition
from mixlda_core.reading.records import Document
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.corpus.changes import change
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.notices import remark
from mixlda_ui.widgets.session import select, view

_MOST_VALUES = 2500


def _conditions(space: Workspace) -> list[Condition]:
    return [parse_condition(written) for written in space.sources.reading.where]


def _replace(space: Workspace, is_old: Callable[[Condition], bool], new: Sequence[Condition]) -> None:
    others = [condition for condition in _conditions(space) if not is_old(condition)]
    change(space, loading.change_reading, where=tuple(map(str, [*others, *new])))


def _is_range(condition: Condition) -> bool:
    return condition.column == "date" and ".." in condition.value


def _by_values(space: Workspace, documents: Sequence[Document], column: str) -> None:
    def is_own(condition: Condition) -> bool:
        return condition.column == column and not _is_range(condition)

    own = list(filter(is_own, _conditions(space)))
    chosen = [condition.value for condition in own]
    excludes = own[0].excludes if own else view().get("subset excludes", False)

    def apply(values: Sequence[str], excluding: bool) -> None:
        view()["subset excludes"] = excluding
        if values or own:
            _replace(space, is_own, [Condition(column, value, excluding) for value in values])

    verbs = {False: "Keep only", True: "Leave out"}
    binding = bound("subset-verb", excludes, lambda new: apply(chosen, new))
    st.selectbox(
        "Keep or leave out", list(verbs), format_func=verbs.__getitem__, width=160, filter_mode=None, **binding
    )
    counts = Counter(document.metadata.get(column, "").strip() for document in documents)
    offered = sorted({*chosen, *(value for value, _ in counts.most_common(_MOST_VALUES))})
    st.multiselect(
        "These values",
        offered,
        format_func=lambda value: f"{value or '(empty)'} · {counts[value]:,}",
        select_all=False,
        **bound(f"subset-of-{hash(column)}-{len(documents)}", chosen, lambda new: apply(new, excludes)),
    )


def _by_dates(space: Workspace) -> None:
    def ends() -> list[str]:
        return next((each.value.split("..") for each in _conditions(space) if _is_range(each)), ["", ""])

    def apply(since: str, until: str) -> None:
        _replace(space, _is_range, [date_range(since, until)] if (since + until).strip() else [])

    since, until = ends()
    binding = bound("fit-since", since, lambda new: apply(new, ends()[1]))
    st.text_input("Dated from", placeholder="1800", width=120, **binding)
    binding = bound("fit-until", until, lambda new: apply(ends()[0], new))
    st.text_input("Dated to", placeholder="1848-12", width=120, **binding)


def choose_subset(space: Workspace, shown: Sequence[Document]) -> None:
    """Draw the conditions on the documents that are modelled. They are offered from all that were read."""
    documents = space.loaded.whole.documents if space.loaded and space.loaded.whole else shown
    columns = list(
        dict.fromkeys(
            [*metadata_columns(documents), *(each.column for each in _conditions(space) if not _is_range(each))]
        )
    )
    has_dates = any(document.date for document in documents)
    if not (columns or has_dates):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if columns:
            _by_values(space, documents, select("Choose by", "subset column", columns, columns, width=200))
        if has_dates:
            _by_dates(space)
    remark("To fit on a subset, choose by one column after another, or by date. The others can be brought back.")
