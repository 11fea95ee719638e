"""The Compare page says which question an answer belongs to."""

import pytest

from mixlda_core import Settings
from mixlda_core.gibbs.presets import PRESETS
from tests.app.screens import Window


@pytest.fixture
def window(town):
    window = Window()
    window.space.adopt_corpus(town.corpus)
    window.space.settings = Settings(topics=4, sweeps=6, dimensions=4)
    return window


@pytest.mark.parametrize(("tab", "button"), [("Four models", "Compare four models"), ("Does size matter?", "Find out")])
def test_an_answer_is_marked_as_old_while_the_settings_differ(window, town, tab, button):
    window.open("compare", **{"compare tab": tab, "seeds of sizes": 2}).click(button)
    assert window.app.dataframe and "is old" not in window.text
    assert "you have since changed the seed." in window.set("number_input", "Seed", 7).text
    assert "is old" not in window.set("number_input", "Seed", 0).text
    window.space.reference = town.corpus.collection
    window.set("selectbox", "Start", "paper")
    assert "changed the start and reference corpus." in window.text and "Start: Random start." in window.text
    assert "is old" not in window.click(button).text and "Start: As in the paper." in window.text


def test_models_meet_on_a_random_start_and_numbers_of_topics_on_the_users_own_without_seeded_themes(window):
    window.space.settings = Settings(
        topics=4, sweeps=6, dimensions=4, themes=("Law: jury", "River: boat", "Song: tune")
    )
    assert "Start: Random start." in window.open("compare").text and "seeded themes are left out" in window.text
    window.open("compare", **{"compare tab": "How many topics?", "compared topics": "2, 4", "seeds of topics": 2})
    assert "Start: Themes." in window.click("Find out").text


def test_a_stopped_run_is_marked(window):
    window.open("compare").click("One sweep").click("One sweep").click("Stop and keep")
    assert "Stopped after sweep 2 of 6" in window.text and "cannot tell a lead from chance" in window.text


@pytest.mark.parametrize("preset", PRESETS)
def test_the_four_models_name_their_start_and_show_what_embeddings_change(window, preset):
    window.space.settings = Settings(topics=3, sweeps=2, dimensions=4)
    window.open("compare", **{"compared start": preset}).click("Compare four models")
    assert f"Start: {PRESETS[preset].title}." in window.text and "Stopped" not in window.text
    assert "In ADAP the embeddings have" in window.text and "By NPMI over 5 seeds" in window.text
