"""Render kept quotations and figures as HTML."""

from base64 import b64encode

from markupsafe import Markup

from mixlda_core.analysis.passages.citations import citation_of, locate
from mixlda_core.analysis.passages.selection import Piece, with_hits, with_speakers
from mixlda_core.corpus.records import Corpus
from mixlda_core.figures.markup import marked_text, text_card
from mixlda_core.model.annotations import KeptFigure, Quotation

_AROUND = 60


def _quoted(corpus: Corpus, quotation: Quotation, pieces: list[Piece], skipped: int = 0) -> Markup:
    """Render pieces that begin `skipped` characters into a quotation, with their speakers if the corpus has them."""
    if found := locate(corpus, quotation):
        document, start = found
        pieces = with_speakers(pieces, document, start + skipped, quotation.language)
    return marked_text(pieces, (), (), numbered=False)


def quotation_card(corpus: Corpus, quotation: Quotation) -> Markup:
    """Render a quotation under its citation, with the topic that it was kept for."""
    kind = "the family" if quotation.kept_for and len(quotation.kept_for.members) > 1 else "topic"
    facts = [f"kept for {kind} {quotation.topic}"] if quotation.topic else []
    return text_card(str(citation_of(corpus, quotation)), facts, [_quoted(corpus, quotation, [Piece(quotation.words)])])


def choice_card(corpus: Corpus, whole: Quotation, part: Quotation) -> Markup:
    """Render one of the `shortenings` of a quotation among the words around it, under its own citation."""
    origin = found[1] if (found := locate(corpus, whole)) else whole.start
    start = part.start - origin
    end = start + len(part.words)
    words = whole.words
    first = 0
    last = len(words)
    # The words around it are cut at a space, if there is one within reach.
    if start > _AROUND:
        first = max(words.find(" ", start - _AROUND, start) + 1, start - _AROUND)
    if end + _AROUND < last:
        space = words.rfind(" ", end, end + _AROUND)
        last = space if space > end else end + _AROUND
    pieces = with_hits([Piece(words[first:last])], first, [(start, end)])
    return text_card(part.citation, [], [_quoted(corpus, whole, pieces, first)])


def figure_card(kept: KeptFigure) -> Markup:
    """Render a kept figure as an image with its caption.

    As an image, an SVG runs no script and fetches nothing, whatever a project file has put in it.
    """
    source = f"data:image/svg+xml;base64,{b64encode(kept.svg.encode('utf-8', 'replace')).decode()}"
    card = Markup('<figure class="passage"><img src="{}" alt="{}">{}</figure>')
    evidence = Markup("<p><b>Word evidence.</b> {}</p>").format(kept.word_evidence) if kept.word_evidence else ""
    caption = Markup("<figcaption>{}{}</figcaption>").format(kept.caption, evidence)
    return card.format(source, kept.name.replace("-", " "), caption)
