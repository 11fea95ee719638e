"""Find the function words of a language that has no stop list, from the collection's own counts."""

import numpy as np

from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.tokens import Tokens

#: In fewer distinct words than this, the commonest are no likelier to be function words than the others.
_FEWEST_WORDS = 200
#: A function word is among the commonest: at most so many, and at most this share of the distinct words.
_MOST = 120
_LARGEST_SHARE = 0.04
_LEAST_USES = 5
_LEAST_RATE = 0.001
#: The text is cut into stretches of so many words. A function word is in nearly as many as chance would put it in,
#: whereas a subject's words come in bursts.
_STRETCH = 150
_EVENNESS = 0.85
_MOST_CAPITALISED = 0.3


def counted_function_words(tokens: Tokens) -> tuple[str, ...]:
    """List the words that are frequent, short, evenly spread and not capitalised as names are, commonest first."""
    numbers: dict[str, int] = {}
    word = np.array([numbers.setdefault(each, len(numbers)) for each in tokens.words], np.int64)[tokens.spelling]
    words = list(numbers)
    is_plain = np.array([bool(each) and not any(map(str.isdigit, each)) for each in words], bool)
    if is_plain.sum() < _FEWEST_WORDS:
        return ()
    uses = np.bincount(word, minlength=len(words))
    lengths = np.array(list(map(len, words)))

    stretch_count = -(-len(word) // _STRETCH)
    cells = np.unique(word * stretch_count + np.arange(len(word)) // _STRETCH)
    stretches = np.bincount(cells // stretch_count, minlength=len(words))
    by_chance = stretch_count * -np.expm1(-uses / stretch_count)
    capitals = np.bincount(word, tokens.capitalised[tokens.spelling] & (tokens.gaps == Gap.SPACE), len(words))

    is_likely = is_plain & (uses >= max(_LEAST_USES, _LEAST_RATE * len(word)))
    is_likely &= lengths < max(2, np.average(lengths, weights=uses))
    is_likely &= stretches >= _EVENNESS * by_chance
    is_likely &= capitals <= _MOST_CAPITALISED * uses
    commonest = np.argsort(-uses, kind="stable")[: min(_MOST, int(_LARGEST_SHARE * len(words)))]
    return tuple(words[place] for place in commonest[is_likely[commonest]].tolist())
