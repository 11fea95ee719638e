"""Trend charts, and the passages behind a point."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from mixlda_core.analysis.groups import trends
from mixlda_core.analysis.groups.columns import Grouping, category_columns, group_columns, grouping
from mixlda_core.analysis.groups.covariates import DATE
from mixlda_core.analysis.groups.independence import counted_for_groups
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS
from mixlda_core.analysis.groups.slopes import Slopes, fit_slopes
from mixlda_core.analysis.groups.subsets import Scope, chosen_unit
from mixlda_core.analysis.passages.along_work import Work, long_works, stretches_along
from mixlda_core.corpus.records import Corpus
from mixlda_core.export import captions, claims, word_evidence
from mixlda_core.export.findings import Finding
from mixlda_core.figures import trends as figures
from mixlda_core.figures.intervals import MOST_SERIES
from mixlda_core.support.errors import InputError
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.export.keeping import Exhibit, exhibit
from mixlda_ui.views.groups.other_choices import survives
from mixlda_ui.views.groups.subsets import select_held
from mixlda_ui.views.groups.word_lists import read_behind, show_evidence
from mixlda_ui.views.read.passages import quotable_cards
from mixlda_ui.widgets.display import OnPick, paged
from mixlda_ui.widgets.headings import offered_topics
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import kept_document
from mixlda_ui.widgets.session import kept, select, select_topics, view

_PASSAGES = 5
_ROWS = 60
_UNCHOSEN = "Click a point, or choose here"
_HOLLOW = f"A hollow point has fewer than {FEWEST_UNITS} units, and so no interval. Click a point to read its passages."


def _stop(reason: str) -> None:
    notice(reason)
    st.stop()


def _topics(scope: Scope, slopes: Slopes | None = None) -> list[int]:
    """At first the topic that was last looked at, or else the two that change most. Of typed words, all."""
    measure = scope.measure
    if measure.queries:
        every = list(measure.shown)
        if len(every) <= MOST_SERIES:
            return every
        return select_topics("Words", "trend words", measure.names, every, every[:2]) or every[:1]
    visible = offered_topics(scope.result, with_families=True)
    usual = slopes.most_changed if slopes and slopes.most_changed else visible
    first = [view()["topic"]] if view().get("topic") in visible else usual[:2]
    topics = select_topics("Topics", "trend topics", scope.measure.names, visible, first)
    if not topics:
        _stop("Choose one or more topics.")
    return topics


def _visible(scope: Scope) -> list[int]:
    if not scope.measure.shown:
        _stop("Every topic is hidden. Show one again on the Topics page.")
    return list(scope.measure.shown)


def _second(scope: Scope, but: str = "") -> Grouping | None:
    """A column with few enough groups in the subset to tell their colours apart."""
    columns = (each for each in category_columns(scope.result.corpus) if each != but)
    found = {each: grouping(scope.result, each).among(scope.documents) for each in columns}
    few = [name for name, groups in found.items() if 1 < len(groups.labels) <= MOST_SERIES]
    reason = f"Columns with up to {MOST_SERIES} values. For others, choose a subset or make bins on the Groups page."
    return found.get(select("Split by", "second", ["", *few], ["Nothing", *few], width=200, help=reason))


def _steps(scope: Scope, lines: int = 1) -> tuple[list[str], str | None]:
    steps, suggested = trends.calendar_units(scope.result.corpus, scope, lines)
    if not suggested:
        _stop("These documents have no dates. Attach a sheet with a date column on the Groups page, under Metadata.")
    return steps, suggested


def _cautions(scope: Scope, *groupings: Grouping | None) -> None:
    """A doubt about the units is a warning only if the user's own choice has caused it."""
    doubt = claims.doubt_about_units(scope)
    is_warning = chosen_unit(scope.result) is not None
    if said := claims.joined(captions.omissions(scope, *groupings), "" if is_warning else doubt):
        remark(said)
    if doubt and is_warning:
        notice(doubt, "warning")


def _picking(name: str) -> OnPick:
    return lambda point: view().update({name: point[0], "point topic": point[1], "point series": point[2]})


def _choose_point(scope: Scope, topics: Sequence[int], name: str, titles: dict[int, str]) -> tuple[int | None, int]:
    """The select boxes follow a click on the chart, and stand in for it on the keyboard."""
    group = select("Read the passages of", name, [None, *titles], [_UNCHOSEN, *titles.values()])
    return group, select("About", "point topic", topics, [scope.measure.names[topic] for topic in topics])


def _behind_point(
    space: Workspace, model: Model, scope: Scope, lines: Sequence[trends.Trend], topics: Sequence[int], name: str
) -> None:
    labels = enumerate(lines[0].labels)
    titles = {group: label for group, label in labels if any(len(line.members[group]) for line in lines)}
    with st.container(horizontal=True):
        group, topic = _choose_point(scope, topics, name, titles)
        series = select("In", "point series", range(len(lines)), [each.name for each in lines]) if lines[1:] else 0
    if group is not None:
        read_behind(space, model, scope, topic, lines[series].members[group], name)


