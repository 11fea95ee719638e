"""A handle on work in a background thread: watch it, pause it, step it, pace it, stop it or cancel it."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, Protocol

from mixlda_core.runs.queue import Queue
from mixlda_core.support.errors import InputError


class Stepper(Protocol):
    """Work that advances one step at a time: a sampler, a stream or a set of samplers."""

    @property
    def steps_done(self) -> int:
        """The sweeps or batches finished so far."""

    @property
    def steps_planned(self) -> int:
        """The count of steps at which the work is complete."""

    def step(self) -> None:
        """Do one sweep or batch."""


class Cancelled(BaseException):
    """Unwinds a stopped run. It is no `Exception`, so that code which survives failures lets it pass."""


class Run:
    """Calls `work(run)` in a thread. The work reports through `progress`, and steps through `drive`.

    Attributes:
        outcome: What the work returned.
        error: Why it failed, in a plain sentence, or "".
        stepper: What is being driven, once it is set up.
        pace: Steps a second, or None for full speed.
        whole: Whether only the finished work is of use, so that stopping it cancels it.
        cancelled: Whether the work must leave no trace.
    """

    def __init__(
        self,
        work: Callable[["Run"], Any],
        queue: Queue,
        *,
        paused: bool = False,
        pace: float | None = None,
        whole: bool = False,
    ) -> None:
        self.outcome: Any = None
        self.stepper: Any = None
        self.error = ""
        self.share = 0.0
        self.phrase = "Starting"
        self.paused = paused
        self.pace = pace
        self.stopped = False
        self._queue = queue
        self._single_steps = 0
        self._turn_began = 0.0
        self._is_waiting = False
        self.whole = whole
        self.cancelled = False
        self._thread = threading.Thread(target=self._run_work, args=(work,), daemon=True)
        self._thread.start()

    @property
    def active(self) -> bool:
        """Whether the work's thread is still alive, even if it is paused or waiting."""
        return self._thread.is_alive()

    @property
    def moving(self) -> bool:
        """Whether anything will change without the user's doing."""
        is_held = self._is_waiting and self.paused and not self.stopped and not self._single_steps
        return self.active and not is_held

    @property
    def place(self) -> int:
        """Its place among the runs that wait for a turn; 0 if it does not."""
        return self._queue.place(self)

    def settle(self, seconds: float) -> bool:
        """Wait at most so long for the run to end or to come to a pause, and say whether it has."""
        deadline = time.monotonic() + seconds
        while self.moving and time.monotonic() < deadline:
            self._thread.join(0.02)
        return not self.moving

    def pause(self) -> None:
        """Hold the run before its next step."""
        self._control(paused=True)

    def resume(self) -> None:
        """Let a paused run go on."""
        self._control(paused=False)

    def step(self) -> None:
        """Do one step, and pause."""
        with self._queue.changed:
            self._control(paused=True, _single_steps=self._single_steps + 1)

    def stop(self) -> None:
        """End after this step, keeping the steps done. Work that has done none is cancelled."""
        self._control(stopped=True, cancelled=self.cancelled or self.whole)

    def cancel(self) -> None:
        """End as soon as possible, keeping nothing."""
        self._control(stopped=True, cancelled=True)

    def end_if_cancelled(self) -> None:
        """Raise `Cancelled` if the run has been cancelled."""
        if self.cancelled:
            raise Cancelled

    def set_pace(self, pace: float | None) -> None:
        """Limit the run to so many steps a second; None is full speed."""
        self._control(pace=pace)

    def _control(self, **changes: object) -> None:
        with self._queue.changed:
            vars(self).update(changes)
            self._queue.changed.notify_all()

    def progress(self, share: float, phrase: str) -> None:
        """Record the work's progress. Here it is also cancelled, or waits while others have their turn."""
        self.share = min(max(share, 0), 1)
        self.phrase = phrase
        if threading.current_thread() is self._thread:
            self._take_turn()
        if self.stopped:
            raise Cancelled

    def follow(self, other: "Run", goes_on: Callable[[], bool]) -> None:
        """Show another run's progress as long as `goes_on`, holding no place in the queue."""
        with self._queue.changed:
            self._end_turn()
            while goes_on() and not self.stopped:
                self.share = other.share
                self.phrase = other.phrase
                self._queue.changed.wait(0.2)
        self.progress(self.share, self.phrase)

    def drive(self, stepper: Stepper, unit: str) -> None:
        """Step until the plan is done or the run is stopped.

        A run that is paused or paced holds no place in the queue between its steps.
        """
        first = stepper.steps_done
        last_step = -float("inf")
        self.stepper = stepper
        while stepper.steps_done < stepper.steps_planned:
            self.share = stepper.steps_done / stepper.steps_planned
            self.phrase = f"{unit} {stepper.steps_done:,} of {stepper.steps_planned:,}"
            self._wait_for_next_step(last_step)
            self._take_turn()
            if self.stopped:
                break
            last_step = time.monotonic()
            stepper.step()
            with self._queue.changed:
                self._single_steps = max(self._single_steps - 1, 0)
        if self.cancelled or (stepper.steps_done == first and self.stopped):
            raise Cancelled
        self.phrase = "Saving"

    def _wait_for_next_step(self, last_step: float) -> None:
        with self._queue.changed:
            while not self.stopped and not self._single_steps:
                delay = (last_step + 1 / self.pace - time.monotonic()) if self.pace else 0
                if not self.paused and delay <= 0:
                    break
                self._end_turn()
                self._is_waiting = True
                self._queue.changed.wait(None if self.paused else delay)
            self._is_waiting = False

    def _take_turn(self) -> None:
        if self._queue.is_crowded and time.monotonic() - self._turn_began > self._queue.turn_seconds:
            self._end_turn()
        if not self._turn_began:
            self._queue.enter(self, lambda: self.stopped)
            self._turn_began = time.monotonic()

    def _end_turn(self) -> None:
        if self._turn_began:
            self._queue.leave(self)
            self._turn_began = 0.0

    def _run_work(self, work: Callable[["Run"], Any]) -> None:
        try:
            self.progress(0, self.phrase)
            outcome = work(self)
            self.outcome = None if self.cancelled else outcome
        except Cancelled:
            pass
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "There is not enough memory. Try fewer topics, fewer texts or a higher minimum count."
        except Exception as error:
            logging.getLogger("mixlda").exception("A run failed")
            self.error = (
                f"The run failed ({type(error).__name__}). Your corpus and finished runs are safe. "
                "The details are in the window that started MixLDA."
            )
        finally:
            self.stepper = None
            self._queue.leave(self)
