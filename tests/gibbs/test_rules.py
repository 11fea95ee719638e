"""Rules on words, against the model's definition."""

import numpy as np
import pytest

from mixlda_core import Settings, revise
from mixlda_core.analysis.words.evidence import explain_token
from mixlda_core.gibbs.rules import COMMON, Rule
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.start import Start
from tests.gibbs.slow_reference import conditional, enumerated_posterior, obeys
from tests.gibbs.test_correctness import MODELS, situation
from tests.support import corpus_of, embeddings_of

ENGINES = pytest.mark.parametrize("engine", ["fast", "exact"])
A, B, C = range(3)


def pin(word, topic):
    return Rule(word, topic, True)


def remove(word, topic):
    return Rule(word, topic, False)


@ENGINES
@pytest.mark.parametrize(
    ("texts", "preset", "topics", "rules"),
    [
        (["a a b", "b c"], "random", 2, [pin(A, 1)]),
        (["a b a", "b"], "random", 3, [remove(A, 0), remove(B, 2)]),
        (["a b a", "c"], "themes", 2, [remove(A, COMMON), pin(C, 0)]),
        (["a b c"], "themes", 9, [pin(A, 8), *(remove(B, topic) for topic in (0, 1, 2, 7, COMMON))]),
    ],
)
def test_long_run_frequencies_match_the_posterior_given_the_rules(engine, texts, preset, topics, rules):
    corpus = corpus_of(*texts)
    settings = Settings(model="disc", engine=engine, preset=preset, topics=topics, word_prior=0.1)
    sampled = settings.sampled_topics
    random = np.random.default_rng(0)
    prior = random.uniform(0.1, 0.8, (corpus.passage_count, sampled)).astype(np.float32)
    first = [next(k for k in range(sampled) if obeys(rules, word, k, sampled)) for word in corpus.token_word]
    sampler = Sampler(corpus, settings, None, Start(np.array(first), prior, rules=tuple(rules)))
    states = np.empty((40_000, corpus.token_count), int)
    for number, state in enumerate(states):
        sampler.engine.sweep(random, number)
        state[:] = sampler.counts.assignments
    expected = enumerated_posterior(corpus, prior, 0.1, rules)
    seen = np.bincount(np.ravel_multi_index(states.T, [sampled] * corpus.token_count), minlength=len(expected))
    assert not seen[expected == 0].any()
    assert np.abs(seen / len(states) - expected).sum() / 2 < 0.02


def fast_draws(engine, token, uniforms):
    """The topic that the real kernel gives one token for each uniform number, always from the same state."""
    corpus, counts = engine.corpus, engine.counts
    only_this = np.array([token] * (corpus.token_passage[token] + 1) + [token + 1])
    arrays = [counts.assignments, counts.by_word, counts.by_language, counts.by_passage]
    originals = [array.copy() for array in arrays]
    drawn = []
    for uniform in uniforms:
        engine.redraw(only_this, np.full(corpus.token_count, uniform, np.float32))
        drawn.append(counts.assignments[token])
        for array, original in zip(arrays, originals, strict=True):
            array[:] = original
    return np.array(drawn)


@ENGINES
@pytest.mark.parametrize(("languages", "topics"), [((), 4), (("en", "es"), 19)])
@pytest.mark.parametrize("model", MODELS)
def test_the_mask_multiplies_the_final_weights(engine, model, languages, topics):
    """Token 2 has no vector, token 0 starts in a topic that it may not have, and the last token has no rule."""
    corpus, embeddings, _, prior, assignments = situation(model, languages, True, topics)
    settings = Settings(model=model, engine=engine, preset="themes", topics=topics - 1, word_prior=0.2)
    words = corpus.token_word.tolist()
    pinned = next(token for token, word in enumerate(words) if word not in (words[0], words[2]))
    free = next(token for token, word in enumerate(words) if word not in (words[0], words[2], words[pinned]))
    other = (assignments[2] + 1) % (topics - 1)
    rules = (remove(words[0], assignments[0]), remove(words[2], other), remove(words[2], COMMON), pin(words[pinned], 1))
    state = (corpus, embeddings, settings, prior, assignments)
    for token in (0, 2, pinned, free):
        chain = Sampler(corpus, settings, embeddings, Start(assignments, prior, rules=rules)).engine
        if engine == "exact":
            weights = chain.redraw(token, token + 1, np.random.default_rng(token))
            expected = conditional(*state, token, beta_draw=np.random.default_rng(token).beta, rules=rules)
            np.testing.assert_allclose(weights / weights.sum(), expected, rtol=1e-6)
        else:
            drawn = fast_draws(chain, token, (np.arange(2000) + 0.5) / 2000)
            expected = conditional(*state, token, frozen=True, rules=rules)
            np.testing.assert_allclose(np.bincount(drawn, minlength=topics) / len(drawn), expected, atol=0.0011)
            assert expected[drawn].all()


def test_rounding_never_reaches_a_masked_topic():
    """The largest uniform numbers fall at the very end of the weights, where the masked topics are."""
    corpus, embeddings, _, prior, assignments = situation("adap", (), True, 21)
    rules = tuple(remove(word, topic) for word in range(len(corpus.vocabulary)) for topic in range(6, 21))
    for model in MODELS:
        settings = Settings(model=model, preset="random", topics=21)
        engine = Sampler(corpus, settings, embeddings, Start(assignments % 6, prior, rules=rules)).engine
        for token in range(corpus.token_count):
            assert fast_draws(engine, token, 1 - np.arange(1, 5) * 2.0**-24).max() < 6


@ENGINES
def test_a_word_far_from_every_topic_left_to_it_still_goes_to_one(engine):
    corpus = corpus_of(*["a " * 2000, "b " * 2000, "c " * 2000, "d"])
    embeddings = embeddings_of(corpus, vectors=np.array([[0.0, 1], [1, 0], [-1, 0], [0, 1]]))
    settings = Settings(model="gaus", engine=engine, preset="random", topics=3, bounded_degrees=False)
    start = Start(corpus.token_word % 3, np.ones((4, 3), np.float32), rules=(remove(3, 0),))
    sampler = Sampler(corpus, settings, embeddings, start)
    sampler.step()
    assert sampler.counts.assignments[-1] != 0


def test_the_explanation_of_a_token_is_what_the_sampler_draws_from(town):
    result = revise(town, remove=(1, town.top_words(1)[0][0]), sweeps=2)
    corpus, word = result.corpus, result.fitted.rules[0].word
    assert not result.fitted.thinned.any()
    settings = Settings(topics=result.topic_count, dimensions=6)
    start = Start(result.fitted.draw, result.fitted.whole_prior, rules=result.fitted.rules)
    engine = Sampler(corpus, settings, result.fitted.embeddings, start).engine
    for token in np.flatnonzero(corpus.token_word == word)[:4]:
        drawn = fast_draws(engine, token, (np.arange(1000) + 0.5) / 1000)
        shares = np.bincount(drawn, minlength=settings.sampled_topics) / len(drawn)
        assert shares[0] == 0
        np.testing.assert_allclose(shares, explain_token(result, token).probability, atol=0.005)
