"""Every measure of coherence prefers a finished model to an unfinished one, and real topics to shuffled words."""

from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.comparison.split import split_corpus
from mixlda_core.corpus import load_corpus
from mixlda_core.fitting import prepare_fit, resume_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference
from mixlda_core.measures.window_coherence import c_v, window_npmi
from tests.support import planted, with_fitted

SETTINGS = Settings(model="disc", preset="random", topics=15)
every_measure = pytest.mark.parametrize("measure", [Reference.npmi, window_npmi, c_v])


@pytest.fixture(scope="module")
def split():
    return split_corpus(load_corpus("sample:sotu-small"), 0)


@pytest.fixture(scope="module")
def held_out(split):
    return Reference(split.held_out)


@pytest.fixture(scope="module")
def finished(split, held_out):
    return start_fit(prepare_fit(split.training, SETTINGS), reference=held_out).run()


@every_measure
def test_a_finished_model_beats_one_sweep_from_a_random_start(measure, split, held_out, finished):
    begun = start_fit(prepare_fit(split.training, replace(SETTINGS, sweeps=1))).run()
    assert measure(held_out, finished.top_words()).mean() > measure(held_out, begun.top_words()).mean() + 0.04


@every_measure
def test_real_topics_beat_their_own_words_shuffled(measure, held_out, finished):
    shuffled = np.random.default_rng(0).permutation(np.ravel(finished.top_words())).reshape(-1, 10)
    assert measure(held_out, finished.top_words()).mean() > measure(held_out, shuffled).mean() + 0.04


@pytest.mark.parametrize("measure", [Reference.npmi, c_v])
def test_real_topics_beat_rare_words_drawn_at_random(measure, split, held_out, finished):
    by_frequency = np.array(split.training.vocabulary)[np.argsort(-split.training.word_frequencies)]
    rare = np.random.default_rng(0).choice(by_frequency[300:900], (15, 10), replace=False)
    assert measure(held_out, finished.top_words()).mean() > measure(held_out, rare).mean() + 0.04


def test_the_live_curve_rises(finished):
    curve = [snapshot.npmi for snapshot in finished.fitted.trace]
    assert max(curve[:2]) + 0.04 < min(curve[-20:])


def test_a_run_that_goes_on_rescores_the_curve_that_it_was_saved_with():
    result = start_fit(prepare_fit(planted(), replace(SETTINGS, topics=4, sweeps=5))).run()
    checkpoint = result.fitted.checkpoint
    saved = replace(checkpoint, trace=tuple(replace(snapshot, npmi=-1.0) for snapshot in checkpoint.trace))
    resumed = resume_fit(with_fitted(result, checkpoint=saved), 1)
    assert [snapshot.npmi for snapshot in resumed.history] == [snapshot.npmi for snapshot in checkpoint.trace]
