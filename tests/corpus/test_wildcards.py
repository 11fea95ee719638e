"""Typed words with a star."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.corpus.words.wildcards import has_wildcard, wildcard_matches

WORDS = ["bank", "banker", "embank", "embankment", "b?nk"]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("bank*", WORDS[:2]), ("*bank", ["bank", "embank"]), ("*bank*", WORDS[:4]), ("b?n*", ["b?nk"]), ("[b]*", [])],
)
def test_only_the_star_is_special(pattern, found):
    assert wildcard_matches(pattern, WORDS) == found


def test_stars_alone_are_no_pattern():
    assert [has_wildcard(each) for each in ("bank*", "bank", "*", "**")] == [True, False, False, False]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text("ab*?[]!.\\", max_size=5), st.lists(st.text("ab?[]!.\\", max_size=4)))
def test_a_pattern_matches_as_its_regular_expression_does(pattern, words):
    expression = ".*".join(map(re.escape, pattern.split("*")))
    assert wildcard_matches(pattern, words) == [word for word in words if re.fullmatch(expression, word)]
