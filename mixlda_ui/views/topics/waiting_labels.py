"""Labels and notes that found no matching topic in a new model, for the user to place or discard."""

import streamlit as st
from markupsafe import Markup

from mixlda_core.analysis.topics.matching import nearest_topics
from mixlda_core.model.result import LooseNote
from mixlda_ui.state.workspace import Model, Workspace

_ENTRY = Markup('<b><bdi>{}</bdi></b><div><bdi>{}</bdi></div><div class="quiet">Its topic was: <bdi>{}</bdi></div>')


def _row(space: Workspace, model: Model, loose: LooseNote) -> None:
    def place(topic: int | None) -> None:
        space.annotate(model, lambda step: step.with_placed(loose, topic))

    names, key = model.result.names, f"{id(model)}-{hash(loose)}"
    with st.container():
        st.html(_ENTRY.format(loose.label or "A note", loose.note, loose.words))
    topic = st.selectbox(
        "Give it to",
        nearest_topics(model.result, loose.words.split()),
        format_func=names.__getitem__,
        help="The topics with most of its old words come first. A label or note that the topic has already stays too.",
        width=320,
        key=f"loose-{key}-{hash(tuple(names))}",
    )
    st.button("Place it", key=f"place-{key}", on_click=place, args=(topic,))
    with st.popover("Discard", key=f"ask-{key}"):
        st.button("Discard it", key=f"discard-{key}", on_click=place, args=(None,))


def loose_notes(space: Workspace, model: Model) -> None:
    waiting = list(dict.fromkeys(model.result.loose_notes))
    with st.container(key="loose-notes"):
        if waiting:
            title = f"{len(waiting)} of your labels and notes found no matching topic in this model"
            with st.expander(title, expanded=len(waiting) <= 3, icon=":material/label_off:", key=f"loose-{id(model)}"):
                for loose in waiting:
                    with st.container(horizontal=True, vertical_alignment="bottom"):
                        _row(space, model, loose)
