"""Scaling and principal axes."""

import numpy as np
from scipy import sparse

# An axis with less than this share of the first one's spread is rounding error.
_NEGLIGIBLE = 1e-3


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1; a row of zeros stays."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


def leading_axes(rows: np.ndarray | sparse.csr_array, count: int) -> np.ndarray:
    """(columns, n) float32 leading right singular vectors: at least one, and at most `count` or the rank."""
    if isinstance(rows, np.ndarray) and rows.shape[1] <= max(1024, 2 * count):
        variances, vectors = np.linalg.eigh(rows.T.astype(np.float64) @ rows)
        spreads, axes = np.sqrt(np.maximum(variances[::-1], 0)), vectors.T[::-1]
    else:
        from sklearn.utils.extmath import randomized_svd

        _, spreads, axes = randomized_svd(rows, min(count, *rows.shape), n_iter=3, random_state=0)
    axes = axes[: max(1, min(count, int(np.sum(spreads > _NEGLIGIBLE * spreads[0] + 1e-6))))]
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return np.ascontiguousarray(axes.T * signs, np.float32)


def principal_components(rows: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Centre each group of rows by itself and project on the leading axes. Rows in group -1 become zeros."""
    centred = np.zeros(rows.shape, np.float32)
    for group in np.unique(groups[groups >= 0]):
        members = rows[groups == group]
        centred[groups == group] = members - members.mean(axis=0, dtype=np.float64).astype(np.float32)
    return centred @ leading_axes(centred, count)
