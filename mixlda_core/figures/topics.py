"""Chart words and topics: bar charts, and the map of the topics."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.diagnostics import topic_map
from mixlda_core.figures.style import Figure, axis, colour, faded, figure, label_axis, numbers, plain
from mixlda_core.model.result import Result

_LABELLED_TOPICS = 40


def bars(labels: Sequence[str], values: np.ndarray, shades: str | list[str], **more: object) -> Figure:
    """Make a trace of horizontal bars, at the places of a `label_axis`."""
    return {
        "type": "bar",
        "orientation": "h",
        "x": numbers(values),
        "y": list(range(len(labels))),
        "hovertext": [plain(label) for label in labels],
        "hovertemplate": "%{hovertext}: %{x}<extra></extra>",
        "marker": {"color": shades},
        **more,
    }


def bar_chart(title: str, labels: Sequence[str], traces: list[Figure], x: Figure, **layout: object) -> Figure:
    """Frame traces of `bars` as a chart that is as tall as its labels need, with the first at the top."""
    y = label_axis(labels, range=[len(labels) - 0.4, -0.6])
    height = 90 + 22 * len(labels)
    if layout.get("showlegend"):
        height += 30
    return figure(title, traces, x, y, height, **layout)


def commonest_words(counted: Sequence[tuple[str, int]], title: str) -> Figure:
    """Chart words by their uses, in the order given."""
    words = [word for word, _ in counted]
    return bar_chart(plain(title), words, [bars(words, np.array([n for _, n in counted]), colour(0))], axis("Uses"))


def topic_words(table: pd.DataFrame, hue: int, title: str) -> Figure:
    """Chart each word's uses in a topic over its uses in the corpus, from `relevant_words` or `key_word_table`."""
    words = table["word"].tolist()
    traces = [
        bars(words, table["in_corpus"].to_numpy(), "rgba(136,136,136,0.3)", name="In the corpus"),
        bars(words, table["in_topic"].to_numpy(float).round(1), colour(hue), name="In this topic"),
    ]
    return bar_chart(plain(title, 60), words, traces, axis("Uses"), barmode="overlay", showlegend=True)


def topic_bars(result: Result, values: np.ndarray, topics: Sequence[int], title: str, x: Figure) -> Figure:
    """Chart one value for each of `topics`, in the topic's colour, from an array over all K."""
    names = [result.names[topic] for topic in topics]
    shades = [colour(result.hues[topic]) for topic in topics]
    return bar_chart(title, names, [bars(names, values[list(topics)], shades)], x)


def map_of_topics(result: Result) -> Figure:
    """Chart the visible topics as bubbles that grow with their shares, and lie close where they are alike."""
    topics = result.visible_topics
    names = result.names
    places = topic_map(result)[topics]
    shares = result.topic_shares[topics]
    is_labelled = len(topics) <= _LABELLED_TOPICS
    bubbles = {
        "type": "scatter",
        "mode": "markers+text",
        "x": numbers(places[:, 0]),
        "y": numbers(places[:, 1]),
        "text": [plain(names[topic], 28) if is_labelled else str(topic + 1) for topic in topics],
        "textposition": "bottom center" if is_labelled else "middle center",
        "cliponaxis": False,
        "customdata": topics,
        "hovertext": [f"{plain(names[topic], 80)}<br>{result.topic_shares[topic]:.1%}" for topic in topics],
        "hoverinfo": "text",
        "marker": {
            "size": numbers(10 + 150 * np.sqrt(shares)),
            "color": [faded(result.hues[topic], 0.55) for topic in topics],
            "line": {"color": [colour(result.hues[topic]) for topic in topics], "width": 1.5},
        },
    }
    margin = {"l": 70, "r": 70, "t": 40, "b": 20}
    return figure("Map of the topics", [bubbles], axis(visible=False), axis(visible=False), 600, margin=margin)
