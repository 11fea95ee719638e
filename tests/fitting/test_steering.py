"""Seeded themes and revisions."""

import shlex
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, Settings, fit, load_corpus, open_project, result_table, resume, revise, save_project
from mixlda_core.analysis.topics.changes import renumbering, revised_topics
from mixlda_core.analysis.words.seed_words import near_words, theme_seeds
from mixlda_core.comparison.other_choices import other_choices
from mixlda_core.export.commands import _quoted
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.fitting.prepare import prepared_like
from mixlda_core.fitting.suggestions import likely_merges, likely_splits
from mixlda_core.gibbs.counts import tally
from mixlda_core.gibbs.themes import parse_theme, theme_of
from mixlda_core.model.fitted import Mark
from mixlda_core.reading.options import Upload
from tests.fitting.library import SETTINGS, library, theme_of_each
from tests.support import corpus_of


@pytest.fixture(scope="module")
def result():
    return revise(fit(library(), SETTINGS), labels={1: "One", 2: "Two", 3: "Three", 4: "Four"}, notes={4: "Last"})


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]


@pytest.mark.parametrize(
    "changes",
    [{}, {"model": "disc"}, {"model": "smix"}, {"model": "gaus"}, {"preset": "guided"}, {"consensus_runs": 3}],
    ids=str,
)
def test_seeded_themes_come_first_and_the_others_stay_free(changes):
    found = fit(library(), replace(SETTINGS, themes=["Third: en3_0, en3_1", "First: en1_5"], **changes))
    assert theme_of_each(found)[:2] == [3, 1] and sorted(theme_of_each(found)[2:]) == [0, 2]
    table = result_table(found)
    assert table["label"][:2].tolist() == ["Third", "First"] and "weak seeded theme" not in set(table["warning"])
    assert table["seed_words"].tolist() == ["en3_0 en3_1", "en1_5", "", ""]
    assert "topic 1, “Third”, with en3_0, en3_1" in methods_paragraph(found)


def test_a_seed_in_one_language_steers_both():
    found = fit(library(languages=("en", "es")), replace(SETTINGS, themes={"Two": ["es2_0"]}))
    assert theme_of_each(found)[0] == theme_of_each(found, 1)[0] == 2


@pytest.mark.parametrize("words", ["rocket orbit", "rocket name4_1"])
def test_a_theme_that_the_corpus_does_not_hold_is_weak(words):
    corpus = library(names=0.01)
    found = fit(corpus, replace(SETTINGS, themes=[f"Spaceflight: {words}", "Real: en0_0"]))
    assert result_table(found)["warning"][:2].tolist() == ["weak seeded theme", ""]
    assert "Seeded topic 1 is weak" in methods_paragraph(found) and "no effect: rocket" in methods_paragraph(found)


def test_seeds_are_cleaned_as_the_text_is_and_problems_are_named():
    text = "The women walked to the churches. Horses ran by the churches and the women. " * 5 + "A zebra."
    corpus = load_corpus(Upload("a.txt", text.encode()), language="en", lemmas=True, min_count=2)
    seeds = theme_seeds(corpus, parse_theme("T: WOMEN; Churches\nthe zebra horsse"))
    assert [(seed.words, seed.uses) for seed in seeds[:2]] == [(("woman",), 10), (("church",), 10)]
    for seed, cause in zip(seeds[2:], ("stop word", "too rare", "Did you mean horse?"), strict=True):
        assert cause in seed.problem and not seed.words


def test_neighbouring_seeds_are_joined_where_the_text_is():
    text = " ".join(f"United States met {a}ship, and {a}farm left the United Kingdom." for a in "abcdefghijklmnop")
    corpus = load_corpus(Upload("a.txt", text.encode()), language="en", phrases=True, min_count=1)
    seeds = theme_seeds(corpus, parse_theme("T: United States, united kingdom aship"))
    assert [seed.words for seed in seeds] == [("united_states",), ("united_kingdom",), ("aship",)]


