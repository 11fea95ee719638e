"""Small corpora and vectors with a known structure."""

from dataclasses import replace

import numpy as np

from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.records import Embeddings, WordVectors
from mixlda_core.reading.records import Collection, Document


def corpus_of(*texts, languages=(), **options):
    """A corpus of ready-made tokens. A document in several languages is a tuple of texts."""
    documents = tuple(
        Document(f"d{number}", text if isinstance(text, tuple) else (text,)) for number, text in enumerate(texts)
    )
    options = {"pretokenized": True, "min_count": 1, "language": "en", **options}
    return build_corpus(Collection("test", documents, languages), CorpusOptions(**options))


def embeddings_of(corpus, dimensions=3, missing=(), vectors=None):
    """Unreduced random vectors, or the given ones, with none for the `missing` words."""
    random = np.random.default_rng(5)
    has_vector = np.array([word not in missing for word in corpus.vocabulary])
    if vectors is None:
        vectors = random.normal(0.1, 0.3, (len(has_vector), dimensions))
    passages = random.normal(size=(corpus.passage_count, 4)).astype(np.float32)
    return Embeddings("test", (vectors * has_vector[:, None]).astype(np.float32), has_vector, passages)


def planted(topics=4, documents=160, length=30, words=12, languages=(), seed=0, sparseness=0.1):
    """A corpus drawn from disjoint topics. Word `en2_7` is the eighth word of the third topic, in English."""
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(2, words + 2)

    def text(code, shares):
        drawn = (
            random.choice(topics, length, p=shares),
            random.choice(words, length, p=weights / weights.sum()),
        )
        return " ".join(f"{code}{topic}_{word}" for topic, word in zip(*drawn, strict=True))

    mixtures = random.dirichlet([sparseness] * topics, documents)
    return corpus_of(
        *(tuple(text(code, shares) for code in languages or ["en"]) for shares in mixtures),
        languages=languages,
    )


def planted_topic(word):
    return int(word[2:].split("_")[0])


def planted_vectors(corpus, size=16):
    """Vectors that scatter around one centre for each planted topic, the same in every language."""
    random = np.random.default_rng(1)
    centres = random.normal(size=(50, size))
    matrix = [centres[planted_topic(word)] + random.normal(0, 0.4, size) for word in corpus.vocabulary]
    return WordVectors("planted", dict(corpus.word_index), np.array(matrix, np.float32))


def planted_embeddings(corpus, dimensions=4):
    return prepare_embeddings(corpus, planted_vectors(corpus), dimensions)


def recovered(result, language=0, count=8):
    """The planted topic behind each found one, or None where its top words are mixed."""
    sources = [{planted_topic(word) for word in words} for words in result.top_words(count, language)]
    return [source.pop() if len(source) == 1 else None for source in sources]


def with_documents(result, change):
    """The same model, with `change(number, document)` applied to each document's id, metadata or date."""
    documents = tuple(change(number, document) for number, document in enumerate(result.corpus.documents))
    collection = replace(result.corpus.collection, documents=documents)
    return with_fitted(result, corpus=replace(result.corpus, collection=collection))


def with_columns(result, **columns):
    """The same model, with more metadata: each column is a function of the document's number."""

    def change(number, document):
        cells = {name: str(cell(number)) for name, cell in columns.items()}
        return replace(document, metadata={**document.metadata, **cells})

    return with_documents(result, change)


def with_fitted(result, **changes):
    """The same topics and annotations, with other fields in the fitted model."""
    return replace(result, fitted=replace(result.fitted, **changes))


def with_notes(result, notes):
    """The same model with a `TopicNote` for each topic."""
    for topic, note in enumerate(notes):
        result = result.with_note(topic, **vars(note))
    return result
