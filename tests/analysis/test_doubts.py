"""A finding's sentence says what its test cannot see, and casts no doubt where there is none."""

import logging
from dataclasses import replace

import numpy as np
import pytest

from mixlda_core import __version__, compare_groups
from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.groups.group_query import Query, ask_slopes
from mixlda_core.analysis.topics.cautions import Caution
from mixlda_core.export import captions, claims, doubts
from mixlda_core.model.checks import TopicCheck, TopicChecks
from tests.analysis.test_adjusting import contrast, letters
from tests.support import with_columns, with_fitted

HOLDS = TopicCheck(5.0, 3.0, 0.5)
RELY = "before you rely on “1 · "


@pytest.fixture(autouse=True)
def flags(monkeypatch):
    """No topic is flagged unless a test says so. The planted words, a digit apart, would pass for spellings."""
    cautions = [Caution()] * 4
    monkeypatch.setattr(doubts, "topic_cautions", lambda _: cautions)
    return cautions


def checked(first, halves=6):
    return letters().with_checks(TopicChecks((first, HOLDS, HOLDS, HOLDS), halves, "documents", 240, 40, 20))


def sentences(result):
    found = contrast(result, "genre")
    slopes = ask_slopes(result, None, Query())[0]
    return [
        claims.verdict(found),
        claims.topic_claim(found, 0),
        claims.rise_and_fall(slopes),
        claims.slope_claim(slopes, 0, 0),
    ]


def test_a_finding_about_a_topic_that_did_not_hold_says_so(caplog):
    assert all(RELY in said and "(unclear whether it holds)" in said for said in sentences(checked(TopicCheck())))
    with caplog.at_level(logging.WARNING):
        compare_groups(checked(TopicCheck()), "genre")
    assert RELY in caplog.text


def test_no_doubt_is_cast_on_a_topic_that_holds_or_was_not_checked():
    for result in (letters(), checked(HOLDS), checked(TopicCheck(), halves=0)):
        assert not any("before you rely" in said for said in sentences(result))
    assert "before you rely" not in claims.verdict(contrast(checked(TopicCheck()), "ink"))


def test_a_finding_about_a_flagged_topic_names_the_flag_even_if_it_holds(flags):
    flags[0] = Caution("weak seeded theme", "Its seeds are rare.")
    assert all(RELY in said and "(weak seeded theme)" in said for said in sentences(checked(HOLDS)))


def test_holding_constant_what_nearly_is_the_question_is_said_to_leave_little():
    def trend(column):
        return claims.rise_and_fall(ask_slopes(letters(), None, Query(adjust=column))[0])

    assert "accounts for 99% of the variation in the dates" in trend("decade")
    assert "little is left" not in trend("ink")
    genres = [each.metadata["genre"] for each in letters().corpus.documents]
    result = with_columns(letters(), shelf=lambda n: "AB"[(genres[n] == "sermon") != (n < 10)])
    assert "of the variation in the groups" in claims.verdict(contrast(result, "genre", adjust="shelf"))
    assert "little is left" not in claims.verdict(contrast(result, "genre", adjust="region"))


def test_near_misses_cannot_be_read_as_doubts_about_the_clear_topics():
    found = contrast(letters(), "genre").differences

    def verdict(q):
        p = found.difference._replace(p=np.array([[0.01, 0.04, 0.5, 0.5]] * 2))
        by_length = np.array([[False, False, True, False]] * 2)
        return claims.verdict(Contrast(replace(found, q=np.array([q, q]), difference=p, by_length=by_length), 0))

    assert verdict([0.04, 0.08, 0.5, 0.5]).count("For 1 other topic") == 2
    assert "other topic" not in verdict([0.08, 0.08, 0.5, 0.5])


def test_series_that_are_too_small_share_one_sentence():
    result = with_columns(letters(), hand=lambda n: "abc"[min(n // 3, 2)])
    said = claims.rise_and_fall(ask_slopes(result, "hand", Query())[0])
    assert said.count("too few units") == 1 and "in a (3 documents), b (3 documents):" in said


def test_a_caption_does_not_credit_its_tests_to_the_release_that_fitted_the_model():
    said = captions.differences_caption(contrast(with_fitted(letters(), version="2.0.0"), "genre").differences)
    assert f"MixLDA {__version__}, " in said and said.endswith("fitted by MixLDA 2.0.0.")
    assert "fitted by" not in captions.differences_caption(contrast(letters(), "genre").differences)
