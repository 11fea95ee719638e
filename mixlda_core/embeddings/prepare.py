"""Reduce a source's vectors to the `Embeddings` of one corpus."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.cooccurrence import corpus_vectors
from mixlda_core.embeddings.crossing import crossed_vectors, crossing_notices
from mixlda_core.embeddings.meanings import (
    LEARNED_DIMENSIONS,
    centred_sides,
    encoded_sides,
    has_short_passages,
    joined_meanings,
    merged_sides,
    with_rare_words,
    word_means,
)
from mixlda_core.embeddings.records import Embeddings, WordVectors, word_keys
from mixlda_core.embeddings.reduction import leading_axes, principal_components, unit_rows
from mixlda_core.support.errors import InputError
from mixlda_core.support.threads import serial_blas

PASSAGE_DIMENSIONS = 128
_MEANING_DIMENSIONS = 192
#: The user is told when a smaller share of a language's tokens has a vector.
_LOW_COVERAGE = 0.7
#: A passage should be nearer to its translation than to this share of the others; chance is one half.
_ALIGNED = 0.7
_FEWEST_PAIRS = 10
_MOST_PAIRS = 500


def learned_vectors(corpus: Corpus, dimensions: int = LEARNED_DIMENSIONS) -> np.ndarray:
    """Learn the corpus's own word vectors, of length 1. Every source of embeddings needs them for the guide."""
    with serial_blas():
        return unit_rows(corpus_vectors(corpus, dimensions))


def prepare_embeddings(
    corpus: Corpus, pretrained: WordVectors | None, dimensions: int, learned: np.ndarray | None = None
) -> Embeddings:
    """Build a corpus's word and passage vectors, from `pretrained` vectors or from ones learned here.

    Words get `dimensions` principal components. `learned` are the corpus's `learned_vectors`, if they are at hand.
    """
    size = len(corpus.vocabulary)
    wanted = LEARNED_DIMENSIONS if pretrained else max(dimensions, LEARNED_DIMENSIONS)
    if learned is None or wanted > LEARNED_DIMENSIONS:
        learned = learned_vectors(corpus, wanted)
    with serial_blas():
        passage_means = merged_sides(word_means(corpus, learned))
        if corpus.is_mixed:
            learned, passage_means = crossed_vectors(corpus, with_rare_words(corpus), passage_means)
        if corpus.is_mixed and pretrained and pretrained.encodings:
            # Shared spellings add only noise where the encoder has linked the languages.
            passage_means = passage_means[:, :0]
        given = pretrained.look_up(word_keys(corpus)) if pretrained else learned
        has_vector = np.asarray(given[:size].any(axis=1))
        if not has_vector.any():
            raise InputError(_why_no_vector(corpus, pretrained))
        groups = np.where(has_vector, corpus.word_language, -1)
        vectors = principal_components(unit_rows(given[:size]), groups, dimensions)
        notices: tuple[str, ...] = ()
        if pretrained:
            by_language = word_means(corpus, given)
            encoded = merged_sides(encoded_sides(corpus, pretrained.encodings)) if pretrained.encodings else None
            passage_means = joined_meanings(corpus.passage_lengths, passage_means, merged_sides(by_language), encoded)
            notices = (
                *pretrained.notices,
                *crossing_notices(corpus, pretrained.source),
                *_coverage_notices(corpus, has_vector),
                *_alignment_notices(corpus, centred_sides(by_language)),
            )
        passages = passage_means @ leading_axes(passage_means, PASSAGE_DIMENSIONS)
    if not pretrained:
        return Embeddings("corpus", vectors, has_vector, passages, crossing_notices(corpus, "corpus"))
    embeddings = Embeddings(pretrained.source, vectors, has_vector, passages, notices, encodings=pretrained.encodings)
    if not (pretrained.encodings and has_short_passages(corpus)):
        return embeddings
    with serial_blas():
        meanings = principal_components(unit_rows(given[:size]), groups, _MEANING_DIMENSIONS)
    return replace(embeddings, word_meanings=unit_rows(meanings).astype(np.float16))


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
