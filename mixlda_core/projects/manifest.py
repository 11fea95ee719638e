"""The manifest, project.json: a project's steps and annotations, which change without any sampling."""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np

from mixlda_core.corpus import Corpus
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.checks import TopicChecks
from mixlda_core.model.result import Result
from mixlda_core.model.topics import TopicNote, Topics
from mixlda_core.projects.validation import require
from mixlda_core.reading.records import Document
from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import MEGABYTE

FORMAT = 3
FIRST_CHANGE = "First fit"
#: Well under the size of the largest manifest that is opened.
MOST_ANNOTATION_MEGABYTES = 35


@dataclass(frozen=True)
class Step:
    """One model of a project.

    Attributes:
        number: From 1, in the order of making.
        parent: The step that it was made from, or 0.
        change: What was done to the parent.
        members: The members of the zip that hold the fitted model.
        checks: Whether each topic holds; None if that has not been checked.
    """

    number: int
    parent: int
    change: str
    description: str
    topics: Topics
    members: tuple[str, ...] = ()
    checks: TopicChecks | None = None

    @classmethod
    def of(cls, result: Result, parent: int = 0, change: str = FIRST_CHANGE) -> "Step":
        """Describe a model as a step. It has the number 1 until it joins a project."""
        settings = result.settings
        corpus = result.fitted.corpus
        sweeps = f", {result.fitted.sweeps_done:,} sweeps" if result.gibbs else ""
        description = (
            f"{settings.title}, {result.topic_count} topics{sweeps}, seed {settings.seed}; "
            f"{len(corpus.documents):,} documents, {corpus.token_count:,} tokens"
        )
        return cls(1, parent, change, description, result.topics, checks=result.checks)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """A project's steps, and the annotations that they share.

    Attributes:
        format: That of the file which it was read from.
        corpus_key: The same for the same documents; that of the latest step.
        current: The step that opens.
        furthest: The step that Redo leads towards.
        steps_made: The highest number so far, deleted steps included.
    """

    format: int = FORMAT
    corpus_key: str
    steps: tuple[Step, ...]
    current: int = 1
    furthest: int = 1
    steps_made: int = 1
    annotations: Annotations

    @classmethod
    def of(cls, result: Result, name: str = "") -> "Manifest":
        """Make the manifest of a project of one step."""
        annotations = replace(result.annotations.limited_to([result.topics]), name=name or result.annotations.name)
        return cls(corpus_key=corpus_key(result.fitted.corpus), steps=(Step.of(result),), annotations=annotations)

    @property
    def name(self) -> str:
        """The project's name."""
        return self.annotations.name

    def step(self, number: int = 0) -> Step:
        """Return a step, by default the current one."""
        for step in self.steps:
            if step.number == (number or self.current):
                return step
        raise InputError("That step of the project has been deleted.")

    def with_step(self, step: Step) -> "Manifest":
        """Add a step, or put it in the place of the one with its number."""
        steps = {each.number: each for each in (*self.steps, step)}
        return replace(self, steps=tuple(steps.values()))

    @property
    def has_work(self) -> bool:
        """Whether the user has added anything that fitting again would not give."""
        has_notes = any(note != TopicNote() for note in self.annotations.notes.values())
        has_more = replace(self.annotations, name="", notes={}) != Annotations()
        return len(self.steps) > 1 or has_notes or has_more

    def to_json(self) -> str:
        """Write it as JSON. The standard encoder is used because it can escape any text, even a broken one."""
        return json.dumps(msgspec.to_builtins(self), indent=1)


def corpus_key(corpus: Corpus) -> str:
    """Digest the ids and lengths of a corpus's documents."""

    def lengths(document: Document) -> list[int]:
        return [len(document.text)] if corpus.is_mixed else list(map(len, document.texts))

    outline = [(document.id, *lengths(document)) for document in corpus.documents]
    return sha256(json.dumps(outline).encode()).hexdigest()[:16]


def within_limit(annotations: Annotations) -> Annotations:
    """Return the annotations, or refuse them if the project could not be opened again."""
    if len(json.dumps(msgspec.to_builtins(annotations), indent=2)) > MOST_ANNOTATION_MEGABYTES * MEGABYTE:
        raise InputError(
            f"A project holds {MOST_ANNOTATION_MEGABYTES} MB of added metadata and kept figures. "
            "Remove a column or a figure."
        )
    return annotations


def parse_manifest(data: Any) -> Manifest:
    """Read a manifest in today's layout. Raise `ValueError` unless every value is of its kind and they fit together."""
    manifest = msgspec.convert(data, Manifest)
    numbers = [step.number for step in manifest.steps]
    require({manifest.current, manifest.furthest} <= set(numbers) and numbers == sorted(set(numbers)))
    require(numbers[0] > 0 and numbers[-1] <= manifest.steps_made)
    for step in manifest.steps:
        require(step.parent in (0, *numbers) and step.parent < step.number)
        _check_topics(step.topics)
        require(not step.checks or len(step.checks.topics) == len(step.topics.current))
    _check_annotations(manifest.annotations)
    return manifest


def _check_topics(topics: Topics) -> None:
    require(len(topics.by_id) == len(topics.former) + len(topics.current))
    earlier: set[str] = set()
    for topic in topics.by_id.values():
        require(earlier.issuperset(topic.parents))
        earlier.add(topic.id)


def _check_annotations(annotations: Annotations) -> None:
    for edit in annotations.edits.made:
        np.array(list(edit.dates.values()), "M8[D]")
        if bins := edit.bins:
            require(bins.edges and np.isfinite(bins.edges).all() and (np.diff(bins.edges) > 0).all())
    require(all(each.start >= 0 and each.language >= 0 for each in annotations.quotations))
    require(all(family.name and family.members for family in annotations.families))
    for sample in annotations.blind_samples:
        require(sample.is_whole)
