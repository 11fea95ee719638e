"""One Gibbs sampler for DISC, GAUS, SMIX and ADAP, in any number of languages."""

import time

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.averaging import RecentAverage
from mixlda_core.gibbs.checkpoint import GibbsCheckpoint
from mixlda_core.gibbs.counts import Counts
from mixlda_core.gibbs.engines import ExactEngine, FastEngine
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.start import Start
from mixlda_core.gibbs.trace import Recorder, Snapshot, is_recorded
from mixlda_core.measures.coherence import Reference


class Sampler:
    """A chain that is advanced one sweep at a time.

    Sweep s draws its random numbers from (seed, s) alone, so the sweep count is the whole random state.

    Args:
        reference: What the snapshots in `history` are scored against; with none, none is taken.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        embeddings: Embeddings | None,
        start: Start,
        reference: Reference | None = None,
    ) -> None:
        self.corpus = corpus
        self.settings = settings.resolved()
        self.embeddings = embeddings
        self.counts = Counts.of(corpus, start.assignments, settings.sampled_topics)
        self.passage_prior = start.passage_prior
        kind = ExactEngine if settings.engine == "exact" else FastEngine
        self.engine = kind(corpus, self.settings, embeddings, self.counts, self.passage_prior, start.rules)
        self.engine.refresh()
        self.engine.compile()
        self.steps_done = 0
        self.steps_planned = settings.planned_sweeps
        self.sampling_seconds = 0.0
        self._word_average = RecentAverage(int(corpus.word_frequencies.max()))
        self._passage_average = RecentAverage(int(corpus.passage_lengths.max()))
        self._recorder = Recorder(self.engine, reference) if reference else None
        self.history: list[Snapshot] = [self._recorder.snapshot(0)] if self._recorder else []

    def _averages_with(self, checkpoint: GibbsCheckpoint) -> list[tuple[RecentAverage, np.ndarray]]:
        return [(self._word_average, checkpoint.word_sums), (self._passage_average, checkpoint.passage_sums)]

    def restore(self, checkpoint: GibbsCheckpoint, done: int) -> None:
        """Go back to where a chain stood after `done` sweeps. Its last draw must be this sampler's start."""
        self.engine.refresh(checkpoint.basis)
        for average, sums in self._averages_with(checkpoint):
            average.starts = checkpoint.block_starts.tolist()
            average.sums = list(sums.copy())
        self.steps_done = done
        if self._recorder:
            self.history = [self._recorder.filled(each) for each in checkpoint.trace if is_recorded(each.sweep)]

    def inherit(self, checkpoint: GibbsCheckpoint, done: int, places: np.ndarray) -> None:
        """Go on with the averages of a chain of `done` sweeps, whose topics have gone to these `places`."""
        for average, blocks in self._averages_with(checkpoint):
            sums = blocks.sum(axis=0)
            moved = np.zeros((len(sums), self.counts.by_word.shape[1]), sums.dtype)
            np.add.at(moved.T, places, sums.T[: len(places)])
            average.inherit(moved, done - int(checkpoint.block_starts[0]))

    def step(self) -> None:
        """Do one sweep."""
        number = self.steps_done + 1
        began = time.perf_counter()
        self.engine.sweep(np.random.default_rng([self.settings.seed, number]), number)
        self._word_average.add(self.counts.by_word, number)
        self._passage_average.add(self.counts.by_passage, number)
        self.sampling_seconds += time.perf_counter() - began
        if self._recorder and is_recorded(number):
            self.history.append(self._recorder.snapshot(number))
        self.steps_done = number

    def mean_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Return N_kj and N_dk, averaged over the latest sweeps, of which there must be one."""
        words = self._word_average.mean(self.steps_done)
        passages = self._passage_average.mean(self.steps_done)
        return words[:, : self.counts.topics], passages[:, : self.counts.topics]

    def checkpoint(self) -> GibbsCheckpoint:
        """Return what `restore` needs beside the assignments. Its trace ends with the latest sweep."""
        trace = tuple(self.history)
        if self._recorder and not is_recorded(self.steps_done):
            trace += (self._recorder.snapshot(self.steps_done),)
        return GibbsCheckpoint(
            basis=self.engine.basis,
            block_starts=np.array(self._word_average.starts),
            word_sums=np.array(self._word_average.sums),
            passage_sums=np.array(self._passage_average.sums),
            trace=trace,
        )
