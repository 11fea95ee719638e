"""Render kept quotations and figures as HTML."""

from base64 import b64encode

from markupsafe import Markup

from mixlda_core.analysis.passages.citations import citation_of
from mixlda_core.analysis.passages.selection import Piece
from mixlda_core.corpus.records import Corpus
from mixlda_core.figures.markup import marked_text, text_card
from mixlda_core.model.annotations import KeptFigure, Quotation


def quotation_card(corpus: Corpus, quotation: Quotation) -> Markup:
    """Render a quotation under its citation, with the topic that it was kept for."""
    text = quotation.words
    citation = citation_of(corpus, quotation)
    facts = [f"kept for topic {quotation.topic}"] if quotation.topic else []
    return text_card(str(citation), facts, [marked_text([Piece(text)], (), (), numbered=False)])


def figure_card(kept: KeptFigure) -> Markup:
    """Render a kept figure as an image with its caption.

    As an image, an SVG runs no script and fetches nothing, whatever a project file has put in it.
    """
    source = f"data:image/svg+xml;base64,{b64encode(kept.svg.encode('utf-8', 'replace')).decode()}"
    card = Markup('<figure class="passage"><img src="{}" alt="{}">{}</figure>')
    return card.format(source, kept.name.replace("-", " "), Markup("<figcaption>{}</figcaption>").format(kept.caption))
