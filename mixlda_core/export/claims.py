"""Sentences and captions about groups and trends. Each is built from the record that its chart draws."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.columns import Grouping, grouping, value_counts
from mixlda_core.analysis.groups.differences import Contrast, Differences, Levels
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL, Interval
from mixlda_core.analysis.groups.subsets import UNIT_NAMES, Scope
from mixlda_core.analysis.groups.trends import ALL, STEPS, Slopes, left_out
from mixlda_core.analysis.topics.matching import SAME_TOPIC
from mixlda_core.reading.tables.table import listed, match_name

AS_GIVEN = "The tests take the fitted shares as given: they allow for the choice of texts, not for the sampler’s luck."
_NAMED = 3


def points(share: float) -> str:
    """A difference of shares in percentage points, with enough digits not to read as zero."""
    digits = 1 + (0 < abs(share) < 0.00095) + (0 < abs(share) < 0.000095)
    return f"{100 * share:+.{digits}f}".replace("-", "−")


def q_text(q: float) -> str:
    """Never rounded up to the level that it is under."""
    shown = min(q, LEVEL - 0.001) if q < LEVEL else q
    return "q < 0.001" if q < 0.001 else f"q = {shown:.{3 if q < 0.1 else 2}f}"


def bounds(interval: Interval, at: int | tuple[int, int]) -> str:
    return f"95% interval {points(interval.low[at])} to {points(interval.high[at])}"


def _count(number: int, noun: str = "topic") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _named(scope: Scope, topics: Sequence[int], values: np.ndarray) -> str:
    names = scope.result.names
    more = f" and {len(topics) - _NAMED} more" if len(topics) > _NAMED else ""
    return "; ".join(f"“{names[topic]}” ({points(values[topic])})" for topic in topics[:_NAMED]) + more


def _clear(scope: Scope, values: np.ndarray, q: np.ndarray) -> tuple[list[int], list[int]]:
    """The visible topics that are clearly above zero and clearly below it, the largest first."""
    clear = sorted((k for k in scope.result.visible_topics if q[k] < LEVEL), key=lambda k: -abs(values[k]))
    return [k for k in clear if values[k] > 0], [k for k in clear if values[k] < 0]


def _doubtful(scope: Scope, p: np.ndarray, q: np.ndarray) -> str:
    count = sum(p[topic] < LEVEL <= q[topic] for topic in scope.result.visible_topics)
    return f" Among so many tests, {_count(count)} whose interval misses zero may still be chance." * bool(count)


def too_few(contrast: Contrast) -> str:
    (name, other), (units, other_units), scope = contrast.names, contrast.units, contrast.scope
    return (
        f"There are too few units to test: {name} has {scope.counted(units)} and {other} has {other_units:,}. "
        f"A test needs {FEWEST_UNITS} on each side."
    )


def untested(differences: Differences) -> str:
    """The groups that have no test, if there are any."""
    labels, scope = differences.grouping.labels, differences.scope
    few = [
        f"{labels[group]} ({scope.counted(own)} against {other:,})"
        for group, (own, other) in zip(differences.groups, differences.units.tolist(), strict=True)
        if min(own, other) < FEWEST_UNITS
    ]
    return f"There are too few units to test {listed(few)}. A test needs {FEWEST_UNITS} on each side." * bool(few)


def cautions(differences: Differences) -> list[str]:
    """What a command or a script must be told beside the table."""
    return list(
        filter(None, (untested(differences), doubt_about_units(differences.scope, differences.grouping.column)))
    )


def verdict(contrast: Contrast) -> str:
    """What sets a group apart."""
    if not contrast.is_tested:
        return too_few(contrast)
    scope, (name, other), values = contrast.scope, contrast.names, contrast.difference.value
    more, less = _clear(scope, values, contrast.q)
    sides = f"{name} ({scope.counted(contrast.units[0])}) apart from {other} ({contrast.units[1]:,})"
    doubtful, total = _doubtful(scope, contrast.difference.p, contrast.q), len(scope.result.visible_topics)
    if not more and not less:
        return f"No topic clearly sets {sides}: none has q < {LEVEL}. That does not show that they are alike.{doubtful}"
    found = [
        f"{name} has {word} of {_named(scope, each, values)}."
        for word, each in (("more", more), ("less", less))
        if each
    ]
    count = len(more) + len(less)
    head = f"{count} of {total} topics clearly {'sets' if count == 1 else 'set'} {sides}, with q < {LEVEL}."
    return f"{head} In percentage points, {' '.join(found)}{doubtful}"


def topic_claim(contrast: Contrast, topic: int) -> str:
    """One topic's difference, and whether one odd unit makes it."""
    scope, (name, other), difference, q = contrast.scope, contrast.names, contrast.difference, contrast.q[topic]
    own, others = (shares[topic] for shares in contrast.shares)
    said = f"“{scope.result.names[topic]}” takes on average {own:.1%} of a document in {name} "
    said += f"and {others:.1%} in {other}: a difference of {points(difference.value[topic])} points"
    if contrast.is_tested:
        judged = "That is more than chance would explain." if q < LEVEL else "That could be chance."
        said += f" ({bounds(difference, topic)}; {q_text(q)}). {judged}"
    else:
        said += f". {too_few(contrast)}"
    if influence := contrast.influence(topic):
        said += f" Without the most influential {scope.noun}, {influence.name}, it is {points(influence.without)}."
    return said


