"""Knowing each document's language, and collections in several that are not translations."""

import random

import pytest

from mixlda_core.corpus import CorpusOptions, build_corpus, full_receipt, prepare_like, preview_passage
from mixlda_core.corpus.languages import language_columns
from mixlda_core.corpus.thinning import thinned_tokens
from mixlda_core.reading import detection
from mixlda_core.reading.detection import detect_languages, suggest_language
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.languages import language_names
from mixlda_core.reading.pairing import named_language
from mixlda_core.stream.corpus import stream_corpus
from mixlda_core.support.errors import InputError
from tests.corpus.tongues import TONGUES, rows, table
from tests.reading.files import load, read


def notices(corpus):
    return " ".join(line.detail for line in full_receipt(corpus) if line.status == "notice")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sw", "Wakulima wanapanda mahindi shambani wakati wa mvua"),
        ("tl", "Ang mga magsasaka ay nagtatanim ng palay sa bukid"),
        ("cy", "Mae'r ffermwyr yn plannu tatws yn y cae bob gwanwyn"),
        ("id", "Para petani menanam padi di sawah karena sudah musim hujan"),
        ("th", "ชาวนาปลูกข้าวในนาทุกปี"),
        ("km", "កសិករដាំស្រូវនៅក្នុងស្រែ"),
        ("ko", "농부들은 논에 벼를 심는다"),
        ("en", "barley harvest plough wagon"),
    ],
)
def test_a_short_text_is_recognised(language, text):
    assert suggest_language([text]) == language


@pytest.mark.parametrize(
    "text",
    ["Ka haere nga tamariki ki te kura i te ata", "Ol pikinini i go long skul long moning", "qzx vbnk wrtp lkjh"],
)
def test_a_language_that_the_detector_lacks_is_not_english(text):
    assert suggest_language([text]) != "en"


def test_every_language_of_the_detector_has_a_name():
    assert {detection._VARIETIES.get(code, code) for code in detection.detector().labels} <= set(language_names())


def test_a_column_is_not_named_for_a_language_by_a_common_word():
    assert [named_language(name) for name in ("no", "is_read", "Norwegian", "text_de")] == [None, None, "no", "de"]


GERMAN = "Der Müller ist nicht in der Mühle, und das Korn wird auch heute von ihm auf den Markt gebracht."


def test_plain_german_and_a_headline_in_its_words_do_without_the_detector(monkeypatch):
    monkeypatch.setattr(detection, "detector", None)
    assert detect_languages([GERMAN, GERMAN, "Müller bringt Korn", ""]) == ["de"] * 4


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sw", "Wakulima wanapanda mahindi shambani wakati wa mvua"),
        ("af", "Die meulenaar is nie in die meul nie, en hy het die koring ook vandag na die mark toe gebring."),
        ("ca", "El moliner no és al molí, i avui també ha portat el blat al mercat amb els seus fills."),
        ("uk", "Мельник не в млині, і сьогодні він також повіз зерно на ринок, як і його батько."),
    ],
)
def test_a_text_in_other_words_is_left_to_the_detector(language, text):
    assert detect_languages([GERMAN, GERMAN, text]) == ["de", "de", language]


def test_english_prose_and_the_samples_do_without_the_detector(monkeypatch):
    monkeypatch.setattr(detection, "detector", None)
    assert load(table(rows(en=5))).languages == ("en",)
    assert not notices(build_corpus(read_documents(["sample:teaching"])))


