"""Give each seeded theme as much of each passage as the texts warrant, and let the free topics share the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.fitting.dwelling import theme_dwelling
from mixlda_core.fitting.guide import guide_axes, passage_leanings
from mixlda_core.measures.key_words import tfidf
from mixlda_core.support.threads import serial_blas

#: A theme that fills less than the first share of the clusters where it is found is a strand in passages about other
#: things. From the second share on it is their subject.
_STRAND_FILL, _SUBJECT_FILL = 0.2, 0.3
#: The leaning towards a strand in a passage that dwells on it, and towards any theme in one that has a seed word.
_STRAND_LEANING = 0.1
#: In a passage that dwells so far on a strand, a word begins in it if so many of the word's passages do.
_STARTING_DWELLING, _STARTING_SHARE = 0.3, 0.2
#: The power of what the themes leave of a passage, by which it counts in placing the free topics.
_LEFT_POWER = 4
#: What a theme has of the other topics' even prior in a passage with no sign of it.
_LEAST_PRESENCE = 1e-3
#: Where every topic is seeded, a passage with no sign of any theme must still go to the nearest.
_LEAST_DWELLING = 0.01
_TINY = 1e-9


class Guidance(NamedTuple):
    """What the guide hands to a run.

    Attributes:
        leanings: (P, K) shares of each passage.
        presence: (P, K) factors on the prior that a topic has in any passage; 1 for a free topic.
        assignments: The first topic of each token.
    """

    leanings: np.ndarray
    presence: np.ndarray
    assignments: np.ndarray


def guide_topics(
    corpus: Corpus,
    embeddings: Embeddings,
    seed_words: Sequence[Sequence[int]],
    topics: int,
    random: np.random.Generator,
) -> Guidance:
    """Guide a run whose first topics are seeded with `seed_words`, if there are any."""
    meanings = embeddings.passage_vectors
    with serial_blas():
        if 0 < len(seed_words) < topics:
            return _beside_free_topics(corpus, embeddings, seed_words, topics, random)
        leading = meanings[:, : guide_axes(embeddings, topics)]
        leanings = passage_leanings(leading, corpus.passage_lengths, topics, random, seed_densities(corpus, seed_words))
        if seed_words:
            leanings = _as_shares(leanings * (theme_dwelling(corpus, meanings, seed_words) + _LEAST_DWELLING))
    return Guidance(leanings, np.ones_like(leanings), leanings.argmax(axis=1)[corpus.token_passage])


def seed_densities(corpus: Corpus, seeds: Sequence[Sequence[int]]) -> np.ndarray:
    """Measure how densely, (P, themes), each passage uses each theme's words. A rare one counts nearly as much."""
    densities = np.zeros((corpus.passage_count, len(seeds)), np.float32)
    if any(seeds):
        weights = tfidf(corpus.passage_words).tocsc()
        for column, words in zip(densities.T, seeds, strict=True):
            uses = weights[:, list(words)]
            column[:] = uses @ (1 / np.sqrt(uses.sum(axis=0) + 1))
    return densities


def _as_shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)


def _beside_free_topics(
    corpus: Corpus,
    embeddings: Embeddings,
    seed_words: Sequence[Sequence[int]],
    topics: int,
    random: np.random.Generator,
) -> Guidance:
    """Let the themes claim their part of each passage first, and cluster what they leave."""
    lengths = corpus.passage_lengths
    meanings = embeddings.passage_vectors
    no_seeds = seed_densities(corpus, ())
    dwelling = theme_dwelling(corpus, meanings, seed_words)
    leading = meanings[:, : guide_axes(embeddings, topics)]
    clusters = passage_leanings(leading, lengths, topics, random, no_seeds).argmax(axis=1)
    most = np.interp(_fill(dwelling, clusters, lengths > 0), [_STRAND_FILL, _SUBJECT_FILL], [_STRAND_LEANING, 1])
    has_seed_word = seed_densities(corpus, seed_words) > 0
    claims = np.maximum(dwelling * most, _STRAND_LEANING * has_seed_word)
    left = 1 - claims.max(axis=1)
    free_topics = topics - len(seed_words)
    leading = meanings[:, : guide_axes(embeddings, free_topics)]
    free = passage_leanings(leading, lengths, free_topics, random, no_seeds, left**_LEFT_POWER + 1e-3)
    leanings = np.hstack([_as_shares(claims**2 + _TINY) * (1 - left[:, None]), free * left[:, None]])
    presence = np.hstack([claims + _LEAST_PRESENCE, np.ones_like(free)])
    first_free = len(seed_words) + free.argmax(axis=1)
    return Guidance(leanings, presence, _first_topics(corpus, dwelling, claims, first_free))


def _fill(dwelling: np.ndarray, clusters: np.ndarray, has_words: np.ndarray) -> np.ndarray:
    """Say how much each theme fills of the unseeded `clusters`, on average over the passages that dwell on it."""
    members = np.eye(clusters.max() + 1, dtype=np.float32)[clusters] * has_words[:, None]
    held = members.T @ dwelling
    filled = held / (members.sum(axis=0)[:, None] + _TINY)
    return (held * filled).sum(axis=0) / (held.sum(axis=0) + _TINY)


def _first_topics(corpus: Corpus, dwelling: np.ndarray, claims: np.ndarray, free_topics: np.ndarray) -> np.ndarray:
    """Start a passage in the theme that is its subject. Otherwise only the theme's own words begin there."""
    passage = corpus.token_passage
    theme = claims.argmax(axis=1)[passage]
    present = corpus.passage_words.sign()
    word_shares = present.T @ dwelling / (present.sum(axis=0)[:, None] + 2)
    is_own_word = word_shares[corpus.token_word, theme] > _STARTING_SHARE
    is_in_strand = is_own_word & (dwelling[passage, theme] > _STARTING_DWELLING)
    is_subject = claims[passage, theme] > 0.5
    return np.where(is_subject | is_in_strand, theme, free_topics[passage])
