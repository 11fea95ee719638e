"""One final model, started from the topics that recur in several runs and leaning towards them."""

import numpy as np
from scipy.special import entr

from mixlda_core.analysis.matching import profiles
from mixlda_core.corpus.records import Corpus
from mixlda_core.errors import InputError
from mixlda_core.gibbs.budget import MAX_CELLS, cell_count
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.start import Start
from mixlda_core.threads import serial_blas

#: The most topics of all the runs together; every pair of them is compared.
MAX_POOLED_TOPICS = 8000
#: Powers of the similarity, which let only near copies count: in choosing topics, and in averaging them.
_CHOOSING_POWER, _AVERAGING_POWER = 6, 4
_ROUNDS = 10
#: The consensus shares of a passage weigh as much as its own tokens and this many more.
_EXTRA_PRIOR = 8
_TINY = 1e-9


def recurring_topics(similarities: np.ndarray, votes: np.ndarray, count: int) -> np.ndarray:
    """(n, count) the weights by which n pooled topics are averaged into the `count` that recur most.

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


def consensus_start(corpus: Corpus, settings: Settings, words: np.ndarray, passages: np.ndarray) -> Start:
    """From the (V, n) word counts and (P, n) passage counts of all the runs' topics."""
    # A topic that a few passages make up votes less than one that runs through many.
    spread = np.exp(entr(passages / (passages.sum(axis=0) + _TINY)).sum(axis=0))
    with serial_blas():
        rows = profiles(words)
        weights = recurring_topics(rows @ rows.T, np.log1p(spread), settings.topics)
        likelihoods, shares = words @ weights + settings.priors[1], passages @ weights + 0.01
    likelihoods /= likelihoods.sum(axis=0)
    shares /= shares.sum(axis=1, keepdims=True)
    parts = np.array_split(np.arange(corpus.token_count), 1 + corpus.token_count // 20_000)
    assignments = [
        (shares[corpus.token_passage[part]] * likelihoods[corpus.token_word[part]]).argmax(axis=1) for part in parts
    ]
    prior = settings.priors[0] + shares * (corpus.passage_lengths[:, None] + _EXTRA_PRIOR)
    return Start(np.concatenate(assignments), prior.astype(np.float32))


def check_consensus(corpus: Corpus, settings: Settings) -> None:
    most = min(MAX_POOLED_TOPICS // settings.topics, 4 * MAX_CELLS // cell_count(corpus, settings.topics))
    if settings.consensus_runs > most:
        raise InputError(f"At this size a consensus has {most} runs at most. Ask for fewer runs or fewer topics.")
