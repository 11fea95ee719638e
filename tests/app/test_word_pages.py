"""Words on Groups and Trends, key words and companions: on the pages, and in the commands beside their API twins."""

from pathlib import Path

import pandas as pd
import pytest

from mixlda_core import (
    companions,
    compare_groups,
    save_project,
    topic_trends,
    word_differences,
    words_behind_groups,
    words_behind_trends,
)
from mixlda_core.export.word_evidence import METHOD, SAME_TEXTS
from mixlda_ui.views.export import keeping
from tests.analysis.test_word_evidence import letters
from tests.app.screens import window_on


def test_a_topics_words_are_shown_kept_and_charted(monkeypatch):
    keep = {}
    monkeypatch.setattr(keeping, "chart_button", lambda label, name, on_svg: keep.update({name: on_svg}))
    window = window_on(letters()).open("trends", topic=0)
    assert "Its seed words (love1) agree" in window.text
    with monkeypatch.context() as patch:
        patch.setattr(keeping, "view", dict)
        keep["topics-over-time"]("<svg/>")
    (figure,) = window.space.model.result.annotations.figures
    assert "Its seed words (love1) agree" in figure.word_evidence and METHOD in figure.methods

    window.click("Chart these words")
    assert "“Seed words of topic 1” clearly falls" in window.text and "Counted in the full text" in window.text
    assert "2 of 2 words clearly rise or fall" in window.open("trends", **{"trends tab": "Rise and fall"}).text
    window.open("groups", **{"groups column": "sex", "word lists": "sea*"})
    assert "“sea*” has a mean rate of" in window.text and "Lines 1 to 100" in window.text
    assert "“zebra” is not in these texts" in window.open("groups", **{"word lists": "zebra"}).text
    text = window.open("groups", **{"word lists": "zebra\nsea*"}).text
    assert "No text has “zebra”" in text and "“sea*” has a mean rate of" in text


def test_a_groups_own_words_lead_to_their_uses():
    window = window_on(letters()).open("groups", **{"groups tab": "Its words", "groups column": "sex"})
    assert "F has more of: sea" in window.text and "Lines 1 to" in window.text
    window.set("selectbox", "Within", 0)
    assert "tested within “1 · Love”, none clearly sets" in window.text


@pytest.fixture
def run(mixlda):
    save_project(letters(), "p.mixlda")
    return lambda command, *options: mixlda(command, "p.mixlda", "--out", "out", *options)


def is_written(name, expected):
    written = pd.read_csv(f"out/{name}.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(written, expected, check_dtype=False)
    return len(written) > 0


def test_the_commands_write_what_the_api_gives(run, mixlda):
    assert run("words", "--by", "sex", "--adjust", "date") == (0, "") and "F has more of: sea" in mixlda.printed
    assert is_written("word_differences", word_differences(letters(), "sex", adjust="date"))
    assert run("words", "--by", "sex", "--topic", "1") == (0, "")
    assert is_written("word_differences", word_differences(letters(), "sex", topic=1))
    assert run("words", "--find", "kiss") == (0, "")
    assert list(pd.read_csv("out/companions.csv")) == list(companions(letters(), "kiss"))
    assert run("trends") == (0, "") and "The seed words of “1 · Love” agree" in mixlda.printed
    assert is_written("topic_trends_word_evidence", words_behind_trends(letters()))
    assert run("trends", "--words", "Love: love*", "--words", "kiss") == (0, "")
    assert is_written("word_trends", topic_trends(letters(), words=["Love: love*", "kiss"]))
    assert run("groups", "--by", "sex") == (0, "") and SAME_TEXTS in Path("out/group_differences.txt").read_text(
        "utf-8"
    )
    assert is_written("group_differences_word_evidence", words_behind_groups(letters(), "sex"))
    assert run("groups", "--by", "sex", "--words", "sea*") == (0, "")
    assert is_written("group_word_rates", compare_groups(letters(), "sex", words="sea*"))


@pytest.mark.parametrize(
    "options, cause",
    [
        ((), "Give --find QUERY"),
        (("--find", "kiss", "--by", "sex"), "not both"),
        (("--find", "kiss", "--topic", "1"), "go with --by"),
        (("--by", "sex", "--topic", "9"), "no topic 9"),
        (("--by", "colour"), "colour"),
    ],
)
def test_bad_options_are_refused(run, options, cause):
    status, said = run("words", *options)
    assert status == 2 and cause in said and not Path("out").exists()
