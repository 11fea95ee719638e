"""Where a run begins: which tokens it samples, their first topics, each passage's prior, and the user's rules."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.gibbs.rules import Rule


@dataclass(frozen=True, eq=False)
class Start:
    """For T topics: the K themes, and after them the common topic if there is one.

    Attributes:
        assignments: The first topic of each token that is sampled.
        passage_prior: (P, T) float32 η.
        thinned: (N,) the tokens of the corpus that are not sampled; None if all are.
    """

    assignments: np.ndarray
    passage_prior: np.ndarray
    thinned: np.ndarray | None = None
    rules: tuple[Rule, ...] = ()
