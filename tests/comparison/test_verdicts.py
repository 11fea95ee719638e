"""Each verdict agrees with the table and chart beside it, on generated results."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as draw

from mixlda_core.comparison import Grid, Lockstep, embedding_choice, model_differences, run_grid, topic_sweep
from mixlda_core.comparison.effect import embedding_effect
from mixlda_core.comparison.race import race_verdict
from mixlda_core.figures.comparisons import against_topics, race
from mixlda_core.gibbs.settings import Settings
from tests.comparison.test_answers import BASE, joined, runs_of
from tests.support import planted, planted_topic, planted_vectors, with_fitted

generated = settings(max_examples=15, deadline=None, derandomize=True, database=None)
TOPICS = (4, 6, 8, 12, 16)


def sweep_of(sound):
    others = dict.fromkeys(["diversity", "stability", "mean_alpha", "mean_beta", "mean_pi"], 0.5)
    parts = (
        runs_of("adap", BASE[:3], topics=topics).assign(sound_topics=counts, holding_topics=counts, **others)
        for topics, counts in zip(TOPICS, sound, strict=True)
    )
    return topic_sweep(joined(*parts))


def test_a_dip_is_not_suggested_and_each_number_has_its_own_average():
    answer = sweep_of([2, 4, 1, 4, 3])
    assert answer.table["suggested"].tolist() == [False, True, False, False, False]
    assert sweep_of([2, [4, 4, 3], 4, 1, 1]).sentence == (
        "For ADAP, try 6 to 8 topics: on average, 3.7 of 6 and 4.0 of 8 hold in unseen texts and are distinct and "
        "stable. No number tried gives more."
    )


@generated
@given(draw.lists(draw.lists(draw.integers(1, 4), min_size=3, max_size=3), min_size=5, max_size=5))
def test_the_suggestion_quotes_the_points_in_its_charts_shade(sound):
    answer = sweep_of(sound)
    chart = against_topics(answer.table, "sound_topics", "Sound topics")
    points, (shade,) = dict(zip(chart["data"][0]["x"], chart["data"][0]["y"], strict=True)), chart["layout"]["shapes"]
    shaded = {topics: mean for topics, mean in points.items() if shade["x0"] < topics < shade["x1"]}
    quoted = {int(topics): float(mean) for mean, topics in re.findall(r"(\d+\.\d) of (\d+)", answer.sentence)}
    peak = max(points, key=points.get)
    assert quoted == pytest.approx({**shaded, peak: points[peak]}, abs=0.05)
    assert list(shaded) == answer.table["topics"][answer.table["suggested"]].tolist()
    assert ("No number tried gives more" in answer.sentence) == (peak in shaded)
    assert ("not tried" in answer.sentence) == (peak == TOPICS[-1])


@generated
@given(draw.integers(0, 10**6))
def test_an_interval_leaves_out_zero_exactly_when_the_verdict_names_a_winner(seed):
    random = np.random.default_rng(seed)
    others = [
        runs_of(model, BASE + random.normal(random.normal(0, 0.015), 0.01, 5), topics=topics)
        for model in ("adap", "gaus", "smix")
        for topics in TOPICS
    ]
    table = model_differences(joined(*others, *(runs_of("disc", BASE, topics=k) for k in TOPICS))).table[: len(others)]
    assert ((table["difference_low"] > 0) == (table["verdict"] == "better than DISC")).all()
    assert ((table["difference_high"] < 0) == (table["verdict"] == "DISC is better")).all()


def test_a_verdict_names_the_dimensions_that_were_used_and_the_setting_it_is_about():
    corpus = planted(4, documents=60)
    grid = Grid(
        settings=Settings(preset="random", sweeps=3), models=("adap",), topics=(4, 5), dimensions=(50, 300), seeds=3
    )
    runs = run_grid(corpus, grid, {"auto": planted_vectors(corpus, 16)}).runs
    answer = embedding_choice(runs)
    assert answer.sentence.startswith("Only auto with 16 dimensions was tried.")
    assert set(answer.table["dimensions_kept"]) == {16}
    runs = joined(*(runs_of("adap", BASE + k, embeddings=name, topics=k) for k in (4, 5) for name in "ab"))
    assert embedding_choice(runs).sentence.startswith("For ADAP (with 4 topics), a with 24 dimensions")


@pytest.fixture(scope="module")
def raced():
    corpus = planted(4, documents=60, length=15, words=60)
    lockstep = Lockstep(corpus, Settings(preset="random", topics=4, sweeps=60, dimensions=4), planted_vectors(corpus))
    for _ in range(40):
        lockstep.step()
    return lockstep.result()


def test_the_curves_end_at_the_tables_scores(raced):
    ends = [trace["y"][-1] for trace in race(raced.curves, 60, "")["data"]]
    assert ends == pytest.approx(raced.scores["npmi"].tolist(), abs=1e-5)
    verdict = race_verdict(raced, None)
    assert verdict.startswith("Stopped after sweep 40 of 60") and "tie" not in verdict and "ahead" not in verdict


def test_embeddings_have_most_say_over_rare_words_and_draw_them_to_their_kind(raced):
    adap, disc = raced.results["adap"], raced.results["disc"]
    effect = embedding_effect(adap, disc)
    assert effect.by_uses["say"].is_monotonic_decreasing and effect.by_uses["words"].sum() == len(
        adap.fitted.word_counts
    )
    drawn = [
        planted_topic(word) == pd.Series(map(planted_topic, top)).mode()[0]
        for words, top in zip(effect.by_topic["drawn"], adap.top_words(), strict=True)
        for word in words.split()
    ]
    assert len(drawn) > 8 and np.mean(drawn) > 0.9
    same = embedding_effect(adap, with_fitted(adap, settings=disc.settings))
    assert same.shared == 1 and not same.by_topic[["drawn", "only_adap", "only_disc"]].any(axis=None)
