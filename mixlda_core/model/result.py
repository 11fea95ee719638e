"""The public `Result`: a fitted model, the identities of its topics, and the user's annotations."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.themes import Theme
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.checks import TopicChecks
from mixlda_core.model.families import PlacedFamily
from mixlda_core.model.fitted import FittedModel
from mixlda_core.model.metadata_edits import with_edits
from mixlda_core.model.topics import Topic, TopicNote, Topics, WaitingLabel, make_id
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.support.errors import InputError

Found = TypeVar("Found")
#: A word with fewer tokens in a topic, on average over the draws, is not one of its words.
_LEAST_TOKENS = 0.5


@dataclass(frozen=True, eq=False)
class Result:
    """What analysis, figures, exports and projects work from. docs/api.md lists its public attributes.

    Arrays count topics from 0; names, tables and pages count them from 1. `checks` is None until the topics
    have been checked, and no later stage inherits it.
    """

    fitted: FittedModel
    topics: Topics = field(repr=False)
    annotations: Annotations = field(repr=False)
    checks: TopicChecks | None = field(default=None, repr=False)

    @classmethod
    def of(cls, fitted: FittedModel) -> "Result":
        """Wrap a fresh fit. Its topics are all new, and the first ones are its seeded themes."""
        themes = dict(enumerate(fitted.settings.seeded)) if isinstance(fitted.settings, Settings) else {}
        fit_id = make_id(fitted.word_counts.tobytes())
        topics = (Topic(make_id(fit_id, topic), topic, themes.get(topic)) for topic in range(fitted.topic_count))
        return cls(fitted, Topics(tuple(topics)), Annotations(fitted.corpus.collection.name))

    @cached_property
    def _cache(self) -> dict[Hashable, Any]:
        return {}

    def cached(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Compute something once, and again if the metadata or unit changes. Labels and checks must not matter."""
        if key not in self._cache:
            self._cache[key] = work()
        return self._cache[key]

    def with_annotations(self, annotations: Annotations) -> "Result":
        """Return the same model with other annotations. The cache is shared unless the documents look different."""
        changed = replace(self, annotations=annotations)
        if (annotations.edits, annotations.unit) == (self.annotations.edits, self.annotations.unit):
            vars(changed)["_cache"] = self._cache
        return changed

    def with_checks(self, checks: TopicChecks) -> "Result":
        """Return the same model with the checks of its topics, and the same cache."""
        checked = replace(self, checks=checks)
        vars(checked)["_cache"] = self._cache
        return checked

    @property
    def corpus(self) -> Corpus:
        """The one view of the documents: the model's corpus, with the user's metadata edits applied."""
        return self.cached("corpus", lambda: with_edits(self.fitted.corpus, self.annotations.edits))

    @property
    def settings(self) -> Settings | StreamSettings:
        """What the user asked for. No stop, resume or revision changes it."""
        return self.fitted.settings

    @property
    def gibbs(self) -> Settings | None:
        """The settings of a Gibbs run; None for a stream."""
        return self.settings if isinstance(self.settings, Settings) else None

    @property
    def stream(self) -> StreamSettings | None:
        """The settings of a stream; None for a Gibbs run."""
        return self.settings if isinstance(self.settings, StreamSettings) else None

    @property
    def topic_count(self) -> int:
        """K, after any merges and splits."""
        return self.fitted.topic_count

    def topic_index(self, number: object) -> int:
        """Check a topic's number, counted from 1, and return it counted from 0."""
        if isinstance(number, bool) or not isinstance(number, Integral) or not 1 <= int(number) <= self.topic_count:
            raise InputError(f"There is no topic {number!r}. The topics are numbered 1 to {self.topic_count}.")
        return int(number) - 1

    @property
    def topic_shares(self) -> np.ndarray:
        """(K,) each topic's share of the tokens that are in these K."""
        return self.fitted.topic_shares

    @property
    def word_probabilities(self) -> np.ndarray:
        """(V, K) probability of each word in each topic."""
        return self.fitted.word_probabilities

    @property
    def passage_shares(self) -> np.ndarray:
        """(P, K) topic shares of each passage; NaN where it has no token."""
        return self.fitted.passage_shares

    @property
    def document_shares(self) -> np.ndarray:
        """(documents, K) topic shares of each document; NaN where it has no token."""
        return self.fitted.document_shares

    @property
    def assignments(self) -> np.ndarray:
        """(N,) each token's topic in the last draw. A common or thinned one has its likeliest."""
        return self.fitted.assignments

    @property
    def marks(self) -> np.ndarray:
        """(N,) 0 for a token in a topic, 1 for a common one and 2 for a thinned one; empty if all are 0."""
        return self.fitted.marks

    def top_words(self, count: int = 10, language: int | None = None) -> list[list[str]]:
        """List each topic's commonest words in one language, given as an index into `corpus.languages`.

        By default that is the first, or in a mixed corpus the one that has most of the topic.
        """
        return self._listed(self.fitted.top_word_ids, count, language, padded=True)

    def key_words(self, count: int = 10, language: int | None = None) -> list[list[str]]:
        """List the words that mark each topic: dense in its passages, mostly its own, and often found together.

        A topic that has fewer than `count` words lists only those.
        """
        return self._listed(self.fitted.key_word_ids, count, language, padded=False)

    def own_top_words(self, count: int = 10, language: int | None = None) -> list[list[str]]:
        """List `top_words` for a reader: without the words that only fill up a small topic's list for scoring."""
        return self._listed(self.fitted.top_word_ids, count, language, padded=False)

    def _listed(
        self, ranked: Callable[[int, int], np.ndarray], count: int, language: int | None, *, padded: bool
    ) -> list[list[str]]:
        """Spell ranked words. Those that a topic lacks are left out, unless the list is `padded` or the topic is empty.

        In a mixed corpus a topic may have few words or none in a given `language`, and lists only those it has.
        """
        fitted = self.fitted
        vocabulary = fitted.corpus.vocabulary
        is_mixed = fitted.corpus.is_mixed
        main_languages = fitted.language_shares.argmax(axis=0).tolist() if is_mixed else [0] * self.topic_count
        listed = []
        for topic, main_language in enumerate(main_languages):
            words = ranked(count, main_language if language is None else language)[topic]
            tokens = fitted.word_counts[words, topic]
            if is_mixed and language is not None:
                words = words[tokens >= _LEAST_TOKENS]
            elif tokens.any() and not padded:
                words = words[tokens > 0]
            listed.append([vocabulary[word] for word in words.tolist()])
        return listed

    @property
    def seeded_themes(self) -> list[Theme | None]:
        """The seeded theme that each topic is, if it is one."""
        return [topic.theme for topic in self.topics.current]

    @property
    def hues(self) -> list[int]:
        """Each topic's place in the palette, which stays with it if a merge changes its number."""
        return [topic.hue for topic in self.topics.current]

    @cached_property
    def notes(self) -> tuple[TopicNote, ...]:
        """Each topic's label, note and hidden mark, as the user gave them."""
        shown = self.topics.shown_notes(self.annotations.notes)
        return tuple(shown[topic.id] for topic in self.topics.current)

    def with_note(self, topic: int, **changes: Any) -> "Result":
        """Return the same model with a change to one topic's `label`, `note` or `hidden`."""
        return self.with_annotations(self.annotations.with_note(self.topics, topic, **changes))

    @property
    def waiting_labels(self) -> list[WaitingLabel]:
        """The labels and notes whose topics this model no longer has."""
        return self.topics.waiting_labels(self.annotations.notes, self.annotations.placed)

    @cached_property
    def families(self) -> tuple[PlacedFamily, ...]:
        """The user's families, each with the topics that stand for it in this model."""
        return tuple(family.placed(self.topics) for family in self.annotations.families)

    @property
    def measured_families(self) -> list[PlacedFamily]:
        """The families whose share can vary: those that have some of this model's topics, and not all."""
        return [family for family in self.families if 0 < len(family.topics) < self.topic_count]

    @property
    def default_labels(self) -> list[str]:
        """Each topic's label if the user gives none: its seeded theme's name, or its first three key words."""

        def default(topic: Topic, key_words: list[str]) -> str:
            return topic.theme.label if topic.theme else topic.kept_label or ", ".join(key_words)

        return self.cached("default labels", lambda: list(map(default, self.topics.current, self.key_words(3))))

    @property
    def labels(self) -> list[str]:
        """Each topic's label: the user's, or else its default."""
        return [note.label or default for note, default in zip(self.notes, self.default_labels, strict=True)]

    @property
    def names(self) -> list[str]:
        """Each topic's number and label, as every view shows it."""
        return [f"{topic + 1} · {label}" for topic, label in enumerate(self.labels)]

    @property
    def sampled_names(self) -> list[str]:
        """The names, and after them the common topic's if there is one."""
        return [*self.names, "Common words"] if self.fitted.has_common_topic else self.names

    @property
    def visible_topics(self) -> list[int]:
        """The topics that the user has not hidden."""
        return [topic for topic, note in enumerate(self.notes) if not note.hidden]
