"""Measure how far each passage dwells on a seeded theme, from the seed words, their companions and its meaning.

The passages that are dense in seed words are the theme's core. Another passage dwells on the theme if it stands
out from the corpus about as the core does. docs/methods.md has the formulas.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.measures.key_words import tfidf

#: Above 1, several different seed words count for more than one that is repeated, which may have another sense.
_TOGETHER_POWER = 1.5
#: A companion is in the core so many standard deviations more often than by chance, and in more than one passage.
_COMPANION_DEVIATIONS = 2.5
_COMPANION_PASSAGES = 1.5
#: Added to a word's passages, so that a rare word is not taken for the theme's own on little evidence.
_EXTRA_PASSAGES = 3
#: The power of a companion's affinity, which lets a few exclusive words outweigh many loose ones.
_AFFINITY_POWER = 3
#: Each axis of the meanings is divided by this power of its spread, since a small theme lies on the minor axes.
_WHITENING = 0.75
#: The weight of the seed words themselves in a passage's score.
_SEED_WEIGHT = 0.3
#: A score of 0 is the usual passage's and 1 the core's. Dwelling rises about this threshold, with this slope,
_THRESHOLD = 0.32
_SLOPE = 12
#: and is 0 below this share of the threshold.
_ONSET = 0.4
#: In another language, a passage is in the core from not at all to wholly between these shares of the core's nearness.
_CARRIED_NEARNESS = (0.55, 0.95)
_TINY = 1e-9


def theme_dwelling(corpus: Corpus, meanings: np.ndarray, seed_words: Sequence[Sequence[int]]) -> np.ndarray:
    """Measure how far, (P, themes) from 0 to 1, each passage dwells on each theme. With no seed word it is 0."""
    weights = tfidf(corpus.passage_words).tocsc()
    directions = unit_rows(meanings / (meanings.std(axis=0) + _TINY) ** _WHITENING)
    dwelling = np.zeros((corpus.passage_count, len(seed_words)))
    for theme, words in enumerate(seed_words):
        core = _core(weights, words)
        for passages, own_core in _cores_by_language(corpus, meanings, core):
            if own_core.any():
                companions = _companion_scores(weights[passages], own_core, words)
                scores = [companions, _meaning_scores(directions[passages], own_core)]
                dwelling[passages, theme] = _dwelling(own_core, scores)
    return dwelling * (corpus.passage_lengths > 0)[:, None]


def _cores_by_language(
    corpus: Corpus, meanings: np.ndarray, core: np.ndarray
) -> Iterator[tuple[np.ndarray | slice, np.ndarray]]:
    """Yield the passages that are judged together, and their core: all of them, or each language of a mixed corpus.

    The seed words may be of one language only. In the others, the passages that mean much the same join the core.
    """
    if not corpus.is_mixed or not core.any():
        yield slice(None), core
        return
    sides = corpus.passage_sides
    seeded = np.bincount(sides, core).argmax()
    is_seeded = sides == seeded
    nearness = _meaning_scores(unit_rows(meanings), core * is_seeded)
    core_level = np.average(nearness, weights=(core * is_seeded) ** 2) - np.median(nearness[is_seeded])
    for side in np.unique(sides):
        passages = np.flatnonzero(sides == side)
        own_core = core[passages]
        if side != seeded and core_level > 0:
            scaled = (nearness[passages] - np.median(nearness[is_seeded])) / core_level
            own_core = np.maximum(own_core, np.interp(scaled, _CARRIED_NEARNESS, [0, 1]))
        yield passages, own_core


def _core(weights: sparse.csc_array, words: Sequence[int]) -> np.ndarray:
    """Say how far, (P,) from 0 to 1, each passage is as dense in seed words as those that hold most of them."""
    uses = weights[:, list(words)].astype(float)
    density = (uses.sqrt() @ (uses.sum(axis=0) + 1) ** -0.25) ** _TOGETHER_POWER
    usual = density @ density / (density.sum() + _TINY)
    return np.minimum(density / (usual + _TINY), 1)


def _companion_scores(weights: sparse.csc_array, core: np.ndarray, words: Sequence[int]) -> np.ndarray:
    """Score each passage by its words, other than the seed words, that keep to the core in other passages."""
    passages = np.diff(weights.indptr)
    in_core = weights.sign().T @ core
    excess = in_core - core.mean() * passages
    is_companion = excess > _COMPANION_DEVIATIONS * np.sqrt(passages * np.mean(core**2))
    is_companion &= in_core > _COMPANION_PASSAGES
    is_companion[list(words)] = False
    companions = np.flatnonzero(is_companion)
    uses = weights[:, companions].tocoo()
    word = companions[uses.col]
    excess_elsewhere = np.maximum(excess[word] / (1 - core.mean() + _TINY) - core[uses.row], 0)
    affinity = excess_elsewhere / (passages[word] + _EXTRA_PASSAGES)
    sums = np.bincount(uses.row, uses.data * affinity**_AFFINITY_POWER, len(core))
    return sums / (weights.sum(axis=1) + _TINY)


def _meaning_scores(directions: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Score each passage by how near its meaning is to that of the core's other passages."""
    return directions @ (core**2 @ directions) - core**2 * (directions**2).sum(axis=1)


def _noise(scaled: np.ndarray, core: np.ndarray) -> float:
    """Return the mean square of scaled scores outside the core."""
    return float((1 - core) @ scaled**2 / ((1 - core).sum() + _TINY))


def _dwelling(core: np.ndarray, kinds_of_score: Sequence[np.ndarray]) -> np.ndarray:
    """Pool the kinds of score, each by how clearly it sets the core apart, and turn the result into a share."""
    pooled = np.zeros(len(core))
    precision = 0.0
    for scores in kinds_of_score:
        above_usual = scores - np.median(scores)
        core_level = np.average(above_usual, weights=core**2)
        if core_level > 0:
            scaled = above_usual / core_level
            own_precision = 1 / (_noise(scaled, core) + _TINY)
            pooled += own_precision * scaled
            precision += own_precision
    pooled = (1 - _SEED_WEIGHT) * pooled / (precision + _TINY) + _SEED_WEIGHT * core
    # As between two Gaussians: the rarer the theme and the noisier the score, the more it takes.
    odds_against = max(1 / core.mean() - 1, 1)
    threshold = _THRESHOLD + _noise(pooled, core) * np.log(odds_against)
    onset = expit(_SLOPE * threshold * (_ONSET - 1))
    return np.maximum(expit(_SLOPE * (pooled - threshold)) - onset, 0) / (1 - onset)
