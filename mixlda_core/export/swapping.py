"""Swapping a results folder's files under its lock, so that a command can be killed at any point.

The new files are staged in a hidden folder, and the swap is then recorded in the manifest. From there on, any command
can finish it. Every old file leaves before a new one arrives, so two runs are never mixed. run.json is the first to
leave and the last to arrive, so a part never passes for a whole model.
"""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from mixlda_core.support.errors import InputError
from mixlda_core.support.find_results import find_results
from mixlda_core.support.folder_manifest import (
    MANIFEST,
    Entry,
    Swap,
    file_digest,
    parse_manifest,
    plain_name,
    tagged_name,
)
from mixlda_core.support.saving import sweep_partials

Writer = Callable[[IO[bytes]], object]

RUN_RECORD = "run.json"
LOCK = ".mixlda.lock"
_STAGING = ".mixlda-staging"
_QUIET_SECONDS = 2


@contextmanager
def locked_folder(path: Path) -> Iterator["LockedFolder"]:
    """Wait for any other command to leave the folder, finish what a killed one left, and hold it for the block."""
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / LOCK)
    try:
        held = lock.acquire(_QUIET_SECONDS)
    except Timeout:
        logging.getLogger("mixlda").warning("Waiting for another MixLDA command to finish writing to %s.", path)
        held = lock.acquire()
    with held:
        folder = LockedFolder(path)
        try:
            folder.recover()
            yield folder
        finally:
            folder.clear_staging()


def is_plain_file(path: Path) -> bool:
    """Say whether a file is there. A link or a folder is never ours."""
    return path.is_file() and not path.is_symlink()


class LockedFolder:
    """A results folder that this command alone is changing. `notices` has a sentence on each file that was kept."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notices: list[str] = []
        self._staging = path / _STAGING
        with os.scandir(path) as entries:
            names = {each.name for each in entries if each.is_file(follow_symlinks=False)}
        self.manifest = find_results(names, self._read)

    def recover(self) -> None:
        """Finish the swap of a command that was cut short, and clear away whatever else it left."""
        if swap := self.manifest.unfinished:
            if self._staging.is_dir():
                self.notices.append(
                    f"A command was cut short while writing to {self.path}. Its files are now in place."
                )
                self._finish(swap)
            else:
                self._abandon(swap)
        self.clear_staging()
        sweep_partials(self.path)

    def clear_staging(self) -> None:
        """Remove the staged files, unless the manifest on the disk still waits for them."""
        saved = parse_manifest(self._read(MANIFEST))
        if not (saved and saved.unfinished):
            shutil.rmtree(self._staging, ignore_errors=True)

    def stage(self, name: str, write: Writer) -> str:
        """Write a file out of sight, and return its digest."""
        self._staging.mkdir(exist_ok=True)
        with (self._staging / name).open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
        return file_digest(self._staging / name)

    def swap(self, swap: Swap) -> None:
        """Put the staged files in place of those that are leaving."""
        if os.path.lexists(self.path / MANIFEST) and not parse_manifest(self._read(MANIFEST)):
            copy = self._earlier_name(MANIFEST)
            (self.path / MANIFEST).replace(self.path / copy)
            self.manifest.files[copy] = Entry("model", "", kept=True)
            self.notices.append(f"{MANIFEST} could not be read, so it is kept as {copy}.")
        self.manifest.unfinished = swap
        self._save_manifest()
        self._finish(swap)

    def _finish(self, swap: Swap) -> None:
        """Do what is left of a swap. The user may have changed any file since it was decided."""
        waiting = [name for name in swap.arriving if (self._staging / name).exists()]
        # The first new file, which is the project, replaces its forerunner in one step. So there always is a project.
        first = next(iter(swap.arriving))
        leaving = [name for name in swap.leaving if name != first]
        leaving.sort(key=lambda name: plain_name(name) != RUN_RECORD)
        if first in waiting:
            for name in leaving:
                with self._explaining(name):
                    self._keep_if_needed(name, swap)
                    if is_plain_file(self.path / name):
                        (self.path / name).unlink()
        for name in waiting:
            with self._explaining(name):
                self._keep_if_needed(name, swap, by_copy=name == first)
                (self._staging / name).replace(self.path / name)
        staying = {name: entry for name, entry in self.manifest.files.items() if name not in swap.leaving}
        self._settle(staying | swap.arriving)

    def _abandon(self, swap: Swap) -> None:
        """Give up a swap whose staged files are gone, as when the folder was copied without what is hidden."""
        files = swap.arriving | self.manifest.files
        for name, entry in swap.arriving.items():
            if is_plain_file(self.path / name) and file_digest(self.path / name) == entry.digest:
                files[name] = entry
        self.notices.append(f"A command was cut short while writing to {self.path}, and some of its files are missing.")
        self._settle(files)

    def _settle(self, files: dict[str, Entry]) -> None:
        """Record that these files are ours, as far as they are there, and that no swap is under way."""
        self.manifest.files = {name: entry for name, entry in files.items() if is_plain_file(self.path / name)}
        self.manifest.unfinished = None
        self._save_manifest()

    def _keep_if_needed(self, name: str, swap: Swap, by_copy: bool = False) -> None:
        """Give a file that is about to go another name, unless it is just as we wrote it and holds no work."""
        path = self.path / name
        if not os.path.lexists(path):
            return
        entry = self.manifest.files.get(name)
        digest = file_digest(path) if is_plain_file(path) else ""
        reason = swap.leaving.get(name, "")
        if not reason:
            harmless = {each.digest for each in (entry, swap.arriving.get(name)) if each}
            if digest and digest in harmless:
                return
            reason = "may have been changed" if entry and not entry.digest else "has been changed"
        copy = self._earlier_name(name)
        self.manifest.files[copy] = Entry(entry.command if entry else "model", digest, kept=True)
        self._save_manifest()
        if by_copy and digest:
            self.stage(copy, lambda file: _copy(path, file))
            (self._staging / copy).replace(self.path / copy)
        else:
            path.replace(self.path / copy)
        self.notices.append(f"The earlier {name} {reason}, so it is kept as {copy}.")

    def _earlier_name(self, name: str) -> str:
        names = (tagged_name(name, "earlier", number) for number in count(1))
        return next(each for each in names if not os.path.lexists(self.path / each))

    def _save_manifest(self) -> None:
        self.stage(MANIFEST, lambda file: file.write(self.manifest.to_json()))
        (self._staging / MANIFEST).replace(self.path / MANIFEST)

    def _read(self, name: str) -> bytes:
        try:
            return (self.path / name).read_bytes() if is_plain_file(self.path / name) else b""
        except OSError:
            return b""

    @contextmanager
    def _explaining(self, name: str) -> Iterator[None]:
        """Name the file that stops a swap, as one that is open in Excel does on Windows."""
        try:
            yield
        except OSError as error:
            raise InputError(
                f"{self.path / name} could not be replaced: {error.strerror or error}. Close it if it is open. "
                "The new results are safe, and the next command that writes to this folder puts them in place."
            ) from error


def _copy(path: Path, file: IO[bytes]) -> None:
    with path.open("rb") as original:
        shutil.copyfileobj(original, file)
