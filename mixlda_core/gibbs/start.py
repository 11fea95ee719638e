"""Where a run begins: its tokens' first topics, each passage's prior, and the user's rules."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.gibbs.rules import Rule


@dataclass(frozen=True, eq=False)
class Start:
    """The first state of a chain of T topics: the K topics, and after them the common topic if there is one.

    Attributes:
        assignments: The first topic of each token that is sampled.
        passage_prior: (P, T) float32 η.
        rules: The words that are held in a topic or kept out of one.
    """

    assignments: np.ndarray
    passage_prior: np.ndarray
    rules: tuple[Rule, ...] = ()
