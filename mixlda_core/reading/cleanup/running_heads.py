"""Remove the lines that repeat at the top or foot of page after page."""

import re
from collections import Counter
from collections.abc import Sequence

from mixlda_core.reading.work import excerpt

_MOST_LINES = 3
_LONGEST_LINE = 200
_LEAST_PAGES = 3
_NUMBERS = re.compile(r"^[ivxlc]+\b|\b[ivxlc]+$|[\d\W]+")


def without_running_heads(pages: Sequence[str]) -> tuple[list[str], str]:
    """Return the pages without their heads, feet and numbers, and a quotation of the commonest.

    A head stands at the same edge of three pages, one of them near by: left and right pages may differ, and
    so may chapters. No page loses its last line.
    """
    lines = [page.split("\n") for page in pages]
    least = max(2, min(_LEAST_PAGES, (sum(map(bool, pages)) + 1) // 2))
    removed: Counter[str] = Counter()
    for edge in (0, -1) * _MOST_LINES:
        keys = [_key(page[edge]) if len(page) > 1 else None for page in lines]
        counts = Counter(keys)
        for number, (page, key) in enumerate(zip(lines, keys, strict=True)):
            if key is not None and counts[key] >= least and keys[max(number - 2, 0) : number + 3].count(key) > 1:
                line = page.pop(edge)
                # A line with words is quoted before any bare page number.
                removed[line] += (1 + len(pages)) if key else 1
                while len(page) > 1 and not page[edge].strip():
                    page.pop(edge)
    commonest = max(removed, key=removed.__getitem__, default="")
    return ["\n".join(page) for page in lines], excerpt(commonest)


def _key(line: str) -> str | None:
    """Return a line without its page number."""
    return _NUMBERS.sub("", line.strip().lower()) if len(line) <= _LONGEST_LINE else None
