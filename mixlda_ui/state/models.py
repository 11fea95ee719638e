"""Make a model the current one: a new one from a run, a saved one, or another step of its project."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from mixlda_core.analysis.topics.carry_over import carry_over
from mixlda_core.analysis.topics.changes import describe_fresh_fit, describe_last_stage, has_much_the_same_texts
from mixlda_core.analysis.topics.diagnostics import topic_measures
from mixlda_core.corpus import Corpus, build_corpus
from mixlda_core.gibbs.presets import PRESETS
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.metadata_edits import with_edits
from mixlda_core.model.result import Result
from mixlda_core.projects import history
from mixlda_core.projects.manifest import Step
from mixlda_core.projects.project import read_project
from mixlda_core.runs.run import Run
from mixlda_core.stream.corpus import whole_corpus
from mixlda_core.support.errors import InputError
from mixlda_ui.state.checking import check_topics
from mixlda_ui.state.sources import Loaded
from mixlda_ui.state.workspace import LOADING, STREAMING, TRAINING, Model, Workspace, has_same_documents

STALE_WINDOW = (
    "Nothing was changed, because the project had moved on in another window. "
    "This is how it stands now: look again, and repeat the click if you still want it."
)


def model_of(space: Workspace, corpus: Corpus) -> Model | None:
    """Return the current model, if a fit of this corpus would be the next step of its project."""
    model = space.model
    return model if model and has_much_the_same_texts(model.result.fitted.corpus, corpus) else None


def is_corpus_of(corpus: Corpus, result: Result) -> bool:
    """Tell whether a corpus has a model's documents and its choices of words."""
    own = result.fitted.corpus
    return corpus is own or (corpus.options == own.options and corpus.documents == own.documents)


def edited_corpus(space: Workspace, corpus: Corpus) -> Corpus:
    """Return the workspace's corpus as every page shows it, with the metadata edits of its project."""
    if not (model := model_of(space, corpus)):
        return corpus
    result = model.result
    return result.corpus if corpus is result.fitted.corpus else with_edits(corpus, result.annotations.edits)


def _make_current(space: Workspace, model: Model) -> None:
    space.adopt_model(model)
    check_topics(space, model)


def keep_fresh_fit(space: Workspace, run: Run, result: Result) -> None:
    """Save a run's model and make it the current one.

    On much the same documents as the current model it is that project's next step, and its topics take over the
    identities, and so the labels, of their counterparts. Otherwise it starts a new project.
    """
    result.key_words()
    with space.changed_by(run):
        if old := model_of(space, result.fitted.corpus):
            space.refresh(old)
            model = Model(carry_over(old.result, result))
            space.save(model, old, describe_fresh_fit(old.result, result))
            if result.corpus.options.unit != old.result.corpus.options.unit:
                # The later choice of what belongs together prevails.
                space.annotate(model, lambda annotations: replace(annotations, unit=None))
        else:
            model = Model(result)
            space.save(model)
        topic_measures(model.result)
        _make_current(space, model)


def keep_next_stage(space: Workspace, run: Run, old: Model, result: Result) -> None:
    """Save a model that has gone on from the `old` one as its next step, with the annotations as they are by now."""
    topic_measures(result)
    with space.changed_by(run):
        space.refresh(old)
        model = Model(result.with_annotations(old.result.annotations))
        space.save(model, old, describe_last_stage(result) if result.gibbs else describe_fresh_fit(old.result, result))
        _make_current(space, model)


def check_current(space: Workspace, model: Model) -> None:
    """Refuse an action that was asked of a step which is no longer the current one, here or in another MixLDA."""
    if space.model is not model:
        raise InputError(STALE_WINDOW)
    if any(run and run.active for run in map(space.run, (TRAINING, STREAMING))):
        raise InputError("Nothing was changed, because a run is under way. Let it end, or cancel it.")
    try:
        has_moved = bool(model.key) and space.store.manifest(model.key).current != model.step
    except InputError:
        return
    if has_moved:
        open_saved(space, model.key)
        raise InputError(STALE_WINDOW)


def as_chosen(settings: Settings) -> Settings:
    """Leave to the preset what equals the preset's value, so that it follows a change of preset."""
    preset = vars(PRESETS[settings.preset])
    same: dict[str, Any] = {name: None for name, value in vars(settings).items() if preset.get(name) == value}
    return replace(settings, **same)


