"""The identities of a model's topics, which last through its stages, and the labels that belong to them.

A label is kept under its topic's id, once for the whole project. So Undo and Redo change the model and no label. A
merge or a split makes new topics, which show their parents' label until they are given one of their own.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from mixlda_core.gibbs.themes import Theme


@dataclass(frozen=True)
class TopicNote:
    """What the user has said about one topic."""

    label: str = ""
    note: str = ""
    hidden: bool = False

    @property
    def has_text(self) -> bool:
        """Whether there is a label or a note."""
        return bool(self.label or self.note)


#: The user's notes, by topic id.
Notes = Mapping[str, TopicNote]


@dataclass(frozen=True)
class Topic:
    """One topic of a model.

    Attributes:
        id: The same in every step of a project that has this topic, whatever its number there.
        hue: The place of its colour in the palette.
        theme: The seeded theme that it is, if it is one.
        kept_label: The default label that it had before revisions that left it alone; else "".
        parents: The ids of the topics that were merged into it, or of the one whose key words it kept in a split.
    """

    id: str
    hue: int
    theme: Theme | None = None
    kept_label: str = ""
    parents: tuple[str, ...] = ()


@dataclass(frozen=True)
class FormerTopic:
    """A topic that was merged or split, or that a fresh fit has no counterpart of.

    `ending` tells this end of the topic from any other, on another branch of the project's steps.
    """

    id: str
    ending: str
    key_words: tuple[str, ...]
    parents: tuple[str, ...] = ()


class WaitingLabel(NamedTuple):
    """The label and note of a former topic, which wait for the user to place or discard them."""

    label: str
    note: str
    topic: FormerTopic


@dataclass(frozen=True)
class Topics:
    """A model's `current` topics in their order, and the `former` ones, each after its parents."""

    current: tuple[Topic, ...]
    former: tuple[FormerTopic, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Topic | FormerTopic]:
        """All topics, each after its parents."""
        return {topic.id: topic for topic in self.former} | {topic.id: topic for topic in self.current}

    def shown_notes(self, notes: Notes) -> dict[str, TopicNote]:
        """Return the note that each topic shows: its own, or else the one that it inherits."""
        shown: dict[str, TopicNote] = {}
        for topic in self.by_id.values():
            if topic.id in notes:
                shown[topic.id] = notes[topic.id]
            elif topic.parents:
                inherited = shown[_leading_parent(topic.parents, shown)]
                is_hidden = all(shown[parent].hidden for parent in topic.parents)
                shown[topic.id] = TopicNote(inherited.label, inherited.note, is_hidden)
            else:
                shown[topic.id] = TopicNote()
        return shown

    def waiting_labels(self, notes: Notes, placed: Collection[str]) -> list[WaitingLabel]:
        """List the labels that no topic has inherited. `placed` has the endings that the user has dealt with."""
        shown = self.shown_notes(notes)
        inherited = {_leading_parent(topic.parents, shown) for topic in self.by_id.values() if topic.parents}
        return [
            WaitingLabel(shown[topic.id].label, shown[topic.id].note, topic)
            for topic in self.former
            if shown[topic.id].has_text and topic.id not in inherited and topic.ending not in placed
        ]

    def ancestors(self, ids: Iterable[str]) -> set[str]:
        """Return the ids of these topics' parents, of their parents, and so on."""
        wanted = set(ids)
        found: set[str] = set()
        for topic in reversed(self.by_id.values()):
            if topic.id in wanted or topic.id in found:
                found.update(topic.parents)
        return found


def _leading_parent(parents: tuple[str, ...], shown: Notes) -> str:
    """The parent whose note is inherited: the first with a label, or else with a note."""
    return max(parents, key=lambda parent: (bool(shown[parent].label), shown[parent].has_text))


def smaller_half_id(larger_half_id: str) -> str:
    """Return the id of a split topic's smaller half, which inherits no label and so has no parent."""
    return make_id(larger_half_id, "smaller half")


def make_id(*sources: object) -> str:
    """Derive an id from what a topic was made of, so that the same work gives the same ids."""
    digest = sha256()
    for source in sources:
        digest.update(source if isinstance(source, bytes) else ascii(source).encode())
    return digest.hexdigest()[:12]
