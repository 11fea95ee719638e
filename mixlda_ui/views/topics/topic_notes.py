"""Draw the fields for a topic's label, note and hidden mark. Each is saved as it is typed."""

from typing import Any

import streamlit as st

from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import TYPING_PAUSE_MS, live_text_area


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _field(space: Workspace, model: Model, topic: int, name: str) -> dict[str, Any]:
    def change(value: Any) -> None:
        space.change_note(model, topic, **{name: _trimmed(value)})

    saved = getattr(model.result.notes[topic], name)
    # A space that has just been typed is not saved, but must stay in the field.
    return bound(f"{name}-{id(model)}-{topic}", saved, change, _trimmed)


def label_fields(space: Workspace, model: Model, topic: int) -> None:
    """Draw the field for a topic's label, and the checkbox that hides the topic."""
    st.text_input(
        "Your label",
        max_chars=120,
        placeholder="Name this topic",
        live=f"{TYPING_PAUSE_MS}ms",
        **_field(space, model, topic, "label"),
    )
    st.checkbox("Hide it", help="From charts and the report. Tables keep it.", **_field(space, model, topic, "hidden"))


def note_field(space: Workspace, model: Model, topic: int) -> None:
    """Draw the field for the user's note on a topic."""
    live_text_area("Your note", "topic-note", max_chars=5000, height=70, **_field(space, model, topic, "note"))
