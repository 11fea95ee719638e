"""Making a model the current one: a new one from a run, or a saved one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mixlda_core.analysis.changes import describe_change
from mixlda_core.analysis.diagnostics import topic_measures
from mixlda_core.analysis.matching import carry_notes
from mixlda_core.corpus import Corpus
from mixlda_core.errors import InputError
from mixlda_core.gibbs.settings import PRESETS, Settings
from mixlda_core.projects.cover import corpus_key
from mixlda_core.projects.project import read_project
from mixlda_core.result import Result
from mixlda_core.runs.run import Run
from mixlda_core.stream.corpus import whole_corpus
from mixlda_ui.state.workspace import LOADING, STREAMING, TRAINING, Model, Workspace

#: Gives a new model the labels and notes of its forerunner.
HandOn = Callable[[Result, Result], Result]


def keep(space: Workspace, run: Run, result: Result, hand_on: HandOn = carry_notes) -> None:
    """Save a run's model and make it the current one.

    On the current model's documents it is that project's next step, and takes the labels as they are now.
    """
    topic_measures(result)
    with space.changed_by(run):
        old = space.model
        if old and corpus_key(old.result.corpus) == corpus_key(result.corpus):
            space.refresh(old)
            model = Model(hand_on(old.result, result).with_argument(old.result.argument), old.name)
            space.save(model, old, describe_change(old.result, result))
        else:
            model = Model(result, result.corpus.collection.name)
            space.save(model)
        space.adopt_model(model)


def as_chosen(settings: Settings) -> Settings:
    """Leave to the preset what equals the preset's value, so that it follows a change of preset."""
    preset = PRESETS[settings.preset]._asdict()
    same: dict[str, Any] = {name: None for name, value in vars(settings).items() if preset.get(name) == value}
    return replace(settings, **same)


def _adopt_documents(space: Workspace, stream: Corpus) -> None:
    """A stream's corpus has no frequency limits, so other models get one of their own."""

    def work(run: Run) -> None:
        corpus = whole_corpus(stream, progress=run.progress)
        with space.changed_by(run):
            space.adopt_corpus(corpus)

    space.corpus = None
    space.start(LOADING, work)


def open_model(space: Workspace, model: Model) -> None:
    """Make a saved model the current one, with its corpus, vectors and settings. Work on another is cancelled."""
    result = model.result
    for name in (LOADING, TRAINING, STREAMING):
        space.dismiss(name)
    space.source = None
    if result.stream:
        _adopt_documents(space, result.corpus)
    else:
        space.adopt_corpus(result.corpus)
    if settings := result.chosen_settings:
        space.settings = as_chosen(settings)
        space.vectors.add_kept(settings.embeddings, result.corpus, result.embeddings)
    space.stream_settings = result.stream or space.stream_settings
    space.adopt_model(model)


def open_saved(space: Workspace, key: str, step: int = 0) -> None:
    """A `step` that is named becomes the one that the project opens at."""
    cover, result = space.store.open(key, step)
    open_model(space, Model(result, cover.name, key, step or cover.current))
    if step and step != cover.current:
        space.store.change(key, lambda saved: replace(saved, current=saved.step(step).number))


def open_upload(space: Workspace, file: Any) -> None:
    cover, result = read_project(file, file.name)
    space.check_run(result.corpus, result.topic_count, 0)
    model = Model(result, cover.name, step=cover.current)
    try:
        model.key = space.store.add_file(file)
    except InputError as error:
        model.problem = str(error)
    open_model(space, model)
