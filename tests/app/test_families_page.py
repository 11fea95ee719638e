"""Naming a family in the app, and following it to the other pages and the commands."""

from pathlib import Path

import pandas as pd

from mixlda_core import open_project, save_project
from mixlda_core.export.report import report_html
from tests.app.screens import window_on
from tests.plays import plays

TAB = {"topics tab": "Families"}


def test_a_named_family_is_saved_read_charted_and_tested():
    window = window_on(plays()).open("topics", **TAB)
    window.set("text_input", "Its name", "Love").widget("button", "Name the family").click().run()
    assert "needs two or more" in window.text
    window.set("multiselect", "Topics of the family", [0, 2]).click("Name the family")
    (saved,) = window.space.store.manifest(window.space.model.key).annotations.families
    assert saved.name == "Love" and "Love (1+3)" in window.text

    assert window.click("Read it").widget("selectbox", "Topic").options[0] == "Love (1+3)"
    next(each for each in window.app.button if each.label == "Keep as a quotation").click().run()
    assert window.space.model.result.annotations.quotations[0].topic == "Love (1+3)"
    assert "“Love (1+3)” takes on average" in window.open("groups").text and "topics and families" in window.text
    for tab in ("Rise and fall", "By category", "Heat map", "Along one work", "Over time"):
        window.open("trends", **{"trends tab": tab})
    assert "“Love (1+3)”" in window.text
    assert "Is this about “Love”?" in window.open("read", **{"read tab": "Read blind"}).click("Deal").text

    window.open("topics", **TAB).click("Change").set("text_input", "Its name", "Passion").click("Save the family")
    assert [each.title for each in window.space.model.result.families] == ["Passion (1+3)"]
    assert not window.click("Remove").space.model.result.families
    assert "Passion" not in window.open("groups").text


def test_the_credit_that_is_typed_stands_in_the_report():
    window = window_on(plays()).open("export").set("text_area", "Credit for the texts", "A <b>Corpus</b>, CC0 ")
    assert b"A &lt;b&gt;Corpus&lt;/b&gt;, CC0</p>" in report_html(window.space.model.result)


def test_the_commands_name_test_and_validate_a_family(mixlda):
    save_project(plays(), "plays.mixlda")
    assert mixlda("revise", "plays.mixlda", "--family", "Love: old: 1, 3", "--out", "a")[0] == 0
    assert open_project("a/project.mixlda").families[0].title == "Love: old (1+3)" and Path("a/families.csv").exists()
    assert mixlda("trends", "a/project.mixlda", "--family", "War: 2+4", "--out", "b")[0] == 0
    assert pd.read_csv("b/topic_trends.csv")["topic"].tolist()[-2:] == ["1+3", "2+4"]
    assert mixlda("validate", "a/project.mixlda", "--topic", "love: old", "--out", "c")[0] == 0
    assert mixlda("validate", "a/project.mixlda", "--topic", "War", "--out", "d")[0] == 2
    assert mixlda("groups", "a/project.mixlda", "--by", "sex", "--family", "1,3", "--out", "d")[0] == 2
