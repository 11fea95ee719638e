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
from mixlda_core.model.stages import Action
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
        # The checks of an earlier model fit too, but keep no history.
        if fit.steps_done == 10 and fit.history:
            reached.set()
            released.wait(120)

    monkeypatch.setattr(Fit, "step", held)
    yield reached, released
    released.set()


def topic_with(result, word):
    return int(result.fitted.word_counts[result.corpus.vocabulary.index(word)].argmax())


def write(space, word, **fields):
    topic = topic_with(space.model.result, word)
    space.change_note(space.model, topic, **fields)


def label_of(space, word):
    return space.model.result.notes[topic_with(space.model.result, word)].label


def finish(space, name=TRAINING):
    if run := space.run(name):
        assert run.settle(120) and run.error == ""


def stop_words(space, *words):
    jobs.stop_words(space, space.model, words)
    finish(space)


def test_a_project_opened_during_a_rerun_stays_open_and_all_labels_stay(space, bilingual, halfway):
    first, other = space.model.key, space.store.add(bilingual)
    jobs.stop_words(space, space.model, ["jury"])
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
    jobs.stop_words(space, model, ["jury"])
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
    assert (space.model.result.fitted.sweeps_done, space.model.result.settings.sweeps) == (10, 30)
    jobs.revise(space, space.model, Action.MERGE, (0, 1), ())
    finish(space)
    models.open_saved(later := restart(), space.model.key)
    assert (later.settings.sweeps, later.settings.topics) == (30, 4)
    jobs.refit(later, later.model, replace(later.corpus.options, min_count=2))
    finish(later)
    assert later.model.result.fitted.sweeps_done == 30


def test_a_label_typed_during_a_rerun_reaches_the_new_model(space, halfway):
    jobs.stop_words(space, space.model, ["jury"])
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
    labels = [note.label for note in (*result.notes, *result.waiting_labels) if note.label]
    assert result.waiting_labels and sorted(labels) == ["Gold", "River", "The law", "Violin"]
    waiting = result.waiting_labels[0]
    later.annotate(later.model, lambda old: old.with_label_placed(result.topics, waiting.topic, 1))
    placed = later.store.open(later.model.key)[1]
    assert placed.waiting_labels == result.waiting_labels[1:]
    assert waiting.label in placed.labels[1] and result.notes[1].label in placed.labels[1]
    assert waiting.note in placed.notes[1].note


def test_leaving_out_a_document_makes_a_step_and_other_texts_a_project(space, bilingual):
    key, collection = space.model.key, space.corpus.collection
    jobs.train(space, build_corpus(replace(collection, documents=collection.documents[1:])), space.settings)
    finish(space)
    assert (space.model.key, label_of(space, "judge")) == (key, "The law")
    assert space.store.manifest(key).step().change == "Documents: 40 → 39"
    jobs.train(space, bilingual.corpus, QUICK)
    finish(space)
    assert space.model.key != key and not space.model.result.waiting_labels


def test_a_continued_stream_is_a_step_with_all_its_notes(restart, town):
    space = restart()
    streaming.play_stream(space, town.corpus.collection, town.corpus.options, StreamSettings(topics=3, batch_size=8))
    finish(space, STREAMING)
    space.change_note(space.model, 2, label="Third")
    added = Upload("later.csv", b"text\n" + b"The railway engine steams.\n" * 50)
    streaming.continue_stream(space, space.model, [added], ReadOptions())
    finish(space, STREAMING)
    assert (space.model.step, space.model.result.labels[2]) == (2, "Third")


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
        jobs.train(space, space.corpus, space.settings)
        finish(space)
        result = space.model.result
        assert word not in result.corpus.vocabulary and "mine.vec" in result.fitted.embeddings.source
        assert result.fitted.embeddings.has_vector.all()


def test_undo_and_redo_work_after_a_restart(space, restart, town):
    stop_words(space, "jury")
    jobs.train_more(space, space.model, 5)
    finish(space)
    key, last = space.model.key, space.model.result
    assert [step.change for step in space.store.manifest(key).steps] == [
        "First fit",
        "Stopped “jury”",
        "Sampled for 5 more sweeps",
    ]
    for step in (2, 1):
        models.open_saved(space := restart(), key)
        models.undo(space, space.model)
        assert space.model.step == step
    np.testing.assert_array_equal(space.model.result.assignments, town.assignments)
    assert "jury" in space.corpus.vocabulary and label_of(space, "judge") == "The law"
    with pytest.raises(InputError, match="nothing to undo"):
        models.undo(space, space.model)
    models.open_saved(space := restart(), key)
    models.redo(space, space.model)
    models.redo(space, space.model)
    np.testing.assert_array_equal(space.model.result.assignments, last.assignments)
    with pytest.raises(InputError, match="nothing to redo"):
        models.redo(space, space.model)


