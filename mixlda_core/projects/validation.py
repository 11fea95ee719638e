"""Check that the arrays of a model read from a file fit together. The kernels check no bounds, so this must."""

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.counts import padded
from mixlda_core.gibbs.rules import COMMON
from mixlda_core.gibbs.settings import MAX_SWEEPS, MAX_TOPICS
from mixlda_core.gibbs.trace import FOLLOWED_WORDS, TOP_WORDS
from mixlda_core.model.fitted import FittedGibbs, FittedModel, FittedStream, Mark
from mixlda_core.model.stages import TOPICS_TAKEN, Action, sweeps_since_revision
from mixlda_core.reading.options import ReadOptions
from mixlda_core.stream.state import read_checkpoint


def require(condition: object) -> None:
    """Raise `ValueError` unless the condition holds."""
    if not condition:
        raise ValueError("The parts of the model do not fit together.")


def _check(array: np.ndarray, kind: str, shape: tuple[int, ...], low: float = 0, below: float = np.inf) -> None:
    """Require an array's kind and shape, and that its values are from `low` to under `below`.

    `kind` is NumPy's: "i" for integers, "f" for floats, "b" for booleans.
    """
    require(array.dtype.kind == kind and array.dtype.isnative and array.shape == shape)
    require(not array.size or low <= array.min() <= array.max() < below)


def _check_corpus(corpus: Corpus) -> None:
    collection = corpus.collection
    languages = len(corpus.languages)
    tokens = corpus.token_count
    passages = corpus.passage_count
    rare = len(corpus.rare_vocabulary)
    require(collection.reading.keys() <= vars(ReadOptions()).keys())
    require(all(len(document.texts) == languages for document in corpus.documents))
    np.array([document.date for document in corpus.documents], "M8[D]")
    _check(corpus.word_language, "i", (len(corpus.vocabulary),), below=languages)
    _check(corpus.token_word, "i", (tokens,), below=len(corpus.vocabulary))
    _check(corpus.token_spans, "i", (tokens, 2))
    _check(corpus.passage_offsets, "i", (passages + 1,))
    _check(corpus.passage_document, "i", (passages,), below=len(corpus.documents))
    _check(corpus.passage_spans, "i", (passages, languages, 2))
    _check(corpus.rare_language, "i", (rare,), below=languages)
    _check(corpus.rare_tokens[:, 0], "i", (len(corpus.rare_tokens),), below=passages)
    _check(corpus.rare_tokens[:, 1], "i", (len(corpus.rare_tokens),), below=rare)
    require(corpus.passage_offsets[0] == 0 < tokens == corpus.passage_offsets[-1])
    require(len(corpus.word_index) == len(corpus.vocabulary))
    for ascending in (corpus.word_language, corpus.passage_offsets, corpus.passage_document):
        require((np.diff(ascending) >= 0).all())


def _check_chain(fitted: FittedGibbs) -> None:
    corpus = fitted.corpus
    settings = fitted.settings
    checkpoint = fitted.checkpoint
    words = len(corpus.vocabulary)
    topics = fitted.topic_count + settings.has_common_topic
    width = padded(np.zeros((0, topics)), int).shape[1]
    blocks = len(checkpoint.block_starts)
    done = sweeps_since_revision(fitted.stages)
    require(fitted.embeddings or not settings.needs_embeddings)
    require(0 < done <= MAX_SWEEPS)
    _check(checkpoint.basis, "i", (0 if settings.model == "disc" else words, topics))
    _check(checkpoint.block_starts, "i", (max(blocks, 1),), -np.inf, done)
    _check(checkpoint.word_sums, "i", (blocks, words, width))
    _check(checkpoint.passage_sums, "i", (blocks, corpus.passage_count, width))
    for snapshot in checkpoint.trace:
        _check(snapshot.sizes, "i", (fitted.topic_count,))
        _check(snapshot.top_word_ids, "i", (len(corpus.languages), fitted.topic_count, TOP_WORDS), -1, words)
        shapes = (snapshot.topic_mix.shape, snapshot.word_mix.shape)
        require(shapes in (((0, 3), (0, 3)), ((fitted.topic_count, 3), (min(words, FOLLOWED_WORDS), 3))))


def _check_set_aside(fitted: FittedModel) -> None:
    """Check the common topic, the thinned tokens and the rules on words."""
    corpus = fitted.corpus
    has_common = isinstance(fitted, FittedGibbs) and fitted.settings.has_common_topic
    _check(fitted.marks, "i", (corpus.token_count if len(fitted.marks) else 0,), below=len(Mark))
    _check(fitted.common_counts, "f", (len(corpus.vocabulary) if has_common else 0,))
    _check(fitted.common_prior, "f", (corpus.passage_count if has_common else 0,))
    require((has_common or Mark.COMMON not in fitted.marks) and not fitted.thinned.all())
    for word, topic, _ in fitted.rules:
        require(word in range(len(corpus.vocabulary)))
        require(topic in range(fitted.topic_count) or (has_common and topic == COMMON))


def _check_stages(fitted: FittedModel) -> None:
    actions = [stage.action for stage in fitted.stages]
    require(actions[0] is Action.FIT and Action.FIT not in actions[1:])
    require(2 <= fitted.topic_count <= MAX_TOPICS)
    require(fitted.topic_count == fitted.settings.topics + actions.count(Action.SPLIT) - actions.count(Action.MERGE))
    for stage in fitted.stages:
        require(stage.sweeps >= 0 and len(stage.key_words) == len(stage.topics) == TOPICS_TAKEN.get(stage.action, 0))


def check_model(fitted: FittedModel) -> None:
    """Raise `ValueError`, or whatever a missing part raises, unless every shape and index is right."""
    corpus = fitted.corpus
    embeddings = fitted.embeddings
    words = len(corpus.vocabulary)
    passages = corpus.passage_count
    topics = fitted.topic_count
    _check_corpus(corpus)
    _check_stages(fitted)
    _check(fitted.word_counts, "f", (words, topics))
    _check(fitted.passage_counts, "f", (passages, topics))
    _check(fitted.passage_prior, "f", (passages, topics))
    _check(fitted.assignments, "i", (corpus.token_count,), below=topics)
    require(fitted.word_prior > 0 and fitted.sampling_seconds >= 0)
    if embeddings:
        _check(embeddings.vectors, "f", (words, embeddings.dimensions), -1e6, 1e6)
        _check(embeddings.has_vector, "b", (words,))
        _check(embeddings.passage_vectors, "f", (passages, embeddings.passage_vectors.shape[1]), -1e6, 1e6)
    if embeddings and len(embeddings.word_meanings):
        _check(embeddings.word_meanings, "f", (words, embeddings.word_meanings.shape[1]), -2, 2)
    if embeddings and (encodings := embeddings.encodings):
        count = len(encodings.digests)
        require(encodings.digests.dtype == np.int64 and encodings.digests.ndim == 1)
        _check(encodings.places, "i", (count, 3))
        _check(encodings.matrix, "f", (count, encodings.matrix.shape[1]), -2, 2)
    if embeddings and (given := embeddings.from_file):
        _check(given.matrix, "f", (len(given.rows), given.matrix.shape[1]), -1e15, 1e15)
    _check_set_aside(fitted)
    if isinstance(fitted, FittedGibbs):
        _check_chain(fitted)
    if isinstance(fitted, FittedStream):
        fitted.cached("stream", lambda: read_checkpoint(corpus, fitted.settings, fitted.checkpoint))
