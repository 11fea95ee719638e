"""Inclusive spellings, whose star, colon, gap or dot stands inside a word: Ärzt*innen, étudiant·e·s, amig@s.

As in `repair`, what is taken out is overwritten with soft hyphens, so the text keeps its length.
"""

import re

from mixlda_core.corpus.words.spelling import SOFT_HYPHEN

_AFTER_STEM = r"(?<=[^\W\d_]{2}.)"
_FRENCH_ENDING = "(?:e|ne|le|te|se|fe|ve|ère|ière|euse|rice|trice|ice|ive|ale|elle|enne|esse)s?"
_FRENCH = re.compile(
    rf"[·•‧⋅*(./:-]{_AFTER_STEM}(?:(?<=[·•‧⋅*])(?i:(?:{_FRENCH_ENDING}|s|x)(?:[·•‧⋅*.][sx])?)\b"
    rf"|(?<=\(){_FRENCH_ENDING}\)(?:s\b|\(s\))?"
    # These signs have other uses, as in donne-le, so they count only before an ending that is no word.
    rf"|(?<=[./:-])(?:{_FRENCH_ENDING}[./:-]s|(?:e|euse|t?rice|ive|i?ère|enne)s?)\b(?![./-]\w))"
)
#: Endings that are taken off, which leaves the word's first form.
_ENDINGS = {
    "fr": _FRENCH,
    "es": re.compile(rf"/{_AFTER_STEM}[ao]s?\b|\({_AFTER_STEM}[ao]s?\)"),
    "pt": re.compile(rf"/{_AFTER_STEM}[ao]s?\b|\({_AFTER_STEM}[ao]s?\)"),
    "it": re.compile(rf"/{_AFTER_STEM}(?:[aei]|trice|trici|essa|esse)\b"),
}
#: Signs that are taken out, which leaves the feminine form.
_GERMAN_SIGN = re.compile(
    rf"[*∗＊:_/·•(]{_AFTER_STEM}(?:(?<!\()-?(?=(?i:in(?:nen\w*)?)\b|[enr]\b)|(?<=\()-?(?=in(?:nen)?\)))"
)
_AT_SIGN = re.compile(rf"@{_AFTER_STEM}(?=s?(?![\w@]|[.\-]\w))")


def join_inclusive(text: str, language: str) -> str:
    """Make each inclusive spelling one word, so that neither its stump nor its ending is a word by itself."""
    if pattern := _GERMAN_SIGN if language == "de" else _ENDINGS.get(language):
        text = pattern.sub(lambda match: SOFT_HYPHEN * len(match[0]), text)
    return _AT_SIGN.sub("o", text) if language in ("es", "pt") else text
