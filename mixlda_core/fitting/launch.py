"""Begin a Gibbs run: a fresh fit, more sweeps, or the same fit under other seeds."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from mixlda_core.fitting.consensus import consensus_start
from mixlda_core.fitting.fit import Fit
from mixlda_core.fitting.pool import map_in_threads
from mixlda_core.fitting.prepare import PreparedFit, prepared_like
from mixlda_core.fitting.starts import choose_start, last_draw
from mixlda_core.gibbs.settings import MAX_SEED, MAX_SWEEPS
from mixlda_core.gibbs.start import Start
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.fitted import FittedGibbs
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action, Stage, sweeps_since_revision
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent
from mixlda_core.support.validation import checked_number

Kept = TypeVar("Kept")

_SEED_BLOCK = 128


def start_fit(
    prepared: PreparedFit,
    progress: Progress = silent,
    *,
    start: Start | None = None,
    reference: Reference | None = None,
    traced: bool = True,
    jobs: int | None = None,
) -> Fit:
    """Set up a run at sweep 0.

    Args:
        start: By default the preset's, or the consensus of `settings.consensus_runs` runs, `jobs` at a time.
        reference: What the trace's NPMI is scored against; by default the corpus itself.
        traced: Whether to record snapshots.
    """
    seconds = 0.0
    if not start and prepared.settings.consensus_runs > 1:
        start, seconds = _consensus(prepared, jobs, progress)
    progress(0, "Setting up the sampler (the very first run also compiles it)")
    if traced:
        reference = reference or Reference(prepared.corpus)
    fit = Fit(prepared, start or choose_start(prepared), reference if traced else None)
    fit.sampling_seconds = seconds
    return fit


def resume_fit(result: Result, sweeps: int) -> Fit:
    """Set up the run as it stood when it gave `result`, with `sweeps` more to do."""
    fitted = result.fitted
    if not isinstance(fitted, FittedGibbs):
        raise InputError("A stream has no sweeps to go on with. Add documents to it instead.")
    sweeps = checked_number("sweeps", sweeps, 1)
    done = sweeps_since_revision(fitted.stages)
    if sweeps > MAX_SWEEPS - done:
        raise InputError(f"Ask for 1 to {MAX_SWEEPS - done:,} more sweeps; a run has {MAX_SWEEPS:,} at most.")
    fit = start_fit(prepared_like(result).with_settings(sweeps=done + sweeps), start=last_draw(fitted))
    fit.restore(fitted.checkpoint, done)
    fit.continue_from(result, Stage(Action.RESUME), result.topics)
    return fit


def derived_seeds(seed: int, first: int, count: int) -> list[int]:
    """Take seeds from a block that is this seed's own, unless another differs from it by a multiple of 2²⁵."""
    return [(2**31 + seed * _SEED_BLOCK + place) % (MAX_SEED + 1) for place in range(first, first + count)]


def rerun(
    prepared: PreparedFit, seeds: Sequence[int], keep: Callable[[Result], Kept], jobs: int | None, progress: Progress
) -> list[Kept]:
    """Do a single run under each seed, and return what `keep` takes from each."""

    def fit(seed: int, report: Progress) -> Kept:
        return keep(start_fit(prepared.with_settings(seed=seed, consensus_runs=1), traced=False).run(report))

    return map_in_threads(fit, seeds, jobs, progress)


def _consensus(prepared: PreparedFit, jobs: int | None, progress: Progress) -> tuple[Start, float]:
    """The start that several runs agree on, and the seconds that they sampled for."""

    def keep(result: Result) -> tuple[np.ndarray, np.ndarray, float]:
        return result.fitted.word_counts, result.fitted.passage_counts, result.fitted.sampling_seconds

    seeds = derived_seeds(prepared.settings.seed, 0, prepared.settings.consensus_runs)
    words, passages, seconds = zip(*rerun(prepared, seeds, keep, jobs, progress), strict=True)
    return consensus_start(prepared, choose_start(prepared), np.hstack(words), np.hstack(passages)), sum(seconds)
