"""The four models on the same tokens, seed and start, watched together."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mixlda_core.analysis.topics.side_by_side import side_by_side
from mixlda_core.comparison import Grid, Lockstep, LockstepResult
from mixlda_core.comparison.effect import EmbeddingEffect, embedding_effect
from mixlda_core.comparison.race import race_verdict, start_note
from mixlda_core.corpus import Corpus
from mixlda_core.export.tables import traces_table
from mixlda_core.figures.comparisons import race, say_by_uses
from mixlda_core.figures.markup import matched_topics
from mixlda_core.figures.sampling import topic_sizes
from mixlda_core.gibbs.settings import MODEL_TITLES
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.runs.run import Run
from mixlda_ui.state import jobs
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.compare.comparison_settings import (
    SCORE_TITLES,
    SCORES_EXPLAINED,
    asked_of,
    compared_settings,
    reference_corpus,
    with_model_titles,
)
from mixlda_ui.widgets.answers import Answered, Asked, current_outcome
from mixlda_ui.widgets.display import chart, download_csv, show_table
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.running import controls, live

_RUN = "four models"
_EFFECT_TITLES = {
    "topic": "ADAP’s topic",
    "drawn": "Words that the embeddings draw here",
    "only_adap": "Top words only in ADAP",
    "only_disc": "Top words only in DISC",
}


def _asked(space: Workspace) -> Asked:
    return asked_of(space, Grid(settings=compared_settings(space)))


def _start(space: Workspace, corpus: Corpus, **steering: Any) -> None:
    settings, asked = compared_settings(space), _asked(space)

    def work(run: Run) -> Answered:
        jobs.check_run(space, corpus, settings, len(MODEL_TITLES))
        vectors = space.vectors.load(corpus, settings.embeddings, run.progress, settings.is_guided)
        lockstep = Lockstep(corpus, settings, vectors, run.progress, reference=reference_corpus(space, corpus, run))
        run.drive(lockstep, "Sweep")
        run.phrase = "Scoring the four models"
        outcome = lockstep.result()
        results = outcome.results
        return Answered(asked, (outcome, side_by_side(results), embedding_effect(results["adap"], results["disc"])))

    space.start(_RUN, work, corpus, **steering)


def _curves(histories: Mapping[str, Sequence[Snapshot]], planned: int, ending: str = "") -> None:
    how = (
        "Each model’s top words after each sweep, scored on text that it never saw. Higher is better, except just "
        f"after a random start, when every topic is the same few common words. {ending}"
    )
    chart(race(histories, planned, "unseen text"), "coherence-of-four-models", how)
    top = 1.05 * max(history[-1].sizes.max() / history[-1].sizes.sum() for history in histories.values())
    for column, (model, history) in zip(st.columns(len(histories)), histories.items(), strict=True):
        with column:
            chart(topic_sizes(history[-1].sizes, model.upper(), float(top)), f"topic-sizes-{model}")
    st.caption("Each topic’s share of the tokens. A model that puts nearly everything into a few topics has failed.")


def _show_effect(effect: EmbeddingEffect) -> None:
    st.subheader("What the embeddings change", anchor=False)
    remark(effect.sentence)
    say, words = st.columns([1, 2], gap="large")
    with say:
        chart(say_by_uses(effect.by_uses), "say-of-embeddings", "Where counts are few, the embedding has more say.")
    with words:
        show_table(effect.by_topic, _EFFECT_TITLES, height=320)
        st.caption(
            "A drawn word is in the topic that its embedding favours, and DISC has it elsewhere. Chance moves words "
            "too: two runs of one model also differ."
        )


def show_side_by_side(table: pd.DataFrame) -> None:
    st.subheader("The topics side by side", anchor=False)
    st.caption(
        "A row holds the topics that share key words and passages, with the shared words in bold. "
        "A topic that no other model has stands alone."
    )
    st.html(matched_topics(table))


def _show_outcome(
    outcome: LockstepResult, matched: pd.DataFrame, effect: EmbeddingEffect, verdict: DeltaGenerator
) -> None:
    histories, planned = outcome.curves, outcome.settings.planned_sweeps
    is_whole = histories["adap"][-1].sweep == planned
    with verdict:
        advice = "One run can mislead, so ask “Is the difference real?” before you cite it."
        notice(f"{race_verdict(histories, planned)} {advice}", "info" if is_whole else "warning")
        remark(start_note(outcome.settings))
        show_table(with_model_titles(outcome.scores), SCORE_TITLES)
        st.caption(f"{outcome.note} {SCORES_EXPLAINED}")
        with st.container(horizontal=True):
            download_csv(outcome.scores.copy, "scores")
            download_csv(matched.copy, "side_by_side")
            download_csv(partial(traces_table, outcome.results), "traces")
    ending = "The marker is the model as kept, which averages its last sweeps: the score in the table."
    _curves(histories, planned, ending)
    _show_effect(effect)
    show_side_by_side(with_model_titles(matched))


def _draw(space: Workspace, corpus: Corpus, run: Run | None) -> None:
    controls(space, _RUN, partial(_start, space, corpus), ("Compare four models", "One sweep"))
    verdict = st.container()
    if lockstep := run and run.stepper:
        with verdict:
            remark(start_note(lockstep.settings))
        _curves({model: list(each.history) for model, each in lockstep.samplers.items()}, lockstep.steps_planned)
    elif run and run.outcome:
        with verdict:
            outcome, matched, effect = current_outcome(run.outcome, _asked(space))
        _show_outcome(outcome, matched, effect, verdict)
    elif not (run and run.active):
        with verdict:
            st.write("All four models get the same tokens, seed and start, and are scored on text that they never saw.")
            remark(start_note(compared_settings(space)))


def four_models(space: Workspace, corpus: Corpus) -> None:
    live(space, _RUN, partial(_draw, space, corpus))
