"""What the user has done to a model since it was fitted."""

from dataclasses import dataclass
from typing import NamedTuple

#: Each kind of revision, and how many topics it is done to.
ACTIONS = {"merge": 2, "split": 1, "remove": 1, "pin": 1, "call-back": 0}


class Revision(NamedTuple):
    """One step.

    Attributes:
        action: One of `ACTIONS`.
        topics: The topics that it was done to, counted from 0 as they were then.
        word: The word that it was done to, if any.
        about: The key words of each of those topics, parted by spaces.
        sweeps_before: The sweeps of the run that it went on from.
    """

    action: str
    topics: tuple[int, ...]
    word: str
    about: tuple[str, ...]
    sweeps_before: int


@dataclass(frozen=True)
class Steering:
    """What its settings no longer say of a model. All but the last is empty until the first revision.

    Attributes:
        first_topics: The number of topics that was fitted.
        first_themes: The seeded themes that it was fitted with.
        seeds: For each topic, the seeded theme that it is, as "Label: word, word", or "".
        labels: For each topic that no revision has touched, the default label that it keeps; else "".
        hues: For each topic, the place of its colour in the palette.
        consensus_sweeps: The sweeps of each run of its consensus, if it had one.
    """

    revisions: tuple[Revision, ...] = ()
    first_topics: int = 0
    first_themes: tuple[str, ...] = ()
    seeds: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    hues: tuple[int, ...] = ()
    consensus_sweeps: int = 0

    def stage_sweeps(self, last: int) -> list[int]:
        """The sweeps of the fit, and then those after each revision, given those since the last."""
        return [*(revision.sweeps_before for revision in self.revisions), last]

    def __post_init__(self) -> None:
        object.__setattr__(self, "revisions", tuple(Revision(*each) for each in self.revisions))
