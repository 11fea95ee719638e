"""The work that changes a workspace. Each job runs in the background, so it outlives the page that began it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.analysis.diagnostics import topic_measures
from mixlda_core.analysis.matching import carry_notes
from mixlda_core.corpus import (
    Collection,
    Corpus,
    CorpusOptions,
    Input,
    ReadOptions,
    build_corpus,
    read_documents,
    samples,
    survey_inputs,
)
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.fitting import start_sampler
from mixlda_core.gibbs.budget import check_size, estimate_seconds
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import PRESETS, Settings
from mixlda_core.result import Result
from mixlda_core.runs.project import corpus_key, read_project
from mixlda_core.runs.run import Run
from mixlda_core.stream import StreamPlayer, StreamSettings, stream_corpus
from mixlda_ui.state.warm_up import sample_corpus
from mixlda_ui.state.workspace import Model, Source, Workspace

#: The names of the runs that make the corpus, a Gibbs model and a stream.
LOADING, TRAINING, STREAMING = "loading", "training", "streaming"


def _load_sample(space: Workspace, name: str, run: Run) -> Corpus:
    run.progress(0.2, "Reading the sample")
    corpus = sample_corpus(name)
    space.source = None
    space.adopt_corpus(corpus, name, next(sample.topics for sample in samples() if sample.name == name))
    return corpus


def load_sample(space: Workspace, name: str, **settings: Any) -> None:
    def work(run: Run) -> None:
        _load_sample(space, name, run)
        space.settings = replace(space.settings, **settings)

    space.start(LOADING, work)


def load_files(space: Workspace, inputs: Sequence[Input], reading: ReadOptions) -> None:
    """Choices about words stay when files are added or read again. On failure the loaded corpus stays."""
    is_same = space.source and any(source in inputs for source in space.source.inputs[:1])
    options = space.corpus.options if space.corpus and is_same and not space.sample else CorpusOptions()

    def work(run: Run) -> None:
        run.progress(0, "Looking at the files")
        space.source = None
        space.source = Source(tuple(inputs), reading, survey_inputs(inputs, reading))
        collection = read_documents(inputs, reading, lambda share, phrase: run.progress(share / 2, phrase))
        corpus = build_corpus(collection, options, lambda share, phrase: run.progress((1 + share) / 2, phrase))
        space.adopt_corpus(corpus)

    space.start(LOADING, work)


def choose_words(space: Workspace, collection: Collection, options: CorpusOptions) -> None:
    space.start(LOADING, lambda run: space.adopt_corpus(build_corpus(collection, options, run.progress)))


def keep(space: Workspace, result: Result, name: str = "") -> None:
    """Save a model and make it the current one. It takes the labels of its forerunner on the same documents."""
    old = space.model
    if old and corpus_key(old.result.corpus) == corpus_key(result.corpus):
        name = name or old.name
        result = result if result.notes else carry_notes(old.result, result)
    topic_measures(result)
    model = Model(result, name or result.corpus.collection.name)
    space.save(model)
    space.adopt_model(model)


def check_run(space: Workspace, corpus: Corpus, settings: Settings, models: int = 1) -> None:
    check_size(corpus, settings)
    space.check_run(corpus, settings.topics * models, estimate_seconds(corpus, settings) * models)


def _train(
    space: Workspace, corpus: Corpus, settings: Settings, run: Run, embeddings: Embeddings | None = None
) -> None:
    check_run(space, corpus, settings)
    embeddings = embeddings or space.vectors.embeddings(corpus, settings, run.progress)
    sampler = start_sampler(corpus, settings, embeddings, run.progress, jobs=1 if space.in_class else None)
    run.drive(sampler, "Sweep")
    keep(space, sampler.result())


def train(
    space: Workspace,
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None = None,
    **controls: Any,
) -> None:
    space.start(TRAINING, lambda run: _train(space, corpus, settings, run, embeddings), **controls)


def train_on_sample(space: Workspace, name: str) -> None:
    def work(run: Run) -> None:
        corpus = _load_sample(space, name, run)
        _train(space, corpus, space.settings, run)

    space.dismiss(LOADING)
    space.start(TRAINING, work)


def train_more(space: Workspace, model: Model, settings: Settings, sweeps: int, **controls: Any) -> None:
    def work(run: Run) -> None:
        check_run(space, model.result.corpus, replace(settings, sweeps=sweeps, consensus_runs=1))
        sampler = Sampler.resume(model.result, sweeps)
        run.drive(sampler, "Sweep")
        longer, notes = sampler.result(), model.result.notes
        keep(space, longer.with_notes(notes) if notes else longer, model.name)

    space.start(TRAINING, work, **controls)


def _play(space: Workspace, make_player: Callable[[Run], StreamPlayer], run: Run) -> None:
    player = make_player(run)
    space.check_run(player.corpus, player.settings.topics, 0)
    run.drive(player, "Batch")
    keep(space, player.result())


def play_stream(
    space: Workspace,
    collection: Collection,
    options: CorpusOptions,
    settings: StreamSettings,
    **controls: Any,
) -> None:
    def make_player(run: Run) -> StreamPlayer:
        return StreamPlayer(stream_corpus(collection, options, run.progress), settings)

    space.start(STREAMING, lambda run: _play(space, make_player, run), **controls)


def continue_stream(
    space: Workspace, model: Model, inputs: Sequence[Input], reading: ReadOptions, **controls: Any
) -> None:
    def make_player(run: Run) -> StreamPlayer:
        added = read_documents(inputs, reading, run.progress) if inputs else None
        return StreamPlayer.resume(model.result, added, run.progress)

    space.start(STREAMING, lambda run: _play(space, make_player, run), **controls)


def stop_words_and_rerun(space: Workspace, result: Result, words: Sequence[str]) -> None:
    collection, old, settings = result.corpus.collection, result.corpus.options, result.settings
    options = replace(
        old,
        extra_stop_words=tuple(dict.fromkeys([*old.extra_stop_words, *words])),
        keep_words=tuple(word for word in old.keep_words if word not in words),
    )
    if isinstance(settings, StreamSettings):
        return play_stream(space, collection, options, settings)

    def work(run: Run) -> None:
        corpus = build_corpus(collection, options, run.progress)
        space.adopt_corpus(corpus, topics=settings.topics)
        _train(space, corpus, settings, run)

    space.start(TRAINING, work)
    return None


def as_chosen(settings: Settings) -> Settings:
    """Leave to the preset what equals the preset's value, so that it follows a change of preset."""
    preset = PRESETS[settings.preset]._asdict()
    same: dict[str, Any] = {name: None for name, value in vars(settings).items() if preset.get(name) == value}
    return replace(settings, **same)


def open_model(space: Workspace, model: Model) -> None:
    """Make a saved model the current one, with its corpus and settings."""
    space.source = None
    space.adopt_corpus(model.result.corpus)
    if isinstance(model.result.settings, Settings):
        space.settings = as_chosen(model.result.settings)
    else:
        space.stream_settings = model.result.settings
    space.adopt_model(model)


def open_saved(space: Workspace, key: str) -> None:
    cover, result = space.store.open(key)
    open_model(space, Model(result, cover.name, key))


def open_upload(space: Workspace, file: Any) -> None:
    cover, result = read_project(file, file.name)
    space.check_run(result.corpus, result.topic_count, 0)
    model = Model(result, cover.name)
    space.save(model)
    open_model(space, model)
