"""Sentences and captions about groups and trends. Each is built from the record that its chart draws."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.dates import STEPS
from mixlda_core.analysis.groups.differences import Contrast, Differences, Levels
from mixlda_core.analysis.groups.explanations import Explanation, Kind
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL, Interval
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.subsets import Scope, unit_noun
from mixlda_core.analysis.groups.trends import ALL, calendar, left_out
from mixlda_core.analysis.topics.matching import SAME_TOPIC
from mixlda_core.reading.tables.table import listed

AS_GIVEN = "The tests take the fitted shares as given: they allow for the choice of texts, not for the sampler’s luck."
_NAMED = 3


def points(share: float) -> str:
    """Write a difference of shares in percentage points, with enough digits not to read as zero."""
    digits = 1 + (0 < abs(share) < 0.00095) + (0 < abs(share) < 0.000095)
    return f"{100 * share:+.{digits}f}".replace("-", "−")


def q_text(q: float) -> str:
    """Write q, never rounded up to the level that it is under."""
    shown = min(q, LEVEL - 0.001) if q < LEVEL else q
    return "q < 0.001" if q < 0.001 else f"q = {shown:.{3 if q < 0.1 else 2}f}"


def bounds(interval: Interval, at: int | tuple[int, int]) -> str:
    """Write one of an interval's pairs of bounds."""
    return f"95% interval {points(interval.low[at])} to {points(interval.high[at])}"


def _count(number: int, noun: str = "topic") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _first_few(items: Sequence[str]) -> str:
    more = f" and {len(items) - _NAMED} more" if len(items) > _NAMED else ""
    return "; ".join(items[:_NAMED]) + more


def _named(scope: Scope, topics: Sequence[int], values: np.ndarray) -> str:
    names = scope.result.names
    return _first_few([f"“{names[topic]}” ({points(values[topic])})" for topic in topics])


def _clear(scope: Scope, values: np.ndarray, q: np.ndarray) -> tuple[list[int], list[int]]:
    """The visible topics that are clearly above zero and clearly below it, the largest first."""
    clear = sorted((k for k in scope.result.visible_topics if q[k] < LEVEL), key=lambda k: -abs(values[k]))
    return [k for k in clear if values[k] > 0], [k for k in clear if values[k] < 0]


def _held_columns(scope: Scope) -> str:
    *others, last = (each.column for each in scope.held)
    return f"{', '.join(others)} and {last}" if others else last


def _holding(scope: Scope, sentence: str) -> str:
    """Open a sentence with what was held constant, if anything was."""
    if not scope.held:
        return sentence[0].upper() + sentence[1:]
    return f"Holding {_held_columns(scope)} constant, {sentence}"


def _near_misses(scope: Scope, p: np.ndarray, q: np.ndarray, by_length: np.ndarray) -> str:
    """Why some topics that look as if they differ are not called clear."""
    visible = scope.result.visible_topics
    said = []
    if count := sum(p[topic] < LEVEL <= q[topic] for topic in visible):
        said.append(f"Among so many tests, {_count(count)} whose interval misses zero may still be chance.")
    if count := sum(by_length[topic] for topic in visible):
        said.append(f"The documents’ lengths differ too, and that alone may account for {_count(count)}.")
    return _joined(*said)


def _why_unclear(p: float, by_length: bool) -> str:
    if by_length:
        return "That could come of the documents’ lengths, which differ too: counted word by word, it is not clear."
    if p < LEVEL:
        return "The interval misses zero, but among so many tests that could be chance."
    return "That could be chance."


