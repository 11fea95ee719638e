"""Which languages are known, and which of them a text is in."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import LONGEST_RUN

UNDETERMINED = "und"

_SAMPLE_TEXTS = 200
_SAMPLE_CHARACTERS = 100_000
#: Languages told by their script: its letters, and the share of all letters that settles it.
SCRIPTS = {
    "ja": (re.compile("[\u3041-\u30ff]"), 0.1),
    "ko": (re.compile("[\uac00-\ud7a3]"), 0.3),
    "zh": (re.compile("[\u3400-\u9fff]"), 0.3),
    "th": (re.compile("[\u0e01-\u0e5b]"), 0.3),
}
_SEPARATORS = re.compile(r"[\s!-@\[-`{-¿\u2010-\u2027،؛؟।]+")
#: Real prose has 15 to 40 per cent of its words among its language's markers.
_LEAST_MARKER_SHARE = 0.06


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def language_names() -> dict[str, str]:
    """Return the English name of each known language, by code. Other codes work too, with no default stop list."""
    return {code: entry["name"] for code, entry in _catalogue().items()}


def marker_words() -> dict[str, list[str]]:
    """Return the commonest function words of each language, by which it is recognised."""
    return {code: entry["markers"].split() for code, entry in _catalogue().items()}


def known_language(name: str) -> str | None:
    """Return the code for "de", "DE", "de-AT", "ger", "German" or "Deutsch", if the language is known."""
    name = unicodedata.normalize("NFC", name).strip().lower()
    spellings = {name, re.sub(r"^(\w{2,3})[-_](\w\w|han[st])$", r"\1", name)}
    for code, entry in _catalogue().items():
        if spellings & {code, entry["name"].lower(), *entry["aliases"].split()}:
            return code
    return None


def language_code(name: str) -> str:
    """Return the code of a language that the user names, known or not."""
    code = known_language(name) or name.strip().lower()
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"'{name}' is not a language that MixLDA knows. Give a code such as en, de or la.")
    return code


def suggest_language(texts: Sequence[str]) -> str:
    """Guess the likeliest language, from a sample. Plain ASCII that shows no sign of another counts as English."""
    sample = _sample(texts)
    letters = sum(map(str.isalpha, sample))
    for code, (script, share) in SCRIPTS.items():
        if len(script.findall(sample)) > share * letters:
            return code
    counts = Counter(_SEPARATORS.split(sample))
    del counts[""]
    found = {code: [counts[word] for word in words if word in counts] for code, words in marker_words().items()}
    best = max(found, key=lambda code: sum(found[code]))
    plain = sum(count for word, count in counts.items() if word.isascii()) >= 0.95 * counts.total()
    if len(found[best]) >= (2 if plain else 1) and sum(found[best]) >= _LEAST_MARKER_SHARE * counts.total():
        return best
    return "en" if plain else UNDETERMINED


def _sample(texts: Sequence[str]) -> str:
    """Join stretches from the middles of texts across the collection, since openings are often boilerplate."""
    texts = [text for text in texts if text]
    chosen = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    length = _SAMPLE_CHARACTERS // max(len(chosen), 1)
    middles = (text[max(0, len(text) - length) // 2 :][:length] for text in chosen)
    runs = re.findall(rf"\S{{1,{LONGEST_RUN}}}", " ".join(middles))
    return unicodedata.normalize("NFC", " ".join(runs)).lower()
