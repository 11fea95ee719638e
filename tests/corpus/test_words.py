"""From text to words: scripts, repair, stop lists, names, phrases, and the reasons given."""

import unicodedata

import pytest

from mixlda_core.corpus import (
    CorpusOptions,
    build_corpus,
    normalise_word,
    parse_replacements,
    parse_word_list,
    preview_passage,
    stop_list_text,
    suggested_names,
)
from mixlda_core.corpus.words import tokens
from mixlda_core.corpus.words.stop_lists import LISTS
from mixlda_core.reading.contents import read_text_file
from mixlda_core.reading.detection import suggest_language
from mixlda_core.reading.languages import language_names
from mixlda_core.support.errors import InputError
from tests.reading.files import load, read, upload, words, workbook

NO_LIST = {"stop_lists": {"*": ()}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bürger Straße été", "bürger straße été"),
        (unicodedata.normalize("NFD", "Bürger Straße été"), "bürger straße été"),
        ("Maße Masse", "maße masse"),
        ("किसान खेत में", "किसान खेत में"),
        ("كَتَبَ الوَلَدُ", "كَتَبَ الوَلَدُ"),
        ("农民 在 田里 种 水稻 。", "农民 在 田里 种 水稻"),
        ("农民：http://example.org/a，水稻", "农民 水稻"),
        ("l'homme l’eau", "homme eau"),
        ("Regie¬\nrung Zei⸗\ntung Ver-\nein Bahn\u00adhof", "regierung zeitung verein bahnhof"),
        ("Ver- \r\nein", "verein"),
        ("Ver-\nDer Rat", "ver der rat"),
        ("Ein-\nund Ausfuhr", "ein und ausfuhr"),
        ("well-\nknown and well-known", "well known and well known"),
        ("Geſetz Gesetz Koͤnig König ﬁsh", "gesetz gesetz könig könig fish"),
        ("null nan NA", "null nan na"),
        ("ship 1848 3rd x www.example.org me@example.org &gt; sea", "ship sea"),
        ("_ship_ 😀 sea.The captain's", "ship sea the captain"),
    ],
)
def test_words_are_whole_and_spelled_one_way(text, expected):
    assert words(text, **NO_LIST) == expected.split()


def test_unspaced_chinese_is_segmented():
    found = words("农民在田里种水稻。", **NO_LIST)
    assert "".join(found) == "农民在田里种水稻"
    assert {"农民", "在", "水稻"} <= set(found)


def test_the_reader_gets_the_original_spelling():
    corpus = load({"a.txt": "😀 Geſetz Koͤnig Regie¬\nrung"})
    text = corpus.passage_text(0)
    assert [text[start:end] for start, end in corpus.token_spans] == ["Geſetz", "Koͤnig", "Regie¬\nrung"]


def test_repair_can_be_switched_off():
    assert words("Geſetz Regie-\nrung", repair=False) == ["geſetz", "regie", "rung"]


def test_stop_lists_are_normalised_like_the_text():
    assert words("we’ll we'll well", stop_lists={"*": ["we'll"]}) == ["well"]
    assert words("Ihre ihre Stadt", stop_lists={"*": ["Ihre"]}) == ["stadt"]
    assert words("فِي البيت", language="ar") == ["البيت"]


def test_the_default_list_holds_function_words_only():
    content = "state world home man work fire free"
    assert words(f"the {content} of") == content.split()
    assert words("thou hath unto ship") == ["thou", "hath", "unto", "ship"]
    assert words("thou hath unto ship", archaic_words=True) == ["ship"]
    assert words("said ship", light_words=False) == ["said", "ship"]


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("en", "The ship is in the harbour", "ship harbour"),
        ("de", "Der König ist nicht in der Stadt", "könig stadt"),
        ("fr", "Le roi n'est pas dans la ville qu'il aime", "roi ville aime"),
        ("es", "El rey no está en la ciudad con los niños", "rey ciudad niños"),
        ("it", "Il re non è nella città che ama dell'isola", "re città ama isola"),
        ("pt", "O rei não está em uma cidade com os filhos", "rei cidade filhos"),
        ("nl", "De koning is niet in het huis van een boer", "koning huis boer"),
        ("la", "Rex non est in urbe sed ad mare", "rex urbe mare"),
        ("pl", "Król nie jest w mieście ale na wsi", "król mieście wsi"),
        ("ro", "Regele nu este în oraş şi pe mare", "regele oraș mare"),
        ("sv", "Kungen är inte på slottet och jag", "kungen slottet"),
        ("da", "Kongen blev ikke på slottet, hvad jeg havde", "kongen slottet"),
        ("ru", "Он не был в городе и на море", "городе море"),
        ("el", "Το πλοίο δεν είναι στο λιμάνι", "πλοίο λιμάνι"),
        ("grc", "ὁ δὲ λόγος ἐν τῇ πόλει", "λόγος πόλει"),
        ("ar", "الملك في المدينة مع الجيش", "الملك المدينة الجيش"),
        ("hi", "किसान खेत में है", "किसान खेत"),
        ("zh", "农民的水稻", "农民 水稻"),
        ("ja", "猫は学校にいる", "猫 学校"),
    ],
)
def test_the_language_is_suggested_and_has_a_list(language, text, kept):
    assert suggest_language([text]) == language
    assert words(text) == kept.split()


