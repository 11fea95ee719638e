"""A folder of saved projects."""

import os
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from mixlda_core.errors import InputError
from mixlda_core.result import Result, TopicNote
from mixlda_core.runs import project
from mixlda_core.runs.project import PARTIAL_SUFFIX, SUFFIX, Cover

_ABANDONED_SECONDS = 3600


def data_folder() -> Path:
    """Where the user's projects are kept: $MIXLDA_DATA, or else the system's place for a program's data."""
    return Path(os.environ.get("MIXLDA_DATA") or user_data_path("MixLDA", appauthor=False))


@dataclass(frozen=True)
class Listing:
    """One saved project. A damaged one is listed too, with the `problem` and an empty cover."""

    key: str
    cover: Cover
    saved: datetime
    size: int
    problem: str = ""


class ProjectStore:
    """Projects are known by random keys, so that no name of the user's becomes a file name.

    A change reads the saved cover afresh, so two windows on one project keep each other's labels.
    """

    def __init__(self, folder: Path, most_bytes: float = float("inf")) -> None:
        self.folder, self._most_bytes = folder, most_bytes
        self._lock = threading.RLock()

    def path(self, key: str) -> Path:
        return self.folder / f"{key}{SUFFIX}"

    def listings(self) -> list[Listing]:
        """The newest first."""
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            with self._lock, suppress(OSError):
                status, problem = path.stat(), ""
                try:
                    cover = project.read_cover(path)
                except InputError as error:
                    cover, problem = Cover(path.name, "", "", ()), str(error)
                found.append(
                    Listing(path.stem, cover, datetime.fromtimestamp(status.st_mtime), status.st_size, problem)
                )
        return sorted(found, key=lambda listing: listing.saved, reverse=True)

    def add(self, result: Result, name: str = "") -> str:
        """Save a new project, and return its key."""
        if sum(path.stat().st_size for path in self.folder.glob(f"*{SUFFIX}")) > self._most_bytes:
            raise InputError(f"Your projects fill the limit of {self._most_bytes / 1e6:,.0f} MB. Delete some.")
        self._sweep()
        key = f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}"
        project.save_project(result, self.path(key), name)
        return key

    def open(self, key: str) -> tuple[Cover, Result]:
        with self._lock:
            return project.read_project(self.path(key), "The project")

    def rename(self, key: str, name: str) -> None:
        self._change(key, lambda cover: replace(cover, name=name))

    def annotate(self, key: str, topic: int, **changes: Any) -> tuple[TopicNote, ...]:
        """Change fields of one topic's note, and return all the notes as they are now saved."""
        return self._change(key, lambda cover: replace(cover, notes=changed(cover.notes, topic, **changes))).notes

    def delete(self, key: str) -> None:
        try:
            with self._lock:
                self.path(key).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"The project could not be deleted: {error.strerror}.") from error

    def _change(self, key: str, change: Callable[[Cover], Cover]) -> Cover:
        with self._lock:
            cover = change(project.read_cover(self.path(key)))
            project.rewrite_cover(self.path(key), cover)
            return cover

    def _sweep(self) -> None:
        """Remove what a killed save left behind."""
        for path in self.folder.glob(f".*{PARTIAL_SUFFIX}"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()


def changed(notes: tuple[TopicNote, ...], topic: int, **changes: Any) -> tuple[TopicNote, ...]:
    return tuple(replace(note, **changes) if place == topic else note for place, note in enumerate(notes))
