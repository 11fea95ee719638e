"""Draw charts, clickable text, tables and download buttons."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from markupsafe import Markup

from mixlda_core.export.sheets import csv_bytes
from mixlda_core.figures.style import Figure
from mixlda_ui.server.site import url_path
from mixlda_ui.widgets.session import view

OnPick = Callable[[Any], object]
Item = TypeVar("Item")
_MOST_ROWS = 5000
_PAGE = 8
TYPING_PAUSE_MS = 300


@cache
def _script(name: str) -> str:
    return Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8")


def _mount(script: str, key: str, data: dict[str, Any], on_pick: OnPick | None) -> None:
    def picked() -> None:
        if on_pick and (pick := st.session_state[key].get("pick")):
            on_pick(pick["value"])

    component = st.components.v2.component(f"mixlda_{script}", js=_script(script), isolate_styles=False)
    component(key=key, data=data, on_pick_change=picked)


def chart(figure: Figure, name: str, how_to_read: str = "", on_pick: OnPick | None = None) -> None:
    """Draw a Plotly figure, with a caption on how to read it.

    `name` is the figure's file name, and unique on its page. `on_pick` gets a point's `customdata`.

    `st.plotly_chart` is rebuilt whenever its data changes, which makes a live chart blink.
    """
    description = how_to_read or name.replace("-", " ")
    data = {"figure": figure, "name": name, "description": description, "plotly": url_path("plotly.js")}
    _mount("chart", f"chart-{name}", data, on_pick)
    if how_to_read:
        st.caption(how_to_read)


def load_charts_early() -> None:
    """Have the browser fetch Plotly before any chart needs it."""
    _mount("chart", "chart-loader", {"early": True, "plotly": url_path("plotly.js")}, None)


def rejoin_after_restart() -> None:
    """Have a student's browser go back to the form for the access code once the teacher has restarted."""
    _mount("rejoin", "rejoin", {"health": url_path("_stcore/health")}, None)


def pickable(html: Markup | Sequence[Markup], key: str, on_pick: OnPick) -> None:
    """Draw HTML in which a click on an element with `data-pick` calls `on_pick` with that value."""
    _mount("pickable", key, {"html": str(html if isinstance(html, Markup) else Markup().join(html))}, on_pick)


def chart_button(label: str, name: str, on_svg: OnPick) -> None:
    """Draw a button that hands over the chart of that name as SVG, which only the browser can make."""
    _mount("chart_button", f"svg-{name}", {"label": label, "name": name}, on_svg)


def live_text_area(label: str, container: str, **more: Any) -> None:
    """Draw a text area that reports what is typed at every pause, as `st.text_input` can."""
    with st.container(key=container, gap=None):
        st.text_area(label, **more)
        _mount("typing", f"typing-{container}", {"container": container, "pause": TYPING_PAUSE_MS}, None)


def download(label: str, make: Callable[[], bytes | str], file_name: str, **more: Any) -> None:
    """Draw a button that downloads what `make` returns.

    The file is made at the click, in a thread that cannot see the session.
    """
    more = {"key": f"download-{file_name}", "icon": ":material/download:"} | more
    st.download_button(label, make, file_name, on_click="ignore", **more)


def download_csv(make: Callable[[], pd.DataFrame], name: str, **more: Any) -> None:
    """Draw a button that downloads a table as CSV, with decimal commas if the user has chosen them."""
    decimal_comma = view().get("decimal comma", False)
    download(f"{name}.csv", lambda: csv_bytes(make(), decimal_comma), f"{name}.csv", **more)


def show_table(rows: pd.DataFrame, titles: Mapping[str, str] | None = None, **more: Any) -> Any:
    """Draw a table's first rows, and return Streamlit's outcome, which has any selection.

    With `titles`, only the columns named there are shown, and of those only the ones that have a value.
    """
    shown = rows.head(_MOST_ROWS)
    if titles:
        shown = shown[[column for column in titles if column in rows and rows[column].notna().any()]]
        shown = shown.rename(columns=titles)
    formats = {
        str(name): st.column_config.NumberColumn(format="%.3f" if (column % 1).any() else "%d")
        for name, column in shown.select_dtypes("float").items()
    }
    outcome = st.dataframe(shown, hide_index=True, column_config=formats, placeholder="–", **more)
    if len(rows) > _MOST_ROWS:
        st.caption(f"The first {_MOST_ROWS:,} rows of {len(rows):,}.")
    return outcome


def paged(items: Sequence[Item], name: str, first_seen: int = 0, size: int = _PAGE) -> Sequence[Item]:
    """Return one page of a long list, and draw a control to turn the pages.

    It opens at the item `first_seen`, and keeps its page while the reader looks elsewhere.
    """
    pages = -(-len(items) // size)
    first = first_seen // size + 1
    page = st.pagination(pages, default=first, key=f"page-{name}", persist_state="session") if pages > 1 else 1
    return items[(page - 1) * size : page * size]
