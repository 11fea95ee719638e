"""The background work that changes a workspace's corpus."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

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
from mixlda_core.runs.run import Run
from mixlda_ui.state.warm_up import sample_corpus
from mixlda_ui.state.workspace import LOADING, Source, Workspace


def adopt_sample(space: Workspace, name: str, run: Run, **settings: Any) -> Corpus:
    run.progress(0.2, "Reading the sample")
    corpus = sample_corpus(name)
    with space.changed_by(run):
        space.source = None
        space.adopt_corpus(corpus, name, next(sample.topics for sample in samples() if sample.name == name))
        space.settings = replace(space.settings, **settings)
    return corpus


def load_sample(space: Workspace, name: str, **settings: Any) -> None:
    space.start(LOADING, lambda run: adopt_sample(space, name, run, **settings))


def load_files(space: Workspace, inputs: Sequence[Input], reading: ReadOptions) -> None:
    """Choices about words stay when files are added or read again. On failure the loaded corpus stays."""
    is_same = space.source and any(source in inputs for source in space.source.inputs[:1])
    options = space.corpus.options if space.corpus and is_same and not space.sample else CorpusOptions()

    def work(run: Run) -> None:
        run.progress(0, "Looking at the files")
        with space.changed_by(run):
            space.source = None
        source = Source(tuple(inputs), reading, survey_inputs(inputs, reading))
        with space.changed_by(run):
            space.source = source
        collection = read_documents(inputs, reading, lambda share, phrase: run.progress(share / 2, phrase))
        corpus = build_corpus(collection, options, lambda share, phrase: run.progress((1 + share) / 2, phrase))
        with space.changed_by(run):
            space.adopt_corpus(corpus)

    space.start(LOADING, work)


def choose_words(space: Workspace, collection: Collection, options: CorpusOptions) -> None:
    def work(run: Run) -> None:
        corpus = build_corpus(collection, options, run.progress)
        with space.changed_by(run):
            space.adopt_corpus(corpus)

    space.start(LOADING, work)