def _other_causes(scope: Scope, explanations: Mapping[int, Explanation], values: np.ndarray) -> str:
    """A sentence for each column that explains some of the clear topics, or cannot be told apart from their cause."""
    names = scope.result.names
    by_cause: dict[tuple[str, Kind], list[int]] = {}
    for topic in sorted(set(explanations) & set(scope.result.visible_topics), key=lambda k: (-abs(values[k]), k)):
        by_cause.setdefault((explanations[topic].column, explanations[topic].kind), []).append(topic)
    said = []
    for (column, kind), topics in sorted(by_cause.items(), key=lambda cause: cause[0][1].value):
        if kind is Kind.INSEPARABLE:
            named = _first_few([f"“{names[topic]}”" for topic in topics])
            said.append(f"for {named}, this cannot be told apart from {column}: the two go together in these texts.")
        else:
            extent = "explains" if kind is Kind.EXPLAINS else "explains part of"
            changes = [f"“{names[k]}” ({points(values[k])} becomes {points(explanations[k].held)})" for k in topics]
            said.append(f"{column}, once it is held constant, {extent} {_first_few(changes)}.")
    return _joined(*(f"{'And' if place else 'But'} {sentence}" for place, sentence in enumerate(said)))


def _narrower_unit(scope: Scope) -> str:
    """How to get a test after all, where it is the widening of the units that left too few."""
    own = scope.own_units.column
    if own == scope.units.column:
        return ""
    choice = f"they belong together by {own}" if own else "each document stands alone"
    return f"To speak of just these {scope.nouns}, say that {choice}."


def _inseparable(scope: Scope, what: str) -> str:
    return (
        f"{what} cannot be told apart from {_held_columns(scope)}: among documents that are alike in that, too few "
        f"{scope.nouns} differ in it for a test."
    )


def too_few(contrast: Contrast) -> str:
    """Say why a contrast has no test."""
    scope = contrast.scope
    name, other = contrast.names
    units, other_units = contrast.units
    if scope.held and min(units, other_units) >= FEWEST_UNITS:
        return _inseparable(scope, f"Being in {name}")
    return _joined(
        f"There are too few units to test: {name} has {scope.counted(units)} and {other} has {other_units:,}.",
        f"A test needs {FEWEST_UNITS} on each side.",
        _narrower_unit(scope),
    )


def untested(differences: Differences) -> str:
    """Name the groups that have no test, if there are any."""
    scope = differences.scope
    few = []
    inseparable = []
    for group, (own, other), q in zip(differences.groups, differences.units.tolist(), differences.q, strict=True):
        label = differences.grouping.labels[group]
        if min(own, other) < FEWEST_UNITS:
            few.append(f"{label} ({scope.counted(own)} against {other:,})")
        elif scope.held and np.isnan(q).all():
            inseparable.append(label)
    said = []
    if few:
        said.append(f"There are too few units to test {listed(few)}. A test needs {FEWEST_UNITS} on each side.")
        said.append(_narrower_unit(scope))
    if inseparable:
        said.append(_inseparable(scope, f"Being in {listed(inseparable)}"))
    return _joined(*said)


def cautions(differences: Differences) -> list[str]:
    """Return what a command or a script must be told beside the table."""
    return list(filter(None, (untested(differences), doubt_about_units(differences.scope))))


def other_causes(contrast: Contrast) -> str:
    """Say which other columns bear on a group's clear differences, if any do."""
    return _other_causes(contrast.scope, contrast.explanations, contrast.difference.value)


def verdict(contrast: Contrast) -> str:
    """Say what sets a group apart, and what else might account for it."""
    if not contrast.is_tested:
        return too_few(contrast)
    scope = contrast.scope
    name, other = contrast.names
    values = contrast.difference.value
    more, less = _clear(scope, values, contrast.q)
    sides = f"{name} ({scope.counted(contrast.units[0])}) apart from {other} ({contrast.units[1]:,})"
    near_misses = _near_misses(scope, contrast.difference.p, contrast.q, contrast.by_length)
    if not more and not less:
        nothing = _holding(scope, f"no topic clearly sets {sides}: none has q < {LEVEL}.")
        return _joined(nothing, "That does not show that they are alike.", near_misses)
    count = len(more) + len(less)
    verb = "sets" if count == 1 else "set"
    head = f"{count} of {len(scope.result.visible_topics)} topics clearly {verb} {sides}, with q < {LEVEL}."
    directions = {"more": more, "less": less}
    found = [f"{name} has {word} of {_named(scope, each, values)}." for word, each in directions.items() if each]
    return _joined(_holding(scope, head), "In percentage points,", *found, other_causes(contrast), near_misses)


