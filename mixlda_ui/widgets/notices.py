"""Show messages that may quote the user's text. Streamlit's own would read it as Markdown, and fetch its images."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from markupsafe import Markup

from mixlda_core.support.errors import InputError


def notice(text: str, kind: str = "info") -> None:
    """Show plain text in a box. `kind` is "info", "evidence", "warning" or "error"."""
    role = "alert" if kind == "error" else "status"
    st.html(Markup('<div class="notice {}" role="{}">{}</div>').format(kind, role, text))


def remark(text: str) -> None:
    """Show plain text as a quiet caption."""
    st.html(Markup('<div class="quiet">{}</div>').format(text))


@contextmanager
def reporting() -> Iterator[None]:
    """Catch an `InputError`, and keep its message for the top of the next page drawn.

    This is for callbacks, which have no place of their own on the page.
    """
    try:
        yield
    except InputError as error:
        st.session_state["pending error"] = str(error)


def show_pending() -> None:
    """Show the error that `reporting` has kept, if there is one, and forget it."""
    if error := st.session_state.pop("pending error", ""):
        notice(error, "error")
