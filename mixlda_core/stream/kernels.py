"""The inner loops of online LDA with an infinite vocabulary.

Topic k lists the words `slots[k, :lengths[k]]`, with counts c in `counts`. A batch numbers its own n distinct
words from 0, and `local[slot]` is a listed word's number in the batch, or -1.
"""

import math

import numpy as np

from mixlda_core.support.compiling import kernel


@kernel
def _digamma(x: float) -> float:
    """Return psi(x) for x >= 1, to about 1e-9: the recurrence, then the asymptotic series."""
    shift = 0.0
    while x < 7.0:
        shift += 1.0 / x
        x += 1.0
    square = 1.0 / (x * x)
    return math.log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252)) - shift


@kernel
def _uniform(random: np.ndarray) -> float:
    """Return a draw from [0, 1) by SplitMix64, whose whole state is the one uint64 in `random`."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@kernel
def fill_log_weights(
    slots: np.ndarray,
    counts: np.ndarray,
    lengths: np.ndarray,
    local: np.ndarray,
    scale: float,
    weights: np.ndarray,
) -> None:
    """Fill (K, n) `weights` with E[log beta] of the batch's words.

    Stick t is Beta(1 + c_t, A + sum_{s>t} c_s). With R_t = A + sum_{s>=t} c_s and
    psi(1 + x) = psi(x) + 1 / x, the sum over earlier sticks telescopes:

        E[log beta_t] = psi(1 + c_t) - psi(R_1) - sum_{s<=t} 1 / R_s

    So a listed word that is not in the batch costs one division. An unlisted word takes the next stick.
    """
    for topic in range(len(lengths)):
        total = 0.0
        for place in range(lengths[topic]):
            total += counts[topic, place]
        row = weights[topic]
        for word in range(len(row)):
            row[word] = np.inf
        passed = _digamma(1.0 + scale + total) - 1.0 / (scale + total)
        for place in range(lengths[topic]):
            passed += 1.0 / (scale + total)
            total -= counts[topic, place]
            word = local[slots[topic, place]]
            if word >= 0:
                row[word] = _digamma(1.0 + counts[topic, place]) - passed
        unlisted = _digamma(1.0) - passed - 1.0 / scale
        for word in range(len(row)):
            row[word] = unlisted if row[word] == np.inf else row[word]


@kernel
def sample_documents(
    tokens: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    word_totals: np.ndarray,
    prior: float,
    sweeps: int,
    random: np.ndarray,
    restart: bool,
    word_tallies: np.ndarray,
    document_tallies: np.ndarray,
    assignments: np.ndarray,
) -> None:
    """Gibbs-sample each document's topics with p(k) proportional to (n_k + a) W_wk, for fixed (n, K) W.

    The first sweep adds the tokens one by one to an empty document. Draws after the first half of the sweeps
    are added to (K, n) `word_tallies` and (D, K) `document_tallies`, and `assignments` gets the last.
    With `restart`, every document starts from the same random state, so none depends on its neighbours.

    A draw weighs only the topics in use in the document. The rest of the mass, a * sum_k W_wk, comes from
    `word_totals` and is searched only when the draw lands in it.
    """
    topics = weights.shape[1]
    sizes = np.zeros(topics, np.float64)
    used = np.zeros(topics, np.uint32)
    running = np.zeros(topics, np.float64)
    first_state = random[0]
    for document in range(len(offsets) - 1):
        if restart:
            random[0] = first_state
        in_use = 0
        for sweep in range(sweeps):
            for token in range(offsets[document], offsets[document + 1]):
                word = tokens[token]
                if sweep > 0:
                    topic = np.int64(assignments[token])
                    sizes[topic] -= 1.0
                    if sizes[topic] == 0.0:
                        place = 0
                        while used[place] != topic:
                            place += 1
                        in_use -= 1
                        used[place] = used[in_use]

                mass = 0.0
                for place in range(in_use):
                    mass += sizes[used[place]] * weights[word, used[place]]
                    running[place] = mass

                draw = _uniform(random) * (mass + prior * word_totals[word])
                if draw < mass:
                    chosen = 0
                    for place in range(in_use - 1):
                        chosen += running[place] <= draw
                    topic = np.int64(used[chosen])
                else:
                    draw = (draw - mass) / prior - weights[word, 0]
                    topic = np.int64(0)
                    while draw >= 0.0 and topic < topics - 1:
                        topic += 1
                        draw -= weights[word, topic]

                if sizes[topic] == 0.0:
                    used[in_use] = topic
                    in_use += 1
                sizes[topic] += 1.0
                assignments[token] = topic
                if sweep >= sweeps // 2:
                    word_tallies[topic, word] += 1
                    document_tallies[document, topic] += 1
        for place in range(in_use):
            sizes[used[place]] = 0.0


@kernel
def update_lists(
    slots: np.ndarray,
    counts: np.ndarray,
    lengths: np.ndarray,
    local: np.ndarray,
    batch_slots: np.ndarray,
    tallies: np.ndarray,
    keep: float,
    gain: float,
) -> None:
    """Set c = keep * c + gain * tally, appending each word that a topic drew but does not list.

    The lists must have room. (K, n) `tallies` is used up.
    """
    for topic in range(len(lengths)):
        for place in range(lengths[topic]):
            counts[topic, place] *= keep
            word = local[slots[topic, place]]
            if word >= 0:
                counts[topic, place] += gain * tallies[topic, word]
                tallies[topic, word] = 0
        for word in range(len(batch_slots)):
            if tallies[topic, word]:
                slots[topic, lengths[topic]] = batch_slots[word]
                counts[topic, lengths[topic]] = gain * tallies[topic, word]
                lengths[topic] += 1
