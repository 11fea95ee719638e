"""Let the user mend a guessed encoding by picking the spelling that looks right."""

from collections.abc import Sequence

import streamlit as st

from mixlda_core.reading.spellings import USUAL_ENCODINGS, spellings
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.corpus.changes import change
from mixlda_ui.widgets.notices import remark


def choose_by_eye(space: Workspace, files: Sequence[str]) -> None:
    """Draw a popover with the first file's words in each encoding, and a button that reads all these files so."""
    box = st.popover("Check the letters", key=f"letters-{hash(tuple(files))}", on_change="rerun")
    if not box.open:
        return
    reading = space.sources.reading
    with box:
        others = f" Your choice holds for all {len(files):,} files of this notice." if len(files) > 1 else ""
        remark(f"Which spelling is right for {files[0]}?{others}")
        for title, words in spellings(space.sources.inputs, reading, files[0]).items():
            chosen = {**reading.file_encodings, **dict.fromkeys(files, USUAL_ENCODINGS[title])}
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    title,
                    f"letters-{hash((*files, title))}",
                    width=180,
                    on_click=change,
                    args=(space, loading.change_reading),
                    kwargs={"file_encodings": chosen},
                )
                remark(words)
        st.caption("The tab Columns and reading has more encodings, and sets them file by file.")
