"""Write the report: one HTML file with each kept claim and its evidence, and then the method, sources and topics.

It has no script and fetches nothing.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment, Template
from markupsafe import Markup

from mixlda_core.analysis.groups.trends import Trend, by_date, calendar_units
from mixlda_core.analysis.passages.selection import strongest_passages
from mixlda_core.analysis.topics.diagnostics import topic_measures
from mixlda_core.analysis.topics.verdicts import evidence_sentence, summary_sentence
from mixlda_core.analysis.validation.findings import saved_validations
from mixlda_core.export.claims import AS_GIVEN
from mixlda_core.export.dossier import Entry, dossier
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.figures.cards import topic_cards
from mixlda_core.figures.markup import STYLE, passage_card
from mixlda_core.figures.quotations import figure_card, quotation_card
from mixlda_core.figures.style import colour
from mixlda_core.model.annotations import Quotation
from mixlda_core.model.result import Result
from mixlda_core.reading.tables.table import column_key, listed
from mixlda_core.support.wording import counted

_WIDTH = 600
_HEIGHT = 90
_PASSAGES = 3
_PASSAGE_TOKENS = 250
#: The keys of the columns that say where texts come from, and on what terms.
_CREDIT_COLUMNS = (
    "credit",
    "source",
    "publisher",
    "archive",
    "repository",
    "licence",
    "license",
    "rights",
    "copyright",
)
_MOST_LISTED = 20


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


def _figure(entry: Entry, unplaced: list[Quotation]) -> dict[str, object]:
    """Lay out one entry. If it is about few topics, it takes their quotations out of those that are `unplaced`."""
    quoted = entry.quotations()
    own = [each for each in quoted if each in unplaced and entry.is_in_full]
    for each in own:
        unplaced.remove(each)
    # The claim stands above the figure, and the word evidence below, so its caption repeats neither.
    caption = entry.figure.caption.replace(entry.claim.text, "")
    return {
        "entry": entry,
        "card": figure_card(replace(entry.figure, caption=caption, word_evidence="")),
        "evidence": entry.evidence(),
        "quoted": len(quoted),
        "quotations": [quotation_card(entry.result.corpus, each) for each in own],
    }


def _credits(result: Result) -> list[str]:
    """The credit that a sample or the user gives, and what the metadata says of the texts' sources and terms."""
    corpus = result.corpus
    values: dict[str, dict[str, None]] = {}
    for document in corpus.documents:
        for column, value in document.metadata.items():
            values.setdefault(column, {})[value.strip()] = None
    credits = {column: [*filter(None, values[column])] for column in values if column_key(column) in _CREDIT_COLUMNS}
    said = (f"{column}: {listed(found, _MOST_LISTED)}" for column, found in credits.items() if found)
    return list(filter(None, (corpus.collection.credit, *result.annotations.credit.splitlines(), *said)))


def _families(result: Result) -> list[dict[str, object]]:
    names = result.names
    return [
        {
            "family": each,
            "share": result.topic_shares[list(each.topics)].sum(),
            "names": [names[k] for k in each.topics],
        }
        for each in result.families
    ]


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
    corpus = result.corpus
    unplaced = list(result.annotations.quotations)
    figures = [_figure(entry, unplaced) for entry in dossier(result)]
    page = _template().render(
        title=title or result.corpus.collection.name,
        extent=f"{counted(len(corpus.documents), 'document')}, {result.topic_count} topics, {result.settings.title}.",
        figures=figures,
        as_given=AS_GIVEN,
        readings=saved_validations(result),
        inputs=listed(corpus.collection.inputs, _MOST_LISTED) if corpus.collection.inputs else "",
        credits=_credits(result),
        families=_families(result),
        quotations=[quotation_card(corpus, each) for each in unplaced],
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
