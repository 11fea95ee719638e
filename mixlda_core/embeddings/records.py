"""Word vectors as a source gives them, and as a model uses them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.records import Corpus


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Pretrained vectors at full size, for the words of one corpus and so for any part of it.

    `rows` gives the row of `matrix` for each (language code, word) that has a vector.
    """

    source: str
    rows: Mapping[tuple[str, str], int]
    matrix: np.ndarray
    notices: tuple[str, ...] = ()

    def look_up(self, keys: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a float32 row for each key; zeros where there is no vector."""
        places = np.array([self.rows.get(key, -1) for key in keys], np.intp)
        found = np.zeros((len(keys), self.matrix.shape[1]), np.float32)
        found[places >= 0] = self.matrix[places[places >= 0]]
        return found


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
        source: "english", "corpus", "multilingual" or the name of a file.
        vectors: (V, M) float32, centred and on their principal axes; zeros where a word has none.
        has_vector: (V,) bool.
        passage_vectors: (P, G) float32 meanings of the passages, on their principal axes, for the guide.
        notices: What the user should know about these vectors, in plain sentences.
        from_file: What was read from the user's file, which may not be at hand when the model is fitted again.
    """

    source: str
    vectors: np.ndarray
    has_vector: np.ndarray
    passage_vectors: np.ndarray
    notices: tuple[str, ...] = ()
    from_file: WordVectors | None = None

    @property
    def dimensions(self) -> int:
        """The length M of a word's vector."""
        return int(self.vectors.shape[1])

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