def _slopes_if_any(scope: Scope) -> Slopes | None:
    try:
        return fit_slopes(scope)
    except InputError:
        return None


def over_time(space: Workspace, model: Model, scope: Scope) -> None:
    """Draw the tab of some topics' shares by date."""
    slopes = _slopes_if_any(scope)
    topics = _topics(scope, slopes)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        second = _second(scope)
        steps, suggested = _steps(scope, len(second.labels) if second else 1)
        step = select("One point for each", "trend step", steps, steps, suggested, width=200, filter_mode=None)
        apart = len(topics) > 1 and not second and st.toggle("Side by side", **kept("apart", False))
    dates = trends.calendar(scope, step)
    scope = counted_for_groups(scope, dates)
    lines = trends.trends_by(scope, dates, second)
    name = f"period-{step}-{dates.labels[0]}"
    found = evidence = ""
    methods: tuple[str, ...] = ()
    if slopes and slopes.tests and not second:
        found = " ".join(claims.slope_claim(slopes, 0, topic) for topic in topics)
        methods = captions.methods(slopes)
        evidence = word_evidence.topics_evidence(slopes, 0, topics)
        notice(found)
    _cautions(scope, dates, second)
    note = claims.joined("Bars give the tokens in each bin.", captions.bands_note(scope), found)
    shown = Exhibit(
        f"{scope.measure.noun}s-over-time",
        figures.over_time(scope, lines, topics, step, apart),
        captions.shares_caption(scope, topics, dates, second, note),
        "trends",
        partial(trends.trends_table, scope.measure, lines),
        (*methods, captions.bands_note(scope)),
        evidence,
        finding=Finding(topics, found, slopes if found else None),
    )
    how = f"A band is a 95% interval. A gap has no document, and the bars say how much text there is. {_HOLLOW}"
    exhibit(space, model, scope, shown, how, _picking(name))
    show_evidence(scope, evidence, topics)
    _behind_point(space, model, scope, lines, topics, name)


def rise_and_fall(space: Workspace, model: Model, scope: Scope) -> None:
    """Draw the tab of every topic's slope."""
    _steps(scope)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        second = _second(scope)
        scope = select_held(scope, DATE)
    slopes = fit_slopes(scope, second)
    scope = slopes.scope
    order = np.nan_to_num(slopes.slope.value).sum(axis=0)
    ranked = sorted(_visible(scope), key=lambda topic: -order[topic])
    verdict = claims.rise_and_fall(slopes)
    notice(verdict, "info" if slopes.tests else "warning")
    evidence = word_evidence.findings_evidence(slopes, range(len(slopes.names)))
    show_evidence(scope, evidence)
    _cautions(scope, trends.calendar(scope, "year"), second)
    caption = captions.slopes_caption(slopes, verdict)
    figure = figures.rise_and_fall(slopes, ranked)
    finding = Finding.of_all(verdict, slopes, range(len(slopes.names)))
    noun = scope.measure.noun
    methods = captions.methods(slopes)
    shown = Exhibit("rise-and-fall", figure, caption, f"{noun}_trends", slopes.table, methods, evidence, finding)
    how = (
        f"A straight line through each {noun}’s {scope.measure.scale.quantity}s, with a 95% interval. It misses a rise "
        "that falls again. A solid mark stands after allowing for the number of tests (q < 0.05). Click a mark to "
        f"look at its {noun}."
    )
    chosen = f"slope {noun}"
    exhibit(space, model, scope, shown, how, lambda mark: view().update({chosen: mark[0], "point series": mark[1]}))
    _one_slope(space, model, slopes, ranked)


