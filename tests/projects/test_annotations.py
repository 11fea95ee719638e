"""What is added after the fit belongs to the project, not to one of its models."""

import json
from dataclasses import replace

import pytest

from mixlda_core import InputError, open_project, result_table, resume, save_project
from mixlda_core.analysis.groups.subsets import project_units
from mixlda_core.model.annotations import Annotations, KeptFigure, Quotation
from mixlda_core.model.metadata_edits import Bins, Edit, MetadataEdits
from mixlda_core.projects import manifest
from mixlda_core.projects.manifest import Manifest, parse_manifest
from mixlda_core.projects.store import ProjectStore
from mixlda_core.runs.queue import Queue
from mixlda_ui.state import models
from mixlda_ui.state.workspace import Model, Workspace
from tests.support import with_fitted


@pytest.fixture
def annotations(town):
    first = town.corpus.documents[0].id
    edits = MetadataEdits((Edit("All.", {"hand": {first: "A"}}, {first: "1848-12"}, Bins("period", "", (1850.0,))),))
    figure = KeptFigure("differences", "A caption.", "<svg/>", "a,b\n1,2\n")
    return Annotations("Town", unit="hand", edits=edits, quotations=(Quotation(first, 4, "river"),), figures=(figure,))


def test_it_is_saved_exported_and_resumed_and_the_fitted_corpus_stays_as_read(town, annotations, tmp_path):
    save_project(town.with_annotations(annotations), tmp_path / "a.mixlda")
    opened = resume(open_project(tmp_path / "a.mixlda"), 1)
    assert opened.annotations == annotations and opened.fitted.corpus.documents == town.corpus.documents
    row = result_table(opened, "document_topics").iloc[0]
    assert (row["hand"], row["period"], row["iso_date"]) == ("A", "before 1850", "1848-12")
    assert "hand" not in result_table(opened.with_annotations(Annotations()), "document_topics")


def test_it_outlasts_a_rerun_and_a_return_to_an_earlier_step(town, annotations, tmp_path):
    space = Workspace(Queue(1), ProjectStore(tmp_path / "projects"))
    space.adopt_model(first := Model(town))
    space.save(first)
    space.annotate(Model(town, first.key), lambda _: annotations)
    space.start("rerun", lambda run: models.keep_fresh_fit(space, run, replace(town))).settle(60)
    assert space.model.step == 2 and space.model.result.annotations == annotations
    space.annotate(space.model, lambda old: replace(old, unit=""))
    assert space.store.open(first.key, 1)[1].annotations == replace(annotations, unit="")
    by_theme = with_fitted(town, corpus=replace(town.corpus, options=replace(town.corpus.options, unit="theme")))
    space.start("rerun", lambda run: models.keep_fresh_fit(space, run, by_theme)).settle(60)
    assert project_units(space.model.result).column == project_units(space.store.open(first.key)[1]).column == "theme"


def test_more_than_a_project_can_open_again_is_refused(town, annotations, tmp_path, monkeypatch):
    space, model = Workspace(Queue(1), ProjectStore(tmp_path / "projects")), Model(town)
    space.save(model)
    monkeypatch.setattr(manifest, "MOST_ANNOTATION_MEGABYTES", 0)
    with pytest.raises(InputError, match="Remove a column"):
        space.annotate(model, lambda _: annotations)
    assert model.key and model.result.annotations == space.store.manifest(model.key).annotations == town.annotations


@pytest.mark.parametrize(
    "old, new", [('"1848-12"', '"soon"'), ("1850.0", "NaN"), ('"<svg/>"', "3"), ('"start": 4', '"start": 0.5')]
)
def test_a_damaged_one_is_refused(town, annotations, old, new):
    written = Manifest.of(town.with_annotations(annotations)).to_json()
    assert parse_manifest(json.loads(written)).annotations == annotations
    with pytest.raises(ValueError):
        parse_manifest(json.loads(written.replace(old, new)))
