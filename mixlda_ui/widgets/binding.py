"""Bind controls to the state that they show, so that the two cannot drift apart.

The state is the truth, and a widget is a picture of it. Streamlit keeps a value of its own for each widget, in the
browser and on the server, and three rules keep that value from ever counting:

1. When the state changes by other means, the widget is replaced by a new one. What the old one still reports is void.
2. A widget is handed its value until the browser has taken it: after a whole page, outside a closed popover, and once
   the browser has loaded the code for that kind of widget.
3. A report counts only if it differs from what the widget showed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mixlda_ui.widgets.notices import reporting


@dataclass(eq=False)
class _Control:
    """One widget: its key in Streamlit, the value that it shows, and whether the browser was sent it and has it."""

    key: str
    shown: Any
    is_sent: bool = False
    is_delivered: bool = False
    is_replaced: bool = False


@dataclass
class _Controls:
    """A browser tab's controls by name. `drawn` says of those in this drawing of the page whether they can be seen."""

    page: str = ""
    made: int = 0
    by_name: dict[str, _Control] = field(default_factory=dict)
    drawn: dict[str, bool] = field(default_factory=dict)
    in_closed_popover: bool = False


def _controls() -> _Controls:
    return st.session_state.setdefault("controls", _Controls())


def _is_same(one: Any, other: Any) -> bool:
    """A multiselect reports a list where the state holds a tuple."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return list(one) == list(other)
    return bool(one == other)


def _is_in_browser(key: str) -> bool:
    """Tell whether the browser named a widget when it asked for this drawing. Streamlit has no public call for that."""
    context: Any = get_script_run_ctx()
    try:
        named = list(context.session_state._state._new_widget_state)
    except AttributeError:
        return True
    return any(widget_id.endswith(f"-{key}") for widget_id in named)


@contextmanager
def drawing(page: str) -> Iterator[None]:
    """Surround the drawing of a page. Only if it comes to its end has the browser been sent every control."""
    controls = _controls()
    if controls.page != page:
        controls.page = page
        controls.by_name = {}
    drawn = controls.drawn = {}
    yield
    controls.by_name = {name: control for name, control in controls.by_name.items() if name in drawn}
    for name, control in controls.by_name.items():
        control.is_sent = control.is_sent or drawn[name]


def bound(
    name: str,
    value: Any,
    changed: Callable[[Any], object],
    tidy: Callable[[Any], Any] = lambda typed: typed,
    is_layout: bool = False,
) -> dict[str, Any]:
    """Return keywords that make a widget show `value`, and call `changed` with what the user changes it to.

    `name` is unique on the page. If `changed` raises an `InputError`, that is shown, and so is `value` again.
    `tidy` turns what is typed into the state's form, so that a field is left alone while it means the same.
    `is_layout` is for tabs, which the browser has at once and names only after a click.
    """
    controls = _controls()
    control = controls.by_name.get(name)
    if not control or not _is_same(tidy(control.shown), tidy(value)):
        if control:
            control.is_replaced = True
        controls.made += 1
        control = controls.by_name[name] = _Control(f"{name}-{controls.made}", value)
    if control.is_sent and not control.is_delivered:
        control.is_delivered = is_layout or _is_in_browser(control.key)
    if not control.is_delivered or control.key not in st.session_state:
        st.session_state[control.key] = control.shown
    controls.drawn[name] = not controls.in_closed_popover

    def report() -> None:
        reported = st.session_state[control.key]
        # One that has merely left the page still counts: the user may have typed in it as they left.
        if not control.is_replaced and not _is_same(reported, control.shown):
            control.shown = reported
            control.is_delivered = True
            with reporting():
                changed(reported)

    return {"key": control.key, "on_change": report}


@contextmanager
def popover(label: str, key: str = "", **more: Any) -> Iterator[None]:
    """Draw a popover, in which controls can be bound. The browser makes its widgets only once it is opened."""
    controls = _controls()
    box = st.popover(label, key=key or f"popover-{label}", on_change="rerun", **more)
    controls.in_closed_popover = not box.open
    try:
        with box:
            yield
    finally:
        controls.in_closed_popover = False