def test_near_words_are_the_themes_own():
    assert {word[:3] for word in near_words(library(), parse_theme("en2_0"), None, 5)} == {"en2"}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.text(max_size=12), st.text(max_size=30))
def test_a_theme_is_read_back_as_it_is_written(label, words):
    try:
        theme = theme_of(label, words)
    except InputError:
        return
    assert parse_theme(str(theme)) == theme
    assert shlex.split(_quoted(str(theme))) == [str(theme)]


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"themes": ["Law:"]}, "has no words"),
        ({"themes": ["a", "b", "c"], "topics": 2}, "3 themes, but only 2 topics"),
        ({"themes": ["Law: a", "law: b"]}, "Two themes are called"),
        ({"themes": ["Law: a"], "preset": "random"}, "need the preset"),
        ({"themes": [3]}, "as text"),
    ],
)
def test_bad_themes_are_refused(chosen, cause):
    with pytest.raises(InputError, match=cause):
        Settings(**chosen)


def test_a_merge_is_the_sum_and_the_others_stay_as_they_were(result):
    merged, old = revise(result, merge=(2, 1)), result.document_shares
    new = merged.document_shares
    assert correlation(new[:, 0], old[:, 0] + old[:, 1]) > 0.97
    np.testing.assert_allclose(
        merged.fitted.word_counts.sum(axis=1) + merged.fitted.common_counts,
        result.fitted.sampled.word_frequencies,
        1e-4,
    )
    assert np.abs(new[:, 2] - old[:, 2]).mean() < 0.01
    assert correlation(new[:, 1], old[:, 3]) > 0.95 and correlation(new[:, 2], old[:, 2]) > 0.95
    assert merged.labels == ["One", "Four", "Three"] and merged.notes[1].note == "Last"
    assert list(merged.hues) == [0, 3, 2] and [each.label for each in merged.waiting_labels] == ["Two"]
    assert renumbering(merged).startswith("Topic 4 has taken the free number 2")
    assert "We fitted 4 topics" in methods_paragraph(merged) and "merged topics 1 (" in methods_paragraph(merged)


@pytest.mark.parametrize("changes", [{}, {"preset": "random", "model": "disc"}], ids=str)
def test_a_split_separates_two_planted_themes_and_is_suggested(changes):
    whole = fit(library(names=0) if changes else library(), replace(SETTINGS, **changes))
    joined = revise(whole, merge=(1, 2), sweeps=30)
    assert [each.topic for each in likely_splits(joined)] == [0]
    split = revise(joined, split=1)
    assert sorted(theme_of_each(split)) == [0, 1, 2, 3] and revised_topics(split) == [0, 3]
    assert all(correlation(split.document_shares[:, k], joined.document_shares[:, k]) > 0.95 for k in (1, 2))
    assert split.labels[1:3] == joined.labels[1:3] == [whole.labels[3], whole.labels[2]]
    assert sorted(split.hues) == [0, 1, 2, 3]


def test_after_a_split_the_label_is_on_the_half_with_the_key_words_even_if_that_is_the_smaller():
    random = np.random.default_rng(0)
    themes = [("tribe", 10, 40), ("river", 120, 60), ("tax", 10, 40), ("ship", 10, 40)]
    texts = [
        " ".join(f"{name}{word}" for word in random.integers(words, size=40))
        for name, words, documents in themes
        for _ in range(documents)
    ]
    whole = fit(corpus_of(*texts), replace(SETTINGS, preset="guided"))
    topic_of = {words[0][:3]: topic + 1 for topic, words in enumerate(whole.key_words(1))}
    pair = sorted((topic_of["tri"], topic_of["riv"]))
    topic = pair[0] - 1
    joined = revise(whole, merge=pair).with_note(topic, label="Tribes")
    assert joined.key_words(1)[topic][0].startswith("tribe")
    split = revise(joined, split=topic + 1)
    assert split.labels[topic] == "Tribes" and split.key_words(1)[topic][0].startswith("tribe")
    assert split.topic_shares[topic] < split.topic_shares[-1]


