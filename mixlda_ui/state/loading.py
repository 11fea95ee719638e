"""Change a workspace's sources or its choices about words, and rebuild its corpus in the background.

A change is recorded at once, and the next one builds on it, so that none is lost while the page is busy. If it cannot
be read, the corpus stays as it was, and `take_back` returns to that.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus
from mixlda_core.reading.conditions import keep_where
from mixlda_core.reading.inputs import input_name, read_documents
from mixlda_core.reading.joining import read_onto
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.reading.samples import samples
from mixlda_core.reading.survey import Survey
from mixlda_core.runs.run import Cancelled, Run
from mixlda_core.support.progress import Progress
from mixlda_ui.state.sharing import shared_fits
from mixlda_ui.state.sources import Loaded, Source, Sources, survey_sources, with_lasting_ids
from mixlda_ui.state.warm_up import sample_corpus
from mixlda_ui.state.workspace import LOADING, Workspace


def _for_present_files(reading: ReadOptions, survey: Survey) -> ReadOptions:
    """Return the options without those of files that have been removed."""
    names = {*survey.files, *map(input_name, reading.sheets)}
    return replace(
        reading,
        file_options={name: own for name, own in reading.file_options.items() if name in names},
        file_encodings={name: own for name, own in reading.file_encodings.items() if name in names},
    )


def _read_whole(sources: Sources, survey: Survey, progress: Progress) -> Collection:
    reading = replace(_for_present_files(sources.reading, survey), where=())
    earlier = sample_corpus(sources.sample).collection if sources.sample else sources.saved
    if earlier:
        return read_onto(earlier, sources.inputs, reading, progress)
    return read_documents(sources.inputs, reading, progress)


def _read(space: Workspace, sources: Sources, run: Run) -> tuple[Loaded, Collection]:
    """Read the sources, unless only their subset or the words have changed. Return the subset's documents too."""
    before = space.loaded
    corpus = space.corpus
    if before and corpus and before.sources == sources:
        return before, corpus.collection
    if before and before.whole and before.sources.with_reading(where=sources.reading.where) == sources:
        return replace(before, sources=sources), keep_where(before.whole, sources.reading.where)
    if before and corpus:
        sources = with_lasting_ids(sources, before, corpus.collection.receipt)
    run.progress(0, "Looking at the files")
    survey = survey_sources(sources)
    with space.changed_by(run):
        space.survey = survey
    whole = _read_whole(sources, survey, lambda share, phrase: run.progress(share / 2, phrase))
    return Loaded(sources, whole, survey), keep_where(whole, sources.reading.where)


def load(space: Workspace, run: Run, **settings: Any) -> Corpus:
    """Make the workspace's corpus from its sources, from within a run, and apply any `settings` for the next fit."""
    with space.changed_by(run):
        sources = space.sources
        options = space.word_choices
    loaded, collection = _read(space, sources, run)
    shared = sample_corpus(sources.sample) if sources.sample else None
    if shared and shared.collection is collection and shared.options == options:
        corpus = shared
        shared_fits.corpora.add(corpus)
    else:
        corpus = build_corpus(collection, options, lambda share, phrase: run.progress((1 + share) / 2, phrase))
    topics = next((sample.topics for sample in samples() if sample.name == sources.sample), None)
    with space.changed_by(run):
        if space.sources is not sources or space.word_choices is not options:
            raise Cancelled
        space.adopt_corpus(corpus, loaded, topics, by=run)
        space.settings = replace(space.settings, **settings)
    return corpus


def reload(space: Workspace, **settings: Any) -> None:
    """Start to make the corpus from the sources and the choices about words as they stand."""
    if space.sources.has_texts:
        space.start(LOADING, lambda run: load(space, run, **settings))


def change_sources(space: Workspace, sources: Sources) -> None:
    """Record other sources, and start to read them. With no texts left, the corpus goes."""
    if space.sources.has_texts and not sources.has_texts:
        return space.start_afresh()
    space.ask_for(sources)
    return reload(space)


def add_inputs(space: Workspace, inputs: Sequence[Input]) -> None:
    """Add files, folders or paths to the corpus."""
    change_sources(space, space.sources.with_inputs(inputs))


def add_sheets(space: Workspace, sheets: Sequence[Input]) -> None:
    """Add metadata sheets. Before there are texts, they wait."""
    change_sources(space, space.sources.with_sheets(sheets))


def remove(space: Workspace, source: Source) -> None:
    """Remove one source."""
    change_sources(space, space.sources.without(source))


def change_reading(space: Workspace, **changes: Any) -> None:
    """Change fields of the `ReadOptions` that hold for all files."""
    change_sources(space, space.sources.with_reading(**changes))


def change_file(space: Workspace, name: str, **changes: Any) -> None:
    """Change the options of one file, by its name in the receipt."""
    change_sources(space, space.sources.with_file_options(name, **changes))


def leave_documents_out(space: Workspace, ids: Sequence[str]) -> None:
    """Leave out the documents that have these ids. They can be brought back."""
    change_reading(space, leave_out=tuple(dict.fromkeys((*space.sources.reading.leave_out, *ids))))


def choose_words(space: Workspace, options: CorpusOptions) -> None:
    """Record other choices about words, and start to rebuild the corpus. No file is read again."""
    space.word_choices = options
    reload(space)


def change_words(space: Workspace, **changes: Any) -> None:
    """Change fields of the `CorpusOptions`."""
    choose_words(space, replace(space.word_choices, **changes))


def ask_for_sample(space: Workspace, name: str) -> None:
    """Make a sample the source, in place of all others. The same sample keeps the choices that were made about it."""
    space.dismiss(LOADING)
    if space.sources.sample != name:
        space.ask_for(Sources(sample=name, is_lent=True))


def load_sample(space: Workspace, name: str, **settings: Any) -> None:
    """Start to load a sample in the background."""
    ask_for_sample(space, name)
    reload(space, **settings)


def take_back(space: Workspace) -> None:
    """Drop the changes that have not been read, and so return to what the present corpus was made from."""
    space.dismiss(LOADING)
    if space.loaded and space.corpus:
        space.sources = space.loaded.sources
        space.survey = space.loaded.survey
        space.word_choices = space.corpus.options


def go_back(space: Workspace) -> None:
    """Load the user's own texts that another corpus replaced, with the choices about their words."""
    if earlier := space.replaced:
        space.ask_for(replace(earlier.sources, identity=object()))
        choose_words(space, earlier.word_choices)
