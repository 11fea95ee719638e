"""Counts averaged over about the last quarter of the sweeps, whenever the run is stopped.

Sweeps are summed in blocks whose bounds depend only on the sweep number. So a run that is stopped, or saved
and continued, gives the same estimates as one that was planned to be that long.
"""

import numpy as np

from mixlda_core.gibbs.settings import MAX_SWEEPS

# A block is an eighth as long as all before it, so the window is 25% to 33% of the run, in a few blocks.
_GROWTH = 8


class RecentAverage:
    """The mean of an array over the latest sweeps. `starts[b]` is the number of sweeps before block b."""

    def __init__(self, largest_count: int) -> None:
        self.starts: list[int] = []
        self.sums: list[np.ndarray] = []
        self._dtype = np.int32 if largest_count * (MAX_SWEEPS // _GROWTH) < 2**31 else np.int64

    def add(self, counts: np.ndarray, number: int) -> None:
        """Take in the counts after sweep `number`, counted from 1."""
        if self.starts and number - 1 - self.starts[-1] < self.starts[-1] // _GROWTH:
            self.sums[-1] += counts
        else:
            self.starts.append(number - 1)
            self.sums.append(counts.astype(self._dtype))
        while self._has_outgrown_first_block(number):
            del self.starts[0], self.sums[0]

    def _has_outgrown_first_block(self, number: int) -> bool:
        if len(self.starts) < 2:
            return False
        rest_spans_a_quarter = 4 * (number - self.starts[1]) >= number
        inherited_draws = -self.starts[0]
        return rest_spans_a_quarter and number > 2 * inherited_draws

    def inherit(self, sums: np.ndarray, draws: int) -> None:
        """Begin with the sums of an earlier run's draws, which count until there are twice as many new ones."""
        self.starts = [-draws]
        self.sums = [sums.astype(self._dtype)]

    def mean(self, number: int) -> np.ndarray:
        """Return the float32 mean after sweep `number`."""
        total = self.sums[0].astype(np.float32)
        for block in self.sums[1:]:
            np.add(total, block, out=total, casting="unsafe")
        return total / np.float32(number - self.starts[0])
