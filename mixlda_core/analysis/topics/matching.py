"""Find the counterparts of one model's topics in another, by what people see: key words and passages.

No pair is forced. The models may have different vocabularies, documents and numbers of topics.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.model.result import Result
from mixlda_core.support.threads import serial_blas

KEY_WORDS = 10
#: Counterparts share at least so many of their key words,
FEWEST_SHARED_WORDS = 3
#: their shares of the passages correlate at least so well,
_LEAST_CORRELATION = 0.15
#: and the two together reach this score. So three words need a correlation of 0.3.
_LEAST_SCORE = 0.3
#: Where the models have too few passages in common to tell, the key words must do more.
_FEWEST_PASSAGES = 10
_FEWEST_WORDS_ALONE = 5
#: From this score on, a topic has clearly come back.
SAME_TOPIC = 0.5
#: The counterpart of a topic that has none.
NONE = -1


@dataclass(frozen=True, eq=False)
class TopicProfiles:
    """What people see of a model's topics.

    Attributes:
        key_words: Each topic's key words, by language code.
        passages: What tells each of n passages from any other, in any model.
        passage_shares: (n, K) the topics' shares of those passages.
    """

    key_words: Mapping[str, Sequence[Sequence[str]]]
    passages: Sequence[Hashable]
    passage_shares: np.ndarray

    @classmethod
    def of(cls, result: Result) -> "TopicProfiles":
        """Take the profiles of a model. A passage is known by its document and its place there."""
        corpus = result.fitted.corpus
        filled = np.flatnonzero(corpus.passage_lengths)
        ids = (corpus.documents[document].id for document in corpus.passage_document[filled].tolist())
        return cls(
            {code: result.key_words(KEY_WORDS, side) for side, code in enumerate(corpus.languages)},
            list(zip(ids, *corpus.passage_spans[filled, corpus.passage_sides[filled]].T.tolist(), strict=True)),
            result.passage_shares[filled],
        )

    @classmethod
    def of_words(cls, code: str, key_words: Sequence[Sequence[str]]) -> "TopicProfiles":
        """Make the profiles of topics of which only the key words are left."""
        return cls({code: key_words}, (), np.zeros((0, len(key_words))))


class Likeness(NamedTuple):
    """For each pair of topics, (K1, K2): a `score` from 0 to 1, and whether they are alike enough to be one topic."""

    score: np.ndarray
    is_alike: np.ndarray


def shared_words(first: Sequence[Sequence[Hashable]], second: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """Count the words, (K1, K2), that each `first` topic shares with each `second` topic."""
    holders = defaultdict(list)
    for topic, words in enumerate(second):
        for word in set(words):
            holders[word].append(topic)
    counts = np.zeros((len(first), len(second)), int)
    for row, words in zip(counts, first, strict=True):
        for word in set(words):
            row[holders.get(word, [])] += 1
    return counts


def word_overlaps(first: Sequence[Sequence[Hashable]], second: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """Compute the share, (K1, K2), of each `first` topic's words that each `second` topic has."""
    return shared_words(first, second) / np.array([[max(len(words), 1)] for words in first])


def correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Correlate each column of (n, K1) shares with each column of (n, K2) shares."""
    with serial_blas():
        return unit_rows((first - first.mean(axis=0)).T) @ unit_rows((second - second.mean(axis=0)).T).T


def likeness(first: TopicProfiles, second: TopicProfiles) -> Likeness:
    """Score every pair of topics by the mean of their key words' overlap and their passages' correlation."""
    shape = first.passage_shares.shape[1], second.passage_shares.shape[1]
    codes = [code for code in first.key_words if code in second.key_words]
    by_language = [shared_words(first.key_words[code], second.key_words[code]) for code in codes]
    shared = np.mean(by_language, axis=0) if codes else np.zeros(shape)
    places = {passage: place for place, passage in enumerate(second.passages)}
    both = np.array([(own, places[passage]) for own, passage in enumerate(first.passages) if passage in places])
    # Where documents were cut differently, the few passages that stayed the same are no fair sample.
    if len(both) < max(_FEWEST_PASSAGES, min(len(first.passages), len(second.passages)) / 2):
        return Likeness(shared / KEY_WORDS, shared >= _FEWEST_WORDS_ALONE)
    correlation = correlations(first.passage_shares[both[:, 0]], second.passage_shares[both[:, 1]])
    score = (shared / KEY_WORDS + correlation.clip(0, 1)) / 2
    alike = (shared >= FEWEST_SHARED_WORDS) & (correlation >= _LEAST_CORRELATION) & (score >= _LEAST_SCORE)
    return Likeness(score, alike)


def counterparts(found: Likeness) -> np.ndarray:
    """Give each row its column, or `NONE`. The likest pair is taken first, so that none is broken up for two worse."""
    partners = np.full(len(found.score), NONE)
    taken = set()
    rows, columns = np.nonzero(found.is_alike)
    for pair in np.argsort(-found.score[rows, columns], kind="stable"):
        if partners[rows[pair]] == NONE and columns[pair] not in taken:
            partners[rows[pair]] = columns[pair]
            taken.add(columns[pair])
    return partners


def match_topics(first: Result, second: Result) -> np.ndarray:
    """Find each of the `first` model's topics in the `second`, or give it `NONE`."""
    return counterparts(likeness(TopicProfiles.of(first), TopicProfiles.of(second)))


def best_pairs(scores: np.ndarray) -> np.ndarray:
    """Give each row its column in the best one-to-one pairing, however poor; `NONE` where the columns run out.

    This is for averages over all topics, such as stability. To say that two topics are the same, use `counterparts`.
    """
    # Imported here, since it takes as long as a small run, and most runs match nothing.
    from scipy.optimize import linear_sum_assignment

    partners = np.full(len(scores), NONE)
    rows, columns = linear_sum_assignment(scores, maximize=True)
    partners[rows] = columns
    return partners


def kept_words(first: Sequence[Sequence[str]], second: Sequence[Sequence[str]]) -> np.ndarray:
    """Compute the share of each `first` topic's words that its partner among the `second` has."""
    shares = word_overlaps(first, second)
    partners = best_pairs(shares)
    return np.where(partners != NONE, shares[np.arange(len(first)), partners], 0)


def root_distributions(counts: np.ndarray) -> np.ndarray:
    """Turn (n, K) counts into (K, n) unit rows, whose products are the topics' Bhattacharyya coefficients."""
    return unit_rows(np.sqrt(counts.T))


def nearest_topics(result: Result, words: Sequence[str]) -> list[int]:
    """Order all topics by how much of these words' tokens they hold. Each word counts alike."""
    index = result.corpus.word_index
    keys = [(language, word) for language in result.corpus.languages for word in words]
    counts = result.fitted.word_counts[[index[key] for key in keys if key in index]]
    held = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)).sum(axis=0)
    return np.argsort(-held, kind="stable").tolist()
