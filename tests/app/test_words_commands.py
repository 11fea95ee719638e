"""`mixlda words --find` and `mixlda validate`, with their twins in the API."""

from pathlib import Path

import pandas as pd
import pytest

from mixlda_core import coding_sheet, concordance, result_table, revise, save_project, validate_topic
from mixlda_core.analysis.validation.dealing import deal
from tests.analysis.test_validation import is_about, model, read, topic_for
from tests.plays import plays


def test_words_writes_the_apis_concordance(mixlda):
    save_project(plays(), "p.mixlda")
    options = ("--find", "en1_1*", "--where", "genre=Comedy", "--sort", "author")
    assert mixlda("words", "p.mixlda", "--out", "out", *options) == (0, "")
    written = pd.read_csv("out/concordance.csv", keep_default_na=False, dtype=str)
    comedies = [each.text for each in plays().corpus.documents if each.metadata["genre"] == "Comedy"]
    assert len(written) == " ".join(comedies).count("en1_1") > 0
    expected = concordance(plays(), "en1_1*", where="genre=Comedy", sort="author")
    columns = ["id", "left", "match", "right", "citation", "group"]
    assert written[columns].to_numpy().tolist() == expected[columns].to_numpy().tolist()
    assert mixlda("words", "p.mixlda", "--out", "out", "--find", "zeppelin") == (0, "")
    assert pd.read_csv("out/concordance.csv").empty
    status, said = mixlda("words", "p.mixlda", "--out", "out", "--find", "*")
    assert status == 2 and "Type a word" in said


@pytest.fixture
def validate(mixlda):
    save_project(model(), "p.mixlda")
    own = topic_for(0) + 1
    return lambda *more, topic=own: mixlda("validate", "p.mixlda", "--out", "out", "--topic", str(topic), *more)


def coded(sheet):
    return sheet.assign(code=["yes" if is_about(text, 0) else "no" for text in sheet["text"]])


def test_a_sheet_coded_where_it_lies_is_scored_and_kept(validate):
    assert validate("--size", "30") == (0, "")
    blank = Path("out/coding_sheet.csv").read_bytes()
    assert validate("--size", "30") == (0, "") and Path("out/coding_sheet.csv").read_bytes() == blank
    assert not Path("out/validation.csv").exists()

    sheet = coded(pd.read_csv("out/coding_sheet.csv"))
    sheet.to_csv("out/coding_sheet.csv", index=False)
    sheet.assign(code=["no"] * 10 + sheet["code"][10:].tolist()).to_csv("second.csv", sep=";", index=False)
    assert validate("--codes", "out/coding_sheet.csv") == (0, "")
    (row,) = pd.read_csv("out/validation.csv").to_dict("records")
    assert (row["topic"], row["coded"]) == (topic_for(0) + 1, 30) and "agreement" not in row
    assert row["precision"] > 0.8 and row["low"] < 0.25 < row["high"]

    assert validate("--codes", "out/coding_sheet.csv", "--codes", "second.csv") == (0, "")
    both = pd.read_csv("out/validation.csv")
    pd.testing.assert_frame_equal(
        both, validate_topic(model(), topic_for(0) + 1, [sheet, "second.csv"]), check_dtype=False
    )
    assert 0.5 < both["agreement"][0] < both["raw_agreement"][0] < 1
    assert pd.read_csv("out/coding_sheet.csv").equals(sheet)


@pytest.mark.parametrize(
    "topic, more, cause",
    [
        ("another", ("--codes", "a.csv"), "a.csv is from another sample"),
        ("its own", ("--codes", "a.csv", "--size", "12"), "another sample"),
        (1, ("--codes", "missing.csv"), "missing.csv"),
        (5, (), "no topic 5"),
        ("love", (), "--topic as a number"),
        ("1,2,3,4", (), "Leave out"),
        (1, ("--size", "0"), "6 to 5,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(validate, topic, more, cause):
    coded(coding_sheet(model(), topic_for(0) + 1)).to_csv("a.csv", index=False)
    topic = {"its own": topic_for(0) + 1, "another": topic_for(1) + 1}.get(topic, topic)
    status, said = validate(*more, topic=topic)
    assert status == 2 and cause in said
    assert not Path("out").exists()


def test_a_sheet_outlasts_a_new_label_and_the_apps_sample_is_the_scripts_after_a_rerun():
    number = topic_for(0) + 1
    sheet = coded(coding_sheet(model(), number))
    assert validate_topic(revise(model(), labels={number: "Zero"}), number, sheet)["coded"][0] == 60

    sample = read(deal(model(), [number - 1], "Nought", 24), 0)
    rerun = revise(model().with_annotations(model().annotations.with_sample(sample)), stop="en1_0", sweeps=20)
    (number,) = result_table(rerun, "validation")["topic"]
    assert coding_sheet(rerun, number)["text"].tolist() == [item.text for item in sample.items]
    (row,) = validate_topic(rerun, number, coded(coding_sheet(rerun, number))).to_dict("records")
    assert (row["theme"], row["readers"], row["agreement"]) == ("Nought", 2, 1)


def test_a_star_stands_for_files_in_an_input_and_for_letters_in_a_query(mixlda):
    for name in ("ship-1.txt", "ship-2.txt", "other.txt"):
        Path(name).write_text(f"The ships sail from the harbour to the sea, with wheat and wool for {name[:-4]}.")
    assert mixlda("fit", "ship*.txt", "--topics", 2, "--model", "disc", "--preset", "random", "--out", "out")[0] == 0
    assert mixlda("words", "out/project.mixlda", "--out", "out", "--find", "ship*") == (0, "")
    assert pd.read_csv("out/concordance.csv")["match"].tolist() == ["ships", "ship"] * 2
