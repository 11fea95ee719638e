"""Rules on words: those that the user has pinned to a topic, or taken out of one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixlda_core.gibbs.counts import padded

#: Stands for the common topic, which is the last of a sampler's.
COMMON = -1


class Rule(NamedTuple):
    """A rule on a word, given by its place in the vocabulary: it is in this topic alone if `pinned`, and else never."""

    word: int
    topic: int
    pinned: bool


def allowed_topics(rules: Sequence[Rule], topics: int) -> dict[int, np.ndarray]:
    """Say, for each word that has a rule, whether it may go to each topic."""
    allowed = {rule.word: np.ones(topics, bool) for rule in rules}
    for word, topic, pinned in rules:
        is_named = np.arange(topics) == topic % topics
        allowed[word] &= is_named if pinned else ~is_named
    return allowed


class TopicMasks(NamedTuple):
    """The rules as the kernels read them. A token's weights are multiplied by its word's mask before the draw.

    Attributes:
        row_of_word: (V,) int32 place of each word's mask in `rows`; -1 if the word has no rule.
        rows: float32, padded like the counts: 1 for a topic that the word may go to, and else 0.
    """

    row_of_word: np.ndarray
    rows: np.ndarray


def topic_masks(rules: Sequence[Rule], words: int, topics: int) -> TopicMasks:
    """Lay out the masks of the words that have a rule, for a vocabulary of so many `words`."""
    allowed = allowed_topics(rules, topics)
    row_of_word = np.full(words, -1, np.int32)
    row_of_word[list(allowed)] = np.arange(len(allowed))
    rows = np.array(list(allowed.values())).reshape(len(allowed), topics)
    return TopicMasks(row_of_word, padded(rows, np.float32))
