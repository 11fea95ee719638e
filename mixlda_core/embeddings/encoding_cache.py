"""Cache encodings on disk under a digest of their text, so that no text is encoded twice. The texts are not kept."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

#: The oldest encodings make way beyond this many, which take about 50 MB.
MOST_CACHED = 50_000
#: A classroom switches this off, so that nothing of its visitors' texts outlasts it.
is_writable = True


def cache_path() -> Path:
    """Return the cache's file: in $MIXLDA_DATA, or else in the system's place for a program's cache."""
    folder = os.environ.get("MIXLDA_DATA") or user_cache_path("MixLDA", appauthor=False)
    return Path(folder) / "encodings.sqlite"


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    cache_path().parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_path())) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS encodings (model, digest, vector, UNIQUE (model, digest))")
        yield database


def read_cached(model: str, digests: Iterable[int]) -> dict[int, np.ndarray]:
    """Return the float16 encodings that the cache has of these texts. A cache that cannot be read has none."""
    found = {}
    query = "SELECT vector FROM encodings WHERE model = ? AND digest = ?"
    with suppress(OSError, sqlite3.Error), _database() as database:
        for digest in digests:
            if row := database.execute(query, [model, digest]).fetchone():
                found[digest] = np.frombuffer(row[0], np.float16)
    return found


def write_cached(model: str, encodings: Mapping[int, np.ndarray]) -> None:
    """Add float16 encodings to the cache. If it cannot be written, they are only made again next time."""
    if not is_writable:
        return
    rows = [(model, digest, vector.tobytes()) for digest, vector in encodings.items()]
    with suppress(OSError, sqlite3.Error), _database() as database:
        database.executemany("INSERT OR REPLACE INTO encodings VALUES (?, ?, ?)", rows)
        database.execute("DELETE FROM encodings WHERE rowid <= (SELECT max(rowid) FROM encodings) - ?", [MOST_CACHED])


def empty_cache() -> None:
    """Delete every cached encoding. Each saved project has its own copy, and a classroom leaves the cache alone."""
    if is_writable:
        with suppress(OSError):
            cache_path().unlink()
