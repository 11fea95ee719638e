"""What a kept figure claims, about which topics, and under which model."""

from dataclasses import dataclass

from mixlda_core.model.families import Family


@dataclass(frozen=True)
class Subject:
    """A topic or family that a claim is about. A topic is held as a family of one, so that it can be found again.

    `retest` says whether the finding survived other choices, if that had been tried when it was kept.
    """

    family: Family
    retest: str = ""


@dataclass(frozen=True)
class Claim:
    """The record behind a kept figure.

    Attributes:
        text: What was found; empty for a chart that only describes.
        model, metadata: Digests of the model's counts, and of its documents' metadata, when it was kept. A count of
            words rests on no model, and has none.
        question: A digest of the comparison, its units and what it held constant; empty if nothing was tested.
        units: What was counted as independent, such as "60 works".
        held: The columns that were held constant.
    """

    text: str
    subjects: tuple[Subject, ...]
    model: str
    metadata: str
    question: str = ""
    units: str = ""
    held: tuple[str, ...] = ()
    subset: str = ""
