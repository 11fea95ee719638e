"""Sentences that say what was found about groups and trends. Each is built from the record that its chart draws."""

from collections.abc import Mapping, Sequence

import numpy as np

from mixlda_core.analysis.groups.differences import Contrast, Differences, Levels
from mixlda_core.analysis.groups.explanations import Explanation, Kind
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL, Interval
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.subsets import Scope, chosen_unit, unit_noun
from mixlda_core.analysis.groups.trends import ALL
from mixlda_core.export.doubts import doubtful_topics, little_left
from mixlda_core.reading.tables.table import listed
from mixlda_core.support.wording import plural

AS_GIVEN = "The tests take the fitted shares as given: they allow for the choice of texts, not for the sampler’s luck."
_NAMED = 3


def q_text(q: float) -> str:
    """Write q, never rounded up to the level that it is under."""
    shown = min(q, LEVEL - 0.001) if q < LEVEL else q
    return "q < 0.001" if q < 0.001 else f"q = {shown:.{3 if q < 0.1 else 2}f}"


def _signed(scope: Scope, difference: float) -> str:
    return scope.measure.scale.signed(difference)


def bounds(scope: Scope, interval: Interval, at: int | tuple[int, int]) -> str:
    """Write one of an interval's pairs of bounds."""
    return f"95% interval {_signed(scope, interval.low[at])} to {_signed(scope, interval.high[at])}"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(*sentences: str) -> str:
    """Join the sentences that are not empty."""
    return " ".join(filter(None, sentences))


def _first_few(items: Sequence[str]) -> str:
    more = f" and {len(items) - _NAMED} more" if len(items) > _NAMED else ""
    return "; ".join(items[:_NAMED]) + more


def _named(scope: Scope, topics: Sequence[int], values: np.ndarray) -> str:
    names = scope.measure.names
    return _first_few([f"“{names[topic]}” ({_signed(scope, values[topic])})" for topic in topics])


def _clear(scope: Scope, values: np.ndarray, q: np.ndarray) -> tuple[list[int], list[int]]:
    """The visible topics that are clearly above zero and clearly below it, the largest first."""
    clear = sorted((k for k in scope.measure.shown if q[k] < LEVEL), key=lambda k: -abs(values[k]))
    return [k for k in clear if values[k] > 0], [k for k in clear if values[k] < 0]


