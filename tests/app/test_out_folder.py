"""`--out` destroys nothing."""

import errno
import hashlib
import io
import json
import os
import shlex
import shutil
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from mixlda_core import InputError, api, export_result, load_corpus, open_project, save_project
from mixlda_core.export import files
from mixlda_core.export.swapping import LOCK
from mixlda_core.model.topics import TopicNote
from mixlda_core.reading.options import Upload
from tests.support import with_notes

NOTES = Path(__file__).resolve().parents[2] / "sample_data" / "teaching.csv"
FIXTURES = Path(__file__).resolve().parent / "fixtures"
QUICK = ["--topics", 3, "--sweeps", 3, "--dimensions", 4]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_a_second_fit_keeps_labels_and_foreign_files_and_leaves_nothing_stale(mixlda):
    mixlda("fit", NOTES, *QUICK, "--out", "o", "--export", "xlsx,mallet,report")
    save_project(with_notes(open_project("o/project.mixlda"), [TopicNote("Mine")] * 3), "o/project.mixlda")
    Path("o/notes.txt").write_text("mine")
    Path("o/.topics.csv.0123abcd.partial").write_text("left by a kill")
    os.utime("o/.topics.csv.0123abcd.partial", (0, 0))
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
    written = {path.relative_to("in").as_posix() for path in Path("in").glob("*/**/[!.]*.*")}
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


def manifest(folder):
    return json.loads(Path(folder, "mixlda-manifest.json").read_bytes())["files"]


def test_infer_into_the_models_folder_leaves_the_models_tables(mixlda):
    mixlda("fit", NOTES, *QUICK, "--out", "o")
    model = {name: data for name, data in contents("o").items() if name != "mixlda-manifest.json"}
    for count in (5, 7):
        pd.read_csv(NOTES).head(count).to_csv("new.csv", index=False)
        assert mixlda("infer", "o/project.mixlda", "new.csv", "--out", "o") == (0, "")
        assert model.items() < contents("o").items()
        assert "Ours is document_topics-infer.csv" in mixlda.printed
        assert len(pd.read_csv("o/document_topics-infer.csv")) == count
    assert not list(Path("o").glob("*-2.*")) + list(Path("o").glob("*earlier*"))

    listed = manifest("o")
    assert (listed["receipt.csv"]["command"], listed["receipt-infer.csv"]["command"]) == ("fit", "infer")
    digests = {name: hashlib.sha256(data).hexdigest()[:16] for name, data in contents("o").items()}
    assert {name: entry["digest"] for name, entry in listed.items()}.items() < digests.items()
    in_record = json.loads(Path("o/run.json").read_bytes())["files"]
    assert in_record.items() < digests.items()
    assert {*in_record, "run.json"} == {name for name, entry in listed.items() if entry["command"] == "fit"}


def test_a_new_model_sets_aside_what_described_another_and_leaves_a_comparison(mixlda):
    mixlda("fit", NOTES, *QUICK, "--out", "first")
    mixlda("infer", "first/project.mixlda", NOTES, "--out", "o")
    mixlda("groups", "first/project.mixlda", "--by", "theme", "--out", "o")
    mixlda("compare", NOTES, *QUICK, "--seeds", 1, "--models", "disc", "--out", "o")
    before = contents("o")
    for seed in (1, 2):
        assert mixlda("fit", NOTES, *QUICK, "--seed", seed, "--out", "o") == (0, "")
    after = contents("o")
    assert after["document_topics-earlier.csv"] == before["document_topics.csv"] != after["document_topics.csv"]
    assert after["group_differences-earlier.csv"] == before["group_differences.csv"]
    assert "group_differences.csv" not in after
    assert after["comparison.csv"] == before["comparison.csv"] and any(Path("o/runs").iterdir())


def test_an_edited_table_of_any_command_is_kept(mixlda):
    mixlda("fit", NOTES, *QUICK, "--out", "first")
    groups = ["groups", "first/project.mixlda", "--by", "theme", "--out", "o"]
    mixlda(*groups)
    Path("o/group_differences.csv").write_text("my version")
    mixlda(*groups)
    assert Path("o/group_differences-earlier.csv").read_text() == "my version"
    assert [path.name for path in Path("o").glob("*earlier*")] == ["group_differences-earlier.csv"]


