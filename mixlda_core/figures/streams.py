"""Chart a stream over time. The axis counts batches, and bears their dates where there are any."""

from collections.abc import Iterable, Sequence

import pandas as pd

from mixlda_core.figures.style import Figure, axis, figure, line, marker_at
from mixlda_core.reading.metadata.iso_dates import cut_date, shown_date
from mixlda_core.stream import StreamSnapshot

_MOST_POINTS = 500


def _batch_axis(history: Sequence[StreamSnapshot], planned: int, ticks: int) -> Figure:
    marked = [each for each in history[:: -(-planned // ticks)] if each.date]
    if not marked:
        return axis("Batch", range=[0, planned + 1])
    labels = [shown_date(cut_date(each.date, 1)) for each in marked]
    labels = labels if len(set(labels)) == len(labels) else [shown_date(each.date) for each in marked]
    return axis("Date", range=[0, planned + 1], tickvals=[each.batch for each in marked], ticktext=labels)


def stream_trace(
    history: Sequence[StreamSnapshot], planned: int, at: int | None, measure: str, title: str, **y: object
) -> Figure:
    """Chart one `measure` of a stream's snapshots, with a rule `at` the batch that is being replayed."""
    shown = [*history[: -1 : len(history) // _MOST_POINTS + 1], history[-1]]
    trace = line(title, (each.batch for each in shown), (getattr(each, measure) for each in shown), 0)
    shapes = [] if at is None else [marker_at(at)]
    return figure(title, [trace], _batch_axis(history, planned, 5), axis("", **y), 230, shapes=shapes)


def over_batches(
    groups: Iterable[tuple[str, pd.DataFrame]],
    history: Sequence[StreamSnapshot],
    measure: str,
    title: str,
    **y: object,
) -> Figure:
    """Chart a line for each named table, from its columns `batch` and `measure`."""
    traces = [line(name, rows["batch"].tolist(), rows[measure], series) for series, (name, rows) in enumerate(groups)]
    return figure(title, traces, _batch_axis(history, len(history), 6), axis("", **y), 340, showlegend=True)


def ranks_over_time(ranks: pd.DataFrame, history: Sequence[StreamSnapshot]) -> Figure:
    """Chart each word's rank in its topic, from a table of `word_ranks`. Rank 1 is at the top."""
    groups = [(f"{word} (topic {topic})", rows) for (word, topic), rows in ranks.groupby(["word", "topic"], sort=False)]
    title = "Each word’s rank in its topic"
    return over_batches(groups, history, "rank", title, type="log", autorange="reversed", dtick=1)
