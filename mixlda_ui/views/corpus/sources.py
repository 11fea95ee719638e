"""Show the corpus's sources, and let the user add files, a folder or a sheet, remove one, or try a sample."""

from functools import partial

import streamlit as st

from mixlda_core.reading.samples import samples
from mixlda_core.support.wording import counted
from mixlda_ui.state import jobs, loading
from mixlda_ui.state.sources import Source, Sources
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.corpus.changes import change
from mixlda_ui.widgets.display import paged
from mixlda_ui.widgets.notices import remark
from mixlda_ui.widgets.pickers import inbox
from mixlda_ui.widgets.session import go_to, kept, page_link, select, view

_FILES, _FOLDER, _SHEET, _PATH = "Files or a zip", "A folder", "A metadata sheet", "A path on this computer"
_SOURCES_ON_A_PAGE = 6


def _by_path(space: Workspace) -> None:
    def add() -> None:
        if path := view().pop("path", "").strip(' "'):
            change(space, loading.add_inputs, [path])

    reason = "For collections too large to upload."
    st.text_input("The path of a file, folder or zip", help=reason, **kept("path", ""))
    st.button("Add it", on_click=add)


def _add_sources(space: Workspace) -> None:
    ways = [_FILES, _FOLDER, _SHEET] if space.in_class else [_FILES, _FOLDER, _SHEET, _PATH]
    way = st.segmented_control("Add", ways, required=True, label_visibility="collapsed", **kept("way to add", _FILES))
    if way == _PATH:
        _by_path(space)
    elif way == _SHEET:
        inbox("A metadata sheet", way, partial(change, space, loading.add_sheets))
        st.caption("A table with a row about each document, and a column of their file names or ids.")
    else:
        inbox("Your texts", way, partial(change, space, loading.add_inputs), folder=way == _FOLDER)
        st.caption(
            "Text, Word, RTF, PDF, EPUB, HTML, TEI or OCR files; news downloads, mailboxes or subtitles; "
            "or a CSV, Excel, ODS or JSON Lines table."
        )


def _about(source: Source, sources: Sources) -> str:
    if source.kind == "saved" and sources.saved:
        return f"{source.name} · {counted(len(sources.saved.documents), 'document')}, read earlier"
    if source.kind == "sheet":
        return f"{source.name} · metadata sheet"
    return f"{source.name} · {counted(len(source.inputs), 'file')}" if len(source.inputs) > 1 else source.name


def _list_sources(space: Workspace) -> None:
    sources = space.sources
    entries = sources.listed()
    with st.container(key="source-list", gap=None):
        for source in paged(entries, f"sources-{len(entries)}", size=_SOURCES_ON_A_PAGE):
            with st.container(horizontal=True, vertical_alignment="center"):
                remark(_about(source, sources))
                # The key is the source's own, so that a click cannot land on the row that has taken its place.
                st.button(
                    "Remove",
                    f"remove-{hash(source)}",
                    type="tertiary",
                    icon=":material/close:",
                    on_click=change,
                    args=(space, loading.remove, source),
                )
    if sources.reading.sheets and not sources.has_texts:
        remark("The sheet is joined when you add the texts.")
    if sources.is_lent:
        remark("Texts of your own take the place of these.")


def _start_or_go_back(space: Workspace) -> None:
    if space.sources.has_texts:
        reason = "Empty the list, for other texts. Fitted models stay under Projects."
        st.button("Start afresh", icon=":material/restart_alt:", help=reason, on_click=space.start_afresh)
    if space.replaced:
        with st.container(horizontal=True, vertical_alignment="center"):
            remark(f"Before this you had {space.replaced.name}.")
            st.button("Go back to those texts", type="tertiary", on_click=change, args=(space, loading.go_back))


def _sample(space: Workspace) -> None:
    catalogue = {sample.name: sample for sample in samples()}
    titles = [sample.title for sample in catalogue.values()]
    name = select("Sample", "sample", list(catalogue), titles, label_visibility="collapsed", filter_mode=None)
    remark(catalogue[name].description)
    with st.container(horizontal=True):
        if st.button("Find topics in this sample", type="primary", icon=":material/play_arrow:"):
            jobs.train_on_sample(space, name)
            go_to("Topics", **{"topics tab": "All topics"})
        st.button("Only load it", on_click=change, args=(space, loading.load_sample, name))
    remark(catalogue[name].credit)


def choose_texts(space: Workspace, is_open: bool) -> None:
    """Draw the user's own sources beside the samples.

    The uploader keeps its place on the page whatever is loaded, since one that moves drops an upload under way.
    """
    with st.expander("Add or remove texts", expanded=is_open, icon=":material/folder_open:"):
        own, sample = st.columns([3, 2], gap="large")
        with own:
            st.subheader("Your own texts", anchor=False)
            with st.container():
                _add_sources(space)
            _list_sources(space)
            _start_or_go_back(space)
        with sample:
            st.subheader("Or try a sample", anchor=False)
            _sample(space)
            if not space.corpus and space.store.listings():
                page_link("Projects", "Or reopen a saved project")