def adopt_corpus_of(space: Workspace, result: Result) -> None:
    """Make the corpus that a model's texts and options give the one that the next fit will use.

    That is the model's own, with two exceptions. A stream's has no frequency limits. And where a stage has stopped a
    word, other phrases may form, or other words come in under the largest vocabulary.
    """
    corpus = result.fitted.corpus
    options = corpus.options
    is_outdated = options != result.fitted.corpus_options and (options.phrases or options.max_vocabulary)
    if result.gibbs and not is_outdated:
        space.adopt_corpus(corpus)
        return

    def work(run: Run) -> None:
        if result.stream:
            rebuilt = whole_corpus(corpus, progress=run.progress)
        else:
            rebuilt = build_corpus(corpus.collection, options, run.progress)
        with space.changed_by(run):
            space.adopt_corpus(rebuilt)

    space.corpus = None
    space.word_choices = options
    space.start(LOADING, work)


def open_model(space: Workspace, model: Model) -> None:
    """Make a saved model the current one, with its corpus, vectors and settings. Work on another is cancelled.

    Within one project, sources that were added or removed since a step are left as they are.
    """
    result = model.result
    corpus = model.result.fitted.corpus
    for name in (LOADING, TRAINING, STREAMING):
        space.dismiss(name)
    is_same_project = space.model and model.key and space.model.key == model.key
    if not (is_same_project and space.loaded):
        space.adopt_sources(Loaded.of(corpus.collection))
    if not space.corpus or has_same_documents(space.corpus, corpus):
        adopt_corpus_of(space, result)
    if result.gibbs:
        space.settings = as_chosen(result.gibbs)
        space.vectors.add_kept(result.gibbs.embeddings, corpus, result.fitted.embeddings)
    space.stream_settings = result.stream or space.stream_settings
    _make_current(space, model)


def open_saved(space: Workspace, key: str, step: int = 0) -> None:
    """Open a saved project. A `step` that is named becomes the one that the project opens at."""
    manifest, result = space.store.open(key, step)
    model = Model(result, key, step or manifest.current)
    # A project on a full or read-only disk can still be read.
    with suppress(InputError):
        space.store.change(key, lambda saved: history.moved_to(saved, model.step))
    open_model(space, model)


class Place(NamedTuple):
    """A model's place in its project's history: its step, and the steps that Undo and Redo lead to."""

    step: Step
    before: Step | None
    after: Step | None


def place_in_history(space: Workspace, model: Model) -> Place | None:
    """Find a model among its project's steps; None if it is not saved."""
    with suppress(InputError):
        if model.key:
            manifest = space.store.manifest(model.key)
            number = model.step
            before = history.step_before(manifest, number)
            after = history.step_after(manifest, number)
            return Place(manifest.step(number), before, after)
    return None


def undo(space: Workspace, model: Model) -> None:
    """Go back to the step that a model was made from. The step that is left stays in the project."""
    check_current(space, model)
    place = place_in_history(space, model)
    if not (place and place.before):
        raise InputError("There is nothing to undo.")
    open_saved(space, model.key, place.before.number)


def redo(space: Workspace, model: Model) -> None:
    """Go forward again to the step that Undo left."""
    check_current(space, model)
    place = place_in_history(space, model)
    if not (place and place.after):
        raise InputError("There is nothing to redo.")
    open_saved(space, model.key, place.after.number)


def delete_step(space: Workspace, key: str, number: int) -> None:
    """Delete a step. If it is the current model, the step that the project then opens at takes its place."""
    space.store.change(key, lambda manifest: history.without(manifest, number))
    if space.model and (space.model.key, space.model.step) == (key, number):
        open_saved(space, key)


def open_upload(space: Workspace, file: Any) -> None:
    """Open an uploaded project, and keep a copy of it among the user's own."""
    manifest, result = read_project(file, file.name)
    space.check_run(result.corpus, result.topic_count, 0)
    model = Model(result, step=manifest.current)
    try:
        model.key = space.store.add_file(file)
    except InputError as error:
        model.problem = str(error)
    open_model(space, model)
