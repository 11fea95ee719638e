"""Cache the samples that every visitor shares, and do what work can be done before the first click."""

import threading
from dataclasses import dataclass
from functools import cache

import numpy as np

from mixlda_core.corpus import Corpus, load_corpus
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.result import Result
from mixlda_core.reading.samples import samples
from mixlda_core.support.progress import silent
from mixlda_ui.state.vectors import VectorSources

_LESSON_SWEEPS = 40
_samples: dict[str, Corpus] = {}
_lock = threading.Lock()


def sample_corpus(name: str) -> Corpus:
    """Return a sample's corpus, which is loaded once for the whole process."""
    with _lock:
        if name not in _samples:
            _samples[name] = load_corpus(f"sample:{name}")
        return _samples[name]


@dataclass(frozen=True)
class Lesson:
    """A real run on the teaching sample, with every token's topic after each sweep, from sweep 0."""

    result: Result
    draws: list[np.ndarray]


@cache
def lesson() -> Lesson:
    """Fit the small model that the lesson replays, once for the whole process."""
    settings = Settings(topics=4, preset="random", sweeps=_LESSON_SWEEPS, refresh_every=1)
    sampler = start_fit(prepare_fit(sample_corpus("teaching"), settings))
    draws = [sampler.counts.assignments.copy()]
    for _ in range(_LESSON_SWEEPS):
        sampler.step()
        draws.append(sampler.counts.assignments.copy())
    return Lesson(sampler.result(), draws)


def _prepare_first_sample() -> None:
    VectorSources(may_download=False).prepare_fit(sample_corpus(samples()[0].name), Settings(), silent)


def warm_up() -> None:
    """Start the work that makes the first click quick.

    While the first page is read, the lesson's run compiles the sampler, and the first sample gets its embeddings.
    """
    for work in (lesson, _prepare_first_sample):
        threading.Thread(target=work, daemon=True).start()
