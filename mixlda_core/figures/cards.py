"""Draw topics as cards, in HTML.

`Markup.format` escapes whatever it is given.
"""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from markupsafe import Markup

from mixlda_core.analysis.passages.citations import cite
from mixlda_core.analysis.passages.typical import typical_sentences
from mixlda_core.analysis.topics.cautions import topic_cautions
from mixlda_core.analysis.topics.changes import revised_topics
from mixlda_core.analysis.topics.topic_sources import Timeline, main_works, timeline, work_counts
from mixlda_core.analysis.topics.verdicts import evidence_sentence
from mixlda_core.analysis.words.seed_words import seeding_notes
from mixlda_core.analysis.words.set_aside import common_share, common_words
from mixlda_core.figures.markup import in_columns
from mixlda_core.figures.style import colour
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action
from mixlda_core.reading.languages import language_name

#: What a click on the common words' card reports.
COMMON_CARD = -1
_BAR_HEIGHT = 22


def _quiet(text: str, kind: str = "") -> Markup:
    return Markup('<div class="quiet {}">{}</div>').format(kind, text) if text else Markup()


def card(
    hue: int, title: str, remark: str, sides: Iterable[Iterable[str]], pick: int | None = None, *more: str
) -> Markup:
    """Draw one card: a title, a remark, a column of words for each language, and any `more` below.

    A card with a `pick` can be clicked, and then reports that number.
    """
    picking = Markup() if pick is None else Markup(' data-pick="{}" tabindex="0" role="button"').format(pick)
    header = Markup('<header><bdi>{}</bdi><span class="quiet">{}</span></header>').format(title, remark)
    body = header + in_columns(Markup(", ").join(words) for words in sides) + Markup().join(more)
    return Markup('<div class="card" style="--topic: {}"{}>{}</div>').format(colour(hue), picking, body)


def cards(members: Iterable[Markup]) -> Markup:
    """Lay cards out in a grid."""
    return Markup('<div class="cards">{}</div>').format(Markup().join(members))


def _when(line: Timeline, topic: int) -> Markup:
    """Draw a topic's share over time as a row of small bars."""
    shares = np.nan_to_num(line.shares[:, topic])
    heights = np.round(_BAR_HEIGHT * shares / max(shares.max(), 1e-9)).astype(int)
    bars = Markup().join(Markup('<i style="height: {}px"></i>').format(height) for height in heights.tolist())
    about = f"Its share of the text from {line.first} to {line.last}; the tallest bar is {shares.max():.0%}"
    return Markup(
        '<div class="when quiet" role="img" aria-label="{0}" title="{0}">{1}<span>{2}</span>{3}</div>'
    ).format(about, line.first, bars, line.last)


def _where(result: Result, topic: int) -> Markup:
    """Name the two works that hold most of a topic.

    Left out where it would say nothing: with one work, or with a timeline and no work that stands out.
    """
    works = main_works(result, topic, 2)
    if len(work_counts(result)[0].names) < 2 or (timeline(result) and works[0][1] < 0.1):
        return Markup()
    entry = Markup('<bdi title="{0}">{0}</bdi><span>{1:.0%}</span>')
    return _quiet(Markup().join(entry.format(*work) for work in works), "where")


def _verdict(result: Result, topic: int) -> Markup:
    """Draw whether a topic holds, with the evidence as a tooltip; nothing until it has been checked."""
    if not (checks := result.checks):
        return Markup()
    verdict = checks.topics[topic].verdict
    return Markup('<span class="verdict {0}" title="{1}">{0}</span>').format(verdict, evidence_sentence(checks, topic))


def _named_sides(result: Result, words: Sequence[Iterable[str]], topic: int | None = None) -> Sequence[Iterable[str]]:
    """Lead each language's words by its name, and by its share of the `topic`, if the corpus is mixed."""
    if not result.corpus.is_mixed:
        return words
    line = Markup('<span class="language quiet">{}{}</span> <bdi>{}</bdi>')
    lines = []
    for side, code in enumerate(result.corpus.languages):
        share = "" if topic is None else f" {result.fitted.language_shares[side, topic]:.0%}"
        lines.append([line.format(language_name(code), share, ", ".join(words[side]) or "no word")])
    return lines


