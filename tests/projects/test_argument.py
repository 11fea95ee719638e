"""What is added after the fit belongs to the project, not to one of its models."""

import json
from dataclasses import replace

import pytest

from mixlda_core import InputError, open_project, result_table, resume, save_project
from mixlda_core.analysis.subsets import project_units
from mixlda_core.argument import Amendments, Argument, Bins, KeptFigure, Quotation
from mixlda_core.projects import arguments
from mixlda_core.projects.cover import Cover, parse_cover
from mixlda_core.projects.store import ProjectStore
from mixlda_core.runs.queue import Queue
from mixlda_ui.state import models
from mixlda_ui.state.workspace import Model, Workspace


@pytest.fixture
def argument(town):
    first = town.corpus.documents[0].id
    amendments = Amendments({"hand": {first: "A"}}, {first: "1848-12"}, (Bins("period", "", (1850.0,)),))
    figure = KeptFigure("differences", "A caption.", "<svg/>", "a,b\n1,2\n")
    return Argument("hand", amendments, (Quotation(first, 4, "river"),), (figure,))


def test_it_is_saved_exported_and_resumed_and_the_fitted_corpus_stays_as_read(town, argument, tmp_path):
    save_project(town.with_argument(argument), tmp_path / "a.mixlda")
    opened = resume(open_project(tmp_path / "a.mixlda"), 1)
    assert opened.argument == argument and opened.corpus.documents == town.corpus.documents
    row = result_table(opened, "document_topics").iloc[0]
    assert (row["hand"], row["period"], row["iso_date"]) == ("A", "before 1850", "1848-12")
    assert "hand" not in result_table(opened.with_argument(Argument()), "document_topics")


def test_it_outlasts_a_rerun_and_a_return_to_an_earlier_step(town, argument, tmp_path):
    space = Workspace(Queue(1), ProjectStore(tmp_path / "projects"))
    space.adopt_model(first := Model(town, "Town"))
    space.save(first)
    space.argue(Model(town, "Town", first.key), lambda _: argument)
    space.start("rerun", lambda run: models.keep(space, run, replace(town))).settle(60)
    assert space.model.step == 2 and space.model.result.argument == argument
    space.argue(space.model, lambda old: replace(old, unit=""))
    assert space.store.open(first.key, 1)[1].argument == replace(argument, unit="")
    by_theme = replace(town, corpus=replace(town.corpus, options=replace(town.corpus.options, unit="theme")))
    space.start("rerun", lambda run: models.keep(space, run, by_theme)).settle(60)
    assert project_units(space.model.result).column == project_units(space.store.open(first.key)[1]).column == "theme"


def test_more_than_a_project_can_open_again_is_refused(town, argument, tmp_path, monkeypatch):
    space, model = Workspace(Queue(1), ProjectStore(tmp_path / "projects")), Model(town, "Town")
    space.save(model)
    monkeypatch.setattr(arguments, "MOST_MEGABYTES", 0)
    with pytest.raises(InputError, match="Remove a column"):
        space.argue(model, lambda _: argument)
    assert model.key and model.result.argument == space.store.cover(model.key).argument == Argument()


@pytest.mark.parametrize(
    "old, new", [('"1848-12"', '"soon"'), ("1850.0", "NaN"), ('"<svg/>"', "3"), ('"start": 4', '"start": 0.5')]
)
def test_a_damaged_one_is_refused(town, argument, old, new):
    written = Cover.of(town.with_argument(argument)).to_json()
    assert parse_cover(json.loads(written)).argument == argument
    with pytest.raises(ValueError):
        parse_cover(json.loads(written.replace(old, new)))
