"""The order in which a corpus's passages are played, and the batches that they fall into."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.reading.metadata.iso_dates import date_parts
from mixlda_core.stream.packing import offsets_of
from mixlda_core.stream.settings import StreamSettings


def play_order(corpus: Corpus, order: str) -> np.ndarray:
    """Return the passages that have tokens, in "file" or "date" order. Undated ones come last; ties stay put."""
    passages = np.flatnonzero(corpus.passage_lengths)
    if order == "file":
        return passages
    dates = sorted({document.date for document in corpus.documents}, key=lambda date: (not date, date_parts(date)))
    rank_of = {date: rank for rank, date in enumerate(dates)}
    ranks = np.array([rank_of[document.date] for document in corpus.documents])
    return passages[np.argsort(ranks[corpus.passage_document[passages]], kind="stable")]


def with_cleaned_dictionary(corpus: Corpus, settings: StreamSettings) -> StreamSettings:
    """Return the settings with their dictionary cleaned as the corpus's words were, in any letter case."""
    if not settings.dictionary:
        return settings
    cleaner = Cleaner(corpus.languages[0], corpus.options)
    words = [cleaner.judge(cleaner.spell(word))[0] or word for word in settings.dictionary]
    return replace(settings, dictionary=tuple(words))


@dataclass(frozen=True, eq=False)
class Schedule:
    """The `passages` of a corpus in playing order. Batches count from 1, and only the last may be short."""

    corpus: Corpus
    passages: np.ndarray
    batch_size: int

    @property
    def batch_count(self) -> int:
        """The number of batches, a short last one included."""
        return -(-len(self.passages) // self.batch_size)

    @cached_property
    def offsets(self) -> np.ndarray:
        """The i-th passage played holds `tokens[offsets[i]:offsets[i + 1]]`."""
        return offsets_of(self.corpus.passage_lengths[self.passages])

    @cached_property
    def tokens(self) -> np.ndarray:
        """(N,) the corpus's `token_word` in playing order."""
        shifts = self.corpus.passage_offsets[self.passages] - self.offsets[:-1]
        return self.corpus.token_word[np.arange(self.offsets[-1]) + np.repeat(shifts, np.diff(self.offsets))]

    @cached_property
    def dates(self) -> list[str]:
        """The date of each passage played, or ""."""
        documents = self.corpus.documents
        return [documents[document].date for document in self.corpus.passage_document[self.passages].tolist()]

    @cached_property
    def _spellings(self) -> np.ndarray:
        return np.array(self.corpus.vocabulary, object)

    def played(self, batch: int) -> int:
        """Count the passages played by the end of a batch."""
        return min(batch * self.batch_size, len(self.passages))

    def date(self, batch: int) -> str:
        """Return the date of a batch's last dated passage, or ""."""
        return next(filter(None, reversed(self.dates[self.played(batch - 1) : self.played(batch)])), "")

    def batch_tokens(self, batch: int) -> np.ndarray:
        """Return the tokens of a batch, as indices into the corpus's vocabulary."""
        return self.tokens[self.offsets[self.played(batch - 1)] : self.offsets[self.played(batch)]]

    def documents(self, batch: int) -> list[list[str]]:
        """Return a batch's passages as lists of words."""
        offsets = self.offsets[self.played(batch - 1) : self.played(batch) + 1]
        words = self._spellings[self.batch_tokens(batch)].tolist()
        return [words[start:end] for start, end in pairwise((offsets - offsets[0]).tolist())]