def change_claim(contrast: Contrast, levels: Levels, topic: int) -> str:
    """Whether a topic's difference is the same for each value of a second column."""
    labels, column, change, q = levels.grouping.labels, levels.grouping.column, levels.change, levels.change_q[:, topic]
    if np.isnan(q).all():
        short, (name, other) = int(levels.units.min(axis=1).argmin()), contrast.names
        own, others = levels.units[short].tolist()
        return (
            f"There are too few units to test a change with {column}: “{labels[short]}” has "
            f"{contrast.scope.counted(own)} in {name} and {others:,} in {other}. A test needs {FEWEST_UNITS} in each."
        )
    level = 1 if len(labels) == 2 else int(np.nanargmin(change.p[:, topic]))
    elsewhere = f"for “{labels[0]}”" if len(labels) == 2 else "elsewhere"
    here, moved = levels.difference.value[level, topic], change.value[level, topic]
    judged = "clearly changes" if q[level] < LEVEL else "does not clearly change"
    untested = f" Too few units to test: {listed([labels[at] for at in np.flatnonzero(np.isnan(q))])}."
    return (
        f"The difference {judged} with {column}. It is {points(here - moved)} points {elsewhere} and {points(here)} "
        f"for “{labels[level]}”: a change of {points(moved)} ({bounds(change, (level, topic))}; {q_text(q[level])})."
    ) + untested * bool(np.isnan(q).any())


def rise_and_fall(slopes: Slopes) -> str:
    scope, said = slopes.scope, []
    for row, name in enumerate(slopes.names):
        where, values = "" if name == ALL else f" in {name}", slopes.slope.value[row]
        rising, falling = _clear(scope, values, slopes.q[row])
        if np.isnan(slopes.q[row]).all():
            said.append(
                f"There are too few units to test{where}: it takes {FEWEST_UNITS} on each side of the mean date."
            )
        elif not rising and not falling:
            said.append(
                f"No topic clearly rises or falls{where}." + _doubtful(scope, slopes.slope.p[row], slopes.q[row])
            )
        for word, topics in (("Rising", rising), ("Falling", falling)):
            if topics:
                said.append(f"{word}{where}, in points a {slopes.step}: {_named(scope, topics, values)}.")
    if slopes.gap and slopes.gap_q is not None and not np.isnan(slopes.gap_q).all():
        apart = [topic for topics in _clear(scope, slopes.gap.value, slopes.gap_q) for topic in topics]
        found = (
            f"clearly differ for {_named(scope, apart, slopes.gap.value)}" if apart else "clearly differ for no topic"
        )
        said.append(f"The slopes of {' and '.join(slopes.names)} {found}.")
    return " ".join(said)


def omissions(scope: Scope, *groupings: Grouping | None) -> str:
    """What was left out or taken together in making groups."""
    present = [each for each in groupings if each]
    said = []
    if missing := left_out(scope, *present):
        lacking = " or ".join(
            "known " * (each.column in STEPS) + each.column for each in present if left_out(scope, each)
        )
        said.append(f"{_count(missing, 'document')} with no {lacking} {'is' if missing == 1 else 'are'} left out.")
    if merged := [" = ".join(spellings) for each in present for spellings in each.merged]:
        said.append(f"Spellings taken as one: {listed(merged)}.")
    return " ".join(said)


