"""Draw the tabs that look back on a stream that has been played, or add documents to it."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from mixlda_core.analysis.groups.trends import calendar_units
from mixlda_core.analysis.topics.streams import new_words, saved_stream, stream_snapshots, word_passages, word_place
from mixlda_core.comparison.replays import SWEPT, compare_baselines, sensitivity_sweep, word_ranks
from mixlda_core.corpus import parse_word_list
from mixlda_core.figures import streams as figures
from mixlda_core.figures.markup import word_card
from mixlda_core.reading.contents import read_text_file
from mixlda_core.reading.metadata.iso_dates import shown_date
from mixlda_core.runs.run import Run
from mixlda_core.support.errors import InputError
from mixlda_ui.state import streaming
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.answers import answer_button
from mixlda_ui.widgets.display import chart, download_csv, paged, show_table
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.pickers import as_uploads, more_documents
from mixlda_ui.widgets.running import chosen_pace
from mixlda_ui.widgets.session import kept, select, view

_MOST_WORDS = 80
#: As many as there are colours that can be told apart.
_WORDS_IN_A_CHART = 8
_LISTED_ARRIVALS = 300


def _replayed(
    space: Workspace, model: Model, name: str, label: str, work: Callable[[Run], pd.DataFrame], **asked: object
) -> pd.DataFrame | None:
    return answer_button(space, name, label, work, model, asked)


def ranks(space: Workspace, model: Model) -> None:
    """Replay the stream to chart how a few typed words rise and fall in their topics."""
    arrived = new_words(model.result).dropna(subset="topic")
    examples = arrived[arrived["batch"] > arrived["batch"].median()].nlargest(3, "uses")["word"]
    typed = st.text_input("Words to follow", **kept(f"followed-{id(model)}", ", ".join(examples)))
    words = []
    problems = []
    for word in parse_word_list(typed):
        try:
            word_place(model.result, word)
            words.append(word)
        except InputError as error:
            problems.append(str(error))
    with st.container():
        if problems:
            notice(" ".join(problems), "warning")
    if len(words) > _MOST_WORDS:
        return notice(f"Follow {_MOST_WORDS} words at most at a time: these are {len(words)}.", "error")
    if not words:
        return notice("Type a word or a few.")
    table = _replayed(
        space,
        model,
        "ranks",
        "Follow them",
        lambda run: word_ranks(model.result, words, progress=run.progress),
        words=words,
    )
    if table is not None:
        how = "A line starts when its word enters the topic, and climbs as the word catches on. Rank 1 is the top word."
        followed = table["word"].unique()
        for first in range(0, len(followed), _WORDS_IN_A_CHART):
            rows = table[table["word"].isin(followed[first : first + _WORDS_IN_A_CHART])]
            name = f"word-ranks-from-{first + 1}" if first else "word-ranks"
            chart(figures.ranks_over_time(rows, stream_snapshots(model.result)), name, "" if first else how)
        download_csv(table.copy, "word_ranks")
    return None


def arrivals(_: Workspace, model: Model) -> None:
    """List the words that were first used in a chosen period, with the passages of one of them."""
    result = model.result
    units, suggested = result.cached("calendar units", lambda: calendar_units(result.corpus))
    with st.container(horizontal=True):
        unit = select("Periods of a", "unit", units, units, suggested, width=160) if suggested else None
        table = new_words(result, unit)
        if table.empty:
            return notice("No word is first used after the first batch.")
        periods = table["period"].unique().tolist()
        period = select("Period", "new period", periods, periods, periods[len(periods) // 2], width=220)
        rows = table[table["period"] == period]
        words = rows["word"].head(_LISTED_ARRIVALS).tolist()
        word = select("Read the passages of", "new word", words, words)
    listing, passages = st.columns([2, 3], gap="large")
    with listing:
        show_table(
            rows.assign(date=rows["date"].map(shown_date)),
            {
                "word": "First used in this period",
                "date": "On",
                "uses": "Uses since",
                "topic": "Top word of topic",
            },
        )
        download_csv(lambda: table.drop(columns="passage"), "new_words")
    with passages:
        for passage in paged(word_passages(result, word), f"uses-{hash(word)}"):
            st.html(word_card(result, passage, word))
    return None


def baselines(space: Workspace, model: Model) -> None:
    """Replay the stream with fixed vocabularies, and chart what each misses and how coherent it is."""
    st.write(
        "What does a fixed vocabulary hide? This plays the same stream with only the first batch’s words, with "
        "hashed words, and with a dictionary if you give one."
    )
    file = st.file_uploader("A dictionary: a list of words (optional)")
    words = parse_word_list(read_text_file(as_uploads([file])[0])) if file else ()
    table = _replayed(
        space,
        model,
        "baselines",
        "Play them all",
        lambda run: compare_baselines(model.result, words, run.progress),
        dictionary=words,
    )
    if table is None:
        return
    history = stream_snapshots(model.result)
    groups = [(str(name), rows) for name, rows in table.groupby("vocabulary", sort=False)]
    missed, coherence = st.columns(2)
    with missed:
        figure = figures.over_batches(groups, history, "missed_share", "Tokens missed so far", tickformat=".1%")
        chart(figure, "baselines-missed", "Dropped, or taken for another word.")
    with coherence:
        chart(
            figures.over_batches(groups, history, "npmi", "Coherence (NPMI)"),
            "baselines-coherence",
            "Of the top words, in the latest passages.",
        )
    titles = {
        "vocabulary": "Vocabulary",
        "vocabulary_size": "Words held",
        "missed_share": "Share missed",
        "npmi": "Coherence",
    }
    show_table(table[table["final"]], titles | {"later_top_words": "Top words that came after the first batch"})
    download_csv(table.copy, "stream_baselines")


def sensitivity(space: Workspace, model: Model) -> None:
    """Replay the stream with one setting changed at a time, and chart the coherence of each."""
    st.write(
        "How much do the expert settings matter? This plays the stream about nine times, changing one setting "
        "at a time."
    )
    table = _replayed(
        space,
        model,
        "sensitivity",
        "Try other settings",
        lambda run: sensitivity_sweep(model.result, run.progress),
    )
    if table is None:
        return
    history = stream_snapshots(model.result)
    columns = st.columns(2)
    for place, (name, rows) in enumerate(table.groupby("setting", sort=False)):
        groups = []
        for value, each in rows.groupby("value"):
            whose = " (yours)" if each["own"].any() else ""
            groups.append((f"{value:,g}{whose}", each))
        with columns[place % 2]:
            chart(
                figures.over_batches(groups, history, "npmi", SWEPT[str(name)][0]),
                f"sensitivity-{name}",
            )
    st.caption("Coherence (NPMI) as the stream plays. Where the lines lie together, the setting matters little.")
    download_csv(table.copy, "stream_sensitivity")


def add_documents(space: Workspace, model: Model) -> None:
    """Offer to go on with the stream: through any batches that are left, and then through uploaded documents."""
    label = "Later documents. The stream goes on from where it stood, as if it had never stopped."
    inputs, reading = more_documents(label, "later documents", model.result.corpus)
    saved = saved_stream(model.result)
    if st.button("Go on", type="primary", disabled=not inputs and saved.batches_done == saved.schedule.batch_count):
        streaming.continue_stream(space, model, inputs, reading, pace=chosen_pace())
        view()["stream tab"] = "Play"
        st.rerun()