def test_every_list_belongs_to_a_known_language():
    assert {path.stem.partition("-")[0] for path in LISTS.glob("*.txt")} <= set(language_names())


@pytest.mark.parametrize(
    "text",
    [
        "ship\r\nsea\r\n",
        "\ufeffship, sea; ship",
        "# mine\nship # a comment\n\nsea",
        '["ship", "sea"]',
        " | A list\nship   | a vessel\nsea\n|more words",
        "ship|sea",
    ],
)
def test_word_lists_as_people_keep_them(text):
    assert parse_word_list(text) == ("ship", "sea")


def test_a_list_in_a_spreadsheet():
    text = read_text_file(upload("list.xlsx", workbook(a=[["Theil", "Teil"], ["Thür", "Tür"]])))
    assert parse_replacements(text) == {"Theil": "Teil", "Thür": "Tür"}


def test_the_downloaded_list_stops_the_same_words():
    text = {"a.txt": "The ship didn't leave the harbour, she said."}
    corpus = load(text, extra_stop_words=["Harbour"])
    again = load(text, stop_lists={"en": parse_word_list(stop_list_text(corpus))})
    assert corpus.vocabulary == again.vocabulary == ("leave", "ship")


def test_replacements_and_lemmas():
    assert words("Theil Teil", replacements=parse_replacements("Theil -> Teil")) == ["teil", "teil"]
    assert words("ships ship", lemmas=True) == ["ship", "ship"]
    with pytest.raises(InputError, match="Line 2"):
        parse_replacements("a -> b\nc")
    with pytest.raises(InputError, match="no lemmas"):
        words("农民", lemmas=True)


def test_frequency_limits():
    files = {"a.txt": "ship ship sea farm", "b.txt": "ship sea mill mill", "c.txt": "ship"}
    assert load(files, min_count=2).vocabulary == ("mill", "sea", "ship")
    assert load(files, min_count=2).rare_vocabulary == ("farm",)
    assert load(files, min_documents=2).vocabulary == ("sea", "ship")
    assert load(files, max_passage_share=0.7).vocabulary == ("farm", "mill", "sea")
    assert load(files, max_vocabulary=1, keep_words=["Farm"]).vocabulary == ("farm", "ship")
    with pytest.raises(InputError, match="too rare"):
        build_corpus(read(files), CorpusOptions(min_count=9))


def test_phrases_span_both_words_and_can_be_stopped():
    files = {"a.txt": "The United States grew wheat, barley, oats, rye. " * 6 + "We stand united, states say."}
    corpus = load(files, phrases=True)
    assert corpus.document_words(0).count("united_states") == 6
    assert corpus.passage_text(0)[slice(*corpus.token_spans[0])] == "United States"
    assert normalise_word(corpus, "United States") == "united_states"
    assert "united_states" not in load(files, phrases=True, extra_stop_words=["united states"]).vocabulary


def test_names_are_found_work_by_work():
    files = {f"{number}.txt": "A rose grew in London and a rose died. " * 4 for number in range(6)}
    files["novel.txt"] = "Then came Rose to London with Heathcliff. " * 4
    corpus = load(files, drop_names=True)
    assert suggested_names(corpus) == [("heathcliff", 4), ("rose", 4)]
    assert "rose" in corpus.document_words(0)
    assert set(corpus.document_words(6)) == {"london"}
    assert "heathcliff" in load(files).vocabulary


def test_the_preview_gives_each_reason():
    corpus = load({"a.txt": "The Ship, 1848, x ship www.example.org gull"}, min_count=2)
    assert [(fate.original, fate.reason) for fate in preview_passage(corpus, 0)] == [
        ("The", "stop word"),
        ("Ship", ""),
        ("1848", "number"),
        ("x", "single letter"),
        ("ship", ""),
        ("www.example.org", "web or e-mail address"),
        ("gull", "too rare"),
    ]


def test_pretokenized_text_is_left_alone():
    assert words("The 1848 a-b, x", pretokenized=True) == ["The", "1848", "a-b,", "x"]


def test_a_new_stop_word_does_not_tokenise_again(monkeypatch):
    collection = read({"a.txt": "ship sea farm"})
    build_corpus(collection)
    monkeypatch.setattr(tokens, "tokenize", None)
    assert build_corpus(collection, CorpusOptions(extra_stop_words=("sea",))).vocabulary == ("farm", "ship")
