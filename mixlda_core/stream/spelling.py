"""The base distribution G0: how likely a string is to be a word, in any alphabet."""

from collections.abc import Sequence

import numpy as np

_SMOOTHING = 0.1
_CODE_BITS = 21
#: Above every Unicode code point, and within `_CODE_BITS`.
_START = 0x110000


def _trigrams(words: Sequence[str], lengths: np.ndarray) -> np.ndarray:
    """Return each character with the two before it, as one int64; start symbols pad each word."""
    codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    place = np.arange(len(codes)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    last, before_last = (np.where(place < back, _START, np.roll(codes, back)) for back in (1, 2))
    return (before_last << 2 * _CODE_BITS) | (last << _CODE_BITS) | codes


def _occurrences(keys: np.ndarray, training: int) -> np.ndarray:
    """Count how often each key occurs among the first `training` keys."""
    from pandas import factorize

    codes, distinct = factorize(keys)
    return np.bincount(codes[:training], minlength=len(distinct))[codes]


def spelling_log_probabilities(words: Sequence[str], dictionary: Sequence[str] = ()) -> np.ndarray:
    """Return log G0 of each word: the probability of its length, and of each character given the two before.

    The model is counted afresh from `dictionary`, or else from the words themselves, so it keeps no
    statistics that could grow with a stream. Its alphabet is the training words' characters. Lengths are
    add-one smoothed up to the longest training word, with one more class for anything longer.
    """
    everything = [*dictionary, *words]
    lengths = np.fromiter(map(len, everything), np.int64, len(everything))
    training_lengths = lengths[: len(dictionary) or None]
    training = int(training_lengths.sum())
    trigrams = _trigrams(everything, lengths)
    alphabet = np.count_nonzero(np.bincount(trigrams[:training] & (2**_CODE_BITS - 1)))
    characters = (_occurrences(trigrams, training) + _SMOOTHING) / (
        _occurrences(trigrams >> _CODE_BITS, training) + _SMOOTHING * alphabet
    )
    owners = np.repeat(np.arange(len(everything)), lengths)
    spelling = np.bincount(owners, np.log(characters), len(everything))

    longer = int(training_lengths.max(initial=0)) + 1
    by_length = np.bincount(training_lengths, minlength=longer + 1) + 1.0
    length = by_length[np.minimum(lengths, longer)] / by_length[1:].sum()
    return (spelling + np.log(length))[len(dictionary) :]
