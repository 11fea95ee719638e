"""Render a blind reading: the passage that is being read, the estimates, and the disagreements."""

import numpy as np
from markupsafe import Markup

from mixlda_core.analysis.passages.selection import Piece
from mixlda_core.analysis.validation.findings import Disagreement, Validation
from mixlda_core.figures.markup import marked_text, text_card
from mixlda_core.figures.style import GREY, Figure, axis, colour, figure, label_axis, numbers, plain
from mixlda_core.model.blind_samples import BlindSample


def _text(text: str) -> list[Markup]:
    return [marked_text([Piece(text)], (), (), numbered=False)]


def blind_card(sample: BlindSample, item: int) -> Markup:
    """Render an item under the question, with no title, date or highlight that could sway its reader."""
    place = f"passage {item + 1:,} of {len(sample.items):,}"
    return text_card(f"Is this about “{sample.theme}”?", [place], _text(sample.items[item].text))


def disagreement_card(row: Disagreement) -> Markup:
    """Render a passage with its citation, and what the model and the readers said of it."""
    if row.yes + row.no == 1:
        readers = f"the reader says {'yes' if row.yes else 'no'}"
    else:
        readers = f"readers: {row.yes} yes, {row.no} no"
    facts = [f"the model says {'yes' if row.model_says_yes else 'no'}", readers, f"passage {row.item + 1}"]
    return text_card(row.passage.citation, facts, _text(row.passage.text))


def accuracy_chart(validation: Validation) -> Figure:
    """Chart precision, recall and prevalence with their intervals, and the model's own prevalence beside the last."""
    labels = ["Precision", "Recall", "Prevalence"]
    values, low, high = np.array(validation.accuracy).T
    shade = colour(validation.result.hues[validation.topics[0]] if validation.topics else 0)
    whiskers = {"array": numbers(high - values), "arrayminus": numbers(values - low), "color": shade, "width": 0}
    common = {"type": "scatter", "mode": "markers", "cliponaxis": False, "hovertemplate": "%{x:.1%}"}
    traces: list[dict[str, object]] = [
        {"name": "By the reading", "x": numbers(values), "y": [0, 1, 2], "error_x": whiskers}
        | {"marker": {"color": shade, "size": 11}},
        {"name": "By the model", "x": [validation.model_share], "y": [2]}
        | {"marker": {"color": GREY, "size": 13, "symbol": "diamond-open"}},
    ]
    title = plain(f"“{validation.sample.theme}”, read blind", 80)
    x = axis(tickformat=".0%", range=[-0.02, 1.02])
    y = label_axis(labels, range=[2.5, -0.5])
    return figure(title, [common | trace for trace in traces], x, y, 230, showlegend=True)
