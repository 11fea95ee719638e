import errno
import io
import os
import random
import signal
import subprocess
import sys
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, Settings, fit, result_table, resume, save_project
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.model.topics import TopicNote
from mixlda_core.projects.project import read_project, write_project
from mixlda_core.projects.store import ProjectStore
from mixlda_core.stream import StreamSettings, stream_corpus
from tests.support import with_notes

FIXTURES = Path(__file__).with_name("fixtures")


def packed(result):
    file = io.BytesIO()
    write_project(result, file)
    return file.getvalue()


def annotate(store, key, topic, **changes):
    store.annotate(key, lambda old: old.with_note(store.manifest(key).step().topics, topic, **changes))


def opened(data):
    return read_project(io.BytesIO(data), "mine.mixlda")[1]


def assert_same(first, second):
    if hasattr(first, "__dataclass_fields__"):
        for field in fields(first):
            if field.init:
                assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, tuple):
        assert isinstance(second, tuple)
        for pair in zip(first, second, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_equal(first, second)


def test_a_project_holds_the_whole_model(town, bilingual):
    stream = StreamPlayer(stream_corpus(town.corpus.collection), StreamSettings(topics=3, batch_size=7)).run()
    plain = fit(town.corpus, Settings(model="disc", preset="paper", topics=3, sweeps=2))
    for result in (town, bilingual, stream, plain):
        notes = [TopicNote("Flüsse 河", "a\nnote", True), *[TopicNote()] * (result.topic_count - 1)]
        assert_same(with_notes(result, notes), opened(packed(with_notes(result, notes))))


@pytest.mark.parametrize("engine", ["fast", "exact"])
@pytest.mark.parametrize("model", ["adap", "disc"])
def test_continuing_a_saved_run_equals_an_unbroken_one(town, model, engine):
    chosen = Settings(model=model, engine=engine, topics=4, dimensions=4, preset="random")
    whole = fit(town.corpus, replace(chosen, sweeps=37))
    continued = resume(opened(packed(fit(town.corpus, replace(chosen, sweeps=13)))), 24)
    np.testing.assert_array_equal(continued.assignments, whole.assignments)
    np.testing.assert_array_equal(continued.fitted.word_counts, whole.fitted.word_counts)
    assert result_table(continued, "trace").equals(result_table(whole, "trace"))


def with_member(data, name, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return changed.getvalue()


def with_array(data, name, change):
    def rewrite(saved):
        file = io.BytesIO()
        np.save(file, change(np.load(io.BytesIO(saved))))
        return file.getvalue()

    for part in zipfile.ZipFile(io.BytesIO(data)).namelist()[1:]:
        data = with_member(data, part, lambda model: with_member(model, f"{name}.npy", rewrite))
    return data


def test_a_newer_project_says_so(town):
    newer = with_member(packed(town), "project.json", lambda manifest: manifest.replace(b'"format": 3', b'"format": 4'))
    with pytest.raises(InputError, match=r"newer MixLDA \(format 4\)"):
        opened(newer)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("model.assignments", lambda array: array + 4),
        ("model.passage_prior", lambda array: array[1:]),
        ("corpus.token_word", lambda array: -array),
        ("corpus.passage_offsets", lambda array: array * 2),
        ("embeddings.vectors", lambda array: array * np.nan),
        ("gibbs.word_sums", lambda array: array[:, 1:]),
        ("trace.top_word_ids", lambda array: array + 10**6),
        ("model.word_counts", lambda array: array.astype(object)),
    ],
)
def test_arrays_that_would_mislead_a_kernel_or_need_a_pickle_are_refused(town, name, change):
    assert opened(with_array(packed(town), name, lambda array: array)).topic_count == 4
    with pytest.raises(InputError, match=r"mine\.mixlda is damaged"):
        opened(with_array(packed(town), name, change))


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(place=st.floats(0, 0.9999), cut=st.booleans())
def test_damage_anywhere_is_refused_or_harmless(place, cut):
    whole = (FIXTURES / "format-1.mixlda").read_bytes()
    data, at = bytearray(whole), int(place * len(whole))
    data[at] ^= 0xFF
    try:
        result = opened(bytes(data[:at] if cut else data))
    except InputError as error:
        assert "mine.mixlda" in str(error)
    else:
        assert_same(result, opened(whole))


