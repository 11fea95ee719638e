from pathlib import Path

import pandas as pd
import pytest

from mixlda_core import compare_groups, save_project, topic_trends
from tests.analysis.test_adjusting import letters
from tests.plays import plays
from tests.ports import ports, sea_topic
from tests.support import with_columns


@pytest.fixture
def groups(mixlda):
    save_project(plays(), "plays.mixlda")
    return lambda *arguments: mixlda("groups", "plays.mixlda", "--out", "out", *arguments)


def test_it_gives_the_apis_numbers_with_a_caption_and_leaves_the_project_alone(groups, mixlda):
    before = Path("plays.mixlda").read_bytes()
    Path("more.csv").write_text("work,stage\n" + "".join(f"play{n},{'AB'[n % 2]}\n" for n in range(24)))
    for _ in range(2):
        assert groups("--by", "stage", "--metadata", "more.csv", "--where", "sex=female", "--unit", "author") == (0, "")
    expected = compare_groups(plays(), "stage", metadata="more.csv", where="sex=female", unit="author")
    written = pd.read_csv("out/group_differences.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(written, expected, check_dtype=False)
    caption = Path("out/group_differences.txt").read_text(encoding="utf-8")
    assert "subset: sex is FEMALE" in caption and "A has more of “1 · " in mixlda.printed
    assert len(list(Path("out").glob("group_*"))) == 3 and Path("plays.mixlda").read_bytes() == before


@pytest.mark.parametrize(
    "arguments", ["--by colour", "--by sex --where sex=MALE", "--by sex --metadata no.csv", "--by date --cut x"]
)
def test_bad_input_ends_in_one_line(groups, arguments):
    status, errors = groups(*arguments.split())
    assert (status, errors.count("\n")) == (2, 1) and not Path("out").exists()


def test_too_few_units_are_said_and_get_no_p(groups, mixlda):
    assert groups("--by", "author")[0] == 0 and "too few units to test" in mixlda.printed
    assert pd.read_csv("out/group_differences.csv")["p"].isna().all()


def test_verdicts_that_are_not_printed_are_said_to_be_in_the_file(mixlda):
    save_project(with_columns(letters(), box=lambda number: number % 14), "letters.mixlda")
    assert mixlda("groups", "letters.mixlda", "--by", "box", "--out", "out")[0] == 0
    assert "the first 12 of the 14 tested groups" in mixlda.printed
    assert Path("out/group_differences.txt").read_text(encoding="utf-8").count("apart from the rest") == 14


def test_trends_gives_the_apis_numbers_and_says_what_it_counted_and_held(groups, mixlda):
    asked = "--unit work --where sex=female --adjust genre --adjust sex"
    assert mixlda("trends", "plays.mixlda", "--out", "out", *asked.split()) == (0, "")
    written = pd.read_csv("out/topic_trends.csv", keep_default_na=False)
    expected = topic_trends(plays(), unit="work", where="sex=female", adjust=["genre", "sex"])
    pd.testing.assert_frame_equal(written, expected, check_dtype=False)
    assert list(written)[:8] == ["topic", "label", "slope", "low", "high", "p", "q", "units"]
    assert "Holding genre and sex constant" in mixlda.printed and "counting 24 works" in mixlda.printed


def test_other_choices_add_a_table_and_a_sentence_on_each_finding(mixlda):
    save_project(ports(), "ports.mixlda")
    assert mixlda("groups", "ports.mixlda", "--by", "coast", "--other-choices", "--out", "out")[0] == 0
    assert len(pd.read_csv("out/group_differences_other_choices.csv")) == 2 * 4 * 9
    said = Path("out/group_differences.txt").read_text(encoding="utf-8")
    assert f"“{ports().names[sea_topic()]}” for coast survives" in said
