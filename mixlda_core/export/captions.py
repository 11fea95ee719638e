"""Captions for the charts of groups and trends: what is shown, what was left out, and how it was tested."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.dates import STEPS, YEARS_IN
from mixlda_core.analysis.groups.differences import Contrast, Differences, Levels
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS
from mixlda_core.analysis.groups.ranks import CLEAR_ALREADY, MOST_UNITS
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.groups.trends import calendar, left_out
from mixlda_core.analysis.topics.naming_families import family_notices
from mixlda_core.export.claims import change_claim, counted, doubt_about_units, held_columns, joined, topic_claim
from mixlda_core.reading.tables.table import listed
from mixlda_core.support.version import __version__

_BOTH_TESTS = "Intervals and p are the more cautious of a cluster jackknife and a saddlepoint bootstrap."
_SCREENED = "A key word’s p is that of a saddlepoint bootstrap, provided that a cluster jackknife gives p < 0.05 too."
_RANKED = (
    f"Among at most {MOST_UNITS} long units, a p under {CLEAR_ALREADY} gives way to twice that of the exact rank-sum "
    "test, if that is smaller."
)


def _lacking(column: str) -> str:
    """What a document lacks that is in no group of a column, or in no bin of a calendar step."""
    if column in YEARS_IN:
        return "date"
    return f"{column} in the date" if column in STEPS else column


def omissions(scope: Scope, *groupings: Grouping | None) -> str:
    """Say what was left out, guessed or taken together in making groups and units."""
    present = [each for each in groupings if each]
    said = []
    if missing := left_out(scope, *present):
        columns = (each.column for each in present if left_out(scope, each))
        lacking = " or ".join(map(_lacking, columns))
        said.append(f"{counted(missing, 'document')} with no {lacking} {'is' if missing == 1 else 'are'} left out.")
    if scope.unknown:
        verb = "is" if scope.unknown == 1 else "are"
        said.append(f"{counted(scope.unknown, 'document')} with no value to hold constant {verb} left out.")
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
    if scope.measure.members:
        said += family_notices(scope.result)
    return joined(*said, *(each.notice for each in scope.held))


def difference_omissions(differences: Differences) -> str:
    """Give the `omissions` of a comparison, with the documents that would be on both sides."""
    said = omissions(differences.scope, differences.grouping)
    if differences.against is None:
        return said
    groups = differences.grouping
    both = len(np.intersect1d(groups.group(differences.groups[0]), groups.group(differences.against)))
    return joined(said, f"Left out for being in both groups: {counted(both, 'document')}.") if both else said


def bands_note(scope: Scope) -> str:
    """Say how the bands around means are made."""
    return (
        f"The 95% bands of means are Wilson’s, scaled to the corpus’s spread. They count {scope.nouns}, "
        f"and need {FEWEST_UNITS}."
    )


def _screening_note(scope: Scope) -> str:
    """Say where a key word's p comes from. Ranks have no say while a column is held constant."""
    return joined(_SCREENED, "" if scope.held else _RANKED)


def tests_note(scope: Scope, tests: int = 0) -> str:
    """Say how the intervals and tests of differences and slopes are made."""
    said = [
        f"95% intervals and p count {scope.nouns}, and need {FEWEST_UNITS} on each side.",
        _screening_note(scope)
        if scope.measure.is_screening
        else "They are the more cautious of a cluster jackknife and a bootstrap.",
    ]
    if scope.held:
        kinds = (each.column if each.groups else f"{each.column} (as a straight line)" for each in scope.held)
        said.append(f"Held constant by least squares: {', '.join(kinds)}.")
    if tests:
        said.append(f"q is p corrected for {counted(tests, 'test')} (Benjamini–Hochberg).")
    return joined(*said)


def methods(found: Differences | Slopes) -> tuple[str, ...]:
    """Say for the methods paragraph which tests were run. Sentences that several questions share are the same."""
    scope = found.scope
    if not found.tests:
        return ()
    if isinstance(found, Slopes):
        asked = f"a slope over time{f' in each group of {found.second.column}' if found.second else ''}"
    elif found.against is None:
        asked = f"a difference by {found.grouping.column}"
    else:
        asked = f"a difference between {found.names[0]} and {found.grouping.labels[found.against]}"
    documents = np.unique(np.concatenate(found.members)) if isinstance(found, Slopes) else found.documents
    subset = f" ({scope.subset})" if str(scope.subset) else ""
    held = f", holding {held_columns(scope)} constant by least squares" if scope.held else ""
    said = [
        f"We tested each {scope.measure.noun} for {asked} in {counted(len(documents), 'document')}{subset}, counting "
        f"{scope.counted(scope.unit_count(documents))} as independent{held}, and corrected p for "
        f"{counted(found.tests, 'test')} (Benjamini–Hochberg).",
        _screening_note(scope) if scope.measure.is_screening else _BOTH_TESTS,
    ]
    if scope.measure.has_families:
        named = "; ".join(family.title for family in scope.result.measured_families)
        said.append(f"The summed shares of topics that we had grouped by hand were among those tests: {named}.")
    if scope.measure.by_word is not None:
        said.append("Where the documents’ lengths differed too, a finding had also to show when counted word by word.")
    return tuple(said)


