"""Every word of a collection, before any is dropped. Found once and kept while the collection lives."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.words.acronyms import shouted_acronyms
from mixlda_core.corpus.words.boundaries import Gap, find_words
from mixlda_core.corpus.words.german import find_nouns
from mixlda_core.corpus.words.repair import repair_words
from mixlda_core.corpus.words.spelling import VARIANTS, normalise, plain_spelling
from mixlda_core.corpus.words.workers import map_in_order
from mixlda_core.reading.records import Collection
from mixlda_core.support import limits
from mixlda_core.support.progress import Progress, silent

#: Characters handled at once, which bounds the working memory.
BATCH_CHARACTERS = 2_000_000
#: Below this, starting worker processes takes longer than it saves.
PARALLEL_CHARACTERS = 30_000_000

#: Ends the spelling of a noun while the words are being numbered.
_NOUN = " "
_WORD_END = re.compile(r"\s(?<=\w\s)")
#: A full stop after these ends no sentence.
_TITLES = {"mr", "mrs", "ms", "messrs", "dr", "st", "rev", "prof", "capt", "col", "mme", "mlle", "hr", "sr"}


@dataclass(frozen=True, eq=False)
class Tokens:
    """The n running words, in S distinct spellings, of D texts in one language.

    Attributes:
        language: The language's code.
        spellings: S spellings as written, with soft hyphens where a line break was repaired.
        words: The normalised form of each spelling.
        capitalised: (S,) whether each spelling starts with a capital.
        nouns: (S,) whether it is a German noun or name. Such a spelling is listed apart from its other uses.
        spelling: (n,) int32 index into `spellings`.
        spans: (n, 2) int32 start and end in the token's text.
        gaps: (n,) uint8 `Gap` before each token.
        offsets: (D + 1,) text d holds tokens `offsets[d]:offsets[d + 1]`.
    """

    language: str
    spellings: list[str]
    words: list[str]
    capitalised: np.ndarray
    nouns: np.ndarray
    spelling: np.ndarray
    spans: np.ndarray
    gaps: np.ndarray
    offsets: np.ndarray

    @cached_property
    def document(self) -> np.ndarray:
        """(n,) the text of each token."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def lemmas(self) -> dict[str, str]:
        """The dictionary forms looked up so far; filled by whoever needs them."""
        return {}

    @cached_property
    def usual_spellings(self) -> dict[str, str]:
        """The commonest spelling of each word, in a language with `VARIANTS`."""
        if self.language not in VARIANTS or self.words is self.spellings:
            return {}
        uses: Counter[tuple[str, str]] = Counter()
        counts = np.bincount(self.spelling, minlength=len(self.words)).tolist()
        for word, written, number in zip(self.words, self.spellings, counts, strict=True):
            uses[word, plain_spelling(written, self.language)] += number
        return dict(sorted(uses, key=lambda pair: (uses[pair], pair)))


_TOKEN_CACHE: WeakKeyDictionary[Collection, tuple[object, tuple[Tokens, ...]]] = WeakKeyDictionary()


def collection_tokens(
    collection: Collection, languages: Sequence[str], options: CorpusOptions, progress: Progress = silent
) -> tuple[Tokens, ...]:
    """Return the tokens of each language, from a cache unless a choice that moves word boundaries has changed."""
    choices = (tuple(languages), options.repair, options.pretokenized)
    cached = _TOKEN_CACHE.get(collection)
    if cached and cached[0] == choices:
        return cached[1]
    found: list[Tokens] = []

    def report(share: float, phrase: str) -> None:
        progress((len(found) + share) / len(languages), phrase)

    for side, language in enumerate(languages):
        texts = [document.texts[side] for document in collection.documents]
        found.append(tokenize(texts, language, options, report))
    _TOKEN_CACHE[collection] = (choices, tuple(found))
    return tuple(found)


