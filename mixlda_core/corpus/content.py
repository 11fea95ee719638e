"""The content words of one language: what is left after cleaning, before any frequency limit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.corpus.words.context_stops import stopped_in_context
from mixlda_core.corpus.words.phrases import JOINER, find_phrases, locate_phrases
from mixlda_core.corpus.words.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Content:
    """The n content tokens of one language, in reading order.

    Attributes:
        words: The distinct words, in no order; some may have no token.
        word: (n,) int32 index into `words`.
        spans: (n, 2) int32 start and end in the document's text.
        passage: (n,) int32 passage of each token.
        phrases: The pairs that were joined.
    """

    words: list[str]
    word: np.ndarray
    spans: np.ndarray
    passage: np.ndarray
    phrases: tuple[str, ...] = ()

    def spelled(self, usual: Mapping[str, str]) -> "Content":
        """Return the content with its words, and the parts of phrases, in their usual spellings."""
        if not usual:
            return self
        parts = (JOINER.join(usual.get(part, part) for part in word.split(JOINER)) for word in self.words)
        return replace(self, words=[usual.get(word, each) for word, each in zip(self.words, parts, strict=True)])


def content_words(
    tokens: Tokens,
    first_tokens: np.ndarray,
    cleaner: Cleaner,
    names: Collection[str],
    phrases: Sequence[str] | None,
    min_count: int,
    strays: Mapping[int, str],
) -> Content:
    """Drop what is no content word and join `phrases`, or with `None` the phrases that the text shows.

    `strays` has the language of each text that is in another one, and loses that one's stop words too.
    """
    verdicts = map(cleaner.judge, tokens.words, tokens.nouns.tolist())
    numbers: dict[str, int] = {}
    spelling_word = np.full(len(tokens.words), -1, np.int32)
    for index, (word, reason) in enumerate(verdicts):
        if not reason and not (tokens.words[index] in names and tokens.capitalised[index]):
            spelling_word[index] = numbers.setdefault(word, len(numbers))

    kept = np.flatnonzero((spelling_word >= 0)[tokens.spelling] & ~stopped_in_context(tokens, cleaner, strays))
    passage_starts = np.searchsorted(kept, first_tokens)
    lengths = np.diff(passage_starts, append=len(kept))
    passage = np.repeat(np.arange(len(first_tokens), dtype=np.int32), lengths)
    content = Content(list(numbers), spelling_word[tokens.spelling[kept]], tokens.spans[kept], passage)
    if phrases is not None and not phrases:
        return content
    touches = (np.diff(kept) == 1) & (tokens.gaps[kept[1:]] == Gap.SPACE) & (np.diff(passage) == 0)
    if phrases is None:
        phrases = find_phrases(content.words, content.word, touches, min_count)
    return _join_phrases(content, touches, [phrase for phrase in phrases if phrase not in numbers], cleaner)


def _join_phrases(content: Content, touches: np.ndarray, phrases: list[str], cleaner: Cleaner) -> Content:
    starts, which = locate_phrases(content.words, content.word, touches, phrases)
    content.word[starts] = len(content.words) + which
    content.spans[starts, 1] = content.spans[starts + 1, 1]
    stays = np.ones(len(content.word), bool)
    stays[starts + 1] = False
    stays[starts] = np.array([phrase not in cleaner.stop_words for phrase in phrases], bool)[which]
    words = content.words + phrases
    return Content(words, content.word[stays], content.spans[stays], content.passage[stays], tuple(phrases))