# Forks a saver 50 times, so that Python starts once. Each is killed at a random moment, and the file opened.
_KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from mixlda_core.projects.project import open_project, save_project
from mixlda_core.projects.store import ProjectStore
path = Path(sys.argv[1])
result, store = open_project(path), ProjectStore(path.parent)
random.seed(0)
for _ in range(50):
    saving, told = os.pipe()
    if not (saver := os.fork()):
        os.write(told, b".")
        while True:
            save_project(result, path)
            store.annotate(path.stem, lambda old: old.with_note(result.topics, 0, label="Changed"))
    os.read(saving, 1)
    time.sleep(random.uniform(0, 0.05))
    os.kill(saver, signal.SIGKILL)
    os.waitpid(saver, 0)
    print(open_project(path).notes[0].label or "-")
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_a_process_killed_while_saving_leaves_a_project_that_opens(town, tmp_path):
    save_project(town, tmp_path / "a.mixlda")
    command = [sys.executable, "-c", _KILLER, tmp_path / "a.mixlda"]
    labels = subprocess.run(command, capture_output=True, text=True, check=True, cwd=FIXTURES.parents[2]).stdout.split()
    assert len(labels) == 50 and set(labels) <= {"-", "Changed"}
    assert list(tmp_path.glob(".*.partial")), "no kill came during a save"
    assert [listing.key for listing in ProjectStore(tmp_path).listings()] == ["a"]


def test_projects_are_listed_renamed_and_deleted(town, tmp_path):
    store = ProjectStore(tmp_path / "new")
    assert store.listings() == []
    first, second = store.add(town), store.add(town, "../Letters")
    store.rename(first, "Notes")
    (store.folder / "bad.mixlda").write_bytes(random.Random(0).randbytes(100))
    listed = {listing.key: (listing.manifest.name, bool(listing.problem)) for listing in store.listings()}
    assert listed == {first: ("Notes", False), second: ("../Letters", False), "bad": ("bad.mixlda", True)}
    store.delete(second)
    assert {listing.key for listing in store.listings()} == {first, "bad"}
    np.testing.assert_array_equal(store.open(first)[1].assignments, town.assignments)


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_is_named_and_loses_nothing(town, tmp_path, monkeypatch, number):
    store = ProjectStore(tmp_path)
    key = store.add(town)
    annotate(store, key, 0, label="Kept")

    def refuse(_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", refuse)
    for attempt in (lambda: store.add(town), lambda: annotate(store, key, 0, label="Lost")):
        with pytest.raises(InputError, match=os.strerror(number)):
            attempt()
    assert store.open(key)[1].labels[0] == "Kept" and len(list(tmp_path.iterdir())) == 1


_LABELLER = """
import sys
from pathlib import Path
from mixlda_core.projects.store import ProjectStore
store, key, topic = ProjectStore(Path(sys.argv[1])), sys.argv[2], int(sys.argv[3])
result = store.open(key)[1]
print(flush=True)
input()
for _ in range(40):
    label = lambda old: result.with_annotations(old).notes[topic].label + "x"
    store.annotate(key, lambda old: old.with_note(result.topics, topic, label=label(old)))
"""


def test_two_processes_on_one_project_keep_each_others_labels(town, tmp_path):
    store = ProjectStore(tmp_path / "projects")
    command = [sys.executable, "-c", _LABELLER, store.folder, key := store.add(town)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": FIXTURES.parents[2]}
    with subprocess.Popen([*command, "0"], **pipes) as first, subprocess.Popen([*command, "1"], **pipes) as second:
        for process in (first, second):
            process.stdout.readline()
        for process in (first, second):
            process.stdin.write(b"\n")
            process.stdin.flush()
    assert store.open(key)[1].labels[:2] == ["x" * 40] * 2
