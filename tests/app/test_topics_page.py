"""Topics, and the pages that its buttons lead to."""

from dataclasses import replace
from pathlib import Path

import pytest

from mixlda_core import fit, open_project, revise
from mixlda_core.figures.cards import topic_cards
from mixlda_core.figures.style import colour
from mixlda_core.model.fitted import Mark
from mixlda_core.model.stages import Action
from mixlda_ui.state import jobs
from mixlda_ui.state.workspace import TRAINING
from tests.app.screens import window_on
from tests.fitting.library import SETTINGS, library
from tests.plays import plays
from tests.support import with_documents

FIXTURES = Path(__file__).parents[1] / "projects" / "fixtures"
TABS = ("All topics", "One topic", "Merge and split", "Set aside", "Families", "Map", "Table")


@pytest.fixture(scope="module")
def result():
    return fit(library(), SETTINGS)


def marks_of(window, word):
    found = window.space.model.result
    return set(found.marks[found.corpus.token_word == found.corpus.word_index["en", word]].tolist())


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.mixlda")), ids=lambda path: path.stem)
def test_a_project_of_an_earlier_release_has_key_words_and_every_tab(path):
    old = open_project(path)
    window = window_on(old)
    for tab in TABS:
        window.open("topics", **{"topics tab": tab})
    assert window.app.dataframe[0].value["Key words"][0].startswith(" ".join(old.key_words()[0]))
    assert ("saved without the means" in window.open("train").text) == bool(old.gibbs and "format-1" in path.name)


def test_a_hidden_topics_buttons_lead_to_that_topic(result):
    dated = with_documents(result, lambda number, each: replace(each, date=str(1800 + number % 50)))
    window = window_on(revise(dated, hide=[3]))
    window.open("topics", topic=2, **{"topics tab": "One topic"}).click("Read its passages")
    assert window.open("read").widget("selectbox", "Topic").value == 2
    window.open("topics").click("See its trend")
    assert window.open("trends").widget("multiselect", "Topics").value == [2]


def test_words_that_were_set_aside_can_be_had_back(result):
    window = window_on(result).open("topics", **{"topics tab": "Set aside"})
    window.set("multiselect", "Words that you study", ["name0_0"]).click("Keep them whole")
    assert marks_of(window, "name0_0") == {Mark.TOPIC} and Mark.THINNED in marks_of(window, "name1_0")
    window.set("multiselect", "Words that matter to you", ["shared0"]).click("Call them back")
    assert Mark.COMMON not in marks_of(window, "shared0") and "Called “shared0” back" in window.text
    window.open("topics", **{"topics tab": "Set aside"}).set("selectbox", "Thinning", "Off")
    assert not window.space.model.result.fitted.thinned.any() and "it is switched off" in window.text


def test_a_word_is_taken_out_and_a_topic_seeds_the_next_run(result):
    first, *others = result.key_words(6)[1]
    window = window_on(revise(result, labels={2: "Law"})).open("topics", topic=1, **{"topics tab": "One topic"})
    window.set("multiselect", "Words to mend", [first]).click("Take them out of this topic")
    assert f"Taken out of it: {first}." in window.open("topics", **{"topics tab": "One topic"}).text
    window.click("Seed the next run with it")
    (theme,) = window.space.settings.seeded
    assert theme.label == "Law" and first not in theme.words and set(theme.words) & set(others)


def test_a_column_of_works_is_offered_as_the_unit():
    corpus = library(works=8, unit="", thin_own_words=None, names=0.45)
    window = window_on(fit(corpus, replace(SETTINGS, topics=8))).open("topics")
    assert "belong mostly to one value of “book”" in window.text
    window.click("Make it the unit and rerun")
    assert window.space.model.result.fitted.thinned.any() and "belong mostly" not in window.text


def test_a_renumbered_topic_keeps_its_colour(result):
    assert colour(3) in topic_cards(revise(result, merge=(1, 2)), [1])


def test_a_corrected_date_reaches_the_cards_and_the_list_of_documents():
    window = window_on(plays())
    assert "1499" not in topic_cards(window.space.model.result)
    window.open("groups", **{"groups tab": "Metadata"})
    window.set("selectbox", "Column, old or new", "date").set("text_input", "New value", "1499").click("Correct it")
    assert "from 1499 to" in topic_cards(window.space.model.result)
    window.open("corpus", **{"corpus tab": "Documents"})
    assert any("1499" in table.value.to_csv() for table in window.app.dataframe)


def test_a_fresh_fit_says_first_what_mending_it_would_drop(result):
    window = window_on(result)
    for page in ("train", "topics"):
        assert "starts afresh" not in window.open(page, **{"topics tab": "Merge and split"}).text
    window.click("Merge them")
    for page in ("train", "topics"):
        assert "without your mending: you merged" in window.open(page, **{"topics tab": "Merge and split"}).text


def test_the_chosen_topic_stays_chosen_when_a_merge_gives_it_another_number(result):
    dated = with_documents(result, lambda number, each: replace(each, date=str(1800 + number % 50)))
    last = dated.topic_count - 1
    window = window_on(revise(dated, labels={last + 1: "Mine"}))
    window.open("trends", topic=last, **{"trend topics": [last, 0]})
    jobs.revise(window.space, window.space.model, Action.MERGE, [0, 1], ())
    window.space.run(TRAINING).settle(60)
    assert window.space.model.result.names[1].endswith("Mine")
    assert window.open("trends").widget("multiselect", "Topics").value == [1, 0]
    assert window.open("read").widget("selectbox", "Topic").value == 1
