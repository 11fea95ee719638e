"""project.json: what a list of projects shows, and all that can change without sampling."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from typing import Any

from mixlda_core.corpus import Corpus
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.result import LooseNote, Result, TopicNote
from mixlda_core.projects.annotations import parse_annotations
from mixlda_core.projects.schema import FORMAT
from mixlda_core.projects.validation import require, require_texts
from mixlda_core.support.errors import InputError

FIRST_CHANGE = "First fit"
_PLACES = ("current", "furthest", "steps_made")


@dataclass(frozen=True)
class Step:
    """One model of a project.

    Attributes:
        number: From 1, in the order of making.
        parent: The step that it was made from, or 0.
        change: What was done to the parent.
        members: The members of the zip that hold the model.
    """

    number: int
    parent: int
    change: str
    description: str
    notes: tuple[TopicNote, ...]
    loose_notes: tuple[LooseNote, ...] = ()
    members: tuple[str, ...] = ()

    @classmethod
    def of(cls, result: Result, number: int = 1, parent: int = 0, change: str = FIRST_CHANGE) -> "Step":
        settings, corpus = result.settings, result.corpus
        sweeps = f", {settings.sweeps:,} sweeps" if result.gibbs else ""
        description = (
            f"{settings.title}, {result.topic_count} topics{sweeps}, seed {settings.seed}; "
            f"{len(corpus.documents):,} documents, {corpus.token_count:,} tokens"
        )
        return cls(number, parent, change, description, result.all_notes, result.loose_notes)

    def with_note(self, topic: int, **changes: Any) -> "Step":
        notes = (replace(note, **changes) if place == topic else note for place, note in enumerate(self.notes))
        return replace(self, notes=tuple(notes))

    def with_placed(self, loose: LooseNote, topic: int | None) -> "Step":
        """Give a loose label and note to a topic, beside any that it has; with no topic, discard them."""
        rest = replace(self, loose_notes=tuple(each for each in self.loose_notes if each != loose))
        if topic is None or loose not in self.loose_notes:
            return rest
        own = self.notes[topic]
        label, note = filter(None, (own.label, loose.label)), filter(None, (own.note, loose.note))
        return rest.with_note(topic, label=" / ".join(label), note="\n\n".join(note))


@dataclass(frozen=True)
class Manifest:
    """A project's name and steps.

    Attributes:
        corpus_key: The same for the same documents; that of the latest step.
        current: The step that opens.
        furthest: The step that Redo leads towards.
        steps_made: The highest number so far, deleted steps included.
    """

    name: str
    corpus_key: str
    steps: tuple[Step, ...]
    current: int = 1
    furthest: int = 1
    steps_made: int = 1
    format: int = FORMAT
    annotations: Annotations = field(default_factory=Annotations)

    @classmethod
    def of(cls, result: Result, name: str = "") -> "Manifest":
        name = name or result.corpus.collection.name
        return cls(name, corpus_key(result.corpus), (Step.of(result),), annotations=result.annotations)

    def step(self, number: int = 0) -> Step:
        """By default the current one."""
        for step in self.steps:
            if step.number == (number or self.current):
                return step
        raise InputError("That step of the project has been deleted.")

    def with_step(self, step: Step) -> "Manifest":
        """With a step added, or in the place of the one with its number."""
        steps = {each.number: each for each in (*self.steps, step)}
        return replace(self, steps=tuple(steps.values()))

    @property
    def has_work(self) -> bool:
        """Whether the user has added anything that fitting again would not give."""
        has_notes = any(step.loose_notes or set(step.notes) - {TopicNote()} for step in self.steps)
        return len(self.steps) > 1 or has_notes or self.annotations != Annotations()

    def to_json(self) -> str:
        return json.dumps({"format": self.format} | asdict(self), indent=1)


def corpus_key(corpus: Corpus) -> str:
    outline = [(document.id, *map(len, document.texts)) for document in corpus.documents]
    return sha256(json.dumps(outline).encode()).hexdigest()[:16]


def parse_manifest(data: Mapping[str, Any]) -> Manifest:
    if data["format"] > FORMAT:
        raise InputError(f"It was saved by a newer MixLDA (format {data['format']:d}). Update MixLDA to open it.")
    if data["format"] == 1:
        only = {"number": 1, "parent": 0, "change": FIRST_CHANGE, "loose_notes": (), "members": ("model.npz",)}
        data = {**data, "steps": [{**data, **only}], **dict.fromkeys(_PLACES, 1)}
    places: dict[str, Any] = {name: int(data[name]) for name in (*_PLACES, "format")}
    manifest = Manifest(data["name"], data["corpus_key"], tuple(map(_step, data["steps"])), **places)
    require_texts([manifest.name, manifest.corpus_key])
    numbers = [step.number for step in manifest.steps]
    require({manifest.current, manifest.furthest} <= set(numbers) and numbers == sorted(set(numbers)))
    require(numbers[0] > 0 and numbers[-1] <= manifest.steps_made)
    require(all(step.parent in (0, *numbers) and step.parent < step.number for step in manifest.steps))
    return replace(manifest, annotations=parse_annotations(data["annotations"])) if "annotations" in data else manifest


def _step(data: Mapping[str, Any]) -> Step:
    notes = tuple(TopicNote(note["label"], note["note"], bool(note["hidden"])) for note in data["notes"])
    loose = tuple(LooseNote(note["label"], note["note"], note["words"]) for note in data["loose_notes"])
    require_texts([data["change"], data["description"], *data["members"], *(note.words for note in loose)])
    require_texts(text for group in (notes, loose) for note in group for text in (note.label, note.note))
    numbers = int(data["number"]), int(data["parent"])
    return Step(*numbers, data["change"], data["description"], notes, loose, tuple(data["members"]))
