"""The four models on the same tokens, seed and start, watched together."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mixlda_core.analysis.matching import side_by_side
from mixlda_core.comparison import Lockstep, LockstepResult
from mixlda_core.corpus import Corpus
from mixlda_core.export.tables import traces_table
from mixlda_core.figures import sampling as figures
from mixlda_core.figures.markup import matched_topics
from mixlda_core.gibbs.settings import MODEL_TITLES
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.runs.run import Run
from mixlda_ui.state import jobs
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.comparison_settings import (
    SCORE_TITLES,
    SCORES_EXPLAINED,
    compared_settings,
    reference_corpus,
    with_model_titles,
)
from mixlda_ui.widgets.display import chart, download_csv, show_table
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.running import controls, live

_RUN = "four models"


def _start(space: Workspace, corpus: Corpus, **steering: Any) -> None:
    settings = compared_settings(space)

    def work(run: Run) -> tuple[LockstepResult, pd.DataFrame]:
        jobs.check_run(space, corpus, settings, len(MODEL_TITLES))
        vectors = space.vectors.load(corpus, settings.embeddings, run.progress)
        lockstep = Lockstep(corpus, settings, vectors, run.progress, reference=reference_corpus(space, corpus, run))
        run.drive(lockstep, "Sweep")
        run.phrase = "Scoring the four models"
        outcome = lockstep.result()
        return outcome, side_by_side(outcome.results)

    space.start(_RUN, work, corpus, **steering)


def _curves(histories: Mapping[str, Sequence[Snapshot]], planned: int) -> None:
    named = {MODEL_TITLES[model]: history for model, history in histories.items()}
    how = "Each model’s top words after each sweep, scored on text that it never saw. Higher is better."
    chart(figures.coherence_race(named, planned, "unseen text"), "coherence-of-four-models", how)
    top = 1.05 * max(history[-1].sizes.max() / history[-1].sizes.sum() for history in histories.values())
    for column, (model, history) in zip(st.columns(len(histories)), histories.items(), strict=True):
        with column:
            chart(figures.topic_sizes(history[-1].sizes, model.upper(), float(top)), f"topic-sizes-{model}")
    st.caption("Each topic’s share of the tokens. A model that puts nearly everything into a few topics has failed.")


def show_side_by_side(table: pd.DataFrame) -> None:
    st.subheader("The topics side by side", anchor=False)
    st.caption("Each row holds the topics that match best. Words that two or more models share are in bold.")
    st.html(matched_topics(table))


def _leader(scores: pd.DataFrame) -> str:
    ranked = scores.dropna(subset="npmi").sort_values("npmi", ascending=False)
    if len(ranked) < 2:
        return "There is too little text to score the topics."
    best, second = (f"{MODEL_TITLES[row.model]}, {row.npmi:.3f}" for row in ranked.head(2).itertuples())
    return (
        f"Most coherent in this run: {best}; then {second}. One run can mislead, so ask “Is the difference real?” "
        "before you cite it."
    )


def _draw(space: Workspace, corpus: Corpus, run: Run | None) -> None:
    controls(space, _RUN, partial(_start, space, corpus), ("Compare four models", "One sweep"))
    verdict = st.container()
    if lockstep := run and run.stepper:
        _curves({model: list(each.history) for model, each in lockstep.samplers.items()}, lockstep.steps_planned)
    elif run and run.outcome:
        outcome, matched = run.outcome
        with verdict:
            notice(_leader(outcome.scores))
            show_table(with_model_titles(outcome.scores), SCORE_TITLES)
            st.caption(f"{outcome.note} {SCORES_EXPLAINED}")
            with st.container(horizontal=True):
                download_csv(outcome.scores.copy, "scores")
                download_csv(matched.copy, "side_by_side")
                download_csv(partial(traces_table, outcome.results), "traces")
        histories = {model: result.history for model, result in outcome.results.items()}
        _curves(histories, histories["adap"][-1].sweep)
        show_side_by_side(with_model_titles(matched))
    elif not run:
        verdict.write(
            "All four models get the same tokens, seed and start, and are scored on text that they never saw."
        )


def four_models(space: Workspace, corpus: Corpus) -> None:
    live(space, _RUN, partial(_draw, space, corpus))
