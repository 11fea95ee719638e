"""Undo and Redo: a step back or forward in the open model's project."""

from collections.abc import Callable

import streamlit as st

from mixlda_ui.state import models
from mixlda_ui.state.workspace import STREAMING, TRAINING, Model, Workspace
from mixlda_ui.widgets.notices import remark, reporting


def _move(space: Workspace, model: Model, move: Callable[[Workspace, Model], None]) -> None:
    with reporting():
        move(space, model)


def undo_controls(space: Workspace, model: Model) -> None:
    """Draw Undo and Redo, with a line on the current step.

    Nothing is shown for a project of one step. Moving would cancel a run, so it waits for the run's end.
    """
    place = models.place_in_history(space, model)
    is_busy = any(run and run.active for run in map(space.run, (TRAINING, STREAMING)))
    with st.container(horizontal=True, vertical_alignment="center", key="undo-controls"):
        if place and (place.before or place.after):
            for label, move, step in (("Undo", models.undo, place.before), ("Redo", models.redo, place.after)):
                icon = f":material/{label.lower()}:"
                st.button(label, icon=icon, disabled=is_busy or not step, on_click=_move, args=(space, model, move))
            undone = f" Undone: {place.after.change}." if place.after else ""
            remark(f"Step {place.step.number}. {place.step.change}.{undone}")
