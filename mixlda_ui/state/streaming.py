"""Play streams in the background. The work ends when another corpus is loaded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.corpus import Corpus, CorpusOptions
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.model.result import Result
from mixlda_core.reading.inputs import survey_inputs
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.runs.run import Run
from mixlda_core.stream import StreamSettings, stream_corpus
from mixlda_core.stream.corpus import is_stream_of, whole_corpus
from mixlda_core.stream.later import read_later
from mixlda_ui.state.models import keep_fresh_fit, keep_next_stage
from mixlda_ui.state.workspace import STREAMING, Model, Source, Workspace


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


def _with_more(source: Source | None, inputs: Sequence[Input]) -> Source | None:
    """Add inputs to the source, so that reading the files again keeps them. Return None if that cannot be done."""
    if not source or not source.is_loaded or source.reading.paired_columns or source.reading.paired_folders:
        return None
    together = (*source.inputs, *inputs)
    return replace(source, inputs=together, survey=survey_inputs(together, source.reading))


def continue_stream(
    space: Workspace, model: Model, inputs: Sequence[Input], reading: ReadOptions, **controls: Any
) -> None:
    """Play a stream on from where it stopped, with the documents of any new `inputs` at its end.

    The added documents join the workspace's corpus too, so that a replay and other models have them.
    """
    corpus = space.corpus
    source = space.source
    if source:
        first = source.reading
        reading = replace(reading, tei_unit=first.tei_unit, put_back=first.put_back, name_fields=first.name_fields)

    def go_on(run: Run, result: Result) -> None:
        with space.changed_by(run):
            if space.model is model:
                keep_next_stage(space, run, model, result)
            else:
                keep_fresh_fit(space, run, Result.of(result.fitted))

    def work(run: Run) -> None:
        if not inputs:
            return go_on(run, _play(space, StreamPlayer.resume(model.result), run))
        added = read_later(model.result.fitted.corpus.collection, inputs, reading, run.progress)
        player = StreamPlayer.resume(model.result, added, run.progress)
        grown = whole_corpus(player.corpus, corpus.options if corpus else None, run.progress)
        sources = _with_more(source, inputs)
        result = _play(space, player, run)
        with space.changed_by(run):
            go_on(run, result)
            space.source = sources
            space.adopt_corpus(grown, topics=space.settings.topics)
        return None

    space.start(STREAMING, work, corpus, **controls)
