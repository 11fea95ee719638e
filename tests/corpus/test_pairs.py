"""Documents in several languages."""

import numpy as np
import pytest

from mixlda_core.corpus import CorpusOptions, build_corpus, prepare_like
from mixlda_core.support.errors import InputError
from tests.reading.files import lines, load, read, upload

TABLE = {"a.csv": "id,English,text_es,who\na,the son of the mar,el son del mar,Ann\nb,the ship,,Bob"}
COLUMNS = {"paired_columns": "English,text_es"}


def test_each_language_has_its_own_stop_list_and_vocabulary():
    corpus = load(TABLE, **COLUMNS)
    assert corpus.languages == ("en", "es")
    assert [corpus.vocabulary[corpus.words_of(side)] for side in (0, 1)] == [("mar", "ship", "son"), ("mar",)]
    assert corpus.documents[0].metadata == {"who": "Ann"}
    assert load(TABLE, **COLUMNS, stop_lists={"es": ["mar"]}).vocabulary[3:] == ("del", "el", "son")


def test_a_missing_translation_is_allowed_and_reported():
    assert lines(read(TABLE, **COLUMNS), "notice") == {"b": "Its translation is missing in: es."}


def test_languages_are_given_or_found_in_the_text():
    files = {"a.csv": "original,translation\nrex non est in urbe sed ad mare,the king is not at home"}
    assert read(files, paired_columns="original,translation").languages == ("la", "en")
    assert read(files, paired_columns="original=it, translation = German").languages == ("it", "de")


def test_folders_are_paired_by_file_name():
    files = {
        "en/a.txt": "ship",
        "es/A.md": "barco",
        "fr/a_fr.txt": "nef",
        "es/b.txt": "mar",
        "notes.txt": "x",
    }
    collection = read(files, paired_folders="en,es,fr", metadata=upload("s.csv", "file,year\na.txt,1848"))
    assert [(each.id, each.texts, each.date) for each in collection.documents] == [
        ("a", ("ship", "barco", "nef"), "1848"),
        ("b", ("", "mar", ""), ""),
    ]
    assert list(lines(collection, "skipped")) == ["notes"]


def test_tables_in_paired_folders_are_paired_row_by_row():
    files = {"en/a.csv": "text\nship\nsea", "es/a.csv": "text\nbarco\nmar"}
    documents = read(files, paired_folders="en,es").documents
    assert [each.texts for each in documents] == [("ship", "barco"), ("sea", "mar")]


def test_long_pairs_are_cut_at_the_same_relative_places():
    english = "".join(f"{word} {word} {word} {word}. " * 25 for word in ("ship", "farm", "mill"))
    spanish = "".join(f"{word} {word} {word}. " * 25 for word in ("barco", "granja", "molino"))
    corpus = load({"en/a.txt": english, "es/a.txt": spanish}, paired_folders="en,es", passage_words=100)
    found = [{corpus.vocabulary[word] for word in np.flatnonzero(row)} for row in corpus.passage_words.toarray()]
    assert found == [{"ship", "barco"}, {"farm", "granja"}, {"mill", "molino"}]


def test_new_documents_in_one_of_the_languages():
    new = prepare_like(read({"x.txt": "El mar y la playa de los niños"}), load(TABLE, **COLUMNS))
    assert new.word_language[new.token_word].tolist() == [1]
    with pytest.raises(InputError, match="are in de"):
        prepare_like(read({"x.txt": "Der König ist nicht da"}), load(TABLE, **COLUMNS))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"paired_columns": "English"}, "two or more"),
        ({"paired_columns": "English,fr"}, "no column 'fr'"),
        ({"paired_columns": "English,who=en"}, "a language of its own"),
        ({"paired_folders": "en,es"}, "no folder 'en'"),
    ],
)
def test_a_wrong_pairing_is_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        read(TABLE, **options)


def test_a_language_with_no_text_is_refused():
    with pytest.raises(InputError, match="no text in 'es'"):
        build_corpus(read({"a.csv": "en,es\nship,\nsea,"}, paired_columns="en,es"), CorpusOptions())