def in_a_row(items: Sequence[str]) -> str:
    """Write one or more things as "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def held_columns(scope: Scope) -> str:
    """Name the columns that are held constant."""
    return in_a_row([each.column for each in scope.held])


def holding(scope: Scope, sentence: str) -> str:
    """Open a sentence with what was held constant, if anything was."""
    if not scope.held:
        return sentence[0].upper() + sentence[1:]
    return f"Holding {held_columns(scope)} constant, {sentence}"


def _near_misses(scope: Scope, p: np.ndarray, q: np.ndarray, by_length: np.ndarray) -> str:
    """Why some topics that look as if they differ are not called clear. They are never among the clear ones."""
    visible = scope.measure.shown
    has_findings = any(q[topic] < LEVEL for topic in visible)
    noun = f"other {scope.measure.noun}" if has_findings else scope.measure.noun
    said = []
    if count := sum(p[topic] < LEVEL <= q[topic] for topic in visible):
        said.append(
            f"For {counted(count, noun)} the interval misses zero, but among so many tests that could be chance."
        )
    if count := sum(by_length[topic] for topic in visible):
        said.append(f"For {counted(count, noun)}, what shows could come of the documents’ lengths, which differ too.")
    return joined(*said)


def _why_unclear(p: float, by_length: bool) -> str:
    if by_length:
        return "That could come of the documents’ lengths, which differ too: counted word by word, it is not clear."
    if p < LEVEL:
        return "The interval misses zero, but among so many tests that could be chance."
    return "That could be chance."


def _other_causes(scope: Scope, explanations: Mapping[int, Explanation], values: np.ndarray) -> str:
    """A sentence for each column that explains some of the clear topics, or cannot be told apart from their cause."""
    names = scope.measure.names
    by_cause: dict[tuple[str, Kind], list[int]] = {}
    for topic in sorted(set(explanations) & set(scope.measure.shown), key=lambda k: (-abs(values[k]), k)):
        by_cause.setdefault((explanations[topic].column, explanations[topic].kind), []).append(topic)
    said = []
    held_before = set()
    for (column, kind), topics in sorted(by_cause.items(), key=lambda cause: cause[0][1].value):
        if kind is Kind.INSEPARABLE:
            named = _first_few([f"“{names[topic]}”" for topic in topics])
            said.append(f"for {named}, this cannot be told apart from {column}: the two go together in these texts.")
        else:
            extent = "explains" if kind is Kind.EXPLAINS else "explains part of"
            changes = [
                f"“{names[k]}” ({_signed(scope, values[k])} becomes {_signed(scope, explanations[k].held)})"
                for k in topics
            ]
            subject = column if column in held_before else f"{column}, once it is held constant,"
            held_before.add(column)
            said.append(f"{subject} {extent} {_first_few(changes)}.")
    return joined(*(f"{'And' if place else 'But'} {sentence}" for place, sentence in enumerate(said)))


def narrower_unit(scope: Scope) -> str:
    """How to get a test after all, where it is the widening of the units that left too few."""
    own = scope.own_units.column
    if own == scope.units.column:
        return ""
    choice = f"they belong together by {own}" if own else "each document stands alone"
    return f"To speak of just these {scope.nouns}, say that {choice}."


def _inseparable(scope: Scope, what: str) -> str:
    return (
        f"{what} cannot be told apart from {held_columns(scope)}: among documents that are alike in that, too few "
        f"{scope.nouns} differ in it for a test."
    )


def too_few(contrast: Contrast) -> str:
    """Say why a contrast has no test."""
    scope = contrast.scope
    name, other = contrast.names
    units, other_units = contrast.units
    if scope.held and min(units, other_units) >= FEWEST_UNITS:
        return _inseparable(scope, f"Being in {name}")
    return joined(
        f"There are too few units to test: {name} has {scope.counted(units)} and {other} has {other_units:,}.",
        f"A test needs {FEWEST_UNITS} on each side.",
        narrower_unit(scope),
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
        said.append(narrower_unit(scope))
    if inseparable:
        said.append(_inseparable(scope, f"Being in {listed(inseparable)}"))
    return joined(*said)


def cautions(differences: Differences) -> list[str]:
    """Return what a command or a script must be told beside the table."""
    scope = differences.scope
    findings = np.flatnonzero((differences.q < LEVEL).any(axis=0)).tolist()
    return list(filter(None, (untested(differences), doubt_about_units(scope), doubtful_topics(scope, findings))))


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
    scant = little_left(scope, contrast.design, "the groups") if scope.held else ""
    if not more and not less:
        nothing = holding(scope, f"no {scope.measure.noun} clearly sets {sides}: none has q < {LEVEL}.")
        return joined(nothing, "That does not show that they are alike.", scant, near_misses)
    count = len(more) + len(less)
    verb = "sets" if count == 1 else "set"
    head = f"{count} of {len(scope.measure.shown)} {scope.measure.nouns} clearly {verb} {sides}, with q < {LEVEL}."
    directions = {"more": more, "less": less}
    found = [f"{name} has {word} of {_named(scope, each, values)}." for word, each in directions.items() if each]
    found[0] = f"In {scope.measure.scale.long_step}, {found[0]}"
    doubts = doubtful_topics(scope, more + less)
    return joined(holding(scope, head), *found, other_causes(contrast), doubts, scant, near_misses)


def topic_claim(contrast: Contrast, topic: int) -> str:
    """Give one topic's difference, and say whether chance, another column or one odd unit makes it."""
    scope = contrast.scope
    name, other = contrast.names
    difference = contrast.difference
    scale = scope.measure.scale
    own, others = (shares[topic] for shares in contrast.shares)
    said = f"“{scope.measure.names[topic]}” {scale.on_average.format(scale.level(own))} in {name}"
    if not np.isnan(others):
        said += f" and {scale.level(others)} in {other}"
    if np.isnan(difference.value[topic]):
        return f"{said}. {too_few(contrast)}"
    said += f". {holding(scope, 'that is')}" if scope.held else ":"
    said += f" a difference of {_signed(scope, difference.value[topic])} {scope.measure.scale.step}"
    q = contrast.q[topic]
    if not contrast.is_tested:
        said += f". {too_few(contrast)}"
    elif q < LEVEL:
        own_cause = {each: found for each, found in contrast.explanations.items() if each == topic}
        said += f" ({bounds(scope, difference, topic)}; {q_text(q)}). That is more than chance would explain."
        said = joined(said, _other_causes(scope, own_cause, difference.value), doubtful_topics(scope, [topic]))
    else:
        reason = _why_unclear(difference.p[topic], contrast.by_length[topic])
        said += f" ({bounds(scope, difference, topic)}; {q_text(q)}). {reason}"
    if influence := contrast.influence(topic):
        said += (
            f" Without the most influential {scope.noun}, {influence.name}, it is {_signed(scope, influence.without)}."
        )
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
    level = levels.most_changed(topic)
    elsewhere = f"for “{labels[0]}”" if levels.is_pair else "elsewhere"
    here = levels.difference.value[level, topic]
    moved = levels.change.value[level, topic]
    judged = "clearly changes" if q[level] < LEVEL else "does not clearly change"
    said = [
        holding(scope, f"the difference {judged} with {column}."),
        f"It is {_signed(scope, here - moved)} {scope.measure.scale.step} {elsewhere}",
        f"and {_signed(scope, here)} for “{labels[level]}”:",
        f"a change of {_signed(scope, moved)} ({bounds(scope, levels.change, (level, topic))}; {q_text(q[level])}).",
    ]
    if q[level] >= LEVEL:
        said.append(_why_unclear(levels.change.p[level, topic], levels.change_by_length[level, topic]))
    if np.isnan(q).any():
        said.append(f"Too few units to test: {listed([labels[at] for at in np.flatnonzero(np.isnan(q))])}.")
    return joined(*said)


