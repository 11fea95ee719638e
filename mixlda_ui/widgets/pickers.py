"""Let the user choose files, documents and languages."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mixlda_core.corpus import Corpus
from mixlda_core.reading.languages import language_name
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.notices import reporting
from mixlda_ui.widgets.session import select, view

_MOST_OPTIONS = 2500


def as_uploads(files: Sequence[Any]) -> list[Upload]:
    """Turn Streamlit's uploaded files into inputs that the readers take."""
    return [Upload(file.name, file.getvalue()) for file in files]


def inbox(label: str, name: str, take: Callable[[list[Upload]], object], folder: bool = False) -> None:
    """Draw an uploader that hands each new file to `take`, once, and lists none.

    What it holds is never the state: it is emptied by a reload or a visit to another page.
    """
    key = f"inbox-{name}"

    def arrived() -> None:
        taken = st.session_state.setdefault("files taken", set())
        files = [file for file in st.session_state[key] or () if isinstance(file, UploadedFile)]
        if new := [file for file in files if file.file_id not in taken]:
            taken.update(file.file_id for file in new)
            with reporting():
                take(as_uploads(new))

    many: Any = "directory" if folder else True
    st.file_uploader(label, accept_multiple_files=many, key=key, on_change=arrived, label_visibility="collapsed")


def more_documents(label: str, key: str, like: Corpus) -> tuple[list[Upload], ReadOptions]:
    """Draw an uploader for documents that go with a corpus, and return the files and how to read them."""
    files = st.file_uploader(label, accept_multiple_files=True, key=key)
    if not files:
        return [], ReadOptions()
    with st.container(horizontal=True):
        column = st.text_input("Text column, for a table", key=f"{key}-column", placeholder="Choose for me")
        example = ",".join(like.languages)
        paired = ""
        if like.collection.is_paired:
            paired = st.text_input("Paired columns", key=f"{key}-paired", placeholder=example)
    columns = tuple(filter(None, map(str.strip, paired.split(","))))
    return as_uploads(files), ReadOptions(text_column=column or None, paired_columns=columns)


def select_document(corpus: Corpus, among: Sequence[int], chosen: int, changed: Callable[[int], object]) -> None:
    """Draw a box for choosing one document, which calls `changed` with the choice.

    A long list is narrowed by a search, which keeps the page quick.
    """
    documents = corpus.documents
    options = list(among)
    if len(options) > _MOST_OPTIONS:
        typed = st.text_input("Narrow the list by a part of the id", key="document search").strip().casefold()
        found = [each for each in options if typed in documents[each].id.casefold()]
        options = sorted({chosen, *found[:_MOST_OPTIONS]})
    binding = bound(f"document-{id(corpus)}", chosen, changed)
    st.selectbox("Document", options, format_func=lambda each: documents[each].id, **binding)


def kept_document(corpus: Corpus, among: Sequence[int]) -> int:
    """Draw the box for the document that is chosen on every page, and return it, or the first if it is not `among`."""
    chosen = view()["document"] if view().get("document") in among else among[0]
    select_document(corpus, among, chosen, lambda other: view().update(document=other))
    return chosen


def language_titles(corpus: Corpus) -> list[str]:
    """List the names of a corpus's languages, or the code of any that has no name."""
    return list(map(language_name, corpus.languages))


def select_language(corpus: Corpus, label: str = "Language") -> int:
    """Ask for one of a corpus's languages, and return its index. With one language nothing is asked."""
    sides = range(len(corpus.languages))
    if len(sides) > 1:
        return select(label, "language", sides, language_titles(corpus), width=220)
    return 0
