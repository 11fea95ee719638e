"""Words that the user has pinned to a topic, or taken out of one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.counts import Counts

#: Stands for the common topic, which is the last of a sampler's.
COMMON = -1


class Rule(NamedTuple):
    """A word, by its place in the vocabulary, is in this topic alone if `pinned`, and else never."""

    word: int
    topic: int
    pinned: bool


def allowed_topics(rules: Sequence[Rule], topics: int) -> dict[int, np.ndarray]:
    """For each word that has a rule, whether it may go to each topic."""
    allowed = {rule.word: np.ones(topics, bool) for rule in rules}
    for word, topic, pinned in rules:
        allowed[word] &= (np.arange(topics) == topic % topics) == pinned
    return allowed


class Keeper:
    """Takes back the moves of a sweep that break a rule, as Metropolis and Hastings would refuse them."""

    def __init__(self, corpus: Corpus, counts: Counts, rules: Sequence[Rule]) -> None:
        allowed = allowed_topics(rules, counts.topics)
        words = sorted(allowed)
        self._corpus, self._counts = corpus, counts
        self._tokens = np.flatnonzero(np.isin(corpus.token_word, words))
        self._rows = np.searchsorted(words, corpus.token_word[self._tokens])
        self._allowed = np.array([allowed[word] for word in words])
        self._before = counts.assignments[self._tokens]

    def enforce(self) -> None:
        corpus, counts = self._corpus, self._counts
        now = counts.assignments[self._tokens]
        broken = ~self._allowed[self._rows, now]
        tokens = self._tokens[broken]
        words = corpus.token_word[tokens]
        tables = (counts.by_word, counts.by_language, counts.by_passage)
        for table, rows in zip(tables, (words, corpus.word_language[words], corpus.token_passage[tokens]), strict=True):
            np.subtract.at(table, (rows, now[broken]), 1)
            np.add.at(table, (rows, self._before[broken]), 1)
        counts.assignments[tokens] = self._before[broken]
        self._before = counts.assignments[self._tokens]
