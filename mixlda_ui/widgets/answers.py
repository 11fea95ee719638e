"""Keep each answer with the question that it was asked, and warn when the question has changed."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mixlda_core.comparison.differences import listed
from mixlda_core.runs.run import Run
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.running import start_button

#: All that decides an answer besides its corpus or model, by plain name.
Asked = Mapping[str, object]


class Answered(NamedTuple):
    """The outcome of some work, with all that was asked of it."""

    asked: Asked
    outcome: Any


def current_outcome(answered: Answered, asked: Asked) -> Any:
    """Return the outcome, and draw a warning if it answers another question than the one now on the page."""
    if changed := [name for name, value in asked.items() if answered.asked.get(name) != value]:
        notice(f"This answer is old: you have since changed the {listed(changed)}. Run it again.", "warning")
    return answered.outcome


def answer_button(
    space: Workspace, name: str, label: str, work: Callable[[Run], Any], about: object, asked: Asked
) -> Any:
    """Draw a `start_button`, and return the work's outcome once there is one, with a warning if it is old."""
    run = start_button(space, name, label, lambda run: Answered(asked, work(run)), about)
    return current_outcome(run.outcome, asked) if run else None
