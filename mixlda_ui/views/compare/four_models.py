"""Show the four models on the same tokens, seed and start, and rank them over several seeds."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mixlda_core.analysis.topics.side_by_side import side_by_side
from mixlda_core.comparison import Grid, Lockstep, LockstepResult, model_ranking
from mixlda_core.comparison.effect import EmbeddingEffect, embedding_effect
from mixlda_core.comparison.paired import TIE_MARGIN
from mixlda_core.comparison.race import race_verdict, start_note
from mixlda_core.corpus import Corpus
from mixlda_core.export.tables import traces_table
from mixlda_core.figures.comparisons import race, say_by_uses, seed_spread
from mixlda_core.figures.markup import matched_topics
from mixlda_core.figures.sampling import topic_sizes
from mixlda_core.gibbs.settings import MODEL_TITLES
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.runs.run import Cancelled, Run
from mixlda_core.support.errors import InputError
from mixlda_ui.state import jobs
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.compare.comparison_settings import (
    SCORE_TITLES,
    SCORES_EXPLAINED,
    asked_of,
    compared_settings,
    reference_corpus,
    run_comparison,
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
_SEEDS_EXPLAINED = (
    "Each dot is one seed with its own held-out text, and the bar is their mean. Models are compared seed by seed, "
    f"and tie if neither is clearly ahead and a lead of {TIE_MARGIN} is ruled out."
)


class _Outcome(NamedTuple):
    """The watched run, the `runs` under several seeds if they were done, and what the watched models' topics show."""

    watched: LockstepResult
    runs: pd.DataFrame | None
    matched: pd.DataFrame
    effect: EmbeddingEffect


def _asked(space: Workspace) -> Asked:
    return asked_of(space, Grid(settings=compared_settings(space)))


def _repeat(space: Workspace, corpus: Corpus, grid: Grid, run: Run) -> pd.DataFrame | None:
    """Run the four models under several seeds. Return None if the user stops that, or a classroom's caps forbid it."""
    try:
        return run_comparison(space, corpus, grid, run).runs
    except Cancelled:
        run.end_if_cancelled()
        return None
    except InputError:
        return None


def _start(space: Workspace, corpus: Corpus, **steering: Any) -> None:
    """Start the watched run, which its repeats under other seeds follow."""
    settings = compared_settings(space)
    asked = _asked(space)

    def work(run: Run) -> Answered:
        jobs.check_run(space, corpus, settings, len(MODEL_TITLES))
        vectors = space.vectors.load(corpus, settings.embeddings, run.progress, settings.is_guided)
        lockstep = Lockstep(corpus, settings, vectors, run.progress, reference=reference_corpus(space, corpus, run))
        run.drive(lockstep, "Sweep")
        run.phrase = "Scoring the four models"
        watched = lockstep.result()
        results = watched.results
        effect = embedding_effect(results["adap"], results["disc"])
        runs = _repeat(space, corpus, Grid(settings=settings), run) if watched.is_finished else None
        return Answered(asked, _Outcome(watched, runs, side_by_side(results), effect))

    space.start(_RUN, work, corpus, **steering)


def _curves(histories: Mapping[str, Sequence[Snapshot]], planned: int, ending: str = "") -> None:
    """Draw each model's coherence by sweep, and its topics' sizes."""
    how = f"Each model’s top words after each sweep, scored on text that it never saw. Higher is better. {ending}"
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
    """Draw several models' topics, with counterparts in one row."""
    st.subheader("The topics side by side", anchor=False)
    st.caption(
        "A row holds the topics that share key words and passages, with the shared words in bold. "
        "A topic that no other model has stands alone."
    )
    st.html(matched_topics(table))


def _show_outcome(outcome: _Outcome, verdict: DeltaGenerator) -> None:
    """Draw the verdict with the seeds that it rests on, and then the watched run."""
    watched, runs, matched, effect = outcome
    with verdict:
        notice(race_verdict(watched, runs), "info" if watched.is_finished else "warning")
        if runs is not None:
            titles = with_model_titles(runs)["model"].tolist()
            chart(seed_spread(runs, "npmi", "Coherence (NPMI)", titles), "four-models-over-seeds", _SEEDS_EXPLAINED)
        remark(start_note(watched.settings))
        st.subheader(f"The run with seed {watched.settings.seed}", anchor=False)
        show_table(with_model_titles(watched.scores), SCORE_TITLES)
        st.caption(f"{watched.note} {SCORES_EXPLAINED}")
        with st.container(horizontal=True):
            download_csv(watched.scores.copy, "scores")
            download_csv(matched.copy, "side_by_side")
            download_csv(partial(traces_table, watched.results), "traces")
            if runs is not None:
                download_csv(model_ranking(runs).table.copy, "ranking")
    ending = "The marker is the model as kept, which averages its last sweeps: the score in the table."
    _curves(watched.curves, watched.settings.planned_sweeps, ending)
    _show_effect(effect)
    show_side_by_side(with_model_titles(matched))


def _draw(space: Workspace, corpus: Corpus, run: Run | None) -> None:
    controls(space, _RUN, partial(_start, space, corpus), ("Compare four models", "One sweep"))
    verdict = st.container()
    if lockstep := run and run.stepper:
        with verdict:
            if lockstep.steps_done == lockstep.steps_planned:
                notice(
                    f"One run cannot tell a lead from chance, so the models are being run under {Grid.seeds} seeds. "
                    "“Stop and keep” shows this run without them."
                )
            remark(start_note(lockstep.settings))
        _curves({model: list(each.history) for model, each in lockstep.samplers.items()}, lockstep.steps_planned)
    elif run and run.outcome:
        with verdict:
            outcome = current_outcome(run.outcome, _asked(space))
        _show_outcome(outcome, verdict)
    elif not (run and run.active):
        with verdict:
            st.write("All four models get the same tokens, seed and start, and are scored on text that they never saw.")
            remark(start_note(compared_settings(space)))


def four_models(space: Workspace, corpus: Corpus) -> None:
    """Draw the tab “Four models”."""
    live(space, _RUN, partial(_draw, space, corpus))
