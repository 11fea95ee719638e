"""Thin a work's own words: its names, places and tics, which would otherwise become topics.

The idea is Thompson and Mimno's ("Authorless Topic Models", 2018). A corpus keeps every token; a model passes over
those that are thinned. docs/methods.md has the rule.
"""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mixlda_core.corpus.explain import find_words
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.units import Units, document_units

#: Thinning is automatic from so many works, of so many passages on average.
FEWEST_WORKS = 8
FEWEST_PASSAGES = 4
#: A word's ordinary rate is its rate outside so many works that use it most densely.
_DENSEST = 2
#: A work keeps this multiple of the ordinary rate,
_MULTIPLE = 3
#: or the rate that so many works reach, since a word that they all dwell on is a shared subject,
_SHARING = 8
#: and never fewer tokens than this.
_ALWAYS_KEPT = 2
_works: WeakKeyDictionary[Corpus, Units] = WeakKeyDictionary()


class Excess(NamedTuple):
    """The words that are thinned, by pair of work and word: the word's tokens there, and how many are kept."""

    work: np.ndarray
    word: np.ndarray
    tokens: np.ndarray
    kept: np.ndarray


def corpus_works(corpus: Corpus) -> Units:
    """Group a corpus's documents into works, by the unit in its options. The grouping is cached."""
    if corpus not in _works:
        _works[corpus] = document_units(corpus.documents, corpus.options.unit)
    return _works[corpus]


def token_works(corpus: Corpus, works: Units) -> np.ndarray:
    """Return the work of each token: (N,)."""
    return np.repeat(works.of_document, np.diff(corpus.document_offsets))


def why_not_thinned(corpus: Corpus, automatic: bool = True) -> str:
    """Say why a corpus is not thinned, or return "" if it is.

    `automatic` says whether the preset thins where the user has not chosen.
    """
    chosen = corpus.options.thin_own_words
    if chosen is False:
        return "it is switched off"
    if chosen is None and not automatic:
        return "this preset does not thin"
    if chosen is None and corpus.options.pretokenized:
        return "pretokenized text is taken as it is"
    filled = corpus.passage_document[corpus.passage_lengths > 0]
    works = len(np.unique(corpus_works(corpus).of_document[filled]))
    fewest = _fewest_works(corpus)
    if works < fewest:
        return f"it takes {fewest} works or more"
    if chosen is None and len(filled) < FEWEST_PASSAGES * works:
        return f"the works have fewer than {FEWEST_PASSAGES} passages on average"
    return ""


def _fewest_works(corpus: Corpus) -> int:
    return _DENSEST + 1 if corpus.options.thin_own_words else FEWEST_WORKS


def _language_sizes(corpus: Corpus, token_work: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count, for each word, the tokens and the works that it could be in: in a mixed corpus, those of its language."""
    word_side = corpus.word_language if corpus.is_mixed else np.zeros_like(corpus.word_language)
    token_side = word_side[corpus.token_word]
    by_side = [np.bincount(token_work[token_side == side]) for side in range(word_side.max(initial=0) + 1)]
    tokens = np.array([by_work.sum() for by_work in by_side])
    works = np.array([np.count_nonzero(by_work) for by_work in by_side])
    return tokens[word_side], works[word_side]


def own_words(corpus: Corpus, spared: Iterable[int] = ()) -> Excess:
    """Find the words that a work uses far more than the others, ordered by word and then work.

    The `spared` words are never among them, and nor are the user's kept words.
    """
    works = corpus_works(corpus)
    size = len(corpus.vocabulary)
    of_token = token_works(corpus, works)
    count = len(works.names)
    cells, tokens = np.unique(corpus.token_word.astype(np.int64) * count + of_token, return_counts=True)
    word, work = np.divmod(cells, count)
    lengths = np.bincount(of_token, minlength=count)[work]
    rates = tokens / lengths
    rank = np.empty(len(cells), np.intp)
    rank[np.lexsort((-rates, word))] = np.arange(len(cells)) - np.searchsorted(word, word)

    def total(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(word[chosen], values[chosen], size)

    language_tokens, language_works = _language_sizes(corpus, of_token)
    elsewhere = np.maximum(language_tokens - total(lengths, rank < _DENSEST), 1)
    above_ordinary_rate = _MULTIPLE * total(tokens, rank >= _DENSEST) / elsewhere
    shared_rate = total(rates, rank == _SHARING - 1)
    allowed = np.maximum(above_ordinary_rate, shared_rate)
    cap = allowed[word] * lengths
    kept = np.maximum(np.round(cap + np.sqrt(cap)), _ALWAYS_KEPT).astype(np.int64)
    spared = [*spared, *find_words(corpus, corpus.options.keep_words)]
    over = (tokens > kept) & ~np.isin(word, spared)
    if corpus.is_mixed:
        over &= language_works[word] >= _fewest_works(corpus)
    return Excess(work[over], word[over], tokens[over], kept[over])


def thinned_tokens(corpus: Corpus, automatic: bool, spared: Iterable[int] = ()) -> np.ndarray:
    """Mark the tokens, (N,), that a model passes over. Those kept lie evenly through the work, whatever the seed."""
    thinned = np.zeros(corpus.token_count, bool)
    if why_not_thinned(corpus, automatic):
        return thinned
    excess = own_words(corpus, spared)
    works = corpus_works(corpus)
    cells = corpus.token_word.astype(np.int64) * len(works.names) + token_works(corpus, works)
    tokens = np.flatnonzero(np.isin(cells, excess.word * len(works.names) + excess.work))
    tokens = tokens[np.argsort(cells[tokens], kind="stable")]
    # For each token: its place among its word's uses in its work, how many those are, and how many are kept.
    first = np.repeat(excess.tokens.cumsum() - excess.tokens, excess.tokens)
    place = np.arange(len(tokens)) - first
    uses = np.repeat(excess.tokens, excess.tokens)
    kept = np.repeat(excess.kept, excess.tokens)
    thinned[tokens] = (place * kept + uses // 2) % uses >= kept
    return thinned
