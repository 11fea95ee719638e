"""`--out` destroys nothing."""

import errno
import json
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from mixlda_core import InputError, api, export_result, load_corpus, open_project, save_project
from mixlda_core.export import files
from mixlda_core.model.topics import TopicNote
from tests.support import with_notes

NOTES = Path(__file__).resolve().parents[2] / "sample_data" / "teaching.csv"
QUICK = ["--topics", 3, "--sweeps", 3, "--dimensions", 4]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_second_fit_keeps_labels_and_foreign_files_and_leaves_nothing_stale(mixlda):
    mixlda("fit", NOTES, *QUICK, "--out", "o", "--export", "xlsx,mallet,report")
    save_project(with_notes(open_project("o/project.mixlda"), [TopicNote("Mine")] * 3), "o/project.mixlda")
    Path("o/notes.txt").write_text("mine")
    Path("o/.topics.csv.0123abcd.partial").write_text("left by a kill")
    assert mixlda("fit", NOTES, *QUICK, "--seed", 1, "--out", "o") == (0, "")
    assert "kept as project-earlier.mixlda" in mixlda.printed
    assert open_project("o/project-earlier.mixlda").labels == ["Mine"] * 3
    assert open_project("o/project.mixlda").settings.seed == 1
    mixlda("fit", NOTES, *QUICK, "--seed", 2, "--out", "o")
    mixlda("fit", NOTES, *QUICK, "--out", "fresh")
    assert set(contents("o")) == {*contents("fresh"), "notes.txt", "project-earlier.mixlda"}


def test_inputs_and_foreign_files_with_our_names_are_untouched(mixlda):
    Path("o").mkdir()
    Path("o/topics.csv").write_bytes(NOTES.read_bytes())
    Path("o/report.html").write_text("<p>My report</p>")
    openpyxl.Workbook().save("o/results.xlsx")
    before = contents("o")
    for _ in range(2):
        assert mixlda("fit", "o/topics.csv", *QUICK, "--out", "o", "--export", "report") == (0, "")
    assert before.items() < contents("o").items()
    assert "Ours is topics-mixlda.csv" in mixlda.printed and len(pd.read_csv("o/topics-mixlda.csv")) == 3
    assert not list(Path("o").glob("*-2.*")) and "report-mixlda.html" in contents("o")
    mixlda("fit", "o/topics.csv", *QUICK, "--out", "o")
    assert before.items() < contents("o").items() and "report-mixlda.html" not in contents("o")


def test_a_table_that_the_user_has_changed_is_kept(mixlda):
    mixlda("fit", NOTES, *QUICK, "--out", "o")
    changed = Path("o/topics.csv").read_bytes() + b"my remark\r\n"
    Path("o/topics.csv").write_bytes(changed)
    mixlda("fit", NOTES, *QUICK, "--out", "o")
    assert Path("o/topics-earlier.csv").read_bytes() == changed != Path("o/topics.csv").read_bytes()


def test_results_inside_the_input_folder_are_skipped_and_listed(mixlda):
    Path("in").mkdir()
    for number, text in enumerate(pd.read_csv(NOTES)["text"]):
        Path("in", "methods.txt" if number == 0 else f"{number}.txt").write_text(text, "utf-8")
    mixlda("fit", "in", *QUICK, "--out", "in/results", "--export", "xlsx,mallet,report", "--decimal-comma")
    mixlda("compare", "in", *QUICK, "--seeds", 1, "--out", "in/compared")
    collection = load_corpus("in").collection
    assert len(collection.documents) == json.loads(Path("in/results/run.json").read_text())["documents"] == 40
    written = {path.relative_to("in").as_posix() for path in Path("in").glob("*/**/*.*")}
    assert {line.name for line in collection.receipt if "MixLDA wrote" in line.detail} == written


def test_a_folder_that_cannot_be_written_is_refused_before_sampling(mixlda, monkeypatch):
    def refuse(**_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    monkeypatch.setattr(api, "fit", None)
    status, message = mixlda("fit", NOTES, *QUICK, "--out", "locked/o")
    assert status == 2 and "Permission denied" in message and not Path("locked").exists()


def test_an_export_that_fails_leaves_the_earlier_files_whole(town, bilingual, tmp_path, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    export_result(town, tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(files, "report_html", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        export_result(bilingual, tmp_path, extras=["report"])
    assert contents(tmp_path) == before
