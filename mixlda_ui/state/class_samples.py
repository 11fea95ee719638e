"""The samples that are dealt to a whole classroom. Students' answers are saved in the dealer's project, as readers."""

import threading
import time
from collections.abc import Callable
from itertools import count
from weakref import WeakKeyDictionary

from mixlda_core.model.blind_samples import BlindSample
from mixlda_ui.state import caps
from mixlda_ui.state.workspace import Model, Workspace


class OpenSample:
    """One sample of a project, as it is now, and the means to change it."""

    def __init__(self, owner: Workspace, model: Model, sample_id: tuple[str, str]) -> None:
        self.owner = owner
        self.model = model
        self.id = sample_id

    @property
    def sample(self) -> BlindSample | None:
        """The sample, or None if it has been deleted."""
        return next((each for each in self.model.result.annotations.blind_samples if each.id == self.id), None)

    def change(self, change: Callable[[BlindSample], BlindSample | None]) -> None:
        """Change the sample as it is saved, so that readers who answer at once keep each other's codes."""
        self.owner.annotate(self.model, lambda annotations: annotations.with_sample_changed(self.id, change))


class ClassSamples:
    """At most one sample from each visitor, which every other visitor may read."""

    def __init__(self) -> None:
        self._dealt: dict[Workspace, OpenSample] = {}
        self._names: WeakKeyDictionary[Workspace, str] = WeakKeyDictionary()
        self._numbers = count(1)
        self._lock = threading.Lock()

    def deal(self, opened: OpenSample) -> None:
        """Offer a sample to the class, in place of any that its owner dealt before."""
        with self._lock:
            self._dealt[opened.owner] = opened

    def withdraw(self, owner: Workspace) -> None:
        """Stop offering a visitor's sample. The answers so far stay in their project."""
        with self._lock:
            self._dealt.pop(owner, None)

    def offered(self) -> list[OpenSample]:
        """List the samples in the order of their dealing, and forget those whose owners have left."""
        with self._lock:
            earliest = time.monotonic() - caps.IDLE_SECONDS
            self._dealt = {
                owner: each for owner, each in self._dealt.items() if owner.last_seen > earliest and each.sample
            }
            return list(self._dealt.values())

    def is_dealt(self, opened: OpenSample) -> bool:
        """Tell whether a sample is on offer."""
        return any(each.owner is opened.owner and each.id == opened.id for each in self.offered())

    def reader_name(self, student: Workspace) -> str:
        """Return the name under which a visitor's answers are saved. It says nothing of who they are."""
        with self._lock:
            if student not in self._names:
                self._names[student] = f"Student {next(self._numbers)}"
            return self._names[student]


class_samples = ClassSamples()
