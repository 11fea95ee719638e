"""Attach, correct and bin metadata after the fit, and undo any such edit by itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from mixlda_core.analysis.groups import metadata_edits
from mixlda_core.analysis.groups.columns import category_columns, grouping, value_counts
from mixlda_core.export.tables import metadata_table
from mixlda_core.model.metadata_edits import Edit, MetadataEdits
from mixlda_core.reading.options import Upload
from mixlda_core.support.errors import InputError
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.display import download_csv, paged, show_table
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.pickers import inbox, kept_document
from mixlda_ui.widgets.session import kept, select, view

TITLE = "Metadata"
_MOST_VALUES = 2500
_SAID = "metadata notices"


def _amend(space: Workspace, model: Model, change: Callable[[MetadataEdits], MetadataEdits], *said: str) -> None:
    space.annotate(model, lambda annotations: replace(annotations, edits=change(annotations.edits)))
    view()[_SAID] = said


def _apply(space: Workspace, model: Model, change: metadata_edits.Change) -> None:
    _amend(space, model, change.onto, *change.notices)


def _attach(space: Workspace, model: Model) -> None:
    def attach(sheets: Sequence[Upload]) -> None:
        for sheet in sheets:
            _apply(space, model, metadata_edits.sheet_change(model.result.corpus.documents, sheet))

    def redate(column: str) -> None:
        with reporting():
            _apply(space, model, metadata_edits.dates_change(model.result.corpus.documents, column))

    st.subheader("Attach a sheet", anchor=False)
    inbox("A table, such as CSV or XLSX", "later sheet", attach)
    st.caption("One of its columns must name the documents or works, or be one that they have, such as author.")
    if columns := list(value_counts(model.result.corpus)):
        column = select("Date the documents by", "dating column", [None, *columns], ["Choose a column", *columns])
        st.button("Take the dates from it", disabled=not column, on_click=redate, args=(column,))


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
    binding = kept("correct column", None)
    offered = list(dict.fromkeys(filter(None, [*counts, view().get("correct column")])))
    column = st.selectbox("Column, old or new", offered, None, accept_new_options=True, **binding)
    old = {corpus.documents[each].metadata.get(column or "", "") for each in chosen}
    st.text_input("New value", placeholder=min(old)[:80] if len(old) == 1 else "", **kept("correct value", ""))

    def correct(empties: bool) -> None:
        name = view().get("correct column") or ""
        value = "" if empties else view().get("correct value", "")
        with reporting():
            if not (empties or value.strip()):
                raise InputError("Type the new value. To take a value away, click “Empty it”.")
            bins = model.result.annotations.edits.bins
            _apply(space, model, metadata_edits.cell_change(corpus.documents, chosen, name, value, bins))

    with st.container(horizontal=True):
        st.button("Correct it", on_click=correct, args=(False,))
        st.button("Empty it", type="tertiary", disabled=not any(old), on_click=correct, args=(True,))


def _bin(space: Workspace, model: Model) -> None:
    documents = model.result.corpus.documents
    columns = category_columns(model.result.corpus)
    st.subheader("Cut into bins", anchor=False)
    column = select("Numbers or dates in", "bin column", ["", *columns], ["The documents’ dates", *columns])
    st.text_input("Cut at", placeholder="1800, 1850", **kept("bin edges", ""))
    st.number_input("Or else every", 0.0, value=None, placeholder="25", format="%g", **kept("bin width", None))
    st.text_input("Name of the new column", **kept("bin name", "period"))

    def cut() -> None:
        written = view().get("bin edges", "")
        width = view().get("bin width")
        with reporting():
            edges = written if written.strip() or not width else ()
            bins = metadata_edits.make_bins(documents, view().get("bin name", "period"), column, edges, width or 0)
            _amend(
                space,
                model,
                lambda old: metadata_edits.with_bins(old, documents, bins),
                f"{bins.name} is a column now.",
                *metadata_edits.bin_notices(documents, bins),
            )

    st.button("Make the column", on_click=cut)


def _list_edits(space: Workspace, model: Model) -> None:
    """List the edits, the latest first, each with its own Undo."""
    made = model.result.annotations.edits.made

    def undo(edit: Edit) -> None:
        with reporting():
            _amend(space, model, lambda old: old.without(edit), f"Undone: {edit.description}")

    with st.container(gap=None):
        for number, edit in paged(list(enumerate(made, 1))[::-1], f"edits-{len(made)}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                remark(f"{number}. {edit.description}")
                key = f"undo-edit-{number}-{hash(edit.description)}"
                st.button(
                    f"Undo edit {number}", key, type="tertiary", icon=":material/undo:", on_click=undo, args=(edit,)
                )


def amend(space: Workspace, model: Model) -> None:
    """Draw the tab on which metadata is attached, corrected and binned."""
    remark("Changes are saved with the project, and reach every page and table. The topics stay as they are.")
    with st.container():
        if said := view().get(_SAID, ()):
            notice(" ".join(said))
    for column, part in zip(st.columns(3, border=True), (_attach, _correct, _bin), strict=True):
        with column:
            part(space, model)
    _list_edits(space, model)
    corpus = model.result.corpus
    table = metadata_table(corpus, ["id"])
    table.insert(0, "id", [each.id for each in corpus.documents])
    download_csv(table.copy, "metadata")
    show_table(table)
