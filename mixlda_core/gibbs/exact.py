"""The exact engine's kernels: the paper's Algorithm 1, at O(K M²) a token. It is the reference.

Each topic keeps n, μ and the upper Cholesky factor U of Ψ = UᵀU, changed by rank one as tokens move.
"""

import math

import numpy as np

from mixlda_core.support.compiling import kernel

# Far from all the topics that a rule leaves it, a word's densities round to zero. Its passage then decides.
_LEAST_EVIDENCE = 1e-30


@kernel
def move_vector(n: np.ndarray, mu: np.ndarray, u: np.ndarray, k: np.intp, v: np.ndarray, sign: np.intp) -> None:
    """Add (`sign` 1) or remove (-1) one vector: Ψ changes by ± (κ / κ') (v - μ)(v - μ)ᵀ."""
    kappa = n[k] + 1
    x = np.empty(len(v))
    for i in range(len(v)):
        x[i] = (v[i] - mu[k, i]) * math.sqrt(kappa / (kappa + sign))
        mu[k, i] += sign * (v[i] - mu[k, i]) / (kappa + sign)
    n[k] += sign
    for i in range(len(v)):
        pivot = u[k, i, i]
        u[k, i, i] = math.sqrt(max(pivot**2 + sign * x[i] ** 2, 1e-12 * pivot**2))
        cosine, sine = u[k, i, i] / pivot, x[i] / pivot
        row = u[k, i, i + 1 :]
        rest = x[i + 1 :]
        for column in range(len(row)):
            row[column] = (row[column] + sign * sine * rest[column]) / cosine
            rest[column] = cosine * rest[column] - sine * row[column]


@kernel
def _cont_and_beta(n: np.ndarray, mu: np.ndarray, u: np.ndarray, v: np.ndarray, bounded: bool) -> np.ndarray:
    """Return (2, K): the t densities of `v`, normalised over the topics, and one language's β."""
    topics, m = mu.shape
    fewest, most = n.min(), n.max()
    found = np.empty((2, topics))
    x = np.empty(m)
    for k in range(topics):
        for i in range(m):
            x[i] = v[i] - mu[k, i]
        q = half_log_det = trace = 0.0
        for i in range(m):
            solved = x[i] / u[k, i, i]
            row = u[k, i, i + 1 :]
            rest = x[i + 1 :]
            for column in range(len(row)):
                rest[column] -= solved * row[column]
            q += solved**2
            half_log_det += math.log(u[k, i, i])
            trace += u[k, i, i]
        nu = kappa = n[k] + 1
        if bounded:
            nu = 1 + 29 * (n[k] - fewest) / (most - fewest) if most > fewest else 30.0
        stretch = nu * (kappa + 1) / kappa**2
        found[0, k] = math.lgamma((nu + m) / 2) - math.lgamma(nu / 2) - m / 2 * math.log(stretch) - half_log_det
        found[0, k] -= (nu + m) / 2 * math.log1p(q / stretch)
        found[1, k] = m / topics / (trace / math.sqrt(kappa))
    best = found[0].max()
    total = 0.0
    for k in range(topics):
        found[0, k] = math.exp(found[0, k] - best)
        total += found[0, k]
    for k in range(topics):
        found[0, k] /= total
    return found


@kernel
def sweep(
    first: int,
    last: int,
    token_word: np.ndarray,
    token_passage: np.ndarray,
    word_language: np.ndarray,
    z: np.ndarray,
    n_jk: np.ndarray,
    n_lk: np.ndarray,
    n_dk: np.ndarray,
    eta: np.ndarray,
    lam: float,
    v_lam: np.ndarray,
    mixed: np.ndarray,
    fixed_pi: float,
    alpha_base: np.ndarray,
    vectors: np.ndarray,
    n: np.ndarray,
    mu: np.ndarray,
    u: np.ndarray,
    bounded: bool,
    mask_of_word: np.ndarray,
    masks: np.ndarray,
    random: np.random.Generator,
    weights: np.ndarray,
) -> None:
    """Redraw the topics of tokens `first:last` in place, leaving the last one's K weights in `weights`.

    Where `mixed[j]` is set, π is `fixed_pi`, or if that is NaN a draw from Beta(`alpha_base[j]` + N_kj, β_k).
    Where `mask_of_word[j]` is not negative, that row of `masks` multiplies the final weights.
    """
    topics = len(weights)
    for i in range(first, last):
        j = token_word[i]
        d = token_passage[i]
        k = z[i]
        language = word_language[j]

        # Remove.
        n_jk[j, k] -= 1
        n_lk[language, k] -= 1
        n_dk[d, k] -= 1
        if mixed[j]:
            move_vector(n, mu, u, np.intp(k), vectors[j], np.intp(-1))

        # Weigh.
        for topic in range(topics):
            weights[topic] = (n_jk[j, topic] + lam) / (n_lk[language, topic] + v_lam[language])
        disc_sum = weights.sum()
        if mixed[j]:
            found = _cont_and_beta(n, mu, u, vectors[j], bounded)
            for topic in range(topics):
                pi = fixed_pi
                if math.isnan(pi):
                    pi = random.beta(alpha_base[j] + n_jk[j, topic], found[1, topic] / len(n_lk))
                weights[topic] = pi * weights[topic] / disc_sum + (1 - pi) * found[0, topic]
        if mask_of_word[j] >= 0:
            for topic in range(topics):
                weights[topic] = (weights[topic] + _LEAST_EVIDENCE) * masks[mask_of_word[j], topic]
        for topic in range(topics):
            weights[topic] *= n_dk[d, topic] + np.float64(eta[d, topic])

        # Draw.
        target = random.random() * weights.sum()
        new = 0
        while new < topics - 1 and target >= weights[new]:
            target -= weights[new]
            new += 1
        if weights[new] == 0:
            new = k  # Rounding ran on to a masked topic.

        # Add.
        z[i] = new
        n_jk[j, new] += 1
        n_lk[language, new] += 1
        n_dk[d, new] += 1
        if mixed[j]:
            move_vector(n, mu, u, np.intp(new), vectors[j], np.intp(1))