def tokenize(texts: Sequence[str], language: str, options: CorpusOptions, progress: Progress = silent) -> Tokens:
    """Find the words of each text. No text's words depend on another's."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    parts = [(np.empty(0, np.int32), np.empty((0, 2), np.int32), np.empty(0, np.uint8))]
    lengths = np.zeros(len(texts), np.int64)
    done = 0
    total = sum(map(len, texts)) + 1
    repairs = options.repair and not options.pretokenized
    batches = _batches(repair_words(text, language) if repairs else text for text in texts)
    work = partial(_batch_words, language=language, pretokenized=options.pretokenized)
    progress(0, "Finding the words")
    with closing(map_in_order(work, batches, large=total > PARALLEL_CHARACTERS)) as results:
        for found in results:
            np.add.at(lengths, found.owners, found.word_counts)
            limits.check_count(int(lengths.sum()), limits.current().words, "words")
            renumbered = np.fromiter(map(numbers.__getitem__, found.spellings), np.int32)
            parts.append((renumbered[found.spelling], found.spans, found.gaps))
            done += found.characters
            progress(done / total, "Finding the words")

    spelling, spans, gaps = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    parts.clear()
    spellings = [written.removesuffix(_NOUN) for written in numbers]
    nouns = np.array([written.endswith(_NOUN) for written in numbers], bool)
    words = spellings
    if not options.pretokenized:
        words = [normalise(written, language, options.repair) for written in spellings]
    capitalised = np.array([written[0].isupper() for written in spellings], bool)
    offsets = np.append(0, np.cumsum(lengths))
    tokens = Tokens(language, spellings, words, capitalised, nouns, spelling, spans, gaps, offsets)
    _discount_abbreviations(tokens)
    gaps[offsets[:-1][lengths > 0]] = Gap.PARAGRAPH
    return tokens


class _BatchWords(NamedTuple):
    """The words of one batch, with a numbering of its own, and how many each of its stretches holds."""

    spellings: list[str]
    spelling: np.ndarray
    spans: np.ndarray
    gaps: np.ndarray
    owners: list[int]
    word_counts: np.ndarray
    characters: int


def _batch_words(batch: list[tuple[int, int, str]], language: str, pretokenized: bool) -> _BatchWords:
    owners, origins, stretches = zip(*batch, strict=True)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    text = " ".join(stretches)
    spelling, spans, gaps = find_words(text, language, pretokenized, numbers)
    starts = np.cumsum([0, *(len(stretch) + 1 for stretch in stretches)])
    word_counts = np.diff(np.searchsorted(spans[:, 0], starts))
    first_words = (np.cumsum(word_counts) - word_counts)[word_counts > 0]
    if not pretokenized:
        written = list(numbers)
        starts_sentence = gaps >= Gap.SENTENCE
        starts_sentence[first_words] = True
        for token in shouted_acronyms(language, written, spelling, starts_sentence).tolist():
            spelling[token] = numbers[written[spelling[token]].lower()]
    if language == "de" and not pretokenized:
        written = list(numbers)
        is_noun = find_nouns(text, written, spelling, spans)
        is_noun[first_words] = False
        nouns, uses = np.unique(spelling[is_noun], return_inverse=True)
        spelling[is_noun] = np.array([numbers[written[noun] + _NOUN] for noun in nouns.tolist()], np.int32)[uses]
    spans += np.repeat(np.array(origins) - starts[:-1], word_counts).astype(np.int32)[:, None]
    characters = sum(map(len, stretches))
    return _BatchWords(list(numbers), spelling, spans, gaps, list(owners), word_counts, characters)


def _batches(texts: Iterator[str]) -> Iterator[list[tuple[int, int, str]]]:
    """Yield stretches of text, each with its text's number and its start there. Long texts are cut after a word."""
    batch: list[tuple[int, int, str]] = []
    size = 0
    for owner, text in enumerate(texts):
        start = 0
        while start < len(text):
            cut = _WORD_END.search(text, start + BATCH_CHARACTERS)
            end = cut.start() if cut else len(text)
            batch.append((owner, start, text[start:end]))
            size += end - start
            start = end
            if size >= BATCH_CHARACTERS:
                yield batch
                batch = []
                size = 0
    if batch:
        yield batch


def _discount_abbreviations(tokens: Tokens) -> None:
    """Take back the sentence ends after "Mr." and initials."""
    ends = np.flatnonzero((tokens.gaps == Gap.SENTENCE) | (tokens.gaps == Gap.LINE))
    is_title = np.array([word in _TITLES or len(word) == 1 for word in tokens.words], bool)
    is_abbreviation = (is_title & tokens.capitalised)[tokens.spelling[ends - 1]]
    tokens.gaps[ends[is_abbreviation]] = Gap.SPACE
