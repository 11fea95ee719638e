"""Online LDA with an infinite vocabulary, over documents that are lists of words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain, pairwise, repeat

import numpy as np

from mixlda_core.stream.learner import Learner
from mixlda_core.stream.packing import offsets_of, pack_words, stored_offsets, unpack_words
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.support.errors import InputError
from mixlda_core.support.validation import checked_number


def _word_lists(documents: Iterable[Iterable[str]]) -> Iterator[list[str]]:
    """Yield checked copies of the documents, without empty strings."""
    if not isinstance(documents, Iterable):
        raise InputError("Give a list of documents, each a list of words.")
    for document in documents:
        is_list = isinstance(document, Iterable) and not isinstance(document, str)
        words = list(document) if is_list else []
        if not is_list or not all(map(isinstance, words, repeat(str))):
            raise InputError("Give each document as a list of words, such as text.split().")
        yield list(filter(None, words))


class StreamModel:
    """Topics that learn from documents as they come, and may take up any word at any time.

    Documents wait until they fill a batch, so the model is the same however they are split among calls.
    Those still waiting already count in `transform` and `top_words`, by a provisional copy of the topics.
    """

    def __init__(self, settings: StreamSettings | None = None) -> None:
        self.settings = settings or StreamSettings()
        self._learner = Learner.start(self.settings)
        self._waiting: list[list[str]] = []
        self._provisional: Learner | None = None

    def partial_fit(self, documents: Iterable[Iterable[str]]) -> StreamModel:
        """Learn from more documents, each a list of words. Empty ones are passed over.

        A list is checked whole before anything is learned; a generator is consumed as it comes.
        """
        checked = _word_lists(documents)
        word_lists = list(checked) if isinstance(documents, Sized) else checked
        for words in filter(None, word_lists):
            self._provisional = None
            self._waiting.append(words)
            if len(self._waiting) >= self.settings.batch_size:
                self._learner.learn(self._waiting)
                self._waiting = []
        return self

    def transform(self, documents: Iterable[Iterable[str]]) -> np.ndarray:
        """Return (documents, K) topic shares; equal shares for a document with no word that the model knows.

        The model is not changed, and a document's shares do not depend on the others in the call.
        """
        counts, _ = self._current().infer(list(_word_lists(documents)))
        weights = counts + self.settings.document_prior
        return weights / weights.sum(axis=1, keepdims=True)

    def top_words(self, count: int = 10) -> list[list[str]]:
        """Return each topic's commonest words; fewer than `count` if it has no more."""
        return self._current().lists.top_words(checked_number("count", count, 0))

    @property
    def vocabulary_size(self) -> int:
        """Distinct words that the topics hold."""
        return len(self._current().lists.words)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the whole state as plain numeric arrays, fit for `numpy.savez`."""
        waiting = pack_words("waiting", chain.from_iterable(self._waiting))
        return self._learner.to_arrays() | waiting | {"waiting_documents": offsets_of(map(len, self._waiting))}

    @classmethod
    def from_arrays(cls, settings: StreamSettings, state: Mapping[str, np.ndarray]) -> StreamModel:
        """Restore the model that `to_arrays` saved, which goes on as if it had never stopped."""
        model = cls(settings)
        try:
            model._learner = Learner.from_arrays(settings, state)
            words = unpack_words("waiting", state)
            offsets = stored_offsets(state, "waiting_documents")
            model._waiting = [words[start:end] for start, end in pairwise(offsets)]
            if offsets[-1] != len(words) or len(model._waiting) >= settings.batch_size:
                raise ValueError("its waiting documents do not fit these settings")
        except ValueError as error:
            raise InputError(f"The saved stream model cannot be used: {error}.") from error
        return model

    def _current(self) -> Learner:
        if not self._waiting:
            return self._learner
        if self._provisional is None:
            provisional = self._learner.copy()
            provisional.learn(self._waiting)
            self._provisional = provisional
        return self._provisional
