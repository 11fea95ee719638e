"""Each topic's ordered list of words (the poster's truncation ordered set), and the words' table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count, repeat

import numpy as np

from mixlda_core.stream import kernels
from mixlda_core.stream.packing import pack_words, stored, unpack_words

#: Lists grow by this many places at a time.
_GROWTH = 256
#: Above anything that the settings' limits allow.
_LARGEST_COUNT = 1e15


@dataclass(eq=False)
class TopicLists:
    """K lists that point into one table of words.

    Attributes:
        table: The slot of every word that some topic lists, in slot order.
        words: The word in each slot.
        slots: (K, room) int32 each topic's words, in the order of its sticks.
        counts: (K, room) float64 their counts c; 0 past the end of a list.
        lengths: (K,) int64 words in each list.
    """

    table: dict[str, int]
    words: list[str]
    slots: np.ndarray
    counts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def empty(cls, topics: int) -> TopicLists:
        """Return `topics` lists with no words."""
        shape = (topics, _GROWTH)
        return cls({}, [], np.zeros(shape, np.int32), np.zeros(shape), np.zeros(topics, np.int64))

    @classmethod
    def from_arrays(cls, topics: int, state: Mapping[str, np.ndarray]) -> TopicLists:
        """Restore saved lists, and check them, since the kernels do not check their indices."""
        words = unpack_words("words", state)
        lengths = stored(state, "list_lengths", np.int64)
        slots = stored(state, "list_slots", np.int32)
        counts = stored(state, "list_counts", np.float64)
        if len(lengths) != topics:
            raise ValueError(f"it has {len(lengths)} topics, not {topics}")
        if np.any((lengths < 0) | (lengths > len(words))) or not lengths.sum() == len(slots) == len(counts):
            raise ValueError("the lists' lengths disagree")
        if np.any((slots < 0) | (slots >= len(words))) or not np.all((counts >= 0) & (counts < _LARGEST_COUNT)):
            raise ValueError("a list holds an impossible word or count")
        lists = cls.empty(len(lengths))
        lists._make_room(lengths.max())
        lists._set_words(words)
        if len(lists.table) != len(words):
            raise ValueError("a word is stored twice")
        lists.lengths = lengths.copy()
        listed = lists._listed()
        lists.slots[listed] = slots
        lists.counts[listed] = counts
        return lists

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the words, and the lists end to end without their spare room, as plain arrays."""
        listed = self._listed()
        return {
            **pack_words("words", self.words),
            "list_lengths": self.lengths.copy(),
            "list_slots": self.slots[listed],
            "list_counts": self.counts[listed],
        }

    def copy(self) -> TopicLists:
        """Return lists that share no array or table with these."""
        return TopicLists(
            self.table.copy(), self.words.copy(), self.slots.copy(), self.counts.copy(), self.lengths.copy()
        )

    def find(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's slot, or -1."""
        return np.fromiter(map(self.table.get, words, repeat(-1)), np.int32, len(words))

    def log_weights(self, slots: np.ndarray, scale: float) -> np.ndarray:
        """Return the (K, n) E[log beta] of n distinct words, listed or not, as `find` gives them."""
        weights = np.empty((len(self.lengths), len(slots)))
        local = self._local(slots)
        kernels.fill_log_weights(self.slots, self.counts, self.lengths, local, scale, weights)
        return weights

    def update(self, words: Sequence[str], slots: np.ndarray, tallies: np.ndarray, keep: float, gain: float) -> None:
        """Fade every count by `keep` and add `gain` times the (K, n) tallies of n distinct words.

        `slots` is what `find` gave for the words; it and `tallies` are used up.
        """
        is_new = slots < 0
        newcomers = list(compress(words, is_new.tolist()))
        slots[is_new] = len(self.words) + np.arange(len(newcomers))
        self.table.update(zip(newcomers, count(len(self.words))))
        self.words += newcomers
        self._make_room((self.lengths + np.count_nonzero(tallies, axis=1)).max())
        local = self._local(slots)
        kernels.update_lists(self.slots, self.counts, self.lengths, local, slots, tallies, keep, gain)

    def reorder(self, truncation: int, log_base: np.ndarray | None = None) -> None:
        """Sort each list by count times base probability, cut it short and free the unlisted words."""
        cut = self.lengths.max() > truncation
        for topic, length in enumerate(self.lengths):
            slots = self.slots[topic, :length]
            counts = self.counts[topic, :length]
            with np.errstate(divide="ignore"):
                scores = counts if log_base is None else np.log(counts) + log_base[slots]
            order = np.argsort(-scores, kind="stable")
            slots[:] = slots[order]
            counts[:] = counts[order]
        if cut:
            self.counts[:, truncation:] = 0.0
            np.minimum(self.lengths, truncation, out=self.lengths)
            listed = self._listed()
            held = np.zeros(len(self.words), bool)
            held[self.slots[listed]] = True
            self.slots[listed] = (np.cumsum(held) - 1)[self.slots[listed]]
            self._set_words(list(compress(self.words, held.tolist())))

    def top_words(self, depth: int) -> list[list[str]]:
        """Return each topic's heaviest words. Ties go by the alphabet, as in a `Result`."""
        found = []
        for slots, counts, length in zip(self.slots, self.counts, self.lengths.tolist(), strict=True):
            least = np.partition(counts[:length], -depth)[-depth] if 0 < depth < length else 0.0
            places = np.flatnonzero(counts[:length] >= least if least else counts[:length])
            words = [self.words[slot] for slot in slots[places].tolist()]
            ranked = sorted(zip((-counts[places]).tolist(), words, strict=True))
            found.append([word for _, word in ranked[:depth]])
        return found

    def standing(self, word: str) -> np.ndarray:
        """Return (2, K): a word's count in each topic, and its rank there from 1, or NaN."""
        standing = np.array([[0.0], [np.nan]]).repeat(len(self.lengths), axis=1)
        for cell in np.flatnonzero((self.slots == self.table.get(word, -1)) & (self.counts > 0)):
            topic, place = divmod(cell, self.slots.shape[1])
            own = self.counts[topic, place]
            standing[:, topic] = own, 1 + np.count_nonzero(self.counts[topic] > own)
        return standing

    def probabilities(self, topic: int, scale: float) -> np.ndarray:
        """Return E[beta] of a topic's words, in list order. What is left of 1 belongs to unseen words."""
        counts = self.counts[topic, : self.lengths[topic]]
        broken = (1 + counts) / (1 + scale + np.cumsum(counts[::-1])[::-1])
        return broken * np.cumprod(np.append(1.0, 1 - broken))[:-1]

    def _listed(self) -> np.ndarray:
        """Mark the places, (K, room), that hold a word."""
        return np.arange(self.slots.shape[1]) < self.lengths[:, None]

    def _set_words(self, words: list[str]) -> None:
        self.words = words
        self.table = dict(zip(words, count()))

    def _local(self, slots: np.ndarray) -> np.ndarray:
        """Return, for every slot in the table, its place in `slots`, or -1."""
        local = np.full(len(self.words), -1, np.int32)
        local[slots[slots >= 0]] = np.flatnonzero(slots >= 0)
        return local

    def _make_room(self, length: int) -> None:
        if length > self.slots.shape[1]:
            padding = ((0, 0), (0, length + _GROWTH - self.slots.shape[1]))
            self.slots = np.pad(self.slots, padding)
            self.counts = np.pad(self.counts, padding)
