"""Find each topic's most typical sentence: the one, in its strongest passages, that is richest in its key words."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from icu4py.breakers import SentenceBreaker

from mixlda_core.corpus.records import Corpus
from mixlda_core.model.fitted import FittedModel
from mixlda_core.model.result import Result

#: The sentences of so many passages are tried, as far as so many characters into each.
_PASSAGES = 15
_SEARCHED_CHARACTERS = 5000
#: Tokens added to a passage's length when ranking, so that a passage of one word is not the strongest.
_SHRINKAGE = 5
#: A shorter sentence is joined to the next, and a longer one is cut. A Chinese character counts as two letters.
_FEWEST_LETTERS = 50
_MOST_LETTERS = 220
#: What a word of another topic takes from a sentence's score, where the first key word adds 1.
_OTHER_TOPIC_COST = 0.1
#: The sign of a word that goes on in the next line.
_PARTED = re.compile(r"[¬\u00ad]\s*")


class Sentence(NamedTuple):
    """A stretch of a document, by the characters from `start` to `end`. `text` has … where a sentence was cut."""

    text: str
    document: int
    language: int
    start: int
    end: int


def typical_sentences(result: Result) -> list[Sentence | None]:
    """Return each topic's most typical sentence; None for a topic with no token."""
    fitted = result.fitted
    return fitted.cached("typical", lambda: [_typical(fitted, topic) for topic in range(fitted.topic_count)])


def _typical(fitted: FittedModel, topic: int) -> Sentence | None:
    corpus = fitted.corpus
    counts = fitted.passage_counts[:, topic]
    shares = np.nan_to_num(fitted.passage_shares[:, topic])
    if corpus.is_mixed:
        # A language with little of the topic is not typical of it.
        shares = shares * np.sqrt(fitted.language_shares[corpus.passage_sides, topic])
    strength = shares * counts / (corpus.passage_lengths + _SHRINKAGE)
    passages = np.argsort(-strength, kind="stable")[: min(_PASSAGES, np.count_nonzero(counts))]
    scores = fitted.key_scores[:, topic]
    weights = np.sqrt(scores / max(scores.max(), 1e-12))
    best, best_score = None, -1.0
    for passage in passages.tolist():
        for richness, sentence in _rich_sentences(fitted, topic, passage, weights):
            most = richness * shares[passage]
            if most > best_score and (score := most * _readability(sentence.text)) > best_score:
                best, best_score = sentence, score
    return best


def _rich_sentences(
    fitted: FittedModel, topic: int, passage: int, weights: np.ndarray
) -> Iterator[tuple[float, Sentence]]:
    """Score a passage's sentences by the (V,) `weights` of their distinct words."""
    corpus = fitted.corpus
    language = int(corpus.passage_sides[passage])
    tokens = np.arange(*corpus.passage_offsets[passage : passage + 2])
    tokens = tokens[corpus.word_language[corpus.token_word[tokens]] == language]
    starts, words, topics = (
        each[tokens].tolist() for each in (corpus.token_spans[:, 0], corpus.token_word, fitted.assignments)
    )
    for sentence in _sentences(corpus, passage, language):
        own = range(bisect_left(starts, sentence.start), bisect_left(starts, sentence.end))
        if in_topic := [words[token] for token in own if topics[token] == topic]:
            score = sum(weights[word] for word in sorted(set(in_topic)))
            yield float(score) / (1 + _OTHER_TOPIC_COST * (len(own) - len(in_topic))), sentence


def _readability(text: str) -> float:
    """Return 1 for a whole sentence of prose, and less for a list, a table or a sentence that was cut."""
    prose = sum(each.islower() or (each.isalpha() and not each.isupper()) for each in text)
    return min(1, prose / (0.75 * len(text))) ** 2 * 0.7 ** text.count("…")


def _sentences(corpus: Corpus, passage: int, language: int) -> Iterator[Sentence]:
    """Cut a passage into sentences of a length that suits a card."""
    document = int(corpus.passage_document[passage])
    origin = int(corpus.passage_spans[passage, language, 0])
    whole = corpus.passage_text(passage, language)
    # ICU would end a sentence at each line break, and takes no broken character.
    text = whole[:_SEARCHED_CHARACTERS]
    for unprintable in [each for each in set(text) if not each.isprintable()]:
        text = text.replace(unprintable, " ")
    wide = sum(unicodedata.east_asian_width(each) == "W" for each in text[:100]) > len(text[:100]) / 2
    fewest, most = (letters // (2 if wide else 1) for letters in (_FEWEST_LETTERS, _MOST_LETTERS))
    start = 0
    for end in np.cumsum([len(piece) for piece in SentenceBreaker(text, "en")]).tolist():
        if end - start < fewest and end < len(text):
            continue
        first = start
        while start < end:
            cut = end if end - start <= most else _last_break(text, start + most // 2, start + most)
            words = " ".join(_PARTED.sub("", whole[start:cut]).split())
            shown = f"{'… ' if start > first else ''}{words}{' …' if cut < end else ''}"
            yield Sentence(shown, document, language, origin + start, origin + cut)
            start = cut


def _last_break(text: str, low: int, high: int) -> int:
    """Return the place after the last clause that ends in a range; failing that after its last word, or its end."""
    for signs in (";:；", ",，、", " "):
        if (place := max(text.rfind(sign, low, high) for sign in signs)) >= 0:
            return place + 1
    return high
