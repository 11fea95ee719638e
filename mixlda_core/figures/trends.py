"""Topic shares over time, by category and along a work. A point's `customdata` is its group, topic and series."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.analysis.groups.measures import topic_measure
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.groups.trends import ALL, Trend
from mixlda_core.analysis.passages.along_work import Stretches
from mixlda_core.figures.intervals import (
    Marks,
    difference_marks,
    group_hue,
    interval_chart,
    means_axis,
    names_axis,
    titled,
    wrapped,
)
from mixlda_core.figures.style import Figure, axis, faded, figure, line, numbers, plain
from mixlda_core.model.result import Result

#: Heights in pixels.
_PANEL = 230
_GAP = 62
_BARS = 55


def _title(scope: Scope, by: str) -> str:
    return f"{scope.measure.noun.capitalize()} {scope.measure.scale.quantity} by {by}"


def _hover(scope: Scope, trend: Trend, topic: int) -> list[str]:
    name = plain(scope.measure.names[topic], 70)
    if trend.name != ALL:
        name += f"<br>{plain(trend.name)}"
    return [
        f"{name}<br>{plain(label, 70)}: {scope.measure.scale.level(share)}<br>{_amount(scope, trend, group)}"
        for group, (label, share) in enumerate(zip(trend.labels, trend.shares[:, topic], strict=True))
    ]


def _amount(scope: Scope, trend: Trend, group: int) -> str:
    units = f" in {plain(scope.counted(trend.units[group]))}" if scope.units.column else ""
    return f"Documents: {len(trend.members[group]):,}{units}; tokens: {trend.tokens[group]:,}"


def _band(trend: Trend, topic: int, hue: int, factor: float) -> Figure:
    """A closed outline for each unbroken stretch of groups that have a band."""
    known = np.flatnonzero(~np.isnan(trend.low[:, topic]))
    x: list[float] = []
    y: list[float] = []
    for stretch in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        groups = np.repeat(stretch, 2) if len(stretch) == 1 else stretch
        places = groups + np.array([-0.1, 0.1]) if len(stretch) == 1 else groups
        x += [*places, *places[::-1], np.nan]
        y += [*trend.low[groups, topic], *trend.high[groups[::-1], topic], np.nan]
    shape = {"mode": "none", "fill": "toself", "fillcolor": faded(hue, 0.16), "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "x": numbers(x), "y": numbers(factor * np.array(y)), **shape}


def _line(scope: Scope, trends: Sequence[Trend], series: int, topic: int, style: int) -> list[Figure]:
    """A band and its line, whose points are hollow where there are too few units for a band."""
    trend = trends[series]
    places = range(len(trend.labels))
    name = scope.measure.names[topic] if trend.name == ALL else trend.name
    hue = scope.measure.hues[topic] if trend.name == ALL else group_hue(series)
    factor = scope.measure.scale.factor
    drawn = line(name, places, factor * trend.shares[:, topic], style, hue, mode="lines+markers", hoverinfo="text")
    symbol = drawn["marker"]["symbol"]
    drawn["marker"]["symbol"] = [f"{symbol}-open" if np.isnan(low) else symbol for low in trend.low[:, topic]]
    drawn |= {"hovertext": _hover(scope, trend, topic), "customdata": [[group, topic, series] for group in places]}
    return [each | {"legendgroup": plain(name)} for each in (_band(trend, topic, hue, factor), drawn)]


def _amounts(scope: Scope, trends: Sequence[Trend], topic: int) -> list[Figure]:
    return [
        {
            "type": "bar",
            "x": list(range(len(trend.labels))),
            "y": trend.tokens.tolist(),
            "marker": {"color": faded(-1 if trend.name == ALL else group_hue(series), 0.55)},
            "showlegend": False,
            "hoverinfo": "text",
            "hovertext": [_amount(scope, trend, group) for group in range(len(trend.labels))],
            "customdata": [[group, topic, series] for group in range(len(trend.labels))],
        }
        for series, trend in enumerate(trends)
    ]


def over_time(scope: Scope, trends: Sequence[Trend], topics: Sequence[int], step: str, apart: bool = False) -> Figure:
    """Draw shares by date above the amount of text. Topics `apart`, or with lines by group, have a panel each."""
    labels = trends[0].labels
    is_grouped = trends[0].name != ALL
    panels = [[topic] for topic in topics] if apart or is_grouped else [list(topics)]
    across = min(len(panels), 2 if len(panels) == 4 else 3)
    rows = -(-len(panels) // across)
    tall = _PANEL + 70 if rows == 1 else _PANEL
    whole = rows * (tall + _GAP) - _GAP + 20 + _BARS
    ticks = list(range(len(labels)))[:: -(-len(labels) * across // 12)]
    traces: list[Figure] = []
    layout: Figure = {"annotations": [], "barmode": "stack"}

    def add(members: list[Figure], column: int, top: float, height: float, x: Figure, y: Figure) -> None:
        number = str(count + 1) if (count := sum(name.startswith("xaxis") for name in layout)) else ""
        left = column / across + 0.02 if column else 0
        right = (column + 1) / across - 0.02 if column < across - 1 else 1
        frame: Figure = {
            "tickvals": ticks,
            "ticktext": [labels[tick] for tick in ticks],
            "range": [-0.5, len(labels) - 0.5],
        }
        layout[f"xaxis{number}"] = axis(domain=[left, right], anchor=f"y{number}", showgrid=False, **frame, **x)
        layout[f"yaxis{number}"] = y | {"domain": [max(1 - (top + height) / whole, 0), 1 - top / whole]}
        layout[f"yaxis{number}"] |= {"anchor": f"x{number}", "rangemode": "tozero", "showticklabels": not column}
        traces.extend(each | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for each in members)

    for number, panel in enumerate(panels):
        row, column = divmod(number, across)
        pairs = [(series, topic) for topic in panel for series in range(len(trends))]
        drawn = [each for style, pair in enumerate(pairs) for each in _line(scope, trends, *pair, style)]
        drawn = [each | {"showlegend": False} if number or (apart and not is_grouped) else each for each in drawn]
        y = means_axis(scope.measure.scale, has_title=not column, **({"matches": "y"} if number else {}))
        add(drawn, column, row * (tall + _GAP), tall, {"showticklabels": row < rows - 1}, y)
        if apart or is_grouped:
            place = {"x": (column + 0.5) / across, "y": 1 - row * (tall + _GAP) / whole, "yanchor": "bottom"}
            name = {"text": f"<b>{plain(scope.measure.names[panel[0]], 120 // across)}</b>", "showarrow": False}
            layout["annotations"].append({"xref": "paper", "yref": "paper", "xanchor": "center", **place, **name})
    for column in range(across):
        add(
            _amounts(scope, trends, panels[column][0]),
            column,
            whole - _BARS,
            _BARS,
            {},
            axis("" if column else "Tokens", nticks=3),
        )
    drawing = figure("", traces, layout.pop("xaxis"), layout.pop("yaxis"), whole + 150, showlegend=True, **layout)
    return titled(drawing, _title(scope, step), scope, 22 if layout["annotations"] else 0)


def by_group(scope: Scope, trends: Sequence[Trend], topics: Sequence[int], column: str) -> Figure:
    """Draw a row for each group, with a mark for each topic and series."""
    names = scope.measure.names
    scale = scope.measure.scale
    marks = []
    for topic in topics:
        for series, trend in enumerate(trends):
            name = names[topic] if trend.name == ALL else f"{names[topic]} · {trend.name}"
            hue = scope.measure.hues[topic] if trend.name == ALL or len(topics) > 1 else group_hue(series)
            shares, low, high = (scale.factor * each[:, topic] for each in (trend.shares, trend.low, trend.high))
            picks = [[group, topic, series] for group in range(len(shares))]
            marks.append(Marks(name, hue, shares, low, high, ~np.isnan(low), _hover(scope, trend, topic), picks))
    x = means_axis(scale)
    return titled(interval_chart(trends[0].labels, marks, x), _title(scope, column), scope)


def heat_map(scope: Scope, trend: Trend, topics: Sequence[int], column: str) -> Figure:
    """Draw a cell for each group and topic, shaded by its mean share."""
    scale = scope.measure.scale
    hover = [_hover(scope, trend, topic) for topic in topics]
    cells = {
        "type": "heatmap",
        "z": [numbers(scale.factor * row) for row in trend.shares[:, topics]],
        "zmin": 0,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, faded(0, 0.03)], [0.4, faded(0, 0.6)], [1, faded(0, 1)]],
        "colorbar": {
            "ticksuffix": scale.tick,
            "thickness": 12,
            "lenmode": "pixels",
            "len": 160,
            "y": 1,
            "yanchor": "top",
        },
        "text": [list(row) for row in zip(*hover, strict=True)],
        "hoverinfo": "text",
        "customdata": [[[group, topic, 0] for topic in topics] for group in range(len(trend.labels))],
    }
    names = [wrapped(scope.measure.names[topic], 34, 1) for topic in topics]
    x = axis(tickvals=list(range(len(topics))), ticktext=names, tickangle=-40, showgrid=False, side="top")
    y, row = names_axis(trend.labels)
    drawing = figure("", [cells], x, y, 240 + row * len(trend.labels))
    return titled(drawing, f"{scope.measure.noun.capitalize()}s by {column}", scope, 20 + 4 * max(map(len, names)))


def rise_and_fall(slopes: Slopes, topics: Sequence[int]) -> Figure:
    """Draw some topics' slopes with their intervals. A mark's `customdata` is its topic and series."""
    scope = slopes.scope
    scale = scope.measure.scale
    marks = []
    names = [scope.measure.names[topic] for topic in topics]
    for series, name in enumerate(slopes.names):
        slope = [each[series, topics] for each in slopes.slope]
        hue = [scope.measure.hues[topic] for topic in topics] if name == ALL else group_hue(series)
        picks = [[topic, series] for topic in topics]
        marks.append(difference_marks(scale, name, hue, names, slope, slopes.q[series, topics], picks))
    x = axis(f"Change in {scale.quantity}, in {scale.long_step} a {slopes.step}")
    return titled(
        interval_chart(names, marks, x, zero=True), f"{scope.measure.noun.capitalize()}s that rise and fall", scope
    )


def along_work(result: Result, stretches: Stretches, topics: Sequence[int], work: str) -> Figure:
    """Draw some topics' shares in the stretches along one work."""
    shares = stretches.shares
    measure = topic_measure(result)
    places = numbers(stretches.middles)
    traces = [
        line(
            measure.names[topic],
            places,
            shares[:, list(measure.members[topic])].sum(axis=1),
            series,
            measure.hues[topic],
            mode="lines+markers",
            customdata=[[stretch, topic, 0] for stretch in range(len(shares))],
            hovertext=[plain(title, 80) for title in stretches.titles],
            hovertemplate="%{hovertext}<br>%{y:.1%}",
        )
        for series, topic in enumerate(topics)
    ]
    x = axis("Place in the work", tickformat=".0%", range=[0, 1])
    y = axis("Share", tickformat=".0%", rangemode="tozero")
    return figure(f"Topics along {plain(work)}", traces, x, y, 420, showlegend=True)
