"""The checkpoint of a stream, and the checked state that is read from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.stream.budget import check_size
from mixlda_core.stream.learner import Learner
from mixlda_core.stream.packing import stored
from mixlda_core.stream.schedule import Schedule, with_cleaned_dictionary
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.stream.trace import TOP_WORDS, Measures, SnapshotHistory, StreamSnapshot


@dataclass(frozen=True, eq=False)
class StreamCheckpoint:
    """What a stream needs in order to go on.

    Attributes:
        order: The passages in playing order.
        top_words: (batches, K, 10) places in the vocabulary, or -1.
        measures: (batches, 4) the `Measures` after each batch.
        learner: The arrays of the learner after the last whole batch, since added documents go to fill a short one.
    """

    order: np.ndarray
    top_words: np.ndarray
    measures: np.ndarray
    learner: Mapping[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class SavedStream:
    """A checkpoint that has been checked against its corpus. Copy `settled` before it learns."""

    settings: StreamSettings
    schedule: Schedule
    settled: Learner
    top_words: np.ndarray
    measures: np.ndarray

    @property
    def batches_done(self) -> int:
        """The batches played, a short last one included."""
        return len(self.measures)

    @property
    def whole_batches(self) -> int:
        """The full batches played."""
        return self.schedule.played(self.batches_done) // self.settings.batch_size

    def retell(self, snapshots: SnapshotHistory, batches: int) -> list[StreamSnapshot]:
        """Add the first so many batches to an empty history."""
        vocabulary = self.schedule.corpus.vocabulary
        for rows, (size, *shares) in zip(self.top_words[:batches], self.measures.tolist(), strict=False):
            words = tuple(tuple(vocabulary[word] for word in row if word >= 0) for row in rows.tolist())
            snapshots.add(words, Measures(int(size), *shares))
        return snapshots.snapshots


def stream_checkpoint(schedule: Schedule, settled: Learner, history: Sequence[StreamSnapshot]) -> StreamCheckpoint:
    """Pack a stream's state as plain arrays."""
    places = {word: place for place, word in enumerate(schedule.corpus.vocabulary)}
    top_words = np.full((len(history), settled.settings.topics, TOP_WORDS), -1, np.int32)
    for rows, snapshot in zip(top_words, history, strict=True):
        for row, words in zip(rows, snapshot.top_words, strict=True):
            row[: len(words)] = [places[word] for word in words]
    measures = np.array([[getattr(snapshot, name) for name in Measures._fields] for snapshot in history])
    return StreamCheckpoint(schedule.passages, top_words, measures, settled.to_arrays())


def read_checkpoint(corpus: Corpus, settings: StreamSettings, checkpoint: StreamCheckpoint) -> SavedStream:
    """Unpack a checkpoint. Raise ValueError unless it is that of a stream over this corpus with these settings."""
    state = vars(checkpoint)
    order = stored(state, "order", np.int64)
    if len(corpus.languages) != 1 or not np.array_equal(np.sort(order), np.flatnonzero(corpus.passage_lengths)):
        raise ValueError("its order is not that of its corpus's passages")
    schedule = Schedule(corpus, order, settings.batch_size)
    check_size(schedule, settings.topics)
    top_words, measures = stored(state, "top_words", np.int32, 3), stored(state, "measures", np.float64, 2)
    if not (
        1 <= len(measures) <= schedule.batch_count
        and measures.shape[1] == len(Measures._fields)
        and top_words.shape == (len(measures), settings.topics, TOP_WORDS)
        and np.all((top_words >= -1) & (top_words < len(corpus.vocabulary)))
        and np.isfinite(measures[:, 0]).all()
    ):
        raise ValueError("its history does not fit its corpus and settings")
    settled = Learner.from_arrays(with_cleaned_dictionary(corpus, settings), checkpoint.learner)
    if not {*settled.lists.words, *settled.vocabulary.learned_words}.issubset(corpus.vocabulary):
        raise ValueError("it holds a word that its corpus lacks")
    return SavedStream(settings, schedule, settled, top_words, measures)
