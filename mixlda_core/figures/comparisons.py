"""Figures of a comparison's tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from mixlda_core.figures.sampling import coherence_race
from mixlda_core.figures.style import (
    SYMBOLS,
    Figure,
    axis,
    colour,
    faded,
    figure,
    label_axis,
    line,
    numbers,
    plain,
)
from mixlda_core.gibbs.settings import MODEL_TITLES
from mixlda_core.gibbs.trace import Snapshot

_MODELS = list(MODEL_TITLES)


def race(histories: Mapping[str, Sequence[Snapshot]], planned: int, reference: str) -> Figure:
    """Each model's coherence over the sweeps, with a marker where it stands."""
    chart = coherence_race({MODEL_TITLES[model]: each for model, each in histories.items()}, planned, reference)
    for trace in chart["data"]:
        sizes = [0] * (len(trace["x"]) - 1) + [11]
        trace.update(mode="lines+markers", cliponaxis=False, marker=trace["marker"] | {"size": sizes, "opacity": 1})
    return chart


def say_by_uses(table: pd.DataFrame) -> Figure:
    """The bands of `EmbeddingEffect.by_uses`."""
    bars = {
        "type": "bar",
        "x": table["uses"].tolist(),
        "y": numbers(table["say"]),
        "marker": {"color": colour(0)},
        "hovertemplate": "Used %{x} times: %{y:.0%}<extra></extra>",
    }
    x = axis("Uses of the word", type="category", showgrid=False)
    return figure("The embeddings’ say in ADAP", [bars], x, axis(tickformat=".0%", rangemode="tozero"), 320)


def seed_spread(runs: pd.DataFrame, measure: str, title: str, labels: Sequence[str]) -> Figure:
    """A dot for each run and a bar for the mean, in a row for each distinct one of the runs' `labels`."""
    groups = list(runs.groupby(pd.Series(labels, runs.index), sort=False))
    traces = []
    for row, (label, group) in enumerate(groups):
        series = _MODELS.index(group["model"].iloc[0])
        dots = {"color": faded(series, 0.6), "size": 11, "symbol": SYMBOLS[series]}
        mean = {"symbol": "line-ns", "size": 26, "line": {"color": colour(series), "width": 3}}
        for values, marker, notes in (
            (group[measure], dots, [f"{plain(str(label))}, seed {seed}" for seed in group["seed"]]),
            ([group[measure].mean()], mean, ["Mean"]),
        ):
            points = {
                "x": numbers(values),
                "y": [row] * len(notes),
                "hovertext": notes,
                "hoverinfo": "text+x",
            }
            traces.append({"type": "scatter", "mode": "markers", "marker": marker, **points})
    y = label_axis([str(label) for label, _ in groups], range=[len(groups) - 0.5, -0.5])
    return figure(f"{title} of each run", traces, axis(title), y, 110 + 42 * len(groups))


def curves(table: pd.DataFrame, x: str, y: str, spread: str, titles: tuple[str, str], **layout: object) -> Figure:
    """A line of `y` for each model, with error bars from the column `spread` if there is one."""
    traces = []
    for model, rows in table.groupby("model", sort=False):
        errors = {"array": numbers(rows[spread]), "thickness": 1, "width": 3} if spread in rows else {}
        series = _MODELS.index(str(model))
        traces.append(
            line(
                MODEL_TITLES[str(model)],
                rows[x].tolist(),
                rows[y],
                series,
                mode="lines+markers",
                error_y=errors,
            )
        )
    return figure(titles[1], traces, axis(titles[0]), axis(), 290, showlegend=len(traces) > 1, **layout)


def against_topics(table: pd.DataFrame, y: str, title: str) -> Figure:
    """One measure of `comparison.topic_sweep`, with the suggested range shaded."""
    suggested = table["topics"][table["suggested"]]
    span = {"x0": float(suggested.min()) - 0.5, "x1": float(suggested.max()) + 0.5} if len(suggested) else None
    shade = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "fillcolor": faded(2, 0.14),
        "line": {"width": 0},
    }
    return curves(table, "topics", y, f"{y}_sd", ("Topics", title), shapes=[shade | span] if span else [])
