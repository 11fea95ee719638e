"""Write the report: one HTML file with the topics, their passages and trends, and the kept quotations and figures.

It has no script and fetches nothing.
"""

from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment, Template
from markupsafe import Markup

from mixlda_core.analysis.groups.trends import Trend, by_date, calendar_units
from mixlda_core.analysis.passages.selection import strongest_passages
from mixlda_core.analysis.topics.diagnostics import topic_measures
from mixlda_core.analysis.topics.verdicts import evidence_sentence, summary_sentence
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.figures.cards import topic_cards
from mixlda_core.figures.markup import STYLE, passage_card
from mixlda_core.figures.quotations import figure_card, quotation_card
from mixlda_core.figures.style import colour
from mixlda_core.model.result import Result

_WIDTH = 600
_HEIGHT = 90
_PASSAGES = 3
_PASSAGE_TOKENS = 250


@cache
def _template() -> Template:
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return Environment(autoescape=True, trim_blocks=True).from_string(source)


def _bars(trend: Trend, topic: int) -> dict[str, object]:
    shares = trend.shares[:, topic]
    step = _WIDTH / len(trend.labels)
    peak = np.nanmax(shares)
    bars = [
        {"x": group * step, "height": _HEIGHT * share / peak, "label": trend.labels[group], "share": share}
        for group, share in enumerate(shares)
        if not np.isnan(share)
    ]
    return {"bars": bars, "width": 0.85 * step, "peak": peak, "span": (trend.labels[0], trend.labels[-1])}


def report_html(result: Result, title: str = "") -> bytes:
    """Render a model's report as the bytes of an HTML file.

    Hidden topics are left out, and the report says how many. The `title` is by default the corpus's name.
    """
    unit = calendar_units(result.corpus)[1]
    trend = by_date(result, unit) if unit else None
    is_dated = trend is not None and sum(len(members) > 0 for members in trend.members) > 1
    names = result.names
    checks = result.checks
    measures = topic_measures(result).to_dict("records")
    words = [result.key_words(20, side) for side in range(len(result.corpus.languages))]
    topics = [
        {
            "number": topic + 1,
            "name": names[topic],
            "colour": colour(result.hues[topic]),
            "note": result.notes[topic].note,
            "share": result.topic_shares[topic],
            "verdict": checks and checks.topics[topic].verdict,
            "evidence": checks and evidence_sentence(checks, topic),
            "measures": measures[topic],
            "words": [side[topic] for side in words],
            "trend": _bars(trend, topic) if trend and is_dated else None,
            "passages": [
                passage_card(result, passage, {topic}, limit=_PASSAGE_TOKENS)
                for passage in strongest_passages(result, topic, _PASSAGES, 1)
            ],
        }
        for topic in result.visible_topics
    ]
    page = _template().render(
        title=title or result.corpus.collection.name,
        figures=[figure_card(each) for each in result.annotations.figures],
        quotations=[quotation_card(result.corpus, each) for each in result.annotations.quotations],
        style=Markup(STYLE),
        methods=methods_paragraph(result),
        summary=checks and summary_sentence(checks),
        cards=topic_cards(result),
        hidden=result.topic_count - len(topics),
        topics=topics,
        unit=unit,
        width=_WIDTH,
        height=_HEIGHT,
    )
    return page.encode("utf-8", "replace")