def _typical(result: Result, topic: int) -> Markup:
    """Draw a topic's most typical sentence, with its source as a tooltip."""
    if not (sentence := typical_sentences(result)[topic]):
        return Markup()
    source = cite(result.corpus.documents[sentence.document], sentence.start, sentence.end, sentence.language)
    return Markup('<blockquote class="typical" dir="auto" title="{}">{}</blockquote>').format(
        str(source), sentence.text
    )


def topic_cards(
    result: Result, topics: Sequence[int] | None = None, *, pickable: bool = False, commonest: bool = False
) -> Markup:
    """Draw a card for each of `topics`, with its key words or its `commonest`.

    By default these are the topics that are not hidden, and then the common words.
    """
    ranked = result.own_top_words if commonest else result.key_words
    words = [ranked(10, side) for side in range(len(result.corpus.languages))]
    names = result.names
    cautions = topic_cautions(result)
    seeding = seeding_notes(result)
    line = timeline(result)

    def one(topic: int) -> Markup:
        flag = cautions[topic].flag
        return card(
            result.hues[topic],
            names[topic],
            _verdict(result, topic) + f"{result.topic_shares[topic]:.1%}",
            _named_sides(result, [side[topic] for side in words], topic),
            topic if pickable else None,
            _typical(result, topic),
            _quiet(seeding[topic]),
            _quiet(flag and f"⚠ {flag}", "caution"),
            _when(line, topic) if line else "",
            _where(result, topic),
        )

    if topics is not None:
        return cards(map(one, topics))
    return cards([*map(one, result.visible_topics), _common_card(result, pickable)])


def _common_card(result: Result, pickable: bool) -> Markup:
    """Draw the card of the common words, or nothing if the model has no common topic."""
    if not result.fitted.has_common_topic:
        return Markup()
    table = common_words(result)
    pick = COMMON_CARD if pickable else None
    words = [table["word"][table["language"] == code][:10] for code in result.corpus.languages]
    about = _quiet("No theme: these go with every topic, and count in no share.")
    return card(-1, "Common words", f"{common_share(result):.0%} of the text", _named_sides(result, words), pick, about)


def before_and_after(result: Result) -> tuple[Markup, Markup]:
    """Draw the topics that the latest revision was about, as they were and as they are."""
    stage = result.fitted.revisions[-1]
    pairs = zip(stage.topics, stage.key_words, strict=True)
    before = [card(-1, f"Topic {topic + 1}", "", [words]) for topic, words in pairs]
    if stage.action is Action.STOP:
        return cards([card(-1, "In the topics", "", [stage.words])]), cards([card(-1, "Stop words", "", [stage.words])])
    before = before or [card(-1, "Common words", "", [stage.words])]
    return cards(before), topic_cards(result, revised_topics(result), pickable=True)


def live_cards(
    words: Sequence[list[list[str]]],
    shares: Sequence[float] | np.ndarray,
    new: Sequence[Container[str]] = (),
    hues: Sequence[int] = (),
) -> Markup:
    """Draw cards from the top words of each language and topic, with a topic's `new` words marked."""

    def shown(word: str, topic: int) -> str:
        return Markup('<mark data-topic="new">{}</mark>').format(word) if new and word in new[topic] else word

    return cards(
        card(
            hues[topic] if hues else topic,
            f"Topic {topic + 1}",
            f"{shares[topic]:.1%}" if len(shares) else "",
            [[shown(word, topic) for word in side[topic]] for side in words],
        )
        for topic in range(len(words[0]))
    )


def word_buttons(lead: str, words: Sequence[str]) -> Markup:
    """Draw words as small buttons after a `lead`. A click reports the word's place in the list."""
    button = Markup('<span class="chip" data-pick="{}" tabindex="0" role="button"><bdi>+ {}</bdi></span>')
    return _quiet(Markup(" ").join([lead, *(button.format(place, word) for place, word in enumerate(words))]))
