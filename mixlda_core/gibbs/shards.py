"""Share a large corpus's sweep among the cores.

Its passages are cut into a fixed number of shards, so a result does not depend on the number of cores. During a
sweep a shard sees its own moves and not the others'. That slows the forming of topics from a random start, so only a
guided run is shared.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.counts import Counts
from mixlda_core.gibbs.fast import aligned
from mixlda_core.support.compiling import kernel
from mixlda_core.support.threads import map_on_cores

SHARDS = 4
#: A smaller corpus is swept whole, in about the time that it takes to start threads and add up their counts.
FEWEST_SHARDED_TOKENS = 100_000
_SPACING = 1024


class Shard(NamedTuple):
    """Passages `first:last`, and the counts by word and by language that their tokens are drawn from."""

    first: int
    last: int
    by_word: np.ndarray
    by_language: np.ndarray


class Shards:
    """A corpus's passages in runs of about equally many tokens, each with a copy of the counts; or all in one."""

    def __init__(self, corpus: Corpus, counts: Counts, is_guided: bool) -> None:
        self.each = [Shard(0, corpus.passage_count, counts.by_word, counts.by_language)]
        self._tables: list[tuple[np.ndarray, np.ndarray]] = []
        if not is_guided or corpus.token_count < FEWEST_SHARDED_TOKENS:
            return
        self._tables = [(table, _copies(table)) for table in (counts.by_word, counts.by_language)]
        by_word, by_language = (copies[:, : table.size].reshape(-1, *table.shape) for table, copies in self._tables)
        bounds = np.searchsorted(corpus.passage_offsets, np.linspace(0, corpus.token_count, SHARDS + 1)).tolist()
        self.each = [
            Shard(first, last, by_word[number], by_language[number])
            for number, (first, last) in enumerate(pairwise(bounds))
        ]

    def sweep(self, redraw: Callable[[Shard], None]) -> None:
        """Call `redraw` on each shard, and then give the counts and every copy of them the moves of all."""
        map_on_cores(redraw, self.each, large=len(self.each) > 1)
        for table, copies in self._tables:
            _merge(table.reshape(-1), copies)


def _copies(table: np.ndarray) -> np.ndarray:
    """Return (SHARDS, cells) copies, spaced so that no two cores write to one cache line."""
    copies = aligned((SHARDS, table.size + _SPACING), np.int32)
    copies[:, : table.size] = table.reshape(-1)
    return copies


@kernel
def _merge(whole: np.ndarray, copies: np.ndarray) -> None:
    for cell in range(len(whole)):
        count = whole[cell]
        for shard in range(SHARDS):
            count += copies[shard, cell] - whole[cell]
        whole[cell] = count
        for shard in range(SHARDS):
            copies[shard, cell] = count
