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

from mixlda_core.corpus import limits
from mixlda_core.errors import InputError
from mixlda_core.projects.cover import Cover, Step, parse_cover
from mixlda_core.projects.packing import Package, unpack
from mixlda_core.projects.parts import from_format_1, parts_of, result_from
from mixlda_core.projects.schema import FORMAT
from mixlda_core.projects.soundness import check_model
from mixlda_core.result import Result
from mixlda_core.saving import replacing

SUFFIX = ".mixlda"
_COVER = "project.json"
#: Errors of the copy that is being written, not of the file that is being read.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_LARGEST_COVER = 50 * limits.MEGABYTE


def _packed(cover: Cover, models: Mapping[int, Result]) -> tuple[Cover, dict[str, Package]]:
    """The parts of some steps' models, named for their content, and the cover that lists them."""
    packages: dict[str, Package] = {}
    for number, result in models.items():
        own = {f"{name}-{(each := Package(groups)).digest}.npz": each for name, groups in parts_of(result).items()}
        cover, packages = cover.with_step(replace(cover.step(number), members=tuple(own))), packages | own
    return replace(cover, format=FORMAT), packages


def _write(file: IO[bytes], cover: Cover, models: Mapping[int, Result], old: zipfile.ZipFile | None = None) -> Cover:
    """A part is written once, whichever steps share it, and copied if the `old` file has it."""
    cover, packages = _packed(cover, models)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_COVER), cover.to_json())
        for name in dict.fromkeys(name for step in cover.steps for name in step.members):
            with archive.open(name, "w", force_zip64=True) as member:
                if old and name in old.namelist():
                    with old.open(name) as kept:
                        shutil.copyfileobj(kept, member, limits.MEGABYTE)
                else:
                    packages[name].write(member)
    return cover


def write_project(result: Result, file: IO[bytes], name: str = "") -> None:
    _write(file, Cover.of(result, name), {1: result})


def save_project(result: Result, path: str | Path, name: str = "") -> None:
    """Save a model with its corpus, vectors, labels and sampler state. A save cut short leaves the old file."""
    with replacing(Path(path)) as file:
        write_project(result, file, name)


def rewrite_project(path: Path, cover: Cover, added: Mapping[int, Result]) -> Cover:
    """Save a changed cover, with the models of any `added` steps. A file of an earlier format is migrated whole."""
    with replacing(path) as file, _reading(path, path.name) as old:
        outdated = [step for step in cover.steps if cover.format < FORMAT and step.number not in added]
        return _write(file, cover, {step.number: _model(old, step, cover.format) for step in outdated} | {**added}, old)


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


def _cover(archive: zipfile.ZipFile) -> Cover:
    limits.check_size(archive.getinfo(_COVER).file_size, _LARGEST_COVER)
    return parse_cover(json.loads(archive.read(_COVER)))


def _model(archive: zipfile.ZipFile, step: Step, version: int) -> Result:
    limits.check_size(sum(archive.getinfo(name).file_size for name in step.members), limits.most().total_bytes)
    groups: dict[str, Any] = {}
    for name in dict.fromkeys(step.members):
        groups |= unpack(BytesIO(archive.read(name)))
    result = result_from(from_format_1(groups) if version == 1 else groups, version)
    check_model(result)
    return result.with_notes(step.notes, step.loose_notes)


def read_cover(path: Path) -> Cover:
    with _reading(path, path.name) as archive:
        return _cover(archive)


def read_project(source: Path | IO[bytes], name: str, step: int = 0) -> tuple[Cover, Result]:
    """The model of one step, by default the current one. `name` stands for the file in messages."""
    with _reading(source, name) as archive:
        cover = _cover(archive)
        return cover, _model(archive, cover.step(step), cover.format).with_argument(cover.argument)


def open_project(path: str | Path) -> Result:
    """The model that `save_project`, the app or a command saved."""
    return read_project(Path(path), Path(path).name)[1]
