"""Words as plain numeric arrays, for saving without pickle."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np


def offsets_of(lengths: Iterable[int]) -> np.ndarray:
    """(n + 1,) int64 where each of n pieces starts, and where the last ends."""
    return np.concatenate([[0], np.cumsum(np.fromiter(lengths, np.int64))])


def pack_words(name: str, words: Iterable[str]) -> dict[str, np.ndarray]:
    """The words' UTF-8 bytes, end to end, and their offsets."""
    encoded = [word.encode("utf-8", "surrogatepass") for word in words]
    return {
        f"{name}_bytes": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}_offsets": offsets_of(map(len, encoded)),
    }


def unpack_words(name: str, state: Mapping[str, np.ndarray]) -> list[str]:
    """The words that `pack_words` stored under this name."""
    text, offsets = state[f"{name}_bytes"].tobytes(), state[f"{name}_offsets"].tolist()
    return [text[start:end].decode("utf-8", "surrogatepass") for start, end in pairwise(offsets)]
