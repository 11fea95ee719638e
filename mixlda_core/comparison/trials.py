"""Fitting and scoring one cell, here or on a cluster's worker."""

import math
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from typing import Any

from mixlda_core.comparison.plan import Cell
from mixlda_core.comparison.scores import TOP_WORDS, coherent_and_distinct, measure
from mixlda_core.comparison.split import split_corpus
from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.thinning import corpus_works
from mixlda_core.corpus.units import SOURCE_WORK
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.trace import Recorder
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.result import Result
from mixlda_core.reading.records import Collection, Document
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent
from mixlda_core.support.threads import serial_blas
from mixlda_core.support.version import __version__

#: The most passages whose main topic is kept, by which topics of different runs are matched.
_KEPT_PASSAGES = 3000
#: Splits and reduced vectors that are held for the cells to come.
_REMEMBERED = 12


@dataclass(frozen=True)
class Outcome:
    """What is kept of one run, as plain JSON data; or why it failed.

    `words` and `key_words` have each topic's words under each language code, `shares` its share of the tokens, and
    `promising` whether it is coherent and distinct and, if it was checked, holds. `main_topics` has the largest topic
    of evenly spaced passages.
    """

    scores: dict[str, float | None] = field(default_factory=dict)
    words: dict[str, list[list[str]]] = field(default_factory=dict)
    shares: list[float] = field(default_factory=list)
    promising: list[bool] = field(default_factory=list)
    key_words: dict[str, list[list[str]]] = field(default_factory=dict)
    main_topics: list[int] = field(default_factory=list)
    error: str = ""

    @classmethod
    def of_failure(cls, error: BaseException) -> "Outcome":
        """Record why a run failed."""
        return cls(error=str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}")


def _main_topics(result: Result) -> list[int]:
    shares = result.passage_shares[result.corpus.passage_lengths > 0]
    return list(shares[:: -(-len(shares) // _KEPT_PASSAGES)].argmax(axis=1).tolist())


def without_texts(corpus: Corpus) -> Corpus:
    """The modelled tokens, and what says how they are thinned and seeded: no text, file name, date or metadata."""
    works = corpus_works(corpus).of_document.tolist()
    blank = Collection("", tuple(Document("", (), {SOURCE_WORK: str(work)}) for work in works))
    blank = replace(blank, is_mixed=corpus.is_mixed)
    options = replace(corpus.options, unit=None, stop_lists={}, extra_stop_words=())
    return replace(
        corpus,
        collection=blank,
        options=options,
        strays={},
        dropped_names=(),
        phrases=(),
        stop_lists=((),) * len(corpus.languages),
    )


class Trials:
    """Runs cells on one corpus, in any number of threads. Shared text and vectors are prepared once."""

    def __init__(
        self,
        corpus: Corpus,
        vectors: Mapping[str, WordVectors | None],
        reference: Corpus | None,
        version: str = __version__,
    ) -> None:
        self.corpus, self.vectors = without_texts(corpus), dict(vectors)
        self.reference = reference and without_texts(reference)
        self._version = version
        self._lock = threading.Lock()
        self._slot: Callable[[Hashable], tuple[threading.Lock, list[Any]]]
        self._slot = lru_cache(_REMEMBERED)(lambda key: (threading.Lock(), []))
        self._scorer = self.reference and Reference(self.reference)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Trials, (self.corpus, self.vectors, self.reference, self._version)

    def run(self, cell: Cell, progress: Progress = silent) -> Outcome:
        """A failure is returned, not raised, so that it costs no other cell."""
        try:
            with serial_blas():
                return self._run(cell, progress)
        except Exception as error:
            return Outcome.of_failure(error)

    def _once(self, key: Hashable, work: Callable[[], Any]) -> Any:
        with self._lock:
            lock, found = self._slot(key)
        with lock:
            if not found:
                found.append(work())
        return found[0]

    def _texts(self, cell: Cell) -> tuple[Corpus, Reference]:
        split = split_corpus(self.corpus, cell.split, cell.held_out, cell.size, self.reference)
        return split.training, self._scorer or Reference(split.held_out)

    def _run(self, cell: Cell, progress: Progress) -> Outcome:
        if self._version != __version__:
            raise InputError(f"A worker has MixLDA {__version__}. Install {self._version} on every worker.")
        # Threads that import parts of scikit-learn at the same time can see it half loaded.
        self._once("imports", lambda: import_module("sklearn.mixture"))
        settings, text = cell.settings, (cell.split, cell.held_out, cell.size)
        training, reference = self._once(text, lambda: self._texts(cell))
        prepared = prepare_fit(
            training,
            settings,
            load=lambda _, source, __: self.vectors[source],
            cache=lambda key, make: self._once((text, settings.embeddings, key), make),
        )
        sampler = start_fit(prepared, progress, jobs=1, traced=False)
        sampler.finish(progress)
        sampler.history.append(Recorder(sampler.engine, reference).snapshot(sampler.steps_done))
        result = sampler.result()
        embeddings = prepared.embeddings
        # One deal is enough, since the seeds of a comparison give several.
        checks = run_checks(result, progress, jobs=1, deals=1) if cell.checked else None
        promising = coherent_and_distinct(result, reference)
        if checks:
            promising &= [check.holds for check in checks.topics]
        scores = {
            **measure(result, reference),
            "dimensions_kept": embeddings.dimensions if embeddings else math.nan,
            "passages": training.passage_count,
            "tokens": training.token_count,
            "holding_topics": checks.holding if checks else math.nan,
        }
        return Outcome(
            {name: None if math.isnan(value) else value for name, value in scores.items()},
            {code: result.top_words(TOP_WORDS, side) for side, code in enumerate(training.languages)},
            result.topic_shares.tolist(),
            promising.tolist(),
            {code: result.key_words(language=side) for side, code in enumerate(training.languages)},
            _main_topics(result),
        )