def topic_claim(contrast: Contrast, topic: int) -> str:
    """Give one topic's difference, and say whether chance, another column or one odd unit makes it."""
    scope = contrast.scope
    name, other = contrast.names
    difference = contrast.difference
    own, others = (shares[topic] for shares in contrast.shares)
    said = f"“{scope.result.names[topic]}” takes on average {own:.1%} of a document in {name}"
    if not np.isnan(others):
        said += f" and {others:.1%} in {other}"
    if np.isnan(difference.value[topic]):
        return f"{said}. {too_few(contrast)}"
    said += f". {_holding(scope, 'that is')}" if scope.held else ":"
    said += f" a difference of {points(difference.value[topic])} points"
    q = contrast.q[topic]
    if not contrast.is_tested:
        said += f". {too_few(contrast)}"
    elif q < LEVEL:
        own_cause = {each: found for each, found in contrast.explanations.items() if each == topic}
        said += f" ({bounds(difference, topic)}; {q_text(q)}). That is more than chance would explain."
        said = _joined(said, _other_causes(scope, own_cause, difference.value))
    else:
        reason = _why_unclear(difference.p[topic], contrast.by_length[topic])
        said += f" ({bounds(difference, topic)}; {q_text(q)}). {reason}"
    if influence := contrast.influence(topic):
        said += f" Without the most influential {scope.noun}, {influence.name}, it is {points(influence.without)}."
    return said


def change_claim(contrast: Contrast, levels: Levels, topic: int) -> str:
    """Say whether a topic's difference is the same for each value of a second column."""
    scope = contrast.scope
    labels = levels.grouping.labels
    column = levels.grouping.column
    q = levels.change_q[:, topic]
    if np.isnan(q).all():
        if scope.held and levels.units.min() >= FEWEST_UNITS:
            return _inseparable(scope, f"A change with {column}")
        short = int(levels.units.min(axis=1).argmin())
        name, other = contrast.names
        own, others = levels.units[short].tolist()
        return (
            f"There are too few units to test a change with {column}: “{labels[short]}” has "
            f"{scope.counted(own)} in {name} and {others:,} in {other}. A test needs {FEWEST_UNITS} in each."
        )
    is_pair = len(labels) == 2 and not levels.grouping.overlaps
    level = 1 if is_pair else int(np.nanargmin(levels.change.p[:, topic]))
    elsewhere = f"for “{labels[0]}”" if is_pair else "elsewhere"
    here = levels.difference.value[level, topic]
    moved = levels.change.value[level, topic]
    judged = "clearly changes" if q[level] < LEVEL else "does not clearly change"
    said = [
        _holding(scope, f"the difference {judged} with {column}."),
        f"It is {points(here - moved)} points {elsewhere} and {points(here)} for “{labels[level]}”:",
        f"a change of {points(moved)} ({bounds(levels.change, (level, topic))}; {q_text(q[level])}).",
    ]
    if q[level] >= LEVEL:
        said.append(_why_unclear(levels.change.p[level, topic], levels.change_by_length[level, topic]))
    if np.isnan(q).any():
        said.append(f"Too few units to test: {listed([labels[at] for at in np.flatnonzero(np.isnan(q))])}.")
    return _joined(*said)


def _series_claim(slopes: Slopes, row: int) -> str:
    scope = slopes.scope
    where = "" if slopes.names[row] == ALL else f" in {slopes.names[row]}"
    design = slopes.designs[row]
    units = scope.counted(scope.unit_count(design.documents))
    if np.isnan(slopes.q[row]).all():
        if scope.held and design.term.sample.smaller_side(design.term.values) >= FEWEST_UNITS:
            return _inseparable(scope, f"The date{where}")
        needed = f"a slope needs {FEWEST_UNITS} earlier and {FEWEST_UNITS} later ones"
        return _joined(f"There are too few units to test{where} ({units}): {needed}.", _narrower_unit(scope))
    values = slopes.slope.value[row]
    rising, falling = _clear(scope, values, slopes.q[row])
    near_misses = _near_misses(scope, slopes.slope.p[row], slopes.q[row], slopes.by_length[row])
    if not rising and not falling:
        return _joined(_holding(scope, f"no topic clearly rises or falls{where}, counting {units}."), near_misses)
    count = len(rising) + len(falling)
    verbs = "rises or falls" if count == 1 else "rise or fall"
    head = f"{count} of {len(scope.result.visible_topics)} topics clearly {verbs}{where}, counting {units}."
    directions = {"Rising": rising, "Falling": falling}
    found = [
        f"{word}{where}, in points a {slopes.step}: {_named(scope, topics, values)}."
        for word, topics in directions.items()
        if topics
    ]
    return _joined(_holding(scope, head), *found, _other_causes(scope, slopes.explanations[row], values), near_misses)


