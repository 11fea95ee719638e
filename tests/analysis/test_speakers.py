"""Verse, speakers and line numbers in passages, quotations and citations."""

import re
from dataclasses import replace
from functools import cache
from itertools import accumulate

import pytest

from mixlda_core import Settings, fit, load_corpus
from mixlda_core.analysis.passages.citations import cite, quote, shortenings
from mixlda_core.analysis.passages.selection import Piece
from mixlda_core.analysis.validation.dealing import deal
from mixlda_core.figures.markup import marked_text, passage_card
from mixlda_core.figures.quotations import choice_card, quotation_card
from mixlda_core.reading.options import Upload
from tests.support import corpus_of, with_documents

#: Each line with its scene and speaker.
LINES = (
    (1, "Ada", "The river rises, and the ferry waits.\n"),
    (1, "Ada", "Farewell, my friend.\n\n"),
    (1, "Bram", "Farewell, my friendless town; farewell, my friend.\n\n"),
    (1, "Ada", "Go, while the lantern burns.\n\n"),
    (2, "Ada", "The harvest rots."),
)


@cache
def ferry():
    scenes, speakers, texts = zip(*LINES, strict=True)
    starts = [0, *accumulate(map(len, texts[:-1]))]
    places = [f"Act 1, scene {scene}, {speaker}" for scene, speaker in zip(scenes, speakers, strict=True)]
    tracks = {"places": places, "speakers": speakers, "line_numbers": "12345"}
    tracks = {name: tuple(zip(starts, labels, strict=True)) for name, labels in tracks.items()}
    result = fit(
        corpus_of("".join(texts), pretokenized=False), Settings(model="disc", preset="random", topics=2, sweeps=1)
    )
    return with_documents(
        result, lambda _, each: replace(each, metadata={"author": "Anon", "title": "The Ferry"}, **tracks)
    )


def quoted(first, last):
    (document,) = ferry().corpus.documents
    return quote(document, document.text.index(first), document.text.index(last) + len(last))


def as_read(card):
    """The text of a card's paragraph, with each speaker's name in brackets."""
    paragraph = re.sub('<span class="speaker">(.*?)</span>', r"[\1]", str(card).partition('<p dir="auto">')[2])
    return re.sub("<[^>]*>", "", paragraph)


@pytest.mark.parametrize(
    "first, last, place",
    [
        ("river", "waits", "Act 1, scene 1, line 1, Ada"),
        ("river", "lantern", "Act 1, scene 1, lines 1–4, Ada and Bram"),
        ("friendless", "lantern", "Act 1, scene 1, lines 3–4, Bram and Ada"),
        ("lantern", "rots", "Act 1, scene 1, line 4 – scene 2, line 5, Ada"),
    ],
)
def test_a_citation_names_every_speaker_and_the_lines(first, last, place):
    assert quoted(first, last).citation == f"Anon, The Ferry, {place}"


def test_a_tei_play_is_cited_with_the_speaker_in_the_middle():
    speeches = "".join(
        f'<sp><speaker>{name}</speaker><l n="{number}">{text.strip()}</l></sp>'
        for number, (_, name, text) in enumerate(LINES[1:4], 2)
    )
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div type="act">{speeches}</div></body></text></TEI>'
    (document,) = load_corpus(Upload("ferry.xml", tei.encode()), language="en").documents
    assert cite(document, 0, len(document.text))[3:5] == ("Act 1, lines 2–4", "Ada and Bram")


def test_the_next_speaker_is_not_cited_for_the_space_before_their_turn():
    (document,) = ferry().corpus.documents
    assert cite(document, 0, document.text.index("Farewell, my friendless")).speaker == "Ada"


def test_an_edition_that_numbers_some_lines_is_not_cited_as_exact():
    (document,) = ferry().corpus.documents
    sparse = replace(document, line_numbers=((38, "2"), (59, "")))
    assert cite(sparse, 0, 80).place == "Act 1, scene 1, near line 2"


def test_passages_quotations_and_blind_items_keep_their_lines_and_name_their_speakers():
    begins = "[Ada]The river rises, and the ferry waits.\nFarewell, my friend.[Bram]Farewell, my friendless"
    assert as_read(passage_card(ferry(), 0, [0])).startswith(begins)
    assert as_read(quotation_card(ferry().corpus, quoted("The river", "friendless"))) == begins
    assert "friend.\n\nBram: Farewell" in deal(ferry(), [0]).items[0].text
    part = with_documents(ferry(), lambda _, each: replace(each, metadata={"speaker": "Ada"}, speakers=((0, "Ada"),)))
    assert "[" not in as_read(passage_card(part, 0, [0]))


def test_wrapped_prose_flows_and_a_poem_does_not():
    prose = "It was the habit of the ferryman to wait until the church clock had\nstruck.\n\nThen he left."
    poem = "a lantern\non the water\n\nand no boat"
    shown = [marked_text([Piece(text)], (), (), numbered=False) for text in (prose, poem)]
    assert shown == [prose.replace("\ns", " s").replace("\n\n", "\n"), poem]


def test_like_phrases_are_offered_each_with_its_own_citation():
    whole = quoted("The river", "rots")
    choices = shortenings(ferry().corpus, whole, "farewell, my friend")
    assert [each.citation.partition("scene 1, ")[2] for each in choices] == ["line 2, Ada", "line 3, Bram"]
    assert 'town; <b class="hit">farewell, my friend</b>' in choice_card(ferry().corpus, whole, choices[1])