def test_a_project_that_was_copied_in_and_is_the_input_is_kept(mixlda, town):
    save_project(town, "o/project.mixlda")
    before = Path("o/project.mixlda").read_bytes()
    assert mixlda("resume", "o/project.mixlda", "--sweeps", 1, "--out", "o") == (0, "")
    assert Path("o/project-earlier.mixlda").read_bytes() == before != Path("o/project.mixlda").read_bytes()


def test_files_of_the_users_under_every_one_of_our_names_are_untouched(town, tmp_path):
    export_result(town, tmp_path / "ours", extras="xlsx,mallet,report")
    (tmp_path / "o").mkdir()
    names = set(contents(tmp_path / "ours")) - {"mixlda-manifest.json", ".mixlda.lock"}
    for name in names:
        (tmp_path / "o" / name).write_text("mine")
    for _ in range(2):
        export_result(town, tmp_path / "o", extras="xlsx,mallet,report")
    assert {name for name, data in contents(tmp_path / "o").items() if data == b"mine"} == names
    assert len(manifest(tmp_path / "o")) == len(names)


@pytest.mark.parametrize(
    "damage", [None, b"", b"[1, 2", b'{"files": {"../notes.txt": {"command": "fit", "digest": ""}}}']
)
def test_a_lost_or_damaged_manifest_loses_nothing(town, bilingual, tmp_path, damage):
    folder = tmp_path / "o"
    export_result(town, folder, extras="report")
    (tmp_path / "notes.txt").write_text("outside")
    (folder / "topics.csv").write_text("edited")
    (folder / "mixlda-manifest.json").unlink()
    if damage is not None:
        (folder / "mixlda-manifest.json").write_bytes(damage)
    export_result(bilingual, folder)
    assert (folder / "topics-earlier.csv").read_text() == "edited"
    assert len(pd.read_csv(folder / "topics.csv")) == 5 and not (folder / "report.html").exists()
    assert contents(folder).get("mixlda-manifest-earlier.json") == damage
    assert (tmp_path / "notes.txt").read_text() == "outside"


def unpack(release, folder):
    """The folders fit, infer, compare and, from release 2, groups, as that release wrote them."""
    shutil.unpack_archive(FIXTURES / f"results-of-release-{release}.zip", folder)


def test_a_folder_of_release_1_loses_nothing(mixlda):
    unpack(1, "old")
    with Path("old/fit/topics.csv").open("ab") as table:
        table.write(b"my remark\r\n")
    before = contents("old/fit")
    mixlda("infer", "old/fit/project.mixlda", NOTES, "--out", "old/fit")
    assert before.items() < contents("old/fit").items()
    assert mixlda("fit", NOTES, *QUICK, "--out", "old/fit") == (0, "")
    after = contents("old/fit")
    assert after["topics-earlier.csv"] == before["topics.csv"]
    assert set(before.values()) < set(after.values())
    assert "report.html" not in after and not list(Path("old/fit").glob("*-mixlda.*"))


def test_a_folder_of_release_2_keeps_what_was_changed_or_has_no_digest(mixlda):
    unpack(2, "old")
    Path("old/fit/topics.csv").write_text("edited")
    before = contents("old/fit")
    assert mixlda("fit", NOTES, *QUICK, "--out", "old/fit") == (0, "")
    kept = {name: data for name, data in contents("old/fit").items() if "-earlier" in name or "-mixlda" in name}
    assert kept == {"topics-earlier.csv": b"edited", "run-earlier.json": before["run.json"]}
    assert not Path("old/fit/results.xlsx").exists()


@pytest.mark.parametrize("release", [1, 2])
def test_an_old_comparison_is_kept_beside_a_new_one(mixlda, release):
    unpack(release, "old")
    before = contents("old/compare")
    mixlda("compare", NOTES, *QUICK, "--seeds", 2, "--models", "disc", "--out", "old/compare")
    assert set(before.values()) < set(contents("old/compare").values())
    assert len(pd.read_csv("old/compare/comparison.csv")) == 2