def test_two_halves_of_one_theme_are_suggested_for_a_merge(result):
    assert likely_merges(result) == likely_splits(result) == []
    assert likely_merges(revise(result, split=3))[0][:2] == (2, 4)


def test_rules_on_words_hold_through_later_steps_and_a_save(result, tmp_path):
    home = theme_of_each(result).index(0)
    other, third, fourth = (topic for topic in range(4) if topic != home)
    changed = revise(revise(result, remove=(home + 1, "en0_0")), pin=(other + 1, ["en0_1"]))
    save_project(revise(changed, call_back="shared0"), tmp_path / "a.mixlda")
    later = resume(revise(open_project(tmp_path / "a.mixlda"), split=fourth + 1), 10)
    index = later.corpus.word_index
    removed, pinned, called = (index["en", word] for word in ("en0_0", "en0_1", "shared0"))
    assert result.fitted.word_counts[removed, home] > 50 and later.fitted.word_counts[removed, home] == 0
    assert later.fitted.word_counts[pinned, other] == later.fitted.sampled.word_frequencies[pinned]
    assert result.fitted.common_counts[called] > 100 and later.fitted.common_counts[called] == 0
    assert home not in later.assignments[later.corpus.token_word == removed]
    drawn = tally(later.fitted.sampled.token_word, len(index), later.fitted.draw[later.marks != Mark.THINNED], 6)
    np.testing.assert_array_equal(drawn[pinned], np.eye(6)[other] * drawn[pinned].sum())
    merged = revise(later, merge=(other + 1, third + 1))
    assert merged.fitted.word_counts[pinned, min(other, third)] == merged.fitted.sampled.word_frequencies[pinned]


@pytest.mark.parametrize("engine", ["fast", "exact"])
def test_the_gaussians_are_built_from_counts_that_obey_the_rules(engine):
    chain = start_fit(
        prepare_fit(load_corpus("sample:teaching"), replace(SETTINGS, engine=engine, themes=["bank, river, note"]))
    )
    chain.step()
    np.testing.assert_array_equal(chain.engine.basis, chain.counts.by_word[:, :5])


def test_other_seeds_repeat_the_fit_and_not_the_revision():
    merged = revise(fit(library(), replace(SETTINGS, themes=["A: en0_0"])), merge=(2, 3))
    asked = [choice.settings for choice in other_choices(merged) if choice.settings.seed != SETTINGS.seed]
    assert (3, 40, ("A: en0_0",)) in {(each.topics, each.sweeps, each.themes) for each in asked}


def test_a_seeded_theme_stays_with_its_topic():
    seeded = fit(library(), replace(SETTINGS, themes={name: f"en{k}_0" for k, name in enumerate("ABCD")}))
    merged = revise(seeded, merge=(1, 2))
    assert merged.labels == ["A", "D", "C"] and merged.settings == seeded.settings
    assert prepared_like(merged).settings.themes == ("A: en0_0", "D: en3_0", "C: en2_0")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"merge": (2, 9)}, "no topic 9"),
        ({"merge": (2, 2)}, "two different"),
        ({"merge": (2,)}, "two topics"),
        ({"split": 0}, "no topic 0"),
        ({"split": 1, "merge": (1, 2)}, "one change at a time"),
        ({"pin": (1, "zeppelin")}, "not among the words"),
        ({"remove": (1, " ")}, "one or more words"),
        ({"split": 1, "sweeps": 0}, "sweeps"),
        ({"labels": {5: "x"}}, "no topic 5"),
        ({}, "Say what to change"),
    ],
)
def test_bad_revisions_are_refused(result, change, cause):
    with pytest.raises(InputError, match=cause):
        revise(result, **change)
