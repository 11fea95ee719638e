"""A finished model: the one record that analysis, figures, exports and projects work from."""

import copy
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.rules import Rule
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.themes import Theme, parse_theme
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.measures.key_words import key_scores, top_rows
from mixlda_core.model.annotations import Annotations, amended
from mixlda_core.model.steering import Steering
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.support.errors import InputError
from mixlda_core.support.version import __version__

Found = TypeVar("Found")


class Mark(IntEnum):
    """What became of a token."""

    THEME = 0
    COMMON = 1
    THINNED = 2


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
        assignments: (N,) int16 topic of each token in the last draw. A common or thinned one has its likeliest.
        marks: (N,) int8 `Mark` of each token; empty if all are in the K topics.
        common_counts: (V,) float32 tokens of each word in the common topic, averaged; empty if there is none.
        common_prior: (P,) float32 prior of the common topic; empty likewise.
        rules: The words that are held in a topic or kept out of one.
        sampling_seconds: Time in sweeps and refreshes, without compiling, scoring or I/O.
        history: The recorded sweeps of a Gibbs run.
        state: Whatever else its sampler needs to go on, as plain numeric arrays.
        planned_sweeps: The sweeps that were asked for, if the run was stopped before them; else 0.
        notes: One for each topic, or none at all.
        loose_notes: Labels and notes that wait for the user to place them.
        annotations: What the user has added about the documents. All models of a project have the same.
    """

    corpus: Corpus = field(repr=False)
    settings: Settings | StreamSettings
    word_counts: np.ndarray = field(repr=False)
    passage_counts: np.ndarray = field(repr=False)
    passage_prior: np.ndarray = field(repr=False)
    word_prior: float
    assignments: np.ndarray = field(repr=False)
    sampling_seconds: float
    marks: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int8), repr=False)
    common_counts: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32), repr=False)
    common_prior: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    steering: Steering = field(default=Steering(), repr=False)
    embeddings: Embeddings | None = field(default=None, repr=False)
    history: tuple[Snapshot, ...] = field(default=(), repr=False)
    state: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    notes: tuple[TopicNote, ...] = field(default=(), repr=False)
    loose_notes: tuple[LooseNote, ...] = field(default=(), repr=False)
    annotations: Annotations = field(default_factory=Annotations, repr=False)
    planned_sweeps: int = 0
    version: str = __version__
    _cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(Rule(*each) for each in self.rules))

    def cached(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Work something out from this model once. It must not depend on the notes or the annotations."""
        if key not in self._cache:
            self._cache[key] = work()
        return self._cache[key]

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
        """What to fit a Gibbs run with again: its settings, undiminished by an early stop or a revision."""
        if self.gibbs and (revisions := self.steering.revisions):
            themes = tuple(filter(None, self.steering.seeds))
            return replace(self.gibbs, sweeps=revisions[0].sweeps_before, themes=themes)
        return self.gibbs and replace(self.gibbs, sweeps=self.planned_sweeps or self.gibbs.sweeps)

    @property
    def rerun_settings(self) -> Settings | None:
        """What to try under other seeds: the run as it was done, and never the few sweeps of a revision."""
        return self.chosen_settings if self.steering.revisions else self.gibbs

    @property
    def first_settings(self) -> Settings | None:
        """The settings of the Gibbs run that any revisions went on from."""
        if not self.gibbs or not (steering := self.steering).revisions:
            return self.gibbs
        sweeps = steering.revisions[0].sweeps_before
        return replace(self.gibbs, topics=steering.first_topics, themes=steering.first_themes, sweeps=sweeps)

    @property
    def seeded_themes(self) -> list[Theme | None]:
        """The seeded theme that each topic is, if it is one."""
        typed = self.steering.seeds or (self.gibbs.themes if self.gibbs else ())
        return [parse_theme(each) if each else None for each in typed] + [None] * (self.topic_count - len(typed))

    @property
    def hues(self) -> Sequence[int]:
        """Each topic's place in the palette, which stays with it if a merge changes its number."""
        return self.steering.hues or range(self.topic_count)

    @property
    def has_common_topic(self) -> bool:
        return bool(len(self.common_counts))

    def _marked(self, mark: Mark) -> np.ndarray:
        return self.marks == mark if len(self.marks) else np.zeros(self.corpus.token_count, bool)

    def mark(self, token: int) -> int:
        return int(self.marks[token]) if len(self.marks) else Mark.THEME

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

    @property
    def topic_count(self) -> int:
        return int(self.word_counts.shape[1])

    @cached_property
    def topic_shares(self) -> np.ndarray:
        """(K,) each topic's share of the tokens that are in these K."""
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
        return self.cached(("top", count, language), lambda: top_rows(self.word_counts[words], count) + words.start)

    def top_words(self, count: int = 10, language: int = 0) -> list[list[str]]:
        """Each topic's commonest words in one language, given as an index into `corpus.languages`."""
        return [[self.corpus.vocabulary[word] for word in row] for row in self.top_word_ids(count, language)]

    @property
    def key_scores(self) -> np.ndarray:
        """(V, K) how well each word marks each topic."""
        uses = self.corpus.word_frequencies
        return self.cached("keys", lambda: key_scores(self.sampled, self.passage_shares, self.word_counts, uses))

    def key_word_ids(self, count: int = 10, language: int = 0) -> np.ndarray:
        """(K, count) places in the vocabulary of the words that mark each topic in one language."""
        words = self.corpus.words_of(language)
        return self.cached(("key", count, language), lambda: top_rows(self.key_scores[words], count) + words.start)

    def key_words(self, count: int = 10, language: int = 0) -> list[list[str]]:
        """The words that mark each topic: dense in its passages, mostly its own, and often found together."""
        return [[self.corpus.vocabulary[word] for word in row] for row in self.key_word_ids(count, language)]

    def note(self, topic: int) -> TopicNote:
        return self.notes[topic] if self.notes else TopicNote()

    def with_notes(self, notes: Sequence[TopicNote], loose: Sequence[LooseNote] | None = None) -> "Result":
        """The same model with other labels. What has been worked out from it is shared, not redone."""
        if len(notes) != self.topic_count:
            raise InputError(f"Give one note for each of the {self.topic_count} topics, not {len(notes)}.")
        twin = copy.copy(self)
        object.__setattr__(twin, "notes", tuple(notes))
        object.__setattr__(twin, "loose_notes", self.loose_notes if loose is None else tuple(loose))
        return twin

    def with_annotations(self, annotations: Annotations) -> "Result":
        twin = copy.copy(self)
        object.__setattr__(twin, "annotations", annotations)
        if annotations.edits != self.annotations.edits:
            vars(twin).pop("amended_corpus", None)
        return twin

    @cached_property
    def amended_corpus(self) -> Corpus:
        """`corpus` with the metadata and dates that were given after the fit. Samplers never see them."""
        return amended(self.corpus, self.annotations.edits)

    @property
    def all_notes(self) -> tuple[TopicNote, ...]:
        """A note for each topic, blank or not."""
        return tuple(map(self.note, range(self.topic_count)))

    @cached_property
    def default_labels(self) -> list[str]:
        sources = zip(
            self.seeded_themes, self.steering.labels or [""] * self.topic_count, self.key_words(3), strict=True
        )
        return [theme.label if theme else kept or ", ".join(words) for theme, kept, words in sources]

    @property
    def labels(self) -> list[str]:
        """Each topic's label: the user's, or its seeded theme's, or else its first three key words."""
        return [self.note(topic).label or default for topic, default in enumerate(self.default_labels)]

    @property
    def names(self) -> list[str]:
        """Each topic's number and label, as every view shows it."""
        return [f"{topic + 1} · {label}" for topic, label in enumerate(self.labels)]

    @property
    def sampled_names(self) -> list[str]:
        """The names, and after them the common topic's if there is one."""
        return self.names + ["Common words"] * self.has_common_topic

    @property
    def visible_topics(self) -> list[int]:
        return [topic for topic in range(self.topic_count) if not self.note(topic).hidden]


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
