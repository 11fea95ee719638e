"""Check whether a run has settled, and whether its topics are more than clusters of similar words."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.model.result import Result
from mixlda_core.support.threads import serial_blas

#: The overlap at which the paper's appendix E calls a topic a cluster of similar words.
SIMILAR_WORDS = 0.8
_FEWEST_SWEEPS = 40
_NPMI_DRIFT = 0.015
_SIZE_DRIFT = 0.03
_MIXTURE_WORDS = 8000
_clusters: WeakKeyDictionary[Embeddings, dict[int, np.ndarray]] = WeakKeyDictionary()


def settling_hint(history: Sequence[Snapshot]) -> tuple[bool, str]:
    """Tell whether a run's last two quarters agree in coherence and topic sizes, and say so in a sentence."""
    last = history[-1].sweep if history else 0
    if last < _FEWEST_SWEEPS:
        return (
            False,
            f"It is too early to say whether the run has settled: that takes {_FEWEST_SWEEPS} sweeps.",
        )
    third = [snapshot for snapshot in history if last / 2 < snapshot.sweep <= 3 * last / 4]
    fourth = [snapshot for snapshot in history if snapshot.sweep > 3 * last / 4]
    change = np.mean([s.npmi for s in fourth]) - np.mean([s.npmi for s in third])
    before, after = (np.mean([s.sizes / s.sizes.sum() for s in part], axis=0) for part in (third, fourth))
    moved = np.abs(after - before).sum() / 2
    # Coherence is unknown where no two top words are in the text that scores them.
    if np.isnan(change):
        facts = f"between its last two quarters, topic sizes changed by {moved:.1%}"
    else:
        facts = f"between its last two quarters, coherence changed by {change:+z.3f} and topic sizes by {moved:.1%}"
    if abs(change) > _NPMI_DRIFT or moved > _SIZE_DRIFT:
        return False, f"The run is still changing: {facts}. More sweeps may help."
    return True, f"The run looks settled: {facts}."


def _mixture_clusters(embeddings: Embeddings, count: int) -> np.ndarray:
    """Find each word's cluster, (V,). Models with the same vectors and number of topics share one mixture."""
    from sklearn.mixture import GaussianMixture

    fitted = _clusters.setdefault(embeddings, {})
    if count not in fitted:
        sample = np.random.default_rng(0).permutation(np.flatnonzero(embeddings.has_vector))[:_MIXTURE_WORDS]
        shape = "full" if embeddings.dimensions <= 64 else "diag"
        mixture = GaussianMixture(count, covariance_type=shape, init_params="k-means++", tol=0.02, random_state=0)
        vectors = embeddings.vectors.astype(np.float64)
        with serial_blas():
            fitted[count] = mixture.fit(vectors[sample]).predict(vectors)
    return fitted[count]


def mixture_overlap(result: Result) -> np.ndarray:
    """Find the largest share, (K,), of each topic's ten top words in one cluster of a Gaussian mixture of vectors.

    The mixture has K components and sees no counts. NaN where the model has no vectors.
    """
    embeddings = result.fitted.embeddings
    topics = result.topic_count
    if embeddings is None or embeddings.has_vector.sum() < 2 * topics:
        return np.full(topics, np.nan)
    top = np.hstack([result.fitted.top_word_ids(10, language) for language in range(len(result.corpus.languages))])
    counted = zip(_mixture_clusters(embeddings, topics)[top], embeddings.has_vector[top], strict=True)
    return np.array([np.bincount(row[has], minlength=1).max() / len(row) for row, has in counted])
