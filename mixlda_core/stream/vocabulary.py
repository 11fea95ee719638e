"""Which words reach the topics: all of them, or those of a fixed baseline."""

from __future__ import annotations

import copy
import zlib
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from mixlda_core.stream.packing import pack_words, unpack_words
from mixlda_core.stream.settings import StreamSettings

Documents = Sequence[Sequence[str]]


class Vocabulary:
    """Decides which words reach the topics. The baselines differ from the infinite model in nothing else.

    A hashed vocabulary calls each bucket by the first word that fell into it, so that topics stay readable
    and a collision shows as what it is: a later word counted as an earlier one.
    """

    def __init__(self, settings: StreamSettings) -> None:
        self._settings = settings
        self._fixed = frozenset(settings.dictionary if settings.vocabulary == "dictionary" else ())
        self._bucket_names: dict[int, str] = {}

    def learn_words(self, batch: Documents) -> None:
        """Take from a training batch what the baseline may know of it."""
        if self._settings.vocabulary == "first-batch" and not self._fixed:
            self._fixed = frozenset(chain.from_iterable(batch))
        elif self._settings.vocabulary == "hashed":
            for word in dict.fromkeys(chain.from_iterable(batch)):
                self._bucket_names.setdefault(self._bucket(word), word)

    def translate(self, documents: Documents) -> Documents:
        """Return the documents as the topics see them, token for token; "" stands for a word that is shut out."""
        if self._settings.vocabulary == "infinite":
            return documents
        words = set(chain.from_iterable(documents))
        if self._settings.vocabulary == "hashed":
            names = {word: self._bucket_names.get(self._bucket(word), "") for word in words}
        else:
            names = {word: word if word in self._fixed else "" for word in words}
        return [[names[word] for word in document] for document in documents]

    def copy(self) -> Vocabulary:
        """Return a vocabulary that can learn words without changing this one."""
        twin = copy.copy(self)
        twin._bucket_names = self._bucket_names.copy()
        return twin

    @property
    def learned_words(self) -> list[str]:
        """What `learn_words` has taken from the stream."""
        first_batch = self._settings.vocabulary == "first-batch"
        return sorted(self._fixed) if first_batch else list(self._bucket_names.values())

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the words learned from the stream as plain arrays."""
        return pack_words("baseline", self.learned_words)

    @classmethod
    def from_arrays(cls, settings: StreamSettings, state: Mapping[str, np.ndarray]) -> Vocabulary:
        """Restore the vocabulary that `to_arrays` saved."""
        vocabulary = cls(settings)
        vocabulary.learn_words([unpack_words("baseline", state)])
        return vocabulary

    def _bucket(self, word: str) -> int:
        return zlib.crc32(word.encode("utf-8", "surrogatepass")) % self._settings.hash_buckets
