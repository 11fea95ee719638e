"""Words as plain numeric arrays, for saving without pickle."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np


def offsets_of(lengths: Iterable[int]) -> np.ndarray:
    """Return the (n + 1,) int64 offsets at which each of n pieces starts, and the last ends."""
    return np.concatenate([[0], np.cumsum(np.fromiter(lengths, np.int64))])


def pack_words(name: str, words: Iterable[str]) -> dict[str, np.ndarray]:
    """Encode words as two arrays: their UTF-8 bytes, end to end, and their offsets."""
    encoded = [word.encode("utf-8", "surrogatepass") for word in words]
    return {
        f"{name}_bytes": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}_offsets": offsets_of(map(len, encoded)),
    }


def unpack_words(name: str, state: Mapping[str, np.ndarray]) -> list[str]:
    """Decode the words that `pack_words` stored under this name."""
    text = stored(state, f"{name}_bytes", np.uint8).tobytes()
    offsets = stored_offsets(state, f"{name}_offsets")
    if offsets[-1] != len(text):
        raise ValueError(f"'{name}_bytes' has the wrong length")
    return [text[start:end].decode("utf-8", "surrogatepass") for start, end in pairwise(offsets)]


def stored(state: Mapping[str, np.ndarray], name: str, kind: type, dimensions: int = 1) -> np.ndarray:
    """Return a saved array. Raise ValueError if it is missing or of another kind."""
    if name not in state:
        raise ValueError(f"'{name}' is missing")
    array = np.asarray(state[name])
    if array.ndim != dimensions or not np.can_cast(array.dtype, kind):
        raise ValueError(f"'{name}' is the wrong kind of array")
    return array.astype(kind, copy=False)


def stored_offsets(state: Mapping[str, np.ndarray], name: str) -> list[int]:
    """Return saved offsets. Raise ValueError unless they rise from 0, with no empty piece."""
    offsets = stored(state, name, np.int64)
    if offsets[:1].tolist() != [0] or np.any(offsets[1:] <= offsets[:-1]):
        raise ValueError(f"'{name}' does not rise from 0")
    return offsets.tolist()
