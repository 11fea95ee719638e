"""Whether a topic holds: on planted topics, on shuffled words, and in between."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import Settings, check_topics, fit, load_corpus, open_project, resume, revise, save_project
from mixlda_core.analysis.topics import verdicts
from mixlda_core.comparison.halves import DealtUnits, deal_halves, units_to_deal
from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.export.report import report_html
from mixlda_core.measures.word_meetings import MeetingCounter
from mixlda_core.model.checks import TopicCheck, TopicChecks
from tests.support import corpus_of, planted, planted_topic, with_documents

SETTINGS = Settings(topics=4, sweeps=30, dimensions=4, embeddings="corpus")


def texts_of(corpus):
    return [corpus.document_words(document) for document in range(len(corpus.documents))]


def shuffled(texts, seed=0):
    words = iter(np.random.default_rng(seed).permutation([word for text in texts for word in text]))
    return [[next(words) for _ in text] for text in texts]


def fitted(texts, **changes):
    return fit(corpus_of(*map(" ".join, texts)), replace(SETTINGS, **changes))


def holds(result):
    return [check.holds for check in run_checks(result).topics]


@pytest.fixture(scope="module")
def texts():
    return texts_of(planted(words=30))


@pytest.fixture(scope="module")
def result(texts):
    return fitted(texts)


def test_planted_topics_hold(result):
    assert holds(result) == [True] * 4


@pytest.mark.parametrize("seed", range(3))
def test_nothing_holds_in_shuffled_words_though_lengths_are_lopsided(texts, seed):
    uneven = [text * 4 if number % 10 == 0 else text[:8] for number, text in enumerate(texts)]
    assert not any(holds(fitted(shuffled(uneven, seed), seed=seed)))


def test_nothing_holds_in_shuffled_english_whose_embeddings_make_neat_topics(town):
    words = shuffled(texts_of(town.corpus))
    assert not any(holds(fitted(words, embeddings="english")))
    assert all(holds(town))


def test_reprints_of_shuffled_words_are_no_evidence(texts):
    assert not any(holds(fitted(shuffled(texts[:40]) * 4)))


def test_a_small_true_topic_holds_among_noise(texts):
    noise = shuffled([[word for word in text if planted_topic(word)] for text in texts])
    random = np.random.default_rng(0)
    true = [[f"en0_{word}" for word in random.integers(30, size=25)] for _ in range(20)]
    result = fitted([*filter(None, noise), *true])
    is_true = [planted_topic(words[0]) == 0 for words in result.key_words()]
    assert sum(is_true) == 1 and holds(result) == is_true


def test_the_words_of_one_work_do_not_hold_as_a_topic(texts):
    random = np.random.default_rng(0)
    own = [[f"en9_{word}" for word in random.integers(30, size=30)] for _ in range(20)]
    result = fitted([*texts, *own], topics=5)
    works = with_documents(result, lambda n, each: replace(each, metadata={"book": str(min(n // 10, 16))}))
    works = works.with_annotations(replace(works.annotations, unit="book"))
    assert holds(result) == [True] * 5
    assert holds(works) == [planted_topic(words[0]) != 9 for words in result.key_words()]
    assert (run_checks(works).units, run_checks(works).dealt) == (17, "books")


def test_seeded_revised_and_cross_lingual_models_are_checked(texts, result):
    assert all(holds(fitted(texts, themes=("Third: en2_0, en2_1",))))
    assert holds(revise(result, merge=(1, 2)))[1:] == [True, True]
    assert all(holds(fit(planted(words=30, languages=("en", "es")), SETTINGS)))


def test_too_little_text_is_said_so():
    result = fitted([["a", "b", "c"], ["a", "b", "d"], ["c", "d", "e"], ["e", "a"]], topics=2, model="disc")
    table = check_topics(result)
    assert table["verdict"].tolist() == ["unclear"] * 2 and table["z"].isna().all()
    assert "too little text" in table["evidence"][0]


def test_a_check_does_not_depend_on_the_threads(texts):
    assert run_checks(fitted(texts), jobs=1) == run_checks(fitted(texts), jobs=2)


def test_one_long_text_is_dealt_in_stretches(texts, tmp_path):
    (tmp_path / "book.txt").write_text("\n\n".join(map(" ".join, texts)))
    corpus = load_corpus(tmp_path / "book.txt", pretokenized=True, language="en", passage_words=30)
    assert units_to_deal(fit(corpus, SETTINGS)).nouns == "stretches of text"


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 9), min_size=2, max_size=30), st.integers(0, 99))
def test_halves_part_the_passages_evenly_and_split_no_unit(sizes, seed):
    of_passage = np.repeat(np.arange(len(sizes)), sizes)
    units = DealtUnits("works", np.arange(len(of_passage)), of_passage, np.array(sizes, float))
    for one, other in deal_halves(units, seed, 2):
        assert sorted([*one, *other]) == list(range(len(of_passage)))
        assert not set(of_passage[one]) & set(of_passage[other])
        assert abs(len(one) - len(other)) <= max(sizes)


def test_random_words_seldom_meet_more_than_by_chance(texts):
    uneven = [text * 3 if number % 10 == 0 else text[:6] for number, text in enumerate(texts)]
    random = np.random.default_rng(0)
    found = []
    for seed in range(10):
        corpus = corpus_of(*map(" ".join, shuffled(uneven, seed)))
        counter = MeetingCounter(corpus.passage_words.sign(), random.integers(4, size=len(corpus.vocabulary)))
        found += [counter.meetings(random.choice(len(corpus.vocabulary), 12, False), 0) for _ in range(30)]
    observed, expected, z = np.array(found).T
    assert 0.9 < observed.sum() / expected.sum() < 1.1
    assert np.mean([TopicCheck(*each).words_meet for each in zip(z, observed / expected, strict=True)]) < 0.03


def test_checks_are_saved_and_reported_but_no_later_stage_inherits_them(result, tmp_path):
    checked = result.with_checks(run_checks(result)).with_note(0, label="First")
    save_project(checked, tmp_path / "saved.mixlda")
    opened = open_project(tmp_path / "saved.mixlda")
    assert opened.checks == checked.checks
    assert "dealt the 160 documents" in methods_paragraph(opened) and "4 of 4 held." in methods_paragraph(opened)
    assert verdicts.evidence_sentence(opened.checks, 2) in report_html(opened).decode()
    assert resume(opened, 2).checks is None and revise(opened, split=1).checks is None
    assert "were not checked" in methods_paragraph(result)


def test_sentences_follow_the_record(result):
    good = TopicCheck(5.0, 3.0, 0.5, ("ship",))
    found = TopicChecks(
        (good, replace(good, z=1.5), replace(good, recurrence=0.249), TopicCheck()), 6, "works", 9, 40, 20
    )
    assert verdicts.summary_sentence(found).startswith("1 of the 4 topics holds")
    assert "do not clearly meet" in verdicts.evidence_sentence(found, 1)
    assert "only 24% of its key words" in verdicts.evidence_sentence(found, 2)
    stray = replace(found, topics=(TopicCheck(0.0, 1.6, 0.02),))
    assert "Too few of those models have a topic like it" in verdicts.evidence_sentence(stray, 0)
    assert "1 of 4 held (unclear: 2, 3, 4)" in verdicts.method_sentences(found)
    assert "about 2 topics" in verdicts.things_to_try(result, found)[0]
    assert verdicts.things_to_try(result, replace(found, topics=(good,) * 4)) == []


@pytest.mark.parametrize("words, recurrence, fewer", [(6, 0.5, 0), (6, 0.1, 2), (30, 0.5, 2)])
def test_short_texts_are_told_that_the_test_is_weak_and_not_to_join_topics_that_recur(texts, words, recurrence, fewer):
    result = fitted([text[:words] for text in texts], sweeps=2)
    found = TopicChecks((TopicCheck(0.3, 1.6, recurrence),) * 4, 6, "documents", 160, 40, 20)
    advice = " ".join(verdicts.things_to_try(result, found))
    assert ("misses most true topics" in advice) == (words == 6)
    assert verdicts.fewer_topics(result, found) == fewer and ("Ask for about" in advice) == bool(fewer)
