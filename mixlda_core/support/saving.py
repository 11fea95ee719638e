"""Saving one file, whole or not at all."""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mixlda_core.support.errors import InputError

_PARTIAL = re.compile(r"\..+\.[0-9a-f]{8}\.partial")
_ABANDONED_SECONDS = 3600


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` once it is whole and on the disk. Until then `path` is untouched."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path.name} could not be saved: {error.strerror or error}.") from error


def sweep_partials(folder: Path) -> None:
    """Remove what a killed `replacing` left behind. A recent file may still be another command's, so it stays."""
    for path in folder.glob(".*.partial"):
        with suppress(OSError):
            if _PARTIAL.fullmatch(path.name) and time.time() - path.stat().st_mtime >= _ABANDONED_SECONDS:
                path.unlink()
