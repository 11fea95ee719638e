"""Consensus topics."""

from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.analysis.topics.matching import kept_words
from mixlda_core.comparison import Grid, run_grid
from mixlda_core.fitting import prepare_fit, resume_fit, start_fit
from mixlda_core.fitting.consensus import recurring_topics
from mixlda_core.fitting.launch import derived_seeds
from mixlda_core.gibbs.settings import MAX_CONSENSUS_RUNS, MAX_SEED, Settings
from mixlda_core.support.errors import InputError
from tests.support import corpus_of, planted, planted_embeddings, recovered

CORPUS = planted(10, documents=150, length=20, words=20, sparseness=0.15)
SINGLE = Settings(model="disc", preset="random", topics=10, sweeps=30)
CONSENSUS = replace(SINGLE, consensus_runs=12)


def test_two_consensus_models_agree_where_single_runs_do_not():
    singles, models = (
        [start_fit(prepare_fit(CORPUS, replace(settings, seed=seed))).run() for seed in (0, 1)]
        for settings in (SINGLE, CONSENSUS)
    )
    apart, together = (kept_words(a.top_words(), b.top_words()).mean() for a, b in (singles, models))
    assert apart < 0.8 <= together
    assert min(map(mean_npmi, models)) > max(map(mean_npmi, singles))
    assert set(recovered(models[0], count=3)) == set(range(10))


def test_a_topic_that_came_once_is_left_out():
    pooled = np.eye(3, dtype=np.float32)[[2, 0, 0, 0, 1, 1]]
    weights = recurring_topics(pooled @ pooled.T, np.ones(6, np.float32), 2)
    assert weights.T @ pooled == pytest.approx(np.eye(3)[:2])


def test_a_consensus_is_the_same_with_any_jobs_and_resumes_like_any_run():
    settings = replace(CONSENSUS, model="adap", consensus_runs=3)
    embeddings = planted_embeddings(CORPUS)
    whole = start_fit(prepare_fit(CORPUS, settings, embeddings), jobs=1).run()
    sampler = start_fit(prepare_fit(CORPUS, settings, embeddings), jobs=2)
    for _ in range(13):
        sampler.step()
    resumed = resume_fit(sampler.result(), 17).run()
    assert resumed.settings == whole.settings and whole.settings.consensus_runs == 3
    assert np.array_equal(resumed.fitted.word_counts, whole.fitted.word_counts)


def test_a_consensus_bears_empty_topics_and_passages():
    corpus = corpus_of("a b c d e f", "", "a b c d e f")
    result = start_fit(prepare_fit(corpus, replace(CONSENSUS, topics=6, passage_prior=0.0001))).run()
    assert np.isfinite(result.fitted.passage_prior).all()
    assert result.fitted.word_counts.sum() == pytest.approx(12)


def test_a_grid_can_compare_consensus_models():
    grids = (Grid(settings=settings, models=("disc",), seeds=2) for settings in (SINGLE, CONSENSUS))
    single, consensus = (run_grid(CORPUS, grid, {}, reference=CORPUS).runs["stability"][0] for grid in grids)
    assert consensus > single + 0.1


def test_derived_seeds_are_disjoint():
    seeds = [*range(200), MAX_SEED]
    derived = [each for seed in seeds for each in derived_seeds(seed, 0, 2 * MAX_CONSENSUS_RUNS)]
    assert len({*derived, *seeds}) == len(derived) + len(seeds)
    assert 0 <= min(derived) <= max(derived) <= MAX_SEED


def test_too_large_a_consensus_is_refused():
    with pytest.raises(InputError, match="42 runs at most"):
        start_fit(prepare_fit(CORPUS, replace(SINGLE, topics=190, consensus_runs=50)))
