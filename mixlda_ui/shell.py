"""Draw the frame around every page: navigation, style and errors, within the visitor's workspace."""

from pathlib import Path

import streamlit as st

from mixlda_core.figures.markup import STYLE
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_ui.server.site import SITE
from mixlda_ui.state.links import follow_link
from mixlda_ui.state.room import room
from mixlda_ui.widgets.binding import drawing
from mixlda_ui.widgets.display import load_charts_early, rejoin_after_restart
from mixlda_ui.widgets.notices import notice, show_pending
from mixlda_ui.widgets.session import open_view, workspace

PAGES = ("Corpus", "Train", "Topics", "Read", "Groups", "Trends", "Compare", "Export", "Stream", "Projects")
_TITLES = {"Compare": "Compare models"}
#: So many pages at the end are needed less often, and share a menu.
_FOLDED = 2
_HERE = Path(__file__).parent
_STYLE = f"<style>{STYLE}{(_HERE / 'shell.css').read_text(encoding='utf-8')}</style>"
_MARK = (
    '<circle cx="11" cy="19" r="9" fill="#0072B2"/><circle cx="21" cy="19" r="9" fill="#E69F00" opacity=".85"/>'
    '<circle cx="16" cy="11" r="9" fill="#009E73" opacity=".8"/>'
)
_ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 30">{_MARK}</svg>'
_LOGO = (
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 122 30">{_MARK}<text x="37" y="23" fill="#2C7FB8" '
    'font-family="Arial, sans-serif" font-size="20" font-weight="bold">MixLDA</text></svg>'
)


def show_page() -> None:
    """Draw the top bar, follow any link's query, and run the chosen page. Bad input becomes a notice."""
    pages = [
        st.Page(SITE / "pages" / f"{name.lower()}.py", title=_TITLES.get(name, name), default=name == PAGES[0])
        for name in PAGES
    ]
    st.session_state["pages"] = dict(zip(PAGES, pages, strict=True))
    page = st.navigation({"": pages[:-_FOLDED], "More": pages[-_FOLDED:]}, position="top")
    st.set_page_config(page_title=f"{page.title} · MixLDA", page_icon=_ICON, layout="wide")
    st.logo(_LOGO, size="large")
    st.html(_STYLE)
    load_charts_early()
    if room.access_code:
        rejoin_after_restart()
    with drawing(page.title):
        try:
            _run_page(page)
        except InputError as error:
            notice(str(error), "error")


def _run_page(page: st.Page) -> None:
    space = workspace()
    open_view(space)
    if st.query_params:
        query = st.query_params.to_dict()
        st.query_params.clear()
        follow_link(space, query)
    with st.container():
        show_pending()
    with limits.within(space.limits):
        page.run()
