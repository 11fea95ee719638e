"""Metadata edits lose nothing, and each is undone by itself."""

import pytest

from mixlda_core import InputError, compare_groups
from mixlda_core.reading.options import Upload
from tests.app.screens import window_on
from tests.plays import plays


@pytest.fixture
def window():
    return window_on(plays()).open("groups", **{"groups tab": "Metadata"})


def dates(window):
    return [document.date for document in window.space.model.result.corpus.documents]


def correct(window, column, value):
    window.set("selectbox", "Column, old or new", column).set("text_input", "New value", value).click("Correct it")


def test_a_sheet_redates_nothing_until_asked_and_each_edit_is_undone_alone(window):
    read = dates(window)
    correct(window, "date", "1749")
    corrected = ["1749", *read[1:]]
    window.app.file_uploader[0].set_value([("born.csv", b"work,year born,year\nplay0,1701,1702", "text/csv")])
    assert dates(window.draw()) == corrected and "other dates for 6 documents" in window.text
    window.set("selectbox", "Date the documents by", "year born").click("Take the dates from it")
    assert dates(window) == ["1701"] * 6 + read[6:]
    assert dates(window.click("Undo edit 3")) == corrected
    assert dates(window.click("Undo edit 1")) == read
    assert window.space.model.result.corpus.documents[0].metadata["year born"] == "1701"


def test_nothing_typed_empties_nothing(window):
    read = dates(window)
    window.set("selectbox", "For", "genre")
    correct(window, "date", " ")
    assert dates(window) == read and not window.space.model.result.annotations.edits.made
    assert "" in dates(window.click("Empty it"))
    assert dates(window.click("Undo edit 1")) == read


def test_bins_outlast_a_correction_and_the_column_that_they_were_cut_from(window):
    window.app.file_uploader[0].set_value([("age.csv", b"work,age\nplay0,30\nplay1,60", "text/csv")])
    window.draw().set("selectbox", "Numbers or dates in", "age").set("text_input", "Cut at", "40")
    correct(window.click("Make the column"), "period", "young")
    assert window.space.model.result.corpus.documents[0].metadata["period"] == "under 40"
    window.click("Undo edit 1").open("groups", **{"groups tab": "What sets a group apart"}).open("trends")
    assert len(window.space.model.result.annotations.edits.made) == 1


def test_a_script_names_the_column_that_redates():
    sheet = Upload("fix.csv", b"work,year\n" + b"".join(b"play%d,1900\n" % number for number in range(12)))
    question = {"metadata": sheet, "where": "date=1900..1900"}
    assert len(compare_groups(plays(), "genre", date_column="year", **question))
    with pytest.raises(InputError, match="No document"):
        compare_groups(plays(), "genre", **question)
