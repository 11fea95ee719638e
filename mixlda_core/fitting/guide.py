"""The guide: soft clusters of the passages' meanings, which a guided run starts from and leans towards."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.threads import serial_blas

#: A passage weighs by its tokens, up to this many.
_FULL_WEIGHT = 30
#: Clusterings whose centres are pooled and clustered again, which makes the guide depend little on the seed.
_CLUSTERINGS = 20
_HARD_ROUNDS, _SOFT_ROUNDS = 15, 60
#: Factors on the cosines: while the centres settle, and in the leanings that are handed on.
_SETTLING_SHARPNESS, _SHARPNESS = 14, 7
#: Each axis is divided by this power of its spread, so that a few strong contrasts do not decide alone.
_WHITENING = 0.5
#: A passage is moved towards this many nearest others, found among at most `_CANDIDATES`.
_NEIGHBOURS, _CANDIDATES = 10, 2000
#: The most passages that the centres are fitted to.
_SAMPLE = 10_000


def passage_leanings(
    meanings: np.ndarray, lengths: np.ndarray, topics: int, random: np.random.Generator, densities: np.ndarray
) -> np.ndarray:
    """(P, K) shares, from (P, G) `meanings` on their principal axes and the passages' (P,) tokens.

    The first topics are anchored where the (P, themes) `densities` of their seeds are, if they are anywhere.
    """
    chosen = random.permutation(np.flatnonzero(lengths))[:_SAMPLE]
    with serial_blas():
        leading = _smoothed(meanings[:, : 2 * topics], lengths, topics)
        points = unit_rows(leading / (leading.std(axis=0) + 1e-9) ** _WHITENING)
        sample, weights = points[chosen], np.minimum(lengths[chosen], _FULL_WEIGHT).astype(np.float32)
        seeded = np.flatnonzero(densities.any(axis=0))
        anchors = _anchors(meanings, points, lengths, densities[:, seeded])
        centres = np.empty((topics, points.shape[1]), np.float32)
        centres[seeded] = anchors
        if free := topics - len(seeded):
            apart = weights * (1 - (sample @ anchors.T).max(axis=1, initial=0)) ** 2
            pooled = np.vstack([cluster(sample, apart, free, random) for _ in range(_CLUSTERINGS)])
            centres[~np.isin(np.arange(topics), seeded)] = best_clustering(pooled, free, random)
        for _ in range(_SOFT_ROUNDS):
            shares = softmax(_SETTLING_SHARPNESS * sample @ centres.T, axis=1)
            centres = unit_rows((shares * weights[:, None]).T @ sample)
            centres[seeded] = unit_rows(centres[seeded] + anchors)
        return softmax(_SHARPNESS * points @ centres.T, axis=1)


def _anchors(meanings: np.ndarray, points: np.ndarray, lengths: np.ndarray, densities: np.ndarray) -> np.ndarray:
    """(themes, G) the middle of the points that are like those with a theme's seeds, and not more like another's."""
    if not densities.size:
        return points[:0]
    return unit_rows(densities.T @ points)


def _smoothed(meanings: np.ndarray, lengths: np.ndarray, topics: int) -> np.ndarray:
    """Each row plus the mean of its nearest rows. The longer a passage, the less it needs their help."""
    filled = np.flatnonzero(lengths)
    candidates = meanings[filled[:: -(-len(filled) // _CANDIDATES)]]
    directions = unit_rows(candidates).T
    # In a small corpus, a neighbourhood must stay well inside one topic.
    count = 1 + min(_NEIGHBOURS, len(candidates) // (4 * topics))
    blocks = np.array_split(meanings, -(-len(meanings) // 1000))
    nearest = (np.argpartition(-block @ directions, count - 1, axis=1)[:, :count] for block in blocks)
    means = np.vstack([candidates[np.sort(rows)].mean(axis=1) for rows in nearest])
    return meanings + means * (_FULL_WEIGHT / np.maximum(lengths, _FULL_WEIGHT)).astype(np.float32)[:, None]


def cluster(points: np.ndarray, weights: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """`count` unit centres of weighted unit `points`, by spherical k-means from a k-means++ start.

    scikit-learn's k-means takes longer to import and set up than this takes to run, and its sums depend on
    the number of threads.
    """
    centres, distances = np.empty((count, points.shape[1]), np.float32), np.ones(len(points))
    for centre in centres:
        odds = np.cumsum(weights * distances + 1e-9)
        centre[:] = points[np.searchsorted(odds, random.random() * odds[-1])]
        distances = np.clip(1 - points @ centre, 0, distances)
    for _ in range(_HARD_ROUNDS):
        members = (weights, (points @ centres.T).argmax(axis=1), np.arange(len(points) + 1))
        sums = sparse.csc_array(members, shape=(count, len(points))) @ points
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
    return centres


def best_clustering(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """The centres of the tightest of several clusterings of equally weighted unit `points`."""
    tries = (cluster(points, np.ones(len(points), np.float32), count, random) for _ in range(_CLUSTERINGS))
    return max(tries, key=lambda centres: (points @ centres.T).max(axis=1).sum())
