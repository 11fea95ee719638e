"""The guide: soft clusters of the passages' meanings, which a guided run starts from and leans towards."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from mixlda_core.embeddings.records import Embeddings
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.fitting.mixture import Mixture
from mixlda_core.support.threads import serial_blas

#: A passage weighs by its tokens, up to this many.
_FULL_WEIGHT = 30
#: For each topic: the axes that vectors from words alone have to offer, and the most that are clustered on.
_COUNTED_AXES, _CLUSTERED_AXES = 2, 3
#: Among fewer passages than this, the further axes are noise, with an encoder too.
_AMPLE_PASSAGES = 120
#: With a sentence encoder, a passage's neighbours are found on at least this many axes.
_ENCODED_AXES = 64
#: Clusterings whose centres are pooled and clustered again, which makes the guide depend little on the seed.
_CLUSTERINGS = 20
_HARD_ROUNDS, _SOFT_ROUNDS = 15, 30
#: The factor on the cosines in the leanings that are handed on.
_SHARPNESS = 7
#: Each axis is divided by this power of its spread, so that a few strong contrasts do not decide alone.
_WHITENING = 0.5
#: A passage is moved towards this many nearest others, found among at most `_CANDIDATES`.
_NEIGHBOURS, _CANDIDATES = 10, 2000
#: The most passages that the centres are fitted to, and that they are searched for on.
_SAMPLE, _SEARCHED_SAMPLE = 10_000, 3000


def guide_axes(embeddings: Embeddings, topics: int) -> int:
    """Count the leading axes of the passages' vectors that say more than noise about so many topics."""
    return max(_ENCODED_AXES, _CLUSTERED_AXES * topics) if embeddings.encodings else _COUNTED_AXES * topics


def passage_leanings(
    meanings: np.ndarray,
    lengths: np.ndarray,
    topics: int,
    random: np.random.Generator,
    densities: np.ndarray,
    attention: np.ndarray | float = 1,
) -> np.ndarray:
    """Compute (P, K) shares from (P, G) `meanings` on their principal axes and the passages' (P,) tokens.

    The first topics are anchored where the (P, themes) `densities` of their seeds are, if they are anywhere.
    A passage counts by its `attention` in placing the centres.
    """
    filled = np.flatnonzero(lengths)
    chosen = _evenly(filled, _SEARCHED_SAMPLE)
    with serial_blas():
        leading = _smoothed(meanings, lengths, topics)
        points = unit_rows(leading / (leading.std(axis=0) + 1e-9) ** _WHITENING)
        sample, weights = points[chosen], (np.minimum(lengths, _FULL_WEIGHT) * attention).astype(np.float32)
        seeded = np.flatnonzero(densities.any(axis=0))
        anchors = unit_rows(densities[:, seeded].T @ points)
        centres = pooled = anchors
        if free := topics - len(seeded):
            apart = weights[chosen] * (1 - (sample @ anchors.T).max(axis=1, initial=0)) ** 2
            pooled = np.vstack([cluster(sample, apart, free, random) for _ in range(_CLUSTERINGS)])
            centres = np.vstack([anchors, best_clustering(pooled, free, random)])
        centres = Mixture(sample, weights[chosen], anchors).search(centres, pooled, random)
        chosen = _evenly(filled, _SAMPLE)
        centres = Mixture(points[chosen], weights[chosen], anchors).settle(centres, _SOFT_ROUNDS)
        places = np.argsort([*seeded, *np.setdiff1d(np.arange(topics), seeded)])
        return softmax(_SHARPNESS * points @ centres[places].T, axis=1)