def levels_methods(contrast: Contrast, levels: Levels) -> tuple[str, ...]:
    """Give the `methods` of a comparison, with the test of whether it changes with a second column."""
    if np.isnan(levels.change_q).all():
        return methods(contrast.differences)
    columns = contrast.differences.grouping.column, levels.grouping.column
    change = "We tested in the same way whether the difference by {} changes with {}.".format(*columns)
    return (*methods(contrast.differences), change)


def _model(scope: Scope) -> str:
    result = scope.result
    if scope.measure.queries:
        return f"Counted in the full text by MixLDA {__version__}."
    settings = result.settings
    # The tests and bands are this release's, whichever fitted the model.
    fitted_by = "" if result.fitted.fitted_by == __version__ else f", fitted by MixLDA {result.fitted.fitted_by}"
    return f"MixLDA {__version__}, {settings.title}, {result.topic_count} topics, seed {settings.seed}{fitted_by}."


def caption(scope: Scope, *sentences: str) -> str:
    """Say what a figure shows, and then give any doubt about its units, and its documents, subset and model."""
    measure = scope.measure
    lists = (
        f"“{name}” is {query}." for name, query in zip(measure.names, measure.queries, strict=False) if name != query
    )
    return joined(*sentences, *lists, measure.left_out, doubt_about_units(scope), f"{scope.extent}.", _model(scope))


def differences_caption(
    differences: Differences, sides: tuple[str, str] = ("each group", "the rest"), found: str = ""
) -> str:
    """Write the caption of the ranked differences, around the verdict that was `found`."""
    scope = differences.scope
    column = differences.grouping.column
    mean = f"{scope.measure.noun}’s mean {scope.measure.scale.quantity}"
    shown = f"Difference in each {mean} of a document, by {column}: {sides[0]} less {sides[1]}."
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
    measure = scope.measure
    shown = (
        f"Mean {measure.scale.quantity} of “{measure.names[topic]}”, {name} less {other}, by {levels.grouping.column}."
    )
    note = tests_note(scope) + " q is p corrected over all topics and values (Benjamini–Hochberg)."
    claim = change_claim(contrast, levels, topic)
    return caption(scope, shown, claim, note, difference_omissions(contrast.differences))


def shares_caption(scope: Scope, topics: Sequence[int], groups: Grouping, second: Grouping | None, note: str) -> str:
    """Write the caption of some topics' mean shares by group; with no `topics`, of each topic's."""
    named = "; ".join(f"“{scope.measure.names[topic]}”" for topic in topics) or f"each {scope.measure.noun}"
    by = f"{groups.column} and {second.column}" if second else groups.column
    shown = f"Mean {scope.measure.scale.quantity} of a document for {named}, by {by}."
    return caption(scope, shown, note, omissions(scope, groups, second))


def slope_omissions(slopes: Slopes) -> str:
    """Give the `omissions` of some slopes."""
    return omissions(slopes.scope, calendar(slopes.scope, "year"), slopes.second)


def slopes_caption(slopes: Slopes, found: str = "") -> str:
    """Write the caption of the ranked slopes, around the verdict that was `found`."""
    by = f", by {slopes.second.column}" if slopes.second else ""
    measure = slopes.scope.measure
    shown = f"The slope of a straight line through each {measure.noun}’s {measure.scale.quantity} over time{by}."
    return caption(slopes.scope, shown, found, tests_note(slopes.scope, slopes.tests), slope_omissions(slopes))


def along_caption(scope: Scope, topics: Sequence[int], work: str, stretches: int) -> str:
    """Write the caption of some topics' shares along one work."""
    named = "; ".join(f"“{scope.measure.names[topic]}”" for topic in topics)
    return f"The share of {named} along {work}, cut into {stretches} stretches. {_model(scope)}"
