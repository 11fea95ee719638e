"""Render passages and tables as HTML, for the pages and the report. `Markup.format` escapes whatever it is given.

An element with `data-pick` can be clicked in the app, and reports that value.
"""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

import pandas as pd
from markupsafe import Markup

from mixlda_core.analysis.passages.citations import cite
from mixlda_core.analysis.passages.selection import (
    PART,
    Piece,
    part_count,
    part_span,
    passage_pieces,
    with_hits,
    with_speakers,
)
from mixlda_core.analysis.words.search import Hits
from mixlda_core.corpus import Corpus, WordFate
from mixlda_core.corpus.units import SOURCE_WORK
from mixlda_core.figures.style import colour
from mixlda_core.model.fitted import Mark
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.iso_dates import shown_date

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_LINE_BREAKS = re.compile(r"\s*\n\s*")
#: The characters in a line that a typewriter, a mail program or a printer has filled.
_FULL_LINE = range(55, 130)
#: So many lines of so few characters are set in columns.
_TALL_LINES = 14
_SHORT_LINE = 70
_LONGEST_FACT = 80
#: A column with so many characters is another text, not a fact about this one.
_PROSE = 120
_KINDS: dict[int, str] = {Mark.COMMON: "common", Mark.THINNED: "thinned"}
_ASIDE: dict[int, str] = {Mark.COMMON: "A common word", Mark.THINNED: "Thinned as this work’s own"}


def _joined(parts: Iterable[str], separator: str = "") -> Markup:
    return Markup(separator).join(parts)


def in_columns(paragraphs: Iterable[str]) -> Markup:
    """Set a paragraph for each language side by side, each in its own direction of writing."""
    return Markup('<div class="sides">{}</div>').format(
        _joined(Markup('<p dir="auto">{}</p>').format(paragraph) for paragraph in paragraphs)
    )


def _is_hard_wrapped(text: str) -> bool:
    """Tell wrapped prose from verse: most of its line breaks follow a full line, and come before no capital."""
    lines = [line.strip() for line in text.split("\n")]
    breaks = [len(line) in _FULL_LINE and not after[0].isupper() for line, after in pairwise(lines) if line and after]
    return 2 * sum(breaks) >= len(breaks)


def _flowed(text: str) -> str:
    """Keep paragraph breaks, and let the lines of hard-wrapped text flow."""
    return _LINE_BREAKS.sub(lambda gap: "\n" if gap[0].count("\n") > 1 else " ", text)


def _in_lines(text: str) -> str:
    """Keep line breaks, with one empty line between stanzas."""
    return _LINE_BREAKS.sub(lambda gap: "\n\n" if gap[0].count("\n") > 1 else "\n", text)


def marked_text(
    pieces: Iterable[Piece],
    names: Sequence[str],
    topics: Container[int],
    numbered: bool,
    chosen: int | None = None,
    hues: Sequence[int] = (),
) -> Markup:
    """Render text with the words of `topics` highlighted. If `chosen` is given, even as -1, words can be picked.

    Words that are in no topic are then grey. Verse keeps its lines, and a turn of speech has its speaker's name.
    """
    pieces = list(pieces)
    text = "".join(piece.text for piece in pieces)
    laid_out = _flowed if _is_hard_wrapped(text) else _in_lines

    def shown(piece: Piece) -> str:
        is_marked = piece.topic in topics and not piece.mark
        if piece.token < 0 or (not is_marked and chosen is None):
            return laid_out(piece.text)
        if piece.mark:
            classes = _KINDS[piece.mark]
            hue = -1
            title = _ASIDE[piece.mark]
        else:
            classes = "" if is_marked else "unmarked"
            hue = hues[piece.topic] if hues else piece.topic
            title = names[piece.topic]
        if piece.token == chosen:
            classes += " chosen"
        return Markup('<mark class="{}" style="--topic: {}" title="{}"{}{}>{}</mark>').format(
            classes,
            colour(hue),
            title,
            Markup(f' data-topic="{piece.topic + 1:d}"') if numbered and is_marked else "",
            "" if chosen is None else Markup(f' data-pick="{piece.token:d}"'),
            laid_out(piece.text),
        )

    parts: list[str] = []
    for piece in pieces:
        if piece.speaker:
            # The name begins a line of its own, so the break before it goes.
            parts[-1:] = [part.rstrip() for part in parts[-1:]]
            parts.append(Markup('<span class="speaker">{}</span>').format(piece.speaker))
        parts.append(Markup('<b class="hit">{}</b>').format(shown(piece)) if piece.is_hit else shown(piece))
    lines = laid_out(text).split("\n")
    if len(lines) > _TALL_LINES and median(map(len, lines)) < _SHORT_LINE:
        return Markup('<span class="verse">{}</span>').format(_joined(parts))
    return _joined(parts)


