"""Fit and revise Gibbs models in the background. The work outlives the page that began it.

A job that goes on from a model names that model, and is refused if it is no longer the current one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus
from mixlda_core.fitting import resume_fit, start_fit
from mixlda_core.fitting.prepare import prepared_like
from mixlda_core.fitting.revisions import revise_fit
from mixlda_core.gibbs.budget import check_size, estimate_seconds
from mixlda_core.gibbs.settings import CONSENSUS_RUNS, Settings
from mixlda_core.gibbs.themes import split_words
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action
from mixlda_core.runs.run import Run
from mixlda_ui.state import loading
from mixlda_ui.state.models import adopt_corpus_of, check_current, is_corpus_of, keep_fresh_fit, keep_next_stage
from mixlda_ui.state.sharing import shared_fits
from mixlda_ui.state.streaming import play_stream
from mixlda_ui.state.workspace import TRAINING, Model, Workspace, has_same_documents


def check_run(space: Workspace, corpus: Corpus, settings: Settings, models: int = 1) -> None:
    """Refuse so many models at once if the corpus cannot bear them, or a classroom's caps do not allow them."""
    check_size(corpus, settings)
    space.check_run(corpus, settings.topics * models, estimate_seconds(corpus, settings) * models)


def _fit(space: Workspace, corpus: Corpus, settings: Settings, run: Run) -> Result:
    check_run(space, corpus, settings)
    fit = start_fit(space.vectors.prepare_fit(corpus, settings, run.progress), run.progress, jobs=space.jobs)
    run.drive(fit, "Sweep")
    return fit.result()


def _fit_unwatched(space: Workspace, corpus: Corpus, settings: Settings, run: Run) -> Result:
    work = partial(_fit, space, corpus, settings, run)
    return shared_fits.fit(corpus, settings, run, work) if space.in_class else work()


def find_topics(space: Workspace, corpus: Corpus) -> None:
    """Fit a model for a visitor who wants the topics, and not the sight of the sampler."""
    settings = space.settings
    space.start(TRAINING, lambda run: keep_fresh_fit(space, run, _fit_unwatched(space, corpus, settings, run)))


def train(space: Workspace, corpus: Corpus, settings: Settings, **controls: Any) -> None:
    """Fit a model that can be watched. `controls` are keywords of `Run`."""
    space.start(TRAINING, lambda run: keep_fresh_fit(space, run, _fit(space, corpus, settings, run)), **controls)


def train_on_sample(space: Workspace, name: str) -> None:
    """Load a sample and find its topics."""

    def work(run: Run) -> None:
        corpus = loading.load(space, run)
        keep_fresh_fit(space, run, _fit_unwatched(space, corpus, space.settings, run))

    loading.ask_for_sample(space, name)
    space.start(TRAINING, work)


def train_more(space: Workspace, model: Model, sweeps: int, **controls: Any) -> None:
    """Go on with a model for more sweeps."""
    check_current(space, model)

    def work(run: Run) -> None:
        prepared = prepared_like(model.result).with_settings(sweeps=sweeps, consensus_runs=1)
        check_run(space, prepared.corpus, prepared.settings)
        fit = resume_fit(model.result, sweeps)
        run.drive(fit, "Sweep")
        keep_next_stage(space, run, model, fit.result())

    space.start(TRAINING, work, model, **controls)


def revise(space: Workspace, model: Model, action: Action, topics: Sequence[int], words: Sequence[str]) -> None:
    """Revise a model. Nothing changes until the revised one is whole."""
    check_current(space, model)
    shown = space.corpus

    def work(run: Run) -> None:
        result = model.result
        space.check_run(result.corpus, result.topic_count + (action is Action.SPLIT), 0)
        fit = revise_fit(result, action, topics, split_words(words))
        run.drive(fit, "Sweep")
        revised = fit.result()
        with space.changed_by(run):
            # Choices that were made on the Corpus page since the fit are not overwritten.
            is_unchanged = space.corpus is shown and shown and is_corpus_of(shown, result)
            if action is Action.STOP and is_unchanged:
                adopt_corpus_of(space, revised)
            keep_next_stage(space, run, model, revised)

    space.start(TRAINING, work, model, whole=True)


def refit(space: Workspace, model: Model, options: CorpusOptions) -> None:
    """Fit a model's texts afresh, cleaned in another way. Nothing changes until the new model is whole."""
    check_current(space, model)
    result = model.result
    shown = space.corpus
    collection = result.fitted.corpus.collection
    if result.stream:
        play_stream(space, collection, options, result.stream, whole=True)
    elif settings := result.gibbs:

        def work(run: Run) -> None:
            corpus = build_corpus(collection, options, run.progress)
            refitted = _fit(space, corpus, settings, run)
            with space.changed_by(run):
                keep_fresh_fit(space, run, refitted)
                if shown and space.corpus is shown and has_same_documents(shown, corpus):
                    space.adopt_corpus(corpus)

        space.start(TRAINING, work, whole=True)


def stop_words(space: Workspace, model: Model, words: Sequence[str]) -> None:
    """Stop words. A Gibbs model goes on from its present state, and a stream is played again."""
    if model.result.gibbs:
        return revise(space, model, Action.STOP, (), words)
    options = model.result.corpus.options
    kept = tuple(word for word in options.keep_words if word not in words)
    return refit(space, model, replace(options, extra_stop_words=(*options.extra_stop_words, *words), keep_words=kept))


def fit_consensus(space: Workspace, model: Model) -> None:
    """Fit a model's texts afresh, from the topics that recur in many runs."""
    check_current(space, model)
    result = model.result
    if settings := result.gibbs:
        corpus = space.corpus if space.corpus and is_corpus_of(space.corpus, result) else result.fitted.corpus
        train(space, corpus, replace(settings, consensus_runs=CONSENSUS_RUNS))
