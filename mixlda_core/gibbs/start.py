"""Where a run begins: every token's first topic, and each passage's prior."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Start:
    """(N,) first topics and the (P, K) float32 prior η."""

    assignments: np.ndarray
    passage_prior: np.ndarray
