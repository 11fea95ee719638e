"""Shortening kept quotations."""

from dataclasses import replace

from mixlda_ui.views.read import quotations
from tests.analysis.test_speakers import ferry, quoted
from tests.app.screens import window_on

BOX = "Delete from its beginning and end, then click outside"


def shorten(window, place):
    [each for each in window.app.button if each.label == "Shorten"][place].click()
    return window.draw()


def test_one_quotation_is_shortened_then_another_and_the_second_of_two_like_phrases_is_kept():
    kept = quoted("lantern", "rots"), quoted("The river", "lantern")
    window = window_on(ferry().with_annotations(replace(ferry().annotations, quotations=kept)))
    window.open("read", **{"read tab": quotations.TITLE})
    shorten(window, 0).set("text_area", BOX, "the harvest")
    assert shorten(window, 1).widget("text_area", BOX).value == kept[1].words

    assert "do not stand together" in window.set("text_area", BOX, "farewell, my foe").text
    assert window.widget("text_area", BOX).value == "farewell, my foe"
    assert "stand 2 times" in window.set("text_area", BOX, "farewell, my friend").text
    [each for each in window.app.button if each.label == "Keep this one"][1].click()
    saved = window.draw().space.model.result.annotations.quotations
    assert [(each.words, each.citation.rpartition(", ")[2]) for each in saved] == [
        ("The harvest", "Ada"),
        ("farewell, my friend", "Bram"),
    ]
