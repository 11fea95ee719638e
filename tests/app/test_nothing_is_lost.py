"""Reruns that are cancelled, stopped or undone, and what becomes of the labels."""

import io
import shutil
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mixlda_core import InputError, Settings, StreamSettings, open_project
from mixlda_core.corpus import build_corpus
from mixlda_core.fitting.fit import Fit
from mixlda_core.model.result import LooseNote
from mixlda_core.projects.store import ProjectStore
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_core.runs.queue import Queue
from mixlda_ui.state import jobs, models, streaming
from mixlda_ui.state.workspace import STREAMING, TRAINING, Workspace

FIXTURES = Path(__file__).parents[1] / "projects" / "fixtures"
QUICK = Settings(topics=4, sweeps=30, dimensions=4)


@pytest.fixture
def restart(tmp_path):
    """Gives a new workspace on the same folder of projects."""
    made = []

    def new():
        made.append(Workspace(Queue(2), ProjectStore(tmp_path / "projects")))
        return made[-1]

    yield new
    for space in made:
        space.close()


@pytest.fixture
def space(restart, town):
    """The teaching sample's model, open and with a label on the topic of the law."""
    space = restart()
    models.open_saved(space, space.store.add(town))
    write(space, "judge", label="The law")
    return space


@pytest.fixture
def halfway(monkeypatch):
    """Holds a run in its tenth sweep: `reached` is set then, and it goes on once `released` is."""
    reached, released, step = threading.Event(), threading.Event(), Fit.step

    def held(fit):
        step(fit)
        if fit.steps_done == 10:
            reached.set()
            released.wait(120)

    monkeypatch.setattr(Fit, "step", held)
    yield reached, released
    released.set()


def topic_with(result, word):
    return int(result.word_counts[result.corpus.vocabulary.index(word)].argmax())


def write(space, word, **fields):
    topic = topic_with(space.model.result, word)
    space.annotate(space.model, lambda step: step.with_note(topic, **fields))


def label_of(space, word):
    return space.model.result.note(topic_with(space.model.result, word)).label


def finish(space, name=TRAINING):
    if run := space.run(name):
        assert run.settle(120) and run.error == ""


def stop_words(space, *words):
    jobs.stop_words_and_rerun(space, space.model.result, words)
    finish(space)


def test_a_project_opened_during_a_rerun_stays_open_and_all_labels_stay(space, bilingual, halfway):
    first, other = space.model.key, space.store.add(bilingual)
    jobs.stop_words_and_rerun(space, space.model.result, ["jury"])
    run = space.run(TRAINING)
    assert halfway[0].wait(120)
    models.open_saved(space, other)
    write(space, "ship", label="The sea")
    halfway[1].set()
    assert run.settle(120)
    assert (space.model.key, label_of(space, "ship"), space.corpus.languages) == (other, "The sea", ("en", "es"))
    assert {each.key: len(each.manifest.steps) for each in space.store.listings()} == {first: 1, other: 1}
    assert "The law" in space.store.open(first)[1].labels


def test_stop_during_a_rerun_leaves_no_trace(space, halfway):
    model, corpus, settings = space.model, space.corpus, space.settings
    saved = space.store.path(model.key).read_bytes()
    jobs.stop_words_and_rerun(space, model.result, ["jury"])
    assert halfway[0].wait(120)
    space.run(TRAINING).stop()
    halfway[1].set()
    finish(space)
    assert space.model is model and space.corpus is corpus and space.settings == settings
    assert space.store.path(model.key).read_bytes() == saved and len(space.store.listings()) == 1


def test_a_stopped_run_is_kept_and_does_not_shorten_the_next(space, restart, halfway):
    jobs.train(space, space.corpus, QUICK)
    assert halfway[0].wait(120)
    space.run(TRAINING).stop()
    halfway[1].set()
    finish(space)
    assert space.model.result.settings.sweeps == 10
    models.open_saved(later := restart(), space.model.key)
    assert later.settings.sweeps == 30
    stop_words(later, "jury")
    assert later.model.result.settings.sweeps == 30


def test_a_label_typed_during_a_rerun_reaches_the_new_model(space, halfway):
    jobs.stop_words_and_rerun(space, space.model.result, ["jury"])
    assert halfway[0].wait(120)
    write(space, "violin", label="Music")
    halfway[1].set()
    finish(space)
    assert (space.model.step, label_of(space, "judge"), label_of(space, "violin")) == (2, "The law", "Music")


def test_a_label_with_no_matching_topic_waits_until_it_is_placed(space, restart):
    for word in ("river", "violin", "gold"):
        write(space, word, label=word.title(), note=f"On {word}.")
    for seed in (0, 1):
        jobs.train(space, space.corpus, replace(QUICK, topics=3, seed=seed))
        finish(space)
    models.open_saved(later := restart(), space.model.key)
    result = later.model.result
    labels = [note.label for note in (*result.notes, *result.loose_notes) if note.label]
    assert result.loose_notes and sorted(labels) == ["Gold", "River", "The law", "Violin"]
    loose = result.loose_notes[0]
    later.annotate(later.model, lambda step: step.with_placed(loose, 1))
    placed = later.store.open(later.model.key)[1]
    assert placed.loose_notes == result.loose_notes[1:]
    assert loose.label in placed.labels[1] and result.note(1).label in placed.labels[1]
    assert loose.note in placed.note(1).note


