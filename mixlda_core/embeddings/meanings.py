"""Give each passage a vector of its meaning, for the guide: from its encoding, its words' vectors, and the counts.

Where new passages are placed among a model's own, their rows follow the `fitted` ones, which alone set the centre
and the scale.
"""

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.cooccurrence import corpus_vectors
from mixlda_core.embeddings.records import Encodings, WordVectors, word_keys
from mixlda_core.embeddings.reduction import unit_rows

#: For each language, a row for each passage; zeros where the passage has nothing in that language.
Sides = dict[int, np.ndarray]

#: The size of the vectors that are learned from the corpus.
LEARNED_DIMENSIONS = 64
#: Without an encoder, the weight of the learned vectors beside pretrained ones.
_LEARNED_WEIGHT = 0.5
#: Beside the encodings, the weight of the pretrained word vectors. The learned ones weigh up to 1, and half of that
#: in a passage of `_HALF_WEIGHT_TOKENS`: counts say little about a sentence, and much about an article.
_WORDS_WEIGHT = 0.85
_HALF_WEIGHT_TOKENS = 25
#: Ridge penalties, as shares of a feature's mean sum of squares: for predicting encodings, and for repeating a
#: projection, which has no noise.
_PREDICTING_PENALTY = 0.3
_PROJECTING_PENALTY = 0.01
_SHORT_PASSAGE_TOKENS = 20
_ALL = slice(None)


def has_short_passages(corpus: Corpus) -> bool:
    """Tell whether most passages are a sentence or two, so that counts can say little about them."""
    return bool(np.median(corpus.passage_lengths) <= _SHORT_PASSAGE_TOKENS)


def with_rare_words(corpus: Corpus) -> sparse.csr_array:
    """Return (P, V + R) counts of the modelled words, and then of the rare ones, in each passage."""
    ones = np.ones(len(corpus.rare_tokens), np.float32)
    shape = (corpus.passage_count, len(corpus.rare_vocabulary))
    return sparse.hstack([corpus.passage_words, sparse.csr_array((ones, corpus.rare_tokens.T), shape=shape)], "csr")


def word_means(corpus: Corpus, vectors: np.ndarray) -> Sides:
    """Average the vectors of each passage's words. `vectors` has V rows, or V + R with the rare words.

    A word weighs by the root of its count, and by its vector's length, which is its salience.
    """
    roots = with_rare_words(corpus)[:, : len(vectors)].sqrt()
    languages = np.concatenate([corpus.word_language, corpus.rare_language])[: len(vectors)]
    return {side: unit_rows(roots @ (vectors * (languages == side)[:, None])) for side in range(len(corpus.languages))}


def encoded_sides(corpus: Corpus, encodings: Encodings) -> Sides:
    """Look up each passage's encodings."""
    return {side: encodings.look_up(corpus, side) for side in range(len(corpus.languages))}


def centred_sides(sides: Sides, fitted: slice = _ALL) -> Sides:
    """Centre each language by itself, so that passages do not resemble one another for their language."""
    deviations = {}
    for language, rows in sides.items():
        is_present = np.asarray(rows.any(axis=1, keepdims=True))
        mean = rows[fitted].sum(axis=0, dtype=np.float64) / max(is_present[fitted].sum(), 1)
        deviations[language] = (rows - mean.astype(np.float32)) * is_present
    return deviations


def merged_sides(sides: Sides, fitted: slice = _ALL) -> np.ndarray:
    """Centre each language, and average each passage's vectors over the languages that it has."""
    present = np.sum([rows.any(axis=1) for rows in sides.values()], axis=0, dtype=np.float32)
    return sum(centred_sides(sides, fitted).values()) / np.maximum(present, 1)[:, None]


def joined_meanings(
    lengths: np.ndarray,
    learned: np.ndarray,
    words: np.ndarray | None,
    encoded: np.ndarray | None,
    fitted: slice = _ALL,
) -> np.ndarray:
    """Put side by side what is known of passages of these (P,) `lengths`, each kind with its weight.

    Args:
        learned: The passages' means of the vectors learned from the corpus.
        words: Their means of pretrained vectors, if there are any.
        encoded: Their encodings, if there are any. A missing one is predicted from the passage's words.
    """
    if words is None:
        return learned
    if encoded is None:
        return np.hstack([words, _LEARNED_WEIGHT * learned])
    learned_weights = (lengths**2 / (lengths**2 + _HALF_WEIGHT_TOKENS**2)).astype(np.float32)[:, None]
    from_words = np.hstack([_WORDS_WEIGHT * _scaled(words, fitted), learned_weights * _scaled(learned, fitted)])
    encoded = _scaled(encoded, fitted)
    is_known = encoded.any(axis=1)
    if is_known.any() and from_words[~is_known].any():
        mapping = _ridge(from_words[is_known], encoded[is_known], _PREDICTING_PENALTY)
        encoded[~is_known] = from_words[~is_known] @ mapping
    return np.hstack([encoded, from_words])


def _scaled(rows: np.ndarray, fitted: slice) -> np.ndarray:
    """Scale rows so that the fitted ones that are not blank have a mean square length of 1."""
    squares = np.square(rows[fitted]).sum(axis=1)
    return rows / np.sqrt(squares[squares > 0].mean()) if squares.any() else rows.copy()


def _ridge(features: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """Return the matrix that takes `features` nearest to `targets`, by ridge regression."""
    products = (features.T @ features).astype(np.float64)
    products += np.eye(len(products)) * (penalty * products.diagonal().mean() + 1e-9)
    return np.linalg.solve(products, features.T @ targets).astype(np.float32)


def place_new_passages(own: Corpus, meanings: np.ndarray, new: Corpus, pretrained: WordVectors | None) -> np.ndarray:
    """Give `new` passages their vectors in the space where a model's `own` have their (P, G) `meanings`.

    `new` has the model's vocabulary, and its unseen words as rare ones. `pretrained` serves both corpora.
    A passage of which nothing is known gets zeros.
    """
    fitted = slice(own.passage_count)

    def stacked(first: Sides, second: Sides) -> np.ndarray:
        return merged_sides({side: np.vstack([first[side], second[side]]) for side in first}, fitted)

    vectors = unit_rows(corpus_vectors(own, LEARNED_DIMENSIONS))
    learned = stacked(word_means(own, vectors), word_means(new, vectors))
    words = encoded = None
    if pretrained:
        words = stacked(*(word_means(each, pretrained.look_up(word_keys(each))) for each in (own, new)))
    if pretrained and pretrained.encodings:
        encoded = stacked(encoded_sides(own, pretrained.encodings), encoded_sides(new, pretrained.encodings))
    if own.is_mixed and encoded is not None:
        learned = learned[:, :0]
    lengths = np.concatenate([own.passage_lengths, new.passage_lengths])
    joined = joined_meanings(lengths, learned, words, encoded, fitted)
    return joined[fitted.stop :] @ _ridge(joined[fitted], meanings, _PROJECTING_PENALTY)
