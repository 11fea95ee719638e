"""Scale and centre vectors, and project them on their principal axes."""

import numpy as np

# An axis with less than this share of the first one's spread is rounding error.
_NEGLIGIBLE = 1e-3


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1; a row of zeros stays."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


def leading_axes(rows: np.ndarray, count: int) -> np.ndarray:
    """Return (columns, n) float32 leading right singular vectors: at least one, and at most `count` or the rank."""
    if rows.shape[1] > max(1024, 2 * count):
        # Subspace iteration, as in scikit-learn's randomized_svd, whose import takes longer than a small run.
        basis = np.random.default_rng(0).standard_normal((rows.shape[1], count + 10), np.float32)
        for _ in range(4):
            basis = np.linalg.qr(rows.T @ (rows @ basis)).Q
        return basis @ leading_axes(rows @ basis, count)
    variances, vectors = np.linalg.eigh(rows.T.astype(np.float64) @ rows)
    spreads = np.sqrt(np.maximum(variances[::-1], 0))
    axes = vectors.T[::-1]
    rank = int(np.sum(spreads > _NEGLIGIBLE * spreads[0] + 1e-6))
    axes = axes[: max(1, min(count, rank))]
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return np.ascontiguousarray(axes.T * signs, np.float32)


def centred(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Subtract from each row the mean of its group, in float32. Rows in group -1 become zeros."""
    deviations = np.zeros(rows.shape, np.float32)
    for group in np.unique(groups[groups >= 0]):
        members = rows[groups == group]
        deviations[groups == group] = members - members.mean(axis=0, dtype=np.float64).astype(np.float32)
    return deviations


def principal_components(rows: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Centre the rows by group, and project them on at most `count` leading axes."""
    deviations = centred(rows, groups)
    return deviations @ leading_axes(deviations, count)
