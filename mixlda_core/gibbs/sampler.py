"""One Gibbs sampler for DISC, GAUS, SMIX and ADAP, in any number of languages."""

import time
from collections.abc import Iterable, Mapping

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.averaging import RecentAverage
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
        self.corpus, self.settings, self.embeddings = corpus, settings.resolved(), embeddings
        self.counts = Counts.of(corpus, start.assignments, settings.sampled_topics)
        self.passage_prior = start.passage_prior
        kind = ExactEngine if settings.engine == "exact" else FastEngine
        self.engine = kind(corpus, self.settings, embeddings, self.counts, self.passage_prior, start.rules)
        self.engine.refresh()
        self.engine.compile()
        self.steps_done, self.steps_planned = 0, settings.planned_sweeps
        self.sampling_seconds = 0.0
        self._averages = {
            "word": RecentAverage(int(corpus.word_frequencies.max())),
            "passage": RecentAverage(int(corpus.passage_lengths.max())),
        }
        self._recorder = Recorder(self.engine, reference) if reference else None
        self.history: list[Snapshot] = [self._recorder.snapshot(0)] if self._recorder else []

    def restore(self, state: Mapping[str, np.ndarray], history: Iterable[Snapshot], done: int) -> None:
        """Stand where the sampler stood whose `state` this is, after `done` sweeps. Its draw must be the start."""
        self.engine.refresh(state["basis"])
        for name, average in self._averages.items():
            average.starts = state["block_starts"].tolist()
            average.sums = list(state[f"{name}_sums"].copy())
        self.steps_done = done
        if self._recorder:
            self.history = [self._recorder.filled(snapshot) for snapshot in history if is_recorded(snapshot.sweep)]

    def inherit(self, state: Mapping[str, np.ndarray], done: int, places: np.ndarray) -> None:
        """Go on with the averages of a run of `done` sweeps, whose topics have gone to these `places`."""
        for name, average in self._averages.items():
            sums = state[f"{name}_sums"].sum(axis=0)
            moved = np.zeros((len(sums), self.counts.by_word.shape[1]), sums.dtype)
            np.add.at(moved.T, places, sums.T[: len(places)])
            average.inherit(moved, done - int(state["block_starts"][0]))

    def step(self) -> None:
        """Do one sweep."""
        number = self.steps_done + 1
        began = time.perf_counter()
        self.engine.sweep(np.random.default_rng([self.settings.seed, number]), number)
        self._averages["word"].add(self.counts.by_word, number)
        self._averages["passage"].add(self.counts.by_passage, number)
        self.sampling_seconds += time.perf_counter() - began
        if self._recorder and is_recorded(number):
            self.history.append(self._recorder.snapshot(number))
        self.steps_done = number

    def mean_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """N_kj and N_dk, averaged over the latest sweeps, of which there must be one."""
        words, passages = (each.mean(self.steps_done)[:, : self.counts.topics] for each in self._averages.values())
        return words, passages

    def full_history(self) -> tuple[Snapshot, ...]:
        """The history, ending with the latest sweep."""
        is_missing = self._recorder and not is_recorded(self.steps_done)
        return (*self.history, *([self._recorder.snapshot(self.steps_done)] if self._recorder and is_missing else []))

    def state(self) -> dict[str, np.ndarray]:
        """What `restore` needs beside the assignments."""
        return {
            "basis": self.engine.basis,
            "block_starts": np.array(self._averages["word"].starts),
            **{f"{name}_sums": np.array(average.sums) for name, average in self._averages.items()},
        }
