"""Choosing files and documents."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mixlda_core.corpus import Corpus
from mixlda_core.reading.languages import language_names
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_ui.widgets.session import bound, select, view

_MOST_OPTIONS = 2500


def as_uploads(files: Sequence[Any]) -> list[Upload]:
    return [Upload(file.name, file.getvalue()) for file in files]


def more_documents(label: str, key: str, like: Corpus) -> tuple[list[Upload], ReadOptions]:
    """An uploader for documents that go with a corpus, and how to read them."""
    files = st.file_uploader(label, accept_multiple_files=True, key=key)
    if not files:
        return [], ReadOptions()
    with st.container(horizontal=True):
        column = st.text_input("Text column, for a table", key=f"{key}-column", placeholder="Choose for me")
        example = ",".join(like.languages)
        paired = st.text_input("Paired columns", key=f"{key}-paired", placeholder=example) if "," in example else ""
    columns = tuple(filter(None, map(str.strip, paired.split(","))))
    return as_uploads(files), ReadOptions(text_column=column or None, paired_columns=columns)


def select_document(corpus: Corpus, among: Sequence[int], chosen: int, changed: Callable[[int], object]) -> None:
    """A long list is narrowed by a search, which keeps the page quick."""
    documents, options = corpus.documents, list(among)
    if len(options) > _MOST_OPTIONS:
        typed = st.text_input("Narrow the list by a part of the id", key="document search").strip().casefold()
        found = [each for each in options if typed in documents[each].id.casefold()]
        options = sorted({chosen, *found[:_MOST_OPTIONS]})
    binding = bound(f"document-{id(corpus)}", chosen, changed)
    st.selectbox("Document", options, format_func=lambda each: documents[each].id, **binding)


def kept_document(corpus: Corpus, among: Sequence[int]) -> int:
    """The document that is chosen on every page, if it is `among` these."""
    chosen = view()["document"] if view().get("document") in among else among[0]
    select_document(corpus, among, chosen, lambda other: view().update(document=other))
    return chosen


def language_titles(corpus: Corpus) -> list[str]:
    return [language_names().get(code, code) for code in corpus.languages]


def select_language(corpus: Corpus, label: str = "Language") -> int:
    """An index into the corpus's languages. With one language there is nothing to ask."""
    sides = range(len(corpus.languages))
    return select(label, "language", sides, language_titles(corpus), width=220) if len(sides) > 1 else 0
