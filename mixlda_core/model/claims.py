"""What a kept figure claims, about which topics, and under which model."""

from dataclasses import dataclass

from mixlda_core.model.families import Family


@dataclass(frozen=True)
class Subject:
    """A topic or family that a claim is about. A topic is held as a family of one, so that it can be found again.

    Attributes:
        is_clear: Whether its difference or slope is clear; None if the claim is about something else.
        words_agree: Whether its key words bear out every clear finding about it; None if there is none to bear out.
        retest: Whether the finding survived other choices, in words, if that had been tried when it was kept.
        survived, tried: How often it was clear and stood in a refit, and how often it was tried in one.
    """

    family: Family
    is_clear: bool | None = None
    words_agree: bool | None = None
    retest: str = ""
    survived: int = 0
    tried: int = 0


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
