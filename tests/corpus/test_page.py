"""The Corpus page's choices: what stays when files are added, and what a failure leaves."""

import io

import pytest

from mixlda_core import Settings, fit
from mixlda_core.corpus import suggested_names
from mixlda_core.corpus.words import tokens
from mixlda_core.projects.project import read_project, write_project
from mixlda_core.reading.options import ReadOptions
from mixlda_core.runs.queue import Queue
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import LOADING, Workspace
from tests.reading.files import load, tei, upload, words

FILES = [upload("a_1849.txt", "ship sea"), upload("b_1850.txt", "farm mill")]
SHEET = upload("right.csv", "file,date\na_1849,1901\nb_1850,1902")


@pytest.fixture
def space():
    space = Workspace(Queue(1), None)
    settled(space, loading.load_files, FILES, ReadOptions(metadata=SHEET))
    yield space
    space.close()


def settled(space, job, *arguments):
    job(space, *arguments)
    space.run(LOADING).settle(60)
    return [document.date for document in space.corpus.documents]


def test_the_sheet_still_applies_when_a_file_is_added(space):
    assert settled(space, loading.load_files, [upload("0_1700.txt", "barn"), *FILES]) == ["1700", "1901", "1902"]
    assert settled(space, loading.load_files, [upload("a_1849.txt", "other texts")]) == ["1849"]


def test_a_wrong_sheet_leaves_the_earlier_one_in_force(space):
    wrong = ReadOptions(metadata=upload("wrong.csv", "file,date\nz,1700"))
    assert settled(space, loading.load_files, FILES, wrong) == ["1901", "1902"]
    assert "No row of wrong.csv" in space.run(LOADING).error
    assert space.source.reading.metadata == SHEET


@pytest.mark.parametrize("has_files", [True, False])
def test_documents_are_left_out_without_another_upload(space, has_files):
    space.source = space.source if has_files else None
    assert settled(space, loading.leave_documents_out, space.corpus, ["a_1849"]) == ["1902"]
    assert space.corpus.vocabulary == ("farm", "mill")


@pytest.mark.parametrize("typed", ["ship, sea, farm", "ship sea farm", ["ship, sea; farm"], ["Ship sea", "farm"]])
def test_stop_words_may_be_typed_with_commas_or_spaces(typed):
    assert words("ship sea farm mill", extra_stop_words=typed) == ["mill"]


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
