"""A large corpus's sweep in shards."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import gammaln

from mixlda_core import Settings, fit, resume
from mixlda_core.gibbs import shards
from mixlda_core.gibbs.counts import Counts
from mixlda_core.gibbs.engines import FastEngine
from mixlda_core.support import threads
from tests.support import corpus_of, planted

SETTINGS = Settings(topics=5, embeddings="corpus", sweeps=12)


@pytest.fixture
def sharded(monkeypatch):
    monkeypatch.setattr(shards, "FEWEST_SHARDED_TOKENS", 0)


def chain(corpus, topics=5):
    counts = Counts.of(corpus, np.random.default_rng(0).integers(topics, size=corpus.token_count), topics)
    prior = np.random.default_rng(1).uniform(0.1, 0.5, (corpus.passage_count, topics)).astype(np.float32)
    return FastEngine(corpus, Settings(model="disc", topics=topics, word_prior=0.1), None, counts, prior), prior


@pytest.mark.parametrize(
    "corpus",
    [planted(), planted(languages=("en", "es")), corpus_of("a b c " * 40), corpus_of("", "a b " * 90, "", "b c", "")],
    ids=["plain", "paired", "one passage", "lopsided"],
)
def test_the_counts_are_those_of_the_assignments_after_every_sweep(sharded, corpus):
    engine, _ = chain(corpus)
    start = engine.counts.assignments.copy()
    ever_moved = np.zeros(len(start), bool)
    for number in range(1, 30):
        engine.sweep(np.random.default_rng(number), number)
        ever_moved |= engine.counts.assignments != start
        fresh = Counts.of(corpus, engine.counts.assignments, 5)
        for table in ("by_word", "by_language", "by_passage"):
            np.testing.assert_array_equal(getattr(engine.counts, table), getattr(fresh, table))
    assert all(part.any() for part in np.array_split(ever_moved, 8))


def test_shards_settle_where_the_whole_does(monkeypatch):
    """The measure is LDA's log joint probability for a token, which the random start lacks about one of."""
    corpus = planted(topics=5, documents=400, length=40)

    def log_joint(engine, prior):
        words, passages = engine.counts.by_word[:, :5], engine.counts.by_passage[:, :5]
        sizes = gammaln(words.sum(axis=0) + 0.1 * len(words)).sum()
        return (gammaln(words + 0.1).sum() - sizes + gammaln(passages + prior).sum()) / corpus.token_count

    def settled(engine, prior):
        values = []
        for number in range(1, 301):
            engine.sweep(np.random.default_rng(number), number)
            values += [log_joint(engine, prior)] * (number > 200)
        return np.mean(values)

    whole = settled(*chain(corpus))
    monkeypatch.setattr(shards, "FEWEST_SHARDED_TOKENS", 0)
    assert whole - log_joint(*chain(corpus)) > 1
    assert settled(*chain(corpus)) == pytest.approx(whole, abs=0.01)


def test_the_result_depends_on_neither_the_cores_nor_a_pause(sharded, monkeypatch):
    corpus, draws = planted(topics=5, documents=200), []
    for cores in (1, 2, 4):
        monkeypatch.setattr(threads, "core_count", lambda cores=cores: cores)
        draws.append(fit(corpus, SETTINGS).fitted.assignments)
    draws.append(resume(fit(corpus, replace(SETTINGS, sweeps=5)), 7).fitted.assignments)
    for draw in draws[1:]:
        np.testing.assert_array_equal(draw, draws[0])
    monkeypatch.setattr(shards, "FEWEST_SHARDED_TOKENS", 10**9)
    assert (fit(corpus, SETTINGS).fitted.assignments != draws[0]).any()


def test_a_random_start_is_swept_whole(monkeypatch):
    corpus, settings = planted(), replace(SETTINGS, preset="paper")
    whole = fit(corpus, settings).fitted.assignments
    monkeypatch.setattr(shards, "FEWEST_SHARDED_TOKENS", 0)
    np.testing.assert_array_equal(fit(corpus, settings).fitted.assignments, whole)
