"""The names of characters and places, which would otherwise give each novel a topic of its own."""

import numpy as np
from scipy import sparse

from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.tokens import Tokens

BOOK_WORDS = 20_000

_LEAST_USES = 3
_LEAST_CAPITALISED_SHARE = 0.8
#: A name is confined if one work in `_FEW_WORKS` holds `_CONFINED_SHARE` of its uses.
_FEW_WORKS = 6
_CONFINED_SHARE = 0.65
#: German capitalises every noun, but its names seldom follow an article.
_GERMAN_ARTICLES = {
    *("der", "die", "das", "des", "dem", "den", "im", "am", "zum", "zur", "vom", "ins", "beim"),
    *(stem + ending for stem in ("ein", "sein", "ihr", "dies") for ending in ("", "e", "er", "es", "em", "en")),
}
_MOST_ARTICLE_SHARE = 0.1


def is_book_length(tokens: Tokens) -> bool:
    """Whether the typical text is as long as a short novel."""
    lengths = np.diff(tokens.offsets)
    return bool(lengths.any() and np.median(lengths[lengths > 0]) >= BOOK_WORDS)


def find_names(tokens: Tokens) -> dict[str, int]:
    """Words that are capitalised in mid-sentence and confined to few works, with their uses, commonest first.

    Capitals are weighed work by work, so that one novel's Rose is found among the roses of the others.
    """
    numbers: dict[str, int] = {}
    spelling_word = np.array([numbers.setdefault(word, len(numbers)) for word in tokens.words], np.int32)
    words, works = list(numbers), len(tokens.offsets) - 1
    titled = tokens.capitalised & np.array([not written.isupper() for written in tokens.spellings], bool)
    mid_sentence = tokens.gaps == Gap.SPACE

    def uses_by_work(chosen: np.ndarray) -> sparse.csr_array:
        at = np.flatnonzero(chosen)
        cells = (spelling_word[tokens.spelling[at]], tokens.document[at])
        return sparse.csr_array((np.ones(len(at), np.float32), cells), shape=(len(words), works))

    is_capital = mid_sentence & titled[tokens.spelling]
    capitals = uses_by_work(is_capital)
    totals = capitals.sum(axis=1)
    likely = totals >= _LEAST_USES
    if tokens.language == "de":
        is_article = np.array([word in _GERMAN_ARTICLES for word in tokens.words], bool)
        after_article = uses_by_work(is_capital & np.roll(is_article[tokens.spelling], 1)).sum(axis=1)
        likely &= after_article <= _MOST_ARTICLE_SHARE * totals
    lower = uses_by_work(mid_sentence & (likely[spelling_word] & ~tokens.capitalised)[tokens.spelling])
    as_name = capitals.multiply(capitals * (1 - _LEAST_CAPITALISED_SHARE) > lower * _LEAST_CAPITALISED_SHARE)
    as_name = as_name.tocsr()

    few = max(2, works // _FEW_WORKS)
    uses = np.bincount(spelling_word, np.bincount(tokens.spelling, minlength=len(titled)) * tokens.capitalised)
    names = {}
    for word in np.flatnonzero(likely).tolist():
        by_work = as_name.data[as_name.indptr[word] : as_name.indptr[word + 1]]
        if np.sort(by_work)[-few:].sum() >= _CONFINED_SHARE * totals[word]:
            names[words[word]] = int(uses[word])
    return dict(sorted(names.items(), key=lambda item: (-item[1], item[0])))
