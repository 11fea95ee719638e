"""Test whether a topic's words meet in passages more often than chance would have them.

Chance is each word dealt at random over the passages, keeping its number of passages. A passage is likelier to get it
if it is long, and if its other words belong to topics that go with this one: any words of one register meet, and that
does not make them a topic. The meetings' mean and variance then have closed forms, which docs/checks.md gives.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

_STEPS = 30
#: Passages are pooled into so many levels of exposure, evenly spaced in its logarithm.
_LEVELS = 48


class Meetings(NamedTuple):
    """How often two of the words share a passage, how often chance would give, and the excess as a normal deviate."""

    observed: float
    expected: float
    z: float


class MeetingCounter:
    """Counts meetings in some passages.

    Args:
        presence: (P, V) 1 where a passage has a word.
        word_topics: (V,) each word's main topic, in a model that has not seen the passages; negative for none.
    """

    def __init__(self, presence: sparse.csr_array, word_topics: np.ndarray) -> None:
        self._presence = presence[np.flatnonzero(presence.sum(axis=1))].tocsc().astype(np.float64)
        self._membership = (word_topics[:, None] == np.arange(word_topics.max(initial=0) + 1)).astype(np.float32)
        self._topic_words = self._presence @ self._membership
        self._length_levels = _levels(_effective_lengths(self._presence))

    def _exposures(self, words: np.ndarray, topic: int) -> np.ndarray:
        """(P,) how likely each passage is to get the words: its length, times what its other topics lead one to expect.

        The other topics' weights come from a Poisson regression of how many of the words each passage has.
        """
        present = self._presence[:, words]
        lengths, level, passages = self._length_levels
        by_length = _chances(present.sum(axis=0), lengths, passages).sum(axis=0)[level]
        others = self._topic_words - present @ self._membership[words]
        others[:, topic : topic + 1] = 0
        if not others.any():
            return lengths[level]
        # A quarter of a word, spread over the topics, makes a passage with no other words an average one.
        shares = others + 0.25 * others.sum(axis=0) / others.sum()
        shares /= shares.sum(axis=1, keepdims=True)
        held = present.sum(axis=1)
        totals = np.maximum(by_length @ shares, 1e-9)
        weights = np.ones(len(totals))
        for _ in range(_STEPS):
            weights *= (held / np.maximum(shares @ weights, 1e-12)) @ shares / totals
        return lengths[level] * (shares @ weights)

    def meetings(self, words: np.ndarray, topic: int) -> Meetings:
        """Count and test the meetings of a `topic`'s `words`, which are columns of the presence."""
        present = self._presence[:, words]
        held = present.sum(axis=1)
        if not held.any():
            return Meetings(0.0, 0.0, 0.0)
        observed = float(held @ (held - 1) / 2)

        exposures, _, passages = _levels(self._exposures(words, topic))
        chances = _chances(present.sum(axis=0), exposures, passages)
        others = chances.sum(axis=0) - chances
        expected = float((chances * others).sum(axis=0) @ passages / 2)
        variances = chances * (1 - chances)
        of_pairs = (variances * (variances.sum(axis=0) - variances)).sum(axis=0) @ passages / 2
        # A word that happens to fall on long passages meets more of all the others.
        weights = variances * passages
        mean_others = (weights * others).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-12)
        of_words = (weights * (others - mean_others[:, None]) ** 2).sum()
        return Meetings(observed, expected, _deviate(observed, expected, float(of_pairs + of_words)))


def _levels(exposures: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pool like exposures. Return each level's mean, each passage's level, and each level's number of passages."""
    logs = np.log(np.maximum(exposures, 1e-3 * exposures.mean()))
    bins = np.digitize(logs, np.linspace(logs.min(), logs.max(), _LEVELS))
    _, level, passages = np.unique(bins, return_inverse=True, return_counts=True)
    return np.bincount(level, exposures) / passages, level, passages


def _chances(spreads: np.ndarray, exposures: np.ndarray, passages: np.ndarray) -> np.ndarray:
    """(words, levels) the chance that a passage has each word, given the number of passages that the word is in."""
    return -np.expm1(-_fitted_rates(spreads, exposures, passages)[:, None] * exposures)


def _fitted_rates(targets: np.ndarray, exposures: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Find the rates at which Σ count × (1 − exp(−rate × exposure)) reaches each target, by Newton's method."""
    # Only an endless rate would reach every passage.
    targets = np.minimum(targets, counts.sum() - 0.5)
    rates = np.zeros(len(targets))
    for _ in range(_STEPS):
        absent = np.exp(-rates[:, None] * exposures)
        shortfall = targets - (1 - absent) @ counts
        rates += shortfall / np.maximum(absent @ (exposures * counts), 1e-9)
        if np.abs(shortfall).max(initial=0) < 1e-3:
            break
    return rates


def _effective_lengths(presence: sparse.csc_array) -> np.ndarray:
    """(P,) the lengths at which chance gives each passage its number of distinct words, and each word its passages.

    Tokens would not do, since a repeated word meets no further word. Nor would distinct words, which grow ever more
    slowly with a passage.
    """
    sizes, size_of_passage, passages = np.unique(presence.sum(axis=1), return_inverse=True, return_counts=True)
    spreads = presence.sum(axis=0)
    spreads, words = np.unique(spreads[spreads > 0], return_counts=True)
    lengths = sizes
    for _ in range(6):
        lengths = _fitted_rates(sizes, _fitted_rates(spreads, lengths, passages), words)
    return lengths[size_of_passage]


def _deviate(observed: float, expected: float, variance: float) -> float:
    """The signed root of the scaled Poisson deviance. Unlike (O − E) / σ, it is not fooled by one or two meetings."""
    if expected <= 0 or variance < 1e-6:
        return 0.0
    corrected = max(observed - 0.5, expected) if observed > expected else min(observed + 0.5, expected)
    deviance = 2 * (corrected * np.log(corrected / expected) - corrected + expected)
    return float(np.sign(corrected - expected) * np.sqrt(max(deviance, 0) * expected / variance))