def passage_name(corpus: Corpus, passage: int) -> str:
    """Name a passage by its document's id, and by its place there if the document has several."""
    document = corpus.passage_document[passage]
    first, end = corpus.passage_document.searchsorted([document, document + 1])
    place = f", passage {passage - first + 1:,} of {end - first:,}" if end - first > 1 else ""
    return corpus.documents[document].id + place


def text_card(title: str, facts: Iterable[str], paragraphs: Iterable[str]) -> Markup:
    """Render a card with a title, a line of facts, and paragraphs side by side."""
    return Markup('<article class="passage"><b><bdi>{}</bdi></b> <span class="quiet">{}</span>{}</article>').format(
        title, " · ".join(facts), in_columns(paragraphs)
    )


def passage_card(
    result: Result,
    passage: int,
    topics: Sequence[int] | set[int],
    *,
    chosen: int | None = None,
    languages: Iterable[int] | None = None,
    limit: int = PART,
    part: int | None = None,
    hits: Hits | None = None,
) -> Markup:
    """Render a passage, or one `part`, in its original spelling, with its citation, metadata and languages.

    Any `hits` of a search, which must be in this passage's document, are set in bold.
    """
    corpus = result.corpus
    names = result.names
    document = result.corpus.documents[corpus.passage_document[passage]]
    citation = cite(document, *part_span(corpus, passage, part, document.side), document.side)
    others = {name: value for name, value in document.metadata.items() if value not in citation and name != SOURCE_WORK}
    facts = [f"{name}: {value}"[:_LONGEST_FACT] for name, value in others.items() if 0 < len(value) < _PROSE][:6]
    parts = 1 if part is None else part_count(corpus, passage)
    whence = passage_name(corpus, passage)
    if parts > 1:
        whence += f", part {(part or 0) + 1} of {parts}"
    facts.append(whence if citation.title else whence.removeprefix(document.id).removeprefix(", "))
    if len(topics) == 1 and corpus.passage_lengths[passage]:
        (topic,) = topics
        facts.insert(0, f"{result.passage_shares[passage, topic]:.0%} topic {topic + 1}")
    elif corpus.passage_lengths[passage]:
        for family in (each for each in result.measured_families if set(each.topics) == set(topics)):
            facts.insert(0, f"{result.passage_shares[passage, list(topics)].sum():.0%} {family.title}")
    if languages is None:
        languages = corpus.sides_of(passage)
    paragraphs = []
    for side in languages:
        pieces = passage_pieces(result, passage, side, limit, part)
        origin, _ = part_span(corpus, passage, part, side)
        if hits:
            spans = [(start, end) for _, language, start, end in hits.places() if language == side]
            pieces = with_hits(pieces, origin, spans)
        pieces = with_speakers(pieces, document, origin, side)
        text = marked_text(pieces, names, set(topics), len(topics) > 1, chosen, result.hues)
        paragraphs.append(text or Markup('<span class="quiet">No text in this language.</span>'))
    return text_card(str(citation), filter(None, facts), paragraphs)


