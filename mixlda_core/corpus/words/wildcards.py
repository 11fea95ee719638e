"""Match typed words that have a wildcard, such as bank*, for seed words, stop words and searches alike."""

import fnmatch
import re
from collections.abc import Iterable
from functools import lru_cache

#: Stands for any run of characters, or for none.
WILDCARD = "*"


def has_wildcard(typed: str) -> bool:
    """Say whether a typed word is a pattern. Stars alone are none, since they would match every word."""
    return WILDCARD in typed and bool(typed.strip(WILDCARD))


def wildcard_matches(pattern: str, words: Iterable[str]) -> list[str]:
    """Return the `words` that the whole `pattern` matches, in their order. Both must be normalised already."""
    return list(filter(_expression(pattern).match, words))


@lru_cache(maxsize=4096)
def _expression(pattern: str) -> re.Pattern[str]:
    # fnmatch would read ? and [ as wildcards too. Its expressions never backtrack exponentially.
    stars_only = re.sub(r"[?\[]", r"[\g<0>]", pattern)
    return re.compile(fnmatch.translate(stars_only))
