"""Is this topic real? Stability over seeds, overlap with similar words, and consensus topics."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from mixlda_core.analysis.topics.run_diagnostics import settling_hint
from mixlda_core.comparison import CONSENSUS_RUNS, topic_stability
from mixlda_core.corpus import Corpus
from mixlda_core.figures.style import axis
from mixlda_core.figures.topics import topic_bars
from mixlda_core.gibbs.budget import estimate_seconds
from mixlda_core.runs.run import Run
from mixlda_ui.state import jobs
from mixlda_ui.state.models import is_corpus_of
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.answers import answer_button
from mixlda_ui.widgets.display import chart, download_csv, show_table
from mixlda_ui.widgets.fresh_fit import warn_of_fresh_fit
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.session import go_to, kept, page_link

_TITLES = {
    "topic": "Topic",
    "label": "Label",
    "stability": "Stability",
    "recurs": "Runs that have it",
    "steady_words": "Words that stay",
    "mixture_overlap": "Overlap with similar words",
    "similar_words": "Only similar words?",
}


def topic_stability_view(space: Workspace, corpus: Corpus) -> None:
    model = space.model
    if not model or not (settings := model.result.gibbs):
        notice("This checks the topics of a trained model, and there is none yet.")
        return page_link("Train", "Go to Train")
    result = model.result
    remark(f"{model.name} · {settings.title} · {result.topic_count} topics. {settling_hint(result.fitted.trace)[1]}")
    if not is_corpus_of(corpus, result):
        notice("This model is old: it was trained before the texts or the choice of words last changed.", "warning")
    seeds = st.number_input("Other seeds", 1, 50, width=130, **kept("other seeds", 5))

    def work(run: Run) -> pd.DataFrame:
        seconds = seeds * estimate_seconds(result.corpus, replace(settings, consensus_runs=1))
        space.check_run(result.corpus, settings.topics, seconds)
        return topic_stability(result, seeds, run.progress, jobs=space.jobs)

    table = answer_button(space, "stability", "See which topics come back", work, model, {"seeds": seeds})
    if table is not None:
        table = table.assign(label=result.labels)
        ranked = [
            topic for topic in table.sort_values("stability", ascending=False).index if not result.notes[topic].hidden
        ]
        figure = topic_bars(
            result, table["stability"].to_numpy(), ranked, "Stability", axis(tickformat=".0%", range=[0, 1])
        )
        chart(
            figure,
            "stability",
            "The share of a topic’s ten top words that come back under other seeds. Below half, be wary.",
        )
        show_table(table, _TITLES)
        st.caption(
            "Overlap is the share of the top words in one cluster of the vectors alone. From 0.8, the topic may be "
            "a list of similar words (colours, numbers, names) rather than a theme of your texts."
        )
        download_csv(table.copy, "stability")
    st.subheader("Consensus topics", anchor=False)
    st.write(
        f"One model started from the topics that recur in {CONSENSUS_RUNS} runs depends far less on its seed. "
        "Your labels carry over."
    )
    warn_of_fresh_fit(space, result.fitted.corpus)

    def start() -> None:
        with reporting():
            jobs.fit_consensus(space, model)

    if st.button("Make consensus topics", on_click=start):
        go_to("Topics", **{"topics tab": "All topics"})
    return None
