"""Chart the evidence that sends a word to a topic."""

import numpy as np

from mixlda_core.analysis.words.evidence import Explanation, mixing_weights
from mixlda_core.figures.style import Figure, axis, colour, faded, figure, numbers, plain
from mixlda_core.figures.topics import bar_chart, bars
from mixlda_core.model.result import Result

_TOPICS_SHOWN = 7
_MOST_POINTS = 1500


def contenders(explanation: Explanation, drawn: int) -> list[int]:
    """Choose the topics to show for a token: the one drawn, each vote's favourite and the likeliest others.

    They are ordered by their chances.
    """
    evidence = explanation.evidence
    likeliest = np.argsort(-explanation.probability, kind="stable")
    voices = [votes.argmax() for votes in (evidence.counts, evidence.embedding, explanation.passage) if votes.any()]
    topics = list(dict.fromkeys([drawn, *map(int, voices), *likeliest.tolist()]))[:_TOPICS_SHOWN]
    return sorted(topics, key=lambda topic: -explanation.probability[topic])


def why_this_topic(result: Result, explanation: Explanation, token: int) -> Figure:
    """Chart one token's draw: a panel for each part of the Gibbs step, with a bar for each contending topic."""
    evidence = explanation.evidence
    topics = contenders(explanation, int(result.fitted.draw[token]))
    panels = {"The counts say": evidence.counts}
    if evidence.embedding.any():
        panels |= {"The embedding says": evidence.embedding, "Weight on counts (π)": evidence.count_weight}
    panels |= {"The passage says": explanation.passage, "<b>Chance of the topic</b>": explanation.probability}
    names = [result.sampled_names[topic] for topic in topics]
    hues = [*result.hues, -1]
    shades = [colour(hues[topic]) for topic in topics]
    traces = []
    axes = {}
    for place, (title, values) in enumerate(panels.items()):
        number = str(place + 1) if place else ""
        labels = {"texttemplate": "%{x:.0%}", "textposition": "outside", "cliponaxis": False}
        traces.append(bars(names, values[topics], shades, xaxis=f"x{number}", **labels))
        domain = [place / len(panels), (place + 0.94) / len(panels)]
        axes[f"xaxis{number}"] = axis(title, domain=domain, range=[0, 1.3], side="top", tickvals=[], anchor="y")
    word = plain(result.corpus.vocabulary[result.corpus.token_word[token]])
    margin = {"l": 10, "r": 14, "t": 75, "b": 10}
    chart = bar_chart(f"Why this topic for “{word}”?", names, traces, axes.pop("xaxis"), margin=margin, **axes)
    chart["layout"]["height"] = 90 + 32 * len(topics)
    return chart


def weight_by_frequency(result: Result, chosen_word: int) -> Figure:
    """Chart the words' π in their main topics against their uses, with the chosen word marked."""
    corpus = result.corpus
    main = result.fitted.word_counts.argmax(axis=1)
    by_uses = np.argsort(-corpus.word_frequencies, kind="stable")
    ranks = np.unique(np.geomspace(1, len(by_uses), _MOST_POINTS).astype(int) - 1)
    spread = by_uses[ranks]

    def dots(words: np.ndarray, **more: object) -> Figure:
        return {
            "type": "scatter",
            "x": numbers(corpus.word_frequencies[words]),
            "y": numbers(mixing_weights(result)[words, main[words]]),
            "text": [plain(corpus.vocabulary[word]) for word in words],
            "hovertemplate": "%{text}: %{x} uses, π = %{y:.2f}<extra></extra>",
            **more,
        }

    traces = [
        dots(spread, mode="markers", marker={"color": faded(0, 0.35), "size": 6}),
        dots(
            np.array([chosen_word]),
            mode="markers+text",
            textposition="bottom right",
            marker={"color": colour(5), "size": 13, "symbol": "diamond"},
        ),
    ]
    x = axis("Uses in the corpus", type="log", dtick="D2", minorloglabels="complete")
    return figure("Weight on counts against word frequency", traces, x, axis("π in the word’s main topic"), 340)