def rise_and_fall(slopes: Slopes) -> str:
    """Say which topics rise and fall in each series, what else might account for it, and whether two series differ."""
    said = [_series_claim(slopes, row) for row in range(len(slopes.names))]
    if slopes.gap and slopes.gap_q is not None and not np.isnan(slopes.gap_q).all():
        apart = [topic for topics in _clear(slopes.scope, slopes.gap.value, slopes.gap_q) for topic in topics]
        named = _named(slopes.scope, apart, slopes.gap.value) if apart else "no topic"
        said.append(f"The slopes of {' and '.join(slopes.names)} clearly differ for {named}.")
    return _joined(*said)


def omissions(scope: Scope, *groupings: Grouping | None) -> str:
    """Say what was left out, guessed or taken together in making groups and units."""
    present = [each for each in groupings if each]
    said = []
    if missing := left_out(scope, *present):
        columns = (each.column for each in present if left_out(scope, each))
        lacking = " or ".join(f"known {column}" if column in STEPS else column for column in columns)
        said.append(f"{_count(missing, 'document')} with no {lacking} {'is' if missing == 1 else 'are'} left out.")
    if scope.unknown:
        verb = "is" if scope.unknown == 1 else "are"
        said.append(f"{_count(scope.unknown, 'document')} with no value to hold constant {verb} left out.")
    for groups in present + [each.groups for each in scope.held if each.groups]:
        if groups.missing_codes:
            said.append(f"In {groups.column}, read as no value: {listed(groups.missing_codes)}.")
        if groups.overlaps:
            said.append(f"A document with several values in {groups.column} is in each of those groups.")
    if merged := [" = ".join(spellings) for each in present for spellings in each.merged]:
        said.append(f"Spellings taken as one: {listed(merged)}.")
    if scope.units.column != scope.own_units.column:
        said.append(f"Texts of one {scope.noun} are not independent, so it is {scope.nouns} that are counted.")
    if scope.copies:
        said.append(f"Near copies of one text count once, which makes {scope.counted(scope.copies)} fewer.")
    return _joined(*said, *(each.notice for each in scope.held))


def difference_omissions(differences: Differences) -> str:
    """Give the `omissions` of a comparison, with the documents that would be on both sides."""
    said = omissions(differences.scope, differences.grouping)
    if differences.against is None:
        return said
    groups = differences.grouping
    both = len(np.intersect1d(groups.group(differences.groups[0]), groups.group(differences.against)))
    return _joined(said, f"Left out for being in both groups: {_count(both, 'document')}.") if both else said


def bands_note(scope: Scope) -> str:
    """Say how the bands around means are made."""
    return (
        f"95% intervals are Wilson’s, scaled to the spread of shares in the corpus. They count {scope.nouns}, "
        f"and need {FEWEST_UNITS}."
    )


def tests_note(scope: Scope, tests: int = 0) -> str:
    """Say how the intervals and tests of differences and slopes are made."""
    said = [
        f"95% intervals and p count {scope.nouns}, and need {FEWEST_UNITS} on each side. They are the more cautious of "
        "a cluster jackknife and a bootstrap."
    ]
    if scope.held:
        kinds = (each.column if each.groups else f"{each.column} (as a straight line)" for each in scope.held)
        said.append(f"Held constant by least squares: {', '.join(kinds)}.")
    if tests:
        said.append(f"q is p corrected for {_count(tests, 'test')} (Benjamini–Hochberg).")
    return _joined(*said)


