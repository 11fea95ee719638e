"""Count searches in each document, so that they can be charted and tested as topics are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.groups.measures import Measure, rate_measure
from mixlda_core.analysis.words.search import find_hits, full_text, near_words, not_counted, unknown_words
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError

MOST_LISTS = 100
_LONGEST_NAME = 80
#: A colon within quotation marks, or before a digit as in 3:16, belongs to the query.
_NAMED = re.compile(r'([^:："“„«]++)[:：](?!\d)(.+)')


class WordList(NamedTuple):
    """A search `query` whose hits are counted together, and its `name` in charts and tables."""

    name: str
    query: str


def parse_lists(typed: str | Iterable[str]) -> list[WordList]:
    """Read a query from each line. One may have a name before a colon, as in "Love: amour*, flamme"."""
    texts = list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Give each word or list of words as text, such as 'Love: love*, my heart'.")
    lines = (" ".join(line.split()) for text in texts for line in text.splitlines())
    lists = list(dict.fromkeys(_word_list(line) for line in lines if line))
    if not lists:
        raise InputError("Type a word, or a list of words with commas between them.")
    if len(lists) > MOST_LISTS:
        raise InputError(f"At most {MOST_LISTS} words or lists of words can be tested at once.")
    names = [each.name for each in lists]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two lists of words are called “{name}”. Give each a name of its own, before a colon.")
    return lists


def _word_list(line: str) -> WordList:
    named = _NAMED.fullmatch(line)
    name, query = (named[1].strip(), named[2].strip()) if named else (line, line)
    return WordList(name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…", query)


def counted_words(result: Result, sides: Iterable[int]) -> np.ndarray:
    """(D,) count the running words that rates are out of. Of translations, only those `sides` count."""
    corpus = result.corpus
    every = range(len(corpus.languages))
    counted = every if corpus.is_mixed else sorted(set(sides)) or every
    return np.sum([full_text(result, side).running_words for side in counted], axis=0)


def lists_measure(result: Result, lists: Sequence[WordList]) -> Measure:
    """Measure the hits of each list among each document's running words."""
    documents = len(result.corpus.documents)
    uses = np.zeros((documents, len(lists)))
    sides: set[int] = set()
    for place, each in enumerate(lists):
        hits = find_hits(result, each.query)
        uses[:, place] = np.bincount(hits.document, minlength=documents)
        sides.update(np.unique(hits.language).tolist())
    words = counted_words(result, sides)
    # A Chinese word may hold the character that is looked for twice.
    uses = np.minimum(uses, words[:, None])
    measure = rate_measure("word", [each.name for each in lists], uses, words)
    return replace(measure, queries=[each.query for each in lists])


def typed_measure(result: Result, typed: str | Iterable[str], skips_missing: bool = False) -> Measure:
    """Measure the lists of words that a user has typed, and note their words that are in no text.

    A list with no hit at all is refused, unless it `skips_missing` ones and another is left.
    """
    lists = parse_lists(typed)
    measure = lists_measure(result, lists)
    found = list(compress(lists, np.count_nonzero(measure.values, axis=0)))
    missing = [each for each in lists if each not in found]
    if missing and not (skips_missing and found):
        near = near_words(result, missing[0].query)
        advice = f" They have these words: {', '.join(near)}." if near else ""
        raise InputError(f"“{missing[0].name}” is not in these texts.{advice}")
    if missing:
        measure = lists_measure(result, found)
    unknown = [word for each in found for word in unknown_words(result, each.query)]
    return replace(measure, left_out=not_counted([*(each.query for each in missing), *unknown]))
