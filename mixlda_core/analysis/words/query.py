"""Parse what the user types into a search box. A query is text: only `*`, separators and quotation marks are signs.

amour                a whole word, in any letter case
amour*, *ment        * stands for any letters of one word, or for a whole word: mon * amour
mon amour            a phrase
amour | flamme, feu  alternatives
"oui, seigneur"      one phrase, with its comma
"""

import re
import unicodedata
from typing import NamedTuple

from mixlda_core.corpus.words.repair import UNSPACED
from mixlda_core.corpus.words.wildcards import WILDCARD
from mixlda_core.support.errors import InputError

MOST_CHARACTERS = 20_000
MOST_ALTERNATIVES = 1_000
#: In one word or phrase, and in a whole query.
MOST_WILDCARDS = 4
MOST_WILDCARDS_IN_ALL = 1_000

#: The scripts that put no space between words: Chinese and Japanese, Thai, Lao, Burmese, Khmer and rare ideographs.
UNSPACED_LETTER = re.compile(f"[{UNSPACED}\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\U00020000-\U0003134f]")
_QUOTES = '"“”„«»「」'
_SEPARATORS = "|,;\n｜，、；،"
_PIECE = re.compile(f"[{_QUOTES}][^{_QUOTES}]*+[{_QUOTES}]|[{_SEPARATORS}]|(?<=\\s)OR(?=\\s)|.")
_WILDCARDS = re.compile("[*＊]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Alternative(NamedTuple):
    """One word or phrase of a query. If it `is_quoted`, it finds no other form of a lemma."""

    text: str
    is_quoted: bool

    @property
    def is_unspaced(self) -> bool:
        """Whether it is in a script with no spaces, and so is looked for character by character."""
        return bool(UNSPACED_LETTER.search(self.text))


def parse_query(query: str) -> tuple[Alternative, ...]:
    """Split a query into its alternatives, and refuse one that has no word or is past the limits."""
    if not isinstance(query, str):
        raise InputError("A search is one text, such as 'love* | my heart'.")
    if len(query) > MOST_CHARACTERS:
        raise InputError(f"A search may have {MOST_CHARACTERS:,} characters at most.")
    typed = [""]
    for piece in _PIECE.findall(unicodedata.normalize("NFC", query)):
        if piece == "OR" or piece in _SEPARATORS:
            typed.append("")
        else:
            typed[-1] += piece
    alternatives = tuple(dict.fromkeys(_alternative(each) for each in typed if _LETTER_OR_DIGIT.search(each)))
    if not alternatives:
        raise InputError("Type a word to search for. Punctuation, or * by itself, is not searched.")
    if len(alternatives) > MOST_ALTERNATIVES:
        raise InputError(f"A search may have {MOST_ALTERNATIVES:,} alternatives at most.")
    if any(each.text.count(WILDCARD) > MOST_WILDCARDS for each in alternatives):
        raise InputError(f"A word or phrase may have * in {MOST_WILDCARDS} places at most.")
    if sum(each.text.count(WILDCARD) for each in alternatives) > MOST_WILDCARDS_IN_ALL:
        raise InputError(f"A search may have * in {MOST_WILDCARDS_IN_ALL:,} places at most.")
    return alternatives


def is_one_alternative(text: str) -> bool:
    """Tell whether a word can stand in a list of alternatives, and stay one of them."""
    has_sign = any(each in _QUOTES + _SEPARATORS for each in text) or "OR" in text.split()
    return bool(_LETTER_OR_DIGIT.search(text)) and not has_sign and text.count(WILDCARD) <= MOST_WILDCARDS


def _alternative(typed: str) -> Alternative:
    text = " ".join(_WILDCARDS.sub(WILDCARD, typed).split())
    return Alternative(text.strip(_QUOTES + " "), text[0] in _QUOTES and text[-1] in _QUOTES)
