"""Show one topic: its words, measures and related topics, and the user's label and note."""

import math

import streamlit as st
from markupsafe import Markup

from mixlda_core.analysis.groups.subsets import project_units, unit_noun
from mixlda_core.analysis.passages.selection import strongest_passages
from mixlda_core.analysis.topics.cautions import topic_cautions
from mixlda_core.analysis.topics.diagnostics import (
    key_word_table,
    language_npmi,
    related_topics,
    relevant_words,
    topic_measures,
)
from mixlda_core.analysis.topics.topic_sources import main_works
from mixlda_core.analysis.words.evidence import uses_vectors
from mixlda_core.analysis.words.seed_words import seeding_notes
from mixlda_core.figures.cards import topic_cards
from mixlda_core.figures.markup import passage_card
from mixlda_core.figures.topics import topic_words
from mixlda_core.model.result import Result
from mixlda_core.support.wording import plural
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.topics.mending import mend_topic, mend_words
from mixlda_ui.views.topics.topic_checks import topic_evidence
from mixlda_ui.views.topics.topic_notes import label_fields, note_field
from mixlda_ui.views.topics.topic_overview import show_topic
from mixlda_ui.widgets.display import chart, pickable
from mixlda_ui.widgets.headings import select_topic
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import language_titles
from mixlda_ui.widgets.session import go_to, kept

_WORDS = 20
_RANKINGS = {"Key words": None, "Commonest": 1.0, "Most its own": 0.2}


def _measures(result: Result, topic: int) -> None:
    measures = topic_measures(result).iloc[topic]
    with st.container(horizontal=True):
        st.metric("Size", f"{result.topic_shares[topic]:.1%}", help="Its share of the tokens that are in the topics.")
        coherence = "NPMI of its ten commonest words in these texts: about 0 if they meet by chance, 1 if always."
        st.metric("Coherence", None if math.isnan(measures["npmi"]) else f"{measures['npmi']:.2f}", help=coherence)
        exclusive = "How much of its commonest words’ weight is in this topic rather than in others."
        st.metric("Exclusivity", f"{measures['exclusivity']:.0%}", help=exclusive)
        if uses_vectors(result):
            leaning = "How far embeddings rather than counts decide for its tokens: the mean of 1 − π."
            st.metric("From embeddings", f"{measures['embedding_weight']:.0%}", help=leaning)
    if seeding := seeding_notes(result)[topic]:
        remark(f"{seeding}.")
    if (caution := topic_cautions(result)[topic]).flag:
        notice(f"{caution.flag.capitalize()}. {caution.reason}", "warning")
    units = project_units(result)
    if len(works := main_works(result, topic, units=units)) > 1:
        named = "; ".join(f"{work} ({share:.0%})" for work, share in works)
        remark(f"Its main {plural(unit_noun(units.column))}: {named}.")


def _words(result: Result, topic: int) -> list[str]:
    """Draw the words of each language, and return them."""
    reason = (
        "**Key words** are dense in the topic’s passages, mostly its own, and often found together. "
        "**Most its own** are hardly used in any other topic."
    )
    ranking = st.radio("Words", list(_RANKINGS), horizontal=True, help=reason, **kept("ranking", "Key words"))
    frequent = _RANKINGS[ranking]
    titles = language_titles(result.corpus)
    shown = []
    for side, column in enumerate(st.columns(len(titles))):
        if frequent is None:
            table = key_word_table(result, topic, _WORDS, side)
        else:
            table = relevant_words(result, topic, frequent, _WORDS, side)
        shown += table["word"].tolist()
        if len(titles) > 1:
            title = f"{titles[side]}, NPMI {language_npmi(result)[side, topic]:.2f}"
        else:
            title = result.names[topic]
        with column:
            chart(topic_words(table, result.hues[topic], title), f"topic-words-{result.corpus.languages[side]}")
    st.caption("A bar that is nearly all colour marks a word that belongs to this topic alone.")
    return list(dict.fromkeys(shown))


def one_topic(space: Workspace, model: Model) -> None:
    """Draw the tab on which one topic is chosen, read, named and mended."""
    result = model.result
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic = select_topic(result, with_hidden=True)
        label_fields(space, model, topic)
        st.button("Next topic", on_click=show_topic, args=((topic + 1) % result.topic_count,))
    left, right = st.columns([1, 1] if len(result.corpus.languages) == 1 else [3, 2], gap="large")
    with left:
        words = _words(result, topic)
        mend_words(space, model, topic, words)
    with right:
        with st.container():
            topic_evidence(space, model, topic)
        _measures(result, topic)
        note_field(space, model, topic)
        for passage in strongest_passages(result, topic, 1):
            excerpt = passage_card(result, passage, {topic}, limit=150)
            st.html(Markup('<div class="excerpt" tabindex="0">{}</div>').format(excerpt))
        with st.container(horizontal=True):
            if st.button("Read its passages", icon=":material/menu_book:"):
                go_to("Read", topic=topic, **{"read tab": "Strongest passages"})
            if st.button("See its trend", icon=":material/timeline:"):
                go_to("Trends", topic=topic, **{"trend topics": [topic], "trends tab": "Over time"})
    mend_topic(space, model, topic)
    if related := related_topics(result, topic):
        st.subheader("Related topics", anchor=False)
        pickable(topic_cards(result, related, pickable=True), "related-cards", show_topic)
