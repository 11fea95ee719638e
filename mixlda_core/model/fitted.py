"""A fitted model: what was asked for, what was done, and the arrays that came of it. It holds no annotation."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.checkpoint import GibbsCheckpoint
from mixlda_core.gibbs.rules import Rule
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.measures.key_words import key_scores, key_scores_by_meaning, top_rows
from mixlda_core.model.stages import Stage
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.stream.state import StreamCheckpoint
from mixlda_core.support.version import __version__

Found = TypeVar("Found")


class Mark(IntEnum):
    """What became of a token."""

    TOPIC = 0
    COMMON = 1
    THINNED = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel:
    """K topics fitted to a corpus of N tokens, V words and P passages. Arrays count topics from 0.

    Attributes:
        corpus: The texts as they were read and cleaned, less any words that a stage has stopped.
        corpus_options: How the user asked for the texts to be cleaned. No stage changes it.
        settings: What the user asked for, with the preset's values written out. No stage changes it, so its
            `topics` and `sweeps` need not be `topic_count` and `sweeps_done`.
        stages: What was done, from the fit on.
        word_counts: (V, K) float32 tokens of each word in each topic (N_kj), averaged over draws.
        passage_counts: (P, K) float32 tokens of each passage in each topic (N_dk), averaged likewise.
        passage_prior: (P, K) float32 prior added to `passage_counts` (η).
        word_prior: The prior added to `word_counts` (λ).
        assignments: (N,) int16 topic of each token in the last draw. A common or thinned one has its likeliest.
        marks: (N,) int8 `Mark` of each token; empty if all are in the K topics.
        common_counts: (V,) float32 tokens of each word in the common topic, averaged; empty if there is none.
        common_prior: (P,) float32 prior of the common topic; empty likewise.
        rules: The words that are held in a topic or kept out of one.
        checkpoint: What its sampler needs in order to go on.
        sampling_seconds: Time in sweeps and refreshes over all stages, without compiling, scoring or I/O.
        version: The MixLDA that did the last stage.
        first_version: The MixLDA that did the fit, if later stages were done; otherwise empty.
    """

    corpus: Corpus = field(repr=False)
    corpus_options: CorpusOptions = field(repr=False)
    settings: Settings | StreamSettings
    stages: tuple[Stage, ...]
    word_counts: np.ndarray = field(repr=False)
    passage_counts: np.ndarray = field(repr=False)
    passage_prior: np.ndarray = field(repr=False)
    word_prior: float
    assignments: np.ndarray = field(repr=False)
    marks: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int8), repr=False)
    common_counts: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32), repr=False)
    common_prior: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    embeddings: Embeddings | None = field(default=None, repr=False)
    checkpoint: GibbsCheckpoint | StreamCheckpoint = field(repr=False)
    sampling_seconds: float
    version: str = __version__
    first_version: str = ""

    @cached_property
    def _cache(self) -> dict[Hashable, Any]:
        return {}

    def cached(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Compute something from this model once. Use `Result.cached` if it depends on metadata or dates."""
        if key not in self._cache:
            self._cache[key] = work()
        return self._cache[key]

    @property
    def topic_count(self) -> int:
        """K, after any merges and splits."""
        return int(self.word_counts.shape[1])

    @property
    def fitted_by(self) -> str:
        """The MixLDA that did the fit."""
        return self.first_version or self.version

    @property
    def sweeps_done(self) -> int:
        """The Gibbs sweeps of all stages."""
        return sum(stage.sweeps for stage in self.stages)

    @property
    def revisions(self) -> list[Stage]:
        """The stages that changed the model by hand."""
        return [stage for stage in self.stages if stage.is_revision]

    @property
    def trace(self) -> tuple[Snapshot, ...]:
        """The recorded Gibbs sweeps since the fit began, or since the last revision."""
        return self.checkpoint.trace if isinstance(self.checkpoint, GibbsCheckpoint) else ()

    @property
    def has_common_topic(self) -> bool:
        """Whether one more topic, beside the K, took the common words."""
        return bool(len(self.common_counts))

    def _marked(self, mark: Mark) -> np.ndarray:
        return self.marks == mark if len(self.marks) else np.zeros(self.corpus.token_count, bool)

    def mark(self, token: int) -> int:
        """Return one token's `Mark`."""
        return int(self.marks[token]) if len(self.marks) else Mark.TOPIC

    @cached_property
    def thinned(self) -> np.ndarray:
        """(N,) whether the sampler passed over each token."""
        return self._marked(Mark.THINNED)

    @property
    def sampled(self) -> Corpus:
        """The corpus without the thinned tokens."""
        return self.cached("sampled", lambda: without_tokens(self.corpus, self.thinned))

    @property
    def draw(self) -> np.ndarray:
        """(N,) the assignments, with K for a token in the common topic."""
        return np.where(self._marked(Mark.COMMON), np.int16(self.topic_count), self.assignments)

    @property
    def whole_prior(self) -> np.ndarray:
        """The passage prior, with a last column for the common topic if there is one."""
        return np.column_stack([self.passage_prior, self.common_prior]) if self.has_common_topic else self.passage_prior

    @cached_property
    def topic_shares(self) -> np.ndarray:
        """(K,) each topic's share of the tokens that are in these K."""
        sizes = self.word_counts.sum(axis=0, dtype=np.float64)
        return sizes / sizes.sum()

    @cached_property
    def language_shares(self) -> np.ndarray:
        """(L, K) each language's share of each topic's text, in a mixed corpus.

        Rare words count too, since a small language has a lower minimum count and so keeps more of its tokens.
        """
        corpus = self.corpus
        words = corpus.passage_lengths + np.bincount(corpus.rare_tokens[:, 0], minlength=corpus.passage_count)
        scale = words / np.maximum(corpus.passage_lengths, 1)
        text = np.zeros((len(corpus.languages), self.topic_count))
        np.add.at(text, corpus.passage_sides, self.passage_counts * scale[:, None])
        return text / np.maximum(text.sum(axis=0), 1e-9)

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

    @cached_property
    def key_scores(self) -> np.ndarray:
        """(V, K) how well each word marks each topic."""
        evidence = (self.sampled, self.passage_shares, self.word_counts, self.corpus.word_frequencies)
        if self.embeddings and len(self.embeddings.word_meanings):
            return key_scores_by_meaning(*evidence, self.embeddings.word_meanings)
        return key_scores(*evidence)

    def top_word_ids(self, count: int = 10, language: int = 0) -> np.ndarray:
        """Return the (K, count) places in the vocabulary of each topic's commonest words in one language."""
        words = self.corpus.words_of(language)
        return self.cached(("top", count, language), lambda: top_rows(self.word_counts[words], count) + words.start)

    def key_word_ids(self, count: int = 10, language: int = 0) -> np.ndarray:
        """Return the (K, count) places in the vocabulary of the words that mark each topic in one language."""
        words = self.corpus.words_of(language)
        return self.cached(("key", count, language), lambda: top_rows(self.key_scores[words], count) + words.start)


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedGibbs(FittedModel):
    """A model of the Gibbs family: ADAP, DISC, GAUS or SMIX."""

    settings: Settings
    checkpoint: GibbsCheckpoint = field(repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedStream(FittedModel):
    """The topics of a stream, after the batches played so far."""

    settings: StreamSettings
    checkpoint: StreamCheckpoint = field(repr=False)


def passage_shares(corpus: Corpus, weights: np.ndarray) -> np.ndarray:
    """Scale (P, K) weights to shares, leaving passages with no token blank."""
    shares = weights / weights.sum(axis=1, keepdims=True, dtype=np.float64)
    shares[corpus.passage_lengths == 0] = np.nan
    return shares


def document_shares(corpus: Corpus, shares: np.ndarray) -> np.ndarray:
    """Roll (P, K) passage shares up to documents, each passage weighing by its tokens, and one with none as one."""
    totals = np.zeros((len(corpus.documents), shares.shape[1]))
    np.add.at(totals, corpus.passage_document, np.nan_to_num(shares) * np.maximum(corpus.passage_lengths, 1)[:, None])
    with np.errstate(invalid="ignore"):
        return totals / totals.sum(axis=1, keepdims=True)
