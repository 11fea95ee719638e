"""The record of the tokens, words and passages that models see."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.reading.records import Collection, Document

if TYPE_CHECKING:
    from scipy import sparse  # slow to import, so it is imported where it is used


@dataclass(frozen=True, eq=False)
class Corpus:
    """The tokens that models see: N tokens of V words in P passages and L languages.

    Attributes:
        collection: Every document read, also those left with no token.
        options: The choices that made this corpus, as the user gave them.
        languages: L language codes.
        vocabulary: V words, language by language and alphabetical within each.
        word_language: (V,) int32 index into `languages`; never decreases.
        token_word: (N,) int32 index into `vocabulary`, by passage, then language, then reading order.
        token_spans: (N, 2) int32 start and end in the document's text in the word's language.
        passage_offsets: (P + 1,) int64; passage p holds tokens `passage_offsets[p]:passage_offsets[p + 1]`.
            A passage may hold none.
        passage_document: (P,) int32 index into `documents`; never decreases.
        passage_spans: (P, L, 2) int32 start and end in each of the document's texts.
        rare_vocabulary: R words dropped only for being rare. They help to place a passage by its meaning.
        rare_language: (R,) int32 index into `languages`.
        rare_tokens: (n, 2) int32 passage and index into `rare_vocabulary`, for each use of a rare word.
        min_count: The minimum count in force, given or chosen.
        dropped_names: For each language, the words dropped as names wherever they are capitalised.
        phrases: For each language, the pairs of words that were joined. Both are empty when switched off.
        name_uses: The capitalised uses of each of `dropped_names`, where they were counted.
        stop_lists: For each language, the stop list that was in force. New documents get this one, whatever lists a
            later release has.
        strays: By id, the language of each document that is in none of `languages`, and is filed under the first.
        unused_stop_words: The extra stop words that no text has.
    """

    collection: Collection
    options: CorpusOptions
    languages: tuple[str, ...]
    vocabulary: tuple[str, ...]
    word_language: np.ndarray
    token_word: np.ndarray
    token_spans: np.ndarray
    passage_offsets: np.ndarray
    passage_document: np.ndarray
    passage_spans: np.ndarray
    rare_vocabulary: tuple[str, ...]
    rare_language: np.ndarray
    rare_tokens: np.ndarray
    min_count: int = 1
    dropped_names: tuple[tuple[str, ...], ...] = ()
    phrases: tuple[tuple[str, ...], ...] = ()
    name_uses: tuple[tuple[int, ...], ...] = ()
    stop_lists: tuple[tuple[str, ...], ...] = ()
    strays: Mapping[str, str] = field(default_factory=dict)
    unused_stop_words: tuple[str, ...] = ()

    @property
    def options_in_effect(self) -> CorpusOptions:
        """The options without the stop words that stopped nothing, for saying what was done."""
        stopped = tuple(word for word in self.options.extra_stop_words if word not in self.unused_stop_words)
        return replace(self.options, extra_stop_words=stopped)

    @property
    def is_mixed(self) -> bool:
        """Whether the documents are in several languages and are not translations."""
        return self.collection.is_mixed

    @cached_property
    def passage_sides(self) -> np.ndarray:
        """(P,) the first language in which each passage has text: in a mixed corpus, its only one."""
        return (self.passage_spans[:, :, 1] > self.passage_spans[:, :, 0]).argmax(axis=1)

    def sides_of(self, passage: int) -> list[int]:
        """List the languages in which a passage is shown: all of a pair, and only its own in a mixed corpus."""
        return [int(self.passage_sides[passage])] if self.is_mixed else list(range(len(self.languages)))

    @property
    def documents(self) -> tuple[Document, ...]:
        """Every document read, also those left with no token."""
        return self.collection.documents

    @property
    def token_count(self) -> int:
        """N, the tokens that are modelled."""
        return len(self.token_word)

    @property
    def passage_count(self) -> int:
        """P, with the passages that hold no token."""
        return len(self.passage_document)

    @cached_property
    def passage_lengths(self) -> np.ndarray:
        """(P,) tokens in each passage."""
        return np.diff(self.passage_offsets)

    @cached_property
    def passage_positions(self) -> np.ndarray:
        """(P,) each passage's place in its document, from 1."""
        first = np.searchsorted(self.passage_document, self.passage_document)
        return np.arange(self.passage_count) - first + 1

    @cached_property
    def token_passage(self) -> np.ndarray:
        """(N,) the passage of each token."""
        return np.repeat(np.arange(self.passage_count, dtype=np.int32), self.passage_lengths)

    @cached_property
    def document_offsets(self) -> np.ndarray:
        """(D + 1,) document d holds tokens `document_offsets[d]:document_offsets[d + 1]`."""
        first_passages = np.searchsorted(self.passage_document, np.arange(len(self.documents) + 1))
        return self.passage_offsets[first_passages]

    @cached_property
    def empty_documents(self) -> np.ndarray:
        """The indices of the documents left with no token."""
        return np.flatnonzero(np.diff(self.document_offsets) == 0)

    @cached_property
    def word_frequencies(self) -> np.ndarray:
        """(V,) tokens of each word."""
        return np.bincount(self.token_word, minlength=len(self.vocabulary))

    @cached_property
    def word_index(self) -> dict[tuple[str, str], int]:
        """The place in `vocabulary` of each (language code, word)."""
        codes = [self.languages[language] for language in self.word_language]
        return {key: index for index, key in enumerate(zip(codes, self.vocabulary, strict=True))}

    @cached_property
    def passage_words(self) -> "sparse.csr_array":
        """(P, V) float32 counts of each word in each passage."""
        from scipy import sparse

        ones = np.ones(self.token_count, np.float32)
        shape = (self.passage_count, len(self.vocabulary))
        return sparse.csr_array((ones, (self.token_passage, self.token_word)), shape=shape)

    def words_of(self, language: int) -> slice:
        """Return the part of `vocabulary` that belongs to one language."""
        start, stop = np.searchsorted(self.word_language, [language, language + 1])
        return slice(int(start), int(stop))

    def document_words(self, document: int) -> list[str]:
        """List the tokens of one document, in the order of `token_word`."""
        start, stop = self.document_offsets[document : document + 2]
        return [self.vocabulary[word] for word in self.token_word[start:stop].tolist()]

    def passage_text(self, passage: int, language: int | None = None) -> str:
        """Return a passage in its original spelling; by default in the first language that it has."""
        language = int(self.passage_sides[passage]) if language is None else language
        start, end = self.passage_spans[passage, language]
        return self.documents[self.passage_document[passage]].texts[language][start:end]
