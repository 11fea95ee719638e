"""The background work that plays streams."""

from collections.abc import Callable, Sequence
from typing import Any

from mixlda_core.corpus import (
    Collection,
    CorpusOptions,
    Input,
    ReadOptions,
    read_documents,
)
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.runs.run import Run
from mixlda_core.stream import StreamSettings, stream_corpus
from mixlda_ui.state.models import keep
from mixlda_ui.state.workspace import STREAMING, Model, Workspace


def _play(space: Workspace, make_player: Callable[[Run], StreamPlayer], run: Run) -> None:
    player = make_player(run)
    space.check_run(player.corpus, player.settings.topics, 0)
    run.drive(player, "Batch")
    keep(space, run, player.result())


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
