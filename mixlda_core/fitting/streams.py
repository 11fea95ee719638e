"""Play a corpus through the learner, go on with a saved stream, and place documents in its topics."""

import time
from itertools import pairwise

import numpy as np

from mixlda_core.analysis.topics.streams import saved_stream
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.fitted import FittedStream, passage_shares
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action, Stage
from mixlda_core.reading.records import Collection
from mixlda_core.stream.budget import check_size
from mixlda_core.stream.corpus import check_stream_corpus, further_corpus, join_corpora
from mixlda_core.stream.learner import Learner, compile_kernels
from mixlda_core.stream.schedule import Schedule, play_order, with_cleaned_dictionary
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.stream.state import stream_checkpoint
from mixlda_core.stream.trace import BatchScorer, SnapshotHistory, StreamSnapshot
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: Added to a result's word counts, so that no word is impossible in a topic.
_WORD_PRIOR = 0.01


class StreamPlayer:
    """A stream that is advanced one batch at a time, as a `Sampler` is one sweep at a time.

    `history` gains a snapshot at each step, and may be read from another thread.

    Args:
        corpus: From `stream_corpus`.
        order: The passages that have tokens, in playing order; by default as `settings.order` says.
    """

    def __init__(self, corpus: Corpus, settings: StreamSettings, *, order: np.ndarray | None = None) -> None:
        check_stream_corpus(corpus)
        order = play_order(corpus, settings.order) if order is None else order
        self.corpus = corpus
        self.settings = settings
        self._schedule = Schedule(corpus, order, settings.batch_size)
        check_size(self._schedule, settings.topics)
        spelt = with_cleaned_dictionary(corpus, settings)
        if settings.vocabulary == "dictionary" and set(spelt.dictionary).isdisjoint(corpus.vocabulary):
            raise InputError("No word of the dictionary is in these documents. Give one in their language.")
        compile_kernels()
        self._settled = self._learner = Learner.start(spelt)
        self._scorer = BatchScorer(self._schedule, spelt)
        self._snapshots = SnapshotHistory(self._schedule, settings.topics)
        self._earlier: Result | None = None
        self.history: list[StreamSnapshot] = self._snapshots.snapshots
        self.steps_done = 0
        self.steps_planned = self._schedule.batch_count
        self.sampling_seconds = 0.0

    @classmethod
    def resume(
        cls, result: Result, collection: Collection | None = None, progress: Progress = silent
    ) -> "StreamPlayer":
        """Set up the player as it stood after the last whole batch of `result`, with its labels.

        What it had not yet played comes next, and then the documents of `collection`, if given.
        """
        saved = saved_stream(result)
        corpus = result.fitted.corpus
        order = saved.schedule.passages
        if collection is not None:
            added = further_corpus(corpus, collection, progress)
            order = np.append(order, play_order(added, saved.settings.order) + corpus.passage_count)
            corpus = join_corpora(corpus, added)
        player = cls(corpus, saved.settings, order=order)
        player._settled = player._learner = saved.settled.copy()
        saved.retell(player._snapshots, saved.whole_batches)
        player.steps_done = saved.whole_batches
        player.sampling_seconds = result.fitted.sampling_seconds
        player._earlier = result
        return player

    def step(self) -> None:
        """Learn from one batch."""
        batch = self.steps_done + 1
        if batch > self.steps_planned:
            raise InputError("The stream has been played to its end. Add documents to go on.")
        began = time.perf_counter()
        documents = self._schedule.documents(batch)
        if len(documents) < self.settings.batch_size:
            self._learner = self._settled.copy()
        self._learner.learn(documents)
        self.sampling_seconds += time.perf_counter() - began
        self._snapshots.add(*self._scorer.read(self._learner, batch))
        self.steps_done = batch

    def run(self, progress: Progress = silent) -> Result:
        """Play the batches that are left."""
        while self.steps_done < self.steps_planned:
            self.step()
            progress(self.steps_done / self.steps_planned, f"Batch {self.steps_done:,} of {self.steps_planned:,}")
        return self.result()

    def result(self) -> Result:
        """Return the topics after the batches played so far, with every passage of the corpus placed in them.

        `word_counts` are the topics' own counts, scaled to each topic's tokens in the corpus.
        """
        if not self.steps_done:
            raise InputError("The stream has no topics yet. Play at least one batch.")
        corpus = self.corpus
        lists = self._learner.lists
        passage_counts, assignments = self._learner.infer(_passage_words(corpus))
        places = np.array([corpus.word_index[corpus.languages[0], word] for word in lists.words], np.intp)
        word_counts = np.zeros((len(corpus.vocabulary), self.settings.topics), np.float32)
        for topic, (length, size) in enumerate(zip(lists.lengths, passage_counts.sum(axis=0), strict=True)):
            counts = lists.counts[topic, :length]
            if counts.any():
                word_counts[places[lists.slots[topic, :length]], topic] = counts / counts.sum() * max(size, 1)
            else:
                word_counts[:, topic] = 1 / len(word_counts)
        fitted = FittedStream(
            corpus=corpus,
            corpus_options=corpus.options,
            settings=self.settings,
            stages=(Stage(Action.FIT),),
            word_counts=word_counts,
            passage_counts=passage_counts.astype(np.float32),
            passage_prior=np.full(passage_counts.shape, self.settings.document_prior, np.float32),
            word_prior=_WORD_PRIOR,
            assignments=assignments,
            sampling_seconds=self.sampling_seconds,
            checkpoint=stream_checkpoint(self._schedule, self._settled, self.history),
        )
        if self._earlier:
            return Result(fitted, self._earlier.topics, self._earlier.annotations)
        return Result.of(fitted)


def extend(result: Result, collection: Collection, progress: Progress = silent) -> StreamPlayer:
    """Set up a player that goes on from a saved stream with more documents, cleaned as its own were.

    They are played after the old ones. If that is their place in the stream's order, the outcome is exactly
    that of one unbroken stream; if not, `stream_notices` says so.
    """
    return StreamPlayer.resume(result, collection, progress)


def infer_stream(result: Result, collection: Collection, progress: Progress = silent) -> tuple[Corpus, np.ndarray]:
    """Place new documents in a stream's final topics, which do not change.

    Returns their corpus and its (P, K) passage shares, which are NaN where the topics know no word.
    """
    saved = saved_stream(result)
    learner = saved.settled
    if saved.batches_done > saved.whole_batches:
        learner = learner.copy()
        learner.learn(saved.schedule.documents(saved.batches_done))
    corpus = further_corpus(result.fitted.corpus, collection, progress)
    counts = learner.infer(_passage_words(corpus))[0]
    shares = passage_shares(corpus, counts + saved.settings.document_prior)
    shares[~counts.any(axis=1)] = np.nan
    return corpus, shares


def _passage_words(corpus: Corpus) -> list[list[str]]:
    words = np.array(corpus.vocabulary, object)[corpus.token_word]
    return [words[start:end].tolist() for start, end in pairwise(corpus.passage_offsets.tolist())]
