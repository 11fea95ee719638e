"""What the user adds to a project: its name, labels, families, metadata edits, quotations and figures.

All steps of a project share one `Annotations`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mixlda_core.model.blind_samples import BlindSample
from mixlda_core.model.claims import Claim
from mixlda_core.model.families import Family
from mixlda_core.model.metadata_edits import MetadataEdits
from mixlda_core.model.topics import FormerTopic, Notes, Topics


@dataclass(frozen=True)
class Quotation:
    """A kept quotation: `words` that began at `start` in a document's text in one language.

    A later step may read the files in another way, or leave one out, so it holds its words and the `citation` that
    they had. `topic` is the name of the topic or family that it was kept for, and `kept_for` finds that again.
    """

    document: str
    start: int
    words: str
    language: int = 0
    topic: str = field(default="", compare=False)
    citation: str = field(default="", compare=False)
    kept_for: Family | None = field(default=None, compare=False)


@dataclass(frozen=True)
class KeptFigure:
    """A chart as it stood when it was kept, so that no later model changes it.

    `table` is its data as CSV. `methods` are sentences on the tests behind it, for the methods paragraph.
    `word_evidence` says whether the topics' key words and seed words agree with what it claims.
    """

    name: str
    caption: str
    svg: str
    table: str
    methods: tuple[str, ...] = ()
    word_evidence: str = ""
    claim: Claim | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Annotations:
    """Everything in a project that no sampler made.

    Attributes:
        name: The project's name.
        notes: Labels, notes and hidden marks, by topic id.
        placed: The endings of the former topics whose labels the user has placed or discarded.
        unit: The column by which documents belong together: "" for none, and None for the corpus's own choice.
        credit: Whom the user credits for the texts, and on what terms.
    """

    name: str = ""
    notes: Notes = field(default_factory=dict)
    placed: tuple[str, ...] = ()
    unit: str | None = None
    edits: MetadataEdits = field(default_factory=MetadataEdits)
    quotations: tuple[Quotation, ...] = ()
    figures: tuple[KeptFigure, ...] = ()
    blind_samples: tuple[BlindSample, ...] = ()
    families: tuple[Family, ...] = ()
    credit: str = ""

    def with_note(self, topics: Topics, topic: int, **changes: Any) -> "Annotations":
        """Change the `label`, `note` or `hidden` of one of a model's `topics`, counted from 0."""
        topic_id = topics.current[topic].id
        shown = topics.shown_notes(self.notes)[topic_id]
        if (note := replace(shown, **changes)) == shown:
            return self
        return replace(self, notes={**self.notes, topic_id: note})

    def with_label_placed(self, topics: Topics, former: FormerTopic, topic: int | None) -> "Annotations":
        """Give a waiting label and note to a topic, beside any that it has. With no `topic`, discard them."""
        if former.ending in self.placed:
            return self
        rest = replace(self, placed=(*self.placed, former.ending))
        if topic is None:
            return rest
        shown = topics.shown_notes(self.notes)
        both = shown[topics.current[topic].id], shown[former.id]
        label = " / ".join(each.label for each in both if each.label)
        note = "\n\n".join(each.note for each in both if each.note)
        return rest.with_note(topics, topic, label=label, note=note)

    def limited_to(self, steps: Iterable[Topics]) -> "Annotations":
        """Drop what is about topics that none of these steps knows."""
        steps = list(steps)
        ids = {topic_id for topics in steps for topic_id in topics.by_id}
        endings = {former.ending for topics in steps for former in topics.former}
        notes = {topic_id: note for topic_id, note in self.notes.items() if topic_id in ids}
        return replace(self, notes=notes, placed=tuple(ending for ending in self.placed if ending in endings))

    def with_family(self, new: Family, instead_of: str = "") -> "Annotations":
        """Add a family, in the place of any with its name in any letter case, or of the one named `instead_of`."""
        names = {new.name.casefold(), instead_of.casefold()}
        kept = (new if each.name.casefold() in names else each for each in self.families)
        return replace(self, families=tuple(dict.fromkeys((*kept, new))))

    def without_family(self, name: str) -> "Annotations":
        """Remove a family. Its topics stay as they are."""
        return replace(self, families=tuple(each for each in self.families if each.name.casefold() != name.casefold()))

    def with_quotation(self, new: Quotation | None, old: Quotation | None = None) -> "Annotations":
        """Add a quotation, remove one, or put one in the place of another."""
        kept = [new if each == old else each for each in self.quotations] if old else [*self.quotations, new]
        return replace(self, quotations=tuple(dict.fromkeys(filter(None, kept))))

    def with_sample(self, new: BlindSample) -> "Annotations":
        """Add a sample for blind reading, unless the project has that one, whose answers then stay."""
        if any(each.id == new.id for each in self.blind_samples):
            return self
        return replace(self, blind_samples=(*self.blind_samples, new))

    def with_sample_changed(
        self, sample_id: tuple[str, str], change: Callable[[BlindSample], BlindSample | None]
    ) -> "Annotations":
        """Change one sample for blind reading, or delete it if the change gives None."""
        changed = (change(each) if each.id == sample_id else each for each in self.blind_samples)
        return replace(self, blind_samples=tuple(filter(None, changed)))

    def with_figure(self, new: KeptFigure) -> "Annotations":
        """Keep a figure, in place of any with the same name, caption and data. No two drawings have the same bytes."""
        others = (each for each in self.figures if replace(each, svg=new.svg) != new)
        return replace(self, figures=(*others, new))

    @property
    def figure_methods(self) -> list[str]:
        """The sentences on the tests behind the kept figures, each once."""
        return list(dict.fromkeys(sentence for figure in self.figures for sentence in figure.methods))

    def without_figure(self, old: KeptFigure) -> "Annotations":
        """Remove a kept figure."""
        return replace(self, figures=tuple(each for each in self.figures if each != old))
