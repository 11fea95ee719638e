"""One spelling for each word, whatever its case, Unicode form or typography."""

import re
import unicodedata
from collections.abc import Mapping

from mixlda_core.corpus.words.acronyms import is_acronym
from mixlda_core.support.limits import LONGEST_RUN

SOFT_HYPHEN = "\u00ad"
APOSTROPHES = "'’‘ʼ´`"

_INVISIBLE = "\u200b\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_TATWEEL = "\u0640"
_PLAIN = str.maketrans(APOSTROPHES, "'" * len(APOSTROPHES), _INVISIBLE + _TATWEEL)
_OLD_LETTERS = str.maketrans({"ſ": "s", "ꝛ": "r", "Ꝛ": "R", "\u0364": "\u0308"})
#: Ligatures and presentation, full-width and mathematical forms. NFKC on everything would take Thai apart.
_TYPOGRAPHIC = re.compile("[ĳĲ\ufb00-\ufdff\ufe70-\uffef\U0001d400-\U0001d7ff]+")
_LANGUAGE_LETTERS = {"tr": str.maketrans("Iİ", "ıi"), "ro": str.maketrans("şţŞŢ", "șțȘȚ")}
_ARABIC_VOWEL_SIGNS = "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0670"
_VOWEL_SIGNS = re.compile(f"[\u0591-\u05bd\u05c1\u05c2{_ARABIC_VOWEL_SIGNS}]")
#: Letters that editors and keyboards choose between. A word is shown in its commonest spelling.
VARIANTS: dict[str, Mapping[int, str | int | None]] = {
    "la": str.maketrans({"v": "u", "j": "i", "æ": "ae", "œ": "oe", **dict(zip("āēīōūȳë", "aeiouye", strict=True))}),
    "it": str.maketrans("íú", "ìù"),
    "fr": str.maketrans({"œ": "oe"}),
    "ru": str.maketrans("ё", "е", "\u0301"),
    "fa": str.maketrans("كيىۀ", "کییه", "\u200c"),
    "ar": str.maketrans("کی", "كي", _ARABIC_VOWEL_SIGNS),
}
_GREEK_OR_HEBREW = re.compile("[\u0370-\u03ff\u1f00-\u1fff\u05d0-\u05f4]")
_ONE_FORM = str.maketrans({"\u0300": "\u0301", "ϲ": "σ", "ς": "σ", '"': "״", "׳": "'"})
#: An enclitic throws a second accent on the word before it.
_SECOND_ACCENT = re.compile("(?<=[\u0301\u0342])([^\u0301]*)\u0301")


def normalise(spelling: str, language: str, repair: bool = True) -> str:
    """Return the form that all spellings of a word share, with the language's `VARIANTS` merged."""
    word = plain_spelling(spelling, language, repair)
    return word.translate(VARIANTS[language]) if language in VARIANTS else word


def without_vowel_signs(word: str) -> str:
    """Drop the vowel signs of Arabic and Hebrew, which are optional, so that stop lists and vectors lack them."""
    return _VOWEL_SIGNS.sub("", word)


def plain_spelling(spelling: str, language: str, repair: bool = True) -> str:
    """Return a word as it is shown: composed, lower-case, with no invisible character or closing 's.

    Case is lowered and not folded, so that Maße and Masse stay apart. A few abbreviations keep their capitals.
    """
    if is_acronym(spelling, language):
        return spelling
    if spelling.isalpha() and (spelling.isascii() or max(spelling) <= "ÿ") and language != "tr":
        return spelling[:LONGEST_RUN].lower()
    word = spelling.replace(SOFT_HYPHEN, "")[:LONGEST_RUN]
    if repair and not word.isascii():
        word = _TYPOGRAPHIC.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word)
        word = word.translate(_OLD_LETTERS)
    if language in _LANGUAGE_LETTERS:
        word = unicodedata.normalize("NFC", word).translate(_LANGUAGE_LETTERS[language])
    word = unicodedata.normalize("NFC", word.translate(_PLAIN).lower())
    if _GREEK_OR_HEBREW.match(word):
        word = _SECOND_ACCENT.sub(r"\1", unicodedata.normalize("NFD", word).translate(_ONE_FORM))
        word = unicodedata.normalize("NFC", re.sub(r"(?<=.)σ(?=$|[ _])", "ς", word))
    word = "_".join(word.split()).strip("'.\u200c")
    if language not in ("en", "de") or not word.endswith("'s"):
        return word
    return spelling[:-2] if is_acronym(spelling[:-2], language) else word[:-2]
