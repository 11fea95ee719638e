"""Keep figures with the project, for the report, and show those that are kept."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.export import word_evidence
from mixlda_core.export.files import figure_writers, zip_bytes
from mixlda_core.export.findings import Finding, record_claim
from mixlda_core.export.sheets import csv_bytes, file_stem
from mixlda_core.figures.quotations import figure_card
from mixlda_core.figures.style import Figure
from mixlda_core.model.annotations import KeptFigure
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import OnPick, chart, chart_button, download, download_csv, live_text_area, paged
from mixlda_ui.widgets.notices import remark, reporting
from mixlda_ui.widgets.session import view

#: The background run whose outcome is the model's refits under other choices.
REFITS_RUN = "other choices"


class Exhibit(NamedTuple):
    """A chart that is fit to print. `name` is its file's name, and `table_name` that of its data.

    If it is kept, its `methods` join the methods paragraph, and the report sets the evidence beside its `finding`.
    Its `word_evidence` stays with it.
    """

    name: str
    figure: Figure
    caption: str
    table_name: str
    table: Callable[[], pd.DataFrame]
    methods: tuple[str, ...] = ()
    word_evidence: str = ""
    finding: Finding = Finding()


def exhibit(
    space: Workspace, model: Model, scope: Scope, shown: Exhibit, how_to_read: str, on_pick: OnPick | None
) -> None:
    """Draw a chart with its caption and data, and a button that keeps all three."""

    def table() -> pd.DataFrame:
        return scope.stamped(shown.table())

    def keep(svg: object) -> None:
        data = csv_bytes(table(), view().get("decimal comma", False)).decode("utf-8-sig")
        run = space.run(REFITS_RUN)
        claim = record_claim(scope, shown.finding, (run and scope.measure.members and run.outcome) or ())
        methods = (*shown.methods, word_evidence.METHOD) if shown.word_evidence else shown.methods
        figure = KeptFigure(shown.name, shown.caption, str(svg), data, methods, shown.word_evidence, claim=claim)
        with reporting():
            space.annotate(model, lambda annotations: annotations.with_figure(figure))

    chart(shown.figure, shown.name, how_to_read, on_pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):
            chart_button("Keep for the report", shown.name, keep)
        download_csv(table, shown.table_name)
        with st.popover("Caption", icon=":material/notes:"):
            remark(shown.caption)
            download("caption.txt", lambda: shown.caption + "\n", f"{shown.name}-caption.txt")
        if any(each.caption == shown.caption for each in model.result.annotations.figures):
            remark("A figure with this caption is kept. See the Export page.")


def credit_field(space: Workspace, model: Model) -> None:
    """Draw the field for the credit that the report gives for the texts. It is saved as it is typed."""

    def change(typed: str) -> None:
        space.annotate(model, lambda annotations: replace(annotations, credit=typed.strip()))

    binding = bound(f"credit-{id(model)}", model.result.annotations.credit, change, str.strip)
    example = "The edition or archive, its makers, and its licence. The report gives this under Sources."
    live_text_area("Credit for the texts", "credit", max_chars=5000, height=70, placeholder=example, **binding)


def kept_figures(space: Workspace, model: Model) -> None:
    """Show the kept figures, with buttons to download them all and to remove each."""
    figures = model.result.annotations.figures

    def remove(figure: KeptFigure) -> None:
        with reporting():
            space.annotate(model, lambda annotations: annotations.without_figure(figure))

    st.subheader("Kept figures", anchor=False)
    if not figures:
        st.caption("A figure that you keep on Groups or Trends appears here and in the report, with caption and data.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        files = f"{file_stem(model.name)}-figures.zip"
        download("Figures, captions and data", lambda: zip_bytes(figure_writers(figures), with_manifest=False), files)
        shown = paged(list(enumerate(figures)), "kept figures", size=4)
        st.caption("Each stays as it was when you kept it, whatever happens to the model.")
    for column, (number, figure) in zip(st.columns(2) * 2, shown, strict=False):
        column.html(figure_card(figure))
        column.button("Remove this figure", f"remove-figure-{number}", type="tertiary", on_click=remove, args=(figure,))
