"""Draw the progress of work in the background, and its controls."""

from bisect import bisect
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mixlda_core.runs.run import Run
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import view

#: Steps a second.
_PACES = {"1 a second": 1, "5 a second": 5, "25 a second": 25, "Full speed": None}
#: Work that ends within this many seconds shows no progress bar.
_BLINK = 0.3


def live(space: Workspace, name: str, draw: Callable[[Run | None], None]) -> None:
    """Draw a part of the page again and again while the run moves, and the whole page when that changes."""
    run = space.run(name)

    def phase() -> tuple[object, ...]:
        now = space.run(name)
        return (now, now.moving, now.active) if now else ()

    began = phase()
    is_moving = run and began[1]
    seconds = 2 if space.in_class else 0.5

    @st.fragment(run_every=seconds if is_moving else None)
    def part() -> None:
        if phase() != began:
            st.rerun()
        draw(run)

    part()


def progress_bar(run: Run) -> None:
    """Draw a run's progress, with what it is doing or its place in the queue."""
    st.progress(float(run.share))
    if run.place:
        remark(f"Waiting for a turn: number {run.place} in the queue.")
    else:
        remark(run.phrase if run.moving else f"Paused. {run.phrase}")


def finished(space: Workspace, name: str) -> Run | None:
    """Show a run's progress, with a way to cancel it, or its error. Return it once it has an outcome."""
    run = space.run(name)
    if run and run.active:

        def draw(_: Run | None) -> None:
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(gap=None):
                    progress_bar(run)
                st.button("Stop" if run.stepper else "Cancel", key=f"cancel-{name}", on_click=run.stop)

        live(space, name, draw)
    elif run and run.error:
        notice(run.error, "error")
    return run if run and not run.active and run.outcome is not None else None


def give_a_moment(space: Workspace, name: str) -> None:
    """Wait briefly for a run that was just started or controlled, so that quick work ends before the page is drawn."""
    if run := space.run(name):
        run.settle(_BLINK)


def start_button(space: Workspace, name: str, label: str, work: Callable[[Run], Any], about: object) -> Run | None:
    """Draw a button that starts work, and then its progress. Return the run once it has an outcome."""
    run = space.run(name)
    if st.button(label, key=f"start-{name}", disabled=bool(run and run.active), type="primary"):
        space.start(name, work, about)
        give_a_moment(space, name)
        st.rerun()
    return finished(space, name)


def chosen_pace() -> int | None:
    """Return the steps a second that the user has chosen, or None for full speed."""
    return _PACES[view().get("pace", "Full speed")]


def _pace_control(run: Run | None) -> None:
    def change(title: str) -> None:
        view()["pace"] = title
        if run:
            run.set_pace(_PACES[title])

    title = next(title for title, pace in _PACES.items() if pace == (run.pace if run else chosen_pace()))
    reason = "Slow it down to watch it, or to show a class."
    st.selectbox("Pace", list(_PACES), help=reason, width=150, filter_mode=None, **bound("pace", title, change))


def controls(space: Workspace, name: str, start: Callable[..., None], labels: tuple[str, str]) -> None:
    """Draw a run's controls: start, pause, step, continue, stop, cancel and pace.

    `start` takes a `Run`'s keywords. `labels` name the buttons that start and step.
    """
    run = space.run(name)
    run = run if run and run.active else None

    def button(label: str, icon: str, action: Callable[[], None], **more: Any) -> None:
        def click() -> None:
            action()
            give_a_moment(space, name)

        st.button(label, icon=f":material/{icon}:", on_click=click, **more)

    def step() -> None:
        if not run:
            start(paused=True, pace=chosen_pace())
        if stepped := space.run(name):
            stepped.step()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        main = {"key": f"{name}-go", "type": "primary"}
        if not run:
            button(labels[0], "play_arrow", lambda: start(pace=chosen_pace()), **main)
        elif run.paused:
            button("Continue", "play_arrow", run.resume, **main)
        else:
            button("Pause", "pause", run.pause, **main)
        button(labels[1], "skip_next", step, key=f"{name}-step")
        can_keep = run and not run.whole
        button("Stop and keep", "stop", lambda: run.stop() if run else None, key=f"{name}-stop", disabled=not can_keep)
        if run:
            button("Cancel", "close", run.cancel, key=f"{name}-cancel")
        _pace_control(run)
        if run:
            with st.container(gap=None):
                progress_bar(run)
    ended = space.run(name)
    if ended and ended.error:
        notice(ended.error, "error")


def replay(steps: Sequence[int], label: str) -> int:
    """Draw a slider over recorded steps, and return the chosen place among them."""
    if len(steps) < 2:
        return len(steps) - 1
    chosen = st.slider(label, steps[0], steps[-1], steps[-1], key=f"replay-{steps[-1]}")
    return bisect(steps, chosen) - 1
