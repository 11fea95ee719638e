"""Topic shares over time, by category and along a work. A point's `customdata` is its group and topic."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.analysis.trends import Trend
from mixlda_core.figures.style import Figure, axis, colour, faded, figure, label_axis, line, numbers, plain
from mixlda_core.result import Result

_PATTERNS = ("", "/", ".", "x", "\\", "-")


def _points(trend: Trend, topic: int, name: str) -> Figure:
    groups = zip(trend.labels, trend.members, trend.shares[:, topic], strict=True)
    return {
        "customdata": [[group, topic] for group in range(len(trend.labels))],
        "hovertext": [
            f"{plain(name)}<br>{plain(label)}: {share:.1%} in {len(members):,} documents"
            for label, members, share in groups
        ],
        "hoverinfo": "text",
    }


def _band(trend: Trend, topic: int) -> Figure:
    """A closed outline for each unbroken stretch of groups that have a band."""
    known = np.flatnonzero(~np.isnan(trend.low[:, topic]))
    x: list[float] = []
    y: list[float] = []
    for stretch in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        groups = np.repeat(stretch, 2) if len(stretch) == 1 else stretch
        places = groups + np.array([-0.1, 0.1]) if len(stretch) == 1 else groups
        x += [*places, *places[::-1], np.nan]
        y += [*trend.low[groups, topic], *trend.high[groups[::-1], topic], np.nan]
    shape = {"mode": "none", "fill": "toself", "fillcolor": faded(topic, 0.16), "legendgroup": str(topic)}
    return {
        "type": "scatter",
        "x": numbers(x),
        "y": numbers(y),
        "hoverinfo": "skip",
        "showlegend": False,
        **shape,
    }


def over_time(result: Result, trend: Trend, topics: Sequence[int], unit: str) -> Figure:
    places, names = range(len(trend.labels)), result.names
    traces = [_band(trend, topic) for topic in topics]
    for series, topic in enumerate(topics):
        more = _points(trend, topic, names[topic]) | {"mode": "lines+markers", "legendgroup": str(topic)}
        traces.append(line(names[topic], places, trend.shares[:, topic], series, topic, **more))
    counts = {
        "type": "bar",
        "x": list(places),
        "y": [len(members) for members in trend.members],
        "yaxis": "y2",
        "marker": {"color": "rgba(136,136,136,0.5)"},
        "showlegend": False,
        "hovertemplate": "%{y} documents<extra></extra>",
    }
    ticks = list(places[:: -(-len(places) // 10)])
    x = axis(tickvals=ticks, ticktext=[trend.labels[tick] for tick in ticks], anchor="y2", showgrid=False)
    y = axis("Mean share of a document", tickformat=".0%", rangemode="tozero", domain=[0.22, 1])
    below = axis("Documents", domain=[0, 0.15], nticks=2)
    return figure(f"Topic share by {unit}", [*traces, counts], x, y, 430, showlegend=True, yaxis2=below)


def by_group(result: Result, trend: Trend, topics: Sequence[int], column: str) -> Figure:
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": plain(result.names[topic]),
            "y": list(range(len(trend.labels))),
            "x": numbers(trend.shares[:, topic]),
            "error_x": {
                "array": numbers(trend.high[:, topic] - trend.shares[:, topic]),
                "arrayminus": numbers(trend.shares[:, topic] - trend.low[:, topic]),
                "color": "#888888",
                "thickness": 1.2,
                "width": 0,
            },
            "marker": {
                "color": colour(topic),
                "pattern": {"shape": _PATTERNS[series % 6], "fillmode": "overlay"},
            },
            **_points(trend, topic, result.names[topic]),
        }
        for series, topic in enumerate(topics)
    ]
    labels = [f"{label[:28]} ({len(members):,})" for label, members in zip(trend.labels, trend.members, strict=True)]
    x, y = (
        axis("Mean share of a document", tickformat=".0%"),
        label_axis(labels, range=[len(labels) - 0.5, -0.5]),
    )
    height = 170 + len(labels) * (12 + 10 * len(topics))
    return figure(f"Topic share by {plain(column)}", traces, x, y, height, showlegend=True)


def along_work(result: Result, shares: np.ndarray, topics: Sequence[int], work: str) -> Figure:
    places = numbers((np.arange(len(shares)) + 0.5) / len(shares))
    traces = [
        line(
            result.names[topic],
            places,
            shares[:, topic],
            series,
            topic,
            mode="lines+markers",
            customdata=[[stretch, topic] for stretch in range(len(shares))],
        )
        for series, topic in enumerate(topics)
    ]
    x = axis("Place in the work", tickformat=".0%", range=[0, 1])
    y = axis("Share", tickformat=".0%", rangemode="tozero")
    return figure(f"Topics along {plain(work)}", traces, x, y, 420, showlegend=True)
