"""Writing results into a folder without destroying anything that is there: what goes where, and what makes way."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from mixlda_core.export.swapping import LOCK, RUN_RECORD, LockedFolder, Writer, is_plain_file, locked_folder
from mixlda_core.projects.project import SUFFIX, read_manifest
from mixlda_core.support.errors import InputError
from mixlda_core.support.folder_manifest import MANIFEST, MODEL_COMMANDS, Entry, Swap, tagged_name
from mixlda_core.support.threads import map_on_cores

PROJECT = f"project{SUFFIX}"
#: The commands whose files describe no one model, so that a new model leaves them where they are.
_INDEPENDENT_COMMANDS = {"compare"}


def check_folder(folder: Path) -> list[str]:
    """Refuse now a folder that would fail after the run, and finish what a killed command left there.

    Returns a sentence on each thing that was done. No folder is made.
    """
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"The results cannot go to {folder}: a file is in the way. Choose another folder.")
        tempfile.TemporaryFile(dir=nearest).close()
        if not any((folder / name).exists() for name in (LOCK, MANIFEST)):
            return []
        with locked_folder(folder) as locked:
            return locked.notices
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"The results cannot go to {folder}: {cause}. Choose another folder.") from None


def write_files(
    folder: Path,
    command: str,
    writers: Mapping[str, Writer],
    inputs: Iterable[object] = (),
    record: dict[str, Any] | None = None,
) -> list[str]:
    """Write one command's files, sparing its `inputs`, and return a sentence on each file that was in the way.

    A `record` becomes run.json, with the digests of the other files.
    """
    notices = check_folder(folder)
    try:
        with locked_folder(folder) as locked:
            plan = _Plan(locked, command, inputs)
            places = [(plan.place_for(name), write) for name, write in writers.items()]
            staged = map_on_cores(lambda pair: locked.stage(*pair), places, large=True)
            arriving = {place: Entry(command, digest) for (place, _), digest in zip(places, staged, strict=True)}
            if record:
                digests = {name: entry.digest for name, entry in arriving.items()}
                data = json.dumps(record | {"files": digests}, indent=2).encode()
                place = plan.place_for(RUN_RECORD)
                arriving[place] = Entry(command, locked.stage(place, lambda file: file.write(data)))
            locked.swap(Swap(plan.leaving(arriving), arriving))
    except OSError as error:
        raise InputError(f"The results could not be written to {folder}: {error.strerror or error}.") from error
    return notices + locked.notices


class _Plan:
    """Decides the names of one command's files, and which of our earlier files make way for them."""

    def __init__(self, folder: LockedFolder, command: str, inputs: Iterable[object]) -> None:
        self._folder = folder
        self._command = command
        self._is_model = command in MODEL_COMMANDS
        self._inputs = {Path(each).expanduser().resolve() for each in inputs if isinstance(each, str | Path)}
        self._files = folder.manifest.files
        # A project that the user has saved or copied here is one of ours too, though no manifest lists it.
        project = folder.path / PROJECT
        if self._is_model and is_plain_file(project) and zipfile.is_zipfile(project):
            self._files.setdefault(PROJECT, Entry("model", ""))

    def place_for(self, name: str) -> str:
        """Return the name that a new file gets: its own, unless something that must stay has it."""
        if self._is_free(name):
            return name
        holder = self._files.get(name)
        if holder and not holder.kept and not self._is_input(name):
            tag = self._command
            cause = "belongs to other results"
        else:
            tag = "mixlda"
            cause = "is an input or a file of yours"
        place = next(filter(self._is_free, (tagged_name(name, tag, number) for number in count(1))))
        self._folder.notices.append(f"{name} {cause}, and is untouched. Ours is {place}.")
        return place

    def leaving(self, arriving: Mapping[str, Entry]) -> dict[str, str]:
        """List the files that go, each with any reason to keep it. A new model ends all that described the last."""
        going = [name for name in self._files if self._is_model or name in arriving]
        present = [name for name in going if is_plain_file(self._folder.path / name)]
        return {name: self._reason_to_keep(name) for name in present if self._makes_way(name)}

    def _is_free(self, name: str) -> bool:
        path = self._folder.path / name
        return not os.path.lexists(path) or (is_plain_file(path) and self._makes_way(name))

    def _makes_way(self, name: str) -> bool:
        entry = self._files.get(name)
        if not entry or entry.kept:
            return False
        if self._is_input(name) and not name.endswith(SUFFIX):
            return False
        if self._is_model:
            return entry.command not in _INDEPENDENT_COMMANDS
        return entry.command == self._command

    def _is_input(self, name: str) -> bool:
        return (self._folder.path / name).resolve() in self._inputs

    def _reason_to_keep(self, name: str) -> str:
        """Say why a file is worth keeping even if it is unchanged. Changes are looked for as it leaves."""
        if self._is_model and self._files[name].command not in MODEL_COMMANDS:
            return "comes from another model"
        if not name.endswith(SUFFIX):
            return ""
        if self._is_input(name):
            return "was this run's input"
        try:
            has_work = read_manifest(self._folder.path / name).has_work
        except InputError:
            return "cannot be opened here"
        return "has labels, notes or other work of yours" if has_work else ""
