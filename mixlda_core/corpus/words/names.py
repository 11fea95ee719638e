"""The names of characters and places, which would otherwise give each novel a topic of its own."""

from typing import TYPE_CHECKING

import numpy as np

from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.german import DETERMINERS, is_common_noun
from mixlda_core.corpus.words.tokens import Tokens

if TYPE_CHECKING:
    from scipy import sparse  # slow to import, so it is imported where it is used

BOOK_WORDS = 20_000

_LEAST_USES = 3
_LEAST_CAPITALISED_SHARE = 0.8
#: A name is confined if one work in `_FEW_WORKS` holds `_CONFINED_SHARE` of its uses.
_FEW_WORKS = 6
_CONFINED_SHARE = 0.65
#: German capitalises every noun. Its names seldom follow a determiner, and crowd into single works.
_MOST_DETERMINED_SHARE = 0.2
_LEAST_GERMAN_USES = 8
_GERMAN_CONCENTRATION = 20


def is_book_length(tokens: Tokens, work: np.ndarray) -> bool:
    """Return whether the typical work is as long as a short novel. `work` (D,) numbers each text's work."""
    lengths = np.bincount(work, np.diff(tokens.offsets))
    return bool(lengths.any() and np.median(lengths[lengths > 0]) >= BOOK_WORDS)


def find_names(tokens: Tokens, work: np.ndarray) -> dict[str, int]:
    """Find the words that are capitalised in mid-sentence and confined to few works: their uses, commonest first.

    Capitals are weighed work by work, so that one novel's Rose is found among the roses of the others.
    """
    from scipy import sparse

    numbers: dict[str, int] = {}
    spelling_word = np.array([numbers.setdefault(word, len(numbers)) for word in tokens.words], np.int32)
    words = list(numbers)
    works = int(work.max(initial=0)) + 1
    titled = tokens.capitalised & np.array([not written.isupper() for written in tokens.spellings], bool)
    mid_sentence = tokens.gaps == Gap.SPACE

    def uses_by_work(chosen: np.ndarray) -> sparse.csr_array:
        at = np.flatnonzero(chosen)
        cells = (spelling_word[tokens.spelling[at]], work[tokens.document[at]])
        return sparse.csr_array((np.ones(len(at), np.float32), cells), shape=(len(words), works))

    is_capital = tokens.nouns[tokens.spelling] if tokens.language == "de" else mid_sentence & titled[tokens.spelling]
    capitals = uses_by_work(is_capital)
    totals = capitals.sum(axis=1)
    likely = totals >= _LEAST_USES
    if tokens.language == "de":
        determined = uses_by_work(is_capital & _after_determiner(tokens)).sum(axis=1)
        likely &= determined <= _MOST_DETERMINED_SHARE * totals
        likely &= _is_concentrated(capitals, np.bincount(work, np.diff(tokens.offsets)))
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
    if tokens.language == "de":
        names = {name: count for name, count in names.items() if not is_common_noun(name)}
    return dict(sorted(names.items(), key=lambda item: (-item[1], item[0])))


def _after_determiner(tokens: Tokens) -> np.ndarray:
    """Return (n,) whether a token follows a determiner or a number, at once or after an adjective."""
    determines = np.array([word in DETERMINERS or word[:1].isdigit() for word in tokens.words], bool)
    declined = np.array([word.endswith(("e", "en", "er", "es", "em")) for word in tokens.words], bool)
    touches = tokens.gaps == Gap.SPACE
    after = np.roll(determines[tokens.spelling], 1) & touches
    is_adjective = after & (declined & ~tokens.capitalised)[tokens.spelling]
    return after | (np.roll(is_adjective, 1) & touches)


def _is_concentrated(uses: "sparse.csr_array", lengths: np.ndarray) -> np.ndarray:
    """Return whether each word is frequent in one work, and far rarer in the others."""
    most = uses.max(axis=1).toarray().ravel()
    main_work_length = lengths[uses.argmax(axis=1)]
    elsewhere = (uses.sum(axis=1) - most) / np.maximum(lengths.sum() - main_work_length, 1)
    return (most >= _LEAST_GERMAN_USES) & (most >= _GERMAN_CONCENTRATION * elsewhere * main_work_length)
