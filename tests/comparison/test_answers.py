"""The tests, verdicts and suggestions drawn from a grid's runs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mixlda_core.comparison import (
    Grid,
    embedding_choice,
    learning_curve,
    model_differences,
    run_grid,
    topic_sweep,
)
from mixlda_core.comparison.paired import holm, paired_test
from mixlda_core.comparison.plan import Cell
from mixlda_core.comparison.trials import Trials
from mixlda_core.gibbs.settings import Settings
from mixlda_core.support.errors import InputError
from tests.support import planted, planted_vectors

BASE = np.array([0.10, 0.30, 0.20, 0.40, 0.15])
WOBBLE = np.array([0.002, -0.001, 0.0, 0.001, -0.002])


def runs_of(model, scores, size=1.0, embeddings="english", topics=20):
    vectors = (
        {"embeddings": "", "dimensions": None} if model == "disc" else {"embeddings": embeddings, "dimensions": 24}
    )
    setting = {"model": model, "topics": topics, "size": size, "passages": 1000 * size, **vectors}
    table = pd.DataFrame({**setting, "seed": range(len(scores)), "npmi": scores, "retrieval": np.nan})
    return table.astype({"dimensions": "Int64"})


def joined(*tables):
    return pd.concat(tables, ignore_index=True)


def test_the_paired_test_equals_scipys():
    first, second = np.random.default_rng(0).normal(size=(2, 7))
    ours, theirs = paired_test(np.append(first - second, np.nan)), stats.ttest_rel(first, second)
    assert ours == pytest.approx((7, np.mean(first - second), *theirs.confidence_interval(), theirs.pvalue))


def test_holms_correction_by_hand():
    corrected = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    assert corrected == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)


def test_the_verdict_pairs_by_seed_and_says_when_disc_wins():
    runs = joined(
        runs_of("adap", BASE + 0.02 + WOBBLE)[::-1],
        runs_of("disc", BASE),
        runs_of("gaus", BASE - 0.05 + WOBBLE),
        runs_of("smix", BASE + 0.001 + WOBBLE),
    )
    answer = model_differences(runs)
    assert answer.table["verdict"].tolist() == [
        "better than DISC",
        "",
        "DISC is better",
        "no clear difference",
    ]
    assert answer.table.loc[1, ["mean", "lowest", "highest"]].tolist() == pytest.approx([0.23, 0.1, 0.4])
    assert answer.sentence == (
        "By NPMI over 5 seeds, ADAP (+0.020) is better than DISC here; there is no clear difference between "
        "DISC and SMIX (+0.001); DISC is better here than GAUS (-0.050)."
    )


def test_a_narrow_win_does_not_survive_the_correction():
    narrow = joined(runs_of("disc", BASE), runs_of("adap", BASE + 0.0022 + WOBBLE))
    assert "ADAP (+0.002) is better" in model_differences(narrow).sentence
    assert "better" not in model_differences(joined(narrow, runs_of("smix", BASE))).sentence


@pytest.mark.parametrize(
    ("runs", "measure", "words"),
    [
        (joined(runs_of("adap", BASE[:2] + 1), runs_of("disc", BASE[:2])), "npmi", "Too few seeds"),
        (joined(runs_of("adap", BASE), runs_of("gaus", BASE)), "npmi", "takes DISC and"),
        (runs_of("disc", BASE), "npmi", "takes DISC and"),
        (joined(runs_of("adap", BASE), runs_of("disc", BASE)), "retrieval", "No run has a score"),
        (joined(runs_of("adap", BASE), runs_of("disc", BASE)), "npmi", "no clear difference"),
    ],
)
def test_no_winner_is_named_without_evidence(runs, measure, words):
    assert words in model_differences(runs, measure).sentence
    assert words in learning_curve(runs, measure).sentence
    assert "highest" not in embedding_choice(runs, measure).sentence


def test_an_unknown_measure_is_refused():
    with pytest.raises(InputError, match="no measure 'perplexity'"):
        model_differences(runs_of("disc", BASE), "perplexity")


def test_the_learning_curve_says_where_adap_helps():
    runs = joined(
        *(runs_of("disc", BASE + size, size) for size in (1.0, 0.25)),
        *(runs_of("adap", BASE + size + lead + WOBBLE, size) for size, lead in ((1.0, 0), (0.25, 0.05))),
    )
    assert learning_curve(runs).sentence == (
        "By NPMI, ADAP is better than DISC at 250 passages; "
        "there is no clear difference between ADAP and DISC at 1,000 passages."
    )
    assert "ADAP is better than DISC in 1 of 2 settings" in model_differences(runs).sentence


def test_the_best_embeddings_are_named_with_their_rivals():
    runs = joined(runs_of("adap", BASE - 0.1, embeddings="poor"), runs_of("adap", BASE + 0.001 + WOBBLE))
    assert embedding_choice(runs).sentence.endswith("(NPMI 0.231); it is clearly ahead of the rest.")
    answer = embedding_choice(joined(runs, runs_of("adap", BASE, embeddings="corpus")))
    assert answer.table["embeddings"].tolist() == ["english", "corpus", "poor"]
    assert answer.sentence.endswith("no clear difference from corpus with 24 dimensions.")


def test_a_model_against_itself_gives_no_clear_difference_in_about_19_of_20_trials():
    trials = Trials(planted(6, documents=60, length=15, words=15, sparseness=0.3), {}, None)
    settings = Settings(model="disc", preset="random", topics=6, sweeps=6)
    seeds = np.arange(360).reshape(60, 6)
    scores = np.array(
        [
            [trials.run(Cell(replace(settings, seed=seed), split, 0.25, 1)).scores["npmi"] for seed in row]
            for split, row in enumerate(seeds)
        ]
    )
    # A trial takes five splits, and on each of them two runs of DISC under different seeds.
    random, unclear = np.random.default_rng(0), []
    for _ in range(200):
        first, second = random.permuted(scores[random.choice(60, 5, replace=False)], axis=1).T[:2]
        sentence = model_differences(joined(runs_of("adap", first), runs_of("disc", second))).sentence
        unclear.append("no clear difference" in sentence)
    assert 0.91 <= np.mean(unclear) <= 0.99


@pytest.mark.parametrize(("true", "words"), [(4, 12), (6, 30), (9, 20)])
def test_the_suggested_range_holds_the_planted_number_of_topics(true, words):
    corpus = planted(true, documents=240, words=words)
    settings = Settings(preset="random", sweeps=60, dimensions=8)
    grid = Grid(settings=settings, models=("adap",), topics=(20, 2, 4, 6, 9, 14), seeds=3)
    answer = topic_sweep(run_grid(corpus, grid, {"auto": planted_vectors(corpus)}).runs)
    table = answer.table
    suggested = table["topics"][table["suggested"]].tolist()
    assert table.set_index("topics")["holding_topics"][true] > 0.8 * true
    assert true in suggested and not {2, 20} & set(suggested)
    assert f"try {suggested[0]} to {suggested[-1]} topics" in answer.sentence or len(suggested) == 1
    assert table["mean_alpha"].is_monotonic_decreasing and table["mean_pi"].between(0, 1).all()


def test_no_number_is_suggested_for_text_without_topics():
    corpus = planted(1, documents=60, words=400)
    grid = Grid(settings=Settings(preset="random", sweeps=20), models=("disc",), topics=(4, 8), seeds=3)
    answer = topic_sweep(run_grid(corpus, grid, {}).runs)
    assert not answer.table["suggested"].any() and not answer.table["holding_topics"].any()
    assert answer.sentence.startswith("No number of topics is suggested")
