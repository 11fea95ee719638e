"""Apply a Gibbs model to documents that it has not seen, as it treated its own: with the guide, and then the words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.passages.inference import NEW_PASSAGE_PRIOR, infer_counts, is_mostly_thinned
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.embeddings.encoders import ENCODERS
from mixlda_core.embeddings.encoding import encode_corpus
from mixlda_core.embeddings.meanings import place_new_passages
from mixlda_core.embeddings.records import Embeddings, WordVectors
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.fitting.guide import guide_axes, new_leanings
from mixlda_core.fitting.prepare import has_source_at_hand, pretrained_vectors
from mixlda_core.fitting.starts import GUIDE_STRENGTH, even_prior
from mixlda_core.model.fitted import passage_shares
from mixlda_core.model.result import Result
from mixlda_core.support.progress import Progress, silent
from mixlda_core.support.threads import serial_blas


class Inferred(NamedTuple):
    """New passages' (P, K) shares, NaN where nothing places one; and what the user should know about them."""

    shares: np.ndarray
    notices: tuple[str, ...] = ()


def infer_new_passages(result: Result, new: Corpus, progress: Progress = silent) -> Inferred:
    """Infer the topic shares of a corpus that `prepare_like` made. Nothing is downloaded."""
    fitted, settings = result.fitted, result.gibbs
    embeddings = fitted.embeddings
    if not (settings and settings.is_guided and embeddings):
        return Inferred(passage_shares(new, infer_counts(result, new) + NEW_PASSAGE_PRIOR))
    pretrained = _vectors_for_both(result, embeddings, new, progress)
    progress(1, "Working out the topics")
    own = fitted.sampled
    sampled = without_tokens(new, is_mostly_thinned(result)[new.token_word])
    meanings = embeddings.passage_vectors[:, : guide_axes(embeddings, settings.topics)]

    def prior_of(placed: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        leanings = new_leanings(meanings, own.passage_lengths, fitted.passage_shares, placed, lengths)
        return settings.priors[0] + even_prior(lengths, result.topic_count) + GUIDE_STRENGTH * leanings

    with serial_blas():
        placed = place_new_passages(own, meanings, sampled, pretrained)
        prior = prior_of(placed, sampled.passage_lengths)
        if any(result.seeded_themes):
            prior = prior * _theme_factors(result, prior_of(meanings, own.passage_lengths))
    weights = infer_counts(result, new, prior=prior) + prior
    shares = weights / weights.sum(axis=1, keepdims=True)
    shares[(new.passage_lengths == 0) & ~placed.any(axis=1)] = np.nan
    return Inferred(shares, _encoder_notices(embeddings))


def _theme_factors(result: Result, as_if_new: np.ndarray) -> np.ndarray:
    """Return (K,) factors that hold each seeded theme to the prior that it had in the model's own passages.

    `as_if_new` is the prior that those passages would get as new ones, which takes no account of a theme's size.
    """
    factors = result.fitted.passage_prior.sum(axis=0) / as_if_new.sum(axis=0)
    is_seeded = [bool(theme) for theme in result.seeded_themes]
    return np.where(is_seeded, np.minimum(factors, 1), 1)


def _vectors_for_both(result: Result, embeddings: Embeddings, new: Corpus, progress: Progress) -> WordVectors | None:
    """Gather the pretrained vectors and encodings of the model's own text and the new, as far as they are at hand."""
    own = pretrained_vectors(result, progress)
    if not own or not has_source_at_hand(embeddings):
        return own
    added = load_vectors(new, embeddings.source, progress, guided=False)
    encoder = ENCODERS.get(embeddings.source)
    if added and own.encodings and encoder and encoder.is_downloaded:
        added = replace(added, encodings=encode_corpus(new, encoder, progress, own.encodings))
    return own.joined_with(added) if added else own


def _encoder_notices(embeddings: Embeddings) -> tuple[str, ...]:
    encoder = ENCODERS.get(embeddings.source)
    if not (embeddings.encodings and encoder) or encoder.is_downloaded:
        return ()
    return (
        "The model was fitted with a sentence encoder that this computer lacks, so the new documents were placed by "
        f"their words alone, which is less exact. Any fit with the embeddings “{embeddings.source}” downloads it.",
    )
