"""Sentences and captions on what sets a group's words apart."""

from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL
from mixlda_core.analysis.words.keyness import FEWEST_TOPIC_TOKENS, Keyness
from mixlda_core.export import captions, claims
from mixlda_core.export.claims import counted, joined

#: The words that a sentence names, and a chart draws, in either direction.
SHOWN_WORDS = 12
#: With fewer units on a side, a sentence says that little could have been found.
_FEW_UNITS = 10


def shown_words(keyness: Keyness, row: int, modelled_only: bool) -> list[int]:
    """List the strongest words that a group has more of, and then those that it has less of, the strongest last."""
    more, less = keyness.leading(row, modelled_only)
    return more[:SHOWN_WORDS] + less[:SHOWN_WORDS][::-1]


def within(keyness: Keyness) -> str:
    """Name the topic within which the words were counted, after a space; nothing for the whole texts."""
    return "" if keyness.topic is None else f" within “{keyness.differences.scope.result.names[keyness.topic]}”"


def verdict(keyness: Keyness, row: int, modelled_only: bool = False) -> str:
    """Say which words set a group apart, and what else might account for the strongest."""
    whole = Contrast(keyness.differences, row)
    if not whole.is_tested:
        return claims.too_few(whole)
    scope = whole.scope
    name, other = whole.names
    words = keyness.counts.words
    sides = f"{name} ({scope.counted(whole.units[0])}) apart from {other} ({whole.units[1]:,})"
    opening = f"of {counted(len(words), 'word')} tested{within(keyness)}"
    count = keyness.clear_count(row)
    if not count:
        nothing = claims.holding(scope, f"{opening}, none clearly sets {sides}.")
        if min(whole.units) >= _FEW_UNITS:
            return joined(nothing, "That does not show that they are alike.")
        few = (
            f"With {scope.counted(min(whole.units))} on a side, only a very even difference stands among so many tests."
        )
        return joined(nothing, few, claims.narrower_unit(scope))
    verb = "sets" if count == 1 else "set"
    said = [claims.holding(scope, f"{opening}, {count:,} clearly {verb} {sides}, with q < {LEVEL}.")]
    for direction, clear in zip(("more", "less"), keyness.leading(row, modelled_only), strict=True):
        if clear:
            said.append(f"{name} has {direction} of: {', '.join(words[each] for each in clear[:SHOWN_WORDS])}.")
    if shown := shown_words(keyness, row, modelled_only):
        return joined(*said, claims.other_causes(keyness.contrast(row, shown)))
    return joined(*said, "All are words that the model left out, such as stop words.")


def reading_note(keyness: Keyness, row: int) -> str:
    """Say which words a group's chart draws."""
    if keyness.clear_count(row):
        return f"Drawn are the strongest of the words that stand after allowing for the number of tests (q < {LEVEL})."
    return "Drawn are the words that lean most, which may all be chance: some would in any two groups."


def counting_note(keyness: Keyness) -> str:
    """Say which words were tested, and what their rates are out of."""
    scope = keyness.differences.scope
    fewest = scope.counted(min(FEWEST_UNITS, scope.unit_count(keyness.differences.documents)))
    chosen = f"The words tested are the {len(keyness.counts.words):,} commonest of those that {fewest} or more use."
    if keyness.topic is None:
        return f"{chosen} They are counted in the full text."
    return (
        f"{chosen} They are counted among the topic’s tokens in the passages where it is the largest, in documents "
        f"that have {FEWEST_TOPIC_TOKENS} such tokens or more."
    )


def caption(keyness: Keyness, sides: tuple[str, str] = ("each group", "the rest"), found: str = "") -> str:
    """Write the caption of the words' differences, around the verdict that was `found`."""
    differences = keyness.differences
    scope = differences.scope
    shown = (
        f"Difference in a word’s mean rate in a document{within(keyness)}, by {differences.grouping.column}: "
        f"{sides[0]} less {sides[1]}."
    )
    notes = (counting_note(keyness), captions.tests_note(scope, differences.tests))
    return captions.caption(scope, shown, found, *notes, captions.difference_omissions(differences))


def methods(keyness: Keyness) -> tuple[str, ...]:
    """Say for the methods paragraph which tests were run."""
    return (*captions.methods(keyness.differences), counting_note(keyness))
