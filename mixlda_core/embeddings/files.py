"""Stream a word2vec, GloVe, fastText or MUSE file, keeping only the words that are wanted."""

import codecs
import gzip
import itertools
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import numpy as np

from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

MAX_DIMENSIONS = 8192
MAX_ROWS = 20_000_000
MAX_UNPACKED_RATIO = 200
_LONGEST_LINE = 32 * MAX_DIMENSIONS
_LONGEST_WORD = 4096
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_EXPECTED = "Give a word2vec, GloVe, fastText (.vec) or MUSE file: each line is a word and then its numbers."


@dataclass(frozen=True)
class VectorFile:
    """The wanted words' vectors, and how many rows the file has and how many could not be read."""

    vectors: dict[str, np.ndarray]
    dimensions: int
    rows: int
    bad_rows: int


def _unpacked(raw: IO[bytes], name: str) -> IO[bytes]:
    signature = raw.read(4)
    raw.seek(0)
    if signature == _FASTTEXT_MODEL:
        raise InputError(f"{name} is a fastText model. Give the .vec file that is published beside it.")
    if signature.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(raw))
    if signature == b"PK\x03\x04":
        archive = zipfile.ZipFile(raw)
        members = [n for n in archive.namelist() if not n.endswith("/") and not Path(n).name.startswith(".")]
        if len(members) != 1:
            raise InputError(f"{name} holds {len(members)} files. Unzip it and give the one with the vectors.")
        return archive.open(members[0])
    if signature.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{name} is saved as UTF-16. Vector files are UTF-8: save it in that encoding.")
    return raw


def _parse_floats(text: bytes) -> np.ndarray | None:
    try:
        return np.array(text.split(), np.float32)
    except ValueError:
        return None


def _word_and_values(line: bytes) -> tuple[bytes, bytes]:
    word, *rest = line.split(None, 1) or [b""]
    return word, b"".join(rest)


def _binary_rows(start: bytes, stream: IO[bytes], dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    """Yield word2vec's binary rows: a word, a space, and float32 values. A cut-off tail is one last, bad row."""
    size = 4 * dimensions
    buffer = start
    place = 0
    while True:
        if len(buffer) - place <= _LONGEST_WORD + size:
            buffer = buffer[place:] + stream.read(1 << 20)
            place = 0
        space = buffer.find(b" ", place, place + _LONGEST_WORD)
        if space < 0 or space + 1 + size > len(buffer):
            if buffer[place:].strip():
                yield b"", b""
            return
        yield buffer[place:space].strip(), buffer[space + 1 : space + 1 + size]
        place = space + 1 + size


def _open_rows(stream: IO[bytes], name: str) -> tuple[Iterator[tuple[bytes, bytes]], int, bool]:
    """Return the rows as (word, values), their length, and whether the values are binary."""
    lines = iter(lambda: stream.readline(_LONGEST_LINE), b"")
    opening = enumerate((line.removeprefix(codecs.BOM_UTF8) for line in itertools.islice(lines, 100)), 1)
    filled = ((number, line) for number, line in opening if line.strip())
    number, line = next(filled, (1, b""))
    if not (fields := line.split()):
        raise InputError(f"{name} is empty. {_EXPECTED}")
    is_header = len(fields) == 2 and all(field.isdigit() and len(field) < 12 for field in fields)
    declared = int(fields[1]) if is_header else 0
    if declared:
        number, line = next(filled, (number + 1, b""))
    values = _parse_floats(_word_and_values(line)[1])
    dimensions = declared or (0 if values is None else len(values))
    if dimensions > MAX_DIMENSIONS:
        raise InputError(f"{name} has {dimensions:,} dimensions; the limit is {MAX_DIMENSIONS:,}.")
    if values is not None and len(values) == dimensions > 1:
        return (_word_and_values(row) for row in itertools.chain([line], lines) if row.strip()), dimensions, False
    # A binary row may hold a line break anywhere, so it is known only by not being a row of text.
    if declared > 1 and b" " in line and (values is None or len(values) < 2):
        return _binary_rows(line, stream, declared), declared, True
    wanted = f"{declared} numbers" if declared else "its numbers"
    raise InputError(f"Line {number} of {name} is not a word followed by {wanted}. {_EXPECTED}")


def read_vector_file(path: Path, wanted: Collection[str], progress: Progress = silent) -> VectorFile:
    """Read the vectors of the `wanted` words. A word in other letter case stands in until the exact one comes."""
    try:
        with path.open("rb") as raw:
            return _read(raw, path.name, path.stat().st_size, wanted, progress)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, locked or cut short"
        raise InputError(f"The vector file {path.name} cannot be read: {cause}.") from error


def _read(raw: IO[bytes], name: str, size: int, wanted: Collection[str], progress: Progress) -> VectorFile:
    stream = _unpacked(raw, name)
    rows, dimensions, binary = _open_rows(stream, name)
    vectors: dict[str, np.ndarray] = {}
    exact: set[str] = set()
    count = bad = 0
    for count, (spelling, values) in enumerate(rows, 1):
        if count % 2000 == 0:
            progress(raw.tell() / size, f"Reading vectors: {count:,} words")
            if count > MAX_ROWS or stream.tell() > MAX_UNPACKED_RATIO * size:
                raise InputError(
                    f"{name} is past the limit of {MAX_ROWS:,} rows, or of {MAX_UNPACKED_RATIO} times its packed size."
                )
        word = unicodedata.normalize("NFC", spelling.decode("utf-8", "replace"))
        key = word if word in wanted else word.lower()
        if "\ufffd" in word or not values:
            bad += 1
        elif key in wanted and key not in exact and (key == word or key not in vectors):
            vector = np.frombuffer(values, "<f4") if binary else _parse_floats(values)
            if vector is None or len(vector) != dimensions or not (np.abs(vector) < 1e15).all():
                bad += 1
                continue
            vectors[key] = vector
            if key == word:
                exact.add(key)
    if bad * 2 > count:
        raise InputError(f"{bad:,} of the {count:,} rows of {name} cannot be read. {_EXPECTED}")
    return VectorFile(vectors, dimensions, count, bad)
