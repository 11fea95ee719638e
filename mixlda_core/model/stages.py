"""The stages that made a model, in order: its fit, and whatever was done to it afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Action(StrEnum):
    """What a stage did. The value of a revision is its flag in `mixlda revise`."""

    FIT = "fit"
    RESUME = "resume"
    MERGE = "merge"
    SPLIT = "split"
    REMOVE = "remove"
    PIN = "pin"
    CALL_BACK = "call-back"
    STOP = "stop"


#: How many topics each action is done to. The others are done to the whole model.
TOPICS_TAKEN = {Action.MERGE: 2, Action.SPLIT: 1, Action.REMOVE: 1, Action.PIN: 1}


@dataclass(frozen=True)
class Stage:
    """One thing that was done to a model.

    Attributes:
        sweeps: The Gibbs sweeps done in this stage, which are fewer than planned if it was stopped. 0 for a stream.
        topics: The topics that it was done to, counted from 0 as they were then.
        key_words: The key words that each of those topics had.
        words: The words that it was done to, as the user typed them.
    """

    action: Action
    sweeps: int = 0
    topics: tuple[int, ...] = ()
    key_words: tuple[tuple[str, ...], ...] = ()
    words: tuple[str, ...] = ()

    @property
    def is_revision(self) -> bool:
        """Whether it changed the model by hand, which a fresh fit would not repeat."""
        return self.action not in (Action.FIT, Action.RESUME)

    def describe(self) -> str:
        """Say what was done, in words that can follow "We"."""
        pairs = zip(self.topics, self.key_words, strict=True)
        topics = " and ".join(f"{topic + 1} ({', '.join(key_words[:3])})" for topic, key_words in pairs)
        words = ", ".join(self.words)
        return {
            Action.FIT: "fitted the model",
            Action.RESUME: f"sampled for {counted_sweeps(self.sweeps, 'more')}",
            Action.MERGE: f"merged topics {topics}",
            Action.SPLIT: f"split topic {topics}",
            Action.REMOVE: f"took “{words}” out of topic {topics}",
            Action.PIN: f"pinned “{words}” to topic {topics}",
            Action.CALL_BACK: f"called “{words}” back from the common words",
            Action.STOP: f"stopped “{words}”",
        }[self.action]


def counted_sweeps(number: int, kind: str) -> str:
    """Word a number of sweeps, as in "1 more sweep" or "150 Gibbs sweeps"."""
    return f"{number:,} {kind} sweep{'' if number == 1 else 's'}"


def sweeps_since_revision(stages: Sequence[Stage]) -> int:
    """Count the sweeps of the latest chain. A revision starts a new one, and more sweeps go on with it."""
    total = 0
    for stage in stages:
        total = total + stage.sweeps if stage.action is Action.RESUME else stage.sweeps
    return total
