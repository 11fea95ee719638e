"""The engines against the model's definition."""

from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.gibbs import exact
from mixlda_core.gibbs.counts import Counts
from mixlda_core.gibbs.engines import ExactEngine, FastEngine
from mixlda_core.gibbs.gaussians import Gaussians, gaussian_prior
from mixlda_core.gibbs.settings import Settings
from tests.gibbs.slow_reference import conditional, enumerated_posterior
from tests.support import corpus_of, embeddings_of, planted

MODELS = ["disc", "gaus", "smix", "adap"]


@pytest.mark.parametrize("engine", [FastEngine, ExactEngine])
@pytest.mark.parametrize(
    ("texts", "languages", "topics"),
    [
        (["a a b", "b c"], (), 2),
        ([("a b", "x"), ("a", "y")], ("en", "es"), 2),
        (["a b"], (), 10),  # More than one register of topics.
    ],
)
def test_long_run_frequencies_match_the_enumerated_posterior(engine, texts, languages, topics):
    corpus = corpus_of(*texts, languages=languages)
    random = np.random.default_rng(0)
    prior = random.uniform(0.1, 1.5, (corpus.passage_count, topics)).astype(np.float32)
    counts = Counts.of(corpus, np.zeros(corpus.token_count, int), topics)
    chain = engine(corpus, Settings(model="disc", topics=topics, word_prior=0.3), None, counts, prior)
    states = np.empty((30_000, corpus.token_count), int)
    for number, state in enumerate(states):
        chain.sweep(random, number)
        state[:] = counts.assignments
    expected = enumerated_posterior(corpus, prior, 0.3)
    seen = np.bincount(np.ravel_multi_index(states.T, [topics] * corpus.token_count), minlength=len(expected))
    assert np.abs(seen / len(states) - expected).max() < 0.008
    assert np.abs(seen / len(states) - expected).sum() / 2 < 0.03


def situation(model, languages, bounded, topics):
    corpus = planted(topics=2, documents=6, length=7, words=5, languages=languages, sparseness=1)
    settings = Settings(model=model, topics=topics, word_prior=0.2, count_weight=0.3, bounded_degrees=bounded)
    random = np.random.default_rng(3)
    assignments = random.integers(topics - 1, size=corpus.token_count)  # The last topic is empty.
    prior = random.uniform(0.1, 2, (corpus.passage_count, topics)).astype(np.float32)
    missing = [corpus.vocabulary[corpus.token_word[2]]]
    return corpus, embeddings_of(corpus, missing=missing), settings, prior, assignments


def engine_at(kind, corpus, embeddings, settings, prior, assignments):
    engine = kind(corpus, settings, embeddings, Counts.of(corpus, assignments, settings.topics), prior)
    engine.refresh()
    return engine


CASES = pytest.mark.parametrize(
    ("languages", "bounded", "topics"), [((), True, 3), ((), False, 11), (("en", "es"), True, 11)]
)


@CASES
@pytest.mark.parametrize("model", MODELS)
def test_exact_conditional(model, languages, bounded, topics):
    corpus, embeddings, settings, prior, assignments = situation(model, languages, bounded, topics)
    for token in range(0, 14):
        engine = engine_at(ExactEngine, corpus, embeddings, settings, prior, assignments)
        weights = engine.redraw(token, token + 1, np.random.default_rng(token))
        draw = np.random.default_rng(token).beta
        expected = conditional(corpus, embeddings, settings, prior, assignments, token, beta_draw=draw)
        np.testing.assert_allclose(weights / weights.sum(), expected, rtol=1e-6)


@CASES
@pytest.mark.parametrize("model", MODELS)
def test_fast_conditional(model, languages, bounded, topics):
    """Feeds the real kernel an even grid of uniform numbers, and measures the share that each topic gets."""
    corpus, embeddings, settings, prior, assignments = situation(model, languages, bounded, topics)
    grid = (np.arange(2000) + 0.5) / 2000
    for token in (0, 2, 5, 9):
        engine = engine_at(FastEngine, corpus, embeddings, settings, prior, assignments)
        only_this = np.array([token] * (corpus.token_passage[token] + 1) + [token + 1])
        counts, drawn = engine.counts, []
        arrays = [counts.assignments, counts.by_word, counts.by_language, counts.by_passage]
        originals = [array.copy() for array in arrays]
        for uniform in grid:
            engine.redraw(only_this, np.full(corpus.token_count, uniform, np.float32))
            drawn.append(counts.assignments[token])
            for array, original in zip(arrays, originals, strict=True):
                array[:] = original
        expected = conditional(corpus, embeddings, settings, prior, assignments, token, frozen=True)
        np.testing.assert_allclose(np.bincount(drawn, minlength=topics) / len(grid), expected, atol=0.0011)


def test_the_maintained_factor_matches_a_fresh_one_after_100000_updates():
    corpus = planted(topics=5, documents=10, length=20)
    embeddings = embeddings_of(corpus, dimensions=8)
    prior, random = gaussian_prior(embeddings), np.random.default_rng(0)
    assignments = random.integers(3, size=corpus.token_count)

    def fresh():
        return Gaussians.fit(Counts.of(corpus, assignments, 3).by_word[:, :3], embeddings, prior)

    kept = fresh()
    for token, topic in random.integers([corpus.token_count, 3], size=(50_000, 2)).tolist():
        vector = embeddings.vectors[corpus.token_word[token]]
        exact.move_vector(kept.sizes, kept.means, kept.factors, int(assignments[token]), vector, -1)
        exact.move_vector(kept.sizes, kept.means, kept.factors, topic, vector, 1)
        assignments[token] = topic
    np.testing.assert_array_equal(kept.sizes, fresh().sizes)
    np.testing.assert_allclose(kept.means, fresh().means, atol=1e-9)
    np.testing.assert_allclose(kept.factors, fresh().factors, atol=1e-8)


def test_an_exact_sweep_keeps_its_gaussians_right():
    corpus, embeddings, settings, prior, assignments = situation("adap", (), True, 3)
    engine = engine_at(ExactEngine, corpus, embeddings, settings, prior, assignments)
    engine.redraw(0, corpus.token_count, np.random.default_rng(0))
    kept = engine.gaussians
    engine.refresh()
    assert (engine.counts.assignments != assignments).any()
    np.testing.assert_allclose(kept.factors, engine.gaussians.factors, atol=1e-9)


@pytest.mark.parametrize("model", ["disc", "adap"])
def test_a_fast_sweep_is_its_tokens_one_by_one(model):
    """The kernel caches weights as it goes; starting afresh at every token must not change a draw."""
    corpus, embeddings, settings, prior, assignments = situation(model, ("en", "es"), True, 11)
    settings = replace(settings, word_prior=0.05)
    whole, stepped = (engine_at(FastEngine, corpus, embeddings, settings, prior, assignments) for _ in "ab")
    uniforms = np.random.default_rng(0).random(corpus.token_count, np.float32)
    whole.redraw(corpus.passage_offsets, uniforms)
    for token, passage in enumerate(corpus.token_passage):
        stepped.redraw(np.array([token] * (passage + 1) + [token + 1]), uniforms)
    np.testing.assert_array_equal(whole.counts.assignments, stepped.counts.assignments)
