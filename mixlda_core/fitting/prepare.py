"""Prepare a fit, once: find its seed words, thin its tokens, and reduce its word vectors."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.seed_lookup import find_seed_words
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.corpus.thinning import thinned_tokens
from mixlda_core.embeddings.automatic import missing_encoder_notice
from mixlda_core.embeddings.prepare import learned_vectors, prepare_embeddings
from mixlda_core.embeddings.pretrained import multilingual_is_downloaded
from mixlda_core.embeddings.records import Embeddings, WordVectors
from mixlda_core.embeddings.sources import SOURCE_TITLES, load_vectors
from mixlda_core.gibbs.budget import check_consensus, check_size
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.result import Result
from mixlda_core.support.compiling import load_compiler
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent
from mixlda_core.support.threads import alongside

#: Gives the pretrained vectors of a named source for a corpus's words, or None to learn them from the corpus.
Loader = Callable[[Corpus, str, Progress], WordVectors | None]
#: Returns the embeddings that it holds under a key, or else makes them. It serves one corpus and one source.
EmbeddingsCache = Callable[[Hashable, Callable[[], Embeddings]], Embeddings]


@dataclass(frozen=True, eq=False)
class PreparedFit:
    """All that a run needs before its start is chosen. Runs that differ in seed, model or topics can share it.

    Attributes:
        thinned: (N,) the tokens of `corpus` that are not sampled.
        sampled: The corpus without them.
        seed_words: For each seeded theme, its words' places in the vocabulary.
        embeddings: None if the run needs none.
    """

    corpus: Corpus
    settings: Settings
    thinned: np.ndarray
    sampled: Corpus
    seed_words: tuple[list[int], ...]
    embeddings: Embeddings | None

    def with_settings(self, **changes: Any) -> "PreparedFit":
        """Return the same preparation for another seed, model, number of topics or number of sweeps."""
        return replace(self, settings=replace(self.settings, **changes))


def _seed_words(corpus: Corpus, settings: Settings) -> tuple[list[int], ...]:
    return tuple(find_seed_words(corpus, theme.words) for theme in settings.seeded)


def prepare_fit(
    corpus: Corpus,
    settings: Settings,
    embeddings: Embeddings | None = None,
    progress: Progress = silent,
    *,
    load: Loader | None = None,
    cache: EmbeddingsCache = lambda _, make: make(),
) -> PreparedFit:
    """Check that the corpus can bear the settings, and prepare the fit. `embeddings` are made unless they are given."""
    check_size(corpus, settings)
    check_consensus(corpus, settings)
    seed_words = _seed_words(corpus, settings)
    thinned = thinned_tokens(corpus, settings.thins_by_default, [word for words in seed_words for word in words])
    sampled = without_tokens(corpus, thinned)

    def make_embeddings() -> Embeddings:
        progress(0, "Preparing the word embeddings")
        with alongside(partial(learned_vectors, sampled)) as learning:
            loader = load or partial(load_vectors, guided=settings.is_guided)
            pretrained = loader(corpus, settings.embeddings, progress)
            load_compiler()
        reduced = prepare_embeddings(sampled, pretrained, settings.dimensions, learning.result())
        may_encode = settings.embeddings == "auto" and settings.is_guided
        if may_encode and not (pretrained and pretrained.encodings) and (notices := missing_encoder_notice(corpus)):
            reduced = replace(reduced, notices=(*reduced.notices, *notices))
        return reduced if settings.embeddings in SOURCE_TITLES else replace(reduced, from_file=pretrained)

    if settings.needs_embeddings and not embeddings:
        embeddings = cache((settings.dimensions, sha256(thinned.data).digest()), make_embeddings)
    return PreparedFit(corpus, settings, thinned, sampled, seed_words, embeddings)


def prepared_like(result: Result) -> PreparedFit:
    """Return what a model was fitted from, with its present number of topics and its remaining seeded themes."""
    if not result.gibbs:
        raise InputError("This is for the models of the Train page or of mixlda fit, not for a stream.")
    fitted = result.fitted
    themes = tuple(str(theme) for theme in result.seeded_themes if theme)
    settings = replace(result.gibbs, topics=result.topic_count, themes=themes)
    seed_words = _seed_words(fitted.corpus, settings)
    return PreparedFit(fitted.corpus, settings, fitted.thinned, fitted.sampled, seed_words, fitted.embeddings)


def kept_vectors(corpus: Corpus, embeddings: Embeddings) -> WordVectors:
    """Return a vector file's words as a model keeps them. A project of format 1 has only their reduced vectors."""
    notice = f"The project keeps only {embeddings.dimensions} dimensions of {embeddings.source}, so those were used."
    rows = {key: row for key, row in corpus.word_index.items() if embeddings.has_vector[row]}
    return embeddings.from_file or WordVectors(embeddings.source, rows, embeddings.vectors, (notice,))


def has_source_at_hand(embeddings: Embeddings) -> bool:
    """Tell whether the source of some embeddings can give any word's vector, without a download or a file."""
    is_built_in = embeddings.source in SOURCE_TITLES and not embeddings.from_file
    return is_built_in and (embeddings.source != "multilingual" or multilingual_is_downloaded())


def pretrained_vectors(result: Result, progress: Progress = silent) -> WordVectors | None:
    """Return the pretrained vectors behind a model, for fitting its texts again; None if it learned its own.

    Nothing is downloaded or encoded, and no file is opened: for those, the vectors that the model keeps serve.
    """
    corpus, embeddings = result.fitted.corpus, result.fitted.embeddings
    if result.stream:
        return load_vectors(corpus, "english", progress) if corpus.languages == ("en",) else None
    if not embeddings or embeddings.source == "corpus":
        return None
    if has_source_at_hand(embeddings):
        vectors = load_vectors(corpus, embeddings.source, progress, guided=False)
    else:
        vectors = kept_vectors(corpus, embeddings)
    return vectors and replace(vectors, encodings=embeddings.encodings)
