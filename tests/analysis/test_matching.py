"""Pairing the topics of two models."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.analysis.topics.matching import (
    best_pairs,
    carry_notes,
    kept_words,
    nearest_topics,
    side_by_side,
    similarities,
)
from mixlda_core.fitting import start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.result import TopicNote
from tests.support import planted, planted_embeddings, planted_topic, recovered


def fitted(topics, seed, words=12):
    corpus = planted(topics, words=words, seed=seed)
    chosen = Settings(topics=topics, sweeps=40, seed=seed)
    return start_fit(corpus, chosen, embeddings=planted_embeddings(corpus)).run()


@pytest.fixture(scope="module")
def four():
    return fitted(4, 0)


@pytest.fixture(scope="module")
def five():
    return fitted(5, 1, words=14)


def test_the_pairing_is_the_best_overall_and_not_greedy():
    assert best_pairs(np.array([[0.9, 0.8], [0.7, 0.0], [0.1, 0.1]])).tolist() == [1, 0, -1]


def test_a_topic_is_matched_once():
    first = [["a", "b", "c", "d"], ["a", "b", "x", "y"], ["p", "q", "r", "s"]]
    assert kept_words(first, [["s", "z"], ["a", "b", "c"]]).tolist() == [0.75, 0, 0.25]


TOPICS = st.lists(st.lists(st.sampled_from("abcdefgh"), min_size=3, max_size=3, unique=True), min_size=4, max_size=4)


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(TOPICS, TOPICS)
def test_kept_words_equals_the_best_of_all_orders(first, second):
    best = max(sum(len({*a} & {*b}) for a, b in zip(first, order, strict=True)) for order in permutations(second))
    assert kept_words(first, second).sum() * 3 == pytest.approx(best)


def test_models_with_other_vocabularies_are_matched_by_their_words(four, five):
    partners = best_pairs(similarities(four, five))
    assert [recovered(five)[partner] for partner in partners] == recovered(four)


def test_notes_go_to_the_same_topic_and_to_no_other(four, five):
    labelled = four.with_notes([TopicNote(f"theme {source}") for source in recovered(four)])
    expected = [f"theme {source}" if source < 4 else "" for source in recovered(five)]
    assert [note.label for note in carry_notes(labelled, five).notes] == expected
    unlike = replace(four, word_counts=np.eye(*four.word_counts.shape, k=-5, dtype=np.float32))
    assert not any(note.label for note in carry_notes(labelled, unlike).notes)


def test_side_by_side_gives_a_topic_with_no_match_its_own_row(four, five):
    table = side_by_side({"four": four, "five": five})
    table["source"] = [planted_topic(words.split()[0]) for words in table["top_words"]]
    assert table.groupby("row")["source"].nunique().tolist() == [1] * 5
    last = table.iloc[-1]
    assert (last["row"], last["model"], last["source"], last["shared_words"]) == (5, "five", 4, "")
    assert all(len(words.split()) >= 8 for words in table["shared_words"][:-1])


def test_a_label_with_no_match_stays_loose_through_later_models(four, five):
    labelled = five.with_notes([TopicNote(f"theme {source}", "a note") for source in recovered(five)])
    (loose,) = carry_notes(labelled, four).loose_notes
    assert (loose.label, loose.note, {*map(planted_topic, loose.words.split())}) == ("theme 4", "a note", {4})
    assert carry_notes(replace(four, loose_notes=(loose,)), five).loose_notes == (loose,)
    assert recovered(five)[nearest_topics(five, [*loose.words.split(), "unknown"])[0]] == 4
    assert nearest_topics(four, ["unknown"]) == [0, 1, 2, 3]
