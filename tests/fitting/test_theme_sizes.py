"""A seeded theme is as large as the texts make it: controls with a large, a rare, a passing and an absent theme."""

from functools import cache

import numpy as np
import pytest

from mixlda_core import Settings, fit, load_corpus, open_project, result_table, resume, revise, save_project
from mixlda_core.analysis.topics.remarks import model_remarks
from mixlda_core.analysis.words.seed_words import small_themes, theme_seeds, weak_themes
from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.fitting.new_documents import infer_new_passages
from mixlda_core.gibbs.themes import parse_theme
from mixlda_core.reading.options import Upload
from mixlda_core.reading.records import Collection, Document

#: The documents on each subject. The first eight on subject b also mention the subject p in passing.
DOCUMENTS = {"large": 160, "b": 60, "c": 60, "d": 60, "e": 50, "rare": 10}
SUBJECTS = np.repeat(list(DOCUMENTS), list(DOCUMENTS.values()))
MENTIONS = np.flatnonzero(SUBJECTS == "b")[:8]


@cache
def corpus():
    random = np.random.default_rng(0)
    documents = []
    for number, subject in enumerate(SUBJECTS):
        words = [f"{subject}_{word}" for word in random.integers(40, size=30)]
        words += [f"any_{word}" for word in random.integers(60, size=15)]
        if number in MENTIONS:
            words += [f"p_{word}" for word in random.integers(8, size=6)]
        documents.append(Document(f"d{number}", (" ".join(words),), {}))
    options = CorpusOptions(pretokenized=True, min_count=1, language="en")
    return build_corpus(Collection("planted", tuple(documents)), options)


def seeded(words, **changes):
    settings = {"topics": 7, "sweeps": 60, "embeddings": "corpus", "dimensions": 8} | changes
    return fit(corpus(), Settings(themes=[f"Theme: {words}"], **settings))


def uses(word):
    return corpus().word_frequencies[corpus().word_index["en", word]]


def subjects_of(words):
    return {word.partition("_")[0] for word in words}


@pytest.mark.parametrize("changes", [{}, {"model": "disc", "seed": 1, "consensus_runs": 2}], ids=str)
@pytest.mark.parametrize("subject", ["large", "rare"])
def test_a_theme_has_the_share_of_its_documents(subject, changes):
    result = seeded(f"{subject}_0 {subject}_1 {subject}_2", **changes)
    own = subject == SUBJECTS
    shares = result.document_shares[:, 0]
    assert result.topic_shares[0] == pytest.approx(own.mean(), rel=0.25)
    assert shares[own].mean() > 0.7 and shares[~own].mean() < 0.01
    assert subjects_of(result.top_words()[0]) == {subject}
    assert not weak_themes(result)
    assert (0 in small_themes(result)) == (subject == "rare")


def test_a_theme_that_is_mentioned_in_passing_leaves_the_passages_to_their_subject():
    result = seeded("p_0 p_1 p_2")
    assert {f"p_{word}" for word in range(8)} <= set(result.top_words()[0])
    assert result.document_shares[MENTIONS, 0].mean() == pytest.approx(6 / 36, abs=0.12)
    assert set(np.argsort(-result.document_shares[:, 0])[: len(MENTIONS)]) == set(MENTIONS)
    assert result.topic_shares[0] < 0.01
    assert infer_new_passages(result, corpus()).shares[:, 0].mean() < 2 * result.topic_shares[0]
    assert any("say little about it" in remark for remark in model_remarks(result))


@pytest.mark.parametrize("model", ["adap", "gaus"])
def test_an_absent_theme_stays_empty_and_the_model_stays_usable(model, tmp_path):
    result = seeded("zeppelin rocket", model=model)
    assert result.topic_shares[0] < 0.002
    assert "None of its seed words" in weak_themes(result)[0]
    assert infer_new_passages(result, corpus()).shares[:, 0].mean() < 0.005
    save_project(result, tmp_path / "a.mixlda")
    later = revise(resume(open_project(tmp_path / "a.mixlda"), 5), merge=(2, 3))
    assert result_table(later)["share"][0] < 0.002


def test_a_theme_whose_one_seldom_used_seed_word_does_not_lead_it_is_weak():
    rarest = min((f"rare_{word}" for word in range(40)), key=lambda word: (uses(word) < 7, uses(word)))
    assert f"used only {uses(rarest)} times" in weak_themes(seeded(rarest))[0]


def test_seed_words_of_different_subjects_are_flagged():
    assert 0 in weak_themes(seeded("b_0 c_0 d_0 e_0"))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("BANK*", ("bank", "banker")),
        ("*office", ("office",)),
        ("Post-Office", ("post", "office")),
        ("post-off*", ("post", "office")),
        ("rocket*", ()),
        ("*", ()),
    ],
)
def test_stars_and_hyphens_in_seed_words(typed, words):
    text = "The bank and the banker left the post-office for a bank on the embankment. " * 3
    found = load_corpus(Upload("a.txt", text.encode()), language="en", min_count=1)
    (seed,) = theme_seeds(found, parse_theme(f"T: {typed}"))
    assert seed.words == words
    assert bool(seed.problem) == (not words)
