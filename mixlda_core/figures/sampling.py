"""Chart the sampler at work: coherence, mixing weights and topic sizes, sweep by sweep."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mixlda_core.figures.style import Figure, axis, colour, figure, line, marker_at, numbers, plain
from mixlda_core.gibbs.trace import Snapshot

_MOST_POINTS = 400
_HEIGHT = 230


def _shown(count: int) -> list[int]:
    """Choose the places of the snapshots to draw: all the first, in which most happens, and fewer later."""
    return sorted({*range(min(count, 50)), *range(0, count, count // _MOST_POINTS + 1), count - 1})


def _trace(name: str, history: Sequence[Snapshot], measure: str, series: int) -> Figure:
    shown = [history[place] for place in _shown(len(history))]
    return line(name, (each.sweep for each in shown), (getattr(each, measure) for each in shown), series)


def _over_sweeps(title: str, traces: list[Figure], planned: int, at: int | None, y: Figure, **more: object) -> Figure:
    shapes = [] if at is None else [marker_at(at)]
    return figure(title, traces, axis("Sweep", range=[0, planned]), y, _HEIGHT, shapes=shapes, **more)


def coherence_trace(history: Sequence[Snapshot], planned: int, at: int | None = None) -> Figure:
    """Chart a run's coherence over its `planned` sweeps, with a rule `at` the sweep that is being replayed."""
    return _over_sweeps("Coherence (NPMI)", [_trace("NPMI", history, "npmi", 0)], planned, at, axis())


def _mix_trace(name: str, history: Sequence[Snapshot], values: np.ndarray, series: int, **more: Any) -> Figure:
    shown = _shown(len(history))
    return line(name, (history[place].sweep for place in shown), values[shown], series, **more)


def weight_trace(history: Sequence[Snapshot], mix: np.ndarray, planned: int, at: int | None = None) -> Figure:
    """Chart π over the sweeps, from a `mix_series`. A constant weight is shown on the whole scale."""
    moves = len(set(numbers(mix[:, 0])) - {None}) > 1
    y = axis(tickformat=".1%") if moves else axis(tickformat=".0%", range=[-0.03, 1.03])
    return _over_sweeps("Weight on counts, mean π", [_mix_trace("π", history, mix[:, 0], 0)], planned, at, y)


def evidence_trace(history: Sequence[Snapshot], mix: np.ndarray, planned: int, at: int | None = None) -> Figure:
    """Chart α and β over the sweeps, from a `mix_series`. α is far the larger, so each has a scale of its own."""
    traces = [_mix_trace("α", history, mix[:, 1], 0), _mix_trace("β", history, mix[:, 2], 1, yaxis="y2")]
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 0.5}
    right = axis("β", overlaying="y", side="right", showgrid=False, tickmode="auto")
    return _over_sweeps(
        "Mean α and mean β", traces, planned, at, axis("α"), showlegend=True, legend=legend, yaxis2=right
    )


def topic_sizes(
    sizes: np.ndarray, title: str = "Topic sizes", top: float | None = None, hues: Sequence[int] = ()
) -> Figure:
    """Chart each topic's share of the tokens as a bar. `top` fixes the upper end of the scale."""
    bars = {
        "type": "bar",
        "x": list(range(1, len(sizes) + 1)),
        "y": numbers(sizes / max(sizes.sum(), 1)),
        "marker": {"color": [colour(hue) for hue in hues or range(len(sizes))]},
        "hovertemplate": "Topic %{x}: %{y:.1%}<extra></extra>",
    }
    y = axis(tickformat=".0%", range=[0, top]) if top else axis(tickformat=".0%")
    return figure(plain(title), [bars], axis("Topic", showgrid=False, tick0=1, dtick=-(-len(sizes) // 8)), y, _HEIGHT)


def coherence_race(histories: Mapping[str, Sequence[Snapshot]], planned: int, reference: str) -> Figure:
    """Chart the coherence of several named runs together. `reference` names the text that scored them."""
    traces = [_trace(name, history, "npmi", series) for series, (name, history) in enumerate(histories.items())]
    x = axis("Sweep", range=[0, planned])
    return figure(f"Coherence on {reference}", traces, x, axis("NPMI"), 360, showlegend=True, hovermode="x")
