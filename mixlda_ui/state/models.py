"""Making a model the current one: a new one from a run, a saved one, or another step of its project."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from mixlda_core.analysis.topics.changes import describe_change, has_much_the_same_texts
from mixlda_core.analysis.topics.diagnostics import topic_measures
from mixlda_core.analysis.topics.matching import carry_notes, filled_notes
from mixlda_core.corpus import Corpus
from mixlda_core.gibbs.settings import PRESETS, Settings
from mixlda_core.model.result import Result
from mixlda_core.projects import history
from mixlda_core.projects.manifest import Manifest, Step, corpus_key
from mixlda_core.projects.project import read_project
from mixlda_core.runs.run import Run
from mixlda_core.stream.corpus import whole_corpus
from mixlda_core.support.errors import InputError
from mixlda_ui.state.workspace import LOADING, STREAMING, TRAINING, Model, Workspace

#: Gives a new model the labels and notes of its forerunner.
HandOn = Callable[[Result, Result], Result]


def keep(space: Workspace, run: Run, result: Result, hand_on: HandOn | None = None, change: str = "") -> None:
    """Save a run's model and make it the current one.

    On much the same documents as the current model it is that project's next step, and takes the labels as they are
    now. A run that goes on from the current model gives its own `hand_on`, and may word its `change`.
    """
    topic_measures(result)
    with space.changed_by(run):
        old = space.model
        if old and (hand_on or has_much_the_same_texts(old.result.corpus, result.corpus)):
            space.refresh(old)
            model = Model(
                (hand_on or carry_notes)(old.result, result).with_annotations(old.result.annotations), old.name
            )
            space.save(model, old, change or describe_change(old.result, result))
            if result.corpus.options.unit != old.result.corpus.options.unit:
                # The later choice of what belongs together prevails.
                space.change_annotations(model, lambda annotations: replace(annotations, unit=None))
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
    is_same_project = space.model and model.key and space.model.key == model.key
    if not (is_same_project and space.corpus and corpus_key(space.corpus) == corpus_key(result.corpus)):
        space.source, space.sample = None, ""
    if result.stream:
        _adopt_documents(space, result.corpus)
    else:
        space.adopt_corpus(result.corpus, space.sample)
    if settings := result.chosen_settings:
        space.settings = as_chosen(settings)
        space.vectors.add_kept(settings.embeddings, result.corpus, result.embeddings)
    space.stream_settings = result.stream or space.stream_settings
    space.adopt_model(model)


def open_saved(space: Workspace, key: str, step: int = 0) -> None:
    """A `step` that is named becomes the one that the project opens at.

    Coming from another of its steps, what was written there about topics that are the same here comes along.
    """
    manifest, result = space.store.open(key, step)
    number, left = step or manifest.current, space.model
    notes = result.all_notes
    if left and left.key == key and left.step != number:
        space.refresh(left)
        notes = filled_notes(result, left.result)

    def arrive(saved: Manifest) -> Manifest:
        own = saved.step(number)
        return history.moved_to(
            saved.with_step(replace(own, notes=notes) if own.notes == result.notes else own), number
        )

    model = Model(result, manifest.name, key, number)
    # A project on a full or read-only disk can still be read.
    with suppress(InputError):
        space.store.change(key, arrive)
    space.refresh(model)
    open_model(space, model)


class Place(NamedTuple):
    """A model's step, and the steps that Undo and Redo lead to."""

    step: Step
    before: Step | None
    after: Step | None


def place_in_history(space: Workspace, model: Model | None) -> Place | None:
    """None for a model that is not saved."""
    with suppress(InputError):
        if model and model.key:
            manifest, number = space.store.manifest(model.key), model.step
            return Place(
                manifest.step(number), history.step_before(manifest, number), history.step_after(manifest, number)
            )
    return None


def _go(space: Workspace, step: Step | None, verb: str) -> None:
    if not (space.model and step):
        raise InputError(f"There is nothing to {verb}.")
    open_saved(space, space.model.key, step.number)


def undo(space: Workspace) -> None:
    """Go back to the step that the current model was made from. The step that is left stays in the project."""
    place = place_in_history(space, space.model)
    _go(space, place and place.before, "undo")


def redo(space: Workspace) -> None:
    place = place_in_history(space, space.model)
    _go(space, place and place.after, "redo")


def delete_step(space: Workspace, key: str, number: int) -> None:
    """If it is the current model, the step that the project then opens at takes its place."""
    space.store.change(key, lambda manifest: history.without(manifest, number))
    if space.model and (space.model.key, space.model.step) == (key, number):
        open_saved(space, key)


def open_upload(space: Workspace, file: Any) -> None:
    manifest, result = read_project(file, file.name)
    space.check_run(result.corpus, result.topic_count, 0)
    model = Model(result, manifest.name, step=manifest.current)
    try:
        model.key = space.store.add_file(file)
    except InputError as error:
        model.problem = str(error)
    open_model(space, model)
