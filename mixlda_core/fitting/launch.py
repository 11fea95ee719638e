"""Every Gibbs run begins here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.fitting.consensus import check_consensus, consensus_start
from mixlda_core.fitting.fit import Fit
from mixlda_core.fitting.pool import map_in_threads
from mixlda_core.fitting.starts import choose_start, last_draw
from mixlda_core.fitting.vectors import embeddings_for
from mixlda_core.gibbs.budget import check_size
from mixlda_core.gibbs.settings import MAX_SEED, MAX_SWEEPS, Settings
from mixlda_core.gibbs.start import Start
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.result import Result
from mixlda_core.model.steering import Steering
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent
from mixlda_core.support.validation import checked_number

Kept = TypeVar("Kept")

_SEED_BLOCK = 128


def start_fit(
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None = None,
    progress: Progress = silent,
    *,
    start: Start | None = None,
    reference: Reference | None = None,
    traced: bool = True,
    jobs: int | None = None,
) -> Fit:
    """A run at sweep 0.

    Args:
        embeddings: From `embeddings_for`; by default those of `settings.embeddings`.
        start: By default the preset's, or the consensus of `settings.consensus_runs` runs, `jobs` at a time.
        reference: What the trace's NPMI is scored against; by default the corpus itself.
        traced: Whether to record snapshots.
    """
    check_size(corpus, settings)
    if not start:
        check_consensus(corpus, settings)
    embeddings, seconds = embeddings or embeddings_for(corpus, settings, progress=progress), 0.0
    if not start and settings.consensus_runs > 1:
        start, seconds = _consensus(corpus, settings, embeddings, jobs, progress)
    progress(0, "Setting up the sampler (the very first run also compiles it)")
    start = start or choose_start(corpus, settings, embeddings)
    fit = Fit(corpus, settings, embeddings, start, (reference or Reference(corpus)) if traced else None)
    fit.sampling_seconds = seconds
    fit.steering = Steering(consensus_sweeps=settings.planned_sweeps * (settings.consensus_runs > 1))
    return fit


def resume_fit(result: Result, sweeps: int) -> Fit:
    """The run as it stood when it gave `result`, with `sweeps` more to do."""
    if not (settings := result.gibbs):
        raise InputError("A stream has no sweeps to go on with. Add documents to it instead.")
    done = settings.planned_sweeps
    if not 1 <= (sweeps := checked_number("sweeps", sweeps, 1)) <= MAX_SWEEPS - done:
        raise InputError(f"Ask for 1 to {MAX_SWEEPS - done:,} more sweeps; a run has {MAX_SWEEPS:,} at most.")
    fit = start_fit(result.corpus, settings, result.embeddings, start=last_draw(result))
    fit.steering = result.steering
    fit.restore(result.state, result.history, done)
    fit.steps_planned, fit.sampling_seconds = done + sweeps, result.sampling_seconds
    return fit


def derived_seeds(seed: int, first: int, count: int) -> list[int]:
    """Seeds from a block that is this seed's own, unless another differs from it by a multiple of 2²⁵."""
    return [(2**31 + seed * _SEED_BLOCK + place) % (MAX_SEED + 1) for place in range(first, first + count)]


def rerun(
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None,
    seeds: Sequence[int],
    keep: Callable[[Result], Kept],
    jobs: int | None,
    progress: Progress,
) -> list[Kept]:
    """What `keep` takes from a single run under each seed."""

    def fit(seed: int, report: Progress) -> Kept:
        single = replace(settings, seed=seed, consensus_runs=1)
        return keep(start_fit(corpus, single, embeddings, traced=False).run(report))

    return map_in_threads(fit, seeds, jobs, progress)


def _consensus(
    corpus: Corpus, settings: Settings, embeddings: Embeddings | None, jobs: int | None, progress: Progress
) -> tuple[Start, float]:
    """The start that several runs agree on, and the seconds that they sampled for."""
    members = rerun(
        corpus,
        settings,
        embeddings,
        derived_seeds(settings.seed, 0, settings.consensus_runs),
        lambda result: (result.word_counts, result.passage_counts, result.sampling_seconds),
        jobs,
        progress,
    )
    words, passages, seconds = zip(*members, strict=True)
    single = choose_start(corpus, settings, embeddings)
    return consensus_start(corpus, settings, single, np.hstack(words), np.hstack(passages)), sum(seconds)
