"""A finished model: the one record that analysis, figures, exports and projects work from."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mixlda_core.argument import Argument, amended
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.errors import InputError
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.version import __version__

Found = TypeVar("Found")


@dataclass(frozen=True)
class TopicNote:
    """What the user has said about one topic."""

    label: str = ""
    note: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class LooseNote:
    """A label or note whose topic has no counterpart in a later model, with that topic's words."""

    label: str
    note: str
    words: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """K topics fitted to a corpus of N tokens, V words and P passages.

    Arrays count topics from 0; names, tables and pages count them from 1.

    Attributes:
        word_counts: (V, K) float32 tokens of each word in each topic (N_kj), averaged over draws.
        passage_counts: (P, K) float32 tokens of each passage in each topic (N_dk), averaged likewise.
        passage_prior: (P, K) float32 prior added to `passage_counts` (η).
        word_prior: The prior added to `word_counts` (λ).
        assignments: (N,) int16 topic of each token in the last draw.
        sampling_seconds: Time in sweeps and refreshes, without compiling, scoring or I/O.
        history: The recorded sweeps of a Gibbs run.
        state: Whatever else its sampler needs to go on, as plain numeric arrays.
        planned_sweeps: The sweeps that were asked for, if the run was stopped before them; else 0.
        notes: One for each topic, or none at all.
        loose_notes: Labels and notes that wait for the user to place them.
        argument: What the user has added about the documents. All models of a project have the same.
    """

    corpus: Corpus = field(repr=False)
    settings: Settings | StreamSettings
    word_counts: np.ndarray = field(repr=False)
    passage_counts: np.ndarray = field(repr=False)
    passage_prior: np.ndarray = field(repr=False)
    word_prior: float
    assignments: np.ndarray = field(repr=False)
    sampling_seconds: float
    embeddings: Embeddings | None = field(default=None, repr=False)
    history: tuple[Snapshot, ...] = field(default=(), repr=False)
    state: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    notes: tuple[TopicNote, ...] = field(default=(), repr=False)
    loose_notes: tuple[LooseNote, ...] = field(default=(), repr=False)
    argument: Argument = field(default_factory=Argument, repr=False)
    planned_sweeps: int = 0
    version: str = __version__
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def remember(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Work something out from this model once. It must not depend on the notes or the argument."""
        if key not in self._memory:
            self._memory[key] = work()
        return self._memory[key]

    @property
    def gibbs(self) -> Settings | None:
        """The settings of a Gibbs run; None for a stream."""
        return self.settings if isinstance(self.settings, Settings) else None

    @property
    def stream(self) -> StreamSettings | None:
        """The settings of a stream; None for a Gibbs run."""
        return self.settings if isinstance(self.settings, StreamSettings) else None

    @property
    def chosen_settings(self) -> Settings | None:
        """What to fit a Gibbs run with again: its settings, undiminished by an early stop."""
        return self.gibbs and replace(self.gibbs, sweeps=self.planned_sweeps or self.gibbs.sweeps)

    @property
    def topic_count(self) -> int:
        return int(self.word_counts.shape[1])

    @cached_property
    def topic_shares(self) -> np.ndarray:
        """(K,) each topic's share of all tokens."""
        sizes = self.word_counts.sum(axis=0, dtype=np.float64)
        return sizes / sizes.sum()

    @cached_property
    def word_probabilities(self) -> np.ndarray:
        """(V, K) probability of each word in each topic; sums to 1 within each language."""
        weights = self.word_counts.astype(np.float64) + self.word_prior
        for language in range(len(self.corpus.languages)):
            rows = weights[self.corpus.words_of(language)]
            rows /= rows.sum(axis=0)
        return weights

    @cached_property
    def passage_shares(self) -> np.ndarray:
        """(P, K) topic shares of each passage; NaN where it has no token."""
        return passage_shares(self.corpus, self.passage_counts + self.passage_prior)

    @cached_property
    def document_shares(self) -> np.ndarray:
        """(documents, K) topic shares of each document; NaN where it has no token."""
        return document_shares(self.corpus, self.passage_shares)

    def top_word_ids(self, count: int = 10, language: int = 0) -> np.ndarray:
        """(K, count) places in the vocabulary of each topic's commonest words in one language."""
        words = self.corpus.words_of(language)
        return self.remember(("top", count, language), lambda: top_rows(self.word_counts[words], count) + words.start)

    def top_words(self, count: int = 10, language: int = 0) -> list[list[str]]:
        """Each topic's commonest words in one language, given as an index into `corpus.languages`."""
        return [[self.corpus.vocabulary[word] for word in row] for row in self.top_word_ids(count, language)]

    def note(self, topic: int) -> TopicNote:
        return self.notes[topic] if self.notes else TopicNote()

    def with_notes(self, notes: Sequence[TopicNote], loose: Sequence[LooseNote] | None = None) -> Result:
        """The same model with other labels. What has been worked out from it is shared, not redone."""
        if len(notes) != self.topic_count:
            raise InputError(f"Give one note for each of the {self.topic_count} topics, not {len(notes)}.")
        twin = copy.copy(self)
        object.__setattr__(twin, "notes", tuple(notes))
        object.__setattr__(twin, "loose_notes", self.loose_notes if loose is None else tuple(loose))
        return twin

    def with_argument(self, argument: Argument) -> Result:
        twin = copy.copy(self)
        object.__setattr__(twin, "argument", argument)
        if argument.amendments != self.argument.amendments:
            vars(twin).pop("amended_corpus", None)
        return twin

    @cached_property
    def amended_corpus(self) -> Corpus:
        """`corpus` with the metadata and dates that were given after the fit. Samplers never see them."""
        return amended(self.corpus, self.argument.amendments)

    @property
    def all_notes(self) -> tuple[TopicNote, ...]:
        """A note for each topic, blank or not."""
        return tuple(map(self.note, range(self.topic_count)))

    @cached_property
    def _word_labels(self) -> list[str]:
        top = self.top_word_ids(10)
        own = self.word_counts[top, np.arange(self.topic_count)[:, None]]
        telling = np.argsort(-own * own / np.maximum(self.word_counts.sum(axis=1)[top], 1e-9), kind="stable")[:, :3]
        return [", ".join(self.corpus.vocabulary[word] for word in row) for row in np.take_along_axis(top, telling, 1)]

    @property
    def labels(self) -> list[str]:
        """Each topic's label: the user's, or else the three of its top words that are most its own."""
        return [self.note(topic).label or words for topic, words in enumerate(self._word_labels)]

    @property
    def names(self) -> list[str]:
        """Each topic's number and label, as every view shows it."""
        return [f"{topic + 1} · {label}" for topic, label in enumerate(self.labels)]

    @property
    def visible_topics(self) -> list[int]:
        return [topic for topic in range(self.topic_count) if not self.note(topic).hidden]


def top_rows(weights: np.ndarray, count: int) -> np.ndarray:
    """(K, count) the rows with the largest weights in each column of `weights`; ties go to the earlier row."""
    count = min(count, len(weights))
    best = np.empty((weights.shape[1], count), np.int32)
    if count:
        for topic, column in enumerate(np.ascontiguousarray(weights.T)):
            candidates = np.flatnonzero(column >= np.partition(column, -count)[-count])
            best[topic] = candidates[np.argsort(-column[candidates], kind="stable")[:count]]
    return best


def passage_shares(corpus: Corpus, weights: np.ndarray) -> np.ndarray:
    """Scale (P, K) weights to shares, leaving passages with no token blank."""
    shares = weights / weights.sum(axis=1, keepdims=True, dtype=np.float64)
    shares[corpus.passage_lengths == 0] = np.nan
    return shares


def document_shares(corpus: Corpus, shares: np.ndarray) -> np.ndarray:
    """Roll (P, K) passage shares up to documents, each passage weighing by its tokens."""
    totals = np.zeros((len(corpus.documents), shares.shape[1]))
    np.add.at(totals, corpus.passage_document, np.nan_to_num(shares) * corpus.passage_lengths[:, None])
    with np.errstate(invalid="ignore"):
        return totals / totals.sum(axis=1, keepdims=True)
