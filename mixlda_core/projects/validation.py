"""Whether a model read from a file holds together. The kernels check no bounds, so this must."""

from collections.abc import Iterable

import numpy as np

from mixlda_core.analysis.topics.streams import saved_stream
from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.counts import padded
from mixlda_core.gibbs.settings import MAX_SWEEPS, Settings
from mixlda_core.gibbs.trace import FOLLOWED_WORDS, TOP_WORDS
from mixlda_core.model.result import Mark, Result
from mixlda_core.model.steering import ACTIONS
from mixlda_core.reading.options import ReadOptions


def require(condition: object) -> None:
    if not condition:
        raise ValueError("The parts of the model do not fit together.")


def _check(array: np.ndarray, kind: str, shape: tuple[int, ...], low: float = 0, below: float = np.inf) -> None:
    """`kind` is NumPy's: "i" for integers, "f" for floats, "b" for booleans."""
    require(array.dtype.kind == kind and array.dtype.isnative and array.shape == shape)
    require(not array.size or low <= array.min() <= array.max() < below)


def require_texts(values: Iterable[object]) -> None:
    require(all(isinstance(value, str) for value in values))


def _check_corpus(corpus: Corpus) -> None:
    collection, languages = corpus.collection, len(corpus.languages)
    tokens, passages, rare = corpus.token_count, corpus.passage_count, len(corpus.rare_vocabulary)
    require_texts((collection.name, collection.credit, *corpus.languages, *corpus.vocabulary))
    require_texts((*corpus.rare_vocabulary, *collection.inputs))
    require(collection.reading.keys() <= vars(ReadOptions()).keys())
    for document in corpus.documents:
        require_texts((document.id, document.date, *document.texts, *document.metadata.values()))
        require(len(document.texts) == languages)
        require_texts((document.date_source, *(label for _, label in document.places)))
        require(all(isinstance(offset, int) for offset, _ in document.places))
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


def _check_chain(result: Result, settings: Settings) -> None:
    corpus, state, topics = result.corpus, result.state, settings.sampled_topics
    words, width = len(corpus.vocabulary), padded(np.zeros((0, topics)), int).shape[1]
    require(result.embeddings or not settings.needs_embeddings)
    _check(state["basis"], "i", (0 if settings.model == "disc" else words, topics))
    blocks = len(state["block_starts"])
    _check(state["block_starts"], "i", (max(blocks, 1),), -np.inf, settings.planned_sweeps)
    _check(state["word_sums"], "i", (blocks, words, width))
    _check(state["passage_sums"], "i", (blocks, corpus.passage_count, width))
    for snapshot in result.history:
        _check(snapshot.sizes, "i", (settings.topics,))
        _check(snapshot.top_word_ids, "i", (len(corpus.languages), settings.topics, TOP_WORDS), -1, words)
        shapes = (snapshot.topic_mix.shape, snapshot.word_mix.shape)
        require(shapes in (((0, 3), (0, 3)), ((settings.topics, 3), (min(words, FOLLOWED_WORDS), 3))))


def _check_themes(result: Result) -> None:
    """What a model may have beside its K topics."""
    corpus, steering, topics = result.corpus, result.steering, result.topic_count
    common = bool(result.gibbs and result.gibbs.has_common_topic)
    _check(result.marks, "i", (len(result.marks) and corpus.token_count,), below=len(Mark))
    _check(result.common_counts, "f", (common * len(corpus.vocabulary),))
    _check(result.common_prior, "f", (common * corpus.passage_count,))
    require((common or Mark.COMMON not in result.marks) and not result.thinned.all())
    for word, topic, _ in result.rules:
        require(word in range(len(corpus.vocabulary)) and topic in range(-common, topics))
    require({len(steering.hues), len(steering.seeds), len(steering.labels)} == {topics * bool(steering.revisions)})
    require(
        all(isinstance(number, int) for number in (steering.first_topics, steering.consensus_sweeps, *steering.hues))
    )
    require_texts((*steering.first_themes, *steering.labels, *map(str, result.seeded_themes)))
    for each in steering.revisions:
        require(each.action in ACTIONS and len(each.about) == len(each.topics) == ACTIONS[each.action])
        require(all(isinstance(number, int) for number in (each.sweeps_before, *each.topics)))
        require_texts((each.word, *each.about))


def check_model(result: Result) -> None:
    """Raise `ValueError`, or whatever a missing part raises, unless every shape and index is right."""
    corpus, topics, embeddings = result.corpus, result.settings.topics, result.embeddings
    words, passages = len(corpus.vocabulary), corpus.passage_count
    _check_corpus(corpus)
    _check(result.word_counts, "f", (words, topics))
    _check(result.passage_counts, "f", (passages, topics))
    _check(result.passage_prior, "f", (passages, topics))
    _check(result.assignments, "i", (corpus.token_count,), below=topics)
    require(result.word_prior > 0 and result.sampling_seconds >= 0)
    if embeddings:
        require_texts((embeddings.source, *embeddings.notices))
        _check(embeddings.vectors, "f", (words, embeddings.dimensions), -1e6, 1e6)
        _check(embeddings.has_vector, "b", (words,))
        _check(embeddings.passage_vectors, "f", (passages, embeddings.passage_vectors.shape[1]), -1e6, 1e6)
    if embeddings and (given := embeddings.from_file):
        require_texts((given.source, *given.notices))
        _check(given.matrix, "f", (len(given.rows), given.matrix.shape[1]), -1e15, 1e15)
    require(isinstance(result.planned_sweeps, int) and 0 <= result.planned_sweeps <= MAX_SWEEPS)
    _check_themes(result)
    if result.gibbs:
        _check_chain(result, result.gibbs)
    else:
        saved_stream(result)
