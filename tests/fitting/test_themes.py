"""The `themes` preset: a topic for common words, thinning, and key words."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import Settings, fit, infer, open_project, result_table, resume, save_project
from mixlda_core.analysis.topics.cautions import topic_cautions
from mixlda_core.analysis.topics.mixing_trace import mix_series, what_moved
from mixlda_core.analysis.topics.topic_sources import main_works, suggested_unit, timeline
from mixlda_core.analysis.words.evidence import explain_token
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.corpus.thinning import own_words, thinned_tokens, why_not_thinned
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.figures.markup import passage_card
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.counts import tally
from mixlda_core.model.fitted import Mark
from mixlda_core.reading.options import Upload
from tests.fitting.library import SETTINGS, library, theme_of_each
from tests.gibbs.slow_reference import enumerated_posterior
from tests.support import corpus_of, embeddings_of, with_documents


@pytest.fixture(scope="module")
def result():
    return fit(library(), SETTINGS)


@pytest.mark.parametrize("engine", ["fast", "exact"])
def test_a_run_with_a_common_topic_matches_the_enumerated_posterior(engine):
    corpus = corpus_of("a a b", "b c")
    chosen = Settings(model="disc", topics=2, word_prior=0.3, engine=engine)
    chain = start_fit(prepare_fit(corpus, chosen, embeddings_of(corpus)), traced=False)
    np.testing.assert_allclose(chain.passage_prior[:, 2], [0.3 * 15, 0.3 * 14], rtol=1e-6)
    states = np.empty((20_000, 5), int)
    for state in states:
        chain.step()
        state[:] = chain.counts.assignments
    expected = enumerated_posterior(corpus, chain.passage_prior, 0.3)
    seen = np.bincount(np.ravel_multi_index(states.T, [3] * 5), minlength=len(expected)) / len(states)
    assert np.abs(seen - expected).max() < 0.012 and np.abs(seen - expected).sum() / 2 < 0.05
    assert np.mean(states == 2) > 0.1


@pytest.mark.parametrize(
    "changes", [{}, {"model": "disc"}, {"model": "smix"}, {"model": "gaus"}, {"consensus_runs": 3}], ids=str
)
def test_planted_themes_are_recovered_from_under_shared_words_and_names(changes):
    found = fit(library(), replace(SETTINGS, **changes))
    assert sorted(theme_of_each(found)) == [0, 1, 2, 3]
    assert {word[:6] for word in result_table(found, "common_words")["word"][:6]} == {"shared"}


def test_without_the_preset_names_and_shared_words_lead():
    found = fit(library(thin_own_words=False), replace(SETTINGS, preset="random"))
    assert {"shar", "name"} <= {word[:4] for row in found.top_words() for word in row}


def test_two_languages_share_their_themes():
    found = fit(library(languages=("en", "es")), SETTINGS)
    assert theme_of_each(found) == theme_of_each(found, 1) and sorted(theme_of_each(found)) == [0, 1, 2, 3]
    assert set(result_table(found, "common_words")["language"][:8]) == {"en", "es"}


def test_every_token_is_accounted_for(result):
    corpus = result.corpus
    assert len(result.assignments) == len(result.marks) == corpus.token_count
    assert set(result.assignments.tolist()) == {0, 1, 2, 3}
    thinned = np.bincount(corpus.token_word[result.marks == Mark.THINNED], minlength=len(corpus.vocabulary))
    counted = result.fitted.word_counts.sum(axis=1) + result.fitted.common_counts + thinned
    np.testing.assert_allclose(counted, corpus.word_frequencies, rtol=1e-4)
    np.testing.assert_allclose(result.document_shares.sum(axis=1), 1)
    table = result_table(result, "thinned_words")
    assert table["tokens"].sum() == thinned.sum() and f"{thinned.sum():,} tokens" in methods_paragraph(result)
    assert all(word[4:].split("_")[0] == work[4:] for word, work in table[["word", "work"]][:20].to_numpy())
    assert "Thinned" in result_table(result, "receipt")["detail"].iloc[-1]


def test_a_common_token_carries_its_passages_theme(result):
    common = result.marks == Mark.COMMON
    main = result.passage_shares.argmax(axis=1)[result.corpus.token_passage]
    assert np.mean(result.assignments[common] == main[common]) > 0.6


def test_a_saved_run_goes_on_as_an_unbroken_one(result, tmp_path):
    save_project(fit(library(), replace(SETTINGS, sweeps=25)), tmp_path / "a.mixlda")
    longer = resume(open_project(tmp_path / "a.mixlda"), 15)
    for name in ("assignments", "marks", "word_counts", "common_counts", "passage_counts"):
        np.testing.assert_array_equal(getattr(longer.fitted, name), getattr(result.fitted, name))
    assert result_table(longer, "trace").equals(result_table(result, "trace"))


def test_new_documents_are_not_swayed_by_common_words_or_names(result):
    text = " ".join(["en2_0", "en2_1", "en2_2"] * 2 + ["shared0", "shared1", "name3_0"] * 10)
    shares = infer(result, Upload("new.txt", text.encode())).filter(like="topic_").to_numpy()[0]
    assert shares.sum() == pytest.approx(1) and shares[theme_of_each(result).index(2)] > 0.8


def test_reading_shows_every_word_and_why_knows_the_common_topic(result):
    card = str(passage_card(result, 0, [0, 1], chosen=-1))
    assert card.count("data-pick") == result.corpus.passage_lengths[0]
    for mark, kind in ((Mark.COMMON, "common"), (Mark.THINNED, "thinned")):
        assert card.count(f'class="{kind}"') == np.sum(result.marks[: result.corpus.passage_lengths[0]] == mark) > 0
    shared = np.flatnonzero(result.corpus.token_word == result.corpus.word_index["en", "shared0"])[0]
    assert explain_token(result, shared).probability.argmax() == result.topic_count


def test_when_thinning_applies():
    assert why_not_thinned(library()) == ""
    assert "switched off" in why_not_thinned(library(thin_own_words=False))
    assert "pretokenized" in why_not_thinned(library(thin_own_words=None))
    plain = {"thin_own_words": None, "pretokenized": False}
    assert why_not_thinned(library(**plain)) == ""
    assert "preset" in why_not_thinned(library(**plain), automatic=False)
    assert "8 works" in why_not_thinned(library(works=7, **plain))
    assert "4 passages" in why_not_thinned(library(unit="", **plain))
    few = fit(library(works=2), replace(SETTINGS, sweeps=1))
    assert result_table(few, "receipt")["detail"].iloc[-1] == "Not thinned: it takes 3 works or more."


def test_kept_and_seed_words_are_neither_thinned_nor_common():
    found = fit(library(keep_words=("name0_0", "shared0")), replace(SETTINGS, sweeps=10, themes=["N: name1_0"]))

    def marks(word):
        return set(found.marks[found.corpus.token_word == found.corpus.word_index["en", word]].tolist())

    assert marks("name0_0") == marks("shared0") == marks("name1_0") == {Mark.TOPIC}
    assert Mark.THINNED in marks("name2_0") and Mark.COMMON in marks("shared1")


def test_a_word_that_many_works_dwell_on_is_not_thinned():
    texts = [" ".join(["war"] * 20 * (work < 8) + [f"own{work}"] * 20 + ["and"] * 60) for work in range(100)]
    corpus = corpus_of(*texts, thin_own_words=True)
    assert {corpus.vocabulary[word][:3] for word in own_words(corpus).word} == {"own"}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from("aaaabbcde"), min_size=1, max_size=60), min_size=3, max_size=12))
def test_thinning_keeps_just_what_the_rule_allows(texts):
    corpus = corpus_of(*map(" ".join, texts), thin_own_words=True)
    excess, kept = own_words(corpus), without_tokens(corpus, thinned_tokens(corpus, True))
    before, after = (tally(each.token_passage, len(texts), each.token_word, 5) for each in (corpus, kept))
    before[excess.work, excess.word] = excess.kept
    np.testing.assert_array_equal(after, before)
    assert kept.word_frequencies.all()


def test_topics_that_are_works_are_flagged_and_their_column_is_suggested(result):
    unthinned = fit(library(works=8, unit="", thin_own_words=False, names=0.45), replace(SETTINGS, topics=8))
    assert suggested_unit(unthinned)[0] == "book" and suggested_unit(result) is None
    by_book = fit(library(works=8, thin_own_words=False, names=0.45), replace(SETTINGS, topics=8))
    flagged = [k for k, each in enumerate(topic_cautions(by_book)) if each.flag == "mostly one work"]
    assert len(flagged) >= 4 and main_works(by_book, flagged[0])[0][0] in topic_cautions(by_book)[flagged[0]].reason
    assert not any(each.flag for each in topic_cautions(result))


def test_boilerplate_and_an_editions_spelling_are_flagged():
    random, things = np.random.default_rng(0), ["river", "horse", "table", "cloud", "sword", "bread", "night", "stone"]

    def texts(words, count):
        return [" ".join(random.choice(words, 30)) for _ in range(count)]

    notice = ["all rights reserved printed bound published london company limited"] * 20
    spelled = texts([word[:2] + "h" + word[2:] for word in things], 20)
    corpus = corpus_of(*notice, *spelled, *texts(things, 30), *texts([f"sea{n}" for n in range(10)], 30))
    found = fit(corpus, Settings(topics=4, sweeps=30, embeddings="corpus", preset="guided"))
    flags = {words[0]: each.flag for words, each in zip(found.key_words(), topic_cautions(found), strict=True)}
    assert [flag for word, flag in flags.items() if word in notice[0].split()] == ["boilerplate"]
    assert [flag for word, flag in flags.items() if word[:2] + word[3:] in things] == ["one edition’s spelling"]
    assert [flag for word, flag in flags.items() if word.startswith("sea")] == [""]


def test_a_timeline_shows_when_a_topic_lives(result):
    early = result.document_shares[:, 0] > 0.5
    dated = with_documents(result, lambda n, each: replace(each, date=str((1800 if early[n] else 1880) + n % 20)))
    line = timeline(dated)
    assert (line.first, line.last) == ("1800", "1899") and line.shares[0, 0] > 0.7 > 0.2 > line.shares[-1, 0]
    assert timeline(result) is None


def test_the_live_means_are_those_of_the_tokens_and_they_move(result):
    chain = start_fit(prepare_fit(library(), SETTINGS))
    chain.step()
    engine, drawn, words = chain.engine, chain.counts.assignments, chain.corpus.token_word
    alphas = engine.alpha_base[words] + chain.counts.by_word[words, drawn]
    by_token = np.column_stack([alphas / (alphas + engine.betas[drawn]), alphas, engine.betas[drawn]])
    commonest = words == chain.corpus.word_frequencies.argmax()
    for chosen, subject in ((drawn < 4, {}), (drawn == 2, {"topic": 2}), (commonest, {"word": 0})):
        np.testing.assert_allclose(mix_series(chain.history, **subject)[-1], by_token[chosen].mean(axis=0), rtol=1e-4)
    series = mix_series(result.fitted.trace)
    assert abs(series[-1, 1] / series[0, 1] - 1) > 0.05
    assert f"α went from {series[0, 1]:.1f} to {series[-1, 1]:.1f}" in what_moved(result.fitted.trace, series, "all")
