"""Typed words are tested as topics are, and a topic's own words are set beside a finding about it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import (
    InputError,
    Settings,
    compare_groups,
    fit,
    retest_trends,
    topic_trends,
    words_behind_groups,
    words_behind_trends,
)
from mixlda_core.analysis.groups.columns import grouping
from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.groups.group_query import Query, ask_differences, ask_slopes
from mixlda_core.analysis.words.concordance import make_concordance
from mixlda_core.analysis.words.rates import parse_lists
from mixlda_core.export import captions, word_evidence
from mixlda_core.gibbs.themes import Theme
from mixlda_core.model.topics import TopicNote
from tests.support import corpus_of, with_columns, with_documents, with_fitted, with_notes

WORKS = 40
LENGTH = 60


@cache
def letters():
    """40 works of 3 letters. Talk of love falls over the years, but not “kiss”. Works by women have more of the sea."""
    random = np.random.default_rng(0)
    texts = []
    for work in np.arange(3 * WORKS) // 3:
        weights = np.array([5 - work / 10, 1 + 2 * (work % 2), 3, 1])
        themes = random.choice(["love", "sea", "law", "kiss"], LENGTH, p=weights / weights.sum())
        texts.append(" ".join(each if each == "kiss" else f"{each}{random.integers(10)}" for each in themes))
    result = fit(corpus_of(*texts), Settings(model="disc", preset="random", topics=3, sweeps=1))
    first, *others = result.topics.current
    seeded = replace(first, theme=Theme("Love", ("love1",)))
    result = replace(result, topics=replace(result.topics, current=(seeded, *others)))
    corpus = result.corpus
    of_word = np.array([{"lov": 0, "kis": 0, "sea": 1, "law": 2}[word[:3]] for word in corpus.vocabulary])
    one_hot = np.eye(3, dtype=np.float32)[of_word]
    result = with_fitted(
        result,
        word_counts=one_hot * corpus.word_frequencies[:, None].astype(np.float32),
        passage_counts=corpus.passage_words @ one_hot,
        assignments=of_word[corpus.token_word].astype(np.int16),
        marks=np.zeros(0, np.int8),
    )
    result = with_documents(result, lambda number, each: replace(each, date=str(1700 + 2 * (number // 3))))
    return with_columns(result, work=lambda number: number // 3, sex=lambda number: "MF"[number // 3 % 2])


def test_a_lists_difference_is_that_of_a_plain_count_in_10000_words():
    table = compare_groups(letters(), "sex", words=["Sea: sea*", "love1, love2"]).set_index(["group", "word"])
    rates = np.array([each.text.count("sea") for each in letters().corpus.documents]) / LENGTH * 10_000
    is_woman = np.arange(3 * WORKS) // 3 % 2 == 1
    row = table.loc["F", "Sea"]
    assert [row["rate"], row["other_rate"]] == pytest.approx([rates[is_woman].mean(), rates[~is_woman].mean()])
    assert row["low"] < row["difference"] < row["high"] and row["q"] < 0.001 and row["units"] == WORKS / 2


def test_words_rise_and_fall_under_the_same_subset_and_held_columns():
    table = topic_trends(letters(), words="love*\nsea3", adjust="sex", where="date=..1759").set_index("word")
    assert table["slope"]["love*"] < -100 and table["q"]["love*"] < 0.001 and set(table["units"]) == {30}


def test_words_that_follow_the_topic_agree():
    table = words_behind_trends(letters()).query("topic == 1")
    assert table["words_from"].tolist() == ["key words", "seed words"] and set(table["agreement"]) == {"agree"}
    alone = topic_trends(letters(), words=table["words"].iloc[0])
    columns = ["slope", "low", "high", "p"]
    np.testing.assert_allclose(table[columns].iloc[0], alone[columns].iloc[0], rtol=1e-4)
    said = word_evidence.topics_evidence(ask_slopes(letters(), None, Query())[0], 0, [0])
    assert "Its seed words (love1) agree" in said and word_evidence.SAME_TEXTS in said


@pytest.mark.parametrize("column, agreement", [("coin", "unclear"), ("sex", "oppose")])
def test_a_difference_that_the_model_made_up_is_not_borne_out(column, agreement):
    result = with_columns(letters(), coin=lambda number: "MF"[number // 6 % 2])
    is_m = np.array([each.metadata[column] == "M" for each in result.corpus.documents])
    counts = result.fitted.passage_counts.copy()
    counts[is_m[result.corpus.passage_document], 1] += 60
    result = with_fitted(result, passage_counts=counts)
    assert set(words_behind_groups(result, column).query("topic == 2")["agreement"]) == {agreement}
    said = word_evidence.findings_evidence(ask_differences(result, column, Query())[0], [0])
    assert ("do not clearly differ for" if agreement == "unclear" else "go the other way for") in said


def test_a_change_in_a_difference_is_checked_against_the_words_too():
    result = with_columns(letters(), era=lambda number: "AB"[number >= 60])
    is_late_woman = (np.arange(120) >= 60) & (np.arange(120) // 3 % 2 == 1)
    counts = result.fitted.passage_counts.copy()
    counts[is_late_woman, 2] += 80
    contrast = Contrast(ask_differences(with_fitted(result, passage_counts=counts), "sex", Query())[0], 0)
    levels = contrast.within(grouping(result, "era"))
    assert levels.change_q[1, 2] < 0.05
    assert "its key words do not clearly show a change: " in word_evidence.change_evidence(contrast, levels, 2)


def test_a_familys_words_are_those_of_its_topics():
    table = words_behind_groups(letters(), "sex", families={"Land": [1, 3]})
    words = table.query("label == 'Land' and words_from == 'key words'")["words"].iloc[0]
    assert "love" in words and "law" in words and "sea" not in words
    assert "law" in words.split(", ")[1]


def test_the_words_of_a_single_clear_topic_are_not_tallied():
    hidden = TopicNote(hidden=True)
    found = ask_slopes(with_notes(letters(), [TopicNote(), hidden, hidden]), None, Query())[0]
    assert "the key words agree for the one clear topic." in word_evidence.findings_evidence(found, [0])


def test_a_misspelt_word_among_others_is_named():
    query = "love1, lvoe2, my kiss, sea*, se*x, love*"
    said = "No text has “lvoe2”, “my kiss”, “se*x”, so nothing was counted for that."
    assert make_concordance(letters(), query).summary.endswith(said)
    assert said in captions.slopes_caption(ask_slopes(letters(), None, Query(words=f"Love: {query}"))[0])
    assert "No text" not in make_concordance(letters(), "love*, love1, kiss * kiss").summary


def test_words_that_change_where_their_topic_does_not_say_which_way():
    flat = with_fitted(letters(), passage_counts=np.full_like(letters().fitted.passage_counts, 20))
    said = word_evidence.topics_evidence(ask_slopes(flat, None, Query())[0], 0, [0, 2])
    assert "(love1) do fall, though" in said and ") do rise, though" in said


def test_a_word_that_the_subset_lacks_is_no_finding():
    texts = [each.text for each in letters().corpus.documents]
    result = fit(corpus_of(*texts, "zebra sea1"), Settings(model="disc", preset="random", topics=2, sweeps=1))
    result = with_columns(result, half=lambda number: number % 2, part=lambda number: number < len(texts))
    table = compare_groups(result, "half", words="zebra", where="part=True")
    assert (table["difference"] == 0).all() and (table["p"] > 0.9).all()


@pytest.mark.parametrize(
    "words, cause",
    [("", "Type a word"), ("kisss", "They have these words: kiss"), (["A: sea1", "A: sea2"], "Two lists"), (3, "text")],
)
def test_bad_words_are_refused(words, cause):
    with pytest.raises(InputError, match=cause):
        topic_trends(letters(), words=words)


def test_words_have_no_other_choices_of_model():
    with pytest.raises(InputError, match="no model"):
        retest_trends(letters(), words="kiss")


def test_a_name_stands_before_a_colon():
    typed = 'Love: amour*, feu\n\n john 3:16 \n"note: well"\n爱：情'
    assert parse_lists(typed) == [("Love", "amour*, feu"), ("john 3:16",) * 2, ('"note: well"',) * 2, ("爱", "情")]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text('ab1:："*, \n', max_size=20))
def test_every_list_has_a_name_and_a_query(typed):
    try:
        lists = parse_lists(typed)
    except InputError:
        return
    assert all(each.name and each.query for each in lists)
