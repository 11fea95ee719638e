"""Word rates and families of topics go through the same tests, bands, sentences and charts as topics do."""

import json

import numpy as np

from mixlda_core.analysis.groups.differences import Contrast, each_against_rest, groups_of
from mixlda_core.analysis.groups.measures import family_measure, rate_measure
from mixlda_core.analysis.groups.slopes import fit_slopes
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.groups.trends import calendar, trends_by, trends_table
from mixlda_core.export import claims
from mixlda_core.figures import groups as group_figures
from mixlda_core.figures import trends as trend_figures
from tests.plays import plays


def by_genre(scope):
    return Contrast(each_against_rest(scope, groups_of(scope, "genre")), 0)


def word_scope():
    """In comedies “kiss” has 30 uses in 10,000 tokens and elsewhere 10. “Steam” rises, and “the” is even."""
    play = np.arange(144) // 6
    rates = np.column_stack([np.where(play % 2, 10, 30), 2 * play, np.full(144, 500)])
    uses = np.random.default_rng(0).poisson(rates)
    return Scope.of(plays()).measuring(rate_measure("word", ["kiss", "steam", "the"], uses, np.full(144, 10_000)))


def test_a_words_difference_is_tested_by_work_and_told_in_its_own_units():
    by_genre(Scope.of(plays()))
    contrast = by_genre(word_scope())
    assert (contrast.q < 0.05).tolist() == [True, False, False] and contrast.units == [12, 12]
    said = claims.verdict(contrast)
    assert (
        said.startswith("1 of 3 words clearly sets") and "In uses per 10,000 words, Comedy has more of “kiss”" in said
    )
    assert contrast.table()["word"][0] == "kiss"
    assert 18 < group_figures.ranked_differences(contrast)["data"][0]["x"][0] < 22


def test_a_words_trend_has_bands_and_a_slope():
    scope = word_scope()
    lines = trends_by(scope, calendar(scope, "50 years"))
    assert (lines[0].low[:, 2] < 0.05).all() and (lines[0].high[:, 2] > 0.05).all()
    assert trends_table(scope.measure, lines)["word"].tolist() == ["kiss", "steam", "the"] * 2
    assert "%" not in json.dumps(trend_figures.over_time(scope, lines, [1], "50 years"))
    slopes = fit_slopes(scope)
    assert slopes.most_changed[0] == 1 and abs(slopes.slope.value[0, 1] - 0.0005) < 0.00003


def test_a_familys_difference_is_the_sum_of_its_topics():
    scope = Scope.of(plays())
    family = by_genre(scope.measuring(family_measure(plays(), ["first and third"], [[0, 2]])))
    np.testing.assert_allclose(family.difference.value, by_genre(scope).difference.value[[0, 2]].sum(), rtol=1e-5)