def test_a_language_with_no_list_stops_its_short_and_evenly_spread_words():
    draw = random.Random(0)
    subjects = [["".join(draw.choices("aeioukmnprt", k=7)) for _ in range(60)] for _ in range(8)]
    files = {}
    for number in range(24):
        own = [*subjects[number // 3], *[f"w{'aeiouhrn'[number // 3]}i"] * 20]
        files[f"{number}.txt"] = " ".join(f"{draw.choice(['te', 'ki', 'nga'])} {draw.choice(own)}" for _ in range(90))
    corpus = load(files, language="mi")
    assert set(corpus.stop_lists[0]) == {"te", "ki", "nga"}
    assert "wai" in corpus.vocabulary
    assert "evenly spread words" in notices(corpus)
    assert prepare_like(read({"new.txt": "te wai"}), corpus).document_words(0) == ["wai"]


@pytest.mark.parametrize("sizes", [{"de": 20, "fr": 12}, {"en": 95, "ru": 5}, {"fr": 30, "de": 10, "en": 8}])
def test_each_document_gets_its_language_and_stop_list(sizes):
    corpus = load(table([{"id": row["id"], "text": row["text"]} for row in rows(1, **sizes)]))
    assert corpus.languages == tuple(sizes)
    assert [corpus.languages[each.side] for each in corpus.documents] == [each.id[:2] for each in corpus.documents]
    assert corpus.documents[-1].metadata["language"] == language_names()[corpus.languages[-1]]
    assert not {"the", "und", "les", "что"} & {*corpus.vocabulary, *corpus.rare_vocabulary}


def test_a_minority_is_found_at_every_nth_row_of_a_large_collection():
    english, french = rows(1, en=1, fr=1)
    texts = [french["text"] if row % 20 == 7 else english["text"] for row in range(2000)]
    assert detect_languages(texts).count("fr") == 100


def test_quotations_do_not_split_a_collection():
    made = rows(9, en=12)
    for row, quotation in zip(made, rows(2, ru=6, fr=6), strict=True):
        row["text"] = f"{row['text'][:330]} “{quotation['text']}” {row['text'][330:]}"
    corpus = load(table(made))
    assert (corpus.languages, corpus.strays) == (("en",), {})


def test_a_stray_document_is_named_and_loses_its_own_function_words():
    corpus = load(table(rows(en=40, fr=1)))
    assert (corpus.languages, corpus.strays) == (("en",), {"fr0": "fr"})
    assert "French: fr0" in notices(corpus)
    kept = [fate.word for fate in preview_passage(corpus, 40) if not fate.reason]
    assert kept == corpus.document_words(40) and not {"les", "dans", "est"} & set(kept)


def test_a_column_overrules_the_detector_and_its_blanks_are_detected():
    made = rows(de=6, fr=6)
    for row, cell in zip(made, ["GER", "de-CH", "Deutsch", " german ", "", "French"], strict=False):
        row["tongue"] = cell
    corpus = load(table(made), language_column="Tongue")
    assert [corpus.languages[each.side] for each in corpus.documents] == ["de"] * 5 + ["fr"] * 7
    assert language_columns(corpus.collection) == ["tongue"]
    with pytest.raises(InputError, match="'subject' names no language"):
        load(table(made), language_column="subject")


def test_the_languages_get_a_column_only_if_the_users_own_says_otherwise():
    made = rows(de=6, fr=6)
    assert list(load(table(made)).documents[0].metadata) == ["tongue", "subject"]
    made[0]["tongue"] = "fr"
    assert load(table(made)).documents[0].metadata["language"] == "German"


def test_naming_one_language_gives_back_the_documents_as_they_were_read():
    collection = read({row["id"] + ".txt": row["text"] for row in rows(de=6, fr=6)})
    mixed = build_corpus(collection)
    assert build_corpus(mixed.collection).collection is mixed.collection
    assert build_corpus(mixed.collection, CorpusOptions(language="de")).documents == collection.documents
    assert build_corpus(mixed.collection, CorpusOptions(language="fr,de")).languages == ("fr", "de")


def test_a_language_that_is_left_with_no_word_has_no_place_in_the_topics():
    corpus = build_corpus(read(table(rows(1, de=30, fr=5))), CorpusOptions(min_count=9))
    assert corpus.languages == ("de",) and len(corpus.strays) == 5


def test_new_documents_are_sorted_into_the_models_languages():
    trained = load(table(rows(de=8, fr=6)))
    new = prepare_like(read({"a.txt": TONGUES["fr"][0].format("soldats", "armée", "canon")}), trained)
    assert new.documents[0].side == 1 and {"soldats", "armée"} <= set(new.document_words(0))
    with pytest.raises(InputError, match="are in ru, but the model knows de, fr"):
        prepare_like(read(table(rows(ru=2))), trained)


def test_a_stream_follows_one_language_and_says_so():
    collection = read(table(rows(de=8, fr=6)))
    assert "it follows de" in notices(stream_corpus(collection))
    assert "armee" not in stream_corpus(collection, CorpusOptions(language="fr")).vocabulary


def test_a_small_languages_words_are_not_thinned_as_its_works_own():
    made = rows(40, en=16, fr=2)
    made[0]["text"] += " It was the whale and the whale." * 20
    corpus = load(table(made), passage_words=100)
    assert corpus.languages == ("en", "fr")
    assert {corpus.vocabulary[word] for word in corpus.token_word[thinned_tokens(corpus, True)]} == {"whale"}
