"""Tokens that are stopped for where they stand: in a hyphenated stop word, or in a document of another language."""

from collections.abc import Mapping

import numpy as np

from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.corpus.words.tokens import Tokens
from mixlda_core.corpus.words.wildcards import wildcard_matches


def stopped_in_context(tokens: Tokens, cleaner: Cleaner, strays: Mapping[int, str]) -> np.ndarray:
    """Mark such tokens, (n,). `strays` has the language of each text that is in another than the `cleaner`'s."""
    marked = np.zeros(len(tokens.spelling), bool)
    for parts in cleaner.hyphenated_stop_words:
        starts = _uses(tokens, parts)
        marked[starts[:, None] + np.arange(len(parts))] = True
    cleaners = {code: Cleaner(code, cleaner.options) for code in set(strays.values())}
    for text, code in strays.items():
        own = slice(*tokens.offsets[text : text + 2])
        spellings, uses = np.unique(tokens.spelling[own], return_inverse=True)
        is_stopped = [cleaners[code].stops(tokens.spellings[each]) for each in spellings.tolist()]
        marked[own] |= np.array(is_stopped, bool)[uses]
    return marked


def _uses(tokens: Tokens, parts: tuple[str, ...]) -> np.ndarray:
    """Find the first token of each place where these words follow one another in a sentence."""
    starts = np.arange(max(0, len(tokens.spelling) - len(parts) + 1))
    for step, part in enumerate(parts):
        words = set(wildcard_matches(part, tokens.words))
        is_part = np.array([word in words for word in tokens.words], bool)
        starts = starts[is_part[tokens.spelling[starts + step]]]
        if step:
            starts = starts[tokens.gaps[starts + step] < Gap.SENTENCE]
    return starts
