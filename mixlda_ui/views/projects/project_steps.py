"""Show a project's history: its steps, what changed at each, and a way to open or delete any."""

import streamlit as st
from markupsafe import Markup

from mixlda_core.model.annotations import Annotations
from mixlda_core.projects.history import outline
from mixlda_core.projects.manifest import Manifest, Step
from mixlda_ui.state import models
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.display import paged
from mixlda_ui.widgets.notices import reporting
from mixlda_ui.widgets.session import go_to

_STEP = Markup(
    '<div style="margin-left: {}rem; padding-left: .7rem; border-left: 3px solid {}; overflow-wrap: anywhere">'
    '<b>Step {}.</b> <bdi>{}</bdi><div class="quiet">{}</div></div>'
)
_DEEPEST = 6


def facts(step: Step, annotations: Annotations, *more: str) -> str:
    """Sum a step up in a line: its model, and how many of its topics the user has written about."""
    shown = step.topics.shown_notes(annotations.notes)
    notes = [shown[topic.id] for topic in step.topics.current]
    counts = {
        "labelled": sum(bool(note.label) for note in notes),
        "with a note": sum(bool(note.note) for note in notes),
        "to be placed": len(step.topics.waiting_labels(annotations.notes, annotations.placed)),
    }
    written = [f"{count} {what}" for what, count in counts.items() if count]
    return " · ".join(filter(None, [step.description, *written, *more]))


def open_step(space: Workspace, key: str, number: int = 0) -> None:
    """Open a project's step, by default its current one, and go to the Topics page."""
    with reporting(), st.spinner("Opening"):
        models.open_saved(space, key, number)
        go_to("Topics")
    st.rerun()


def _delete(space: Workspace, key: str, number: int) -> None:
    with reporting():
        models.delete_step(space, key, number)


def _row(space: Workspace, key: str, manifest: Manifest, step: Step, depth: int) -> None:
    is_current = step.number == manifest.current
    origin = f"made from step {step.parent}" if step.parent else ""
    about = facts(step, manifest.annotations, origin, "the project opens here" if is_current else "")
    with st.container():
        colour = "#2C7FB8" if is_current else "#8884"
        st.html(_STEP.format(1.5 * min(depth, _DEEPEST), colour, step.number, step.change, about))
    if st.button(f"Open step {step.number}", key=f"open-{key}-{step.number}"):
        open_step(space, key, step.number)
    with st.popover("Delete step", key=f"ask-{key}-{step.number}"):
        st.caption("Its model goes, with the labels and notes of topics that no other step has.")
        name = f"Delete step {step.number} for good"
        st.button(name, key=f"delete-{key}-{step.number}", on_click=_delete, args=(space, key, step.number))


def step_list(space: Workspace, key: str, manifest: Manifest, expanded: bool) -> None:
    """Draw a project's steps as an indented outline, in an expander that is filled only while it is open."""
    steps = st.expander(f"History: {len(manifest.steps)} steps", expanded, key=f"history-{key}", on_change="rerun")
    if steps.open:
        rows = list(outline(manifest))
        current = [step.number for _, step in rows].index(manifest.current)
        with steps:
            for depth, step in paged(rows, f"steps-{key}", current):
                with st.container(horizontal=True, vertical_alignment="center"):
                    _row(space, key, manifest, step, depth)