def new_leanings(
    meanings: np.ndarray, lengths: np.ndarray, shares: np.ndarray, new_meanings: np.ndarray, new_lengths: np.ndarray
) -> np.ndarray:
    """Compute the (n, K) leanings of new passages, given a model's own `meanings`, `lengths` and (P, K) `shares`.

    Each topic's centre is found again from its passages, so that merged, split and seeded topics have one too.
    A passage that has little to do with any topic lies near the middle of the space, and leans the less.
    """
    topics = shares.shape[1]
    leading = _smoothed(meanings, lengths, topics)
    spreads = (leading.std(axis=0) + 1e-9) ** _WHITENING
    memberships = np.nan_to_num(shares) ** 2 * np.minimum(lengths, _FULL_WEIGHT)[:, None]
    own_points = unit_rows(leading / spreads)
    centres = unit_rows(memberships.T @ own_points)
    sample = _evenly(np.flatnonzero(lengths), _SEARCHED_SAMPLE)
    offsets = _size_offsets(_SHARPNESS * own_points[sample] @ centres.T, shares[sample].mean(axis=0))
    points = unit_rows(_moved_towards(new_meanings, new_lengths, _candidates(meanings, lengths), topics) / spreads)
    usual_length = np.median(np.linalg.norm(meanings[lengths > 0], axis=1)) + 1e-9
    relevance = np.minimum(np.linalg.norm(new_meanings, axis=1, keepdims=True) / usual_length, 1)
    return softmax(_SHARPNESS * relevance * points @ centres.T + offsets, axis=1)


def _size_offsets(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Find what to add to each topic's (P, K) `scores` for it to lean as large as it is, and a small one no larger."""
    offsets = np.zeros(len(sizes))
    for _ in range(_SOFT_ROUNDS):
        offsets += np.log(sizes / softmax(scores + offsets, axis=1).mean(axis=0))
    return offsets


def _evenly(passages: np.ndarray, most: int) -> np.ndarray:
    return passages[np.linspace(0, len(passages) - 1, min(most, len(passages))).astype(int)]


def _smoothed(meanings: np.ndarray, lengths: np.ndarray, topics: int) -> np.ndarray:
    """Add to each row the mean of its nearest rows, less for a long passage, and keep the axes to cluster on."""
    return _moved_towards(meanings, lengths, _candidates(meanings, lengths), topics)


def _candidates(meanings: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    filled = np.flatnonzero(lengths)
    return meanings[filled[:: -(-len(filled) // _CANDIDATES)]]


def _moved_towards(meanings: np.ndarray, lengths: np.ndarray, candidates: np.ndarray, topics: int) -> np.ndarray:
    directions = unit_rows(candidates).T
    # In a small corpus, a neighbourhood must stay well inside one topic.
    count = 1 + min(_NEIGHBOURS, len(candidates) // (4 * topics))
    blocks = np.array_split(meanings, -(-len(meanings) // 1000))
    nearest = (np.argpartition(-block @ directions, count - 1, axis=1)[:, :count] for block in blocks)
    means = np.vstack([candidates[np.sort(rows)].mean(axis=1) for rows in nearest])
    moved = meanings + means * (_FULL_WEIGHT / np.maximum(lengths, _FULL_WEIGHT)).astype(np.float32)[:, None]
    axes = _CLUSTERED_AXES if len(candidates) >= _AMPLE_PASSAGES else _COUNTED_AXES
    return moved[:, : axes * topics]


def cluster(points: np.ndarray, weights: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Find `count` unit centres of weighted unit `points`, by spherical k-means from a k-means++ start.

    scikit-learn's k-means takes longer to import and set up than this takes to run, and its sums depend on
    the number of threads.
    """
    centres, distances = np.empty((count, points.shape[1]), np.float32), np.ones(len(points))
    for centre in centres:
        odds = np.cumsum(weights * distances + 1e-9)
        centre[:] = points[np.searchsorted(odds, random.random() * odds[-1])]
        distances = np.clip(1 - points @ centre, 0, distances)
    nearest = np.empty(0, np.intp)
    for _ in range(_HARD_ROUNDS):
        before, nearest = nearest, (points @ centres.T).argmax(axis=1)
        if np.array_equal(before, nearest):
            break
        members = (weights, nearest, np.arange(len(points) + 1))
        sums = sparse.csc_array(members, shape=(count, len(points))) @ points
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
    return centres


def best_clustering(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Return the centres of the tightest of several clusterings of equally weighted unit `points`."""
    tries = (cluster(points, np.ones(len(points), np.float32), count, random) for _ in range(_CLUSTERINGS))
    return max(tries, key=lambda centres: (points @ centres.T).max(axis=1).sum())
