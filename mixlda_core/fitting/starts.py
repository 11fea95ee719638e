"""Choose each preset's start, and the start that goes on from a model."""

from dataclasses import replace

import numpy as np

from mixlda_core.corpus.explain import find_words
from mixlda_core.corpus.records import Corpus
from mixlda_core.fitting.prepare import PreparedFit
from mixlda_core.fitting.seeding import guide_topics
from mixlda_core.gibbs.counts import tally
from mixlda_core.gibbs.mixing import common_prior
from mixlda_core.gibbs.rules import COMMON, Rule
from mixlda_core.gibbs.start import Start
from mixlda_core.model.fitted import FittedModel

#: The prior tokens that the guide shares out among a passage's topics.
GUIDE_STRENGTH = 12.0
#: A tenth of a passage's length, up to this many prior tokens, is shared out evenly. A word can then go to
#: its own topic in any passage, and does not have to be repeated in the topic of every passage that uses it.
_MOST_EVEN = 10.0


def choose_start(prepared: PreparedFit) -> Start:
    """Make the preset's start. A random one depends on the seed alone, so that all four models share it."""
    corpus, settings = prepared.sampled, prepared.settings
    random = np.random.default_rng([settings.seed, 0])
    flat = np.full((corpus.passage_count, settings.topics), settings.priors[0], np.float32)
    if not settings.is_guided or prepared.embeddings is None:
        return Start(random.integers(settings.topics, size=corpus.token_count), flat)
    guidance = guide_topics(corpus, prepared.embeddings, prepared.seed_words, settings.topics, random)
    even = even_prior(corpus.passage_lengths, settings.topics)
    prior = ((flat + even) * guidance.presence + GUIDE_STRENGTH * guidance.leanings).astype(np.float32)
    start = Start(guidance.assignments, prior)
    if not settings.has_common_topic:
        return start
    wanted = sorted(set(find_words(corpus, corpus.options.keep_words)).union(*prepared.seed_words))
    start = replace(start, rules=tuple(Rule(word, COMMON, False) for word in wanted))
    overlaps = _overlaps(corpus, start.assignments, settings.topics)
    return with_common_topic(corpus, start, overlaps**2, common_prior(corpus.passage_lengths), random)


def even_prior(lengths: np.ndarray, topics: int) -> np.ndarray:
    """Return the (P, 1) prior tokens that every topic has in a guided passage, beside the guide's own."""
    return np.minimum(lengths / 10, _MOST_EVEN)[:, None] / topics


def _overlaps(corpus: Corpus, assignments: np.ndarray, topics: int) -> np.ndarray:
    """(V,) Σ_k min(p(k | word), p(k)), which is 1 for a word that is spread over the topics as the corpus is."""
    counts = tally(corpus.token_word, len(corpus.vocabulary), assignments, topics)
    spread = counts / np.maximum(corpus.word_frequencies, 1)[:, None]
    return np.minimum(spread, counts.sum(axis=0) / corpus.token_count).sum(axis=1)


def with_common_topic(
    sampled: Corpus, start: Start, chances: np.ndarray, prior: np.ndarray, random: np.random.Generator
) -> Start:
    """Add one more topic, with a (P,) `prior`, in which a word's tokens begin with its one of the (V,) `chances`."""
    chances = chances * ~np.isin(np.arange(len(chances)), [rule.word for rule in start.rules])
    is_common = random.random(sampled.token_count) < chances[sampled.token_word]
    return replace(
        start,
        assignments=np.where(is_common, start.passage_prior.shape[1], start.assignments),
        passage_prior=np.column_stack([start.passage_prior, prior]).astype(np.float32),
    )


def last_draw(fitted: FittedModel) -> Start:
    """Return the sampler's state when it gave this model."""
    return Start(fitted.draw[~fitted.thinned], fitted.whole_prior, fitted.rules)
