"""Start one final model from the topics that recur in several runs, and make it lean towards them."""

from dataclasses import replace

import numpy as np
from scipy.special import entr

from mixlda_core.analysis.topics.matching import best_pairs, root_distributions
from mixlda_core.fitting.prepare import PreparedFit
from mixlda_core.fitting.starts import with_common_topic
from mixlda_core.gibbs.mixing import common_prior
from mixlda_core.gibbs.start import Start
from mixlda_core.support.threads import serial_blas

#: Powers of the similarity, which let only near copies count: in choosing topics, and in averaging them.
_CHOOSING_POWER, _AVERAGING_POWER = 6, 4
_ROUNDS = 10
#: The consensus shares of a passage weigh as much as its own tokens and this many more.
_EXTRA_PRIOR = 8
_TINY = 1e-9


def recurring_topics(similarities: np.ndarray, votes: np.ndarray, count: int) -> np.ndarray:
    """Find the (n, count) weights by which n pooled topics are averaged into the `count` that recur most.

    Exemplars are chosen one by one, each to resemble the most `votes` that the earlier ones do not. Then
    every pooled topic joins its nearest group, and counts the more the nearer it is.
    """
    support = similarities**_CHOOSING_POWER * votes[:, None]
    gains, covered = support.sum(axis=0, dtype=np.float64), np.zeros(len(votes), np.float32)
    exemplars = []
    for _ in range(count):
        exemplars.append(best := int(gains.argmax()))
        gains[best] = -np.inf
        closer = np.flatnonzero(support[:, best] > covered)
        before, after = covered[closer, None], support[closer, best, None]
        gains -= (np.clip(support[closer], before, after) - before).sum(axis=0, dtype=np.float64)
        covered[closer] = after[:, 0]
    nearness, groups = similarities[:, exemplars], np.arange(count)
    for _ in range(_ROUNDS):
        weights = (nearness.argmax(axis=1)[:, None] == groups) * nearness**_AVERAGING_POWER * votes[:, None]
        weights[exemplars, groups] += _TINY
        weights /= weights.sum(axis=0)
        nearness = similarities @ weights
        nearness /= np.sqrt((nearness * weights).sum(axis=0)) + _TINY
    return weights


def consensus_start(prepared: PreparedFit, single: Start, words: np.ndarray, passages: np.ndarray) -> Start:
    """Make a start from a `single` run's, and the (V, n) word counts and (P, n) passage counts of all runs' topics."""
    corpus, settings = prepared.sampled, prepared.settings
    # A topic that a few passages make up votes less than one that runs through many.
    spread = np.exp(entr(passages / (passages.sum(axis=0) + _TINY)).sum(axis=0))
    with serial_blas():
        rows = root_distributions(words)
        weights = recurring_topics(rows @ rows.T, np.log1p(spread), settings.topics)
        weights = _seeded_first(weights, len(settings.themes))
        likelihoods, shares = words @ weights + settings.priors[1], passages @ weights + 0.01
    likelihoods /= likelihoods.sum(axis=0)
    shares /= shares.sum(axis=1, keepdims=True)
    parts = np.array_split(np.arange(corpus.token_count), 1 + corpus.token_count // 20_000)
    assignments = [
        (shares[corpus.token_passage[part]] * likelihoods[corpus.token_word[part]]).argmax(axis=1) for part in parts
    ]
    lengths, runs = corpus.passage_lengths, settings.consensus_runs
    in_themes = passages.sum(axis=1) / runs if settings.has_common_topic else lengths
    prior = settings.priors[0] + shares * (in_themes[:, None] + _EXTRA_PRIOR)
    start = replace(single, assignments=np.concatenate(assignments), passage_prior=prior.astype(np.float32))
    if not settings.has_common_topic:
        return start
    chances = 1 - words.sum(axis=1) / runs / np.maximum(corpus.word_frequencies, 1)
    common = common_prior(lengths) + np.maximum(lengths - in_themes, 0)
    return with_common_topic(corpus, start, chances, common, np.random.default_rng([settings.seed, 0]))


def _seeded_first(weights: np.ndarray, seeded: int) -> np.ndarray:
    """Each seeded theme is the mean of its own runs, and takes the place of the recurring topic that is most it."""
    topics = weights.shape[1]
    own = np.arange(len(weights))[:, None] % topics == np.arange(seeded)
    free = np.delete(weights, best_pairs(own.T @ weights), axis=1)
    return np.hstack([(own / own.sum(axis=0)).astype(weights.dtype), free]) if seeded else weights