def _has_too_few(slopes: Slopes, row: int) -> bool:
    """Whether a series has no test for lack of units, and not because of what is held constant."""
    term = slopes.designs[row].term
    is_inseparable = bool(slopes.scope.held) and term.sample.smaller_side(term.values) >= FEWEST_UNITS
    return bool(np.isnan(slopes.q[row]).all()) and not is_inseparable


def _too_few_for_slopes(slopes: Slopes, rows: Sequence[int]) -> str:
    scope = slopes.scope
    units = {slopes.names[row]: scope.counted(scope.unit_count(slopes.members[row])) for row in rows}
    series = [f"{name} ({count})" for name, count in units.items()]
    where = f"in {listed(series)}" if slopes.second else f"({units[ALL]})"
    needed = f"a slope needs {FEWEST_UNITS} earlier and {FEWEST_UNITS} later ones"
    return joined(f"There are too few units to test {where}: {needed}.", narrower_unit(scope))


def _series_claim(slopes: Slopes, row: int) -> str:
    scope = slopes.scope
    where = "" if slopes.names[row] == ALL else f" in {slopes.names[row]}"
    design = slopes.designs[row]
    units = scope.counted(scope.unit_count(design.documents))
    if _has_too_few(slopes, row):
        return _too_few_for_slopes(slopes, [row])
    if np.isnan(slopes.q[row]).all():
        return _inseparable(scope, f"The date{where}")
    values = slopes.slope.value[row]
    rising, falling = _clear(scope, values, slopes.q[row])
    near_misses = _near_misses(scope, slopes.slope.p[row], slopes.q[row], slopes.by_length[row])
    scant = little_left(scope, design, "the dates")
    if not rising and not falling:
        nothing = holding(scope, f"no {scope.measure.noun} clearly rises or falls{where}, counting {units}.")
        return joined(nothing, scant, near_misses)
    count = len(rising) + len(falling)
    verbs = "rises or falls" if count == 1 else "rise or fall"
    head = f"{count} of {len(scope.measure.shown)} {scope.measure.nouns} clearly {verbs}{where}, counting {units}."
    directions = {"Rising": rising, "Falling": falling}
    found = [
        f"{word}{where}, in {scope.measure.scale.long_step} a {slopes.step}: {_named(scope, topics, values)}."
        for word, topics in directions.items()
        if topics
    ]
    causes = _other_causes(scope, slopes.explanations[row], values)
    return joined(holding(scope, head), *found, causes, doubtful_topics(scope, rising + falling), scant, near_misses)


