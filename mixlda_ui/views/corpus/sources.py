"""Let the user choose the texts: their own files, or a sample."""

from collections.abc import Sequence

import streamlit as st

from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.samples import samples
from mixlda_ui.state import jobs, loading
from mixlda_ui.state.workspace import LOADING, Workspace
from mixlda_ui.widgets.notices import remark
from mixlda_ui.widgets.pickers import as_uploads
from mixlda_ui.widgets.running import give_a_moment
from mixlda_ui.widgets.session import go_to, select


def load(space: Workspace, inputs: Sequence[Input], reading: ReadOptions | None = None) -> None:
    """Start to read the inputs, if there are any, and wait a moment in case that is quick."""
    if inputs:
        loading.load_files(space, inputs, reading)
        give_a_moment(space, LOADING)


def _own_texts(space: Workspace) -> None:
    ways = ["Files or a zip", "A folder"]
    if not space.in_class:
        ways.append("A path on this computer")
    way = st.segmented_control("Load", ways, default=ways[0], required=True, label_visibility="collapsed")
    if way == "A path on this computer":
        path = st.text_input("The path of a file, folder or zip", help="For collections too large to upload.")
        st.button("Read it", disabled=not path, on_click=load, args=(space, [path.strip(' "')]))
    else:
        st.file_uploader(
            "Your texts",
            accept_multiple_files="directory" if way == "A folder" else True,
            key=way,
            on_change=lambda: load(space, as_uploads(st.session_state[way])),
            label_visibility="collapsed",
        )
    st.caption(
        "Text, Word, RTF, PDF, EPUB, HTML, TEI or OCR files; news downloads, mailboxes or subtitles; "
        "or a CSV, Excel, ODS or JSON Lines table."
    )


def _sample(space: Workspace) -> None:
    catalogue = {sample.name: sample for sample in samples()}
    titles = [sample.title for sample in catalogue.values()]
    name = select("Sample", "sample", list(catalogue), titles, label_visibility="collapsed", filter_mode=None)
    remark(catalogue[name].description)
    with st.container(horizontal=True):
        if st.button("Find topics in this sample", type="primary", icon=":material/play_arrow:"):
            jobs.train_on_sample(space, name)
            go_to("Topics", **{"topics tab": "All topics"})
        if st.button("Only load it"):
            loading.load_sample(space, name)
            give_a_moment(space, LOADING)
            st.rerun()
    remark(catalogue[name].credit)


def choose_texts(space: Workspace) -> None:
    """Draw the two ways to begin, side by side: the user's own texts, and a sample."""
    own, sample = st.columns(2, border=True)
    with own:
        st.subheader("Your own texts", anchor=False)
        _own_texts(space)
    with sample:
        st.subheader("Or try a sample", anchor=False)
        _sample(space)
