"""One spelling for each word, whatever its case, Unicode form or typography."""

import re
import unicodedata

SOFT_HYPHEN = "\u00ad"
APOSTROPHES = "'’‘ʼ´`"
#: No word is as long, and Unicode normalisation takes quadratic time on an endless run of accents.
LONGEST_RUN = 300

_INVISIBLE = "\u200b\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_TATWEEL = "\u0640"
_PLAIN = str.maketrans(APOSTROPHES, "'" * len(APOSTROPHES), _INVISIBLE + _TATWEEL)
_OLD_LETTERS = str.maketrans({"ſ": "s", "ꝛ": "r", "Ꝛ": "R", "\u0364": "\u0308"})
#: Ligatures and presentation, full-width and mathematical forms. NFKC on everything would take Thai apart.
_TYPOGRAPHIC = re.compile("[ĳĲ\ufb00-\ufdff\ufe70-\uffef\U0001d400-\U0001d7ff]+")
_LANGUAGE_LETTERS = {"tr": str.maketrans("Iİ", "ıi"), "ro": str.maketrans("şţŞŢ", "șțȘȚ")}

_BROKEN_WORD = re.compile(r"[-‐⸗¬\u00ad](?<=[^\W\d_].|[\u0300-\u036f].)([ \t]*(?:\r?\n\s*)?)(?=([^\W\d_]{1,40}))")
_FIRST_HALF = re.compile(r"[^\W\d_]+$")
_COMPOUND = re.compile(r"\b[^\W\d_]+-[^\W\d_]+")
#: After these, a hyphen stands for a part that two words share: "Ein- und Ausfuhr".
_CONJUNCTIONS = {"und", "oder", "sowie", "bis", "and", "or", "och", "og", "eller"}
_LANGUAGE_CONJUNCTIONS = {"nl": {"en", "of"}, "de": {"u", "als", "wie", "noch", "bzw", "resp"}}


def normalise(spelling: str, language: str, repair: bool = True) -> str:
    """A word as it is modelled: composed, lower-case, with no invisible character or English possessive.

    Case is lowered and not folded, so that Maße and Masse stay apart.
    """
    word = spelling.replace(SOFT_HYPHEN, "")[:LONGEST_RUN]
    if repair and not word.isascii():
        word = _TYPOGRAPHIC.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word)
        word = word.translate(_OLD_LETTERS)
    if language in _LANGUAGE_LETTERS:
        word = unicodedata.normalize("NFC", word).translate(_LANGUAGE_LETTERS[language])
    word = unicodedata.normalize("NFC", word.translate(_PLAIN).lower())
    word = "_".join(word.split()).strip("'.\u200c")
    return word.removesuffix("'s") if language == "en" else word


def mend_hyphens(text: str, language: str) -> str:
    """Join words broken at line ends, by overwriting each break with as many soft hyphens.

    The text keeps its length, so offsets into it are offsets into the original. A hyphen stays before a
    capital or a conjunction, and where the same text writes the compound with a hyphen in mid-line.
    """
    conjunctions = _CONJUNCTIONS | _LANGUAGE_CONJUNCTIONS.get(language, set())
    compounds: set[str] | None = None

    def mend(match: re.Match[str]) -> str:
        nonlocal compounds
        sign, gap, after = match[0][0], match[1], match[2]
        # German OCR often has its lines run together, and German has no other use for "word- word".
        at_line_end = "\n" in gap or sign in "¬\u00ad" or (gap != "" and (language == "de" or sign == "⸗"))
        if not at_line_end or (gap and after.lower() in conjunctions):
            return match[0]
        before = text[max(0, match.start() - 40) : match.start()]
        if after[0].isupper() and not (after.isupper() and before[-2:].isupper()):
            return match[0]
        if sign == "-" and (first_half := _FIRST_HALF.search(before)):
            if compounds is None:
                compounds = set(_COMPOUND.findall(text.lower()))
            if gap.count("\n") > 1 or f"{first_half[0]}-{after}".lower() in compounds:
                return match[0]
        return SOFT_HYPHEN * len(match[0])

    return _BROKEN_WORD.sub(mend, text)
