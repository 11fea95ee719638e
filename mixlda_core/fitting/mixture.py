"""Soft spherical k-means, with a search for better places than its start leads to.

Runs that only settle differ in which theme they split and which two they join. Moving one centre at a time, and
keeping the moves that help, brings nearly every seed to the same best clustering.
"""

from dataclasses import dataclass

import numpy as np

from mixlda_core.embeddings.reduction import unit_rows

#: The factor on the cosines.
_SHARPNESS = np.float32(10)
#: Moves that are tried: so many, or fewer where passages × topics × axes × moves would pass the budget.
_MOVES, _BUDGET = 40, 300_000_000
#: A move takes one of the few most promising of some candidates, and gives up one of the few least missed centres.
_CANDIDATES, _PROMISING, _LEAST_MISSED = 60, 6, 3


@dataclass(frozen=True, eq=False)
class Mixture:
    """Weighted unit `points` to be clustered. The first centres are held halfway to the `anchors`."""

    points: np.ndarray
    weights: np.ndarray
    anchors: np.ndarray

    def _likelihoods(self, centres: np.ndarray) -> np.ndarray:
        """(centres, points)."""
        return np.exp((_SHARPNESS * centres) @ self.points.T)

    def settle(self, centres: np.ndarray, rounds: int) -> np.ndarray:
        """Move the centres by some rounds of soft k-means."""
        held = len(self.anchors)
        for _ in range(rounds):
            likelihoods = self._likelihoods(centres)
            centres = unit_rows((likelihoods * (self.weights / likelihoods.sum(axis=0))) @ self.points)
            centres[:held] = unit_rows(centres[:held] + self.anchors)
        return centres

    def _fit(self, centres: np.ndarray) -> float:
        return float(np.log(self._likelihoods(centres).sum(axis=0), dtype=np.float64) @ self.weights)

    def _moved(self, centres: np.ndarray, candidates: np.ndarray, random: np.random.Generator) -> np.ndarray:
        gains = np.log1p(self._likelihoods(candidates) / self._likelihoods(centres).sum(axis=0)) @ self.weights
        more = self.settle(np.vstack([centres, candidates[random.choice(np.argsort(-gains)[:_PROMISING])]]), 4)
        likelihoods, held = self._likelihoods(more), len(self.anchors)
        losses = -np.log1p(-0.999 * likelihoods[held:] / likelihoods.sum(axis=0)) @ self.weights
        return self.settle(np.delete(more, held + random.choice(np.argsort(losses)[:_LEAST_MISSED]), axis=0), 10)

    def search(self, centres: np.ndarray, candidates: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Search for the best centres, from these and with `candidates` to move one to."""
        best = self.settle(centres, 30)
        moves = min(_MOVES, _BUDGET // (len(self.points) * centres.size)) * (len(centres) > len(self.anchors))
        best_fit = self._fit(best)
        for _ in range(moves):
            moved = self._moved(best, random.permutation(candidates)[:_CANDIDATES], random)
            if (fit := self._fit(moved)) > best_fit:
                best, best_fit = moved, fit
        return best
