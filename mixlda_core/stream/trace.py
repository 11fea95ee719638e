"""What is noted after each batch of a stream. No measure draws on a passage that is still to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mixlda_core.measures.coherence import mean_of_known, topic_npmi
from mixlda_core.stream.learner import Learner
from mixlda_core.stream.schedule import Schedule
from mixlda_core.stream.settings import StreamSettings

TOP_WORDS = 10
#: A word is marked as a newcomer for this many batches.
NEWCOMER_BATCHES = 5
#: NPMI is scored against this many of the latest passages.
RECENT_PASSAGES = 2048

TopicWords = tuple[tuple[str, ...], ...]


class Measures(NamedTuple):
    """The numbers of a `StreamSnapshot` that cannot be worked out from the corpus and the top words."""

    vocabulary_size: int
    npmi: float
    effective_topics: float
    missed_share: float


@dataclass(frozen=True)
class StreamSnapshot:
    """A stream after one batch. Each collection of words has an entry for each topic.

    Attributes:
        batch: Counted from 1.
        date: ISO, of the batch's last dated passage; "" if it has none.
        passages: Passages played so far.
        top_words: Up to ten words, the heaviest first.
        newcomers: The top words that reached this topic's top ten for the first time in the last five
            batches. Those that the stream opened with are not newcomers.
        entering: The top words that were not among them a batch ago; none in the first batch.
        leaving: The top words of a batch ago that are gone.
        vocabulary_size: Distinct words that the topics hold.
        npmi: Mean coherence of the top words in the last 2,048 passages; NaN if there is nothing to score.
        effective_topics: exp(entropy) of the topics' sizes: K if all are equal, 1 if one has everything.
        missed_share: The share of this batch's tokens that the first batch's vocabulary lacks, or in a
            stream with a dictionary's vocabulary, that the dictionary lacks.
    """

    batch: int
    date: str
    passages: int
    top_words: TopicWords
    newcomers: TopicWords
    entering: TopicWords
    leaving: TopicWords
    vocabulary_size: int
    npmi: float
    effective_topics: float
    missed_share: float


class BatchScorer:
    """Takes the measures of a learner that is playing a schedule."""

    def __init__(self, schedule: Schedule, settings: StreamSettings) -> None:
        self._schedule = schedule
        self._places = {word: place for place, word in enumerate(schedule.corpus.vocabulary)}
        self._missed = np.ones(len(self._places), bool)
        if settings.vocabulary == "dictionary":
            self._missed[[self._places[word] for word in settings.dictionary if word in self._places]] = False
        else:
            self._missed[schedule.batch_tokens(1)] = False

    def read(self, learner: Learner, batch: int) -> tuple[TopicWords, Measures]:
        """Return the top words and measures of a learner that has just had this batch."""
        top_words = tuple(map(tuple, learner.lists.top_words(TOP_WORDS)))
        sizes = learner.lists.counts.sum(axis=1)
        shares = sizes[sizes > 0] / sizes.sum()
        return top_words, Measures(
            vocabulary_size=len(learner.lists.words),
            npmi=self._npmi(top_words, batch),
            effective_topics=float(np.exp(-(shares * np.log(shares)).sum())) if len(shares) else 0.0,
            missed_share=float(self._missed[self._schedule.batch_tokens(batch)].mean()),
        )

    def _npmi(self, top_words: TopicWords, batch: int) -> float:
        """Return the mean NPMI of the top words in the recent passages.

        Each top word gets a row of bits, one for each recent passage. Row 0 stands for no word.
        """
        row_of = np.zeros(len(self._places), np.int32)
        rows = np.zeros((len(top_words), TOP_WORDS), np.int32)
        numbers: dict[str, int] = {}
        for row, words in zip(rows, top_words, strict=True):
            row[: len(words)] = [numbers.setdefault(word, len(numbers) + 1) for word in words]
        row_of[[self._places[word] for word in numbers]] = list(numbers.values())

        end = self._schedule.played(batch)
        offsets = self._schedule.offsets[max(end - RECENT_PASSAGES, 0) : end + 1]
        passages = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        present = np.zeros((len(numbers) + 1, RECENT_PASSAGES), bool)
        present[row_of[self._schedule.tokens[offsets[0] : offsets[-1]]], passages] = True
        present[0] = False
        bits = np.packbits(present, axis=1).view(np.uint64)[rows]
        together = np.bitwise_count(bits[:, :, None] & bits[:, None, :]).sum(axis=-1)
        scores = topic_npmi(together, len(offsets) - 1, [len(words) for words in top_words])
        return float(mean_of_known(scores))


class SnapshotHistory:
    """Turns each batch's top words and measures into a snapshot, by comparing it with those before."""

    def __init__(self, schedule: Schedule, topics: int) -> None:
        self.snapshots: list[StreamSnapshot] = []
        self._schedule = schedule
        self._arrivals: list[dict[str, int]] = [{} for _ in range(topics)]

    def add(self, top_words: TopicWords, measures: Measures) -> None:
        """Append the next batch's snapshot, with the words that entered and left each topic."""
        batch = len(self.snapshots) + 1
        before = self.snapshots[-1].top_words if self.snapshots else top_words
        old = max(batch - NEWCOMER_BATCHES, 1)
        newcomers = tuple(
            tuple(word for word in words if arrivals.setdefault(word, batch) > old)
            for words, arrivals in zip(top_words, self._arrivals, strict=True)
        )
        self.snapshots.append(
            StreamSnapshot(
                batch=batch,
                date=self._schedule.date(batch),
                passages=self._schedule.played(batch),
                top_words=top_words,
                newcomers=newcomers,
                entering=tuple(map(_without, top_words, before)),
                leaving=tuple(map(_without, before, top_words)),
                **measures._asdict(),
            )
        )


def _without(words: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in others)
