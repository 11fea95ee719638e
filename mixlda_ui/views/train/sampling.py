"""Show the sampler at work, and replay a finished run."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from mixlda_core.analysis.topics.mixing_trace import mix_series, what_moved
from mixlda_core.analysis.topics.run_diagnostics import settling_hint
from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.export.methods import coverage_sentence
from mixlda_core.figures import sampling as figures
from mixlda_core.figures.cards import live_cards
from mixlda_core.gibbs.settings import MAX_SWEEPS, Settings
from mixlda_core.gibbs.trace import Snapshot, followed_words
from mixlda_core.runs.run import Run
from mixlda_ui.state import jobs
from mixlda_ui.state.models import is_corpus_of
from mixlda_ui.state.workspace import TRAINING, Model, Workspace
from mixlda_ui.widgets.display import chart
from mixlda_ui.widgets.encoder_offer import start_or_offer
from mixlda_ui.widgets.fresh_fit import warn_of_fresh_fit
from mixlda_ui.widgets.headings import save_problem
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.running import chosen_pace, controls, give_a_moment, replay
from mixlda_ui.widgets.session import kept, page_link, select, view

_MORE_SWEEPS = 100

_WAITING_START = "start that waits for an answer"


def _followed(corpus: Corpus, topics: int) -> tuple[int | None, int | None, str]:
    """Ask whose tokens the charts follow, and return the topic or else the word, with its name.

    `corpus` is what is sampled.
    """
    words = [corpus.vocabulary[word] for word in followed_words(corpus)]
    options = [(None, None), *((topic, None) for topic in range(topics)), *((None, at) for at in range(len(words)))]
    titles = ["all tokens", *(f"topic {topic + 1}" for topic in range(topics)), *(f"“{word}”" for word in words)]
    topic, word = select("Follow π, α and β for", "followed", options, titles, width=220)
    return topic, word, titles[options.index((topic, word))]


def _charts(
    history: Sequence[Snapshot], shown: Snapshot, planned: int, settings: Settings, corpus: Corpus, hues: Sequence[int]
) -> None:
    at = None if shown is history[-1] else shown.sweep
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic, word, subject = _followed(corpus, len(hues))
        mix = mix_series(history, topic, word)
        so_far = history.index(shown) + 1
        with st.container():
            remark(what_moved(history[:so_far], mix[:so_far], subject))
    common = shown.common_tokens / (shown.common_tokens + shown.sizes.sum())
    parts = [
        (
            figures.coherence_trace(history, planned, at),
            "coherence",
            "Higher means that each topic’s commonest words meet more often in these texts.",
        ),
        (
            figures.topic_sizes(shown.sizes, hues=hues),
            "topic-sizes",
            f"Each topic’s share, after the common words’ {common:.0%}." if common else "Each topic’s share of tokens.",
        ),
        (
            figures.weight_trace(history, mix, planned, at),
            "weight-on-counts",
            "At 100% the counts decide a word’s topic, and at 0 its embedding does.",
        ),
    ]
    if settings.model == "adap":
        parts.append(
            (
                figures.evidence_trace(history, mix, planned, at),
                "evidence",
                "α speaks for the counts, and β for the embeddings. Each token has π = α / (α + β), "
                "but these lines are means over tokens, and do not give the mean π.",
            )
        )
    for column, part in zip(st.columns(len(parts)), parts, strict=True):
        with column:
            chart(*part)


class _Chain(NamedTuple):
    """What the page shows of a run in progress, or of a finished one. `corpus` is what was sampled."""

    trace: Sequence[Snapshot]
    planned: int
    settings: Settings
    corpus: Corpus
    hues: Sequence[int]
    embeddings: Embeddings | None


def _afterwards(space: Workspace, model: Model, settings: Settings) -> None:
    fitted = model.result.fitted

    def go_on() -> None:
        with reporting():
            jobs.train_more(space, model, view().get("more sweeps", _MORE_SWEEPS), pace=chosen_pace())
            give_a_moment(space, TRAINING)

    if fitted.revisions:
        state = "The charts show the sweeps since your last change to the topics."
    else:
        state = settling_hint(fitted.trace)[1]
    with st.container(horizontal=True, vertical_alignment="center"):
        page_link("Topics", "**Read the topics**")
        with st.container():
            remark(f"{settings.title}, {fitted.sweeps_done:,} sweeps. {state}")
        binding = kept("more sweeps", _MORE_SWEEPS)
        st.number_input("More sweeps", 1, MAX_SWEEPS, step=100, width=130, label_visibility="collapsed", **binding)
        st.button("Run more sweeps", on_click=go_on)
    save_problem(space, model)


def _name_the_run(chain: _Chain, corpus: Corpus) -> None:
    """Say what a run was started with, since the settings and the corpus above it can be changed meanwhile."""
    settings = chain.settings
    name = chain.corpus.collection.name
    remark(f"This run: {settings.title}, {len(chain.hues)} topics, seed {settings.seed}, on {name}.")
    if chain.corpus.options != corpus.options or chain.corpus.documents != corpus.documents:
        notice("The corpus has changed since this run began. Cancel it and click Start to model the corpus as it is.")


def watch(space: Workspace, corpus: Corpus, run: Run | None) -> None:
    """Show the run in progress or, when there is none, the current model's."""

    def start(**run_controls: Any) -> None:
        train = partial(jobs.train, space, corpus, space.settings, **run_controls)
        if space.vectors.encoder_to_offer(corpus, space.settings):
            # A button's callback cannot open a dialog.
            st.session_state[_WAITING_START] = train
        else:
            train()

    sampler = run.stepper if run else None
    model = space.model
    is_active = bool(run and run.active)
    with st.container():
        if not is_active:
            warn_of_fresh_fit(space, corpus)
    controls(space, TRAINING, start, ("Start", "One sweep"))
    if waiting := st.session_state.pop(_WAITING_START, None):
        start_or_offer(space, corpus, waiting)
    finish = st.container()
    replaying = st.container()
    if sampler:
        trace = list(sampler.history)
        chain = _Chain(trace, sampler.steps_planned, sampler.settings, sampler.corpus, sampler.hues, sampler.embeddings)
        with finish:
            _name_the_run(chain, corpus)
    elif model and model.result.fitted.trace and (settings := model.result.gibbs):
        fitted = model.result.fitted
        chain = _Chain(
            fitted.trace, fitted.trace[-1].sweep, settings, fitted.sampled, model.result.hues, fitted.embeddings
        )
        if not is_active:
            with finish:
                _afterwards(space, model, settings)
                if not is_corpus_of(corpus, model.result):
                    notice("The corpus has changed since this run. Click Start to model it as it is now.")
    else:
        if not is_active:
            notice("Click Start. Every word gets a topic, and is then drawn again and again until the topics settle.")
        return
    with replaying:
        sweeps = [snapshot.sweep for snapshot in chain.trace]
        shown = chain.trace[-1 if run and run.moving else replay(sweeps, "Replay the sweeps")]
    _charts(chain.trace, shown, chain.planned, chain.settings, chain.corpus, chain.hues)
    words = [shown.top_words(chain.corpus, side) for side in range(len(chain.corpus.languages))]
    st.subheader(f"Commonest words after sweep {shown.sweep:,}", anchor=False)
    st.html(live_cards(words, shown.sizes / max(shown.sizes.sum(), 1), hues=chain.hues))
    remark(coverage_sentence(chain.corpus, chain.embeddings))
    if chain.embeddings:
        for text in chain.embeddings.notices:
            notice(text, "warning")
