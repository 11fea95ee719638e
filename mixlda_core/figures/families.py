"""Chart the tree of the topics, and which of them occur together."""

import numpy as np

from mixlda_core.analysis.topics.family_tree import Branch, suggested_families, topic_tree
from mixlda_core.analysis.topics.together import topic_company
from mixlda_core.figures.style import GREY, Figure, axis, colour, figure, label_axis, numbers, plain
from mixlda_core.model.result import Result

_ROW = 24
_SUGGESTED = colour(0)
#: The strongest colour is for a pair that meets four times, or a quarter, as often as by chance.
_DOUBLINGS = 2


def _rows(result: Result, topics: tuple[int, ...]) -> Figure:
    names = result.names
    return label_axis([names[topic] for topic in topics], range=[len(topics) - 0.4, -0.6])


def tree_of_topics(result: Result) -> Figure:
    """Chart the visible topics as a tree, with the suggested families in colour. A fork's data are its topics."""
    tree = topic_tree(result)
    suggested = [set(family) for family in suggested_families(result)]
    lines: dict[bool, list[tuple[float | None, float | None]]] = {False: [], True: []}
    forks: list[tuple[Branch, float, bool]] = []

    def draw(branch: Branch) -> float:
        """Draw a branch, and return the row at which it joins its parent."""
        if not branch.parts:
            return tree.topics.index(branch.topics[0])
        first, second = branch.parts
        top, bottom = draw(first), draw(second)
        is_suggested = any(family.issuperset(branch.topics) for family in suggested)
        bracket = [(first.distance, top), (branch.distance, top), (branch.distance, bottom), (second.distance, bottom)]
        lines[is_suggested] += [*bracket, (None, None)]
        forks.append((branch, (top + bottom) / 2, is_suggested))
        return (top + bottom) / 2

    draw(tree)
    traces: list[Figure] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [x for x, _ in points],
            "y": [y for _, y in points],
            "line": {"color": _SUGGESTED, "width": 3.5} if is_suggested else {"color": GREY, "width": 1},
            "hoverinfo": "skip",
        }
        for is_suggested, points in lines.items()
    ]
    forks = forks[:-1] if len(tree.topics) == result.topic_count else forks
    traces.append(
        {
            "type": "scatter",
            "mode": "markers",
            "x": [branch.distance for branch, _, _ in forks],
            "y": [row for _, row, _ in forks],
            "customdata": [sorted(branch.topics) for branch, _, _ in forks],
            "hovertext": ["Topics " + "+".join(str(k + 1) for k in sorted(branch.topics)) for branch, _, _ in forks],
            "hoverinfo": "text",
            "marker": {"size": 10, "color": [_SUGGESTED if is_suggested else GREY for _, _, is_suggested in forks]},
        }
    )
    x = axis("More alike ← → less alike", showticklabels=False, showgrid=False, range=[0, 1.05 * tree.distance or 1])
    return figure("Tree of the topics", traces, x, _rows(result, tree.topics), 90 + _ROW * len(tree.topics))


def topics_together(result: Result) -> Figure:
    """Chart how often each two visible topics meet, in the order of the tree. A dot marks a pair that clearly does."""
    topics = topic_tree(result).topics
    company = topic_company(result)
    names = result.names
    cells = np.ix_(topics, topics)
    rows, columns = np.nonzero(company.is_together[cells])

    def described(one: int, other: int) -> str:
        if one == other:
            return ""
        interval = f"95% interval {company.low[one, other]:.1f} to {company.high[one, other]:.1f}"
        return f"{plain(names[one])}<br>{plain(names[other])}<br>{company.ratio[one, other]:.1f} times ({interval})"

    heat = {
        "type": "heatmap",
        "z": [numbers(row) for row in np.log2(company.ratio[cells])],
        "zmin": -_DOUBLINGS,
        "zmax": _DOUBLINGS,
        "colorscale": [[0, colour(1)], [0.5, "#f4f4f4"], [1, _SUGGESTED]],
        "colorbar": {"tickvals": [-2, -1, 0, 1, 2], "ticktext": ["¼", "½", "chance", "2×", "4×"], "thickness": 12},
        "customdata": [[[one, other] for other in topics] for one in topics],
        "hovertext": [[described(one, other) for other in topics] for one in topics],
        "hoverinfo": "text",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": columns.tolist(),
        "y": rows.tolist(),
        "marker": {"color": "#111111", "size": 5},
        "hoverinfo": "skip",
    }
    x = label_axis([str(topic + 1) for topic in topics], range=[-0.5, len(topics) - 0.5])
    return figure("Topics that occur together", [heat, dots], x, _rows(result, topics), 90 + _ROW * len(topics))
