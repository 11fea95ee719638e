"""Rows of marks with whiskers, and what else the charts of groups and trends share."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mixlda_core.analysis.groups.intervals import LEVEL
from mixlda_core.analysis.groups.measures import Scale
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.figures.style import GREY, SYMBOLS, Figure, axis, colour, figure, marker_at, numbers, plain

#: Places in the palette, in an order whose first few are far apart.
_GROUP_HUES = (5, 0, 2, 8, 1, 6, 7, 4)
MOST_SERIES = len(_GROUP_HUES)


class Marks(NamedTuple):
    """A series with a value in every row. It has one `hue` or one a row, and its marks are hollow unless `solid`."""

    name: str
    hue: int | list[int]
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray
    solid: np.ndarray
    hover: list[str]
    picks: list[Any]


def group_hue(series: int) -> int:
    """Return the place in the palette of a group's series."""
    return _GROUP_HUES[series % MOST_SERIES]


def wrapped(label: str, width: int = 44, lines: int = 3) -> str:
    """Break a user's long label into a few lines of a chart's text."""
    parts = textwrap.wrap(label[: 2 * width * lines], width, max_lines=lines, placeholder="…")
    return "<br>".join(plain(part, width) for part in parts)


def names_axis(labels: Sequence[str]) -> tuple[Figure, int]:
    """Return an axis of long names from the top down, and the pixels that a row needs."""
    texts = [wrapped(label) for label in labels]
    frame = axis(tickvals=list(range(len(texts))), ticktext=texts, showgrid=False, range=[len(texts) - 0.5, -0.5])
    return frame, 23 + 14 * max((text.count("<br>") for text in texts), default=0)


def means_axis(scale: Scale, has_title: bool = True, **more: Any) -> Figure:
    """Return an axis of shares or rates that have been multiplied by the scale's factor."""
    return axis(scale.mean_title if has_title else "", ticksuffix=scale.tick, rangemode="tozero", **more)


def titled(drawing: Figure, title: str, scope: Scope, room: int = 0) -> Figure:
    """Give a chart its title. The subset and the held columns stand under it, so that they stay with a saved figure."""
    layout = drawing["layout"]
    conditions = {"Subset": str(scope.subset), "Held constant": ", ".join(each.column for each in scope.held)}
    subtitle = ". ".join(f"{name}: {text}" for name, text in conditions.items() if text)
    layout["title"] |= {"text": plain(title, 110), "pad": {"t": 14, "l": 4}}
    layout["margin"]["t"] += room
    if subtitle:
        layout["title"]["subtitle"] = {"text": plain(subtitle, 140), "font": {"size": 12}}
        layout["margin"]["t"] += 28
    return drawing


def difference_marks(
    scale: Scale,
    name: str,
    hue: int | list[int],
    rows: Sequence[str],
    interval: Sequence[np.ndarray],
    q: np.ndarray,
    picks: list[Any],
) -> Marks:
    """Make marks of an interval's values and bounds. One is solid where q is under the level."""
    values, low, high = (scale.factor * each for each in interval[:3])
    hover = [
        f"{plain(row, 70)}<br>{value:+.2f} {scale.step}"
        + ("; too few units to test" if np.isnan(chance) else f" ({least:+.2f} to {most:+.2f}); q = {chance:.2g}")
        for row, value, least, most, chance in zip(rows, values, low, high, q, strict=True)
    ]
    return Marks(name, hue, values, low, high, q < LEVEL, hover, picks)


def marks_trace(marks: Marks, places: np.ndarray, series: int = 0) -> Figure:
    """Draw a series of marks and whiskers at some places on the vertical axis."""
    shade = colour(marks.hue) if isinstance(marks.hue, int) else [colour(hue) for hue in marks.hue]
    symbol = SYMBOLS[series % len(SYMBOLS)]
    symbols = [symbol if solid else f"{symbol}-open" for solid in marks.solid]
    whisker = {"color": shade if isinstance(shade, str) else GREY, "thickness": 1.4, "width": 0}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": plain(marks.name, 70),
        "x": numbers(marks.values),
        "y": numbers(places),
        "error_x": {"array": numbers(marks.high - marks.values), "arrayminus": numbers(marks.values - marks.low)}
        | whisker,
        "marker": {"color": shade, "size": 10, "symbol": symbols, "line": {"width": 1.5, "color": shade}},
        "hoverinfo": "text",
        "hovertext": marks.hover,
        "customdata": marks.picks,
    }


def interval_chart(rows: Sequence[str], marks: Sequence[Marks], x: Figure, zero: bool = False) -> Figure:
    """Draw named rows with a mark for each series, and a rule at `zero` if they are differences."""
    offsets = 0.8 * ((np.arange(len(marks)) + 0.5) / len(marks) - 0.5)
    traces = [marks_trace(each, np.arange(len(rows)) + offsets[series], series) for series, each in enumerate(marks)]
    y, row = names_axis(rows)
    has_legend = len(marks) > 1 or not zero
    height = 120 + len(rows) * max(row, 12 + 11 * len(marks))
    if has_legend:
        height += 20 + 10 * len(marks)
    return figure("", traces, x, y, height, showlegend=has_legend, shapes=[marker_at(0)] if zero else [])
