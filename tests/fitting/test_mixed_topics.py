"""Topics across the languages of a mixed corpus, with no encoder; and each topic's typical sentence."""

import numpy as np
import pytest

from mixlda_core import Settings, fit, infer, open_project, result_table, revise, save_project
from mixlda_core.analysis.passages.typical import typical_sentences
from mixlda_core.export.report import report_html
from mixlda_core.figures.cards import topic_cards
from mixlda_core.figures.markup import passage_card
from tests.corpus.tongues import rows, table
from tests.reading.files import load, upload

#: The frames' words would be in every document.
FRAMES = "freuen vrai affaire year"


def fitted(made, **settings):
    corpus = load(table(made), extra_stop_words=FRAMES)
    return fit(corpus, Settings(topics=2, sweeps=30, embeddings="corpus", **settings))


def subjects_by_topic(made, shares):
    return {(row["subject"], int(topic)) for row, topic in zip(made, np.argmax(shares, axis=1), strict=True)}


@pytest.fixture(scope="module")
def result():
    return fitted(rows(de=20, fr=12), themes=["War: soldats armée"])


@pytest.mark.parametrize("sizes", [{"de": 20, "fr": 20}, {"en": 114, "fr": 6}, {"de": 20, "fr": 12, "ru": 12}])
def test_topics_follow_the_subjects_and_not_the_languages(sizes):
    made = rows(**sizes)
    model = fitted(made)
    assert subjects_by_topic(made, model.document_shares) in ({("war", 0), ("music", 1)}, {("war", 1), ("music", 0)})
    assert "linked only by the names and related words" in " ".join(model.fitted.embeddings.notices)


def test_seeds_in_one_language_steer_the_other(result):
    assert "armee" in result.key_words(8, 0)[0] and "oper" in result.key_words(8, 0)[1]


def test_a_theme_that_a_language_lacks_takes_none_of_its_documents():
    made = rows(de=20) + [row for row in rows(fr=16) if row["subject"] == "music"]
    model = fitted(made, themes=["War: Soldaten Armee"])
    assert subjects_by_topic(made, model.document_shares) == {("war", 0), ("music", 1)}


def test_a_topic_lists_only_the_words_that_it_has_in_a_language():
    made = rows(de=20) + [row for row in rows(fr=12) if row["subject"] == "war"]
    model = fitted(made)
    music = int(model.document_shares[1].argmax())
    assert len(model.key_words(8, 1)[music]) == np.sum(model.fitted.word_counts[model.corpus.words_of(1), music] >= 0.5)
    assert all(len(words) == 3 for words in model.key_words(3))


def test_cards_tables_and_passages_show_each_language(result):
    topics = result_table(result)
    assert np.allclose(topics["share_de"], 20 / 32, atol=0.15)
    assert f"German {topics['share_de'][0]:.0%}" in topic_cards(result)
    assert "soldats" in topics["key_words_fr"][0] and "soldaten" in topics["key_words_de"][0]
    assert np.allclose(topics["share_de"] + topics["share_fr"], 1)
    last = result_table(result, "passage_topics").iloc[-1]
    assert (last["tongue"], last["end"]) == ("fr", len(result.corpus.documents[-1].text))
    assert "No text in this language" not in passage_card(result, 31, {0})


def test_a_saved_project_infers_and_is_revised(result, tmp_path):
    save_project(result, tmp_path / "mixed.mixlda")
    opened = open_project(tmp_path / "mixed.mixlda")
    assert opened.corpus.is_mixed and opened.key_words(5, 1) == result.key_words(5, 1)
    made = rows(2, fr=2, de=2)
    inferred = infer(opened, upload(*table(made).popitem()))
    assert subjects_by_topic(made, inferred[["topic_1", "topic_2"]].to_numpy()) == {("war", 0), ("music", 1)}
    stopped = revise(opened, stop=["artillerie"], sweeps=5)
    assert "artillerie" not in stopped.corpus.vocabulary and stopped.corpus.is_mixed


def test_the_typical_sentence_is_the_one_about_the_topic():
    made = rows(2, en=20)
    filler = "It was not then as it had been before, and so it was to be again and again. "
    for row in made:
        row["text"] = f"{filler}{row['text']} {filler}"
    model = fitted(made)
    for topic, sentence in enumerate(typical_sentences(model)):
        assert model.corpus.documents[sentence.document].text[sentence.start : sentence.end].strip() == sentence.text
        assert sentence.text.startswith("It was said") and sentence.text.count(".") == 1
        assert model.document_shares[sentence.document].argmax() == topic
        assert result_table(model)["typical_sentence"][topic] == sentence.text
        assert sentence.text in topic_cards(model) and sentence.text.encode() in report_html(model)


def test_a_text_with_no_sentence_end_is_cut_to_fit_a_card():
    made = [row | {"text": row["text"].replace(".", "")} for row in rows(9, en=10)]
    for sentence in typical_sentences(fitted(made)):
        assert len(sentence.text) < 230 and "…" in sentence.text
