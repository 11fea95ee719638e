"""Pairs of words that keep together, joined into one word: united_states."""

from collections.abc import Sequence

import numpy as np

JOINER = "_"

_LEAST_USES = 5
_LEAST_NPMI = 0.5


def find_phrases(words: Sequence[str], token_word: np.ndarray, touches: np.ndarray, min_count: int) -> list[str]:
    """Find the pairs of words that are frequent, and far more so than by chance, by their NPMI.

    `touches[i]` says that only white space lies between tokens i and i + 1.
    """
    pairs, uses = np.unique(_pair_codes(token_word, touches, len(words)), return_counts=True)
    frequent = uses >= max(_LEAST_USES, min_count)
    first, second = np.divmod(pairs[frequent], len(words))
    joint = uses[frequent] / len(token_word)
    single = np.bincount(token_word, minlength=len(words)) / max(len(token_word), 1)
    npmi = np.log(joint / (single[first] * single[second])) / -np.log(joint)
    chosen = (npmi >= _LEAST_NPMI) & (first != second)
    return sorted(words[a] + JOINER + words[b] for a, b in zip(first[chosen], second[chosen], strict=True))


def locate_phrases(
    words: Sequence[str], token_word: np.ndarray, touches: np.ndarray, phrases: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the first token of each use of a phrase, and the phrase's index. Where uses overlap the first wins."""
    numbers = {word: number for number, word in enumerate(words)}
    known = {}
    for index, phrase in enumerate(phrases):
        first, _, second = phrase.partition(JOINER)
        if first in numbers and second in numbers:
            known[numbers[first] * len(words) + numbers[second]] = index
    codes = _pair_codes(token_word, touches, len(words))
    found = np.isin(codes, list(known))
    starts = np.flatnonzero(touches)[found]
    codes = codes[found]
    run_starts = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
    chosen = (starts - run_starts) % 2 == 0
    return starts[chosen], np.array([known[code] for code in codes[chosen].tolist()], np.int32)


def _pair_codes(token_word: np.ndarray, touches: np.ndarray, size: int) -> np.ndarray:
    return token_word[:-1][touches].astype(np.int64) * size + token_word[1:][touches]
