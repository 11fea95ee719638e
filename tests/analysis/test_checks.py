"""The settling hint and the overlap with a mixture of the vectors."""

from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.analysis.topics.run_diagnostics import SIMILAR_WORDS, mixture_overlap, settling_hint
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.trace import Snapshot
from tests.support import embeddings_of, planted, planted_embeddings, with_fitted


def trace(sweeps, npmi=lambda sweep: 0.2, first_size=lambda sweep: 500):
    return [
        Snapshot(sweep, npmi(sweep), 1, 1, 1, np.array([first_size(sweep), 1000 - first_size(sweep)]), None)
        for sweep in range(sweeps + 1)
    ]


@pytest.mark.parametrize(
    ("history", "settled", "words"),
    [
        ([], False, "too early"),
        (trace(39), False, "too early"),
        (trace(100, npmi=lambda sweep: min(sweep, 40) / 100), True, "looks settled"),
        (trace(100, npmi=lambda sweep: sweep / 500), False, "coherence changed by +0.050"),
        (trace(100, first_size=lambda sweep: 300 + 4 * sweep), False, "topic sizes by 10.0%"),
        (trace(100, npmi=lambda sweep: np.nan), True, "topic sizes changed by 0.0%"),
    ],
)
def test_the_hint_follows_the_trace(history, settled, words):
    found, sentence = settling_hint(history)
    assert found == settled
    assert words in sentence


@pytest.fixture(scope="module")
def result():
    corpus = planted()
    return start_fit(prepare_fit(corpus, Settings(topics=4, sweeps=80), planted_embeddings(corpus))).run()


def test_a_run_on_planted_topics_settles(result):
    assert settling_hint(result.fitted.trace)[0]


def test_only_topics_that_the_vectors_alone_give_are_flagged(result):
    assert (mixture_overlap(result) >= SIMILAR_WORDS).all()
    unrelated = with_fitted(result, embeddings=embeddings_of(result.corpus, dimensions=2))
    assert mixture_overlap(unrelated).mean() < 0.6


def test_words_without_a_vector_are_in_no_cluster(result):
    has_vector = result.fitted.embeddings.has_vector.copy()
    has_vector[result.fitted.top_word_ids(3)[0]] = False
    partial = with_fitted(result, embeddings=replace(result.fitted.embeddings, has_vector=has_vector))
    assert mixture_overlap(partial)[0] == 0.7
    assert np.isnan(mixture_overlap(with_fitted(result, embeddings=None))).all()