def _one_slope(space: Workspace, model: Model, slopes: Slopes, ranked: list[int]) -> None:
    scope = slopes.scope
    noun = scope.measure.noun
    st.subheader(f"One {noun}", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = [scope.measure.names[topic] for topic in ranked]
        topic = select(noun.capitalize(), f"slope {noun}", ranked, titles, slopes.most_changed[0], width=520)
        series = select("In", "point series", range(len(slopes.names)), slopes.names) if slopes.second else 0
        its_line = {f"trend {noun}s": [topic], "trends tab": "Over time"}
        st.button("See its line", on_click=view().update, args=(its_line,))
    if slopes.tests:
        notice(claims.slope_claim(slopes, series, topic))
        show_evidence(scope, word_evidence.topics_evidence(slopes, series, [topic]), [topic])
    survives(space, model, slopes, series, topic)
    st.subheader("Its passages", anchor=False)
    read_behind(space, model, scope, topic, slopes.members[series], "slope")


def _categories(scope: Scope, name: str, by_author: bool = False) -> Grouping:
    columns = group_columns(scope.result.corpus)
    usual = (each for each in columns if each.casefold() == "author" and by_author)
    default = next(usual, columns[0] if columns else "")
    column = select("Group by", name, [*columns, ""], [*columns, "Each document"], default, width=220)
    groups = grouping(scope.result, column).among(scope.documents)
    if not groups.labels:
        _stop("No document of this subset has a value in that column.")
    return groups


def _page_of(groups: Grouping) -> tuple[slice, str]:
    """Many groups are shown a page at a time, and the caption says so."""
    rows = paged(range(len(groups.labels)), f"groups-{hash(groups.column)}", size=_ROWS)
    said = f"Groups {rows[0] + 1:,} to {rows[-1] + 1:,} of {len(groups.labels):,}. "
    return slice(rows[0], rows[-1] + 1), said if len(rows) < len(groups.labels) else ""


def by_group(space: Workspace, model: Model, scope: Scope) -> None:
    """Draw the tab of some topics' shares in each group of a column."""
    topics = _topics(scope)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        groups = _categories(scope, "category")
        second = _second(scope, groups.column)
        label = f"Largest {scope.measure.scale.quantity} first"
        if st.toggle(label, help=f"Of the first {scope.measure.noun}.", **kept("by share", False)):
            groups = trends.by_share(scope, groups, topics[0])
        rows, part = _page_of(groups)
    scope = counted_for_groups(scope, groups)
    lines = trends.trends_by(scope, groups, second, rows)
    name = f"group-{hash(tuple(lines[0].labels))}"
    _cautions(scope, groups, second)
    shown = Exhibit(
        f"{scope.measure.noun}s-by-category",
        figures.by_group(scope, lines, topics, groups.column),
        captions.shares_caption(scope, topics, groups, second, part + captions.bands_note(scope)),
        "trends",
        lambda: trends.trends_table(scope.measure, trends.trends_by(scope, groups, second)),
        (captions.bands_note(scope),),
        finding=Finding(topics),
    )
    how = f"{part}A whisker is a 95% interval. The Groups page tests differences. {_HOLLOW}"
    exhibit(space, model, scope, shown, how, _picking(name))
    _behind_point(space, model, scope, lines, topics, name)


def heat_map(space: Workspace, model: Model, scope: Scope) -> None:
    """Draw the tab of every topic's share in each group of a column."""
    topics = _visible(scope)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        groups = _categories(scope, "heat rows", by_author=True)
        rows, part = _page_of(groups)
    scope = counted_for_groups(scope, groups)
    lines = trends.trends_by(scope, groups, None, rows)
    name = f"group-{hash(tuple(lines[0].labels))}"
    remark(captions.omissions(scope, groups))
    shown = Exhibit(
        "heat-map",
        figures.heat_map(scope, lines[0], topics, groups.column),
        captions.shares_caption(scope, (), groups, None, part.strip()),
        "trends",
        lambda: trends.trends_table(scope.measure, trends.trends_by(scope, groups)),
    )
    mean = f"the {scope.measure.noun}’s mean {scope.measure.scale.quantity}"
    how = f"{part}The stronger the colour, the larger {mean}. Click a cell to read its passages."
    exhibit(space, model, scope, shown, how, _picking(name))
    _behind_point(space, model, scope, lines, topics, name)


def along_work(space: Workspace, model: Model, scope: Scope) -> None:
    """Draw the tab of some topics' shares from the beginning of one work to its end."""
    result = scope.result
    corpus = result.corpus
    topics = _topics(scope)
    works = long_works(corpus, scope.documents)
    if not works:
        _stop("No work has three or more passages. Shorter passages can be cut on the Corpus page.")
    work = _select_work(corpus, works)
    stretches = stretches_along(result, work)
    name = f"stretch-{hash(work)}"
    caption = captions.along_caption(scope, topics, work.title, len(stretches.places))
    figure = figures.along_work(result, stretches, topics, work.title)
    shown = Exhibit(
        "topics-along-a-work", figure, caption, "along_work", partial(stretches.table, corpus), finding=Finding(topics)
    )
    how = "The work from beginning to end. Click a point to read its passages."
    exhibit(space, model, scope, shown, how, _picking(name))
    with st.container(horizontal=True):
        stretch, topic = _choose_point(scope, topics, name, dict(enumerate(stretches.titles)))
    if stretch is not None:
        members = list(scope.measure.members[topic])
        passages = stretches.passages[stretch].tolist()
        found = sorted(passages, key=lambda each: -result.passage_shares[each, members].sum())
        quotable_cards(space, model, [(passage, None) for passage in found[:_PASSAGES]], members)


def _select_work(corpus: Corpus, works: Sequence[Work]) -> Work:
    """Draw the box for a whole work, if any was cut up, and else or on request the box for one document."""
    wholes = [work for work in works if len(work.documents) > 1]
    singles = {work.documents[0]: work for work in works if len(work.documents) == 1}
    if wholes:
        uses = Counter(work.title for work in wholes)
        titles = [
            work.title if uses[work.title] == 1 else f"{work.title} ({corpus.documents[work.documents[0]].id})"
            for work in wholes
        ]
        options: list[Work | None] = [*wholes]
        if singles:
            options.append(None)
            titles.append("One document by itself")
        if whole := select("Work", "whole work", options, titles):
            return whole
    return singles[kept_document(corpus, list(singles))]
