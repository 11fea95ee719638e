"""Suggest topics to merge, which look like one thing, and topics to split, which look like two."""

from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.topics.diagnostics import topic_similarities
from mixlda_core.analysis.topics.matching import root_distributions
from mixlda_core.fitting.split_topic import split_leanings
from mixlda_core.gibbs.counts import tally
from mixlda_core.model.result import Result

_SUGGESTED = 3
#: The likeness, in words and passages, from which a merge is suggested.
_ALIKE = 0.3
#: Only so many of the largest topics are tried for a split.
_TRIED = 40
#: Halves are compared on so many key words.
_WORDS = 30
#: They may have this likeness at most,
_APART = 0.75
#: and the smaller needs this share.
_SMALLEST = 0.2


class LikelyMerge(NamedTuple):
    """Two topics that may be one."""

    first: int
    second: int
    likeness: float


class LikelySplit(NamedTuple):
    """A topic that may be two. `words` has the key words that each half would take."""

    topic: int
    words: tuple[list[str], list[str]]
    likeness: float


def likely_merges(result: Result) -> list[LikelyMerge]:
    """Find the likest pairs of visible topics, but none of two seeded themes, which the user has set apart."""
    by_passage = root_distributions(result.fitted.passage_counts)
    themes = result.seeded_themes
    shown = np.array(result.visible_topics, int)
    likeness = np.triu((topic_similarities(result) + by_passage @ by_passage.T)[np.ix_(shown, shown)] / 2, 1)
    pairs = (
        LikelyMerge(int(shown[a]), int(shown[b]), float(likeness[a, b])) for a, b in np.argwhere(likeness >= _ALIKE)
    )
    free = (pair for pair in pairs if not (themes[pair.first] and themes[pair.second]))
    return sorted(free, key=lambda pair: -pair.likeness)[:_SUGGESTED]


def _split(result: Result, draw: np.ndarray, topic: int) -> LikelySplit | None:
    corpus = result.fitted.sampled
    own = np.flatnonzero(draw == topic)
    if (leaning := split_leanings(result.fitted, topic, own)) is None:
        return None
    sides = leaning[corpus.token_passage[own]] > 0.5
    words = result.fitted.key_word_ids(_WORDS)[topic]
    counts = tally(corpus.token_word[own], len(corpus.vocabulary), sides, 2)[words]
    rates = counts / np.maximum(counts.sum(axis=0), 1)
    likeness = float(np.sqrt(rates.prod(axis=1)).sum())
    if likeness > _APART or counts.sum(axis=0).min() < _SMALLEST * counts.sum():
        return None

    def own_words(half: int) -> list[str]:
        is_own = rates[:, half] > 2 * rates[:, 1 - half]
        return [corpus.vocabulary[word] for word in words[is_own][:5]]

    first = own_words(0)
    second = own_words(1)
    return LikelySplit(topic, (first, second), likeness) if first and second else None


def likely_splits(result: Result) -> list[LikelySplit]:
    """Find the visible topics whose halves have least of their key words in common."""

    def work() -> list[LikelySplit]:
        draw = result.fitted.draw[~result.fitted.thinned]
        largest = np.argsort(-result.topic_shares, kind="stable")[:_TRIED]
        return sorted(filter(None, (_split(result, draw, int(k)) for k in largest)), key=lambda each: each.likeness)

    splits = result.fitted.cached("splits", work)
    return [each for each in splits if not result.notes[each.topic].hidden][:_SUGGESTED]
