"""Whole runs: invariants, planted topics, seeds and awkward corpora."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, Settings, fit
from mixlda_core.analysis.topics.diagnostics import topic_measures
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.averaging import RecentAverage
from mixlda_core.gibbs.budget import estimate_seconds
from mixlda_core.gibbs.counts import Counts
from mixlda_core.gibbs.fast import fill_uniforms
from tests.support import corpus_of, embeddings_of, planted, planted_embeddings, recovered

MODELS = pytest.mark.parametrize("model", ["disc", "gaus", "smix", "adap"])
ENGINES = pytest.mark.parametrize("engine", ["fast", "exact"])
TEXTS = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=9).map(" ".join), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    TEXTS,
    st.builds(
        Settings,
        model=st.sampled_from(["disc", "gaus", "smix", "adap"]),
        engine=st.sampled_from(["fast", "exact"]),
        preset=st.sampled_from(["guided", "random", "paper"]),
        topics=st.integers(2, 4),
        seed=st.integers(0, 9),
    ),
)
def test_counts_always_follow_from_the_assignments(texts, chosen):
    corpus = corpus_of("a b c d a b c d", *texts)
    sampler = start_fit(prepare_fit(corpus, chosen, embeddings_of(corpus, missing=["b"])))
    for _ in range(4):
        sampler.step()
        fresh = Counts.of(corpus, sampler.counts.assignments, chosen.topics)
        for name in ("by_word", "by_language", "by_passage"):
            np.testing.assert_array_equal(getattr(sampler.counts, name), getattr(fresh, name))
    result = sampler.result()
    np.testing.assert_allclose(result.fitted.word_counts.sum(axis=1), corpus.word_frequencies, rtol=1e-5)
    np.testing.assert_allclose(result.fitted.passage_counts.sum(axis=1), corpus.passage_lengths, rtol=1e-5)


@MODELS
@pytest.mark.parametrize(("engine", "preset"), [("fast", "guided"), ("fast", "random"), ("exact", "random")])
@pytest.mark.parametrize("languages", [(), ("en", "es")])
def test_planted_topics_are_recovered(model, engine, preset, languages):
    corpus = planted(documents=100, languages=languages)
    chosen = Settings(model=model, engine=engine, preset=preset, topics=4, sweeps=40, refresh_every=2, seed=1)
    result = start_fit(prepare_fit(corpus, chosen, planted_embeddings(corpus))).run()
    assert set(recovered(result)) == {0, 1, 2, 3}
    assert recovered(result, len(corpus.languages) - 1) == recovered(result)


@ENGINES
def test_the_seed_decides_the_result(engine):
    corpus, chosen = planted(documents=30), Settings(engine=engine, topics=5, sweeps=6, embeddings="corpus")
    first, again, other = (fit(corpus, replace(chosen, seed=seed)) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.assignments, again.assignments)
    np.testing.assert_array_equal(first.passage_shares, again.passage_shares)
    assert (first.assignments != other.assignments).any()


def test_all_four_models_share_a_random_start():
    corpus = planted(documents=10)
    starts = [
        start_fit(prepare_fit(corpus, Settings(model=model, preset="random", topics=3), embeddings_of(corpus)))
        for model in ("disc", "gaus", "smix", "adap")
    ]
    assert len({each.counts.assignments.tobytes() for each in starts}) == 1


def test_a_language_that_shares_no_passage_leaves_the_other_alone():
    texts, chosen = ["a b a c", "c d d b", "a a d"], Settings(model="disc", preset="random", topics=2, sweeps=9)
    alone = fit(corpus_of(*texts), chosen)
    paired = fit(corpus_of(*((text, "") for text in texts), ("", "x y x"), languages=("en", "es")), chosen)
    np.testing.assert_array_equal(paired.assignments[: alone.corpus.token_count], alone.assignments)


def awkward(case):
    words = [f"w{number}" for number in range(250)]
    if case == "identical vectors":
        corpus = corpus_of("a b c a", "c d d b")
        return corpus, embeddings_of(corpus, vectors=np.full((4, 3), 0.5)), 3
    if case == "fewer words than dimensions":
        corpus = corpus_of("a b c a", "c a b b")
        return corpus, embeddings_of(corpus, dimensions=20), 2
    if case == "one-token passages":
        corpus = corpus_of(*"abcabcdd", "")
        return corpus, embeddings_of(corpus), 3
    corpus = corpus_of(" ".join(words), " ".join(words[:150]))
    return corpus, embeddings_of(corpus), 200


@MODELS
@ENGINES
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("preset", ["guided", "paper"])
@pytest.mark.parametrize(
    "case", ["identical vectors", "fewer words than dimensions", "one-token passages", "200 topics, many empty"]
)
def test_awkward_corpora_give_no_nan(case, preset, engine, model):
    corpus, embeddings, topics = awkward(case)
    chosen = Settings(model=model, engine=engine, preset=preset, topics=topics, sweeps=4)
    sampler = start_fit(prepare_fit(corpus, chosen, embeddings))
    result = sampler.run()
    if engine == "exact":
        weights = [sampler.engine.redraw(0, 1, np.random.default_rng(0))]
    else:
        weights = [sampler.engine._cont, sampler.engine._left_out, sampler.engine._betas]
    measures = topic_measures(result)[["exclusivity", "embedding_weight"]].to_numpy()
    shares = result.passage_shares[corpus.passage_lengths > 0]
    for values in (*weights, measures, shares, result.word_probabilities, result.fitted.trace[-1].mean_weight):
        assert np.isfinite(values).all()
    if topics == 200:
        assert (result.fitted.trace[-1].sizes == 0).any()


def test_more_topics_than_the_corpus_can_bear_names_the_most():
    with pytest.raises(InputError, match="Ask for 3 topics or fewer"):
        fit(corpus_of("a b c a b c"), Settings(topics=4))


@pytest.mark.parametrize("wrong", [{"topics": 10**9}, {"sweeps": 0}, {"model": "lsa"}, {"word_prior": float("nan")}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong)).replace("_", " ")):
        Settings(**wrong)


def test_the_average_covers_the_last_quarter_to_third_of_the_sweeps():
    average = RecentAverage(1000)
    for number in range(1, 1000):
        average.add(np.array([number]), number)
        window = 2 * (number - average.mean(number)[0]) + 1
        assert number / 4 - 0.01 <= window <= number / 3 + 2


def test_uniform_numbers_are_even_independent_and_below_one():
    uniforms = np.empty(200_002, np.float32)
    fill_uniforms(np.append(np.random.PCG64(0).random_raw(100_000), np.uint64(2**64 - 1)), uniforms)
    assert 0.999 < uniforms[-1] < 1
    pairs = np.histogram2d(uniforms[::2], uniforms[1::2], 5, [(0, 1), (0, 1)])[0]
    np.testing.assert_allclose(pairs, 4000, rtol=0.06)


def test_the_time_estimate_grows_with_the_exact_engine_and_with_consensus_runs():
    corpus, chosen = planted(), Settings(sweeps=10_000)
    single = estimate_seconds(corpus, chosen)
    assert estimate_seconds(corpus, replace(chosen, engine="exact")) > 50 * single
    assert estimate_seconds(corpus, replace(chosen, consensus_runs=24)) > 15 * single