@pytest.mark.parametrize("given_as", ["folder", "zip", "uploaded folder"])
def test_results_of_every_release_are_not_read_as_texts(town, tmp_path, given_as):
    folder = tmp_path / "in"
    for release in (1, 2):
        unpack(release, folder / f"release {release}")
    shutil.copytree(folder / "release 2/fit", folder / "upgraded")
    export_result(town, folder / "upgraded")
    (folder / "tables.zip").write_bytes(files.zip_bytes(files.table_writers(town)))
    (folder / "mallet.zip").write_bytes(files.zip_bytes(files.MalletFiles(town).writers))
    (folder / "downloads").mkdir()
    for name in ("topics.csv", "topic_words.csv", "methods.txt", "commands.txt"):
        shutil.copy(folder / "upgraded" / name, folder / "downloads")
    texts = ["methods.txt", "verdict.txt", "upgraded/notes.txt", "release 2/fit/notes.txt", f"runs/{'a' * 32}.txt"]
    (folder / "runs").mkdir()
    for number, name in enumerate(texts):
        (folder / name).write_text(f"The ship and the harbour, in letter {number}.")

    inputs = [folder]
    if given_as == "zip":
        inputs = [shutil.make_archive(str(folder), "zip", folder)]
    elif given_as == "uploaded folder":
        paths = [path for path in folder.rglob("*") if path.is_file()]
        inputs = [Upload(path.relative_to(tmp_path).as_posix(), path.read_bytes()) for path in paths]
    collection = load_corpus(*inputs).collection
    assert len(collection.documents) == len(texts)
    skipped = {line.detail for line in collection.receipt if line.status == "skipped"}
    # The lock file stays behind on some systems only.
    hidden = {"It is a hidden or system file."} if (folder / "upgraded" / LOCK).exists() else set()
    assert skipped == {"It is a result that MixLDA wrote.", *hidden}


LISTS = {"stop-words.txt": "the\nand\n# my remark\n", "replacements.txt": "choir -> quire\n"}


def run_commands(mixlda, script):
    for line in script.splitlines():
        if not line.startswith("#"):
            assert mixlda(*shlex.split(line)[1:]) == (0, "")


@pytest.mark.parametrize(
    ("inputs_in", "out"), [(".", "o"), (".", "."), (".", "results"), (".", "k=5 topics/first"), ("data", "o")]
)
def test_commands_txt_runs_from_the_folder_of_the_inputs_and_finds_its_lists(mixlda, monkeypatch, inputs_in, out):
    Path(inputs_in).mkdir(exist_ok=True)
    shutil.copy(NOTES, inputs_in)
    for name, text in LISTS.items():
        Path(name).write_text(text)
    lists = ["--stopwords", "stop-words.txt", "--replacements", "replacements.txt"]
    assert mixlda("fit", Path(inputs_in, NOTES.name), *lists, *QUICK, "--out", out) == (0, "")
    assert {name: Path(name).read_text() for name in LISTS} == LISTS
    first = contents(out)
    for name in LISTS:
        Path(name).write_text("river -> changed since")

    monkeypatch.chdir(inputs_in)
    run_commands(mixlda, first["commands.txt"].decode())
    again = contents("results")
    assert again["topic_words.csv"] == first["topic_words.csv"] and b"quire" in again["topic_words.csv"]
    assert not [name for name in again if "-earlier" in name or "-mixlda" in name]


def test_the_apps_zip_has_the_lists_that_its_commands_read(mixlda):
    shutil.copy(NOTES, ".")
    corpus = load_corpus(NOTES.name, stop_lists={"en": ["the", "and"], "de": []}, replacements={"choir": "quire"})
    result = api.fit(corpus, api.Settings(topics=3, sweeps=3, dimensions=4))
    Path("stop-words-en.txt").write_text("mine")
    zipfile.ZipFile(io.BytesIO(files.zip_bytes(files.table_writers(result)))).extractall()
    run_commands(mixlda, Path("commands.txt").read_text(encoding="utf-8"))
    assert Path("results/topic_words.csv").read_bytes() == Path("topic_words.csv").read_bytes()
    assert Path("stop-words-en.txt").read_text() == "mine"


def test_commands_txt_does_not_name_the_users_home(mixlda, monkeypatch, tmp_path):
    home = tmp_path / "users" / "surname"
    monkeypatch.setattr(Path, "home", lambda: home)
    shutil.copy(NOTES, ".")
    Path("stop.txt").write_text("the")
    mixlda("fit", NOTES.name, "--stopwords", "stop.txt", *QUICK, "--out", home / "o")
    script = (home / "o/commands.txt").read_text(encoding="utf-8")
    assert "surname" not in script and f"--stopwords {next(home.glob('o/stop-words-*')).name}" in script
