import shlex
from pathlib import Path

import pandas as pd
import pytest

from mixlda_core import export_result, open_project, revise, save_project
from mixlda_core.export.commands import commands_text

ROOT = Path(__file__).resolve().parents[2]
TABLES = ("topics", "topic_words", "document_topics", "passage_topics", "common_words")


def test_revise_gives_the_apis_numbers(mixlda, town):
    save_project(town, "town.mixlda")
    assert mixlda("revise", "town.mixlda", "--merge", "4, 2", "--label", "2: Both", "--out", "a") == (0, "")
    export_result(revise(town, merge=(2, 4), labels={2: "Both"}), "b")
    assert all(Path(f"a/{name}.csv").read_bytes() == Path(f"b/{name}.csv").read_bytes() for name in TABLES)
    assert pd.read_csv("a/topics.csv")["label"][1] == "Both"


def test_the_exported_commands_give_the_same_tables(mixlda):
    Path("-my town.csv").write_bytes((ROOT / "sample_data/teaching.csv").read_bytes())
    Path("stop.txt").write_text("the\nand\na\nof\nto\n")
    Path("spell.txt").write_text("choir -> quire\n")
    steps = [
        "fit './-my town.csv' --text-column text --stopwords stop.txt --replacements spell.txt --no-repair --topics 5 "
        "--sweeps 8 --consensus-runs 2 --dimensions 5 --seed 3 --theme 'Money: bank, loan zeppelin' --min-count 2",
        "resume 0/project.mixlda --sweeps 4",
        "revise 1/project.mixlda --merge 2,3",
        "resume 2/project.mixlda --sweeps 3",
        "revise 3/project.mixlda --pin '2: quire'",
        "revise 4/project.mixlda --remove '1: loan' --sweeps 5",
        "revise 5/project.mixlda --call-back river",
        """revise 6/project.mixlda --split 1 --label '5: "A" 100%' --note '2: Two\nlines' --hide 3""",
    ]
    for number, step in enumerate(steps):
        assert mixlda(*shlex.split(step), "--out", number) == (0, "")
        assert "“zeppelin” is not among the words" in mixlda.printed
    result = open_project("7/project.mixlda")
    assert Path("7/commands.txt").read_text(encoding="utf-8") == commands_text(result, "./7/")
    for command in Path("7/commands.txt").read_text(encoding="utf-8").split("\nmixlda ")[1:]:
        assert mixlda(*shlex.split(command)) == (0, "")
    for name in (*(f"{name}.csv" for name in TABLES), "methods.txt"):
        assert Path("results", name).read_bytes() == Path("7", name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("revise town.mixlda --merge 2,9", "no topic 9"),
        ("revise town.mixlda --merge two", "topic numbers"),
        ("revise town.mixlda --merge 1,2,3", "two topics"),
        ("revise town.mixlda --split 0", "no topic 0"),
        ("revise town.mixlda --split 1 --split 2", "one change at a time"),
        ("revise town.mixlda --pin bank", "a colon"),
        ("revise town.mixlda", "Say what to change"),
        ("fit sample:teaching --theme Law:", "has no words"),
        ("fit sample:teaching --topics 2 --theme a --theme b --theme c", "3 themes"),
        ("fit sample:teaching --unit shelf", "no column 'shelf'"),
    ],
)
def test_bad_steering_gets_one_line(mixlda, town, arguments, cause):
    save_project(town, "town.mixlda")
    status, errors = mixlda(*arguments.split(), "--out", "o")
    assert status == 2 and cause in errors and errors.count("\n") == 1 and not Path("o/topics.csv").exists()
