"""The Stream page shows the stream of the documents that it names."""

import pytest

from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_core.stream import StreamSettings
from mixlda_core.stream.later import read_later
from mixlda_ui.state import loading, models
from tests.app.screens import Window
from tests.stream.dated import ENGLISH, collection_of, letters


def table(first, last):
    """The date that counts is not in the column that would be guessed, and neither is the text."""
    rows = [
        f"{each.id},2020-01-01,{3 + 10 * (each.date == '1800')}/4/{each.date},{each.texts[0]},{each.texts[0] * 2}"
        for each in letters()[first:last]
    ]
    return "\n".join(["id,date,written,abstract,text", *rows]).encode()


@pytest.fixture
def window():
    window = Window()
    sources = window.space.sources.with_inputs([Upload("early.csv", table(0, 60))])
    loading.change_sources(
        window.space, sources.with_file_options("early.csv", date_column="written", text_column="abstract")
    )
    window.space.stream_settings = StreamSettings(topics=3, batch_size=8)
    return window.open("stream").click("Play the stream")


def test_added_documents_are_read_like_the_first_and_stay_for_a_replay(window):
    window.open("stream", **{"stream tab": "Add documents"})
    files = [("late.csv", table(60, 100), "text/csv"), ("scan.pdf", b"%PDF-1.4 broken", "application/pdf")]
    window.app.file_uploader[0].set_value(files)
    assert "left out: scan.pdf." in window.draw().click("Go on").text
    continued = window.space.model.result
    last = continued.corpus.documents[-1]
    assert (last.date, last.texts) == ("1899-04-03", letters()[-1].texts)
    replayed = window.click("Play the stream").space.model.result
    assert replayed is not continued and len(replayed.corpus.documents) == 100
    assert (replayed.fitted.word_counts == continued.fitted.word_counts).all()
    assert window.space.corpus.options.min_count is None and len(window.space.sources.inputs) == 3


def test_later_files_without_the_date_column_keep_their_own_dates(window):
    added = read_later(window.space.corpus.collection, [Upload("1901-letter.txt", b"ship and sail")], ReadOptions())
    assert added.documents[0].date == "1901"


def test_every_known_word_is_followed_and_an_unknown_one_is_named(window):
    words = window.space.model.result.corpus.vocabulary[:10]
    window.open("stream", **{"stream tab": "A word’s rank"})
    window.set("text_input", "Words to follow", ", ".join(["zeppelin", *words])).click("Follow them")
    assert "'zeppelin' is not among" in window.text
    assert len(words) == 10 and set(window.space.run("ranks").outcome.outcome["word"]) == set(words)


def test_another_corpus_does_not_show_the_old_stream(window, town):
    key = window.space.model.key
    window.space.adopt_corpus(town.corpus)
    assert [tab.label for tab in window.draw().app.tabs] == ["Play"] and not window.app.subheader
    models.open_saved(window.space, key)
    assert window.draw().app.subheader and "is old" not in window.text
    assert "changed its settings" in window.set("number_input", "Topics", 5).text
    window.click("One batch").space.adopt_corpus(town.corpus)
    assert not window.draw().app.subheader


def test_a_stream_is_old_once_other_words_are_chosen(window):
    loading.choose_words(window.space, CorpusOptions(extra_stop_words=("ship",)))
    assert "changed the choice of words" in window.draw().text


def test_opening_a_stream_leaves_later_fits_their_frequency_limits():
    first, second = Window(), Window()
    corpus = build_corpus(collection_of(letters() * 30), ENGLISH)
    first.space.adopt_corpus(corpus)
    first.space.stream_settings = StreamSettings(topics=2, batch_size=1000)
    models.open_saved(second.space, first.open("stream").click("Play the stream").space.model.key)
    assert second.open("stream").app.subheader and "is old" not in second.text
    assert second.space.corpus.min_count == corpus.min_count > 1 and second.space.corpus.options == ENGLISH
