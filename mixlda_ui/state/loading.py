"""Load or rebuild a workspace's corpus in the background."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus
from mixlda_core.reading.inputs import leave_out, read_documents, survey_inputs
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.reading.samples import samples
from mixlda_core.runs.run import Run
from mixlda_ui.state.sharing import shared_fits
from mixlda_ui.state.warm_up import sample_corpus
from mixlda_ui.state.workspace import LOADING, Source, Workspace


def adopt_sample(space: Workspace, name: str, run: Run, **settings: Any) -> Corpus:
    """Make a sample the workspace's corpus from within a run, and apply any `settings` for the next fit."""
    run.progress(0.2, "Reading the sample")
    corpus = sample_corpus(name)
    shared_fits.corpora.add(corpus)
    with space.changed_by(run):
        space.source = None
        space.adopt_corpus(corpus, name, next(sample.topics for sample in samples() if sample.name == name))
        space.settings = replace(space.settings, **settings)
    return corpus


def load_sample(space: Workspace, name: str, **settings: Any) -> None:
    """Start to load a sample in the background."""
    space.start(LOADING, lambda run: adopt_sample(space, name, run, **settings))


def _continues(space: Workspace, inputs: Sequence[Input]) -> bool:
    """Whether these are the files last given, or some of them, or more."""
    return bool(space.source and not set(inputs).isdisjoint(space.source.inputs))


def load_files(space: Workspace, inputs: Sequence[Input], reading: ReadOptions | None = None) -> None:
    """Start to read files and build their corpus in the background.

    The choices about words stay when files are added or read again, and without `reading` so do the others.

    On failure the loaded corpus stays, and so do the choices that made it, if the files are the same.
    """
    before = space.source if _continues(space, inputs) else None
    options = space.corpus.options if space.corpus and before and not space.sample else CorpusOptions()
    chosen = reading or (before.reading if before else ReadOptions())

    def work(run: Run) -> None:
        run.progress(0, "Looking at the files")
        keeps_source = before and before.is_loaded
        with space.changed_by(run):
            space.source = before if keeps_source else None
        source = Source(tuple(inputs), chosen, survey_inputs(inputs, chosen))
        with space.changed_by(run):
            space.source = before if keeps_source else source
        collection = read_documents(inputs, chosen, lambda share, phrase: run.progress(share / 2, phrase))
        corpus = build_corpus(collection, options, lambda share, phrase: run.progress((1 + share) / 2, phrase))
        with space.changed_by(run):
            space.source = replace(source, is_loaded=True)
            space.adopt_corpus(corpus)

    space.start(LOADING, work)


def leave_documents_out(space: Workspace, corpus: Corpus, ids: Sequence[str]) -> None:
    """Start to rebuild the corpus without the documents that have these ids.

    While the files are at hand the choice is one of reading, and can be undone.
    """
    if (source := space.source) and source.is_loaded:
        load_files(space, source.inputs, replace(source.reading, leave_out=(*source.reading.leave_out, *ids)))
    else:
        choose_words(space, leave_out(corpus.collection, ids), corpus.options)


def choose_words(space: Workspace, collection: Collection, options: CorpusOptions) -> None:
    """Start to rebuild the corpus from documents already read, with other choices about words."""

    def work(run: Run) -> None:
        corpus = build_corpus(collection, options, run.progress)
        with space.changed_by(run):
            space.adopt_corpus(corpus)

    space.start(LOADING, work)
