"""MALLET's four files, for the tools that read them. Documents here are passages; all numbers count from 0."""

import gzip
import re
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from mixlda_core.corpus.subset import without_tokens
from mixlda_core.gibbs.counts import tally
from mixlda_core.measures.key_words import top_rows
from mixlda_core.model.result import Result

_KEY_WORDS = 20


def _field(text: str) -> str:
    """Make text one safe field: readers split rows at white space, and spreadsheets run what starts like a formula."""
    return re.sub(r"\s|^(?=[=+\-@])|^$", "_", text)


def _write(file: IO[bytes] | gzip.GzipFile, lines: Iterable[str]) -> None:
    file.writelines(line.encode("utf-8", "replace") for line in lines)


class MalletFiles:
    """The writers of MALLET's four files. All describe the last draw, as MALLET's do, so they agree with one another.

    Common and thinned tokens are in no topic, so they are left out, and so is a passage or word that has no other.
    MALLET has one prior for all documents, so it gets the mean of ours. It also numbers words in the order
    of their first use, and knows one language: in a paired corpus, words get their language as a prefix.
    """

    def __init__(self, result: Result) -> None:
        set_aside = result.fitted.thinned | (result.fitted.draw == result.topic_count)
        corpus = without_tokens(result.corpus, set_aside)
        self._corpus = corpus
        self._assignments = result.assignments[~set_aside]
        self._topic_count = result.topic_count
        self._word_prior = result.fitted.word_prior

        used, first_uses = np.unique(corpus.token_word, return_index=True)
        order = used[np.argsort(first_uses)]
        numbers = np.zeros(len(corpus.vocabulary), np.int32)
        numbers[order] = np.arange(len(order))
        self._token_word = numbers[corpus.token_word]
        paired = len(corpus.languages) > 1
        words = [_field(f"{code}:{word}" if paired else word) for code, word in corpus.word_index]
        self._words = [words[word] for word in order]
        self._counts = tally(self._token_word, len(order), self._assignments, self._topic_count)

        self._passages = np.flatnonzero(corpus.passage_lengths)
        priors = result.fitted.passage_prior[self._passages] if len(self._passages) else result.fitted.passage_prior
        self._prior = priors.mean(axis=0, dtype=np.float64)
        self.writers = {
            "state.mallet.gz": self._write_state,
            "topic_keys.mallet.txt": lambda file: _write(file, self._topic_keys()),
            "doc_topics.mallet.txt": lambda file: _write(file, self._doc_topics()),
            "word_weights.mallet.txt": lambda file: _write(file, self._word_weights()),
        }

    def _names(self) -> Iterator[str]:
        corpus = self._corpus
        is_cut = corpus.passage_positions.max() > 1
        for passage in self._passages:
            name = corpus.documents[corpus.passage_document[passage]].id
            yield _field(f"{name}:{corpus.passage_positions[passage]}" if is_cut else name)

    def _topic_keys(self) -> Iterator[str]:
        # Among equal counts MALLET lists the later word first.
        for topic, top in enumerate(len(self._words) - 1 - top_rows(self._counts[::-1], _KEY_WORDS)):
            words = " ".join(self._words[word] for word in top if self._counts[word, topic])
            yield f"{topic}\t{self._prior[topic]:.5f}\t{words}\n"

    def _doc_topics(self) -> Iterator[str]:
        corpus = self._corpus
        counts = tally(corpus.token_passage, corpus.passage_count, self._assignments, self._topic_count)
        for number, (passage, name) in enumerate(zip(self._passages, self._names(), strict=True)):
            weights = counts[passage] + self._prior
            yield "\t".join([str(number), name, *map(str, (weights / weights.sum()).tolist())]) + "\n"

    def _word_weights(self) -> Iterator[str]:
        for topic, counts in enumerate(self._counts.T + self._word_prior):
            pairs = zip(self._words, counts.tolist(), strict=True)
            yield "".join(f"{topic}\t{word}\t{weight}\n" for word, weight in pairs)

    def _state(self) -> Iterator[str]:
        yield "#doc source pos typeindex type topic\n"
        yield f"#alpha : {' '.join(map(str, self._prior.tolist()))}\n#beta : {self._word_prior}\n"
        for number, (passage, name) in enumerate(zip(self._passages, self._names(), strict=True)):
            tokens = slice(*self._corpus.passage_offsets[passage : passage + 2])
            pairs = zip(self._token_word[tokens].tolist(), self._assignments[tokens].tolist(), strict=True)
            yield "".join(
                f"{number} {name} {place} {word} {self._words[word]} {topic}\n"
                for place, (word, topic) in enumerate(pairs)
            )

    def _write_state(self, file: IO[bytes]) -> None:
        with gzip.GzipFile("", "wb", 3, file, mtime=0) as packed:
            _write(packed, self._state())
