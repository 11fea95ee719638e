"""Windowed NPMI and C_v against sums done by hand, and against a plain listing of every window."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.measures.coherence import Reference
from mixlda_core.measures.window_coherence import c_v, window_npmi
from tests.support import corpus_of


def windows_of(texts, width):
    return [set(text[at : at + width]) for text in texts for at in range(max(len(text) - width + 1, 1))]


def plain_npmi(windows, a, b):
    first, second, both = (sum(words <= seen for seen in windows) / len(windows) for words in ({a}, {b}, {a, b}))
    if not first or not second:
        return 0.0
    if both == 1:
        return 1.0
    joint = both or 0.5 / len(windows)
    score = math.log(joint / first / second) / -math.log(joint)
    return score if both else min(score, 0)


def test_windowed_npmi_by_hand():
    # Windows of two: ab, bc, ca, ab, and the short passage d. So p(a) = p(b) = 3/5 and p(a, b) = 2/5.
    reference = Reference(corpus_of("a b c a b", "d"))
    scores = window_npmi(reference, [["a", "b"], ["a", "d"], ["a", "absent"]], width=2)
    assert scores == pytest.approx([math.log(10 / 9) / math.log(5 / 2), math.log(5 / 6) / math.log(10), 0])


def test_a_word_stays_in_the_window_while_another_use_of_it_does():
    # Windows of three: aac, acb, cbc. Only the second has both, so NPMI is log(3/4) / log 3.
    scores = window_npmi(Reference(corpus_of("a a c b c")), [["a", "b"]], width=3)
    assert scores == pytest.approx([math.log(3 / 4) / math.log(3)])


def test_c_v_by_hand():
    # a and b are independent, so their vectors are (1, 0) and (0, 1), each at 45° to the sum.
    reference = Reference(corpus_of("a b", "a x y", "b", "x y"))
    assert c_v(reference, [["a", "b"], ["x", "y"]]) == pytest.approx([math.sqrt(0.5), 1])


def test_a_window_holds_one_language():
    corpus = corpus_of(("a b c", "x y y z"), ("c a", "z z"), ("b", ""), languages=("en", "es"))
    alone = Reference(corpus_of("x y y z", "z z"))
    for score in (window_npmi, c_v):
        assert score(Reference(corpus), [["x", "y", "z"]], 1, 2) == score(alone, [["x", "y", "z"]], 0, 2)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=14), min_size=1, max_size=5),
    st.lists(st.lists(st.sampled_from("abcdez"), min_size=2, max_size=5, unique=True), min_size=1, max_size=3),
    st.integers(2, 8),
)
def test_both_agree_with_listing_every_window(texts, topics, width):
    reference, windows = Reference(corpus_of(*map(" ".join, texts))), windows_of(texts, width)
    found = zip(window_npmi(reference, topics, width=width), c_v(reference, topics, width=width), strict=True)
    for words, (npmi, cv) in zip(topics, found, strict=True):
        assert npmi == pytest.approx(np.mean([plain_npmi(windows, *pair) for pair in combinations(words, 2)]))
        vectors = [[plain_npmi(windows, a, b) for b in words] for a in words]
        whole = np.sum(vectors, axis=0)
        cosines = [np.dot(row, whole) / (math.hypot(*row) * math.hypot(*whole) or 1) for row in vectors]
        assert cv == pytest.approx(np.mean(cosines), abs=1e-6)
