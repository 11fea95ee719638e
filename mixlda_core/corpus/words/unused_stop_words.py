"""Find the user's extra stop words that no text has, such as misspelt ones, so that none is said to be stopped."""

import re
from collections.abc import Sequence

from mixlda_core.corpus.words.cleaning import Cleaner
from mixlda_core.corpus.words.tokens import Tokens
from mixlda_core.corpus.words.wildcards import has_wildcard, wildcard_matches


def _forms(tokens: Tokens, cleaner: Cleaner) -> set[str]:
    """Return every form in which a stop word could meet the texts: as written, as replaced, and as a lemma."""
    return {*tokens.words, *tokens.lemmas.values(), *map(cleaner.spell, cleaner.options.replacements.values())}


def _is_used(typed: str, forms: set[str], cleaner: Cleaner) -> bool:
    word = cleaner.spell(typed)
    if has_wildcard(word):
        return bool(wildcard_matches(word, list(forms)))
    parts = re.split(r"[\s_'-]+", word.removesuffix("~"))
    return word in forms or all(part in forms for part in parts if len(part) > 1)


def unused_stop_words(sides: Sequence[tuple[Tokens, Cleaner]]) -> tuple[str, ...]:
    """List the extra stop words that occur in no language. Each cleaner must have judged its tokens."""
    unused = sides[0][1].options.extra_stop_words
    for tokens, cleaner in sides:
        if unused:
            forms = _forms(tokens, cleaner)
            unused = tuple(word for word in unused if not _is_used(word, forms, cleaner))
    return unused