def revise(space, action, topics=(), words=()):
    jobs.revise(space, space.model, action, topics, words)
    finish(space)


def test_undo_takes_back_a_split_and_no_label(space):
    write(space, "gold", label="Money")
    revise(space, Action.SPLIT, [topic_with(space.model.result, "river")])
    write(space, "violin", label="Music")
    write(space, "judge", label="Courts")
    write(space, "gold", label="")
    for move, topics in ((models.undo, 4), (models.redo, 5)):
        move(space, space.model)
        assert space.model.result.topic_count == topics
        assert [label_of(space, word) for word in ("violin", "judge", "gold")] == ["Music", "Courts", ""]


def test_undo_gives_merged_topics_their_own_labels_back(space):
    write(space, "gold", label="Money")
    revise(space, Action.MERGE, [topic_with(space.model.result, word) for word in ("judge", "gold")])
    write(space, "gold", label="Both")
    models.undo(space, space.model)
    assert (label_of(space, "judge"), label_of(space, "gold")) == ("The law", "Money")
    assert not space.model.result.waiting_labels


def test_stopping_a_word_keeps_the_mending(space):
    law, money, music, river = (topic_with(space.model.result, word) for word in ("judge", "gold", "violin", "river"))
    revise(space, Action.REMOVE, [river], ["bank"])
    revise(space, Action.SPLIT, [music])
    revise(space, Action.MERGE, [law, money])
    before = space.model.result
    stop_words(space, "jury")
    after = space.model.result
    assert [stage.action for stage in after.fitted.stages] == ["fit", "remove", "split", "merge", "stop"]
    assert [topic.id for topic in after.topics.current] == [topic.id for topic in before.topics.current]
    assert topic_with(after, "judge") == topic_with(after, "gold") and label_of(space, "gold") == "The law"
    assert after.fitted.word_counts[after.corpus.vocabulary.index("bank"), topic_with(after, "river")] == 0
    assert space.store.manifest(space.model.key).step().change == "Stopped “jury”"
    assert "jury" not in space.corpus.vocabulary and space.corpus.options.extra_stop_words == ("jury",)


def test_a_fresh_fit_says_in_the_history_that_it_dropped_the_mending(space):
    revise(space, Action.MERGE, (0, 1))
    jobs.train(space, space.corpus, replace(space.settings, seed=1))
    finish(space)
    assert space.store.manifest(space.model.key).step().change == "Seed: 0 → 1; fitted afresh, without the mending"


@pytest.mark.parametrize("is_other_process", [False, True])
@pytest.mark.parametrize(
    "act",
    [
        lambda space, model: jobs.revise(space, model, Action.SPLIT, (3,), ()),
        lambda space, model: jobs.stop_words(space, model, ["jury"]),
        lambda space, model: jobs.train_more(space, model, 5),
        jobs.fit_consensus,
        models.undo,
    ],
    ids=["split", "stop", "more", "consensus", "undo"],
)
def test_an_action_asked_of_an_earlier_step_is_refused(space, restart, is_other_process, act):
    stale = space
    if is_other_process:
        models.open_saved(stale := restart(), space.model.key)
    shown = stale.model
    revise(space, Action.MERGE, (0, 1))
    with pytest.raises(InputError, match="moved on in another window"):
        act(stale, shown)
    assert stale.model.result.topic_count == 3 and len(space.store.manifest(space.model.key).steps) == 2


def test_a_label_typed_in_a_stale_window_goes_to_the_topic_that_it_showed(space):
    shown = space.model
    word = shown.result.top_words(1)[3][0]
    revise(space, Action.MERGE, (0, 1))
    space.change_note(shown, 3, label="Last")
    space.refresh(space.model)
    assert label_of(space, word) == "Last" and space.model.result.labels.index("Last") == 1


def test_deleting_a_step_deletes_only_the_labels_of_its_own_topics(space):
    revise(space, Action.SPLIT, [topic_with(space.model.result, "river")])
    space.change_note(space.model, 4, label="Half")
    write(space, "violin", label="Music")
    models.delete_step(space, space.model.key, 2)
    assert {note.label for note in space.model.result.annotations.notes.values()} == {"The law", "Music"}


def test_steps_share_the_texts_and_a_download_is_whole(space, restart, tmp_path):
    def parts(kind):
        with zipfile.ZipFile(space.store.path(key)) as archive:
            return sum(name.startswith(kind) for name in archive.namelist())

    key = space.model.key
    jobs.train_more(space, space.model, 5)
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
    models.undo(space, space.model)
    assert "jury" in space.model.result.corpus.vocabulary and label_of(space, "judge") == "The law"
