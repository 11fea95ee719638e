"""What sets a group apart: all topics, one topic unit by unit, and its passages."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from mixlda_core.analysis.groups.columns import Grouping, before_and_after, group_columns, grouping
from mixlda_core.analysis.groups.differences import (
    MOST_LEVELS,
    Contrast,
    Levels,
    each_against_rest,
    groups_of,
    one_against_another,
)
from mixlda_core.analysis.groups.openings import first_testable, opening_column
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.export import captions, claims, word_evidence
from mixlda_core.export.findings import Finding
from mixlda_core.figures import groups as figures
from mixlda_core.reading.metadata.iso_dates import year_of
from mixlda_core.support.errors import InputError
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.export.keeping import Exhibit, exhibit
from mixlda_ui.views.groups.other_choices import survives
from mixlda_ui.views.groups.subsets import select_held
from mixlda_ui.views.groups.word_lists import measured_scope, read_behind, show_evidence
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import kept, select, view

TITLE = "What sets a group apart"
#: In the view: the column and group last compared, which the user may never have chosen.
_SHOWN = "groups shown"
_MOST_LISTED = 2500
_A_YEAR = 0
_READING = "group passages"


class Sides(NamedTuple):
    """The label of one of the `groups`, and that of the one that it stands `against`, or "" for the rest."""

    scope: Scope
    groups: Grouping
    group: str
    against: str


def choose_sides(scope: Scope) -> Sides:
    """Offer the groups to compare, and the columns to hold. The choices stand even if they leave nothing to compare."""
    shown_column, shown_group = view().get(_SHOWN, (None, None))
    opening = opening_column(scope, shown_column)
    if opening is None:
        raise InputError("These documents have no column that tells them apart. Add one under Metadata.")
    columns = group_columns(scope.result.corpus)
    with st.container(horizontal=True):
        column = select("Compare by", "groups column", columns, columns, opening, width=220)
        groups = groups_of(scope, column)
        labels = groups.labels[:_MOST_LISTED]
        testable = first_testable(scope, groups)
        first = shown_group if column == shown_column and shown_group in labels else testable
        group = select(
            "What sets apart", f"group of {column}", labels, labels, first if first in labels else labels[0], width=300
        )
        if testable:
            view()[_SHOWN] = column, group
        others = [each for each in labels if each != group]
        against = ""
        if len(others) > 1:
            against = select("From", f"against in {column}", ["", *others], ["All the rest", *others], width=300)
        scope = select_held(scope, groups.column)
    groups = groups_of(scope, column)
    if lacking := [label for label in (group, against) if label and label not in groups.labels]:
        raise InputError(f"No document in {lacking[0]} has a value in the columns under Holding constant.")
    return Sides(scope, groups, group, against)


def _choose_contrast(scope: Scope) -> Contrast:
    scope, groups, group, against = choose_sides(scope)
    labels = groups.labels
    if not against:
        return Contrast(each_against_rest(scope, groups), labels.index(group))
    return Contrast(one_against_another(scope, groups, labels.index(group), labels.index(against)), 0)


def _all_topics(space: Workspace, model: Model, contrast: Contrast) -> None:
    verdict = claims.verdict(contrast)
    notice(verdict, "info" if contrast.is_tested else "warning")
    evidence = word_evidence.findings_evidence(contrast.differences, [contrast.row])
    show_evidence(contrast.scope, evidence)
    if omitted := captions.difference_omissions(contrast.differences):
        remark(omitted)
    if doubt := claims.doubt_about_units(contrast.scope):
        notice(doubt, "warning")
    caption = captions.differences_caption(contrast.differences, contrast.names, verdict)
    figure = figures.ranked_differences(contrast)
    methods = captions.methods(contrast.differences)
    finding = Finding.of_all(verdict, contrast.differences, [contrast.row])
    noun = contrast.scope.measure.noun
    table_name = "group_word_rates" if contrast.scope.measure.queries else "group_differences"
    shown = Exhibit("group-differences", figure, caption, table_name, contrast.table, methods, evidence, finding)
    how = (
        "A whisker is a 95% interval. A solid mark is a difference that stands after allowing for the number of "
        f"tests (q < 0.05). Click a mark to look at its {noun}."
    )
    if not contrast.scope.measure.queries:
        how += f" {claims.AS_GIVEN}"
    exhibit(space, model, contrast.scope, shown, how, lambda topic: view().update({noun: topic}))


def _second_variable(contrast: Contrast) -> Grouping | None:
    result = contrast.scope.result
    corpus = result.corpus
    years = sorted(year_of(each.date) for each in corpus.documents if each.date)
    others = (each for each in group_columns(corpus) if each != contrast.differences.grouping.column)
    columns = [each for each in others if len(grouping(result, each).labels) <= MOST_LEVELS]
    options = {"": "Choose a second variable"} | ({_A_YEAR: "Before and after a year"} if years else {})
    titles: dict[Any, str] = options | {each: each for each in columns}
    with st.container(horizontal=True):
        chosen = select("Does the difference change with", "within", list(titles), list(titles.values()), width=300)
        if chosen == _A_YEAR:
            year = st.number_input("From the year", step=1, width=160, **kept("turning year", years[len(years) // 2]))
            return before_and_after(corpus, year)
    return grouping(result, chosen) if chosen else None


def _within(space: Workspace, model: Model, contrast: Contrast, topic: int, levels: Levels) -> None:
    scope = contrast.scope
    claim = claims.change_claim(contrast, levels, topic)
    finding = Finding([topic], claim, contrast.differences, [contrast.row], can_be_retested=False)
    notice(claim)
    evidence = word_evidence.change_evidence(contrast, levels, topic)
    show_evidence(scope, evidence)
    caption = captions.levels_caption(contrast, levels, topic)
    figure = figures.within_levels(contrast, levels, topic)
    table = partial(levels.table, scope.measure, topic)
    shown = Exhibit(
        "difference-within",
        figure,
        caption,
        "difference_within",
        table,
        captions.levels_methods(contrast, levels),
        evidence,
        finding=finding,
    )
    how = "The same difference for each value. Brackets count the units on either side. Click a mark to read there."
    exhibit(space, model, scope, shown, how, lambda level: view().update({_READING: ("level", 0, level)}))


def _read(
    space: Workspace, model: Model, contrast: Contrast, topic: int, units: pd.DataFrame, levels: Levels | None
) -> None:
    """The select box follows a click on a chart, and stands in for it on the keyboard."""
    scope = contrast.scope
    names = contrast.names
    titles = {("unit", side, -1): names[side] for side in (0, 1)}
    for level, label in enumerate(levels.grouping.labels if levels else ()):
        titles |= {("level", side, level): f"{names[side]}: {label}" for side in (0, 1)}
    rows = units.sort_values("share", ascending=False, kind="stable")[["side", "unit", "name", "share"]]
    for place, (side, unit, name, share) in enumerate(rows.to_numpy().tolist()):
        if place < _MOST_LISTED or ("unit", side, unit) == view().get(_READING):
            titles["unit", side, unit] = f"{place + 1}. {name} ({names[side]}, {scope.measure.scale.level(share)})"
    kind, side, which = select("Read the passages of", _READING, list(titles), list(titles.values()), width=520)
    documents = contrast.sides[side]
    if levels and kind == "level":
        documents = levels.grouping.members(documents)[which]
    elif which >= 0:
        documents = documents[scope.units.of_document[documents] == which]
    read_behind(space, model, scope, topic, documents, "group")


def _one_topic(space: Workspace, model: Model, contrast: Contrast) -> None:
    scope = contrast.scope
    ranked = contrast.ranked
    names = scope.measure.names
    noun = scope.measure.noun
    st.subheader(f"One {noun}", anchor=False)
    topic = select(noun.capitalize(), noun, ranked, [names[each] for each in ranked], contrast.clearest, width=520)
    units = contrast.by_unit(topic)
    finding = Finding([topic], claims.topic_claim(contrast, topic), contrast.differences, [contrast.row])
    notice(finding.text)
    evidence = word_evidence.topics_evidence(contrast.differences, contrast.row, [topic])
    show_evidence(scope, evidence, [topic])
    figure = figures.unit_dots(contrast, units, topic)
    table = partial(contrast.units_table, topic)
    caption = captions.units_caption(contrast, topic)
    methods = captions.methods(contrast.differences)
    shown = Exhibit(f"{noun}-by-unit", figure, caption, f"{noun}_by_unit", table, methods, evidence, finding)
    how = "A dot for each unit, and under them the mean with its interval. Click one to read its passages, below."
    if units["side"].value_counts().max() > figures.MOST_DOTS:
        how += f" At most {figures.MOST_DOTS:,} dots a side are drawn, evenly from least to most."
    exhibit(space, model, scope, shown, how, lambda dot: view().update({_READING: ("unit", *dot)}))
    survives(space, model, contrast.differences, contrast.row, topic)
    levels = None
    try:
        if second := _second_variable(contrast):
            _within(space, model, contrast, topic, levels := contrast.within(second))
    except InputError as error:
        notice(str(error), "warning")
    st.subheader("Its passages", anchor=False)
    _read(space, model, contrast, topic, units, levels)


def differences(space: Workspace, model: Model) -> None:
    """Draw the tab that says what sets a group apart."""
    contrast = _choose_contrast(measured_scope(space, model))
    if not contrast.ranked:
        raise InputError("Every topic is hidden. Show one again on the Topics page.")
    _all_topics(space, model, contrast)
    _one_topic(space, model, contrast)
