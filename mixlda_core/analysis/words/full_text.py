"""Index every running word of one language, whether the model kept it or not, and find words and phrases there."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mixlda_core.analysis.words.query import Alternative
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.corpus.words.spelling import APOSTROPHES
from mixlda_core.corpus.words.tokens import collection_tokens, tokenize
from mixlda_core.corpus.words.wildcards import WILDCARD, wildcard_matches
from mixlda_core.support.errors import InputError

#: In a script with no spaces, * stands for up to so many characters.
UNSPACED_WILDCARD = 4
#: A search may test so many words for each running word, or so many in all.
_MOST_PASSES = 5
_LITTLE_WORK = 5_000_000
_POSSESSIVES = tuple(sign + letter for sign in APOSTROPHES for letter in "sS")
_LINE_WRAP = r"(?: *+\r?\n *+)?+"


class _Slot(NamedTuple):
    """One word of a phrase: the spellings that fill it, or None for any, and whether punctuation was typed before."""

    spellings: np.ndarray | None
    follows_punctuation: bool


class FullText:
    """The running words of a corpus in one language. A search returns (n, 3) rows of document, start and end."""

    def __init__(self, corpus: Corpus, language: int) -> None:
        self.tokens = collection_tokens(corpus.collection, corpus.languages, corpus.options)[language]
        self._texts = [document.texts[language] for document in corpus.documents]
        self._options = corpus.options
        self._cleaner = Cleaner.of(corpus, language, self.tokens)

    @property
    def running_words(self) -> np.ndarray:
        """(D,) the words of each document, with stop words, names and numbers."""
        return np.diff(self.tokens.offsets)

    @cached_property
    def spellings_by_word(self) -> dict[str, list[int]]:
        """The places in `tokens.spellings` of each word, which is in lower case."""
        return _places(map(_folded, self.tokens.words))

    @cached_property
    def _spellings_by_lemma(self) -> dict[str, list[int]]:
        """The spellings that the model counts as each word, if the user has asked for lemmas or replacements."""
        if not (self._options.lemmas or self._options.replacements):
            return {}
        judged = map(self._cleaner.judge, self.tokens.words, self.tokens.nouns.tolist())
        return _places(_folded(word) for word, _ in judged)

    @cached_property
    def _listing(self) -> tuple[list[str], str, np.ndarray]:
        """The words, the same as one text with a line for each, and where each one's line begins."""
        words = list(self.spellings_by_word)
        return words, "\n".join(["", *words, ""]), np.cumsum([0, *(len(word) + 1 for word in words)])

    @cached_property
    def _uses(self) -> np.ndarray:
        return np.bincount(self.tokens.spelling, minlength=len(self.tokens.spellings))

    def find(self, alternatives: Sequence[Alternative]) -> np.ndarray:
        """Find every place of any of the alternatives. Places may overlap, and are in no order."""
        phrases = [self._slots(each) for each in alternatives if not each.is_unspaced]
        strings = [each.text for each in alternatives if each.is_unspaced]
        return np.concatenate([self._find_phrases(phrases), self._find_strings(strings)])

    def lacks_a_word_of(self, alternative: Alternative) -> bool:
        """Tell whether a word or phrase has a word that is in no text. A script with no spaces has no such words."""
        slots = [] if alternative.is_unspaced else self._slots(alternative)
        return any(slot.spellings is not None and not len(slot.spellings) for slot in slots)

    def _slots(self, alternative: Alternative) -> list[_Slot]:
        """Split a phrase into words as the texts were split, with a letter standing in for each wildcard."""
        text = alternative.text
        typed = tokenize([text.replace(WILDCARD, "x")], self.tokens.language, self._options)
        slots = []
        previous_end = 0
        for start, end in typed.spans.tolist():
            spellings = self._spellings_of(text[start:end], alternative.is_quoted)
            slots.append(_Slot(spellings, bool(text[previous_end:start].strip())))
            previous_end = end
        return slots

    def _spellings_of(self, typed: str, is_exact: bool) -> np.ndarray | None:
        if typed == WILDCARD:
            return None
        parts = [_folded(self._cleaner.spell(part)) for part in typed.split(WILDCARD)]
        words = parts if len(parts) == 1 else self._words_like(parts)
        found = [spelling for word in words for spelling in self.spellings_by_word.get(word, ())]
        if len(parts) == 1 and not is_exact:
            found += self._spellings_by_lemma.get(parts[0], ())
        if typed.endswith(_POSSESSIVES):
            # The model counts "king's" as "king", so "king" finds both.
            found = [spelling for spelling in found if self.tokens.spellings[spelling].endswith(_POSSESSIVES)]
        return np.unique(np.array(found, np.int64))

    def _words_like(self, parts: list[str]) -> list[str]:
        """List the words made of these parts with any letters between. Only those with the longest part are tried."""
        words, listing, line_starts = self._listing
        longest = max(["\n" + parts[0], *parts[1:-1], parts[-1] + "\n"], key=lambda part: len(part.strip()))
        places = [found.start() for found in re.finditer(re.escape(longest), listing)]
        candidates = np.unique(line_starts.searchsorted(places, "right") - 1)
        return wildcard_matches(WILDCARD.join(parts), (words[each] for each in candidates[candidates < len(words)]))

    def _find_phrases(self, phrases: list[list[_Slot]]) -> np.ndarray:
        """Find the tokens of each phrase's rarest word in one pass, and then test their neighbours."""
        tokens = self.tokens
        words = [slots[0].spellings for slots in phrases if len(slots) == 1 and slots[0].spellings is not None]
        phrases = [slots for slots in phrases if len(slots) > 1]
        if words:
            phrases.append([_Slot(np.unique(np.concatenate(words)), False)])
        anchors = [(slots, *anchor) for slots in phrases if (anchor := self._rarest(slots))]
        work = sum(len(slots) * self._uses[spellings].sum() for slots, _, spellings in anchors)
        if work > max(_MOST_PASSES * len(tokens.spelling), _LITTLE_WORK):
            raise InputError("This search has too many phrases of very common words. Search for fewer at a time.")
        is_anchor = np.zeros(len(tokens.spellings), bool)
        for _, _, spellings in anchors:
            is_anchor[spellings] = True
        candidates = np.flatnonzero(is_anchor[tokens.spelling])
        by_spelling = sparse.csr_array(
            (np.ones(len(candidates), bool), (tokens.spelling[candidates], candidates)),
            shape=(len(tokens.spellings), len(tokens.spelling)),
        )
        found = [np.empty((0, 3), np.int64)]
        for slots, place, spellings in anchors:
            first = self._completed(slots, by_spelling[spellings].indices - place)
            last = first + len(slots) - 1
            found.append(np.column_stack([tokens.document[first], tokens.spans[first, 0], tokens.spans[last, 1]]))
        return np.concatenate(found)

    def _rarest(self, slots: list[_Slot]) -> tuple[int, np.ndarray] | None:
        """Return the place in a phrase of its least used word, and that word's spellings."""
        words = [(place, slot.spellings) for place, slot in enumerate(slots) if slot.spellings is not None]
        return min(words, key=lambda word: self._uses[word[1]].sum(), default=None)

    def _completed(self, slots: list[_Slot], first: np.ndarray) -> np.ndarray:
        """Keep those of the `first` tokens at which the whole phrase begins."""
        tokens = self.tokens
        first = first[(first >= 0) & (first + len(slots) <= len(tokens.spelling))]
        first = first[tokens.document[first] == tokens.document[first + len(slots) - 1]]
        for place, slot in enumerate(slots):
            if slot.spellings is not None:
                first = first[np.isin(tokens.spelling[first + place], slot.spellings)]
            if place and not slot.follows_punctuation:
                first = first[tokens.gaps[first + place] == Gap.SPACE]
        return first

    def _find_strings(self, strings: list[str]) -> np.ndarray:
        """Find characters wherever they stand, since a dictionary's guess at the words depends on their neighbours."""
        if not strings:
            return np.empty((0, 3), np.int64)
        longest_first = sorted(strings, key=len, reverse=True)
        pattern = re.compile("|".join(map(_string_pattern, longest_first)), re.IGNORECASE)
        found = [(number, *hit.span()) for number, text in enumerate(self._texts) for hit in pattern.finditer(text)]
        return np.array(found, np.int64).reshape(-1, 3)


def _string_pattern(typed: str) -> str:
    """Escape typed characters, and let a line end between any two. Wildcards are few and short, so it cannot hang."""
    signs = {WILDCARD: rf"\w{{0,{UNSPACED_WILDCARD}}}?", " ": r"\s*+"}
    return _LINE_WRAP.join(signs.get(each) or re.escape(each) for each in typed.strip(WILDCARD + " "))


def _folded(word: str) -> str:
    """Lower the case of ready-made tokens too, and let a Greek stem end in either sigma."""
    return word.lower().replace("ς", "σ")


def _places(words: Iterable[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, word in enumerate(words):
        places.setdefault(word, []).append(place)
    return places
