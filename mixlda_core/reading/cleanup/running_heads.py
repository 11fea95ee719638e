"""Find the lines that repeat at the top or foot of page after page."""

import re
from collections import Counter
from collections.abc import Sequence

from mixlda_core.reading.left_out import RUNNING_HEADS
from mixlda_core.reading.work import Work

_MOST_LINES = 3
_LONGEST_LINE = 200
_LEAST_PAGES = 3
_NUMBERS = re.compile(r"^[ivxlc]+\b|\b[ivxlc]+$|[\d\W]+")


def mark_running_heads(pages: Sequence[str]) -> list[Work]:
    """Return the pages with their heads, feet and numbers marked.

    A head stands at the same edge of three pages, one of them near by: left and right pages may differ, and
    so may chapters. No page loses its last line.
    """
    lines = [page.split("\n") for page in pages]
    least = max(2, min(_LEAST_PAGES, (sum(map(bool, pages)) + 1) // 2))
    # The characters that go from the top (0) and the foot (-1) of each page.
    cut = [[0, 0] for _ in pages]
    for edge in (0, -1) * _MOST_LINES:
        keys = [_key(page[edge]) if len(page) > 1 else None for page in lines]
        counts = Counter(keys)
        for number, (page, key) in enumerate(zip(lines, keys, strict=True)):
            if key is not None and counts[key] >= least and keys[max(number - 2, 0) : number + 3].count(key) > 1:
                cut[number][edge] += len(page.pop(edge)) + 1
                while len(page) > 1 and not page[edge].strip():
                    cut[number][edge] += len(page.pop(edge)) + 1
    return [
        Work(page).marked([(0, top), (len(page) - foot, len(page))], RUNNING_HEADS)
        for page, (top, foot) in zip(pages, cut, strict=True)
    ]


def _key(line: str) -> str | None:
    """Return a line without its page number."""
    return _NUMBERS.sub("", line.strip().lower()) if len(line) <= _LONGEST_LINE else None
