"""Explain why a word goes to a topic: the parts of the Gibbs step, worked out for a finished model."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.gibbs.counts import tally
from mixlda_core.gibbs.gaussians import Gaussians, gaussian_prior
from mixlda_core.gibbs.mixing import alpha_base, count_weights
from mixlda_core.gibbs.rules import allowed_topics
from mixlda_core.model.result import Result
from mixlda_core.support.threads import serial_blas


@dataclass(frozen=True, eq=False)
class Evidence:
    """The evidence for each word and topic: the share of the counts' vote, the share of the embedding's, and π.

    `embedding` is zero, and `count_weight` is 1, where no vector is used. If the model has a common topic, that is
    the last.
    """

    counts: np.ndarray
    embedding: np.ndarray
    count_weight: np.ndarray

    @property
    def combined(self) -> np.ndarray:
        """The two votes mixed, with the weight π on the counts'."""
        return self.count_weight * self.counts + (1 - self.count_weight) * self.embedding


@dataclass(frozen=True, eq=False)
class Explanation:
    """One token's next draw: for each topic, its word's `evidence`, its passage's vote and the outcome."""

    evidence: Evidence
    passage: np.ndarray
    probability: np.ndarray


def uses_vectors(result: Result) -> bool:
    """Tell whether a model weighs word vectors, as every Gibbs model but DISC does."""
    return bool(result.gibbs and result.gibbs.model != "disc")


def _evidence(result: Result, word_counts: np.ndarray, words: slice, left_out: int) -> Evidence:
    corpus = result.fitted.sampled
    settings = result.gibbs
    embeddings = result.fitted.embeddings
    topics = word_counts.shape[1]
    smoothed = word_counts + np.float64(result.fitted.word_prior)
    totals = np.array([smoothed[corpus.words_of(side)].sum(axis=0) for side in range(len(corpus.languages))])
    disc = smoothed[words] / totals[corpus.word_language[words]]
    disc /= disc.sum(axis=1, keepdims=True)
    if not (uses_vectors(result) and settings and embeddings):
        return Evidence(disc, np.zeros_like(disc), np.ones_like(disc))
    cont = np.zeros(disc.shape, np.float32)
    unused = np.zeros(disc.shape, np.float32)
    with serial_blas():
        gaussians = Gaussians.fit(word_counts, embeddings, gaussian_prior(embeddings))
        gaussians.fill_tables(unused.copy(), embeddings.vectors[words], settings.bounded_degrees, cont, unused)
    mixed = embeddings.has_vector[words]
    alphas = (alpha_base(corpus, topics) - left_out / topics)[words, None] + word_counts[words]
    weights = count_weights(alphas, gaussians.betas(len(corpus.languages)), mixed, settings.fixed_weight)
    return Evidence(disc, cont / cont.sum(axis=1, keepdims=True) * mixed[:, None], weights)


def word_evidence(result: Result) -> Evidence:
    """Weigh the evidence for one more use of each word, from the averaged counts."""

    def work() -> Evidence:
        common = result.fitted.common_counts.reshape(len(result.fitted.word_counts), -1)
        return _evidence(result, np.hstack([result.fitted.word_counts, common]), slice(None), 0)

    return result.fitted.cached("evidence", work)


def mixing_weights(result: Result) -> np.ndarray:
    """Return π, the weight on counts and not embeddings, for each word and topic: (V, K), without the common topic."""
    return word_evidence(result).count_weight[:, : result.topic_count]


def word_likelihoods(result: Result) -> np.ndarray:
    """Return how well each topic suits each word, up to a factor for each word; zero where a rule forbids it."""

    def work() -> np.ndarray:
        likelihoods = word_evidence(result).combined
        for word, allowed in allowed_topics(result.fitted.rules, likelihoods.shape[1]).items():
            likelihoods[word] = (likelihoods[word] + 1e-30) * allowed
        return likelihoods

    return result.fitted.cached("likelihoods", work)


def explain_token(result: Result, token: int) -> Explanation:
    """Work out the probabilities of a token's next topic, given the last draw of all the other tokens."""
    corpus = result.corpus
    prior = result.fitted.whole_prior
    draw = result.fitted.draw
    sampled = ~result.fitted.thinned
    word = int(corpus.token_word[token])
    passage = corpus.token_passage[token]
    topics = prior.shape[1]
    drawn = result.fitted.cached(
        "drawn", lambda: tally(result.fitted.sampled.token_word, len(corpus.vocabulary), draw[sampled], topics)
    )
    # The token's own count is taken out first. A thinned token has none.
    own = (np.arange(topics) == draw[token]) & sampled[token]
    word_counts = drawn.astype(np.float32)
    word_counts[word] -= own
    rows = _evidence(result, word_counts, slice(word, word + 1), int(sampled[token]))
    evidence = Evidence(rows.counts[0], rows.embedding[0], rows.count_weight[0])
    span = slice(*corpus.passage_offsets[passage : passage + 2])
    votes = np.bincount(draw[span][sampled[span]], minlength=topics) - own + prior[passage]
    weights = votes * (evidence.combined + 1e-30) * allowed_topics(result.fitted.rules, topics).get(word, 1)
    return Explanation(evidence, votes / votes.sum(), weights / weights.sum())
