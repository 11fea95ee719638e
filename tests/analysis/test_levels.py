"""Tests and bands keep their level on skewed shares, in lopsided designs, and still find what is planted."""

import numpy as np
import pytest

from mixlda_core import Settings, compare_groups, fit
from mixlda_core.analysis.groups import bands
from mixlda_core.analysis.groups.designs import Design, Outcomes, run_tests
from mixlda_core.analysis.groups.intervals import corrected
from mixlda_core.analysis.groups.measures import shares_by_word
from mixlda_core.analysis.groups.regression import Regression, Sample, Term
from tests.support import corpus_of, with_columns

TOPICS = 10
DEALS = 150
WORKS = 200


def skewed_shares(random, units, deals=DEALS):
    """(documents, deals × topics) shares with a skewness of about 3. A work's documents lean the same way."""
    of_work = random.dirichlet([0.1] * TOPICS, (units.max() + 1, deals))[units]
    return ((of_work + random.dirichlet([0.1] * TOPICS, (len(units), deals)) * 0.3) / 1.3).reshape(len(units), -1)


def designs_of(units, terms, held=None):
    sample = Sample(units, held)
    return [Design(np.arange(len(units)), np.ones(len(units)), Term(sample, term * 1.0)) for term in terms]


def q_by_deal(p):
    """(deals, groups, topics) q, from (groups, deals × topics) p."""
    return np.array([corrected(deal) for deal in p.reshape(len(p), -1, TOPICS).swapaxes(0, 1)])


def any_finding(p):
    return np.mean((q_by_deal(p) < 0.05).any(axis=(1, 2)))


def jackknife_p(designs, shares):
    regression = Regression(designs[0].term.sample, shares)
    return np.array([regression.jackknife(each.term).p for each in designs])


def uneven_works(random):
    return np.repeat(np.arange(WORKS), random.geometric(0.5, WORKS))


TERMS = {
    "halves": lambda units, random: [units % 2],
    "8 groups": lambda units, random: [units % 8 == group for group in range(8)],
    "10 against the rest": lambda units, random: [units < 10],
    "works on both sides": lambda units, random: [random.random(len(units)) < random.beta(1, 6, WORKS)[units]],
    "even dates": lambda units, random: [random.uniform(0, 10, WORKS)[units]],
    "10 early works": lambda units, random: [random.uniform(0, 2, WORKS)[units] + 10 * (units >= 10)],
}


@pytest.mark.parametrize("design", TERMS)
def test_at_most_7_in_100_random_deals_have_a_finding(design):
    random = np.random.default_rng(0)
    units = uneven_works(random)
    shares = skewed_shares(random, units)
    designs = designs_of(units, TERMS[design](units, random))
    assert any_finding(run_tests(designs, Outcomes(shares)).interval.p) <= 0.07
    if design == "10 against the rest":
        assert any_finding(jackknife_p(designs, shares)) > 0.2


def test_ten_groups_of_90_documents_seldom_have_a_finding():
    units = np.arange(900)
    shares = skewed_shares(np.random.default_rng(0), units, 100)
    assert (
        any_finding(run_tests(designs_of(units, [units % 10 == n for n in range(10)]), Outcomes(shares)).interval.p)
        <= 0.07
    )


@pytest.mark.parametrize("is_slope", [False, True])
def test_the_level_holds_with_a_true_cause_held_constant(is_slope):
    random = np.random.default_rng(1)
    units = uneven_works(random)
    is_rich = units % 3 == 0
    shares = skewed_shares(random, units) * np.where(is_rich, 0.6, 1)[:, None]
    shares[is_rich, ::TOPICS] += 0.4
    luck = random.random(WORKS)[units]
    term = 10 * luck + 6 * is_rich if is_slope else luck < np.where(is_rich, 0.6, 0.15)
    assert any_finding(run_tests(designs_of(units, [term]), Outcomes(shares)).interval.p) > 0.9
    assert (
        any_finding(run_tests(designs_of(units, [term], is_rich[:, None] * 1.0), Outcomes(shares)).interval.p) <= 0.07
    )


def test_rare_words_in_texts_of_unequal_length_keep_the_level():
    random = np.random.default_rng(2)
    lengths = random.lognormal(5, 1, WORKS).astype(int) + 10
    rates = random.poisson(lengths[:, None] * 0.002, (WORKS, DEALS * TOPICS)) / lengths[:, None]
    units = np.arange(WORKS)
    for term in (units < 15, lengths > np.quantile(lengths, 0.8), lengths < np.quantile(lengths, 0.2)):
        assert any_finding(run_tests(designs_of(units, [term]), Outcomes(rates, tokens=lengths)).interval.p) <= 0.07
    shortest = lengths.argsort()[:10]
    band = bands.band(rates[shortest], units[shortest], bands.dispersion_of(rates, units, lengths), lengths[shortest])
    assert np.mean((band.low <= 0.002) & (band.high >= 0.002)) >= 0.92


def test_a_difference_planted_in_ten_works_is_mostly_found():
    random = np.random.default_rng(3)
    units = np.arange(WORKS)
    shares = skewed_shares(random, units)
    shares[:10] *= 0.6
    shares[:10, ::TOPICS] += 0.4
    assert (
        np.mean(q_by_deal(run_tests(designs_of(units, [units < 10]), Outcomes(shares)).interval.p)[:, 0, 0] < 0.05)
        >= 0.72
    )


@pytest.mark.parametrize("count", [6, 10, 25, 100])
def test_bands_cover_92_in_100_from_six_documents_on(count):
    units = np.arange(600)
    shares = skewed_shares(np.random.default_rng(4), units)
    band = bands.band(shares[:count], units[:count], bands.dispersion_of(shares, units))
    assert 0.92 <= np.mean((band.low <= 1 / TOPICS) & (band.high >= 1 / TOPICS)) <= 0.995


def _cut_texts(favoured):
    """Odd texts have 8 words and even ones 120. Topics are of unequal size, and short texts may favour the first."""
    random = np.random.default_rng(5)
    texts = []
    for number in range(600):
        leaning = 3 / np.arange(1, 9) ** 1.5
        leaning[0] += favoured * (number % 2)
        topics = random.choice(8, 8 if number % 2 else 120, p=random.dirichlet(leaning))
        texts.append(" ".join(f"w{topic}_{random.integers(10)}" for topic in topics))
    result = fit(corpus_of(*texts), Settings(model="disc", preset="random", topics=8, sweeps=100, passage_prior=0.5))
    return with_columns(result, length=lambda number: ("long", "short")[number % 2])


def test_length_alone_is_no_finding_though_it_moves_the_fitted_shares():
    result = _cut_texts(0)
    units = np.arange(600)
    (design,) = designs_of(units, [units % 2])
    assert np.sum(corrected(design.test(Outcomes(result.document_shares)).p) < 0.05) >= 3
    assert (compare_groups(result, "length")["q"] >= 0.05).all()
    np.testing.assert_allclose(shares_by_word(result).sum(axis=1), 1, rtol=1e-5)


def test_a_true_difference_between_short_and_long_texts_is_still_found():
    assert (compare_groups(_cut_texts(8), "length")["q"] < 0.05).any()
