"""Metadata attached, corrected or binned after the fit."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from mixlda_core.analysis.groups import metadata_edits
from mixlda_core.analysis.groups.columns import category_columns, grouping, value_counts
from mixlda_core.export.tables import metadata_table
from mixlda_core.model.metadata_edits import MetadataEdits
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.display import download_csv, show_table
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.pickers import as_uploads, kept_document
from mixlda_ui.widgets.session import select, view

TITLE = "Metadata"
_MOST_VALUES = 2500
_SAID = "metadata notices"


def _amend(space: Workspace, model: Model, change: Callable[[MetadataEdits], MetadataEdits], *said: str) -> None:
    space.annotate(model, lambda annotations: replace(annotations, edits=change(annotations.edits)))
    view()[_SAID] = said


def _attach(space: Workspace, model: Model) -> None:
    def attach() -> None:
        with reporting():
            for upload in as_uploads(list(filter(None, [st.session_state["later sheet"]]))):
                change = metadata_edits.sheet_change(model.result.corpus.documents, upload)
                _amend(space, model, change.onto, *change.notices)

    st.subheader("Attach a sheet", anchor=False)
    st.file_uploader("A table, such as CSV or XLSX", key="later sheet", on_change=attach)
    st.caption("One of its columns must name the documents or works, or be one that they have, such as author.")


def _correct(space: Workspace, model: Model) -> None:
    result = model.result
    corpus = result.corpus
    counts = value_counts(corpus)
    columns = [each for each in reversed(category_columns(corpus)) if counts[each] <= _MOST_VALUES]
    st.subheader("Correct a cell", anchor=False)
    by = select("For", "correct by", ["", *columns], ["One document", *(f"All of one {each}" for each in columns)])
    if not by:
        chosen = [kept_document(corpus, range(len(corpus.documents)))]
    else:
        groups = grouping(result, by)
        label = select("Namely", f"correct in {by}", groups.labels, groups.labels)
        chosen = groups.group(groups.labels.index(label)).tolist()
    column = st.selectbox("Column, old or new", list(counts), None, accept_new_options=True, key="correct column")
    old = {corpus.documents[each].metadata.get(column or "", "") for each in chosen}
    st.text_input("New value", placeholder=old.pop()[:80] if len(old) == 1 else "", key="correct value")

    def correct() -> None:
        name = st.session_state["correct column"] or ""
        value = st.session_state["correct value"]
        with reporting():
            change = metadata_edits.cell_change(corpus.documents, chosen, name, value)
            done = f"is now “{value.strip()}”" if value.strip() else "is now empty"
            _amend(space, model, change.onto, f"Documents whose {name} {done}: {len(chosen):,}.")

    st.button("Correct it", on_click=correct)


def _bin(space: Workspace, model: Model) -> None:
    documents = model.result.corpus.documents
    columns = category_columns(model.result.corpus)
    st.subheader("Cut into bins", anchor=False)
    column = select("Numbers or dates in", "bin column", ["", *columns], ["The documents’ dates", *columns])
    st.text_input("Cut at", placeholder="1800, 1850", key="bin edges")
    st.number_input("Or else every", 0.0, value=None, placeholder="25", format="%g", key="bin width")
    st.text_input("Name of the new column", "period", key="bin name")

    def cut() -> None:
        written, width, name = (st.session_state[f"bin {each}"] for each in ("edges", "width", "name"))
        with reporting():
            edges = written if written.strip() or not width else ()
            bins = metadata_edits.make_bins(documents, name, column, edges, width or 0)
            _amend(
                space,
                model,
                lambda old: metadata_edits.with_bins(old, documents, bins),
                f"{bins.name} is a column now.",
                *metadata_edits.bin_notices(documents, bins),
            )

    st.button("Make the column", on_click=cut)


def _take_back(space: Workspace, model: Model) -> None:
    edits = model.result.annotations.edits
    if given := list(dict.fromkeys([*edits.cells, *(each.name for each in edits.bins)])):
        column = select("Added or corrected", "taken back", given, given, width=260)

        def take_back() -> None:
            with reporting():
                said = f"What was given in {column} is taken back."
                _amend(space, model, lambda old: metadata_edits.without_column(old, column), said)

        st.button("Take it back", on_click=take_back)


def amend(space: Workspace, model: Model) -> None:
    """Draw the tab on which metadata is attached, corrected and binned."""
    remark("Changes are saved with the project, and reach every page and table. The topics stay as they are.")
    with st.container():
        if said := view().pop(_SAID, ()):
            notice(" ".join(said))
    for column, part in zip(st.columns(3, border=True), (_attach, _correct, _bin), strict=True):
        with column:
            part(space, model)
    corpus = model.result.corpus
    table = metadata_table(corpus, ["id"])
    table.insert(0, "id", [each.id for each in corpus.documents])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        download_csv(table.copy, "metadata")
        _take_back(space, model)
    show_table(table)
