"""Keep a folder of saved projects."""

import os
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import IO

from filelock import FileLock
from platformdirs import user_data_path

from mixlda_core.embeddings.encoding_cache import empty_cache
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.result import Result
from mixlda_core.model.topics import Topics
from mixlda_core.projects import project
from mixlda_core.projects.history import extended
from mixlda_core.projects.manifest import Manifest, Step, corpus_key, within_limit
from mixlda_core.projects.project import SUFFIX
from mixlda_core.support.errors import InputError
from mixlda_core.support.saving import replacing, sweep_partials

_WAIT_SECONDS = 60


def data_folder() -> Path:
    """Return where the user's work is kept: $MIXLDA_DATA, or else the system's place for a program's data."""
    return Path(os.environ.get("MIXLDA_DATA") or user_data_path("MixLDA", appauthor=False))


@dataclass(frozen=True)
class Listing:
    """One saved project. A damaged one is listed too, with the `problem` and an empty manifest."""

    key: str
    manifest: Manifest
    saved: datetime
    size: int
    problem: str = ""


class ProjectStore:
    """A folder of projects. They are known by random keys, so that no name of the user's becomes a file name.

    A change reads the saved manifest afresh, under a lock that other processes respect, so that two windows or two
    servers on one project keep each other's labels.
    """

    def __init__(self, folder: Path, most_bytes: float = float("inf")) -> None:
        self.folder = folder
        self._most_bytes = most_bytes
        self._lock = threading.RLock()

    def path(self, key: str) -> Path:
        """Return the file of a project."""
        return self.folder / f"{key}{SUFFIX}"

    def listings(self) -> list[Listing]:
        """List the projects, the newest first."""
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            with self._lock, suppress(OSError):
                status = path.stat()
                problem = ""
                try:
                    manifest = project.read_manifest(path)
                except InputError as error:
                    empty = Step(1, 0, "", "", Topics(()))
                    manifest = Manifest(corpus_key="", steps=(empty,), annotations=Annotations(path.name))
                    problem = str(error)
                found.append(
                    Listing(path.stem, manifest, datetime.fromtimestamp(status.st_mtime), status.st_size, problem)
                )
        return sorted(found, key=lambda listing: listing.saved, reverse=True)

    def add(self, result: Result, name: str = "") -> str:
        """Save a new project, and return its key."""
        key = self._new_key()
        project.save_project(result, self.path(key), name)
        return key

    def add_file(self, file: IO[bytes]) -> str:
        """Keep a copy of a project that has been read, with all its steps."""
        key = self._new_key()
        file.seek(0)
        with replacing(self.path(key)) as copy:
            shutil.copyfileobj(file, copy)
        return key

    def add_step(self, key: str, result: Result, parent: int, change: str) -> Manifest:
        """Save a model as a project's latest and current step."""
        self._check_room()
        with self._locked():
            manifest = extended(project.read_manifest(self.path(key)), Step.of(result, parent=parent, change=change))
            manifest = replace(manifest, corpus_key=corpus_key(result.corpus))
            return project.rewrite_project(self.path(key), manifest, {manifest.current: result.fitted})

    def manifest(self, key: str) -> Manifest:
        """Read a project's manifest."""
        with self._lock:
            return project.read_manifest(self.path(key))

    def open(self, key: str, step: int = 0) -> tuple[Manifest, Result]:
        """Read a project's manifest and one step, by default the current one."""
        with self._lock:
            return project.read_project(self.path(key), "The project", step)

    def change(self, key: str, change: Callable[[Manifest], Manifest]) -> Manifest:
        """Change a manifest, and return it as it is now saved. A change that changes nothing writes nothing."""
        with self._locked():
            saved = project.read_manifest(self.path(key))
            return (
                saved if (manifest := change(saved)) == saved else project.rewrite_project(self.path(key), manifest, {})
            )

    def annotate(self, key: str, change: Callable[[Annotations], Annotations]) -> Annotations:
        """Change a project's annotations, and return them as they are now saved."""
        return self.change(key, lambda old: replace(old, annotations=within_limit(change(old.annotations)))).annotations

    def rename(self, key: str, name: str) -> None:
        """Give a project another name."""
        self.annotate(key, lambda annotations: replace(annotations, name=name))

    def delete(self, key: str) -> None:
        """Delete a project for good, with the cached encodings, which tell roughly what its texts were about.

        All of them go, since a project does not list those of its deleted steps or of its new documents.
        """
        try:
            with self._locked():
                self.path(key).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"The project could not be deleted: {error.strerror}.") from error
        empty_cache()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._lock, ExitStack() as stack:
            try:
                stack.enter_context(FileLock(f"{self.folder}.lock", _WAIT_SECONDS))
            except OSError as error:
                cause = error.strerror or "another MixLDA is writing to it"
                raise InputError(f"The project could not be changed: {cause}.") from error
            yield

    def _check_room(self) -> None:
        if sum(path.stat().st_size for path in self.folder.glob(f"*{SUFFIX}")) > self._most_bytes:
            raise InputError(f"Your projects fill the limit of {self._most_bytes / 1e6:,.0f} MB. Delete some.")
        sweep_partials(self.folder)

    def _new_key(self) -> str:
        self._check_room()
        return f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}"
