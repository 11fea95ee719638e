"""Why a word goes to a topic: the parts of the Gibbs step, worked out for a finished model."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.gibbs.counts import tally
from mixlda_core.gibbs.gaussians import Gaussians, gaussian_prior
from mixlda_core.gibbs.mixing import alpha_base, count_weights
from mixlda_core.result import Result
from mixlda_core.threads import serial_blas


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each word and topic: the share of the counts' vote, the share of the embedding's, and π.

    `embedding` is zero, and `count_weight` is 1, where no vector is used.
    """

    counts: np.ndarray
    embedding: np.ndarray
    count_weight: np.ndarray

    @property
    def combined(self) -> np.ndarray:
        return self.count_weight * self.counts + (1 - self.count_weight) * self.embedding


@dataclass(frozen=True, eq=False)
class Explanation:
    """One token's next draw: (K,) arrays of its word's `evidence`, its passage's vote and the outcome."""

    evidence: Evidence
    passage: np.ndarray
    probability: np.ndarray


def uses_vectors(result: Result) -> bool:
    return bool(result.gibbs and result.gibbs.model != "disc")


def _evidence(result: Result, word_counts: np.ndarray, words: slice, left_out: int) -> Evidence:
    corpus, settings, embeddings = result.corpus, result.gibbs, result.embeddings
    smoothed = word_counts + np.float64(result.word_prior)
    totals = np.array([smoothed[corpus.words_of(side)].sum(axis=0) for side in range(len(corpus.languages))])
    disc = smoothed[words] / totals[corpus.word_language[words]]
    disc /= disc.sum(axis=1, keepdims=True)
    if not (uses_vectors(result) and settings and embeddings):
        return Evidence(disc, np.zeros_like(disc), np.ones_like(disc))
    cont, unused = np.zeros(disc.shape, np.float32), np.zeros(disc.shape, np.float32)
    with serial_blas():
        gaussians = Gaussians.fit(word_counts, embeddings, gaussian_prior(embeddings))
        gaussians.fill_tables(unused.copy(), embeddings.vectors[words], settings.bounded_degrees, cont, unused)
    mixed = embeddings.has_vector[words]
    alphas = (alpha_base(corpus, settings.topics) - left_out / settings.topics)[words, None] + word_counts[words]
    weights = count_weights(alphas, gaussians.betas(len(corpus.languages)), mixed, settings.fixed_weight)
    return Evidence(disc, cont / cont.sum(axis=1, keepdims=True) * mixed[:, None], weights)


def word_evidence(result: Result) -> Evidence:
    """(V, K) evidence for one more use of each word, from the averaged counts."""
    return result.remember("evidence", lambda: _evidence(result, result.word_counts, slice(None), 0))


def word_likelihoods(result: Result) -> np.ndarray:
    """(V, K) how well each topic suits each word, up to a factor for each word."""
    return result.remember("likelihoods", lambda: word_evidence(result).combined)


def explain_token(result: Result, token: int) -> Explanation:
    """The probabilities that the sampler would redraw this token's topic from, given the last draw."""
    corpus, topics = result.corpus, result.topic_count
    word, passage, topic = (
        int(corpus.token_word[token]),
        corpus.token_passage[token],
        result.assignments[token],
    )
    drawn = result.remember(
        "drawn", lambda: tally(corpus.token_word, len(corpus.vocabulary), result.assignments, topics)
    )
    word_counts = drawn.astype(np.float32)
    word_counts[word, topic] -= 1
    rows = _evidence(result, word_counts, slice(word, word + 1), 1)
    evidence = Evidence(rows.counts[0], rows.embedding[0], rows.count_weight[0])
    neighbours = result.assignments[slice(*corpus.passage_offsets[passage : passage + 2])]
    votes = np.bincount(neighbours, minlength=topics) - (np.arange(topics) == topic) + result.passage_prior[passage]
    weights = votes * evidence.combined
    return Explanation(evidence, votes / votes.sum(), weights / weights.sum())
