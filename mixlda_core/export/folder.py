"""Writing results into a folder without destroying anything that is there."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from hashlib import file_digest
from itertools import count
from pathlib import Path
from typing import IO, Any

from mixlda_core.projects.project import SUFFIX, read_manifest
from mixlda_core.support.errors import InputError
from mixlda_core.support.own_files import MODEL_FILES, beside, is_own_file
from mixlda_core.support.saving import replacing, sweep_partials

Writer = Callable[[IO[bytes]], object]

_RECORD = "run.json"


def check_folder(folder: Path) -> None:
    """Refuse now a folder that would fail after the run. Nothing is left behind."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists() or path.is_symlink())
        if not nearest.is_dir():
            raise InputError(f"The results cannot go to {folder}: a file is in the way. Choose another folder.")
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"The results cannot go to {folder}: {error.strerror}. Choose another folder.") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


class _Folder:
    """What is in the way of our files: the `inputs`, others' files, and ours with the user's work in them."""

    def __init__(self, path: Path, inputs: Iterable[object]) -> None:
        self.path = path
        self.notices: list[str] = []
        self._inputs = {Path(each).expanduser().resolve() for each in inputs if isinstance(each, str | Path)}
        self._digests: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._digests = dict(json.loads((path / _RECORD).read_bytes())["files"])

    def is_ours(self, path: Path) -> bool:
        if path.is_symlink() or not path.is_file() or (self._is_input(path) and path.suffix != SUFFIX):
            return False
        return is_own_file(path.name, path.read_bytes)

    def place_for(self, name: str) -> Path:
        others = (beside(name, "mixlda", number) for number in count(1))
        path = self.path / name
        while (path.exists() or path.is_symlink()) and not self.is_ours(path):
            path = self.path / next(others)
        if path.name != name:
            self.notices.append(f"{name} is an input or a file of yours, and is untouched. Ours is {path.name}.")
        return path

    def rescue(self, path: Path) -> None:
        """Copy one of our files that is about to go, if the user has put work into it."""
        if self.is_ours(path) and (reason := self._worth(path)):
            names = (self.path / beside(path.name, "earlier", number) for number in count(1))
            copy = next(each for each in names if not each.exists())
            with replacing(copy) as file, path.open("rb") as original:
                shutil.copyfileobj(original, file)
            self.notices.append(f"The earlier {path.name} {reason}, so it is kept as {copy.name}.")

    def _is_input(self, path: Path) -> bool:
        return path.resolve() in self._inputs

    def _worth(self, path: Path) -> str:
        if self._is_input(path):
            return "was this run's input"
        if path.suffix != SUFFIX:
            return (
                "has been changed" if path.name in self._digests and self._digests[path.name] != _digest(path) else ""
            )
        try:
            return "has labels, notes or other work of yours" if read_manifest(path).has_work else ""
        except InputError:
            return "cannot be opened here"


def write_files(
    folder: Path, writers: Mapping[str, Writer], inputs: Iterable[object] = (), record: dict[str, Any] | None = None
) -> list[str]:
    """Write every file or none, and return a sentence on each file that was in the way.

    With a `record` for run.json, the files are a whole model's, and those of an earlier model are removed.
    """
    check_folder(folder)
    sweep_partials(folder)
    try:
        there = _Folder(folder, inputs)
        places = {name: there.place_for(name) for name in (*writers, *[_RECORD] * bool(record))}
        earlier = (folder / each for name in MODEL_FILES for each in (name, beside(name, "mixlda", 1)))
        stale = [path for path in earlier if record and path not in places.values() and there.is_ours(path)]
        with ExitStack() as finishing:
            digests = {}
            for name, write in writers.items():
                write(file := finishing.enter_context(replacing(places[name])))
                file.flush()
                digests[places[name].name] = _digest(Path(file.name))
            if record:
                text = json.dumps(record | {"files": digests}, indent=2)
                finishing.enter_context(replacing(places[_RECORD])).write(text.encode())
            for path in (*places.values(), *stale):
                there.rescue(path)
        for path in stale:
            path.unlink()
    except OSError as error:
        raise InputError(f"The results could not be written to {folder}: {error.strerror or error}.") from error
    return there.notices
