"""Pairing the topics of two models."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import fit, load_corpus, revise
from mixlda_core.analysis.topics.carry_over import carry_over
from mixlda_core.analysis.topics.matching import (
    NONE,
    Likeness,
    TopicProfiles,
    best_pairs,
    counterparts,
    kept_words,
    likeness,
    match_topics,
    nearest_topics,
)
from mixlda_core.analysis.topics.side_by_side import TopicListing, matched_table, side_by_side
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.topics import TopicNote
from tests.fitting.library import SETTINGS, library, theme_of_each
from tests.support import planted, planted_embeddings, planted_topic, recovered, with_fitted, with_notes


def fitted(topics, seed, words=12):
    corpus = planted(topics, words=words, seed=seed)
    chosen = Settings(topics=topics, sweeps=40, seed=seed)
    return start_fit(prepare_fit(corpus, chosen, planted_embeddings(corpus))).run()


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
    partners = match_topics(four, five)
    assert [recovered(five)[partner] for partner in partners] == recovered(four)


def labelled(result):
    return with_notes(result, [TopicNote(f"theme {source}", "a note") for source in recovered(result)])


def test_labels_go_to_the_same_topic_and_to_no_other(four, five):
    expected = [f"theme {source}" if source < 4 else "" for source in recovered(five)]
    assert [note.label for note in carry_over(labelled(four), five).notes] == expected
    shuffled = np.random.default_rng(0).permutation(four.fitted.word_counts)
    unlike = carry_over(
        labelled(four),
        with_fitted(
            four,
            word_counts=shuffled,
            passage_counts=0 * four.fitted.passage_counts,
            passage_prior=np.random.default_rng(0).random(four.fitted.passage_prior.shape),
        ),
    )
    assert not any(note.label for note in unlike.notes) and len(unlike.waiting_labels) == 4


def profiles(*topics, order=None):
    """Each topic is ten letters, and has a block of the passages to itself."""
    shares = np.repeat(np.eye(3), 20, axis=0)[:, order or range(len(topics))]
    return TopicProfiles({"en": [list(words) for words in topics]}, range(60), shares)


@pytest.mark.parametrize(
    ("words", "block", "expected"),
    [("abcdefghij", 0, 0), ("abcKLMNOPQ", 0, 0), ("abKLMNOPQR", 0, NONE), ("abcdefghij", 2, NONE)],
    ids=["the same", "three words and the passages", "the passages alone", "the words alone"],
)
def test_a_counterpart_shares_key_words_and_passages(words, block, expected):
    found = likeness(profiles(words, order=[block]), profiles("abcdefghij", "klmnopqrst"))
    assert counterparts(found).tolist() == [expected]


def test_the_likest_pair_is_not_broken_up_to_give_another_topic_a_partner():
    scores = np.array([[0.9, 0.6], [0.6, 0.0]])
    assert counterparts(Likeness(scores, scores > 0.5)).tolist() == [0, NONE]


def test_topics_that_the_first_model_lacks_share_a_row_and_unlike_ones_stand_alone():
    law, war, sea = "abcdefghij", "klmnopqrst", "ABCDEFGHIJ"
    models = {
        "one": profiles(law, sea, order=[0, 2]),
        "two": profiles(war, law, order=[1, 0]),
        "three": profiles(law, war),
    }
    table = matched_table({name: TopicListing(each, each.key_words, [0.5, 0.5]) for name, each in models.items()})
    assert table.groupby("row")["model"].agg(" ".join).tolist() == ["one two three", "one", "two three"]
    assert table.groupby("row")["key_words"].nunique().tolist() == [1, 1, 1]


def test_no_label_of_the_lesson_lands_on_a_topic_with_other_key_words():
    corpus = load_corpus("sample:sotu-small")
    old = fit(corpus, Settings(preset="random", topics=15, seed=1, sweeps=60))
    old = revise(old, labels={topic + 1: str(topic) for topic in range(15)})
    for seed in (2, 3):
        new = fit(corpus, replace(old.settings, seed=seed))
        new = carry_over(old, new)
        carried = [
            (int(note.label), words) for note, words in zip(new.notes, new.key_words(), strict=True) if note.label
        ]
        assert all(len({*old.key_words()[topic]} & {*words}) >= 3 for topic, words in carried)
        assert 4 <= len(carried) == 15 - len(new.waiting_labels) < 15


def test_a_newly_seeded_theme_keeps_its_name_and_the_old_label_waits():
    old = fit(library(), SETTINGS)
    old = old.with_note(theme_of_each(old).index(2), label="Old name", note="Kept")
    new = carry_over(old, fit(library(), replace(SETTINGS, themes=["New name: en2_0"])))
    assert new.labels[0] == "New name" and [each.label for each in new.waiting_labels] == ["Old name"]
    again = carry_over(new.with_note(0, label="Renamed"), fit(library(), replace(new.settings, seed=1)))
    assert again.labels[0] == "Renamed"
    same_name = carry_over(old, fit(library(), replace(SETTINGS, themes=["old name: en2_0"])))
    assert same_name.notes[0].note == "Kept" and not same_name.waiting_labels


def test_side_by_side_gives_a_topic_with_no_match_its_own_row(four, five):
    table = side_by_side({"four": four, "five": five})
    table["source"] = [planted_topic(words.split()[0]) for words in table["top_words"]]
    assert table.groupby("row")["source"].nunique().tolist() == [1] * 5
    last = table.iloc[-1]
    assert (last["row"], last["model"], last["source"], last["shared_words"]) == (5, "five", 4, "")
    assert all(len(words.split()) >= 8 for words in table["shared_words"][:-1])


def test_a_label_with_no_counterpart_waits_until_its_topic_is_back(four, five):
    fewer = carry_over(carry_over(labelled(five), four), four)
    (waiting,) = fewer.waiting_labels
    assert (waiting.label, waiting.note, {*map(planted_topic, waiting.topic.key_words)}) == ("theme 4", "a note", {4})
    back = carry_over(fewer, five)
    assert back.labels == labelled(five).labels and not back.waiting_labels
    assert recovered(five)[nearest_topics(five, [*waiting.topic.key_words, "unknown"])[0]] == 4
    assert nearest_topics(four, ["unknown"]) == [0, 1, 2, 3]
