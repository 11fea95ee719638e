"""π, the weight of the counts against the embedding, in which alone the four models differ; and the common prior."""

import numpy as np

from mixlda_core.corpus.records import Corpus


def alpha_base(corpus: Corpus, topics: int) -> np.ndarray:
    """Return (V,) the fixed part of ADAP's α: D / V of the word's language, plus its tokens over K."""
    base = corpus.word_frequencies / topics
    token_language = corpus.word_language[corpus.token_word]
    for language in range(len(corpus.languages)):
        words = corpus.words_of(language)
        passages = np.count_nonzero(np.bincount(corpus.token_passage[token_language == language]))
        base[words] += passages / max(words.stop - words.start, 1)
    return base


def count_weights(alphas: np.ndarray, betas: np.ndarray, mixed: np.ndarray, fixed_weight: float) -> np.ndarray:
    """Return (V, K) expected π, from (V, K) α and (K,) β. It is 1 for a word that is not `mixed`."""
    weights = alphas / (alphas + betas) if np.isnan(fixed_weight) else np.full_like(alphas, fixed_weight)
    weights[~mixed] = 1
    return weights


def common_prior(lengths: np.ndarray) -> np.ndarray:
    """Return (P,) η of the common topic. It grows with a passage, so that all have about the same share of it."""
    return (0.3 * (lengths + 12)).astype(np.float32)
