"""One Gibbs sampler for DISC, GAUS, SMIX and ADAP, in any number of languages."""

import time
from dataclasses import replace

import numpy as np

from mixlda_core.analysis.coherence import Reference
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.errors import InputError
from mixlda_core.gibbs.averaging import RecentAverage
from mixlda_core.gibbs.budget import check_size
from mixlda_core.gibbs.counts import Counts
from mixlda_core.gibbs.engines import ExactEngine, FastEngine
from mixlda_core.gibbs.settings import MAX_SWEEPS, Settings
from mixlda_core.gibbs.start import Start, choose_start
from mixlda_core.gibbs.trace import Recorder, Snapshot, is_recorded
from mixlda_core.progress import Progress, silent
from mixlda_core.result import Result


class Sampler:
    """A chain that is advanced one sweep at a time.

    Sweep s draws its random numbers from (seed, s) alone, so the sweep count is the whole random state.

    Args:
        embeddings: Vectors prepared for this corpus; by default they come from `settings.embeddings`.
        start: By default the preset's.
        reference: What the trace's NPMI is scored against; by default the corpus itself.
        traced: Whether to record snapshots in `history`.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        *,
        embeddings: Embeddings | None = None,
        start: Start | None = None,
        reference: Reference | None = None,
        traced: bool = True,
        progress: Progress = silent,
    ) -> None:
        check_size(corpus, settings)
        if embeddings is None and settings.needs_embeddings:
            progress(0, "Preparing the word embeddings")
            pretrained = load_vectors(corpus, settings.embeddings, progress)
            embeddings = prepare_embeddings(corpus, pretrained, settings.dimensions)
        progress(0, "Setting up the sampler (the very first run also compiles it)")
        self.corpus, self.settings, self.embeddings = corpus, settings.resolved(), embeddings
        start = start or choose_start(corpus, self.settings, embeddings)
        self.counts = Counts.of(corpus, start.assignments, settings.topics)
        self.passage_prior = start.passage_prior
        kind = ExactEngine if settings.engine == "exact" else FastEngine
        self.engine = kind(corpus, self.settings, embeddings, self.counts, self.passage_prior)
        self.engine.refresh()
        self.engine.compile()
        self.steps_done, self.steps_planned = 0, settings.planned_sweeps
        self.sampling_seconds = 0.0
        self._averages = {
            "word": RecentAverage(int(corpus.word_frequencies.max())),
            "passage": RecentAverage(int(corpus.passage_lengths.max())),
        }
        self._recorder = Recorder(self.engine, reference or Reference(corpus)) if traced else None
        self.history: list[Snapshot] = [self._recorder.snapshot(0)] if self._recorder else []

    @classmethod
    def resume(cls, result: Result, sweeps: int) -> "Sampler":
        """The sampler as it stood when it gave `result`, with `sweeps` more to do."""
        if not isinstance(result.settings, Settings):
            raise InputError("A stream has no sweeps to go on with. Add documents to it instead.")
        done = result.settings.planned_sweeps
        if not 1 <= sweeps <= MAX_SWEEPS - done:
            raise InputError(f"Ask for 1 to {MAX_SWEEPS - done:,} more sweeps; a run has {MAX_SWEEPS:,} at most.")
        start = Start(result.assignments, result.passage_prior)
        sampler = cls(result.corpus, result.settings, embeddings=result.embeddings, start=start)
        sampler.engine.refresh(result.state["basis"])
        for name, average in sampler._averages.items():
            average.starts = result.state["block_starts"].tolist()
            average.sums = list(result.state[f"{name}_sums"].copy())
        sampler.steps_done, sampler.steps_planned = done, done + sweeps
        sampler.sampling_seconds = result.sampling_seconds
        sampler.history = [snapshot for snapshot in result.history if is_recorded(snapshot.sweep)]
        return sampler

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

    def run(self, progress: Progress = silent) -> Result:
        """Do the sweeps that are left."""
        while self.steps_done < self.steps_planned:
            self.step()
            progress(self.steps_done / self.steps_planned, f"Sweep {self.steps_done:,} of {self.steps_planned:,}")
        return self.result()

    def result(self) -> Result:
        """The model after the sweeps done so far, of which there must be one."""
        done, topics = self.steps_done, self.settings.topics
        last = [self._recorder.snapshot(done)] if self._recorder and not is_recorded(done) else []
        return Result(
            corpus=self.corpus,
            settings=replace(self.settings, sweeps=done),
            word_counts=self._averages["word"].mean(done)[:, :topics].copy(),
            passage_counts=self._averages["passage"].mean(done)[:, :topics].copy(),
            passage_prior=self.passage_prior,
            word_prior=self.settings.priors[1],
            assignments=self.counts.assignments.copy(),
            sampling_seconds=self.sampling_seconds,
            embeddings=self.embeddings,
            history=(*self.history, *last),
            state={
                "basis": self.engine.basis,
                "block_starts": np.array(self._averages["word"].starts),
                **{f"{name}_sums": np.array(average.sums) for name, average in self._averages.items()},
            },
        )