def doubt_about_units(scope: Scope) -> str:
    """Warn where wider units should be counted, but the user chose others or they are too few."""
    if not scope.doubt:
        return ""
    return (
        f"Each {scope.noun} counts by itself, but many share their {unit_noun(scope.doubt)}. If those are alike, the "
        f"intervals are too narrow: say that they belong together by {scope.doubt}."
    )


def seeds_claim(table: pd.DataFrame) -> str:
    """Sum up the table of `under_other_seeds`."""
    return (
        f"The topic comes back in {(table['likeness'] >= SAME_TOPIC).sum()} of {len(table)} other runs. In "
        f"{table['agrees'].sum()} it also differs in the same direction, with an interval that misses zero."
    )


def _model(scope: Scope) -> str:
    result = scope.result
    settings = result.settings
    return f"MixLDA {result.fitted.version}, {settings.title}, {result.topic_count} topics, seed {settings.seed}."


def caption(scope: Scope, *sentences: str) -> str:
    """Say what a figure shows, and then give its documents, subset and model."""
    return _joined(*sentences, f"{scope.extent}.", _model(scope))


def differences_caption(
    differences: Differences, sides: tuple[str, str] = ("each group", "the rest"), found: str = ""
) -> str:
    """Write the caption of the ranked differences, around the verdict that was `found`."""
    scope = differences.scope
    column = differences.grouping.column
    shown = f"Difference in each topic’s mean share of a document, by {column}: {sides[0]} less {sides[1]}."
    return caption(scope, shown, found, tests_note(scope, differences.tests), difference_omissions(differences))


def units_caption(contrast: Contrast, topic: int) -> str:
    """Write the caption of one topic's chart of units."""
    scope = contrast.scope
    differences = contrast.differences
    shown = f"A dot for each {scope.noun}, by {differences.grouping.column}, and the mean of each side."
    note = tests_note(scope, differences.tests)
    return caption(scope, shown, topic_claim(contrast, topic), note, difference_omissions(differences))


def levels_caption(contrast: Contrast, levels: Levels, topic: int) -> str:
    """Write the caption of one topic's difference by a second column."""
    scope = contrast.scope
    name, other = contrast.names
    shown = f"Mean share of “{scope.result.names[topic]}”, {name} less {other}, by {levels.grouping.column}."
    note = tests_note(scope) + " q is p corrected over all topics and values (Benjamini–Hochberg)."
    claim = change_claim(contrast, levels, topic)
    return caption(scope, shown, claim, note, difference_omissions(contrast.differences))


def shares_caption(scope: Scope, topics: Sequence[int], groups: Grouping, second: Grouping | None, note: str) -> str:
    """Write the caption of some topics' mean shares by group; with no `topics`, of each topic's."""
    named = "; ".join(f"“{scope.result.names[topic]}”" for topic in topics) or "each topic"
    shown = f"Mean share of a document for {named}, by {groups.column}{f' and {second.column}' if second else ''}."
    return caption(scope, shown, note, omissions(scope, groups, second))


def slope_omissions(slopes: Slopes) -> str:
    """Give the `omissions` of some slopes."""
    return omissions(slopes.scope, calendar(slopes.scope, "year"), slopes.second)


def slopes_caption(slopes: Slopes, found: str = "") -> str:
    """Write the caption of the ranked slopes, around the verdict that was `found`."""
    by = f", by {slopes.second.column}" if slopes.second else ""
    shown = f"The slope of a straight line through each topic’s share of the dated documents{by}."
    return caption(slopes.scope, shown, found, tests_note(slopes.scope, slopes.tests), slope_omissions(slopes))


def along_caption(scope: Scope, topics: Sequence[int], work: str, stretches: int) -> str:
    """Write the caption of some topics' shares along one work."""
    named = "; ".join(f"“{scope.result.names[topic]}”" for topic in topics)
    return f"The share of {named} along {work}, cut into {stretches} runs of passages. {_model(scope)}"
