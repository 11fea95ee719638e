"""Show the labels and notes whose topics this model lacks, for the user to place or discard."""

import streamlit as st
from markupsafe import Markup

from mixlda_core.analysis.topics.matching import nearest_topics
from mixlda_core.model.topics import WaitingLabel
from mixlda_ui.state.workspace import Model, Workspace

_ENTRY = Markup('<b><bdi>{}</bdi></b><div><bdi>{}</bdi></div><div class="quiet">Its topic was: <bdi>{}</bdi></div>')


def _row(space: Workspace, model: Model, waiting: WaitingLabel) -> None:
    result = model.result
    former = waiting.topic

    def place(topic: int | None) -> None:
        space.annotate(model, lambda annotations: annotations.with_label_placed(result.topics, former, topic))

    names = result.names
    key = f"{id(model)}-{former.ending}"
    with st.container():
        st.html(_ENTRY.format(waiting.label or "A note", waiting.note, " ".join(former.key_words)))
    topic = st.selectbox(
        "Give it to",
        nearest_topics(result, former.key_words),
        format_func=names.__getitem__,
        help="The topics with most of its old words come first. A label or note that the topic has already stays too.",
        width=320,
        key=f"waiting-{key}-{hash(tuple(names))}",
    )
    st.button("Place it", key=f"place-{key}", on_click=place, args=(topic,))
    with st.popover("Discard", key=f"ask-{key}"):
        st.button("Discard it", key=f"discard-{key}", on_click=place, args=(None,))


def waiting_labels(space: Workspace, model: Model) -> None:
    """Draw a row for each waiting label, or nothing if there is none."""
    labels = model.result.waiting_labels
    with st.container(key="waiting-labels"):
        if labels:
            title = f"{len(labels)} of your labels and notes found no matching topic in this model"
            with st.expander(title, expanded=len(labels) <= 3, icon=":material/label_off:", key=f"waiting-{id(model)}"):
                for waiting in labels:
                    with st.container(horizontal=True, vertical_alignment="bottom"):
                        _row(space, model, waiting)
