"""The controls of Read, Groups and Trends: which documents, which belong together, and what is held constant."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mixlda_core.analysis.groups.columns import category_columns, group_columns, grouping, value_counts
from mixlda_core.analysis.groups.covariates import DATE, covariate, source_column
from mixlda_core.analysis.groups.subsets import MOST_HELD, Scope, Subset, checked_date, chosen_unit, units_by
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.iso_dates import shown_date
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.binding import bound, popover
from mixlda_ui.widgets.notices import remark, reporting
from mixlda_ui.widgets.session import view

_MOST_VALUES = 2500
_SUBSET = "subset"
_UNIT_HELP = (
    "Speakers of one play, or chapters of one novel, are alike for reasons of their own. Every interval and test "
    "counts these units, not the documents. Left to itself, each question counts the widest natural unit that lies "
    "within its groups: author, folder or work. Your own choice is saved with the project."
)
_HOLD_HELP = (
    "Compare only documents that are alike in these columns. If tragedies are older than comedies, hold the date "
    "constant to see what is due to the genre itself."
)


def _current(result: Result) -> Subset:
    """Without the columns and values that have since been taken back."""
    subset = view().get(_SUBSET, Subset())
    columns = value_counts(result.corpus)
    known = {column: grouping(result, column).labels for column in subset.values if column in columns}
    values = {column: tuple(each for each in subset.values[column] if each in known[column]) for column in known}
    return replace(subset, values=values)


def _conditions(result: Result, subset: Subset) -> None:
    corpus = result.corpus

    def change(**changes: Any) -> None:
        view()[_SUBSET] = replace(_current(result), **changes)

    def change_date(name: str, written: str) -> None:
        with reporting():
            change(**{name: checked_date(written)})

    def change_columns(chosen: list[str]) -> None:
        change(values={column: _current(result).values.get(column, ()) for column in chosen})

    def values_of(column: str) -> None:
        def changed(values: list[str]) -> None:
            change(values={**_current(result).values, column: tuple(values)})

        binding = bound(f"subset-values-{hash(column)}", list(subset.values[column]), changed)
        remark(f"Its {column} is one of")
        st.multiselect("Values", grouping(result, column).labels, label_visibility="collapsed", **binding)

    counts = value_counts(corpus)
    columns = [each for each in category_columns(corpus) if counts[each] <= _MOST_VALUES]
    binding = bound("subset-columns", list(subset.values), change_columns)
    st.multiselect("Filter by", list(dict.fromkeys([*columns, *subset.values])), select_all=False, **binding)
    for column in subset.values:
        values_of(column)
    with st.container(horizontal=True):
        if any(each.date for each in corpus.documents) or subset.since or subset.until:
            since = bound("subset-since", shown_date(subset.since), lambda written: change_date("since", written))
            until = bound("subset-until", shown_date(subset.until), lambda written: change_date("until", written))
            st.text_input("Dated from", placeholder="1800", width=130, **since)
            st.text_input("Dated to", placeholder="1848-12", width=130, **until)
        least = bound("subset-least", subset.least_tokens, lambda count: change(least_tokens=count))
        reason = "Every document counts once, so a servant’s two lines weigh as much as a heroine’s part."
        st.number_input("Fewest tokens", 0, step=50, width=150, help=reason, **least)


def _select_unit(space: Workspace, model: Model) -> None:
    corpus = model.result.corpus
    chosen = chosen_unit(model.result)
    unit = chosen and units_by(corpus, chosen).column

    def changed(column: str | None) -> None:
        with reporting():
            space.annotate(model, lambda annotations: replace(annotations, unit=column))

    options: dict[str | None, str] = {None: "What suits the question"} if corpus.options.unit is None else {}
    for column in ("", units_by(corpus, None).column, unit or "", *reversed(category_columns(corpus))):
        options[column] = column or "Nothing: each stands alone"
    st.selectbox(
        "These belong together by",
        list(options),
        format_func=options.__getitem__,
        placeholder=options.get(None),
        help=_UNIT_HELP,
        width=240,
        **bound(f"belong together-{hash(tuple(options))}", unit, changed),
    )


def select_held(scope: Scope, compared: str) -> Scope:
    """Offer the columns that can be held constant in a question about `compared`, and hold the chosen ones."""
    result = scope.result
    dates = [DATE] if any(each.date for each in result.corpus.documents) else []
    columns = [
        column
        for column in dict.fromkeys([*group_columns(result.corpus), *dates])
        if column != compared
        and not (compared == DATE == source_column(result, column))
        and covariate(result, column).levels(scope.documents) <= min(MOST_HELD, len(scope.documents) / 2)
    ]
    if not columns:
        return scope
    name = f"held for {'trends' if compared == DATE else 'groups'}"
    chosen = [column for column in view().get(name, ()) if column in columns]
    binding = bound(f"held-{hash(tuple(columns))}", chosen, lambda new: view().update({name: new}))
    st.multiselect(
        "Holding constant", columns, placeholder="Nothing", help=_HOLD_HELP, select_all=False, width=280, **binding
    )
    return scope.holding(chosen)


def scope_bar(space: Workspace, model: Model, with_unit: bool = False) -> Scope:
    """Draw the bar and return its scope. An empty subset ends the page with a message, under the bar."""
    result = model.result
    drafted = _current(result)
    subset = replace(drafted, values={column: values for column, values in drafted.values.items() if values})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if with_unit:
            _select_unit(space, model)
        with popover("Subset", icon=":material/filter_alt:"):
            _conditions(result, drafted)
        if str(subset):
            st.button("All documents", icon=":material/close:", on_click=view().pop, args=(_SUBSET, None))
        scope = Scope.of(result, subset)
        remark(scope.extent)
    return scope
