"""The queue in which runs take turns on the processor, first come, first served."""

import threading
from collections.abc import Callable


class Queue:
    """A line of runs that wait for the processor.

    At most `slots` runs work at once. One that has worked for `turn_seconds` makes way if others wait.
    """

    def __init__(self, slots: int, turn_seconds: float = 5.0) -> None:
        self.slots = slots
        self.turn_seconds = turn_seconds
        #: Guards the queue and its runs' controls, and is notified whenever either changes.
        self.changed = threading.Condition()
        self._line: list[object] = []

    def enter(self, run: object, gives_up: Callable[[], bool]) -> None:
        """Wait until it is this run's turn, or until it gives up."""
        with self.changed:
            if run not in self._line:
                self._line.append(run)
            self.changed.wait_for(lambda: not self.place(run) or gives_up())

    def leave(self, run: object) -> None:
        """Give up a run's turn or its place in the line, and wake those that wait."""
        with self.changed:
            if run in self._line:
                self._line.remove(run)
                self.changed.notify_all()

    def place(self, run: object) -> int:
        """Return 1 for the next to get a turn, 2 for the one after; 0 for a run that is not waiting."""
        with self.changed:
            return max(self._line.index(run) - self.slots + 1, 0) if run in self._line else 0

    @property
    def is_crowded(self) -> bool:
        """Whether any run is waiting for a turn."""
        return len(self._line) > self.slots
