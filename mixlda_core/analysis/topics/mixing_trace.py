"""Trace π, α and β over a run, for all tokens, one topic's or one word's, and say what moved."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.gibbs.trace import Snapshot

#: A change of π by less than this is no movement.
_STILL = 0.005


def mix_series(history: Sequence[Snapshot], topic: int | None = None, word: int | None = None) -> np.ndarray:
    """Collect each snapshot's means of π, α and β, (sweeps, 3), over all tokens, one topic's or one word's.

    A mean that was not recorded is NaN. `word` is a place among the `followed_words`.
    """

    def row(snapshot: Snapshot) -> np.ndarray:
        if not len(snapshot.topic_mix) or (topic is None and word is None):
            return snapshot.token_mix
        return snapshot.word_mix[word] if topic is None else snapshot.topic_mix[topic]

    return np.array([row(snapshot) for snapshot in history], float)


def what_moved(history: Sequence[Snapshot], series: np.ndarray, subject: str) -> str:
    """Say in a sentence how the weight on counts changed over a run.

    `series` is a `mix_series` of the `history`, and `subject` names its tokens.
    """
    known = np.flatnonzero(~np.isnan(series[:, 0]))
    if not len(known):
        return "This run was saved without the means over tokens. More sweeps will have them."
    weight, alpha, beta = series[known[0]]
    new_weight, new_alpha, new_beta = series[known[-1]]
    if len(known) == 1:
        return f"For {subject} the counts begin with a weight of {weight:.0%}."
    change = new_weight - weight
    if abs(change) < _STILL:
        moved = f"stayed at {new_weight:.1%}"
    else:
        mostly = known[np.argmax((series[known, 0] - weight) / change >= 0.8)]
        moved = (
            f"{'rose' if change > 0 else 'fell'} from {weight:.1%} to {new_weight:.1%}, "
            f"mostly by sweep {history[mostly].sweep:,}"
        )
    why = f". Mean α went from {alpha:,.1f} to {new_alpha:,.1f}, and mean β from {beta:.2f} to {new_beta:.2f}"
    return f"For {subject} the weight on counts {moved}{'' if np.isnan(alpha) else why}."
