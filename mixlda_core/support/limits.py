"""How much can be loaded. Each limit is checked before the memory that it guards is taken."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from mixlda_core.support.errors import InputError

MEGABYTE = 1_000_000
#: No word is as long, and Unicode normalisation takes quadratic time on an endless run of accents.
LONGEST_RUN = 300

MAX_ARCHIVE_DEPTH = 3
#: Prose packs about threefold and markup about twentyfold. Small archives may pack as tightly as they like.
MAX_PACKING_RATIO = 200
SMALL_ARCHIVE_BYTES = 50 * MEGABYTE
#: Fixed by libxml2; stated here for messages.
MAX_MARKUP_DEPTH = 256
MAX_COLUMNS = 2_000
#: Word processors do not record pages reliably, so a file is also as long as its markup.
TAGS_IN_A_PAGE = 500


class Limits(NamedTuple):
    """The limits that depend on who is loading. The defaults are for one person on their own computer."""

    files: int = 200_000
    file_bytes: int = 500 * MEGABYTE
    total_bytes: int = 4_000 * MEGABYTE
    cells: int = 20_000_000
    documents: int = 1_000_000
    characters: int = 400_000_000
    words: int = 50_000_000
    passages: int = 1_000_000
    pages: int = 10_000


DEFAULT = Limits()
_current_limits = ContextVar("limits", default=DEFAULT)


def current() -> Limits:
    """Return the limits in force in this thread."""
    return _current_limits.get()


@contextmanager
def within(chosen: Limits) -> Iterator[None]:
    """Put the `chosen` limits in force in this thread, for the length of a `with` block."""
    token = _current_limits.set(chosen)
    try:
        yield
    finally:
        _current_limits.reset(token)


def check_count(count: int, limit: int, things: str, advice: str = "Load fewer at a time.") -> None:
    """Refuse more `things` than the limit allows."""
    if count > limit:
        raise InputError(f"There are more {things} than the limit of {limit:,}. {advice}")


def check_pages(pages: int, markup: bytes = b"") -> None:
    """Refuse one file of more pages than the limit allows."""
    check_count(max(pages, markup.count(b"<") // TAGS_IN_A_PAGE), current().pages, "pages", "Split the file.")


def check_size(size: int, limit: int) -> None:
    """Refuse more bytes than the limit allows."""
    if size > limit:
        raise InputError(
            f"Unpacked, this is larger than the limit of {limit // MEGABYTE:,} MB. Load it in smaller parts."
        )


def check_packing(packed: int, unpacked: int) -> None:
    """Refuse an archive that swells far more than any real text does."""
    if unpacked > max(SMALL_ARCHIVE_BYTES, packed * MAX_PACKING_RATIO):
        raise InputError(
            f"It unpacks to more than the limit of {MAX_PACKING_RATIO} times its size, as no real text does."
        )
