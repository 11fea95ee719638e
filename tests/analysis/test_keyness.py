"""Key words count works and not tokens, and a word's companions are more than chance or one work's habit."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mixlda_core import InputError, Settings, companions, compare_groups, fit, word_differences
from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.group_query import Query, ask_groups
from mixlda_core.analysis.groups.regression import Regression, Sample, Term
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.words import keyness
from mixlda_core.export import keyness as keyness_wording
from tests.analysis.test_word_evidence import letters
from tests.support import corpus_of, with_columns, with_fitted

WORKS = 40
CHAPTERS = 2
WORK = np.arange(WORKS * CHAPTERS) // CHAPTERS


def model_of(texts, **options):
    result = fit(corpus_of(*texts, **options), Settings(model="disc", preset="random", topics=2, sweeps=1))
    return with_columns(result, work=lambda number: number // CHAPTERS)


@cache
def chapters():
    """Each work has its own liking for each of 100 words, so that its uses of a word are far from independent."""
    random = np.random.default_rng(0)
    liking = random.gamma(0.7, 1, (WORKS, 100)) / np.arange(5, 105)
    words = np.array([f"w{number}" for number in range(100)])
    return [" ".join(random.choice(words, random.integers(150, 600), p=each / each.sum())) for each in liking[WORK]]


@pytest.mark.parametrize("size", [20, 10, 5])
def test_random_groups_of_works_seldom_have_any_key_word(size):
    scope = Scope.of(model_of(chapters()))
    random = np.random.default_rng(size)
    found = []
    for _ in range(30):
        groups = Grouping.of("deal", "AB", (random.permutation(WORKS) < size)[WORK].astype(int))
        differences = keyness.word_keyness(scope, groups, pair=("B", "A")).differences
        assert differences.tests == 100
        found.append((differences.q < 0.05).any())
    assert np.mean(found) <= 0.07


@pytest.mark.parametrize("size", [20, 5])
def test_a_planted_word_is_found_and_one_works_favourite_is_not(size):
    random = np.random.default_rng(1)
    texts = [
        text + " planted" * random.poisson(len(text) * (0.01 if work < size else 0.001)) + " pet" * (1 if work else 200)
        for text, work in zip(chapters(), WORK, strict=True)
    ]
    result = with_columns(model_of(texts), side=lambda number: "AB"[int(WORK[number] >= size)])
    table = word_differences(result, "side").query("group == 'A'")
    assert table.query("q < 0.05 and difference > 0")["word"].tolist() == [table["word"].iloc[0]] == ["planted"]
    pet = table.set_index("word").loc["pet"]
    assert pet["rate"] > 3 * pet["other_rate"] and pet["p"] > 0.2


def test_a_key_word_has_the_figures_that_it_has_when_typed_however_many_are_tested_at_once(monkeypatch):
    monkeypatch.setattr(keyness, "_RATES_AT_ONCE", 120 * 7)
    table = word_differences(replace(letters()), "sex", adjust="date").set_index(["group", "word"])
    typed = compare_groups(letters(), "sex", adjust="date", words=["sea3", "kiss"]).set_index(["group", "word"])
    columns = ["rate", "other_rate", "difference", "low", "high"]
    assert ((table.loc[typed.index, "p"] < 0.05) == (typed["p"] < 0.05)).all()
    np.testing.assert_allclose(table.loc[typed.index, columns], typed[columns], rtol=1e-4)
    assert len(table) == 2 * 31


def test_saying_more_of_a_topic_is_not_wording_it_differently():
    assert (word_differences(letters(), "sex").query("word == 'sea3'")["q"] < 0.05).all()
    within = word_differences(letters(), "sex", topic=1)
    assert set(within["word"]) == {"kiss", *(f"love{number}" for number in range(10))} and (within["q"] > 0.05).all()


def test_a_change_of_wording_within_a_topic_is_found():
    """“Kiss” keeps its rate while the rest of its topic falls."""
    table = word_differences(letters(), "date", cut=[1730], topic=1)
    late = table[table["group"] == table["group"].iloc[-1]].iloc[0]
    assert late["word"] == "kiss" and late["q"] < 0.05 and late["topic"] == 1


def test_a_topic_that_a_group_never_dwells_on_has_no_wording_there():
    counts = letters().fitted.passage_counts.copy()
    counts[np.arange(120) // 3 % 2 == 0, 1] = 0
    with pytest.raises(InputError, match="No document in M has passages"):
        word_differences(with_fitted(letters(), passage_counts=counts), "sex", topic=2)


def test_companions_are_counted_on_either_side_and_one_works_habit_is_none():
    random = np.random.default_rng(2)
    words = [f"w{number}" for number in range(200)]

    def text(work):
        filler = [" ".join(random.choice(words, 40)) for _ in range(4)]
        habit = " habit" * 4 if work == 0 else ""
        return f"{filler[0]} bright flame{habit} {filler[1]} flame w1 dies {filler[2]} flame {filler[3]} flame"

    result = model_of(["dies " + text(work) for work in WORK])
    table = companions(result, "flame").set_index("word")
    assert set(table.index) == {"bright", "dies", "w1"}
    assert table.loc["bright", ["before", "after", "units"]].tolist() == [80, 0, WORKS]
    assert table.loc["dies", ["before", "after"]].tolist() == [0, 80]
    assert "bright" not in companions(result, "bright flame")["word"].tolist()
    assert np.mean([len(companions(result, word)) > 0 for word in words[100:140]]) <= 0.07


@pytest.mark.parametrize("size", [12, 8])
def test_two_dozen_long_works_can_show_one_word_among_thousands(size):
    random = np.random.default_rng(size)
    tokens = random.integers(30_000, 300_000, 24).astype(float)
    liking = 3e-4 * random.gamma(9, 1 / 9, (24, 1000))
    liking[:size, 0] *= 6
    sample = Sample(np.arange(24))
    regression = Regression(sample, random.poisson(liking * tokens[:, None]) / tokens[:, None], tokens)
    (found,) = regression.test([Term(sample, (np.arange(24) < size) * 1.0)], is_screening=True)
    assert np.flatnonzero(3000 * found.p < 0.05).tolist() == [0]


def test_the_caption_and_the_methods_name_the_ranks_only_where_they_may_lower_a_p():
    plain = Scope.of(letters())
    for scope in (plain, ask_groups(letters(), "sex", Query(adjust="date"), ())[0]):
        found = keyness.word_keyness(scope, ask_groups(letters(), "sex", Query(), ())[1])
        for text in (keyness_wording.caption(found), " ".join(keyness_wording.methods(found))):
            assert "bootstrap" in text
            assert ("rank-sum" in text) == (scope is plain)
