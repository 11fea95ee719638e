"""Check in the background whether the current model's topics hold, and save the verdicts with its step."""

import math
from contextlib import suppress
from dataclasses import replace

from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.model.checks import TopicChecks
from mixlda_core.runs.queue import Queue
from mixlda_core.runs.run import Run
from mixlda_core.support.errors import InputError
from mixlda_core.support.threads import core_count
from mixlda_ui.state.workspace import CHECKING, Model, Workspace

#: Checks wait in a line of their own, so that no fit waits for one. They go one after another, so that a class which
#: shares a fit also shares its check.
_QUEUE = Queue(1, turn_seconds=math.inf)


def _save(space: Workspace, model: Model, checks: TopicChecks) -> None:
    """A project on a full or read-only disk is checked again when it is next opened."""
    with suppress(InputError):
        if model.key:
            space.store.change(model.key, lambda saved: saved.with_step(replace(saved.step(model.step), checks=checks)))


def check_topics(space: Workspace, model: Model) -> None:
    """Start the checks of a model, unless it has them. They are dropped if another model takes its place."""
    if model.result.checks:
        return
    # One core is left for the pages.
    jobs = space.jobs or max(core_count() - 1, 1)

    def work(run: Run) -> None:
        checks = run_checks(model.result, run.progress, jobs=jobs)
        with space.changed_by(run):
            model.result = model.result.with_checks(checks)
            _save(space, model, checks)

    space.start(CHECKING, work, model, queue=_QUEUE)