def intervals_note(scope: Scope, tests: int = 0) -> str:
    corrected = f" q is p corrected for {_count(tests, 'test')} (Benjamini–Hochberg)." if tests else ""
    return (
        f"95% intervals come from leaving out one {scope.noun} at a time, and need {FEWEST_UNITS} of them.{corrected}"
    )


def doubt_about_units(scope: Scope, compared: str = "") -> str:
    """Where a column such as author has far fewer values than there are units."""
    result, units = scope.result, scope.unit_count(scope.documents)
    columns = [each for each in value_counts(result.corpus) if each not in (compared, scope.units.column)]
    for column in filter(None, (match_name(name, columns) for name in UNIT_NAMES)):
        if 1 < len(grouping(result, column).among(scope.documents).labels) <= units / 2:
            return (
                f"Each {scope.noun} counts by itself, but many share their {column}. If those are alike, the intervals "
                f"are too narrow: say that they belong together by {column}."
            )
    return ""


def seeds_claim(table: pd.DataFrame) -> str:
    """From `under_other_seeds`."""
    return (
        f"The topic comes back in {(table['likeness'] >= SAME_TOPIC).sum()} of {len(table)} other runs. In "
        f"{table['agrees'].sum()} it also differs in the same direction, with an interval that misses zero."
    )


def _model(scope: Scope) -> str:
    result, settings = scope.result, scope.result.settings
    return f"MixLDA {result.fitted.version}, {settings.title}, {result.topic_count} topics, seed {settings.seed}."


def caption(scope: Scope, *sentences: str) -> str:
    """What a figure shows, then its documents, subset and model."""
    return " ".join(filter(None, (*sentences, f"{scope.extent}.", _model(scope))))


def differences_caption(
    differences: Differences, sides: tuple[str, str] = ("each group", "the rest"), found: str = ""
) -> str:
    scope, groups = differences.scope, differences.grouping
    shown = f"Difference in each topic’s mean share of a document, by {groups.column}: {sides[0]} less {sides[1]}."
    return caption(scope, shown, found, intervals_note(scope, differences.tests), omissions(scope, groups))


def units_caption(contrast: Contrast, topic: int) -> str:
    scope, groups = contrast.scope, contrast.differences.grouping
    shown = f"A dot for each {scope.noun}, by {groups.column}, and the mean of each side."
    note = intervals_note(scope, contrast.differences.tests)
    return caption(scope, shown, topic_claim(contrast, topic), note, omissions(scope, groups))


def levels_caption(contrast: Contrast, levels: Levels, topic: int) -> str:
    scope, (name, other), second = contrast.scope, contrast.names, levels.grouping
    shown = f"Mean share of “{scope.result.names[topic]}”, {name} less {other}, by {second.column}."
    note = intervals_note(scope) + " q is p corrected over all topics and values (Benjamini–Hochberg)."
    return caption(
        scope, shown, change_claim(contrast, levels, topic), note, omissions(scope, contrast.differences.grouping)
    )


def shares_caption(scope: Scope, topics: Sequence[int], groups: Grouping, second: Grouping | None, note: str) -> str:
    """With no `topics`, of each topic."""
    named = "; ".join(f"“{scope.result.names[topic]}”" for topic in topics) or "each topic"
    shown = f"Mean share of a document for {named}, by {groups.column}{f' and {second.column}' if second else ''}."
    return caption(scope, shown, note, omissions(scope, groups, second))


def slopes_caption(slopes: Slopes, dates: Grouping, second: Grouping | None) -> str:
    scope, by = slopes.scope, f", by {second.column}" if second else ""
    shown = f"The slope of a straight line through each topic’s share of the dated documents{by}."
    note = intervals_note(scope, int(np.sum(~np.isnan(slopes.q))))
    return caption(scope, shown, rise_and_fall(slopes), note, omissions(scope, dates, second))


def along_caption(scope: Scope, topics: Sequence[int], work: str, stretches: int) -> str:
    named = "; ".join(f"“{scope.result.names[topic]}”" for topic in topics)
    return f"The share of {named} along {work}, cut into {stretches} runs of passages. {_model(scope)}"
