"""Sharpen a small p by the exact rank-sum test, where a few long works are compared in thousands of words.

The bootstrap draws with replacement, so among 24 novels it never gives a p so small as 3,000 tests ask, even for a word
that every novel of one group uses more than any of the other. The ranks can.
"""

import numpy as np
from scipy import sparse

#: Ranks take the units to be alike but for their group, so they only sharpen what the other tests have found.
CLEAR_ALREADY = 0.002
#: With more units the bootstrap reaches as far.
MOST_UNITS = 60
#: A short text that lacks a word by chance would rank low, so each unit must be expected to use it so many times.
_FEWEST_EXPECTED_USES = 3


def sharpened(
    p: np.ndarray, by_unit: sparse.csr_array, marks: np.ndarray, rates: np.ndarray, tokens: np.ndarray
) -> np.ndarray:
    """Return the (C,) `p` of a difference in (n, C) `rates`, lowered where the units' ranks are surer.

    `by_unit` sums the n documents by unit. Nothing changes unless each unit's `marks` are all 0 or all 1.
    """
    sizes = by_unit.sum(axis=1)
    sides = by_unit @ marks / sizes
    if len(sizes) > MOST_UNITS or not np.isin(sides, (0, 1)).all():
        return p
    is_counted_well = (by_unit @ tokens).min() * rates.mean(axis=0) >= _FEWEST_EXPECTED_USES
    columns = np.flatnonzero((p < CLEAR_ALREADY) & is_counted_well)
    if not len(columns):
        return p
    from scipy.stats import mannwhitneyu

    means = by_unit @ rates[:, columns] / sizes[:, None]
    by_ranks = mannwhitneyu(means[sides == 1], means[sides == 0], method="exact").pvalue
    lowered = p.copy()
    # Doubled, since it is a second chance.
    lowered[columns] = np.minimum(p[columns], 2 * by_ranks)
    return lowered
