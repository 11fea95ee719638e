"""Settings never change, and one list of stages says what was done."""

import json
import logging
import shlex
from dataclasses import replace

import numpy as np
import pytest

from mixlda_core import (
    InputError,
    Settings,
    export_result,
    fit,
    infer,
    load_corpus,
    open_project,
    resume,
    revise,
    save_project,
)
from mixlda_core.corpus import build_corpus, thinning
from mixlda_core.export.commands import commands_text
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.reading.options import Upload
from tests.fitting.library import SETTINGS, library

SEEDED = replace(SETTINGS, themes=["First: en1_5"])


@pytest.fixture(scope="module")
def stopped():
    chain = start_fit(prepare_fit(library(), SEEDED))
    for _ in range(3):
        chain.step()
    return chain.result()


def test_no_stop_resume_or_revision_changes_the_settings(stopped, tmp_path):
    result = resume(revise(revise(stopped, merge=(2, 3)), stop="en0_1"), 7)
    export_result(result, tmp_path)
    assert result.settings == open_project(tmp_path / "project.mixlda").settings == SEEDED.resolved()
    run = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))
    assert (run["settings"]["sweeps"], run["settings"]["topics"], run["settings"]["themes"]) == (
        40,
        4,
        ["First: en1_5"],
    )
    assert (run["sweeps"], run["topics"]) == (3 + 2 + 16 + 7, 3)
    assert [(stage["action"], stage["sweeps"], stage["topics"], stage["words"]) for stage in run["stages"]] == [
        ("fit", 3, [], []),
        ("merge", 2, [2, 3], []),
        ("stop", 16, [], ["en0_1"]),
        ("resume", 7, [], []),
    ]
    paragraph, commands = methods_paragraph(result), commands_text(result).splitlines()[-4:]
    assert "3 Gibbs sweeps of the 40 planned" in paragraph and "merged topics 2 (" in paragraph
    assert "stopped “en0_1” [16 more sweeps]; sampled for 7 more sweeps" in paragraph
    assert "en0_1" not in commands[0] and "--sweeps 3" in commands[0]
    assert [shlex.split(command)[3:5] for command in commands[1:]] == [
        ["--merge", "2,3"],
        ["--stop", "en0_1"],
        ["--sweeps", "7"],
    ]


def test_a_fit_thins_once(monkeypatch):
    calls, own_words = [], thinning.own_words
    monkeypatch.setattr(thinning, "own_words", lambda *given: calls.append(given) or own_words(*given))
    result = fit(library(), replace(SETTINGS, sweeps=2, consensus_runs=3))
    revise(resume(result, 1), split=1)
    assert len(calls) == 1 and result.fitted.thinned.any()


def test_a_stopped_word_leaves_the_corpus_that_its_options_would_give(bilingual):
    corpus = load_corpus("sample:teaching", keep_words=["bank", "river"])
    for result, words in ((fit(corpus, bilingual.settings), ["Bank", "JURY"]), (bilingual, ["hospital", "barco"])):
        after = revise(result, stop=words).corpus
        rebuilt = build_corpus(after.collection, after.options)
        assert after.vocabulary == rebuilt.vocabulary and not {word.lower() for word in words} & set(after.vocabulary)
        for name in ("token_word", "token_spans", "passage_offsets", "word_language"):
            np.testing.assert_array_equal(getattr(after, name), getattr(rebuilt, name), strict=True)


def test_a_stopped_word_moves_no_other_topic_or_rule_and_is_stopped_in_new_documents(tmp_path):
    before = revise(revise(fit(library(), SETTINGS), pin=(2, "en3_4")), pin=(1, "en0_1"))
    save_project(revise(before, stop="en0_1, name3_0"), tmp_path / "a.mixlda")
    after = open_project(tmp_path / "a.mixlda")
    assert all(np.corrcoef(before.passage_shares[:, k], after.passage_shares[:, k])[0, 1] > 0.95 for k in range(4))
    assert [(after.corpus.vocabulary[word], topic) for word, topic, _ in after.fitted.rules] == [("en3_4", 1)]
    with pytest.raises(InputError, match="no word that the model knows"):
        infer(after, Upload("a.txt", b"en0_1 en0_1"))


def test_stopping_a_word_takes_its_phrases_too():
    text = " ".join(f"United States met {a}ship, and {a}farm left states alone." for a in "abcdefghijklmnop")
    corpus = load_corpus(Upload("a.txt", text.encode()), language="en", phrases=True, min_count=1, passage_words=10)
    result = fit(corpus, Settings(model="disc", preset="random", topics=2, sweeps=2))
    assert "united_states" in corpus.vocabulary
    assert not [word for word in revise(result, stop="united").corpus.vocabulary if "united" in word]


@pytest.mark.parametrize(("words", "cause"), [("zeppelin", "nothing to stop"), (" ", "one or more"), (None, "no word")])
def test_what_cannot_be_stopped_is_refused(town, words, cause):
    with pytest.raises(InputError, match=cause):
        revise(town, stop=words or town.corpus.vocabulary)


def test_a_merge_names_the_label_that_it_sets_aside_and_hides_nothing_that_was_shown(town, caplog):
    labelled = revise(town, labels={1: "One", 2: "Two"}, hide=[1, 3])
    with caplog.at_level(logging.WARNING, "mixlda"):
        merged = revise(labelled, merge=(1, 2))
    assert merged.labels[0] == "One" and not merged.notes[0].hidden and "The label “Two”" in caplog.text
    assert revise(labelled, merge=(1, 3)).notes[0].hidden and not revise(labelled, merge=(3, 4)).notes[2].hidden


def test_a_project_keeps_its_name_through_resume_and_revise(town, tmp_path):
    save_project(town, tmp_path / "a.mixlda", "My letters")
    export_result(revise(resume(open_project(tmp_path / "a.mixlda"), 1), split=1), tmp_path / "out")
    assert open_project(tmp_path / "out/project.mixlda").annotations.name == "My letters"