def slope_claim(slopes: Slopes, row: int, topic: int) -> str:
    """Give one topic's slope in one series, and say whether chance or another column makes it."""
    scope = slopes.scope
    q = slopes.q[row, topic]
    if np.isnan(q):
        return _series_claim(slopes, row)
    values = slopes.slope.value[row]
    where = "" if slopes.names[row] == ALL else f" in {slopes.names[row]}"
    direction = "clearly rises" if values[topic] > 0 else "clearly falls"
    judged = direction if q < LEVEL else "does not clearly rise or fall"
    units = scope.counted(scope.unit_count(slopes.members[row]))
    said = holding(
        scope,
        f"“{scope.measure.names[topic]}” {judged}{where}: {_signed(scope, values[topic])} {scope.measure.scale.step} "
        f"a {slopes.step} ({bounds(scope, slopes.slope, (row, topic))}; {q_text(q)}; {units}).",
    )
    own_cause = {each: found for each, found in slopes.explanations[row].items() if each == topic}
    is_near_miss = q >= LEVEL and (slopes.slope.p[row, topic] < LEVEL or slopes.by_length[row, topic])
    reason = _why_unclear(slopes.slope.p[row, topic], slopes.by_length[row, topic]) if is_near_miss else ""
    doubt = doubtful_topics(scope, [topic]) if q < LEVEL else ""
    scant = little_left(scope, slopes.designs[row], "the dates")
    return joined(said, _other_causes(scope, own_cause, values), reason, doubt, scant)


def rise_and_fall(slopes: Slopes) -> str:
    """Say which topics rise and fall in each series, what else might account for it, and whether two series differ."""
    rows = range(len(slopes.names))
    few = [row for row in rows if _has_too_few(slopes, row)]
    said = [_series_claim(slopes, row) for row in rows if row not in few]
    if few:
        said.append(_too_few_for_slopes(slopes, few))
    if slopes.gap and slopes.gap_q is not None and not np.isnan(slopes.gap_q).all():
        apart = [topic for topics in _clear(slopes.scope, slopes.gap.value, slopes.gap_q) for topic in topics]
        named = _named(slopes.scope, apart, slopes.gap.value) if apart else f"no {slopes.scope.measure.noun}"
        said.append(f"The slopes of {' and '.join(slopes.names)} clearly differ for {named}.")
    return joined(*said)


def doubt_about_units(scope: Scope) -> str:
    """Warn where wider units should be counted, but the user chose others or they are too few."""
    if not scope.doubt:
        return ""
    if chosen_unit(scope.result) is None:
        wider = plural(unit_noun(scope.doubt))
        return (
            f"A single group or period has too few {wider} to count. So the intervals of groups and periods count "
            f"{scope.nouns}, and speak of just these {wider}."
        )
    return (
        f"Each {scope.noun} counts by itself, but many share their {unit_noun(scope.doubt)}. If those are alike, the "
        f"intervals are too narrow: say that they belong together by {scope.doubt}."
    )
