"""What particular languages and editions need."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.corpus import (
    build_corpus,
    full_receipt,
    normalise_word,
    parse_word_list,
    prepare_like,
    preview_passage,
    stop_list_text,
    suggested_names,
)
from mixlda_core.corpus.language_checks import lemma_advice
from mixlda_core.corpus.words.repair import repair_words
from mixlda_core.support.errors import InputError
from tests.reading.files import SEEDED, load, read, words

NO_LIST = {"stop_lists": {"*": ()}}


def notices_of(corpus):
    return [line.detail for line in full_receipt(corpus) if line.status == "notice"]


@pytest.mark.parametrize(
    ("language", "text", "light", "kept"),
    [
        ("de", "wissen Korn", "wissen", "korn"),
        ("fr", "dit vraiment blé", "dit vraiment", "blé"),
        ("es", "dijo cosa trigo", "dijo cosa", "trigo"),
        ("it", "disse cosa grano", "disse cosa", "grano"),
        ("ru", "сказал конечно хлеб", "сказал конечно", "хлеб"),
        ("la", "dixit fecit panis", "dixit fecit", "panis"),
    ],
)
def test_light_words_are_stopped_unless_kept(language, text, light, kept):
    assert words(text, language=language) == [kept]
    assert words(text, language=language, light_words=False) == [*light.split(), kept]


GERMAN = "Ehe er ging, würde sie Würde, Macht und die\nEhe loben. Das macht Korn\nMacht ihr weg, der Weg."


def test_german_nouns_are_kept_apart_from_verbs_and_function_words():
    corpus = load({"a.txt": GERMAN}, language="de")
    assert corpus.document_words(0) == ["würde", "macht", "ehe", "loben", "korn", "weg"]
    assert [fate.word for fate in preview_passage(corpus, 0) if not fate.reason] == corpus.document_words(0)
    assert words(GERMAN, stop_lists={"de": parse_word_list(stop_list_text(corpus))}) == corpus.document_words(0)
    assert "macht" not in words(GERMAN, extra_stop_words="Macht")
    assert words(GERMAN, keep_words="macht").count("macht") == 3


def test_german_nouns_have_lemmas_of_their_own():
    assert words("Ich liebe die Liebe und die Mächte", language="de", lemmas=True) == ["lieben", "liebe", "macht"]


def test_german_nouns_are_not_names():
    files = {f"{number}.txt": "Sie hatten Geld und Korn, aber nicht genug. " * 9 for number in range(6)}
    files["play.txt"] = "Ach, Lisette, Herr Pastor, die alte Zwirnhexe hat Geld und Banknoten\nVergiß es. " * 9
    assert suggested_names(load(files, language="de")) == [("lisette", 9)]


def test_latin_que_is_split_where_it_is_a_particle():
    text = "arma virumque senatus populusque atque quinque quisque undique quocumque relinque pacemque"
    expected = "arma virum que senatus populus que atque quinque quisque undique quocumque relinque pacem que"
    assert words(text, language="la", **NO_LIST) == expected.split()


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("la", "via uia Via", "via"),
        ("la", "iudex judex iudex", "iudex"),
        ("it", "virtù virtú virtù", "virtù"),
        ("fr", "cœur coeur Cœur", "cœur"),
        ("ru", "ёлка елка ёлка", "ёлка"),
        ("fa", "کشتی كشتي کشتی", "کشتی"),
        ("fa", "گل‌ها گلها گل‌ها", "گل‌ها"),
        ("ar", "مدرس مُدَرِّسٌ مدرس", "مدرس"),
        ("grc", "ἀγρὸς ἀγρός ἀγρόϲ", "ἀγρός"),
        ("grc", "ἄνθρωπός ἄνθρωπος Ἄνθρωπος", "ἄνθρωπος"),
        ("he", 'תנ"ך תנ״ך תנ"ך', "תנ״ך"),
    ],
)
def test_variant_spellings_are_one_word(language, text, word):
    corpus = load({"a.txt": text}, language=language)
    assert corpus.document_words(0) == [word] * 3
    for written in text.split():
        assert normalise_word(corpus, written) == word
        assert prepare_like(read({"b.txt": written}), corpus).document_words(0) == [word]


def test_a_lemma_is_found_and_shown_in_the_spelling_of_the_text():
    assert words("vitae servorum vitam", language="la", lemmas=True) == ["vita", "servus", "vita"]
    assert words("uitae uitam", language="la", lemmas=True) == ["uita", "uita"]


def test_a_russian_particle_is_no_word():
    assert words("где-нибудь кое-как рыба-кит", language="ru", **NO_LIST) == ["где", "как", "рыба", "кит"]


def test_chinese_lines_wrap_anywhere():
    corpus = load({"a.txt": "农民种水\n稻\n学\n校\n\n经济"}, **NO_LIST)
    assert corpus.document_words(0) == ["农民", "种", "水稻", "学校", "经济"]
    assert [corpus.passage_text(0)[start:end] for start, end in corpus.token_spans[2:]] == ["水\n稻", "学\n校", "经济"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the Capt[ai]n [re]turned to Lond[on] har∣bour", "the captain returned to london harbour"),
        ("a shipp[sic] [torn] sail", "shipp sic torn sail"),
        ("total = list[item]", "total list item"),
    ],
)
def test_supplied_letters_belong_to_their_word(text, expected):
    assert words(text, **NO_LIST) == expected.split()


@SEEDED
@given(st.text("aB[]⟨⟩∣¦-¬\n 水稻\u00ad", max_size=30))
def test_mending_moves_no_letter(text):
    assert all(
        old == new or (new == "\u00ad" and not old.isalpha())
        for old, new in zip(text, repair_words(text, "de"), strict=True)
    )


def test_documents_in_another_language_are_named():
    files = {
        f"{number}.txt": f"The ship is in the harbour and it was not to sail for {number} days" for number in range(4)
    }
    assert not notices_of(load(files))
    files |= {"x.txt": "Le blé est dans la grange et il ne pleut pas", "y.txt": "农民在田里种水稻"}
    french, chinese = notices_of(load(files, language="en"))
    assert "French" in french and ": x." in french and "Chinese" in chinese and ": y." in chinese


def test_a_missing_stop_list_and_heavy_inflection_are_pointed_out():
    files = {"a.txt": "Hän sanoi että laiva oli satamassa ja se ei lähde"}
    assert "no stop list of its own for Finnish" in notices_of(load(files))[0]
    assert not notices_of(load(files, stop_lists={"fi": ["ja"]}))
    assert "Finnish" in lemma_advice(load(files))
    assert not lemma_advice(load({"a.txt": "the ship"}))


def test_us_and_who_in_capitals_are_abbreviations_unless_all_is_in_capitals():
    text = "The US told us who runs the WHO. US aid and the US's GDP grew. GIVE US BREAD. WHO GOES THERE?"
    corpus = load({"a.txt": text}, light_words=False, lemmas=True)
    assert [word for word in corpus.document_words(0) if word.lower() in ("us", "who")] == ["US", "WHO", "US", "US"]
    assert normalise_word(corpus, "US") == "US"
    assert "US" not in words(text, extra_stop_words="US")
    assert words("tell us and the US", stop_lists={"en": ["US", "AND", "THE"]}) == ["tell"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Kund:innen Ärzt*innen Kolleg_innen", "kundinnen ärztinnen kolleginnen"),
        ("de", "Lehrer/-innen Bäuer(innen) jede*r", "lehrerinnen bäuerinnen jeder"),
        ("de", "Ziel: in Bern und/oder Chur", "ziel in bern und oder chur"),
        ("fr", "étudiant·e·s acteur·rice·s ami.e.s élu(e)s citoyen-ne-s", "étudiant acteur ami élu citoyen"),
        ("fr", "donne-le dit-elle", "donne le dit elle"),
        ("es", "amig@s niños/as ana@s.org", "amigos niños"),
    ],
)
def test_an_inclusive_spelling_is_one_word(language, text, expected):
    assert words(text, language=language, **NO_LIST) == expected.split()


def test_a_form_that_is_itself_a_lemma_stays():
    assert words("hélas guerres", language="fr", lemmas=True, **NO_LIST) == ["hélas", "guerre"]
    assert words("vita vitam cura", language="la", lemmas=True) == ["vita", "vita", "cura"]


def test_stop_words_take_stars_and_hyphens():
    text = "The Banks and the bankers of the embankment paid the poor-rate at a poor price, for the bank"
    options = {"extra_stop_words": "bank*,Poor-Rate", "keep_words": "bankers"}
    corpus = load({"a.txt": text}, **options)
    assert corpus.document_words(0) == ["bankers", "embankment", "paid", "poor", "price"]
    assert [fate.word for fate in preview_passage(corpus, 0) if not fate.reason] == corpus.document_words(0)


def test_text_without_spaces_is_refused_for_that_reason():
    with pytest.raises(InputError, match="no spaces between its words"):
        build_corpus(read({"a.txt": "ARMAVIRUMQUECANOTROIAEQUIPRIMUSABORIS" * 5}))
