from math import isnan, log

import pytest

from mixlda_core.measures.coherence import Reference, diversity
from tests.support import corpus_of

REFERENCE = Reference(corpus_of("all too a b a", "all too a b c", "all too a d", "all too c", ""))


def test_npmi_is_the_mean_over_pairs_of_words():
    a_b = log((2 / 4) / (3 / 4 * 2 / 4)) / -log(2 / 4)
    a_c = log((1 / 4) / (3 / 4 * 2 / 4)) / -log(1 / 4)
    b_c = log((1 / 4) / (2 / 4 * 2 / 4)) / -log(1 / 4)
    assert REFERENCE.npmi([["a", "b", "c"], ["a", "b"]]) == pytest.approx([(a_b + a_c + b_c) / 3, a_b])


def test_pairs_that_never_meet_always_meet_or_are_absent():
    never, always, partly, absent = REFERENCE.npmi([["b", "d"], ["all", "too"], ["b", "d", "x"], ["a", "x"]])
    assert (never, always, partly) == (-1, 1, -1) and isnan(absent)


def test_each_language_is_scored_on_the_passages_that_have_it():
    paired = Reference(corpus_of(("a b", "x y"), ("a", "z"), ("c", ""), ("c", ""), languages=("en", "es")))
    assert paired.npmi([["a", "b"]], 0)[0] == pytest.approx(log((1 / 4) / (2 / 4 * 1 / 4)) / -log(1 / 4))
    assert paired.npmi([["x", "y"]], 1)[0] == pytest.approx(1)


def test_diversity_is_the_share_of_distinct_words():
    assert diversity([["a", "b"], ["b", "c"]]) == 3 / 4
