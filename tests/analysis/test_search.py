"""The search over the full text, against counts made in other ways."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core import InputError, Settings, fit
from mixlda_core.analysis.groups.subsets import parse_subset
from mixlda_core.analysis.words.concordance import make_concordance
from mixlda_core.analysis.words.search import count_hits, find_hits, hit_passages, near_words
from mixlda_core.model.metadata_edits import Edit, MetadataEdits
from tests.support import corpus_of, with_columns, with_documents

FRENCH = (
    "Mon amour, tu pars ! L’amour est là. Ses amours, mon\namour, l'amoureux… Ah mon ! Amour, cœur et coeur.",
    "Tu dis : oui, seigneur. Un glamour amou-\nreux. Oui seigneur, mon tendre amour. C'est mon",
    "Amour été zèle",
)
CHINESE = ("天下之事，天下人知之。先天下之憂而憂。", "普天之下，天，下。平天\n下者", "上下")


@cache
def model(*texts, language="fr", **options):
    corpus = corpus_of(*texts, pretokenized=False, language=language, drop_names=False, **options)
    return fit(corpus, Settings(model="disc", preset="random", topics=2, sweeps=1))


def matches(result, query):
    documents = result.corpus.documents
    return [documents[each].texts[side][start:end] for each, side, start, end in find_hits(result, query).places()]


@pytest.mark.parametrize(
    "query, found",
    [
        ("tu", ["tu", "Tu"]),
        ("mon amour", ["Mon amour", "mon\namour"]),
        ("AMOUR", ["amour", "amour", "amour", "Amour", "amour", "Amour"]),
        ("amoure*", ["amoureux", "amou-\nreux"]),
        ("*lam*r", ["glamour"]),
        ("l'amour*", ["L’amour", "l'amoureux"]),
        ("mon * amour", ["mon tendre amour"]),
        ("cœur", ["cœur", "coeur"]),
        ("pars | zèle, e\u0301te\u0301 OR dis", ["pars", "dis", "été", "zèle"]),
        ('"oui, seigneur"', ["oui, seigneur", "Oui seigneur"]),
        ("« oui seigneur »", ["Oui seigneur"]),
        ("amours | ses amours | ses", ["Ses amours"]),
        ("am.ur", []),
        ("(a+)+$", []),
    ],
)
def test_words_phrases_wildcards_and_alternatives(query, found):
    assert matches(model(*FRENCH), query) == found


@pytest.mark.parametrize(
    "query, found",
    [
        ("天下", ["天下", "天下", "天下", "天\n下"]),
        ("下之", ["下之", "下之"]),
        ("普*下", ["普天之下"]),
        ("憂，上下", ["憂", "憂", "上下"]),
        ("「天，下」", ["天，下"]),
    ],
)
def test_chinese_is_found_across_the_dictionarys_words(query, found):
    assert matches(model(*CHINESE, language="zh"), query) == found


def test_a_word_is_whole_and_a_possessive_is_found_only_when_typed():
    result = model("That hat is what the king's fool gave the King. Mr. Darcy laughed.", language="en")
    assert matches(result, "hat") == ["hat"]
    assert matches(result, "king") == ["king's", "King"]
    assert matches(result, "king’s") == ["king's"]
    assert matches(result, "mr darcy") == ["Mr. Darcy"]
    assert near_words(result, "darsy") == ["darcy"]


def test_a_lemma_finds_its_forms_unless_it_is_quoted():
    result = model("The horses ran, and one horse runs.", language="en", lemmas=True)
    assert matches(result, "horse") == ["horses", "horse"]
    assert matches(result, '"horse"') == ["horse"]
    assert matches(result, "horses") == ["horses"]


def test_hits_and_running_words_are_counted_for_each_document():
    counts = count_hits(model(*FRENCH), "amour*")
    assert counts.hits.tolist() == [6, 2, 1]
    assert counts.running_words.tolist() == [20, 15, 3]


def test_a_paired_corpus_counts_the_running_words_of_the_language_that_has_the_word(bilingual):
    english, spanish = (count_hits(bilingual, "the", side) for side in (0, 1))
    either = count_hits(bilingual, "the")
    assert english.hits.sum() > 0 == spanish.hits.sum()
    assert (either.running_words == english.running_words).all()
    assert (either.running_words != spanish.running_words).any()


WORDS = st.sampled_from(["ab", "aab", "ba", "abba", "b"])
TYPED = st.lists(st.one_of(WORDS, st.sampled_from(["a*", "*b", "*b*a", "a*b"])), min_size=1, max_size=3)
_RANDOM = np.random.default_rng(0)
TEXTS = tuple(
    "".join(
        _RANDOM.choice(["ab", "Aab", "ba", "abba", "b"]) + _RANDOM.choice([" ", " ", "\n", ", "]) for _ in range(60)
    )
    for _ in range(3)
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(TYPED, min_size=1, max_size=3))
def test_hits_are_those_of_a_regular_expression(phrases):
    longest_first = sorted(phrases, key=len, reverse=True)
    pattern = "|".join(r"\s".join(word.replace("*", r"\w*") for word in phrase) for phrase in longest_first)
    expected = [found for text in TEXTS for found in re.findall(rf"(?i)\b(?:{pattern})\b", text)]
    assert matches(model(*TEXTS, language="en"), " | ".join(map(" ".join, phrases))) == expected


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.one_of(st.sampled_from("*|,\"'[]()\\.?+ \n\0\u00ad天下amour"), st.characters()), max_size=12))
def test_any_text_is_searched_or_refused(query):
    for result in (model(*FRENCH), model(*CHINESE, language="zh")):
        try:
            hits = find_hits(result, query)
        except InputError:
            continue
        assert (hits.end > hits.start).all()


@pytest.mark.parametrize(
    "query, cause",
    [("", "Type a word"), ("* *", "Type a word"), ("a*" * 40 + "b", "4 places"), ("a" * 30_000, "characters")],
    ids=["empty", "wildcards alone", "many wildcards", "long"],
)
def test_a_query_with_no_word_or_past_a_limit_is_refused(query, cause):
    with pytest.raises(InputError, match=cause):
        find_hits(model(*FRENCH), query)


def test_each_hit_is_in_its_passage():
    result = model("One red fox. " * 30, "A red hen. " * 30, language="en", passage_words=12)
    hits = find_hits(result, "red")
    passages = hit_passages(result.corpus, hits)
    assert np.bincount(passages).tolist() == [
        result.corpus.passage_text(each).count("red") for each in range(result.corpus.passage_count)
    ]


def letters():
    facts = [("1850", "Zoe"), ("", ""), ("1790", "Ann")]
    result = model("Zeal, my dear. Élan my zebra", "fig my école", "apple MY Fig", language="en")
    return with_documents(result, lambda n, each: replace(each, date=facts[n][0], metadata={"author": facts[n][1]}))


@pytest.mark.parametrize(
    "sort, rights",
    [
        ("text", ["dear", "zebra", "école", "Fig"]),
        ("right", ["dear", "école", "Fig", "zebra"]),
        ("Left", ["Fig", "zebra", "école", "dear"]),
        ("date", ["Fig", "dear", "zebra", "école"]),
        ("Author", ["Fig", "dear", "zebra", "école"]),
    ],
)
def test_a_concordance_sorts_without_regard_to_case_accents_or_punctuation(sort, rights):
    table = make_concordance(letters(), "my", sort=sort).table()
    assert [re.search(r"\w+", right)[0] for right in table["right"]] == rights


def test_a_concordance_counts_addresses_in_plain_english():
    result = with_columns(letters(), address=lambda number: number // 2)
    result = result.with_annotations(replace(result.annotations, unit="address"))
    assert " addresses: " in make_concordance(result, "my").summary


def test_a_concordance_respects_the_subset_and_cites_with_corrected_metadata():
    result = letters()
    result = result.with_annotations(
        replace(result.annotations, edits=MetadataEdits((Edit("", {"author": {"d2": "Bea"}}),)))
    )
    found = make_concordance(result, "my | fig", parse_subset(result, "author=Bea"))
    table = found.table()
    assert table[["left", "match", "right"]].to_numpy().tolist() == [["apple ", "MY", " Fig"], ["apple MY ", "Fig", ""]]
    assert set(table["citation"]) == {"Bea, d2 (1790)"}
    assert table["set_aside"].tolist() == ["not modelled", ""]
    assert table["topic"].isna().tolist() == [True, False]
    assert "2 times, in 1 of 1 document (subset: author is Bea): 6,666.7 in every 10,000" in found.summary
    assert make_concordance(result, "zeppelin", sort="left").table().empty
    with pytest.raises(InputError, match="cannot be sorted by 'size'"):
        make_concordance(result, "my", sort="size")


def test_many_phrases_that_each_match_most_of_the_text_are_refused():
    result = model("abcdefghij jihgfedcba " * 15_000, language="en")
    broad = [f"*{one}* *{other}*" for one in "abcdefghij" for other in "abcdefghij"]
    assert len(find_hits(result, "|".join(broad[:5]))) == 15_000
    with pytest.raises(InputError, match="too many phrases"):
        find_hits(result, "|".join(broad))