def test_leaving_out_a_document_makes_a_step_and_other_texts_a_project(space, bilingual):
    key, collection = space.model.key, space.corpus.collection
    jobs.train(space, build_corpus(replace(collection, documents=collection.documents[1:])), space.settings)
    finish(space)
    assert (space.model.key, label_of(space, "judge")) == (key, "The law")
    assert space.store.manifest(key).step().change == "Documents: 40 → 39"
    jobs.train(space, bilingual.corpus, QUICK)
    finish(space)
    assert space.model.key != key and not space.model.result.loose_notes


def test_a_continued_stream_is_a_step_with_all_its_notes(restart, town):
    space, loose = restart(), LooseNote("Lost", "", "a b")
    streaming.play_stream(space, town.corpus.collection, town.corpus.options, StreamSettings(topics=3, batch_size=8))
    finish(space, STREAMING)
    space.annotate(space.model, lambda step: replace(step.with_note(2, label="Third"), loose_notes=(loose,)))
    added = Upload("later.csv", b"text\n" + b"The railway engine steams.\n" * 50)
    streaming.continue_stream(space, space.model, [added], ReadOptions())
    finish(space, STREAMING)
    assert (space.model.step, space.model.result.labels[2], space.model.result.loose_notes) == (2, "Third", (loose,))


@pytest.mark.parametrize("name", ["now", "format-1-vector-file.mixlda"])
def test_a_project_with_a_vector_file_is_rerun_without_the_file(restart, town, tmp_path, name):
    space = restart()
    if name == "now":
        rows = np.random.default_rng(0).normal(size=(len(town.corpus.vocabulary), 8))
        lines = [" ".join(map(str, [word, *row])) for word, row in zip(town.corpus.vocabulary, rows, strict=True)]
        (file := tmp_path / "mine.vec").write_text("\n".join(lines))
        jobs.train(space, town.corpus, replace(QUICK, embeddings=space.vectors.add_files({"en": file})))
        finish(space)
        file.unlink()
    else:
        space.store.folder.mkdir()
        shutil.copy(FIXTURES / name, space.store.folder)
    for word in ("jury", "violin"):
        models.open_saved(space := restart(), space.store.listings()[0].key)
        stop_words(space, word)
        result = space.model.result
        assert word not in result.corpus.vocabulary and "mine.vec" in result.embeddings.source
        assert result.embeddings.has_vector.all()


def test_undo_and_redo_work_after_a_restart(space, restart, town):
    stop_words(space, "jury")
    jobs.train_more(space, space.model, space.model.result.settings, 5)
    finish(space)
    key, last = space.model.key, space.model.result
    assert [step.change for step in space.store.manifest(key).steps] == [
        "First fit",
        "Stopped: jury",
        "Sweeps: 45 → 50",
    ]
    for step in (2, 1):
        models.open_saved(space := restart(), key)
        models.undo(space)
        assert space.model.step == step
    np.testing.assert_array_equal(space.model.result.assignments, town.assignments)
    assert "jury" in space.corpus.vocabulary and label_of(space, "judge") == "The law"
    with pytest.raises(InputError, match="nothing to undo"):
        models.undo(space)
    models.open_saved(space := restart(), key)
    models.redo(space)
    models.redo(space)
    np.testing.assert_array_equal(space.model.result.assignments, last.assignments)
    with pytest.raises(InputError, match="nothing to redo"):
        models.redo(space)


def test_undo_brings_later_labels_along_and_overwrites_none(space):
    jobs.train_more(space, space.model, space.model.result.settings, 5)
    finish(space)
    write(space, "violin", label="Music")
    write(space, "judge", label="Courts")
    models.undo(space)
    assert (label_of(space, "violin"), label_of(space, "judge")) == ("Music", "The law")
    assert "Music" in space.store.open(space.model.key, 1)[1].labels
    models.redo(space)
    assert (label_of(space, "violin"), label_of(space, "judge")) == ("Music", "Courts")


def test_a_window_on_a_deleted_step_never_labels_another_model(space, restart):
    stop_words(space, "jury")
    models.open_saved(other := restart(), key := space.model.key)
    models.delete_step(space, key, 2)
    assert space.model.step == 1 and "jury" in space.model.result.corpus.vocabulary
    stop_words(space, "violin")
    write(other, "river", label="Water")
    assert "deleted" in other.model.problem and label_of(other, "river") == "Water"
    assert all(note.label != "Water" for step in space.store.manifest(key).steps for note in step.notes)


def test_steps_share_the_texts_and_a_download_is_whole(space, restart, tmp_path):
    def parts(kind):
        with zipfile.ZipFile(space.store.path(key)) as archive:
            return sum(name.startswith(kind) for name in archive.namelist())

    key = space.model.key
    jobs.train_more(space, space.model, space.model.result.settings, 5)
    finish(space)
    assert [parts(kind) for kind in ("texts", "tokens", "vectors", "model")] == [1, 1, 1, 2]
    models.open_saved(space := restart(), key)
    stop_words(space, "jury")
    assert [parts(kind) for kind in ("texts", "tokens", "model")] == [1, 2, 3]
    (copy := tmp_path / "copy.mixlda").write_bytes(space.store.path(key).read_bytes())
    models.delete_step(space, key, 3)
    assert [parts(kind) for kind in ("texts", "tokens", "model")] == [1, 1, 2]
    space.store.delete(key)

    assert "jury" not in open_project(copy).corpus.vocabulary
    (upload := io.BytesIO(copy.read_bytes())).name = copy.name
    models.open_upload(space := restart(), upload)
    models.undo(space)
    assert "jury" in space.model.result.corpus.vocabulary and label_of(space, "judge") == "The law"
