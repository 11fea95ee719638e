"""Estimates and their intervals: against the definition, against statsmodels, and in simulation with unequal units."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from mixlda_core.analysis.groups import intervals
from mixlda_core.analysis.groups.regression import Regression, Sample, Term

#: Columns are independent, so each is a repetition.
REPEATS = 1000


def clustered(seed, count, columns=REPEATS):
    """Units of 2 to 80 documents. Half of the variance lies between the units."""
    random = np.random.default_rng(seed)
    units = np.repeat(np.arange(count), np.clip(random.lognormal(2.2, 0.8, count), 2, 80).astype(int))
    noise = random.normal(size=(count, columns))[units] + random.normal(size=(len(units), columns))
    return random, units, noise


def estimate(values, units, term, held=None):
    sample = Sample(units, held)
    return Regression(sample, values).test([Term(sample, term * 1.0)])[0]


def covered(interval, truth):
    return np.mean((interval.low <= truth) & (truth <= interval.high))


@pytest.mark.parametrize("seed", range(5))
def test_groups_against_the_rest_follow_the_definition_with_units_on_both_sides(seed):
    random, units, values = clustered(seed, 14, 3)
    groups = np.where(units < 5, units % 3, random.integers(3, size=len(units)))
    sample = Sample(units)
    for group in range(3):
        own = groups == group
        without = [values[own & (units != u)].mean(0) - values[~own & (units != u)].mean(0) for u in range(14)]
        jackknife = Regression(sample, values).jackknife(Term(sample, own * 1.0))
        np.testing.assert_allclose(jackknife.value, values[own].mean(0) - values[~own].mean(0))
        np.testing.assert_allclose(jackknife.error, np.sqrt(13 * np.var(without, axis=0)))
        both = estimate(values, units, own)
        assert (both.low <= jackknife.low).all() and (both.high >= jackknife.high).all()
        assert (both.p >= jackknife.p).all()


@pytest.mark.parametrize("held_columns", [0, 3])
def test_a_difference_and_a_slope_agree_with_statsmodels(held_columns):
    random, units, values = clustered(1, 30, 1)
    own = random.random(len(units)) < (units % 3) / 2
    times = random.uniform(0, 10, 30)[units]
    held = np.column_stack([units % 3 == 0, times + random.normal(size=len(units)), random.random(len(units))])
    held = held[:, :held_columns]
    for term in (own, times):
        ours = estimate(values, units, term, held)
        columns = sm.add_constant(np.column_stack([term, held]))
        theirs = sm.OLS(values[:, 0], columns).fit(cov_type="cluster-jk", cov_kwds={"groups": units})
        np.testing.assert_allclose([ours.value[0], ours.error[0]], [theirs.params[1], theirs.bse[1]], rtol=1e-8)


def test_an_interval_misses_zero_exactly_where_p_is_under_the_level():
    _, units, noise = clustered(2, 30, 400)
    own = units < 8
    found = estimate(np.exp(noise) + np.linspace(-4, 4, 400) * own[:, None], units, own)
    assert 50 < np.sum(found.p < 0.05) < 350
    np.testing.assert_array_equal((found.low > 0) | (found.high < 0), found.p < 0.05)


def test_q_agrees_with_statsmodels_and_skips_what_was_not_tested():
    p = np.append(np.random.default_rng(0).random(30) ** 3, np.nan)
    np.testing.assert_allclose(intervals.corrected(p), [*sm.stats.multipletests(p[:-1], method="fdr_bh")[1], np.nan])


@pytest.mark.parametrize("count", [12, 24, 60])
def test_random_halves_of_the_works_seldom_differ_where_a_test_of_documents_finds_many(count):
    random, units, noise = clustered(count, count, 40)
    shares = np.exp(noise) / np.exp(noise).sum(axis=1, keepdims=True)
    halves = [(random.permutation(count) < count / 2)[units] for _ in range(30)]
    assert np.mean([estimate(shares, units, own).p < 0.05 for own in halves]) <= 0.06
    assert np.mean([stats.ttest_ind(shares[own], shares[~own]).pvalue < 0.05 for own in halves]) > 0.3


@pytest.mark.parametrize("count", [12, 24, 60])
def test_intervals_cover_planted_differences_and_slopes(count):
    random, units, noise = clustered(count, count)
    times, by_work, within_works = random.uniform(0, 10, count)[units], units % 2 == 0, random.random(len(units)) < 0.3
    for term in (times, by_work, within_works):
        assert 0.93 <= covered(estimate(noise + 0.7 * term[:, None], units, term), 0.7) <= 0.998


def test_a_planted_difference_is_found():
    _, units, noise = clustered(0, 60)
    own = units % 2 == 0
    assert np.mean(estimate(noise + 1.2 * own[:, None], units, own).low > 0) > 0.9


def test_four_units_on_a_side_give_a_difference_and_no_test():
    _, units, noise = clustered(0, 30, 2)
    found = estimate(noise, units, units < 4)
    assert np.isfinite(found.value).all() and np.isnan(found[1:]).all()
    assert np.isfinite(estimate(noise, units, units < 5)).all()


def test_equal_shares_do_not_differ():
    units = np.arange(60) // 3
    assert (estimate(np.full((60, 2), 0.1), units, units < 7).p > 0.9).all()
