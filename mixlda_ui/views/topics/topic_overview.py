"""Show all topics at once: as cards, on a map and in a table."""

import streamlit as st

from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.export.tables import languages_table, topics_table
from mixlda_core.figures.cards import COMMON_CARD, topic_cards
from mixlda_core.figures.topics import map_of_topics
from mixlda_core.model.result import Result
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.topics import set_aside
from mixlda_ui.views.topics.mending import what_changed
from mixlda_ui.views.topics.topic_checks import checks_summary
from mixlda_ui.widgets.display import chart, download_csv, pickable, show_table
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import kept, view

_TITLES = {
    "topic": "Topic",
    "label": "Label",
    "share": "Share",
    "verdict": "Holds?",
    "npmi": "Coherence",
    "exclusivity": "Exclusivity",
    "embedding_weight": "Leans on embeddings",
    "warning": "Warning",
    "hidden": "Hidden",
    "key_words": "Key words",
    "top_words": "Commonest words",
    "note": "Note",
}


def show_topic(topic: int) -> None:
    """Make the Topics page open on one topic when it is next drawn."""
    view().update({"topic": topic, "topics tab": "One topic"})


def _picked(topic: int) -> None:
    if topic == COMMON_CARD:
        view()["topics tab"] = set_aside.TITLE
    else:
        show_topic(topic)


def cards(space: Workspace, model: Model) -> None:
    """Draw the tab with a card for each topic. A click on a card opens its topic."""
    result = model.result
    what_changed(result, show_topic)
    set_aside.offer_unit(space, model)
    with st.container():
        checks_summary(space, model)
        for text in result.fitted.embeddings.notices if result.fitted.embeddings else ():
            remark(text)
    with st.container(horizontal=True, vertical_alignment="center"):
        commonest = st.toggle("Commonest words", **kept("commonest", False))
        st.caption(
            f"Each card has a topic’s {'commonest' if commonest else 'key'} words, a typical sentence, its share, "
            "and when or where it lives. Click one to see its evidence, read it, name it and mend it. "
            f"Mean coherence of the commonest words (NPMI on these texts): {mean_npmi(result):.3f}.",
            width="stretch",
        )
    pickable(topic_cards(result, pickable=True, commonest=commonest), "topic-cards", _picked)
    if hidden := [topic for topic in range(result.topic_count) if result.notes[topic].hidden]:
        with st.expander(f"Hidden topics: {len(hidden)}"):
            pickable(topic_cards(result, hidden, pickable=True, commonest=commonest), "hidden-cards", show_topic)


def topic_map(result: Result) -> None:
    """Draw the map on which like topics lie close, or a notice if all are hidden."""
    if not result.visible_topics:
        return notice("Every topic is hidden.")
    how = "Topics that share words and passages lie close, and a larger circle is a larger topic. Click one to open it."
    return chart(map_of_topics(result), "topic-map", how, show_topic)


def table(result: Result) -> None:
    """Draw the table of topics and their measures, and for a paired corpus that of its languages."""
    show_table(topics_table(result), _TITLES, height="content" if result.topic_count <= 30 else 700)
    st.caption("Click a heading to sort. The One topic tab explains each measure.")
    if len(result.corpus.languages) > 1:
        titles = {"language": "Language", "words": "Words", "tokens": "Tokens", "npmi": "Coherence (NPMI)"}
        show_table(languages_table(result), titles | {"mean_pi": "Weight on counts, E[π]"})
    download_csv(lambda: topics_table(result), "topics")
