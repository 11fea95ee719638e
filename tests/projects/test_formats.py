"""Projects of earlier formats. Each fixture was written by the release of its format, and is never regenerated."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mixlda_core import Settings, __version__, fit, infer, load_corpus, open_project, resume, revise, save_project
from mixlda_core.analysis.groups.subsets import project_units
from mixlda_core.analysis.topics.streams import stream_words
from mixlda_core.corpus import prepare_like
from mixlda_core.corpus.words import stop_lists
from mixlda_core.export.commands import commands_text
from mixlda_core.export.methods import methods_paragraph, run_record
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.model.topics import TopicNote
from mixlda_core.projects.manifest import FORMAT
from mixlda_core.projects.project import read_project
from mixlda_core.projects.store import ProjectStore
from mixlda_core.reading.options import Upload
from tests.projects.test_projects import assert_same

FIXTURES = Path(__file__).with_name("fixtures")
NAMES = sorted(path.stem for path in FIXTURES.glob("*.mixlda"))
#: What release 2 showed of each step of its projects.
SHOWN = json.loads((FIXTURES / "format-2.json").read_text(encoding="utf-8"))


def step_of(name, number=0):
    return read_project(FIXTURES / f"{name}.mixlda", name, number)[1]


def stages_of(result):
    return [(stage.action, stage.sweeps) for stage in result.fitted.stages]


def test_an_old_model_that_is_taken_further_still_names_the_release_that_fitted_it(tmp_path):
    old = step_of("format-1")
    release = old.fitted.version
    assert release != __version__ and f"modelled with MixLDA {release}. " in methods_paragraph(old)
    save_project(resume(resume(old, 1), 1), tmp_path / "later.mixlda")
    later = open_project(tmp_path / "later.mixlda")
    assert f"with MixLDA {release}, and taken further with MixLDA {__version__}." in methods_paragraph(later)
    assert (run_record(later)["fitted_by"], run_record(later)["version"]) == (release, __version__)
    assert "These commands repeat" not in commands_text(later) and f"fitted with MixLDA {release}" in commands_text(
        later
    )


def test_format_1_projects_open_whole():
    result = step_of("format-1")
    expected = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))
    assert result.notes[0] == TopicNote("Première", "A note.", False) and result.notes[1].hidden
    assert [result.top_words(5, side) for side in (0, 1)] == expected["top_words"]
    assert result.corpus.documents[0].texts[1].startswith("El barco")
    assert (result.settings.sweeps, len(result.fitted.trace), result.fitted.embeddings.dimensions) == (20, 21, 6)
    new = Upload("new.txt", b"The captain and the sailors left the port.")
    (shares,) = infer(result, new).filter(like="topic_").values
    assert "captain" in expected["top_words"][0][shares.argmax()] and shares.max() > 0.5
    assert stream_words(step_of("format-1-stream"))["word"].tolist()[-10:] == expected["stream_words"]


@pytest.mark.parametrize("name", SHOWN)
@pytest.mark.parametrize("is_rewritten", [False, True])
def test_every_step_of_a_format_2_project_shows_what_it_did(tmp_path, name, is_rewritten):
    store = ProjectStore(tmp_path)
    shutil.copy(FIXTURES / f"{name}.mixlda", tmp_path)
    if is_rewritten:
        store.rename(name, "Changed")
        store.rename(name, SHOWN[name]["name"])
    manifest = store.manifest(name)
    assert (manifest.name, manifest.current) == (SHOWN[name]["name"], SHOWN[name]["current"])
    for step, expected in zip(manifest.steps, SHOWN[name]["steps"], strict=True):
        result = store.open(name, step.number)[1]
        assert expected == {
            "number": step.number,
            "parent": step.parent,
            "change": step.change,
            "labels": result.labels,
            "notes": [note.note for note in result.notes],
            "hidden": [note.hidden for note in result.notes],
            "waiting": [each.label for each in result.waiting_labels],
            "hues": result.hues,
            "top_words": [" ".join(words) for words in result.top_words(3)],
        }


def test_format_2_gives_up_its_settings_stages_and_annotations():
    result = step_of("format-2")
    assert (result.settings.topics, result.settings.sweeps) == (5, 40)
    assert result.settings.themes == ("Money: bank, gold, debt",) and result.seeded_themes[0].label == "Money"
    assert stages_of(result) == [("fit", 40), ("merge", 2), ("split", 16), ("remove", 16)]
    assert '--remove "1: bank" --sweeps 16' in commands_text(result)
    first = result.corpus.documents[0]
    assert (first.date, first.metadata["shelf"], first.metadata["period"]) == ("1799-05", "A", "before 1800")
    annotations = result.annotations
    assert (annotations.unit, len(annotations.quotations), annotations.figures[0].caption) == ("shelf", 1, "A caption.")

    stopped = step_of("format-2-stopped")
    assert (stopped.settings.sweeps, stages_of(stopped)) == (40, [("fit", 3), ("merge", 2)])
    consensus = step_of("format-2-consensus")
    assert (consensus.settings.sweeps, stages_of(consensus)) == (12, [("fit", 12), ("resume", 4), ("pin", 16)])


def test_a_topic_that_format_2_left_alone_is_one_topic_in_all_its_steps():
    ids = [[topic.id for topic in step_of("format-2", number).topics.current] for number in (2, 3, 4, 5)]
    assert len({step[0] for step in ids}) == 1 and ids[0][4] == ids[1][2] == ids[3][2]
    assert ids[1][1] not in ids[0] and ids[2] == ids[3]


@pytest.mark.parametrize("name", NAMES)
def test_an_old_project_takes_a_label_and_is_resumed_revised_and_applied(tmp_path, name):
    def go_on(result):
        if result.stream:
            return StreamPlayer.resume(result, result.corpus.collection).run()
        return revise(revise(resume(result, 5), split=1), stop=result.top_words(1)[1])

    store, original = ProjectStore(tmp_path), step_of(name)
    shutil.copy(FIXTURES / f"{name}.mixlda", tmp_path)
    number = store.manifest(name).current
    store.annotate(name, lambda old: old.with_note(original.topics, 2, label="New"))
    with zipfile.ZipFile(store.path(name)) as archive:
        assert json.loads(archive.read("project.json"))["format"] == FORMAT
        assert "model.npz" not in archive.namelist()
    labelled = store.open(name)[1]
    assert_same(labelled, original.with_note(2, label="New"))

    store.add_step(name, go_on(labelled), number, "More")
    save_project(store.open(name)[1], tmp_path / "again.mixlda")
    again = open_project(tmp_path / "again.mixlda")
    assert again.labels[2] == "New" and again.settings == original.settings
    np.testing.assert_array_equal(again.fitted.word_counts, go_on(original).fitted.word_counts)
    assert_same(store.open(name, number)[1], labelled)
    shares = infer(again, Upload("new.txt", original.corpus.documents[1].texts[0].encode())).filter(like="topic_")
    assert shares.to_numpy().sum() == pytest.approx(1)


@pytest.mark.parametrize("name", [name for name in NAMES if "stream" not in name])
def test_an_old_projects_own_texts_are_cleaned_as_they_were(name):
    corpus = step_of(name).fitted.corpus
    np.testing.assert_array_equal(prepare_like(corpus.collection, corpus).token_word, corpus.token_word)


def test_words_that_a_later_list_stops_still_count_in_new_documents(tmp_path, monkeypatch):
    spanish = step_of("format-1-spanish")
    (shares,) = (
        infer(spanish, Upload("a.txt", "Dijo, respondió y preguntó: el mar.".encode())).filter(like="topic_").values
    )
    assert "preguntó" in spanish.top_words(6)[shares.argmax()]

    save_project(
        fit(load_corpus("sample:teaching"), Settings(topics=4, sweeps=20, dimensions=4)), tmp_path / "a.mixlda"
    )
    new = Upload("a.txt", b"The judge and the jury heard the river.")
    before = infer(open_project(tmp_path / "a.mixlda"), new)
    listed = stop_lists.built_in_list
    monkeypatch.setattr(stop_lists, "built_in_list", lambda name: (*listed(name), "judge", "jury"))
    assert "jury" not in load_corpus("sample:teaching").vocabulary
    assert infer(open_project(tmp_path / "a.mixlda"), new).equals(before)


def test_works_are_guessed_from_ids_only_in_an_old_project_and_never_for_tables(town):
    paragraphs = step_of("format-1-paragraphs")
    assert project_units(paragraphs).names[0] == "1790-Washington-1" and len(project_units(paragraphs).names) < 10
    assert len(project_units(step_of("format-1-spanish")).names) == 30
    rows = [f"{each.texts[0].replace(',', '')}\n" for each in town.corpus.documents]
    tables = (Upload(f"{name}.csv", "".join(["text\n", *rows[at::2]]).encode()) for at, name in enumerate("ab"))
    today = fit(load_corpus(*tables), replace(town.settings, sweeps=1))
    assert today.corpus.documents[0].id == "a#1" and len(project_units(today).names) == 40
