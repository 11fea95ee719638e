"""All topics at once: as cards, on a map and in a table."""

import streamlit as st

from mixlda_core.analysis.diagnostics import mean_npmi
from mixlda_core.export.tables import languages_table, topics_table
from mixlda_core.figures.markup import topic_cards
from mixlda_core.figures.topics import map_of_topics
from mixlda_core.result import Result
from mixlda_ui.widgets.display import chart, download_csv, pickable, show_table
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.session import view

_TITLES = {
    "topic": "Topic",
    "label": "Label",
    "share": "Share",
    "npmi": "Coherence",
    "exclusivity": "Exclusivity",
    "embedding_weight": "Leans on embeddings",
    "warning": "Warning",
    "hidden": "Hidden",
    "top_words": "Top words",
    "note": "Note",
}


def show_topic(topic: int) -> None:
    view().update({"topic": topic, "topics tab": "One topic"})


def cards(result: Result) -> None:
    st.caption(
        "Each card has a topic’s commonest words and its share of the corpus. Click one to read it and name it. "
        f"Mean coherence (NPMI on these texts): {mean_npmi(result):.3f}."
    )
    pickable(topic_cards(result, pickable=True), "topic-cards", show_topic)
    if hidden := [topic for topic in range(result.topic_count) if result.note(topic).hidden]:
        with st.expander(f"Hidden topics: {len(hidden)}"):
            pickable(topic_cards(result, hidden, pickable=True), "hidden-cards", show_topic)


def topic_map(result: Result) -> None:
    if not result.visible_topics:
        return notice("Every topic is hidden.")
    how = "Topics that share words and passages lie close, and a larger circle is a larger topic. Click one to open it."
    return chart(map_of_topics(result), "topic-map", how, show_topic)


def table(result: Result) -> None:
    show_table(topics_table(result), _TITLES, height="content" if result.topic_count <= 30 else 700)
    st.caption("Click a heading to sort. The One topic tab explains each measure.")
    if len(result.corpus.languages) > 1:
        titles = {"language": "Language", "words": "Words", "tokens": "Tokens", "npmi": "Coherence (NPMI)"}
        show_table(languages_table(result), titles | {"mean_pi": "Weight on counts, E[π]"})
    download_csv(lambda: topics_table(result), "topics")
