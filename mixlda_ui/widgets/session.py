"""Link a browser tab to its workspace, and keep the tab's own view: chosen topic, open tab and the like."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mixlda_ui.state.room import COOKIE, room
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.binding import bound

_UNSET = object()
#: What a view keeps when its corpus goes. All else in it is taken to be about that corpus.
_PREFERENCES = ("decimal comma", "pace", "sample")


def workspace() -> Workspace:
    """Return this visitor's workspace, found by their cookie.

    Without cookies, work lasts as long as the tab's session.
    """
    if "token" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state["token"] = cookie if isinstance(cookie, str) else room.new_token()
    return room.workspace(st.session_state["token"])


def view() -> dict[str, Any]:
    """Return what this browser tab has chosen to look at, as a dictionary that may be changed.

    Unlike a widget's own state, this survives a page switch and a reload, and can be set from anywhere. It is emptied
    when its corpus goes.
    """
    return st.session_state["view"]


def open_view(space: Workspace) -> None:
    """Make this tab's view ready for a page. A reloaded or new tab starts with a copy of the one drawn last."""
    if "view" not in st.session_state:
        st.session_state["view"] = dict(space.latest_view)
    shown = space.latest_view = view()
    if shown.setdefault("corpus number", space.corpus_number) != space.corpus_number:
        for name in shown.keys() - set(_PREFERENCES):
            del shown[name]
        shown["corpus number"] = space.corpus_number
    if model := space.model:
        _follow_topics(shown, [topic.id for topic in model.result.topics.current])


def _follow_topics(shown: dict[str, Any], ids: list[str]) -> None:
    """Keep the chosen topics chosen when another step of the project gives them other numbers."""
    earlier = shown.get("topic ids", ids)
    shown["topic ids"] = ids
    if earlier == ids:
        return

    def followed(topic: int) -> int:
        if topic >= len(earlier):
            return topic + len(ids) - len(earlier)  # Families are numbered on from the last topic.
        return ids.index(earlier[topic]) if earlier[topic] in ids else min(topic, len(ids) - 1)

    if "topic" in shown:
        shown["topic"] = followed(shown["topic"])
    if "trend topics" in shown:
        shown["trend topics"] = list(dict.fromkeys(map(followed, shown["trend topics"])))


def go_to(page: str, **shown: Any) -> NoReturn:
    """Switch to a page, after putting what is to be `shown` there into the view."""
    view().update(shown)
    st.switch_page(st.session_state["pages"][page])


def page_link(page: str, label: str) -> None:
    """Draw a link to one of the app's pages, by its name in `PAGES`."""
    st.page_link(st.session_state["pages"][page], label=label, icon=":material/arrow_forward:")


def kept(
    name: str, default: Any, fits: Callable[[Any], bool] = lambda _: True, version: object = "", is_layout: bool = False
) -> dict[str, Any]:
    """Return keywords for a widget whose value is `view()[name]`, or the default where that no longer `fits`."""
    value = view()[name] if name in view() and fits(view()[name]) else default
    return bound(f"{name}-{version}", value, lambda new: view().update({name: new}), is_layout=is_layout)


def select(
    label: str, name: str, options: Sequence[Any], titles: Sequence[str], default: Any = _UNSET, **more: Any
) -> Any:
    """Draw a select box whose choice is kept in the view, and return that choice.

    The browser reports a choice by its title, so other titles make another widget.
    """
    shown = dict(zip(options, titles, strict=True))
    binding = kept(name, options[0] if default is _UNSET else default, shown.__contains__, hash(tuple(titles)))
    return st.selectbox(label, options, format_func=shown.__getitem__, placeholder=shown.get(None), **binding, **more)


def select_topics(
    label: str, name: str, names: Sequence[str], options: Sequence[int], default: Sequence[int], most: int | None = 8
) -> list[int]:
    """Draw a box for choosing at `most` so many topics, which are kept in the view, and return them."""
    binding = kept(name, list(default), set(options).issuperset, hash(tuple(names)))
    return st.multiselect(
        label, options, format_func=names.__getitem__, max_selections=most, wrap=True, select_all=False, **binding
    )


def open_tab(name: str, titles: Sequence[str], first: str = "") -> tuple[str, DeltaGenerator]:
    """Draw tabs, and return the open one's title and container, so that only its content need be worked out."""
    binding = kept(name, first or titles[0], titles.__contains__, len(titles), is_layout=True)
    tabs = dict(zip(titles, st.tabs(titles, **binding), strict=True))
    title = st.session_state[binding["key"]]
    return title, tabs[title]
