from math import isnan, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.measures.coherence import Reference, diversity, pair_npmi
from tests.support import corpus_of

REFERENCE = Reference(corpus_of("all too a b a", "all too a b c", "all too a d", "all too c", ""))


def test_npmi_is_the_mean_over_pairs_of_words():
    a_b = log((2 / 4) / (3 / 4 * 2 / 4)) / -log(2 / 4)
    a_c = log((1 / 4) / (3 / 4 * 2 / 4)) / -log(1 / 4)
    b_c = log((1 / 4) / (2 / 4 * 2 / 4)) / -log(1 / 4)
    assert REFERENCE.npmi([["a", "b", "c"], ["a", "b"]]) == pytest.approx([(a_b + a_c + b_c) / 3, a_b])


def test_pairs_that_always_meet_or_are_absent_and_a_topic_with_no_pair():
    always, partly, absent, alone = REFERENCE.npmi([["all", "too"], ["all", "too", "x"], ["a", "x"], ["a"]])
    assert (always, partly, absent) == (1, 1 / 3, 0) and isnan(alone)


def test_a_pair_that_never_meets_scores_as_half_a_meeting_and_0_at_most():
    reference = Reference(corpus_of(*["a"] * 4, *["b"] * 4, "rare", "scarce"))
    common, rare = reference.npmi([["a", "b"], ["rare", "scarce"]])
    assert common == pytest.approx(log(0.05 / (0.4 * 0.4)) / -log(0.05)) and rare == 0


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 50), st.integers(1, 50), st.integers(0, 500))
def test_one_more_meeting_never_lowers_the_score_of_a_pair(first, second, others):
    total = first + second + others
    counts = np.array([[[first, both], [both, second]] for both in range(min(first, second) + 1)])
    scores = pair_npmi(counts, total)[:, 0, 1]
    assert -1 < scores[0] <= 0 and (np.diff(scores) >= 0).all() and scores[-1] <= 1 + 1e-12


def test_each_language_is_scored_on_the_passages_that_have_it():
    paired = Reference(corpus_of(("a b", "x y"), ("a", "z"), ("c", ""), ("c", ""), languages=("en", "es")))
    assert paired.npmi([["a", "b"]], 0)[0] == pytest.approx(log((1 / 4) / (2 / 4 * 1 / 4)) / -log(1 / 4))
    assert paired.npmi([["x", "y"]], 1)[0] == pytest.approx(1)


def test_diversity_is_the_share_of_distinct_words():
    assert diversity([["a", "b"], ["b", "c"]]) == 3 / 4
