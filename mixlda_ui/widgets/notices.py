"""Messages that may quote the user's text. Streamlit's own would read it as Markdown, and fetch its images."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from markupsafe import Markup

from mixlda_core.support.errors import InputError


def notice(text: str, kind: str = "info") -> None:
    """`kind` is "info", "warning" or "error"."""
    role = "alert" if kind == "error" else "status"
    st.html(Markup('<div class="notice {}" role="{}">{}</div>').format(kind, role, text))


def remark(text: str) -> None:
    """A caption."""
    st.html(Markup('<div class="quiet">{}</div>').format(text))


@contextmanager
def reporting() -> Iterator[None]:
    """For callbacks, which have no place on the page: bad input is shown at the top of the next one drawn."""
    try:
        yield
    except InputError as error:
        st.session_state["pending error"] = str(error)


def show_pending() -> None:
    if error := st.session_state.pop("pending error", ""):
        notice(error, "error")
