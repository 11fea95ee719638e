"""Rejoin words that print or an editor has parted.

Each break is overwritten with as many soft hyphens, so offsets into the repaired text are offsets into the original.
"""

import re
from functools import cache

from mixlda_core.corpus.words.inclusive import join_inclusive
from mixlda_core.corpus.words.spelling import SOFT_HYPHEN

#: Chinese characters and kana, between which a line may end anywhere.
UNSPACED = "\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"

_BROKEN_WORD = re.compile(r"[-‐⸗¬\u00ad](?<=[^\W\d_].|[\u0300-\u036f].)([ \t]*(?:\r?\n\s*)?)(?=([^\W\d_]{1,40}))")
_FIRST_HALF = re.compile(r"[^\W\d_]+$")
_COMPOUND = re.compile(r"\b[^\W\d_]+-[^\W\d_]+")
#: After these, a hyphen stands for a part that two words share: "Ein- und Ausfuhr".
_CONJUNCTIONS = {"und", "oder", "sowie", "bis", "and", "or", "och", "og", "eller"}
_LANGUAGE_CONJUNCTIONS = {"nl": {"en", "of"}, "de": {"u", "als", "wie", "noch", "bzw", "resp"}}
_UNSPACED_LINE = re.compile(f"\n *+[{UNSPACED}]")
_WRAP = re.compile(f"[{UNSPACED}] *+\n *+(?=[{UNSPACED}])")
#: The Text Creation Partnership's signs for a word that goes on in the next line.
_LINE_JOIN = re.compile(r"[∣¦](?<=[^\W\d_].)\n?(?=[^\W\d_])")
_SUPPLIED = re.compile(r"[\[⟨](?!sic\])([^\W\d_]{1,20})[\]⟩]")
#: Round brackets have other uses, so they count only in the middle of a word: gov(ernmen)t.
_EXPANDED = re.compile(r"\((?<=[^\W\d_].)([a-zà-ÿ]{1,20})\)(?=[a-zà-ÿ])")
_SIGNS_OF_CODE = re.compile(r"[={}_]|\w\(\)")


def repair_words(text: str, language: str) -> str:
    """Rejoin the words that line ends, hyphens and an editor's brackets have parted, keeping the text's length."""
    text = join_inclusive(_join_hyphenated(text, language), language)
    if _UNSPACED_LINE.search(text):
        text = _WRAP.sub(lambda match: match[0][0].ljust(len(match[0]), SOFT_HYPHEN), text)
    if "∣" in text or "¦" in text:
        text = _LINE_JOIN.sub(lambda match: SOFT_HYPHEN * len(match[0]), text)
    if "[" in text or "⟨" in text:
        text = _join_bracketed(text)
    return _EXPANDED.sub(f"{SOFT_HYPHEN}\\1{SOFT_HYPHEN}", text)


def _join_bracketed(text: str) -> str:
    """Join letters that an editor supplied to their word, as in rec[eive]d, but not an index, as in list[item]."""
    is_code = cache(lambda: bool(_SIGNS_OF_CODE.search(text)))

    def join(match: re.Match[str]) -> str:
        before = text[match.start() - 1 : match.start()]
        after = text[match.end() : match.end() + 1]
        starts, ends = before.isalpha() and match[1].islower(), after.islower()
        is_supplied = (starts and ends) or ((starts or ends) and not is_code())
        return f"{SOFT_HYPHEN}{match[1]}{SOFT_HYPHEN}" if is_supplied else match[0]

    return _SUPPLIED.sub(join, text)


def _join_hyphenated(text: str, language: str) -> str:
    """Rejoin the words that are hyphenated at a line end.

    A hyphen stays before a capital or a conjunction, and where the text has the compound in mid-line.
    """
    conjunctions = _CONJUNCTIONS | _LANGUAGE_CONJUNCTIONS.get(language, set())
    compounds: set[str] | None = None

    def join(match: re.Match[str]) -> str:
        nonlocal compounds
        sign = match[0][0]
        gap = match[1]
        after = match[2]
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

    return _BROKEN_WORD.sub(join, text)
