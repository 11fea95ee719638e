"""Projects of earlier formats, and the list of saved fields. The fixtures are release 1's, and never regenerated."""

import json
import shutil
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from mixlda_core import Corpus, Result, Settings, StreamSettings, infer, open_project, resume, save_project
from mixlda_core.analysis.topics.streams import stream_words
from mixlda_core.corpus import CorpusOptions
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.model.result import TopicNote
from mixlda_core.model.steering import Steering
from mixlda_core.projects import schema
from mixlda_core.projects.store import ProjectStore
from mixlda_core.reading.options import Upload
from mixlda_core.reading.records import Collection, Document, ReceiptLine
from tests.projects.test_projects import assert_same

FIXTURES = Path(__file__).with_name("fixtures")
#: Each saved record, with the fields that parts.py or the manifest holds by themselves.
RECORDS = {
    Document: "",
    ReceiptLine: "",
    Collection: "documents receipt",
    CorpusOptions: "",
    Corpus: "collection options",
    Embeddings: "from_file",
    Settings: "",
    StreamSettings: "",
    Snapshot: "",
    Result: "corpus settings embeddings history state notes loose_notes annotations steering",
    Steering: "",
}


@pytest.mark.parametrize("record", RECORDS)
def test_the_schema_lists_every_field_of_a_record(record):
    own = [field.name for field in fields(record) if field.init]
    assert sorted([*schema.saved_fields(record), *RECORDS[record].split()]) == sorted(own)


def test_format_1_projects_open_whole():
    result = open_project(FIXTURES / "format-1.mixlda")
    expected = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))
    assert result.note(0) == TopicNote("Première", "A note.", False) and result.note(1).hidden
    assert [result.top_words(5, side) for side in (0, 1)] == expected["top_words"]
    assert result.corpus.documents[0].texts[1].startswith("El barco")
    assert (result.settings.sweeps, len(result.history), result.embeddings.dimensions) == (20, 21, 6)
    (shares,) = (
        infer(result, Upload("new.txt", b"The captain and the sailors left the port.")).filter(like="topic_").values
    )
    assert "captain" in expected["top_words"][0][shares.argmax()] and shares.max() > 0.5

    stream = open_project(FIXTURES / "format-1-stream.mixlda")
    assert stream_words(stream)["word"].tolist()[-10:] == expected["stream_words"]


def test_a_format_1_project_goes_on_exactly_as_in_release_1():
    expected = json.loads((FIXTURES / "format-1-resumed.json").read_text(encoding="utf-8"))
    longer = resume(open_project(FIXTURES / "format-1.mixlda"), 5)
    assert longer.assignments.tolist() == expected["assignments"]
    assert longer.labels[0] == "Première"


@pytest.mark.parametrize("name", ["format-1", "format-1-stream", "format-1-vector-file"])
def test_a_format_1_project_takes_a_label_is_saved_resumed_and_opened_again(tmp_path, name):
    def go_on(result):
        return resume(result, 5) if result.gibbs else StreamPlayer.resume(result, result.corpus.collection).run()

    store, original = ProjectStore(tmp_path), open_project(FIXTURES / f"{name}.mixlda")
    shutil.copy(FIXTURES / f"{name}.mixlda", tmp_path)
    notes = store.change_step(name, 1, lambda step: step.with_note(2, label="New")).notes
    with zipfile.ZipFile(store.path(name)) as archive:
        assert json.loads(archive.read("project.json"))["format"] == schema.FORMAT
        assert "model.npz" not in archive.namelist()
    labelled = store.open(name)[1]
    assert_same(labelled, original.with_notes(notes))

    store.add_step(name, go_on(labelled), 1, "More")
    save_project(store.open(name)[1], tmp_path / "again.mixlda")
    again = open_project(tmp_path / "again.mixlda")
    assert again.labels[2] == "New" and not np.array_equal(again.word_counts, original.word_counts)
    np.testing.assert_array_equal(again.word_counts, go_on(original).word_counts)
    assert_same(store.open(name, 1)[1], labelled)
