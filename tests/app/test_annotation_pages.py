"""Groups, Trends, Read and Export, drawn without a browser."""

from dataclasses import replace
from pathlib import Path

import pytest

from mixlda_core import Settings, fit, open_project
from mixlda_core.model.topics import TopicNote
from mixlda_ui.state import models
from mixlda_ui.state.workspace import Model
from mixlda_ui.views.export import exports
from mixlda_ui.views.read import passages, search, why
from tests.app.screens import window_on
from tests.plays import plays
from tests.ports import ports, sea_topic
from tests.support import corpus_of, with_documents, with_notes

FIXTURES = Path(__file__).parents[1] / "projects" / "fixtures"
TABS = {
    "groups": ("What sets a group apart", "Metadata"),
    "trends": ("Over time", "Rise and fall", "By category", "Heat map", "Along one work"),
    "read": ("Strongest passages", "A document", "Search a word", "Quotations"),
}


@pytest.fixture(scope="module")
def long():
    """One document of 3,200 tokens, kept whole, whose words say where they stand."""
    text = " ".join(f"again w{number}" for number in range(1600))
    return fit(
        corpus_of(text, "again w1 w2", passage_words=0), Settings(model="disc", preset="random", topics=2, sweeps=1)
    )


@pytest.fixture
def cards(monkeypatch):
    """The HTML of the passages whose words can be clicked, which AppTest does not show."""
    drawn = []
    for module in (passages, why):
        monkeypatch.setattr(module, "pickable", lambda html, *_: drawn.append(str(html)))
    return drawn


@pytest.mark.parametrize(
    "make",
    [
        lambda: open_project(FIXTURES / "format-1.mixlda"),
        lambda: open_project(FIXTURES / "format-1-stream.mixlda"),
        lambda: with_documents(plays(), lambda n, each: replace(each, id=str(n), metadata={}, date="")),
        lambda: with_documents(plays(), lambda n, each: replace(each, date="1850" * (n == 0))),
        lambda: with_notes(plays(), [TopicNote(hidden=True)] * 4),
    ],
    ids=["release 1", "a stream of release 1", "no metadata", "one date", "all hidden"],
)
def test_every_tab_is_drawn_or_says_why_not(make):
    window = window_on(result := make())
    for page, tabs in TABS.items():
        window.open(page)
        for tab in tabs:
            window.view[f"{page} tab"] = tab
            assert not window.app.run().exception, (page, tab)
            if tab == "Heat map":
                assert ("Mean share of a document" if result.visible_topics else "Every topic is hidden") in window.text


def test_a_subset_holds_on_every_page_and_the_unit_is_saved(cards):
    window = window_on(plays()).open("groups").set("multiselect", "Filter by", ["sex"])
    window.set("multiselect", "Values", ["FEMALE"]).set("text_input", "Dated from", "1760")
    assert "Comedy (11 works) apart from Tragedy (11)" in window.text
    assert "Comedy (8 authors)" in window.set("selectbox", "These belong together by", "author").text
    assert window.space.store.manifest(window.space.model.key).annotations.unit == "author"
    for page in ("trends", "read"):
        assert "66 documents from 8 authors (subset: sex is FEMALE; dated 1760 or later)" in window.open(page).text
    assert cards and all("sex: FEMALE" in card for card in cards)
    assert "No document" in window.set("text_input", "Dated from", "1900").text
    assert "144 documents" in window.click("All documents").text


def test_a_subset_does_not_swap_the_comparison_that_groups_opened_on():
    def only_these(number, document):
        cells = {"hand": "AB"[number % 4 == 0], "shelf": "xyz"[number % 3]}
        return replace(document, metadata=cells, date=str(1700 + number))

    window = window_on(with_documents(plays(), only_these)).open("groups")
    assert "apart from B" in window.text
    window.set("text_input", "Dated to", "1714")
    assert [box.value for box in window.app.selectbox if box.label == "Compare by"] == ["hand"]


def test_bins_and_corrections_become_groups_and_can_be_taken_back():
    window = window_on(plays()).open("groups", **{"groups tab": "Metadata"})
    window.set("text_input", "Cut at", "soon").widget("button", "Make the column").click().run()
    assert "is not that" in window.text
    window.set("text_input", "Cut at", "1800").click("Make the column")
    window.set("selectbox", "For", "work").set("selectbox", "Column, old or new", "date")
    window.set("text_input", "New value", "1852").click("Correct it")
    compared = {"groups tab": "What sets a group apart", "groups column": "period"}
    assert "before 1800 (11 works) apart from 1800 or later (13)" in window.open("groups", **compared).text
    window.open("groups", **{"groups tab": "Metadata"}).click("Undo edit 2")
    assert "before 1800 has 4 authors and 1800 or later has 4" in window.open("groups", **compared).text


def test_a_whole_document_can_be_read_to_its_end(long, cards):
    window = window_on(long).open("read", **{"read tab": "A document"})
    for page in (2, 3):
        window.app.session_state["page-document-0"] = page
        window.draw()
    assert all(f">w{number}<" in "".join(cards) for number in range(1600)) and "[…]" not in "".join(cards)


def test_why_shows_a_word_that_lies_far_into_a_long_passage(long, cards):
    window_on(long).open("read", **{"read tab": why.TITLE, "token": 3199})
    assert ' chosen"' in cards[-1] and ">w1599<" in cards[-1]


def test_the_download_has_every_use_of_a_word(long, monkeypatch):
    offered = []
    monkeypatch.setattr(search, "download_csv", lambda make, *_, **__: offered.append(make))
    window_on(long).open("read", **{"read tab": "Search a word", "searched": "again"})
    table = offered[-1]()
    assert len(table) == 1601 and table["right"].nunique() == 1601 and table["citation"].iloc[-1] == "d1"


def test_the_report_has_the_projects_name(monkeypatch):
    offered = {}
    monkeypatch.setattr(exports, "download", lambda label, make, *_, **__: offered.update({label: make}))
    window_on(plays()).open("export")
    assert b"<title>Topics of Plays</title>" in offered["Report"]()


def test_applying_a_model_leaves_no_result_under_another_model_or_other_files():
    window = window_on(plays()).open("export")
    window.app.file_uploader[0].set_value([("new.txt", b"en0_1 en0_2", "text/plain")])
    assert len(window.draw().click("Work out their topics").app.dataframe) == 1 and "is old" not in window.text
    window.app.file_uploader[0].set_value([("other.txt", b"en1_1 en1_2", "text/plain")])
    assert "This answer is old" in window.draw().text
    models.open_model(window.space, Model(replace(plays())))
    assert not window.draw().app.dataframe


def test_one_click_retests_a_difference_and_a_trend_under_other_choices():
    name = ports().names[sea_topic()]
    window = window_on(ports()).open("trends")
    assert window.widget("multiselect", "Topics").value[0] == sea_topic() and f"“{name}” clearly rises" in window.text
    assert f"“{name}” for coast survives" in window.open("groups").click("Would it survive other choices?").text
    assert f"The rise of “{name}” survives" in window.open("trends", **{"trends tab": "Rise and fall"}).text


def test_a_column_is_held_constant_on_the_page():
    window = window_on(ports()).open("groups").set("multiselect", "Holding constant", ["date"])
    assert "Holding date constant, " in window.text


def test_documents_without_a_date_are_said_to_have_none():
    result = with_documents(plays(), lambda n, each: replace(each, date=each.date * (n >= 12)))
    assert (
        "12 documents with no date are left out" in window_on(result).open("trends", **{"trend step": "25 years"}).text
    )
