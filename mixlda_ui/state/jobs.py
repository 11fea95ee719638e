"""The background work that fits Gibbs models. It outlives the page that began it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from mixlda_core.analysis.topics.matching import keep_notes
from mixlda_core.corpus import (
    Corpus,
    CorpusOptions,
    build_corpus,
)
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.fitting import resume_fit, start_fit
from mixlda_core.fitting.revisions import revise_fit
from mixlda_core.gibbs.budget import check_size, estimate_seconds
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.themes import split_words
from mixlda_core.model.result import Result
from mixlda_core.runs.run import Run
from mixlda_ui.state.loading import adopt_sample
from mixlda_ui.state.models import keep
from mixlda_ui.state.sharing import shared_fits
from mixlda_ui.state.streaming import play_stream
from mixlda_ui.state.workspace import LOADING, TRAINING, Model, Workspace


def check_run(space: Workspace, corpus: Corpus, settings: Settings, models: int = 1) -> None:
    check_size(corpus, settings)
    space.check_run(corpus, settings.topics * models, estimate_seconds(corpus, settings) * models)


def _fit(
    space: Workspace, corpus: Corpus, settings: Settings, run: Run, embeddings: Embeddings | None = None
) -> Result:
    check_run(space, corpus, settings)
    embeddings = embeddings or space.vectors.embeddings(corpus, settings, run.progress)
    fit = start_fit(corpus, settings, embeddings, run.progress, jobs=1 if space.in_class else None)
    run.drive(fit, "Sweep")
    return fit.result()


def _fit_unwatched(space: Workspace, corpus: Corpus, settings: Settings, run: Run) -> Result:
    work = partial(_fit, space, corpus, settings, run)
    return shared_fits.fit(corpus, settings, run, work) if space.in_class else work()


def find_topics(space: Workspace, corpus: Corpus) -> None:
    """Like `train`, for a visitor who wants the topics and not the sight of the sampler."""
    settings = space.settings
    space.start(TRAINING, lambda run: keep(space, run, _fit_unwatched(space, corpus, settings, run)))


def train(
    space: Workspace,
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None = None,
    **controls: Any,
) -> None:
    space.start(TRAINING, lambda run: keep(space, run, _fit(space, corpus, settings, run, embeddings)), **controls)


def train_on_sample(space: Workspace, name: str) -> None:
    def work(run: Run) -> None:
        corpus = adopt_sample(space, name, run)
        keep(space, run, _fit_unwatched(space, corpus, space.settings, run))

    space.dismiss(LOADING)
    space.start(TRAINING, work)


def train_more(space: Workspace, model: Model, settings: Settings, sweeps: int, **controls: Any) -> None:
    def work(run: Run) -> None:
        check_run(space, model.result.corpus, replace(settings, sweeps=sweeps, consensus_runs=1))
        fit = resume_fit(model.result, sweeps)
        run.drive(fit, "Sweep")
        keep(space, run, fit.result(), keep_notes)

    space.start(TRAINING, work, model, **controls)


def revise(space: Workspace, model: Model, action: str, topics: Sequence[int], words: Sequence[str]) -> None:
    """Nothing changes until the revised model is whole."""

    def work(run: Run) -> None:
        result = model.result
        space.check_run(result.corpus, result.topic_count + (action == "split"), 0)
        mending = revise_fit(result, action, topics, split_words(words))
        run.drive(mending.fit, "Sweep")
        keep(space, run, mending.fit.result(), mending.with_notes)

    space.start(TRAINING, work, model, whole=True)


def refit(space: Workspace, result: Result, options: CorpusOptions, **changes: Any) -> None:
    """Fit a model again with other words or settings. Nothing changes until the new one is whole."""
    collection, shown = result.corpus.collection, space.corpus
    if result.stream:
        play_stream(space, collection, options, result.stream, whole=True)
    elif chosen := result.chosen_settings:
        settings = replace(chosen, **changes)

        def work(run: Run) -> None:
            is_same = options == result.corpus.options
            corpus = result.corpus if is_same else build_corpus(collection, options, run.progress)
            refitted = _fit(space, corpus, settings, run)
            with space.changed_by(run):
                keep(space, run, refitted)
                if space.corpus is shown:
                    space.adopt_corpus(corpus, topics=settings.topics)
                    space.settings = replace(space.settings, **changes)

        space.start(TRAINING, work, whole=True)


def stop_words_and_rerun(space: Workspace, result: Result, words: Sequence[str]) -> None:
    old = result.corpus.options
    stopped = tuple(dict.fromkeys([*old.extra_stop_words, *words]))
    kept = tuple(word for word in old.keep_words if word not in words)
    refit(space, result, replace(old, extra_stop_words=stopped, keep_words=kept))
