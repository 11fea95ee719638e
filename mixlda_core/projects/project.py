"""The .mixlda file: a zip of project.json and the parts of each step's model. docs/projects.md has the format."""

import errno
import json
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from mixlda_core.model.result import Result
from mixlda_core.projects.manifest import Manifest, Step, parse_manifest
from mixlda_core.projects.packing import Package, unpack
from mixlda_core.projects.parts import from_format_1, parts_of, result_from
from mixlda_core.projects.schema import FORMAT
from mixlda_core.projects.validation import check_model
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.saving import replacing

SUFFIX = ".mixlda"
_MANIFEST = "project.json"
#: Errors of the copy that is being written, not of the file that is being read.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_LARGEST_MANIFEST = 50 * limits.MEGABYTE


def _packed(manifest: Manifest, models: Mapping[int, Result]) -> tuple[Manifest, dict[str, Package]]:
    """The parts of some steps' models, named for their content, and the manifest that lists them."""
    packages: dict[str, Package] = {}
    for number, result in models.items():
        own = {f"{name}-{(each := Package(groups)).digest}.npz": each for name, groups in parts_of(result).items()}
        manifest, packages = manifest.with_step(replace(manifest.step(number), members=tuple(own))), packages | own
    return replace(manifest, format=FORMAT), packages


def _write(
    file: IO[bytes], manifest: Manifest, models: Mapping[int, Result], old: zipfile.ZipFile | None = None
) -> Manifest:
    """A part is written once, whichever steps share it, and copied if the `old` file has it."""
    manifest, packages = _packed(manifest, models)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), manifest.to_json())
        for name in dict.fromkeys(name for step in manifest.steps for name in step.members):
            with archive.open(name, "w", force_zip64=True) as member:
                if old and name in old.namelist():
                    with old.open(name) as kept:
                        shutil.copyfileobj(kept, member, limits.MEGABYTE)
                else:
                    packages[name].write(member)
    return manifest


def write_project(result: Result, file: IO[bytes], name: str = "") -> None:
    _write(file, Manifest.of(result, name), {1: result})


def save_project(result: Result, path: str | Path, name: str = "") -> None:
    """Save a model with its corpus, vectors, labels and sampler state. A save cut short leaves the old file."""
    with replacing(Path(path)) as file:
        write_project(result, file, name)


def rewrite_project(path: Path, manifest: Manifest, added: Mapping[int, Result]) -> Manifest:
    """Save a changed manifest, with the models of any `added` steps. A file of an earlier format is migrated whole."""
    with replacing(path) as file, _reading(path, path.name) as old:
        outdated = [step for step in manifest.steps if manifest.format < FORMAT and step.number not in added]
        return _write(
            file, manifest, {step.number: _model(old, step, manifest.format) for step in outdated} | {**added}, old
        )


@contextmanager
def _reading(source: Path | IO[bytes], name: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source) as archive:
            yield archive
    except InputError as error:
        raise InputError(f"{name} cannot be opened. {error}") from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}.") from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise
        # Damage can surface as nearly any error of zipfile, zlib, json or NumPy.
        raise InputError(f"{name} is damaged, or is not a MixLDA project. Try another copy of it.") from error


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    limits.check_size(archive.getinfo(_MANIFEST).file_size, _LARGEST_MANIFEST)
    return parse_manifest(json.loads(archive.read(_MANIFEST)))


def _model(archive: zipfile.ZipFile, step: Step, version: int) -> Result:
    limits.check_size(sum(archive.getinfo(name).file_size for name in step.members), limits.current().total_bytes)
    groups: dict[str, Any] = {}
    for name in dict.fromkeys(step.members):
        groups |= unpack(BytesIO(archive.read(name)))
    result = result_from(from_format_1(groups) if version == 1 else groups, version)
    check_model(result)
    return result.with_notes(step.notes, step.loose_notes)


def read_manifest(path: Path) -> Manifest:
    with _reading(path, path.name) as archive:
        return _manifest(archive)


def read_project(source: Path | IO[bytes], name: str, step: int = 0) -> tuple[Manifest, Result]:
    """The model of one step, by default the current one. `name` stands for the file in messages."""
    with _reading(source, name) as archive:
        manifest = _manifest(archive)
        return manifest, _model(archive, manifest.step(step), manifest.format).with_annotations(manifest.annotations)


def open_project(path: str | Path) -> Result:
    """The model that `save_project`, the app or a command saved."""
    return read_project(Path(path), Path(path).name)[1]
