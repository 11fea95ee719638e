"""What the Corpus page relies on: typed words, and what a reopened project knows."""

import io

import pytest

from mixlda_core import Settings, fit
from mixlda_core.corpus import full_receipt, suggested_names
from mixlda_core.corpus.words import tokens
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.projects.project import read_project, write_project
from tests.reading.files import load, tei, words


@pytest.mark.parametrize("typed", ["ship, sea, farm", "ship sea farm", ["ship, sea; farm"], ["Ship sea", "farm"]])
def test_stop_words_may_be_typed_with_commas_or_spaces(typed):
    assert words("ship sea farm mill", extra_stop_words=typed) == ["mill"]


def test_a_misspelt_stop_word_is_named_and_not_said_to_be_stopped():
    typed = ["Ship", "shpi", "far*", "the", "mill-race", "zep*"]
    corpus = load(
        {
            "a.txt": "the ship at sea in a storm with rope, anchor, deck and crew" * 3,
            "b.txt": "a farm by the mill-race, sail and mast",
        },
        extra_stop_words=typed,
    )
    assert corpus.unused_stop_words == ("shpi", "zep*")
    assert "No text has shpi, zep*" in full_receipt(corpus)[-1].detail
    methods = methods_paragraph(fit(corpus, Settings(model="disc", preset="paper", topics=2, sweeps=1)))
    assert "Ship" in methods and "shpi" not in methods


def test_a_reopened_project_lists_its_names_without_finding_the_words_again(monkeypatch):
    files = {"a.txt": "the ship took Emma to sea " * 4, "b.txt": "the farm and the mill"}
    file = io.BytesIO()
    write_project(fit(load(files, drop_names=True), Settings(model="disc", preset="paper", topics=2, sweeps=1)), file)
    monkeypatch.delattr(tokens, "tokenize")
    assert suggested_names(read_project(io.BytesIO(file.getvalue()), "a.mixlda")[1].corpus) == [("emma", 4)]


def test_places_are_saved():
    corpus = load({"a_1849.xml": tei("<p>ship sea <pb n='2'/>farm</p>"), "b_1850.xml": tei("<p>mill farm</p>")})
    file = io.BytesIO()
    write_project(fit(corpus, Settings(model="disc", preset="paper", topics=2, sweeps=1)), file)
    assert corpus.documents[0].places == ((9, "p. 2"),)
    assert read_project(io.BytesIO(file.getvalue()), "a.mixlda")[1].corpus.documents == corpus.documents
