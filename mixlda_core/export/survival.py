"""Sentences that say whether a finding survives other choices of model."""

import numpy as np

from mixlda_core.analysis.groups.intervals import LEVEL
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.trends import ALL
from mixlda_core.comparison.other_choices import Retests
from mixlda_core.export.captions import caption, tests_note
from mixlda_core.export.claims import in_a_row, joined


def _subject(retests: Retests, topic: int, place: int) -> str:
    found = retests.found
    name = found.scope.measure.names[topic]
    side = found.names[retests.rows[place]]
    if not isinstance(found, Slopes):
        return f"The difference in “{name}” for {side}"
    change = "rise" if retests.own.value[place, topic] > 0 else "fall"
    return f"The {change} of “{name}”{'' if side == ALL else f' in {side}'}"


def _failures(retests: Retests, topic: int, place: int) -> list[str]:
    """Name the refits in which a finding does not stand, by what becomes of it."""
    by_fate: dict[str, list[str]] = {}
    agrees = retests.agrees[:, place, topic]
    for refit, stands, p in zip(retests.refits, agrees, retests.estimates.p[:, place, topic], strict=True):
        if not refit.has_counterpart[topic]:
            by_fate.setdefault("There is no such topic", []).append(refit.choice.title)
        elif not stands:
            fate = "It clearly goes the other way" if p < LEVEL else "It is not clear"
            by_fate.setdefault(fate, []).append(refit.choice.title)
    return [f"{fate} with {in_a_row(titles)}." for fate, titles in by_fate.items()]


def survival_claim(retests: Retests, topic: int, place: int = 0) -> str:
    """Say under how many other choices a topic's difference or slope stands, and under which it does not."""
    found = retests.found
    scale = found.scope.measure.scale
    total = len(retests.refits)
    count = int(retests.agrees[:, place, topic].sum())
    subject = _subject(retests, topic, place)
    if found.q[retests.rows[place], topic] < LEVEL:
        share = f"all {total}" if count == total else f"{count or 'none'} of {total}"
        said = [f"{subject} survives {share} other choices.", *_failures(retests, topic, place)]
    else:
        said = [
            f"{subject} is not clear in this model, and refitting the same texts cannot make it so.",
            f"Its interval misses zero on the same side under {count or 'none'} of {total} other choices.",
        ]
    values = retests.estimates.value[:, place, topic]
    if not np.isnan(values).all():
        step = f"{scale.step} a {found.step}" if isinstance(found, Slopes) else scale.step
        spread = f"{scale.signed(np.nanmin(values))} to {scale.signed(np.nanmax(values))} {step}"
        said.append(
            f"The estimates run from {spread}; this model’s is {scale.signed(retests.own.value[place, topic])}."
        )
    return joined(*said)


def survival_claims(retests: Retests) -> list[str]:
    """Give the `survival_claim` of every clear finding. Of two groups, each against the other, one says it all."""
    found = retests.found
    is_mirrored = not isinstance(found, Slopes) and found.is_mirrored
    rows = retests.rows[:1] if is_mirrored else retests.rows
    return [
        survival_claim(retests, topic, place)
        for place, row in enumerate(rows)
        for topic in found.scope.measure.shown
        if found.q[row, topic] < LEVEL
    ]


def choices_note(retests: Retests) -> str:
    """Say which other choices were tried, and when a finding counts as surviving one."""
    return (
        f"The model was fitted again with each of {in_a_row([each.choice.title for each in retests.refits])}. "
        "A topic’s counterpart in a refit is the likest by key words and passages, or the sum of those that it split "
        "into. A finding survives if the counterpart’s 95% interval misses zero on the same side."
    )


def choices_caption(retests: Retests, topic: int) -> str:
    """Write the caption of one finding's chart of other choices."""
    scope = retests.found.scope
    return caption(scope, survival_claim(retests, topic), choices_note(retests), tests_note(scope))
