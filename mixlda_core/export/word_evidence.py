"""Sentences on whether a topic's key words and seed words bear out a finding about it."""

from collections.abc import Sequence

from mixlda_core.analysis.groups.differences import Contrast, Differences, Levels
from mixlda_core.analysis.groups.intervals import LEVEL
from mixlda_core.analysis.groups.measures import RATES
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.trends import ALL
from mixlda_core.analysis.words.agreement import (
    KEY_WORDS,
    Agreement,
    Source,
    WordEvidence,
    check_change,
    check_words,
    clear_topics,
    words_leaning,
)
from mixlda_core.export.claims import counted, joined
from mixlda_core.reading.tables.table import listed

SAME_TEXTS = (
    "Key words were chosen from these same texts, so their agreement is no second test: it shows only that the "
    "finding is there in a plain count too."
)
METHOD = (
    f"We counted each topic’s first {KEY_WORDS} key words, and any seed words, in the full text, and tested their "
    "summed rate in the same way, without correction. The key words were chosen from the same texts."
)
_SHOWN_WORDS = 10
_SHOWN_TOPICS = 6


def _bearing(found: Differences | Slopes, evidence: WordEvidence, change: str = "") -> str:
    is_slope = isinstance(found, Slopes)
    direction = "rise" if evidence.value > 0 else "fall"
    shown_change = change or (direction if is_slope else "differ")
    change = change or ("rise or fall" if is_slope else "differ")
    return {
        Agreement.AGREE: "agree",
        Agreement.UNCLEAR: f"do not clearly {change}",
        Agreement.OPPOSE: "go the other way",
        Agreement.NEITHER: f"do not clearly {change} either",
        Agreement.WORDS_ALONE: f"do {shown_change}, though among so many tests that could be chance",
    }[evidence.agreement]


def _figures(found: Differences | Slopes, evidence: WordEvidence) -> str:
    step = f" a {found.step}" if isinstance(found, Slopes) else ""
    interval = f"95% interval {RATES.signed(evidence.low)} to {RATES.signed(evidence.high)}"
    return f"{RATES.signed(evidence.value)} {RATES.step}{step} ({interval})"


def _list_claim(found: Differences | Slopes, evidence: WordEvidence, is_first: bool) -> str:
    words = listed(evidence.words, _SHOWN_WORDS)
    name = found.scope.measure.names[evidence.topic]
    subject = f"Counted in the full text, the {evidence.source} of “{name}” ({words})"
    if not is_first:
        subject = f"Its {evidence.source} ({words})"
    leaning, used = words_leaning(found, evidence)
    if not used:
        return f"{subject} are not in these documents."
    said = f"{subject} {_bearing(found, evidence)}: {_figures(found, evidence)}."
    if evidence.p < LEVEL and used > 1:
        said += f" Taken singly, {leaning} of the {used} {'leans' if leaning == 1 else 'lean'} that way."
    return said


def _cautions(evidence: Sequence[WordEvidence]) -> str:
    said = []
    agreements = {each.agreement for each in evidence}
    if Agreement.OPPOSE in agreements:
        said.append("Where the words go the other way, the topic may measure something other than its label: read it.")
    elif Agreement.UNCLEAR in agreements:
        said.append("That is no refutation, but a plain count does not back the topic there: read its passages.")
    if any(each.source is Source.KEY and each.agreement is Agreement.AGREE for each in evidence):
        said.append(SAME_TEXTS)
    return joined(*said)


def topics_evidence(found: Differences | Slopes, row: int, topics: Sequence[int]) -> str:
    """Give the figures of some topics' words in one group or series, whether or not the topics' findings are clear."""
    evidence = check_words(found, row, topics)
    firsts = {each.topic: each for each in reversed(evidence)}
    return joined(*(_list_claim(found, each, each is firsts[each.topic]) for each in evidence), _cautions(evidence))


def change_evidence(contrast: Contrast, levels: Levels, topic: int) -> str:
    """Say whether the difference in a topic's words changes with a second column too."""
    found = contrast.differences
    evidence = check_change(contrast, levels, topic)
    said = (
        f"In the full text, its {each.source} {_bearing(found, each, 'show a change')}: {_figures(found, each)}."
        for each in evidence
    )
    return joined(*said, _cautions(evidence))


def _tally(found: Differences | Slopes, evidence: Sequence[WordEvidence], where: str) -> str:
    """Count the clear topics whose key words agree, name the others, and give each seeded theme's figures."""
    names = found.scope.measure.names
    keys = [each for each in evidence if each.source is Source.KEY]
    said = []
    if keys:
        agreeing = sum(each.agreement is Agreement.AGREE for each in keys)
        extent = f"{agreeing} of the {counted(len(keys), 'clear topic')}"
        if agreeing == len(keys) == 1:
            extent = "the one clear topic"
        said.append(f"Counted in the full text, the key words agree for {extent}{where}.")
    for agreement in (Agreement.OPPOSE, Agreement.UNCLEAR):
        if others := [each for each in keys if each.agreement is agreement]:
            named = listed([f"“{names[each.topic]}”" for each in others], _SHOWN_TOPICS)
            said.append(f"They {_bearing(found, others[0])} for {named}.")
    said += [
        f"The seed words of “{names[each.topic]}” {_bearing(found, each)}: {_figures(found, each)}."
        for each in evidence
        if each.source is Source.SEED
    ]
    return joined(*said)


def findings_evidence(found: Differences | Slopes, rows: Sequence[int], with_cautions: bool = True) -> str:
    """Say for how many of the clear findings of some groups or series the words agree. It is empty if none is clear."""
    said = []
    every: list[WordEvidence] = []
    for row in rows:
        evidence = check_words(found, row, clear_topics(found, row))
        name = found.names[row]
        said.append(_tally(found, evidence, f" in {name}" if isinstance(found, Slopes) and name != ALL else ""))
        every += evidence
    return joined(*said, _cautions(every) if with_cautions else "")
