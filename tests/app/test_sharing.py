"""A class shares the fitting of like requests, and nothing else."""

import threading
from dataclasses import replace

import pytest

from mixlda_core import Settings
from mixlda_ui.state import jobs
from mixlda_ui.state.room import Room
from mixlda_ui.state.workspace import TRAINING

QUICK = Settings(topics=4, sweeps=10, dimensions=4)


@pytest.fixture
def students(town):
    room = Room()
    room.open_to_class()
    room.common_corpus = replace(town.corpus)
    spaces = [room.workspace(name) for name in "abc"]
    for space in spaces:
        space.settings = QUICK
    yield spaces
    room.close()


@pytest.fixture
def fits(monkeypatch):
    """Counts the fits, which wait at their start until `go` is set."""
    start = jobs.start_fit

    def counted(*arguments, **more):
        counted.count += 1
        counted.began.set()
        counted.go.wait(60)
        return start(*arguments, **more)

    counted.count, counted.began, counted.go = 0, threading.Event(), threading.Event()
    monkeypatch.setattr(jobs, "start_fit", counted)
    return counted


def find(fits, spaces, meanwhile=lambda: None):
    for space in spaces:
        jobs.find_topics(space, space.corpus)
        assert fits.began.wait(60)
    meanwhile()
    fits.go.set()
    assert all(space.run(TRAINING).settle(60) for space in spaces)


def test_like_requests_share_a_fit_but_no_labels_or_steps(students, fits):
    first, second, late = students
    find(fits, [first, second])
    counts = second.model.result.fitted.word_counts.copy()
    first.change_note(first.model, 0, label="mine")
    jobs.train_more(first, first.model, 5)
    assert first.run(TRAINING).settle(60) and first.model.step == 2 and "mine" in first.model.result.labels
    find(fits, [late])
    assert fits.count == 1
    for other in (second, late):
        other.refresh(other.model)
        assert "mine" not in other.model.result.labels and (other.model.result.fitted.word_counts == counts).all()
        assert len(other.store.manifest(other.model.key).steps) == 1


def test_other_settings_and_own_texts_are_fitted_apart(students, fits):
    students[1].settings = replace(QUICK, seed=1)
    students[2].adopt_corpus(replace(students[2].corpus))
    find(fits, students)
    find(fits, students[2:])
    assert fits.count == 4


@pytest.mark.parametrize("action", ["pause", "stop", "cancel"])
def test_the_first_student_cannot_hold_up_or_cut_short_the_others(students, fits, action):
    find(fits, students, lambda: getattr(students[0].run(TRAINING), action)())
    assert [space.model.result.fitted.trace[-1].sweep for space in students[1:]] == [10, 10] and fits.count == 2
