"""Bind the Corpus page's controls to the sources and the choices about words. A change takes effect at once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mixlda_ui.state import loading
from mixlda_ui.state.workspace import LOADING, Workspace
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.notices import notice, reporting
from mixlda_ui.widgets.running import finished, give_a_moment

Convert = Callable[[Any], Any]


def _as_it_is(value: Any) -> Any:
    return value


def change(space: Workspace, action: Callable[..., None], *arguments: Any, **changes: Any) -> None:
    """Do an action of `state.loading` from a callback, and wait a moment in case the new corpus comes quickly."""
    with reporting():
        action(space, *arguments, **changes)
        give_a_moment(space, LOADING)


def reading_choice(
    space: Workspace, field: str, show: Convert = _as_it_is, read: Convert = _as_it_is
) -> dict[str, Any]:
    """Bind a widget to a field of `ReadOptions`. `show` and `read` turn the field into the widget's value and back."""
    value = show(getattr(space.sources.reading, field))
    return bound(f"reading-{field}", value, lambda new: change(space, loading.change_reading, **{field: read(new)}))


def file_choice(space: Workspace, file: str, field: str) -> dict[str, Any]:
    """Bind a widget to one file's own value of a field in `FILE_OPTIONS`, which is None until the user chooses."""
    value = space.sources.reading.file_options.get(file, {}).get(field)
    return bound(f"{field}-{hash(file)}", value, lambda new: change(space, loading.change_file, file, **{field: new}))


def word_choice(space: Workspace, field: str, show: Convert = _as_it_is, read: Convert = _as_it_is) -> dict[str, Any]:
    """Bind a widget to a field of `CorpusOptions`, as `reading_choice` does."""
    value = show(getattr(space.word_choices, field))
    return bound(f"words-{field}", value, lambda new: change(space, loading.change_words, **{field: read(new)}), read)


def is_stuck(space: Workspace) -> bool:
    """Tell whether the user has asked for something that failed or was cancelled."""
    run = space.run(LOADING)
    return space.has_unread_changes and not (run and run.active)


def loading_status(space: Workspace) -> None:
    """Show the progress of a change or, if it did not take effect, why, with the ways on."""
    finished(space, LOADING)
    if not is_stuck(space):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if space.corpus:
            notice("Your last change has not taken effect: the corpus below is as it was before.", "warning")
            st.button("Take the change back", on_click=loading.take_back, args=(space,))
        st.button("Read again", on_click=change, args=(space, loading.reload))
