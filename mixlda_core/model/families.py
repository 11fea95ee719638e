"""Families: topics that the user has named together, to read, chart and test as one without merging them.

A family belongs to its members' ids, so it follows them through merges, splits, Undo and fresh fits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mixlda_core.model.topics import Topics, smaller_half_id


@dataclass(frozen=True)
class Member:
    """A topic as it was when it joined a family. `origins` are the ids of the topics that it had been made from."""

    id: str
    label: str
    origins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Family:
    """A name for some topics."""

    name: str
    members: tuple[Member, ...]

    @classmethod
    def of(cls, name: str, topics: Topics, chosen: Sequence[int], labels: Sequence[str]) -> "Family":
        """Make a family of some of a model's topics, counted from 0. `labels` are those of all its topics."""
        sources = _sources(topics)
        ids = {topic: topics.current[topic].id for topic in sorted(chosen)}
        return cls(name, tuple(Member(ids[k], labels[k], tuple(sorted(_reached(ids[k], sources)))) for k in ids))

    def placed(self, topics: Topics) -> "PlacedFamily":
        """Find the topics of a model that stand for the members."""
        sources = _sources(topics)
        heirs: dict[str, list[str]] = {}
        for child, parents in sources.items():
            for parent in parents:
                heirs.setdefault(parent, []).append(child)
        numbers = {topic.id: number for number, topic in enumerate(topics.current)}
        own = {member.id for member in self.members}

        def is_wholly_own(topic_id: str) -> bool:
            return topic_id in own or (topic_id in sources and all(map(is_wholly_own, sources[topic_id])))

        found: set[int] = set()
        widened: set[int] = set()
        gone, partly_gone, undone = [], [], []
        for member in self.members:
            ends = [each for each in {member.id, *_reached(member.id, heirs)} if each not in heirs]
            living = [each for each in ends if each in numbers]
            widened.update(numbers[each] for each in living if not is_wholly_own(each))
            if not living and (living := [each for each in member.origins if each in numbers]):
                undone.append(member.label)
            elif not living:
                gone.append(member.label)
            elif len(living) < len(ends):
                partly_gone.append(member.label)
            found.update(numbers[each] for each in living)
        return PlacedFamily(
            self.name, tuple(sorted(found)), tuple(gone), tuple(partly_gone), tuple(undone), tuple(sorted(widened))
        )


@dataclass(frozen=True)
class PlacedFamily:
    """A family in one model.

    Attributes:
        topics: Those that stand for its members, counted from 0.
        gone, partly_gone: The labels of the members that have no counterpart, or of which one half has none.
        undone: The labels of the members whose merge or split is undone. What they were made from stands for them.
        widened: Its topics into which one from outside the family was merged.
    """

    name: str
    topics: tuple[int, ...]
    gone: tuple[str, ...] = ()
    partly_gone: tuple[str, ...] = ()
    undone: tuple[str, ...] = ()
    widened: tuple[int, ...] = ()

    @property
    def numbers(self) -> str:
        """Its topics as tables write them, such as "4+6+8"."""
        return "+".join(str(topic + 1) for topic in self.topics)

    @property
    def title(self) -> str:
        """Its name and topics, as every view shows it."""
        return f"{self.name} ({self.numbers or 'no topic'})"

    @property
    def changes(self) -> list[str]:
        """Sentences on how it differs from what was named; none if it does not."""
        return [
            *(f"Its topic “{label}” is gone from this model." for label in self.gone),
            *(f"Half of its topic “{label}” is gone from this model." for label in self.partly_gone),
            *(f"“{label}” was made in a later step, so what it was made from stands for it." for label in self.undone),
            *(f"Topic {topic + 1} has been merged with one from outside, and counts whole." for topic in self.widened),
        ]

    @property
    def notice(self) -> str:
        """Its `changes` under its name; empty if there are none."""
        return " ".join([f"The family “{self.name}” has changed.", *self.changes]) if self.changes else ""


def _sources(topics: Topics) -> dict[str, tuple[str, ...]]:
    """By id, what each merged topic, and each half of a split one, was made from."""
    sources = {topic.id: topic.parents for topic in topics.by_id.values() if topic.parents}
    return sources | {smaller_half_id(larger): parents for larger, parents in sources.items() if len(parents) == 1}


def _reached(start: str, links: Mapping[str, Sequence[str]]) -> set[str]:
    """The ids that one or more links lead to."""
    reached: set[str] = set()
    waiting = [start]
    while waiting:
        new = set(links.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached
