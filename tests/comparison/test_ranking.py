"""A lead or a tie is judged by the spread over seeds: controls with nothing to find, and with something."""

from dataclasses import replace

import numpy as np
import pytest

from mixlda_core.comparison import Grid, model_differences, model_ranking, run_grid
from mixlda_core.gibbs.settings import Settings
from mixlda_core.support.errors import InputError
from tests.comparison.test_answers import BASE, WOBBLE, joined, runs_of
from tests.support import planted


def test_a_wide_gap_is_never_a_tie_however_the_seeds_vary():
    for noise in (0, 1, 100, 1000):
        runs = joined(runs_of("adap", -0.496 + noise * WOBBLE), runs_of("disc", np.full(5, -0.818)))
        answer = model_ranking(runs)
        assert answer.table["verdict"].tolist() == ["ahead" if noise < 1000 else "undecided"]
        assert "tie" not in answer.sentence
    assert "vary too much to call that a tie for ADAP" in model_differences(runs).sentence


def test_the_sentence_says_when_plain_lda_wins():
    runs = joined(runs_of("adap", BASE - 0.02 + WOBBLE), runs_of("disc", BASE), runs_of("smix", BASE - 0.001 - WOBBLE))
    assert model_ranking(runs).sentence == (
        "By NPMI over 5 seeds, plain LDA (DISC) scores highest, at 0.230. It ties with SMIX at 0.229; "
        "it is clearly ahead of ADAP at 0.210."
    )


def test_adap_is_set_against_plain_lda_whoever_leads():
    runs = joined(runs_of("adap", BASE - 0.02 + WOBBLE), runs_of("disc", BASE), runs_of("smix", BASE + 0.1))
    assert model_ranking(runs).sentence.endswith("Below it, plain LDA (DISC) is clearly ahead of ADAP (+0.020).")


def test_equal_models_seldom_have_a_winner():
    random = np.random.default_rng(0)
    deals = (
        joined(*(runs_of(model, BASE + random.normal(0, 0.005, 5)) for model in ("adap", "disc", "gaus", "smix")))
        for _ in range(100)
    )
    assert sum("ahead" in set(model_ranking(runs).table["verdict"]) for runs in deals) <= 8


def test_too_few_seeds_rank_nothing_and_several_settings_are_refused():
    assert "Nothing was ranked" in model_ranking(joined(runs_of("adap", BASE[:2]), runs_of("disc", BASE[:2]))).sentence
    with pytest.raises(InputError, match="one number of topics"):
        model_ranking(joined(runs_of("adap", BASE), runs_of("adap", BASE, topics=5)))


def test_the_same_model_twice_ties_and_one_sweep_loses():
    settings = Settings(preset="guided", topics=4, sweeps=30, embeddings="corpus", dimensions=4)

    def runs(name, **changes):
        grid = Grid(settings=replace(settings, **changes), models=("disc",))
        found = run_grid(planted(), grid, {"corpus": None}, reference=planted(documents=200, seed=9), jobs=1).runs
        return found.assign(model=name, seed=range(5))

    table = model_ranking(joined(runs("one"), runs("twin", seed=100), runs("begun", preset="random", sweeps=1))).table
    assert table["verdict"].tolist() == ["tie", "ahead", "ahead"]
    assert table["against"][1:].tolist() == ["begun", "begun"]
