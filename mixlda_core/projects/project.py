"""Save and open the .mixlda file: a zip of the manifest and each step's parts. docs/projects.md has the format."""

import errno
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from mixlda_core.model.fitted import FittedModel
from mixlda_core.model.result import Result
from mixlda_core.projects.manifest import FORMAT, Manifest
from mixlda_core.projects.packing import Package
from mixlda_core.projects.parts import parts_of
from mixlda_core.projects.reader import MANIFEST_NAME, ProjectReader
from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import MEGABYTE
from mixlda_core.support.saving import replacing

SUFFIX = ".mixlda"
#: Errors of the copy that is being written, not of the file that is being read.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def _packed(manifest: Manifest, models: Mapping[int, FittedModel]) -> tuple[Manifest, dict[str, Package]]:
    """Pack some steps' models as parts named for their content, and return a manifest that lists them too."""
    packages: dict[str, Package] = {}
    for number, fitted in models.items():
        parts = {kind: Package(groups) for kind, groups in parts_of(fitted).items()}
        named = {f"{kind}-{package.digest}.npz": package for kind, package in parts.items()}
        manifest = manifest.with_step(replace(manifest.step(number), members=tuple(named)))
        packages |= named
    return replace(manifest, format=FORMAT), packages


def _write(
    file: IO[bytes], manifest: Manifest, models: Mapping[int, FittedModel], old: zipfile.ZipFile | None = None
) -> Manifest:
    """Write a project's zip, and return its manifest as saved.

    A part is written once, whichever steps share it, and copied if the `old` file has it.
    """
    manifest, packages = _packed(manifest, models)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST_NAME), manifest.to_json())
        for name in dict.fromkeys(name for step in manifest.steps for name in step.members):
            with archive.open(name, "w", force_zip64=True) as member:
                if old and name in old.namelist():
                    with old.open(name) as kept:
                        shutil.copyfileobj(kept, member, MEGABYTE)
                else:
                    packages[name].write(member)
    return manifest


def write_project(result: Result, file: IO[bytes], name: str = "") -> None:
    """Write a project of one step to an open file."""
    _write(file, Manifest.of(result, name), {1: result.fitted})


def save_project(result: Result, path: str | Path, name: str = "") -> None:
    """Save a model with its corpus, vectors, labels and sampler state. A save cut short leaves the old file."""
    with replacing(Path(path)) as file:
        write_project(result, file, name)


def rewrite_project(path: Path, manifest: Manifest, added: Mapping[int, FittedModel]) -> Manifest:
    """Save a changed manifest, with the models of any `added` steps. A file of an earlier format is migrated whole."""
    with replacing(path) as file, reading(path, path.name) as old:
        models = dict(added)
        if old.manifest.format < FORMAT:
            kept = (step.number for step in manifest.steps if step.number not in added)
            models |= {number: old.model(old.manifest.step(number)) for number in kept}
        return _write(file, manifest, models, old.archive)


@contextmanager
def reading(source: Path | IO[bytes], name: str) -> Iterator[ProjectReader]:
    """Open a project, and turn whatever goes wrong in reading it into a message about `name`."""
    try:
        with zipfile.ZipFile(source) as archive:
            yield ProjectReader(archive)
    except InputError as error:
        raise InputError(f"{name} cannot be opened. {error}") from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}.") from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise
        # Damage can surface as nearly any error of zipfile, zlib, json, msgspec or NumPy.
        raise InputError(f"{name} is damaged, or is not a MixLDA project. Try another copy of it.") from error


def read_manifest(path: Path) -> Manifest:
    """Read a project's manifest, and none of its arrays."""
    with reading(path, path.name) as project:
        return project.manifest


def read_project(source: Path | IO[bytes], name: str, step: int = 0) -> tuple[Manifest, Result]:
    """Read the manifest and one step, by default the current one. `name` stands for the file in messages."""
    with reading(source, name) as project:
        return project.manifest, project.result(step)


def open_project(path: str | Path) -> Result:
    """Open the model that `save_project`, the app or a command saved."""
    return read_project(Path(path), Path(path).name)[1]
