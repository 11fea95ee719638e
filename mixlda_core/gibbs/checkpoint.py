"""What a Gibbs sampler needs, beside its last draw, to go on as if it had never stopped."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.gibbs.trace import Snapshot


@dataclass(frozen=True, eq=False)
class GibbsCheckpoint:
    """The state of a chain of T sampled topics. Its random state is only its seed and its number of sweeps.

    Attributes:
        basis: (V, T) the word counts that the Gaussians were last built from; no rows for DISC.
        block_starts: (B,) the sweeps before each block of the running average.
        word_sums: (B, V, T padded) each block's summed word counts.
        passage_sums: (B, P, T padded) the same for the passages.
        trace: The recorded sweeps.
    """

    basis: np.ndarray
    block_starts: np.ndarray
    word_sums: np.ndarray
    passage_sums: np.ndarray
    trace: tuple[Snapshot, ...] = ()
