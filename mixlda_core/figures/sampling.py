"""The sampler at work."""

from collections.abc import Mapping, Sequence

import numpy as np

from mixlda_core.figures.style import Figure, axis, colour, figure, line, marker_at, numbers, plain
from mixlda_core.gibbs.trace import Snapshot

_MOST_POINTS = 400
_HEIGHT = 230


def _thinned(history: Sequence[Snapshot]) -> list[Snapshot]:
    return [*history[: -1 : len(history) // _MOST_POINTS + 1], history[-1]]


def _trace(name: str, history: Sequence[Snapshot], measure: str, series: int) -> Figure:
    shown = _thinned(history)
    return line(name, (each.sweep for each in shown), (getattr(each, measure) for each in shown), series)


def _over_sweeps(title: str, traces: list[Figure], planned: int, at: int | None, y: Figure, **more: object) -> Figure:
    shapes = [] if at is None else [marker_at(at)]
    return figure(title, traces, axis("Sweep", range=[0, planned]), y, _HEIGHT, shapes=shapes, **more)


def coherence_trace(history: Sequence[Snapshot], planned: int, at: int | None = None) -> Figure:
    return _over_sweeps("Coherence (NPMI)", [_trace("NPMI", history, "npmi", 0)], planned, at, axis())


def weight_trace(history: Sequence[Snapshot], planned: int, at: int | None = None) -> Figure:
    traces = [_trace("E[π]", history, "mean_weight", 0)]
    return _over_sweeps("Weight on counts, E[π]", traces, planned, at, axis(range=[-0.03, 1.03]))


def evidence_trace(history: Sequence[Snapshot], planned: int, at: int | None = None) -> Figure:
    traces = [_trace("E[α]", history, "mean_alpha", 0), _trace("E[β]", history, "mean_beta", 1)]
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 0, "yanchor": "bottom"}
    y = axis(rangemode="tozero")
    return _over_sweeps("Evidence, E[α] and E[β]", traces, planned, at, y, showlegend=True, legend=legend)


def topic_sizes(sizes: np.ndarray, title: str = "Topic sizes", top: float | None = None) -> Figure:
    bars = {
        "type": "bar",
        "x": list(range(1, len(sizes) + 1)),
        "y": numbers(sizes / max(sizes.sum(), 1)),
        "marker": {"color": [colour(topic) for topic in range(len(sizes))]},
        "hovertemplate": "Topic %{x}: %{y:.1%}<extra></extra>",
    }
    y = axis(tickformat=".0%", range=[0, top]) if top else axis(tickformat=".0%")
    return figure(plain(title), [bars], axis("Topic", showgrid=False, tick0=1, dtick=-(-len(sizes) // 8)), y, _HEIGHT)


def coherence_race(histories: Mapping[str, Sequence[Snapshot]], planned: int, reference: str) -> Figure:
    traces = [_trace(name, history, "npmi", series) for series, (name, history) in enumerate(histories.items())]
    x = axis("Sweep", range=[0, planned])
    return figure(f"Coherence on {reference}", traces, x, axis("NPMI"), 360, showlegend=True, hovermode="x")
