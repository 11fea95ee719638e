"""Teach how the sampler works: one passage changes colour as a real run steps."""

import numpy as np
import streamlit as st

from mixlda_core.analysis.passages.selection import Piece, passage_pieces
from mixlda_core.figures.cards import live_cards
from mixlda_core.figures.markup import marked_text, text_card
from mixlda_ui.state.warm_up import lesson
from mixlda_ui.widgets.session import kept, view

_STEPS = (
    "**1. Guess.** Every word gets a topic at random, so at sweep 0 the colours and the topics mean nothing.",
    "**2. Draw again.** Each word in turn asks: which topics use me elsewhere, which hold words that mean what I "
    "mean, and what is the rest of my passage about?",
    "**3. Repeat.** One pass over all words is a sweep. Words that keep company pull each other into one topic, "
    "and the passage settles on a colour or two.",
)


def how_it_works() -> None:
    """Draw the lesson: three steps in words, and a passage and its topics at any sweep of a small run."""
    for column, step in zip(st.columns(len(_STEPS), border=True), _STEPS, strict=True):
        column.write(step)
    with st.spinner("Running the sampler on the teaching sample"):
        result = lesson().result
        draws = lesson().draws
    corpus = result.corpus
    last = len(draws) - 1
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        now = view().get("lesson sweep", 0)
        label = "Next sweep" if now < last else "Start again"
        st.button(
            label,
            type="primary",
            key="lesson step",
            on_click=view().update,
            args=({"lesson sweep": (now + 1) % (last + 1)},),
        )
        sweep = st.slider("Sweep", 0, last, **kept("lesson sweep", 0))
        passage = st.number_input("Note", 1, corpus.passage_count, width=130, **kept("lesson passage", 1)) - 1
    draw = draws[sweep]
    snapshot = result.fitted.trace[sweep]
    topics = range(result.topic_count)
    pieces = (
        Piece(each.text, each.token, int(draw[each.token])) if each.token >= 0 else each
        for each in passage_pieces(result, passage)
    )
    text = marked_text(pieces, [f"Topic {topic + 1}" for topic in topics], topics, numbered=True)
    moved = f"{np.mean(draw != draws[sweep - 1]):.0%} of all words changed topic" if sweep else "a random start"
    with st.container(key="lesson"):
        st.html(text_card(f"Sweep {sweep}", [moved], [text]))
    st.html(live_cards([snapshot.top_words(corpus)], snapshot.sizes / snapshot.sizes.sum()))
    st.caption(f"A real run of ADAP on the teaching sample: {corpus.passage_count} short, model-written notes.")
