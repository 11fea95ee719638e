"""The checks of topics, on the pages and at the command line."""

import threading

import pandas as pd

from mixlda_core import check_topics, open_project, save_project
from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.figures.cards import topic_cards
from mixlda_core.model.stages import Action
from mixlda_core.runs.queue import Queue
from mixlda_core.support.errors import InputError
from mixlda_ui.state import caps, checking, jobs, models
from mixlda_ui.state.workspace import CHECKING, Model, Workspace
from tests.app.screens import window_on


def test_every_step_is_checked_and_keeps_its_verdicts(town):
    window = window_on(town).open("topics")
    space = window.space
    assert "All 4 topics hold" in window.text
    assert topic_cards(space.model.result).count(">holds<") == 4 and 'class="verdict' not in topic_cards(town)
    assert "This topic holds. In models of half" in window.open("topics", **{"topics tab": "One topic"}).text
    jobs.revise(space, space.model, Action.MERGE, (0, 1), ())
    window.draw().draw()
    manifest = space.store.manifest(space.model.key)
    assert [len(step.checks.topics) for step in manifest.steps] == [4, 3]
    models.undo(space, space.model)
    assert space.model.result.checks == manifest.step(1).checks and not space.run(CHECKING)


def test_topics_and_labels_do_not_wait_for_the_check_and_no_cap_counts_it(town, monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr(checking, "run_checks", lambda result, *_, **__: may_end.wait(60) and run_checks(result))
    space = Workspace(Queue(1), None)
    space.save(model := Model(town))
    models.open_model(space, model)
    space.change_note(model, 0, label="Meanwhile")
    runs = [space.start(str(number), lambda _: may_end.wait(60)) for number in range(caps.RUNS_AT_ONCE)]
    assert space.run(CHECKING).active and not model.result.checks
    may_end.set()
    assert all(run.settle(60) and not run.error for run in (*runs, space.run(CHECKING)))
    assert model.result.checks and space.store.open(model.key)[1].labels[0] == model.result.labels[0] == "Meanwhile"
    space.close()


def test_a_failed_check_is_said_and_can_be_repeated(town, monkeypatch):
    def fail(*_, **__):
        raise InputError("No room.")

    with monkeypatch.context() as patch:
        patch.setattr(checking, "run_checks", fail)
        window = window_on(town).open("topics")
    assert "The topics are not checked. No room." in window.text
    assert "All 4 topics hold" in window.click("Check them").text


def test_the_command_and_the_api_agree(mixlda, town, tmp_path):
    save_project(town, "town.mixlda")
    assert mixlda("check", "town.mixlda", "--out", "out") == (0, "")
    table = pd.read_csv("out/topic_checks.csv")
    columns = ["topic", "label", "verdict", "evidence"]
    assert table[columns].to_dict() == check_topics(town)[columns].to_dict()
    assert "All 4 topics hold" in mixlda.printed
    assert mixlda("check", "missing.mixlda", "--out", "out")[0] == 2


def test_an_export_with_checks_carries_them(mixlda, town, tmp_path):
    save_project(town, "town.mixlda")
    assert mixlda("revise", "town.mixlda", "--label", "1: A", "--out", "out", "--export", "checks") == (0, "")
    assert open_project("out/project.mixlda").checks.holding == 4
    assert "4 of 4 held" in (tmp_path / "out" / "methods.txt").read_text(encoding="utf-8")
    assert "--export checks" in (tmp_path / "out" / "commands.txt").read_text(encoding="utf-8")
    assert set(pd.read_csv("out/topics.csv")["verdict"]) == set(pd.read_csv("out/topic_checks.csv")["verdict"])
