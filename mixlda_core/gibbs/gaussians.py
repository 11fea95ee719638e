"""The embedding side of the model: each topic's normal-inverse-Wishart posterior, and its density table.

With κ_0 = 1 and ν_0 = M, a topic with n tokens has κ = n + 1 and Σ = Ψ / κ. Its predictive density is a
multivariate t with location μ and scale Σ (κ + 1) / κ.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.special import gammaln

from mixlda_core.embeddings.records import Embeddings
from mixlda_core.support.compiling import kernel
from mixlda_core.support.threads import map_on_cores

# Keeps Ψ_0 positive definite when the vectors are identical or fewer than their dimensions.
RIDGE = 1e-7
# A density is held within e^±30 of its word's second best, so that float32 products stay normal numbers.
_LOG_RANGE = 30.0
# Multiplications in one refresh above which it is shared among the cores.
_LARGE = 3e7


def gaussian_prior(embeddings: Embeddings) -> tuple[np.ndarray, np.ndarray]:
    """Return μ_0 and Ψ_0: the mean and the sample covariance of the vocabulary's vectors."""
    vectors = embeddings.vectors[embeddings.has_vector].astype(np.float64)
    centred = vectors - vectors.mean(axis=0)
    covariance = centred.T @ centred / max(len(vectors) - 1, 1)
    return vectors.mean(axis=0), covariance + RIDGE * np.eye(embeddings.dimensions)


@dataclass(frozen=True, eq=False)
class Gaussians:
    """K posteriors: (K,) tokens with a vector (n), (K, M) means (μ), (K, M, M) upper U of Ψ = UᵀU."""

    sizes: np.ndarray
    means: np.ndarray
    factors: np.ndarray

    @classmethod
    def fit(cls, word_counts: np.ndarray, embeddings: Embeddings, prior: tuple[np.ndarray, ...]) -> "Gaussians":
        """Fit the posteriors to (V, K) counts. Each topic costs only as much as the words that are in it."""
        prior_mean, prior_scatter = prior
        by_topic = np.ascontiguousarray(word_counts.T) * embeddings.has_vector

        def posterior(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            words = np.flatnonzero(counts > 0)
            roots = np.sqrt(counts[words], dtype=np.float64)
            rows = (embeddings.vectors[words] - prior_mean) * roots[:, None]
            kappa = 1 + roots @ roots
            shift = roots @ rows / kappa
            scatter = prior_scatter + rows.T @ rows - kappa * np.outer(shift, shift)
            return prior_mean + shift, np.linalg.cholesky(scatter, upper=True)

        large = int(np.count_nonzero(by_topic)) * embeddings.dimensions**2 > _LARGE
        means, factors = zip(*map_on_cores(posterior, by_topic, large=large), strict=True)
        return cls(by_topic.sum(axis=1, dtype=np.float64), np.array(means), np.ascontiguousarray(factors))

    def betas(self, languages: int) -> np.ndarray:
        """Return (K,) β = (M / K) / Σ L_ii / languages, with L the Cholesky factor of Σ."""
        topics, dimensions = self.means.shape
        traces = np.trace(self.factors, axis1=1, axis2=2) / np.sqrt(self.sizes + 1)
        return dimensions / topics / traces / languages

    def degrees(self, bounded: bool) -> np.ndarray:
        """Return (2, K) degrees of freedom, and the same for a topic with one token left out."""
        if not bounded:
            return np.array([self.sizes + 1, self.sizes])
        span = np.ptp(self.sizes)
        scaled = 1 + 29 * (self.sizes - self.sizes.min()) / span if span else np.full(len(self.sizes), 30.0)
        return np.array([scaled, scaled])

    def _terms(self, bounded: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return three (2, K) terms, like `degrees`: a log density is constant - power * log(1 + rate * q)."""
        dimensions = self.means.shape[1]
        degrees = self.degrees(bounded)
        log_determinants = 2 * np.log(np.diagonal(self.factors, axis1=1, axis2=2)).sum(axis=1)
        kappas = np.array([self.sizes + 1, self.sizes])
        powers = (degrees + dimensions) / 2
        # An empty topic has no token to leave out, so its second row is never read.
        with np.errstate(divide="ignore", invalid="ignore"):
            stretches = degrees * (kappas + 1) / kappas**2
            scales = (dimensions * np.log(stretches) + log_determinants) / 2
            return gammaln(powers) - gammaln(degrees / 2) - scales, powers, 1 / stretches

    def fill_tables(
        self,
        word_counts: np.ndarray,
        vectors: np.ndarray,
        bounded: bool,
        cont: np.ndarray,
        left_out: np.ndarray,
    ) -> None:
        """Write each word's density in each topic, up to a factor for each word, into the rows of `cont`.

        `left_out` gets the same with one token of the word taken out of the topic.
        """
        topics, dimensions = self.means.shape
        # [v, 1] @ whitening is (v - μ_k) U_k⁻¹ for all topics at once.
        inverses = np.array([lapack.dtrtri(factor)[0] for factor in self.factors])
        offsets = -np.einsum("km,kmn->kn", self.means, inverses)
        whitening = np.concatenate([inverses, offsets[:, None]], axis=1).astype(np.float32)
        whitening = whitening.transpose(1, 0, 2).reshape(dimensions + 1, -1)
        terms = self._terms(bounded)
        points = np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)
        step = max(256, 2**16 // whitening.shape[1])

        def fill(start: int) -> None:
            rows = slice(start, start + step)
            whitened = (points[rows] @ whitening).reshape(-1, topics, dimensions)
            distances = np.einsum("jkm,jkm->jk", whitened, whitened)
            _densities(
                distances, word_counts[rows] >= 1, self.sizes, *terms, cont[rows], left_out[rows], np.empty(topics)
            )

        map_on_cores(fill, range(0, len(vectors), step), large=len(vectors) * whitening.size > _LARGE)


@kernel
def _densities(
    q: np.ndarray,
    present: np.ndarray,
    n: np.ndarray,
    constant: np.ndarray,
    power: np.ndarray,
    rate: np.ndarray,
    cont: np.ndarray,
    left_out: np.ndarray,
    logs: np.ndarray,
) -> None:
    """Write t densities from q = (v - μ)ᵀ Ψ⁻¹ (v - μ); `logs` is room for one word's.

    Without the token, and with c = κ / (κ - 1), log |Ψ| gains log(1 - c q) and q becomes c² q / (1 - c q).
    """
    for j in range(len(q)):
        best = second = -np.inf
        for k in range(len(n)):
            logs[k] = log = constant[0, k] - power[0, k] * math.log(1 + q[j, k] * rate[0, k])
            if log > second:
                best, second = (log, best) if log > best else (best, log)
        for k in range(len(n)):
            log = logs[k] - second
            log = _LOG_RANGE if log > _LOG_RANGE else log if log > -_LOG_RANGE else -_LOG_RANGE
            cont[j, k] = left_out[j, k] = math.exp(np.float32(log))
            if present[j, k] and n[k] >= 1:
                c = (n[k] + 1) / n[k]
                rest = 1 - c * q[j, k] if c * q[j, k] < 1 - 1e-7 else 1e-7
                log = constant[1, k] - math.log(rest) / 2
                log = log - power[1, k] * math.log(1 + c * c * q[j, k] / rest * rate[1, k]) - second
                left_out[j, k] = math.exp(_LOG_RANGE if log > _LOG_RANGE else log if log > -_LOG_RANGE else -_LOG_RANGE)
