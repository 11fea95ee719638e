"""Reduce a source's vectors to the `Embeddings` of one corpus."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.cooccurrence import corpus_vectors
from mixlda_core.embeddings.crossing import crossed_vectors, crossing_notices
from mixlda_core.embeddings.records import Embeddings, Encodings, WordVectors, word_keys
from mixlda_core.embeddings.reduction import centred, leading_axes, principal_components, unit_rows
from mixlda_core.support.errors import InputError
from mixlda_core.support.threads import serial_blas

PASSAGE_DIMENSIONS = 128
#: The size of the vectors learned from the corpus, and their weight beside pretrained ones in the guide.
_LEARNED_DIMENSIONS = 64
_LEARNED_WEIGHT = 0.5
#: The user is told when a smaller share of a language's tokens has a vector.
_LOW_COVERAGE = 0.7
#: A passage should be nearer to its translation than to this share of the others; chance is one half.
_ALIGNED = 0.7
_FEWEST_PAIRS = 10
_MOST_PAIRS = 500


def prepare_embeddings(corpus: Corpus, pretrained: WordVectors | None, dimensions: int) -> Embeddings:
    """Build a corpus's word and passage vectors, from `pretrained` vectors or from ones learned here.

    Words get `dimensions` principal components.
    """
    size = len(corpus.vocabulary)
    with serial_blas():
        wanted = _LEARNED_DIMENSIONS if pretrained else max(dimensions, _LEARNED_DIMENSIONS)
        learned = unit_rows(corpus_vectors(corpus, wanted))
        passage_means = _mean_over_languages(_means_by_language(corpus.passage_words, learned, corpus.word_language))
        if corpus.is_mixed:
            learned, passage_means = crossed_vectors(corpus, _with_rare_words(corpus), passage_means)
        given = pretrained.look_up(word_keys(corpus)) if pretrained else learned
        has_vector = np.asarray(given[:size].any(axis=1))
        if not has_vector.any():
            raise InputError(_why_no_vector(corpus, pretrained))
        groups = np.where(has_vector, corpus.word_language, -1)
        vectors = principal_components(unit_rows(given[:size]), groups, dimensions)
        notices: tuple[str, ...] = ()
        if pretrained:
            languages = np.concatenate([corpus.word_language, corpus.rare_language])
            by_language = _means_by_language(_with_rare_words(corpus), given, languages)
            # Shared spellings add only noise where the encoder has linked the languages.
            weight = 0 if corpus.is_mixed and pretrained.encodings else _LEARNED_WEIGHT
            passage_means = np.hstack([_mean_over_languages(by_language), weight * passage_means])
            if pretrained.encodings:
                passage_means = beside_encodings(corpus, passage_means, pretrained.encodings)
            notices = (
                *pretrained.notices,
                *crossing_notices(corpus, pretrained.source),
                *_coverage_notices(corpus, has_vector),
                *_alignment_notices(corpus, by_language),
            )
        passages = passage_means @ leading_axes(passage_means, PASSAGE_DIMENSIONS)
    if not pretrained:
        return Embeddings("corpus", vectors, has_vector, passages, crossing_notices(corpus, "corpus"))
    return Embeddings(pretrained.source, vectors, has_vector, passages, notices, encodings=pretrained.encodings)


def beside_encodings(corpus: Corpus, word_means: np.ndarray, encodings: Encodings) -> np.ndarray:
    """Put the passages' encodings beside the means of their words, which weigh the more the longer a passage is."""
    sides = {language: encodings.look_up(corpus, language) for language in range(len(corpus.languages))}
    encoded = _mean_over_languages({key: centred(rows, rows.any(axis=1) - 1) for key, rows in sides.items()})
    lengths = corpus.passage_lengths.astype(np.float32)[:, None]
    weights = np.maximum(0.5, 1.3 * lengths / (lengths + 30))
    return np.hstack([_unit_mean_square(encoded), weights * _unit_mean_square(word_means)])