def word_card(result: Result, passage: int, word: str) -> Markup:
    """Render a passage of a corpus in one language, with its date and the uses of one word highlighted."""
    corpus = result.corpus
    pieces = (
        piece if piece.token >= 0 and corpus.vocabulary[corpus.token_word[piece.token]] == word else Piece(piece.text)
        for piece in passage_pieces(result, passage)
    )
    text = marked_text(pieces, result.names, range(result.topic_count), numbered=True)
    date = shown_date(corpus.documents[corpus.passage_document[passage]].date)
    return text_card(passage_name(corpus, passage), [date], [text])


def topic_key(result: Result, topics: Iterable[int]) -> Markup:
    """Render the colour key of some topics, and of the common and thinned words if the model has any."""
    entry = Markup('<mark class="{}" style="--topic: {}"><bdi>{}</bdi></mark>')
    names = result.names
    entries = [entry.format("", colour(result.hues[k]), names[k]) for k in topics if k < result.topic_count]
    for mark, is_used in ((Mark.COMMON, result.fitted.has_common_topic), (Mark.THINNED, result.fitted.thinned.any())):
        if is_used:
            entries.append(entry.format(_KINDS[mark], colour(-1), _ASIDE[mark]))
    return Markup('<div class="key">{}</div>').format(_joined(entries))


def cleaning_preview(text: str, fates: Sequence[WordFate]) -> Markup:
    """Render a passage with its dropped words struck out, beside the words that are modelled."""
    parts = []
    place = 0
    for fate in fates:
        tag = Markup('<del title="{1}">{0}</del>') if fate.reason else Markup("<b>{0}</b>")
        parts += [_flowed(text[place : fate.start]), tag.format(_flowed(fate.original), fate.reason)]
        place = fate.end
    kept = " ".join(fate.word for fate in fates if not fate.reason)
    return text_card("Before and after", (), [_joined(parts), kept])


def matched_topics(table: pd.DataFrame) -> Markup:
    """Render a `side_by_side` table with a column for each model, and shared key words in bold."""
    models = list(dict.fromkeys(table["model"]))
    cells: dict[int, dict[str, list[Markup]]] = {}
    for record in table.to_dict("records"):
        lines = cells.setdefault(record["row"], {model: [] for model in models})[record["model"]]
        if not lines:
            lines.append(
                Markup('<span class="quiet">Topic {} · {:.1%}</span>').format(record["topic"], record["share"])
            )
        shared = record["shared_key_words"].split()
        words = (Markup("<b>{}</b>").format(word) if word in shared else word for word in record["key_words"].split())
        lines.append(Markup('<div dir="auto">{}</div>').format(_joined(words, " ")))
    cell = Markup('<td data-column="{}">{}</td>')
    rows = (_joined(cell.format(model, _joined(lines)) for model, lines in row.items()) for row in cells.values())
    return Markup('<table class="matched"><tr>{}</tr>{}</table>').format(
        _joined(Markup("<th>{}</th>").format(model) for model in models),
        _joined(Markup("<tr>{}</tr>").format(row) for row in rows),
    )


def concordance_lines(lines: pd.DataFrame, result: Result, first: int = 0, chosen: int = -1) -> Markup:
    """Render lines of a `Concordance.table` with their matches aligned. A click reports the number, from `first`."""
    row = Markup(
        '<tr data-pick="{number}" class="{classes}"><td class="context" dir="auto">'
        '<span class="left"><span>{left}</span></span>'
        '<mark style="--topic: {colour}" title="{name}">{match}</mark><span class="right">{right}</span></td>'
        '<td class="quiet" title="{source}"><bdi>{source}</bdi></td></tr>'
    )
    names = result.names
    rows = []
    for number, line in enumerate(lines.to_dict("records"), first):
        if line["set_aside"]:
            name = f"In no topic: {line['set_aside']}"
            hue = -1
        else:
            name = names[line["topic"] - 1]
            hue = result.hues[line["topic"] - 1]
        source = " · ".join(filter(None, (line.get("group"), line["citation"])))
        classes = "chosen" if number == chosen else ""
        rows.append(row.format(**line, number=number, classes=classes, colour=colour(hue), name=name, source=source))
    return Markup('<table class="concordance">{}</table>').format(_joined(rows))
