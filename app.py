"""MixLDA's entry point: `streamlit run app.py`."""

import streamlit as st

from mixlda_ui.server.site import app_options
from mixlda_ui.shell import show_page


def main() -> None:
    """Draw the page that the visitor has asked for."""
    show_page()


# With a callable, Streamlit leaves pages/ to our router, and deep links work on a cold server.
app = st.App(main, **app_options())
