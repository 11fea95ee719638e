"""Trend charts, and the passages behind a point."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from mixlda_core.analysis import trends
from mixlda_core.analysis.reading import strongest_passages
from mixlda_core.figures import trends as figures
from mixlda_core.figures.markup import passage_card
from mixlda_core.result import Result
from mixlda_ui.widgets.display import OnPick, chart, download_csv
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.pickers import kept_document
from mixlda_ui.widgets.session import select, view

_PASSAGES = 5
_BANDS = "would move if other documents had been drawn (95%, resampling whole works)."


def _picking(name: str) -> OnPick:
    return lambda point: view().update({name: point[0], "point topic": point[1]})


def _behind_point(
    result: Result,
    topics: Sequence[int],
    name: str,
    groups: dict[int, str],
    find: Callable[[int, int], Sequence[int]],
) -> None:
    """The select boxes follow a click on the chart, and stand in for it on the keyboard."""
    with st.container(horizontal=True):
        group = select(
            "Read the passages of", name, [None, *groups], ["Click a point, or choose here", *groups.values()]
        )
        topic = select("About", "point topic", topics, [result.names[topic] for topic in topics])
    if group is not None:
        passages = find(group, topic)
        if not passages:
            notice("This topic has no word there.")
        for passage in passages:
            st.html(passage_card(result, passage, {topic}))


def _under_trend(result: Result, trend: trends.Trend, topics: Sequence[int], name: str, lacking: str) -> None:
    def find(group: int, topic: int) -> list[int]:
        return strongest_passages(result, topic, _PASSAGES, 3, trend.members[group])

    if trend.left_out:
        st.caption(f"Documents left out for want of {lacking}: {trend.left_out:,}.")
    groups = {group: label for group, label in enumerate(trend.labels) if len(trend.members[group])}
    _behind_point(result, topics, name, groups, find)
    download_csv(lambda: trend.table(result, range(result.topic_count)), "trends")


def over_time(result: Result, topics: Sequence[int]) -> None:
    units, suggested = result.remember("calendar units", lambda: trends.calendar_units(result.corpus))
    if not suggested:
        return notice(
            "These documents have no dates. On the Corpus page, choose a date column or add a metadata sheet."
        )
    unit = select("One point for each", "unit", units, units, suggested, width=200, filter_mode=None)
    trend = trends.by_date(result, unit)
    how = f"A band shows how far the line {_BANDS} A gap has no document. Click a point to read its passages."
    chart(figures.over_time(result, trend, topics, unit), "topics-over-time", how, _picking(f"period-{unit}"))
    return _under_trend(result, trend, topics, f"period-{unit}", "so precise a date")


def by_group(result: Result, topics: Sequence[int]) -> None:
    columns = result.remember("category columns", lambda: trends.category_columns(result.corpus))
    column = select("Group by", "category", [*columns, None], [*columns, "Each document"], width=260)
    trend, name = trends.by_category(result, column), f"group-{hash(column)}"
    how = f"Brackets count documents. A whisker shows how far the bar {_BANDS} Click a bar to read its passages."
    chart(
        figures.by_group(result, trend, topics, column or "document"),
        "topics-by-category",
        how,
        _picking(name),
    )
    _under_trend(result, trend, topics, name, "a value")


def along_work(result: Result, topics: Sequence[int]) -> None:
    corpus = result.corpus
    long_works = np.flatnonzero(np.bincount(corpus.passage_document[corpus.passage_lengths > 0]) > 2).tolist()
    if not long_works:
        return notice("No document has three or more passages. Shorter passages can be cut on the Corpus page.")
    work = kept_document(corpus, long_works)
    stretches, shares = trends.along_document(result, work)
    how = "The work from beginning to end. Click a point to read its passages."
    figure = figures.along_work(result, shares, topics, corpus.documents[work].id)
    chart(figure, "topics-along-a-work", how, _picking(f"stretch-{work}"))

    def find(stretch: int, topic: int) -> list[int]:
        return sorted(stretches[stretch].tolist(), key=lambda each: -result.passage_counts[each, topic])[:_PASSAGES]

    ends = [corpus.passage_positions[stretch[[0, -1]]].tolist() for stretch in stretches]
    titles = {number: f"Passages {first} to {last}" for number, (first, last) in enumerate(ends)}
    _behind_point(result, topics, f"stretch-{work}", titles, find)
    columns = [
        "first_passage",
        "last_passage",
        *(f"topic_{topic + 1}" for topic in range(result.topic_count)),
    ]
    return download_csv(lambda: pd.DataFrame(np.hstack([ends, shares]), columns=columns), "along_work")
