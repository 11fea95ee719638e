"""A visitor's several windows."""

import pytest

from mixlda_ui.state import models
from mixlda_ui.state.workspace import Model
from tests.app.screens import Window


@pytest.mark.parametrize("is_same_browser", [True, False])
def test_a_second_window_shows_the_label_given_in_the_first_and_does_not_undo_it(town, is_same_browser):
    first, one_topic = Window(), {"topics tab": "One topic"}
    first.space.save(model := Model(town))
    models.open_saved(first.space, model.key)
    second = Window(first.token if is_same_browser else None)
    models.open_saved(second.space, model.key)
    first.open("topics", **one_topic), second.open("topics", **one_topic)
    first.set("text_input", "Your label", "Harbour life")
    assert second.draw().widget("text_input", "Your label").value == "Harbour life"
    second.set("text_input", "Your label", "Docks")
    assert first.draw().widget("text_input", "Your label").value == "Docks"
    first.open("topics", **{"topics tab": "Table"})
    second.set("text_input", "Your label", "Quays")
    assert first.draw().app.dataframe[0].value["Label"][0] == "Quays"
