"""Draw a stream's settings, and show the stream as it plays."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mixlda_core.analysis.topics.streams import stream_notices, stream_snapshots
from mixlda_core.corpus import Corpus
from mixlda_core.figures.cards import live_cards
from mixlda_core.figures.streams import stream_trace
from mixlda_core.reading.metadata.iso_dates import shown_date
from mixlda_core.runs.run import Run
from mixlda_core.stream import LIMITS, StreamSnapshot
from mixlda_core.stream.corpus import is_cleaned_as
from mixlda_core.stream.trace import NEWCOMER_BATCHES
from mixlda_ui.state import streaming
from mixlda_ui.state.workspace import STREAMING, Model, Workspace
from mixlda_ui.views.train.model_settings import setting
from mixlda_ui.widgets.binding import popover
from mixlda_ui.widgets.display import chart
from mixlda_ui.widgets.headings import save_problem
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.running import controls
from mixlda_ui.widgets.session import page_link

_ORDERS = {"date": "By date", "file": "As in the files"}
_BASES = {"flat": "Counts alone", "seen-words": "Counts and likely spelling"}
_LISTED_WORDS = 25


def choose_settings(space: Workspace) -> None:
    """Draw the settings of the next stream, with the expert ones in a popover."""

    def number(label: str, name: str, **more: Any) -> None:
        low, high = LIMITS[name]
        st.number_input(label, low, high, **setting(space, name, "stream_settings"), **more)

    def choice(label: str, name: str, titles: dict[str, str], **more: Any) -> None:
        value = getattr(space.stream_settings, name)
        titles = {**titles, value: titles.get(value, value)}
        binding = setting(space, name, "stream_settings")
        st.selectbox(label, list(titles), format_func=titles.__getitem__, filter_mode=None, **binding, **more)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        number("Topics", "topics", width=130)
        number("Passages in a batch", "batch_size", step=16, width=160)
        choice("Order", "order", _ORDERS, width=180)
        number("Seed", "seed", width=130)
        with popover("Expert settings"):
            number("Scale", "scale", step=100.0, help="A larger one makes topics readier to take new words.")
            number("Decay of the learning rate", "learning_decay", step=0.1)
            number("Words kept in each topic (T)", "truncation", step=1000)
            number("Batches between reorders (U)", "reorder_every")
            choice("Words are kept by", "base_distribution", _BASES)


def _moment(snapshot: StreamSnapshot) -> str:
    return f"{shown_date(snapshot.date)} (batch {snapshot.batch:,})" if snapshot.date else f"batch {snapshot.batch:,}"


def _changes(title: str, words: Sequence[Sequence[str]]) -> None:
    listed = [f"{word} ({topic + 1})" for topic, row in enumerate(words) for word in row]
    rest = f" and {len(listed) - _LISTED_WORDS} more" if len(listed) > _LISTED_WORDS else ""
    remark(f"{title}: {', '.join(listed[:_LISTED_WORDS]) or 'none'}{rest}")


def _picture(history: Sequence[StreamSnapshot], shown: StreamSnapshot, planned: int) -> None:
    at = None if shown is history[-1] else shown.batch
    parts: list[tuple[str, str, dict[str, Any], str]] = [
        (
            "vocabulary_size",
            "Vocabulary",
            {"rangemode": "tozero"},
            "The distinct words that the topics hold.",
        ),
        (
            "missed_share",
            "Missed by a fixed vocabulary",
            {"tickformat": ".0%", "rangemode": "nonnegative"},
            "Tokens that the first batch’s words would not cover.",
        ),
        ("npmi", "Coherence (NPMI)", {}, "Of the top words, in the latest passages."),
    ]
    for column, (measure, title, y, how) in zip(st.columns(len(parts)), parts, strict=True):
        with column:
            chart(stream_trace(history, planned, at, measure, title, **y), f"stream-{measure}", how)
    st.subheader(f"Top words at {_moment(shown)}", anchor=False)
    st.html(live_cards([[list(words) for words in shown.top_words]], (), shown.newcomers))
    st.caption(f"A word is marked “new” for {NEWCOMER_BATCHES} batches after it first reaches a topic’s top ten.")
    _changes("Entering a top ten (with the topic)", shown.entering)
    _changes("Leaving", shown.leaving)


def mark_if_old(space: Workspace, corpus: Corpus, model: Model) -> None:
    """Warn if the choice of words or the settings have changed since a stream was played."""
    if not is_cleaned_as(model.result.corpus, corpus):
        notice("This stream is old: you have since changed the choice of words. Play it again.", "warning")
    elif model.result.stream != space.stream_settings:
        notice("This stream is old: you have since changed its settings. Play it again.", "warning")


def watch(space: Workspace, corpus: Corpus, model: Model | None, run: Run | None) -> None:
    """Draw the controls, and show the stream that is playing or, when there is none, the current model's."""

    def start(**run_controls: Any) -> None:
        streaming.play_stream(space, corpus.collection, corpus.options, space.stream_settings, **run_controls)

    controls(space, STREAMING, start, ("Play the stream", "One batch"))
    player = run and run.stepper
    is_active = bool(run and run.active)
    above = st.container()
    if player and player.history:
        history = list(player.history)
        planned = player.steps_planned
    elif model and not is_active:
        history = list(stream_snapshots(model.result))
        planned = len(history)
        with above:
            page_link("Topics", "Label, read and export its final topics")
            save_problem(space, model)
            for text in stream_notices(model.result):
                notice(text, "warning")
    else:
        if not is_active:
            above.write(
                "This model reads your documents in date order, and lets each word enter a topic when it first "
                "appears. It never looks ahead."
            )
        return
    shown = history[-1]
    if len(history) > 1 and not (run and run.moving):
        places = range(len(history))
        chosen = above.select_slider("Go back to", places, places[-1], lambda place: _moment(history[place]))
        shown = history[chosen]
    _picture(history, shown, planned)
