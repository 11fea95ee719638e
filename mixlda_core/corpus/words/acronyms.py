"""Abbreviations that would be another word in small letters: US and WHO are not us and who."""

import numpy as np

_EVERYWHERE = frozenset({"US", "WHO"})
_OWN = {
    "en": frozenset({"IT", "AIDS", "SALT", "SAT", "DOE", "ICE"}),
    "de": frozenset({"MIT", "IS"}),
    "fr": frozenset({"CE", "SA"}),
    "es": frozenset({"UNO"}),
}


def is_acronym(written: str, language: str) -> bool:
    """Tell whether a spelling is an abbreviation that keeps its capitals."""
    return written in _EVERYWHERE or written in _OWN.get(language, ())


def shouted_acronyms(language: str, spellings: list[str], spelling: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Find the tokens that only look like abbreviations, since they stand among capitals: GIVE US BREAD.

    The word before decides, or in the first place of a sentence the word after. `starts` (n,) marks those places.
    """
    is_listed = np.array([is_acronym(written, language) for written in spellings], bool)
    in_capitals = np.array([len(written) > 1 and written.isupper() for written in spellings], bool) & ~is_listed
    tokens = np.flatnonzero(is_listed[spelling])
    following = np.minimum(tokens + 1, len(spelling) - 1)
    before_capitals = in_capitals[spelling[following]] & ~starts[following]
    return tokens[np.where(starts[tokens], before_capitals, in_capitals[spelling[tokens - 1]])]
