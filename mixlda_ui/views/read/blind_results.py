"""Show what a blind reading found, and manage a sample: sheets for other readers, more passages, the classroom."""

import streamlit as st

from mixlda_core.analysis.validation.coding_sheets import blank_sheet, read_coded_sheet, with_sheets
from mixlda_core.analysis.validation.dealing import LARGEST_SIZE, can_be_enlarged, enlarged
from mixlda_core.analysis.validation.findings import Validation
from mixlda_core.export.coding_workbook import coding_workbook
from mixlda_core.figures.validation import accuracy_chart, disagreement_card
from mixlda_core.model.blind_samples import BlindSample
from mixlda_core.reading.options import Upload
from mixlda_core.support.wording import counted
from mixlda_ui.state.class_samples import OpenSample, class_samples
from mixlda_ui.widgets.binding import popover
from mixlda_ui.widgets.display import chart, download, download_csv, paged
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.pickers import inbox
from mixlda_ui.widgets.session import view

_MORE = 24
_REFRESH_SECONDS = 3


def results(opened: OpenSample, reader: str, is_own: bool) -> None:
    """Draw the findings, their chart and the disagreements. The dealer's follow the class as it reads."""
    is_live = is_own and class_samples.is_dealt(opened)
    st.fragment(_results, run_every=_REFRESH_SECONDS if is_live else None)(opened, reader, is_live)


def _results(opened: OpenSample, reader: str, is_live: bool) -> None:
    if is_live:
        opened.owner.refresh(opened.model)
    if not (sample := opened.sample):
        return
    validation = Validation.of(opened.model.result, sample)
    notice(" ".join(validation.findings()))
    if is_live:
        finished = sum(not sample.unread(each.name) for each in sample.readers)
        remark(f"Readers who have begun: {len(sample.readers)}. Finished: {finished}.")
    if not validation.coded:
        return
    chart(accuracy_chart(validation), "blind-reading")
    remark(validation.basis())
    with st.container(horizontal=True):
        download_csv(validation.table, "validation")
        download_csv(validation.codes_table, "codes")
        download_csv(validation.disagreements_table, "disagreements")
    _disagreements(validation, reader)


def _disagreements(validation: Validation, reader: str) -> None:
    """List where the readers and the model differ. Passages that this reader has yet to answer are folded away."""
    unread = set(validation.sample.unread(reader))
    rows = validation.disagreements()
    name = f"disagreements-{hash(validation.sample.id)}"
    st.subheader("Where the reading and the model differ", anchor=False)
    if not rows:
        remark("They differ on no passage.")
    for row in paged(seen := [row for row in rows if row.item not in unread], f"{name}-{len(seen)}"):
        st.html(disagreement_card(row))
    if unseen := [row for row in rows if row.item in unread]:
        with st.expander("Passages that you have not answered: once you look, you cannot read them blind"):
            for row in paged(unseen, f"{name}-unseen-{(len(unseen) - 1) // 8}"):
                st.html(disagreement_card(row))


def sample_tools(opened: OpenSample, sample: BlindSample, reader: str) -> None:
    """Draw the buttons that hand a sample to others, enlarge it and delete it."""
    with popover("Coding sheet", icon=":material/table:"):
        _sheets(opened, sample)
    if opened.owner.in_class:
        if class_samples.is_dealt(opened):
            st.button("Take it back from the class", on_click=class_samples.withdraw, args=(opened.owner,))
        else:
            reason = "Everyone in the room can then read these passages, under Read blind. Their answers come to you."
            st.button("Deal it to the class", help=reason, on_click=class_samples.deal, args=(opened,))
    with popover("Change", icon=":material/tune:"):
        _changes(opened, sample, reader)


def _sheets(opened: OpenSample, sample: BlindSample) -> None:
    def take_in(files: list[Upload]) -> None:
        sheets = [read_coded_sheet(file) for file in files]
        opened.change(lambda saved: with_sheets(saved, sheets))
        added = f"Read: {', '.join(sheet.name for sheet in sheets)}."
        view()["coded sheets notice"] = (sample.id, " ".join([added, *(sheet.notice for sheet in sheets)]))

    st.caption("For a reader without the app. They write yes or no under **code**, and save the file.")
    with st.container(horizontal=True):
        download("coding_sheet.xlsx", lambda: coding_workbook(sample), "coding_sheet.xlsx")
        download_csv(lambda: blank_sheet(sample), "coding_sheet")
    st.caption("Then upload the coded sheets, one for each reader.")
    inbox("Coded sheets, one for each reader", "coded sheets", take_in)
    about, said = view().get("coded sheets notice", (None, ""))
    if about == sample.id:
        remark(said)


def _changes(opened: OpenSample, sample: BlindSample, reader: str) -> None:
    result = opened.model.result

    def deal_more() -> None:
        with reporting():
            opened.change(lambda saved: enlarged(result, saved, min(len(sample.items) + _MORE, LARGEST_SIZE)))

    def remove_reader() -> None:
        with reporting():
            opened.change(lambda saved: saved.without_reader(reader))

    def delete() -> None:
        if class_samples.is_dealt(opened):
            class_samples.withdraw(opened.owner)
        with reporting():
            opened.change(lambda _: None)

    st.button(f"Deal {_MORE} more passages", disabled=not can_be_enlarged(result, sample), on_click=deal_more)
    answers = counted(len(sample.items) - len(sample.unread(reader)), "answer")
    st.caption("These two cannot be undone.")
    st.button(f"Delete this reader’s {answers}", disabled=not any(sample.reader(reader).codes), on_click=remove_reader)
    st.button("Delete the sample and all its answers", on_click=delete)
