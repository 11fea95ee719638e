"""Play streams in the background. The work ends when another corpus is loaded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.corpus import Corpus, CorpusOptions
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.model.result import Result
from mixlda_core.reading.inputs import read_documents, survey_inputs
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.runs.run import Run
from mixlda_core.stream import StreamSettings, stream_corpus
from mixlda_core.stream.corpus import is_stream_of, whole_corpus
from mixlda_core.stream.later import later_reading
from mixlda_ui.state.models import keep_fresh_fit, keep_next_stage
from mixlda_ui.state.sources import Loaded, Sources, survey_sources
from mixlda_ui.state.workspace import STREAMING, Model, Workspace


def stream_of(space: Workspace, corpus: Corpus) -> Model | None:
    """Return the current model, if it is a stream of this corpus's documents."""
    model = space.model
    if model and model.result.stream and is_stream_of(model.result.fitted.corpus, corpus.collection):
        return model
    return None


def _play(space: Workspace, player: StreamPlayer, run: Run) -> Result:
    space.check_run(player.corpus, player.settings.topics, 0)
    run.drive(player, "Batch")
    return player.result()


def play_stream(
    space: Workspace,
    collection: Collection,
    options: CorpusOptions,
    settings: StreamSettings,
    **controls: Any,
) -> None:
    """Start a stream from its first batch, and keep its model when it ends. `controls` are keywords of `Run`."""

    def work(run: Run) -> None:
        player = StreamPlayer(stream_corpus(collection, options, run.progress), settings)
        keep_fresh_fit(space, run, _play(space, player, run))

    space.start(STREAMING, work, space.corpus, **controls)


def _with_more(sources: Sources, inputs: Sequence[Input], reading: ReadOptions, grown: Collection) -> Loaded:
    """Record that the later documents are among the sources, so that reading the files again keeps them."""
    if sources.is_lent or sources.reading.paired_columns or sources.reading.paired_folders:
        return Loaded(Sources(saved=grown, identity=sources.identity), grown)
    sources = sources.with_inputs(inputs)
    for table in survey_inputs(inputs, reading).tables:
        columns = {"text_column": reading.text_column, "date_column": reading.date_column}
        sources = sources.with_file_options(table.name, **columns)
    return Loaded(sources, None, survey_sources(sources))


def continue_stream(
    space: Workspace, model: Model, inputs: Sequence[Input], reading: ReadOptions, **controls: Any
) -> None:
    """Play a stream on from where it stopped, with the documents of any new `inputs` at its end.

    The added documents join the workspace's corpus too, so that a replay and other models have them.
    """
    corpus = space.corpus
    sources = space.sources
    first = sources.reading
    reading = replace(reading, tei_unit=first.tei_unit, put_back=first.put_back, name_fields=first.name_fields)
    reading = replace(reading, leave_out_speakers=first.leave_out_speakers)

    def go_on(run: Run, result: Result) -> None:
        with space.changed_by(run):
            if space.model is model:
                keep_next_stage(space, run, model, result)
            else:
                keep_fresh_fit(space, run, Result.of(result.fitted))

    def work(run: Run) -> None:
        if not inputs:
            return go_on(run, _play(space, StreamPlayer.resume(model.result), run))
        like_earlier = later_reading(model.result.fitted.corpus.collection, inputs, reading)
        added = read_documents(inputs, like_earlier, run.progress)
        player = StreamPlayer.resume(model.result, added, run.progress)
        grown = whole_corpus(player.corpus, corpus.options if corpus else None, run.progress)
        loaded = _with_more(sources, inputs, like_earlier, grown.collection)
        result = _play(space, player, run)
        with space.changed_by(run):
            go_on(run, result)
            space.adopt_corpus(grown, loaded)
        return None

    space.start(STREAMING, work, corpus, **controls)
