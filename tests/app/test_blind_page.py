"""Reading blind in the app, alone and as a class."""

import pytest

from mixlda_core.model.blind_samples import Code
from mixlda_ui.state.class_samples import class_samples
from mixlda_ui.state.room import room
from mixlda_ui.state.workspace import Model
from mixlda_ui.views.read import blind
from tests.app.screens import Window, window_on
from tests.plays import plays

TAB = {"read tab": blind.TITLE, "blind size": 6}


def dealt(window):
    return window.open("read", **TAB).set("text_input", "The theme, in your words", "Love").click("Deal")


def answer(window, *labels):
    for label in labels:
        window.widget("button", label).click()
        window.app.run()
    assert not window.app.exception
    return window


def saved(window):
    (sample,) = window.space.store.manifest(window.space.model.key).annotations.blind_samples
    return sample


def test_answers_are_saved_one_by_one_and_a_second_reader_gives_agreement():
    window = dealt(window_on(plays()))
    assert "Is this about “Love”?" in window.text
    assert "Title" not in window.text and "%" not in window.text
    answer(window, "Yes", "Yes", "Back", "No", "Cannot tell")
    assert saved(window).readers[0].codes[:4] == (Code.YES, Code.NO, Code.UNSURE, Code.UNREAD)

    again = Window(window.token).open("read", **TAB)
    assert "passage 4 of 6" in again.text
    assert "(precision)" in answer(again, "No", "No", "Yes").text
    again.click("Hand over to another reader")
    assert "passage 1 of 6" in again.text and "precision" not in again.text
    assert "agree in 80% of their answers to 5 passages" in answer(again, "Yes", "No", "No", "No", "No", "No").text


@pytest.fixture
def teacher(monkeypatch):
    Window()
    monkeypatch.setattr(room, "_store", None)
    window = Window(room.new_token())
    yield window
    class_samples.withdraw(window.space)
    window.space.close()


def test_a_class_reads_one_sample_and_the_teacher_has_the_pooled_result(teacher):
    teacher.space.save(model := Model(plays()))
    teacher.space.adopt_model(model)
    dealt(teacher).click("Deal it to the class")
    for labels in (["Yes"] * 6, ["Yes"] * 3 + ["No"] * 3):
        student = answer(Window(room.new_token()).open("read"), *labels)
        assert "Your answers are in" in student.text
        assert not [each for each in student.app.button if "Delete" in each.label]
        student.space.close()
    assert "The 2 readers agree in 50%" in teacher.draw().click("See the result so far").text
    assert [reader.name.split()[0] for reader in saved(teacher).readers] == ["Student", "Student"]
    teacher.click("Take it back from the class")
    assert "Love" not in Window(room.new_token()).open("read").text
