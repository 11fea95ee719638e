"""A results folder survives a kill or a failure at every step, and two commands at once."""

import errno
import io
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, export_result, revise
from mixlda_core.export import files
from mixlda_core.export.files import text_writer
from mixlda_core.export.folder import check_folder, write_files
from mixlda_core.projects.project import write_project
from mixlda_core.support.find_results import result_names
from mixlda_core.support.folder_manifest import MANIFEST, Entry, FolderManifest, parse_manifest

OLD = ("topics.csv", "trace.csv", "methods.txt", "report.html")
NEW = ("topics.csv", "trace.csv", "methods.txt", "languages.csv")


@pytest.fixture(scope="module")
def projects(town):
    """The bytes of each model's project. The old one has a label."""
    saved = {}
    for name, result in (("old", revise(town, labels={1: "Mine"})), ("new", town)):
        write_project(result, file := io.BytesIO(), name)
        saved[name] = file.getvalue()
    return saved


def write_model(folder, model, projects):
    """Every file says which model it is of."""
    writers = {"project.mixlda": lambda file: file.write(projects[model])}
    writers |= {name: text_writer(f"{model} {name}") for name in (OLD if model == "old" else NEW)}
    return write_files(folder, "fit", writers, record={"model": model})


@pytest.fixture
def used(tmp_path, projects):
    """A folder with the old model, an edited table, another command's table and a file of the user's."""
    folder = tmp_path / "used"
    write_model(folder, "old", projects)
    write_files(folder, "groups", {"group_differences.csv": text_writer("old groups")})
    (folder / "topics.csv").write_text("old and edited")
    (folder / "notes.txt").write_text("mine")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


@contextmanager
def before_each_change(act):
    """Call `act` before each step that changes the disk."""
    is_acting = threading.Lock()

    def watched(change):
        def step(*arguments, **options):
            if is_acting.acquire(blocking=False):
                try:
                    act()
                finally:
                    is_acting.release()
            return change(*arguments, **options)

        return step

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink", "fsync", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        yield


def after_each_kill(folder, work):
    """Copies of the folder as a kill would leave it, at each step of the `work`."""
    copies = []

    def copy():
        name = f"{folder.name}-{len(copies)}"
        copies.append(shutil.copytree(folder, folder.with_name(name), ignore=shutil.ignore_patterns("*.lock")))

    with before_each_change(copy):
        work()
    return copies


def models_in(folder, projects):
    """Check that the folder mixes no two models and passes for whole only if it is. Returns those that it has."""
    found = contents(folder)
    current = {name: data for name, data in found.items() if "-earlier" not in name}
    models = {model for model, data in projects.items() if data == current["project.mixlda"]}
    models |= {data[:3].decode() for data in current.values() if data.startswith((b"old ", b"new "))}
    if "run.json" in current:
        record = json.loads(current["run.json"])
        assert set(record["files"]) < set(current)
        models.add(record["model"])
    else:
        assert "unfinished" in json.loads(current[MANIFEST])
    assert len(models) == 1
    assert {b"old and edited", b"old groups", b"mine", projects["old"]} <= set(found.values())
    assert set(found) - result_names(found, found.get) == {"notes.txt"}
    return models


def check_recovery(folder, projects):
    models_in(folder, projects)
    check_folder(folder)
    assert "run.json" in contents(folder) and not (folder / ".mixlda-staging").exists()
    assert "unfinished" not in json.loads((folder / MANIFEST).read_bytes())
    recovered = models_in(folder, projects)
    write_model(folder, "new", projects)
    assert models_in(folder, projects) == {"new"}
    names = {name for name in contents(folder) if "-earlier" not in name}
    assert names == {*NEW, "project.mixlda", "run.json", "notes.txt", MANIFEST}
    return recovered.pop()


def test_a_kill_at_any_step_mixes_nothing_and_the_next_command_recovers(used, projects):
    killed = after_each_kill(used, lambda: write_model(used, "new", projects))
    assert sum(not (folder / "run.json").exists() for folder in killed) > 10
    recovered = [check_recovery(folder, projects) for folder in killed]
    assert recovered == sorted(recovered, reverse=True) and set(recovered) == {"old", "new"}


def half_done(used, projects):
    """The folders that a kill leaves in the middle of the swap."""
    killed = after_each_kill(used, lambda: write_model(used, "new", projects))
    return [folder for folder in killed if not (folder / "run.json").exists()]


def test_a_kill_during_recovery_is_recovered_too(used, projects):
    first = half_done(used, projects)[0]
    killed = after_each_kill(first, lambda: check_folder(first))
    assert len(killed) > 10
    assert {check_recovery(folder, projects) for folder in killed} == {"new"}


def test_what_the_user_writes_after_a_kill_is_kept(used, projects):
    for folder in half_done(used, projects):
        written = {name: f"my {name}".encode() for name in ("trace.csv", "report.html", "languages.csv")}
        for name, data in written.items():
            (folder / name).write_bytes(data)
        assert "cut short" in write_model(folder, "new", projects)[0]
        assert set(written.values()) < set(contents(folder).values())


def test_a_half_done_folder_that_has_lost_its_hidden_files_takes_a_new_model(used, projects):
    for folder in half_done(used, projects):
        shutil.rmtree(folder / ".mixlda-staging")
        write_model(folder, "new", projects)
        assert check_recovery(folder, projects) == "new"


def test_a_failure_at_any_step_gets_one_line_and_the_next_command_recovers(used, projects):
    messages = []
    for failing in count():
        folder = shutil.copytree(used, used.with_name(f"failing-{failing}"))
        steps = count()

        def fail(steps=steps, failing=failing):
            if next(steps) == failing:
                raise PermissionError(errno.EACCES, "Permission denied")

        with before_each_change(fail):
            try:
                write_model(folder, "new", projects)
            except InputError as error:
                messages.append(str(error))
        check_recovery(folder, projects)
        if next(steps) <= failing:
            break
    assert all("Permission denied" in message for message in messages)
    assert any("trace.csv could not be replaced" in message for message in messages)


def test_a_second_command_waits_for_the_first(town, bilingual, tmp_path, monkeypatch):
    is_writing, may_finish = threading.Event(), threading.Event()

    def slow_report(_):
        is_writing.set()
        assert may_finish.wait(60)
        return b"report"

    monkeypatch.setattr(files, "report_html", slow_report)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(export_result, town, tmp_path, extras="report")
        assert is_writing.wait(60)
        second = pool.submit(export_result, bilingual, tmp_path)
        try:
            with pytest.raises(TimeoutError):
                second.result(1)
        finally:
            may_finish.set()
        first.result()
        second.result()
    record = json.loads((tmp_path / "run.json").read_bytes())
    assert record["languages"] == list(bilingual.corpus.languages)
    assert set(contents(tmp_path)) == {*record["files"], "run.json", MANIFEST}


@settings(derandomize=True, deadline=None)
@given(st.text("./\\:a\n\x00", max_size=5))
def test_a_manifest_names_only_files_in_its_own_folder(name):
    manifest = FolderManifest({name: Entry("fit", "0")})
    is_plain = name and name[0] != "." and set(name).isdisjoint("/\\:\x00")
    assert parse_manifest(manifest.to_json()) == (manifest if is_plain else None)
