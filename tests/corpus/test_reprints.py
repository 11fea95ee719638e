"""Reprints are named and can be dropped; texts that only share a form are not reprints."""

import random
import string
from dataclasses import replace

import pytest

from mixlda_core.corpus import build_corpus
from mixlda_core.corpus.explain import full_receipt
from mixlda_core.corpus.reprints import find_reprints
from tests.reading.files import load

CHANCE = random.Random(0)
WORDS = ["".join(CHANCE.choices(string.ascii_lowercase, k=7)) for _ in range(400)]
STORIES = [" ".join(CHANCE.choices(WORDS, k=150)) for _ in range(12)]


def corpus_of(rows, **options):
    table = "id,date,text\n" + "".join(f'{name},{date},"{text}"\n' for name, date, text in rows)
    return load({"a.csv": table}, language="en", **options)


def papers(*more, **options):
    return corpus_of([*((f"s{at}", "1850-02", text) for at, text in enumerate(STORIES)), *more], **options)


def misread(text, every):
    return " ".join(word[:-1] if at % every == 3 else word for at, word in enumerate(text.split()))


def pairs(corpus):
    return {(each.id, each.original) for each in find_reprints(corpus)}


@pytest.mark.parametrize(
    "text",
    [STORIES[0], f"PORTWICK, 3 May 1851 (Wire) - {STORIES[0]}", misread(STORIES[0], 10), STORIES[0][:700]],
    ids=["exact", "dateline", "ocr", "cut short"],
)
def test_a_reprint_is_named_once_and_can_be_dropped(text):
    receipt = full_receipt(papers(("copy", "1851", text)))
    assert [line.name for line in receipt if line.status == "duplicate"] == ["copy"]
    assert [line.name for line in receipt if (line.status, line.option) == ("notice", "drop_reprints")] == ["Reprints"]
    dropped = papers(("copy", "1851", text), drop_reprints=True)
    assert dropped.token_word.tolist() == papers().token_word.tolist()
    assert [(line.name, line.status) for line in full_receipt(dropped) if "reprint" in line.detail] == [
        ("copy", "skipped")
    ]


def test_the_earlier_text_stays_unless_it_is_a_mere_part():
    assert pairs(papers(("first", "1849", f"Late news: {STORIES[0]}"))) == {("s0", "first")}
    assert pairs(papers(("part", "1849", STORIES[0][:600]))) == {("part", "s0")}


def test_a_story_that_is_most_of_the_corpus_stays_once():
    copies = [(f"c{at}", "1851", f"{WORDS[at]} news: {STORIES[0]}") for at in range(60)]
    assert len(papers(*copies, drop_reprints=True).documents) == len(STORIES)


def test_reprints_are_dropped_only_once():
    corpus = papers(("copy", "1851", STORIES[0]), drop_reprints=True)
    again = replace(corpus.documents[1], id="later")
    assert len(build_corpus(replace(corpus.collection, documents=(*corpus.documents, again))).documents) == 13


def test_distinct_stories_and_short_answers_are_no_reprints():
    assert not pairs(papers(("a", "", "Longer opening hours"), ("b", "", "Longer opening hours")))


def test_reports_that_fill_in_one_form_are_no_reprints():
    chance = random.Random(1)
    trial = (
        "{} {} was indicted for feloniously stealing one woollen {}, the goods and chattels of {} {}; "
        "to which the prisoner pleaded guilty, and was confined with hard labour in the house of correction."
    )
    market = f"{STORIES[0][:600]} wheat {{}} oats {{}} barley {{}} rye {{}} beans {{}} {STORIES[1][:300]}"
    trials = [(f"t{at}", "", trial.format(*chance.sample(WORDS, 5))) for at in range(40)]
    markets = [(f"m{at}", "", market.format(*chance.sample(range(999), 5))) for at in range(40)]
    assert not pairs(corpus_of(trials + markets))
