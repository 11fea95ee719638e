"""Word vectors and passages' encodings as a source gives them, and as a model uses them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

import numpy as np

from mixlda_core.corpus.records import Corpus


def text_digest(text: str) -> int:
    """Return a 63-bit number that stands for a text."""
    return int.from_bytes(sha256(text.encode("utf-8", "replace")).digest()[:8]) >> 1


def passage_places(corpus: Corpus, passages: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """Return the (n, 3) document, language and first character of some passages, each in one of its languages."""
    starts = corpus.passage_spans[passages, languages, 0]
    return np.column_stack([corpus.passage_document[passages], languages, starts]).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Encodings:
    """What a sentence encoder made of n passages of one corpus. They serve for any part of it.

    Attributes:
        model: The encoder's name at huggingface.co.
        digests: (n,) int64 `text_digest` of each passage, by which it is found.
        places: (n, 3) its `passage_places`, by which it is found in a corpus whose texts were withheld.
        matrix: (n, E) float16 rows of length 1.
    """

    model: str
    digests: np.ndarray
    places: np.ndarray
    matrix: np.ndarray

    def look_up(self, corpus: Corpus, language: int) -> np.ndarray:
        """Return a (P, E) float32 row for each passage in one language; zeros where it has no encoding."""
        passages = np.arange(corpus.passage_count)
        known: list[Any]
        wanted: list[Any]
        if corpus.documents[0].texts:
            known = self.digests.tolist()
            wanted = [text_digest(corpus.passage_text(passage, language).strip()) for passage in passages.tolist()]
        else:
            known = list(map(tuple, self.places.tolist()))
            wanted = list(map(tuple, passage_places(corpus, passages, np.full_like(passages, language)).tolist()))
        return _rows_of({key: row for row, key in enumerate(known)}, wanted, self.matrix)


def _rows_of(rows: Mapping[Any, int], keys: Sequence[Any], matrix: np.ndarray) -> np.ndarray:
    places = np.array([rows.get(key, -1) for key in keys], np.intp)
    found = np.zeros((len(keys), matrix.shape[1]), np.float32)
    found[places >= 0] = matrix[places[places >= 0]]
    return found


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Pretrained vectors at full size, for the words of one corpus and so for any part of it.

    `rows` gives the row of `matrix` for each (language code, word) that has a vector. A source with a sentence encoder
    brings the `encodings` of the passages too.
    """

    source: str
    rows: Mapping[tuple[str, str], int]
    matrix: np.ndarray
    notices: tuple[str, ...] = ()
    encodings: Encodings | None = None

    def look_up(self, keys: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a float32 row for each key; zeros where there is no vector."""
        return _rows_of(self.rows, keys, self.matrix)

    def joined_with(self, other: "WordVectors") -> "WordVectors":
        """Add the same source's vectors and encodings for another corpus."""
        rows = {**{key: row + len(self.matrix) for key, row in other.rows.items()}, **self.rows}
        encodings = self.encodings
        if encodings and other.encodings:
            encodings = Encodings(
                encodings.model,
                np.concatenate([encodings.digests, other.encodings.digests]),
                np.vstack([encodings.places, other.encodings.places]),
                np.vstack([encodings.matrix, other.encodings.matrix]),
            )
        return WordVectors(self.source, rows, np.vstack([self.matrix, other.matrix]), self.notices, encodings)


@dataclass(frozen=True)
class Coverage:
    """The shares of a corpus's words and tokens that have a vector, and its commonest words without one."""

    words: float
    tokens: float
    missing: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Vectors reduced for one corpus.

    Attributes:
        source: "english", "english-encoder", "corpus", "multilingual" or the name of a file.
        vectors: (V, M) float32, centred and on their principal axes; zeros where a word has none.
        has_vector: (V,) bool.
        passage_vectors: (P, G) float32 meanings of the passages, on their principal axes, for the guide.
        notices: What the user should know about these vectors, in plain sentences.
        from_file: What was read from the user's file, which may not be at hand when the model is fitted again.
        encodings: What the sentence encoder made of the passages, so that it need not read them again.
        word_meanings: (V, n) float16 fuller vectors of length 1, by which key words are ranked where the passages
            are too short for words to meet. Elsewhere it has no rows.
    """

    source: str
    vectors: np.ndarray
    has_vector: np.ndarray
    passage_vectors: np.ndarray
    notices: tuple[str, ...] = ()
    from_file: WordVectors | None = None
    encodings: Encodings | None = None
    word_meanings: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float16))

    @property
    def dimensions(self) -> int:
        """The length M of a word's vector."""
        return int(self.vectors.shape[1])

    def of_words(self, kept: np.ndarray) -> "Embeddings":
        """Return these embeddings for only the words that the (V,) mask picks."""
        meanings = self.word_meanings[kept] if len(self.word_meanings) else self.word_meanings
        return replace(self, vectors=self.vectors[kept], has_vector=self.has_vector[kept], word_meanings=meanings)

    def coverage(self, corpus: Corpus, listed: int = 20) -> Coverage:
        """Measure how much of a corpus has vectors, and name the `listed` commonest words that have none."""
        frequencies = corpus.word_frequencies
        missing = np.flatnonzero(~self.has_vector)
        commonest = missing[np.argsort(-frequencies[missing], kind="stable")[:listed]]
        return Coverage(
            words=float(self.has_vector.mean()),
            tokens=float(frequencies[self.has_vector].sum() / frequencies.sum()),
            missing=tuple(corpus.vocabulary[word] for word in commonest),
        )


def word_keys(corpus: Corpus) -> list[tuple[str, str]]:
    """Return (language code, word) for the vocabulary and then for the rare words."""
    languages = np.concatenate([corpus.word_language, corpus.rare_language]).tolist()
    words = corpus.vocabulary + corpus.rare_vocabulary
    return [(corpus.languages[language], word) for language, word in zip(languages, words, strict=True)]
