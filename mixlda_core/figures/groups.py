"""What sets a group apart: all topics ranked, one topic unit by unit, and one topic by a second column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.differences import Contrast, Levels
from mixlda_core.figures.intervals import (
    Marks,
    difference_marks,
    interval_chart,
    marks_trace,
    means_axis,
    names_axis,
    titled,
)
from mixlda_core.figures.style import Figure, axis, faded, figure, numbers, plain

MOST_DOTS = 1500


def _difference_axis(contrast: Contrast) -> Figure:
    name, other = (plain(each, 30) for each in contrast.names)
    return axis(f"← more in {other}   ·   {contrast.scope.measure.scale.long_step}   ·   more in {name} →")


def ranked_differences(contrast: Contrast, order: Sequence[int] = (), title_end: str = "") -> Figure:
    """Draw the differences of the visible topics, or of those in `order`. A mark's `customdata` is its topic."""
    topics = list(order) or contrast.ranked
    names = [contrast.scope.measure.names[topic] for topic in topics]
    marks = difference_marks(
        contrast.scope.measure.scale,
        "",
        [contrast.scope.measure.hues[topic] for topic in topics],
        names,
        [each[topics] for each in contrast.difference],
        contrast.q[topics],
        topics,
    )
    drawing = interval_chart(names, [marks], _difference_axis(contrast), zero=True)
    title = f"{contrast.differences.grouping.column}: {' against '.join(contrast.names)}{title_end}"
    return titled(drawing, title, contrast.scope)


def unit_dots(contrast: Contrast, units: pd.DataFrame, topic: int) -> Figure:
    """Draw the table of `Contrast.by_unit`. A dot's `customdata` is its side and unit; a mean's unit is -1."""
    scope = contrast.scope
    scale = scope.measure.scale
    traces = []
    for side, rows in units.groupby("side"):
        spread = np.linspace(0, len(rows) - 1, min(len(rows), MOST_DOTS)).astype(int)
        shown = rows.sort_values("share", kind="stable").iloc[spread]
        facts = zip(shown["name"], shown["share"], shown["documents"], strict=True)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": numbers(scale.factor * shown["share"]),
                "y": numbers(side - 0.32 + 0.45 * (np.arange(len(shown)) * 0.618 % 1)),
                "marker": {"color": faded(scope.measure.hues[topic], 0.55), "size": 9},
                "hoverinfo": "text",
                "hovertext": [
                    f"{plain(name, 70)}<br>{scale.level(share)}; documents: {count:,}" for name, share, count in facts
                ],
                "customdata": [[side, unit] for unit in shown["unit"].tolist()],
            }
        )
    bands = [scope.band(side) for side in contrast.sides]
    means, low, high = np.array([[band.mean[topic], band.low[topic], band.high[topic]] for band in bands]).T
    hover = [f"Mean {scale.quantity} of a document: {scale.level(share)}" for share in means]
    means, low, high = (scale.factor * each for each in (means, low, high))
    marks = Marks("", -1, means, low, high, ~np.isnan(low), hover, [[0, -1], [1, -1]])
    traces.append(marks_trace(marks, np.arange(2) + 0.3, 2))
    y = names_axis([f"{name} ({count:,})" for name, count in zip(contrast.names, contrast.units, strict=True)])[0]
    x = means_axis(scale)
    # The dots are plain means, whatever the test holds constant.
    title = f"{scope.measure.names[topic]}, in each {scope.noun}"
    return titled(figure("", traces, x, y, 300), title, replace(scope, held=()))


def within_levels(contrast: Contrast, levels: Levels, topic: int) -> Figure:
    """Draw one topic's difference for each value of a second column. A mark's `customdata` is the value's place."""
    labels = levels.grouping.labels
    rows = [f"{label} ({own:,} and {other:,})" for label, (own, other) in zip(labels, levels.units, strict=True)]
    interval = [each[:, topic] for each in levels.difference]
    marks = difference_marks(
        contrast.scope.measure.scale,
        "",
        contrast.scope.measure.hues[topic],
        labels,
        interval,
        levels.q[:, topic],
        list(range(len(rows))),
    )
    title = f"{contrast.scope.measure.names[topic]}, by {levels.grouping.column}"
    drawing = interval_chart(rows, [marks], _difference_axis(contrast), zero=True)
    drawing["layout"]["height"] += 40
    return titled(drawing, title, contrast.scope)