def _unit_mean_square(rows: np.ndarray) -> np.ndarray:
    squares = np.square(rows).sum(axis=1)
    return rows / np.sqrt(squares[squares > 0].mean()) if squares.any() else rows


def _with_rare_words(corpus: Corpus) -> sparse.csr_array:
    """Return (P, V + R) counts of the modelled words, and then of the rare ones, in each passage."""
    ones = np.ones(len(corpus.rare_tokens), np.float32)
    shape = (corpus.passage_count, len(corpus.rare_vocabulary))
    return sparse.hstack([corpus.passage_words, sparse.csr_array((ones, corpus.rare_tokens.T), shape=shape)], "csr")


def _means_by_language(counts: sparse.csr_array, vectors: np.ndarray, languages: np.ndarray) -> dict[int, np.ndarray]:
    """Return each language's mean vector of each passage; zeros where it has none.

    A word weighs by the root of its count, and by its vector's length, which is its salience. Each language
    is centred by itself, so that passages do not resemble one another for lacking the same translation.
    """
    roots = counts.sqrt()
    by_language = {}
    for language in np.unique(languages).tolist():
        means = unit_rows(roots @ (vectors * (languages == language)[:, None]))
        by_language[language] = centred(means, np.where(means.any(axis=1), 0, -1))
    return by_language


def _mean_over_languages(by_language: dict[int, np.ndarray]) -> np.ndarray:
    """Average each passage's vectors over the languages that it has."""
    present = np.sum([side.any(axis=1) for side in by_language.values()], axis=0, dtype=np.float32)
    return sum(by_language.values()) / np.maximum(present, 1)[:, None]


def _coverage_notices(corpus: Corpus, has_vector: np.ndarray) -> Iterator[str]:
    """Yield a notice for each language in which too few tokens have a vector."""
    for language, code in enumerate(corpus.languages):
        words = corpus.words_of(language)
        covered = corpus.word_frequencies[words] @ has_vector[words]
        total = corpus.word_frequencies[words].sum()
        if covered < _LOW_COVERAGE * total:
            tokens = f"tokens in '{code}'" if len(corpus.languages) > 1 else "tokens"
            yield (
                f"Only {covered / total:.0%} of the {tokens} have a vector; the rest are modelled by "
                "counts alone. The embeddings learned from the corpus may serve better."
            )


def _alignment_notices(corpus: Corpus, by_language: dict[int, np.ndarray]) -> Iterator[str]:
    """Yield a notice for each pair of languages whose vectors seem not to share a space."""
    for (first, ours), (second, theirs) in itertools.combinations(by_language.items(), 2):
        pairs = np.flatnonzero(ours.any(axis=1) & theirs.any(axis=1))
        if len(pairs) < _FEWEST_PAIRS:
            continue
        pairs = pairs[:: -(-len(pairs) // _MOST_PAIRS)]
        cosines = unit_rows(ours[pairs]) @ unit_rows(theirs[pairs]).T
        farther_than_translation = np.sum(cosines < cosines.diagonal()[:, None])
        if farther_than_translation < _ALIGNED * len(pairs) * (len(pairs) - 1):
            yield (
                f"The vectors for '{corpus.languages[first]}' and '{corpus.languages[second]}' seem not to "
                "share a space: a passage is hardly nearer to its translation than to any other. Use aligned "
                "vectors, such as MUSE's, or the multilingual or corpus embeddings."
            )


def _why_no_vector(corpus: Corpus, pretrained: WordVectors | None) -> str:
    if not pretrained:
        return "There is too little text to learn vectors from. Add texts, or choose other embeddings."
    commonest = ", ".join(corpus.vocabulary[word] for word in np.argsort(-corpus.word_frequencies)[:3])
    return (
        f"No word of this corpus ({commonest}, ...) has a vector in {pretrained.source}. "
        "Choose vectors for its language, or the embeddings learned from the corpus."
    )
