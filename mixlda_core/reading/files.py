"""Listing the files in paths, folders, uploads and zips, without reading them yet."""

import io
import os
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mixlda_core.reading import archives
from mixlda_core.reading.failures import skipping
from mixlda_core.reading.options import Input, Upload
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.find_results import result_names

_HIDDEN = re.compile(r"(?i)(?:^|/)(?:\.|~\$|(?:__macosx|thumbs\.db|desktop\.ini)(?:/|$))")
#: A number or phrase after a dot is part of the name.
_EXTENSION = re.compile(r"(?ai)(?<=[^/])(?:\.gz|(\.(?:7z|[a-z][a-z0-9]{0,7}))(?:\.gz)?)\Z")
_NUMBER = re.compile("[0-9]+")


@dataclass
class File:
    """A file to read.

    Attributes:
        name: Its path within what the user gave, with forward slashes.
        suffix: The extension before any .gz, in lower case.
        stem: The path without these.
    """

    name: str
    size: int
    read: Callable[[], bytes]
    suffix: str = field(init=False)
    stem: str = field(init=False)

    def __post_init__(self) -> None:
        extension = _EXTENSION.search(self.name)
        self.suffix = (extension[1] or "").lower() if extension else ""
        self.stem = self.name[: extension.start()] if extension else self.name

    def content(self) -> bytes:
        """Read the file within the limits, unpacking it if it is gzipped."""
        limits.check_size(self.size, limits.current().file_bytes)
        data = self.read()
        return archives.gunzip(data) if data.startswith(b"\x1f\x8b") else data


def is_hidden(name: str) -> bool:
    """Return whether a path is that of a hidden or system file."""
    return bool(_HIDDEN.search(name))


def natural_key(name: str) -> tuple[list[str], str]:
    """Make a key that sorts "2.txt" before "10.txt", in any letter case."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), name.casefold()).split("/"), name


@contextmanager
def list_files(inputs: Sequence[Input], receipt: list[ReceiptLine], plain: Sequence[str] = ()) -> Iterator[list[File]]:
    """List the files by name, whatever the order of the inputs. Zips stay open until the block ends.

    Where there are several folders or zips, the name of each leads the names of its files. `plain` is
    `ReadOptions.plain_ids`, which settles that otherwise.
    """
    plain = plain or lone_container(inputs)
    with ExitStack() as stack:
        listing = _Listing(stack, receipt)
        uploads = (single_file(source) for source in inputs if isinstance(source, Upload))
        uploaded_results = _results_among(file for file in uploads if "/" in file.name)
        for source in inputs:
            listing.add_input(source, uploaded_results, is_named=_own_name(source) not in plain)
            limits.check_count(len(listing.files), limits.current().files, "files")
            limits.check_size(listing.size, limits.current().total_bytes)
        yield sorted(listing.files, key=lambda file: natural_key(file.name))


def single_file(source: Input) -> File:
    """Find one file, such as a metadata sheet or a stop list."""
    if isinstance(source, Upload):
        return File(_clean_name(source.name), len(source.data), lambda: source.data)
    path = Path(source).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113  (unlike Path.is_file, it takes impossible names calmly)
        raise InputError(f"There is no file at {source}.")
    return File(_clean_name(path.name), path.stat().st_size, path.read_bytes)


def lone_container(inputs: Sequence[Input]) -> list[str]:
    """Return the name of the zip or folder among the inputs, if there is just one."""
    names = [_own_name(source) for source in inputs if is_container(source)]
    return names if len(names) == 1 else []


def _own_name(source: Input) -> str:
    return source.name if isinstance(source, Upload) else Path(os.path.abspath(source)).name  # noqa: PTH100


def is_container(source: Input) -> bool:
    """Tell whether an input is a zip or the path of a folder."""
    if isinstance(source, Upload):
        return source.name.lower().endswith(".zip")
    return str(source).lower().endswith(".zip") or _is_folder(source)


def _is_folder(source: str | Path) -> bool:
    return source != "" and os.path.isdir(Path(source).expanduser())  # noqa: PTH112


def _clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")) or "unnamed"


def _read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123  (a Path for each of many small files doubles the time)
        return file.read()


def _results_among(files: Iterable[File]) -> set[str]:
    """Return the names of the files that MixLDA wrote. Each folder is judged by itself."""
    folders: dict[str, dict[str, File]] = defaultdict(dict)
    for file in files:
        folder, _, name = file.name.rpartition("/")
        folders[folder][name] = file
    return {
        by_name[name].name
        for by_name in folders.values()
        for name in result_names(by_name, partial(_read_or_nothing, by_name))
    }


def _read_or_nothing(by_name: Mapping[str, File], name: str) -> bytes:
    """Read a file that may tell of results. If that fails, it tells of none, and is reported when read as a text."""
    with skipping(name, []):
        limits.check_size(by_name[name].size, limits.current().file_bytes)
        return by_name[name].read()
    return b""


class _Listing:
    """The files found so far, and their size."""

    def __init__(self, stack: ExitStack, receipt: list[ReceiptLine]) -> None:
        self.files: list[File] = []
        self.size = 0
        self._stack = stack
        self._receipt = receipt
        self._name_containers = False

    def add_input(self, source: Input, uploaded_results: Container[str], is_named: bool) -> None:
        """List one input. `uploaded_results` names our results among the files of uploaded folders.

        If it is a zip or folder and `is_named`, its name leads those of its files.
        """
        self._name_containers = is_named and is_container(source)
        if isinstance(source, Upload):
            self._add(single_file(source), 0, uploaded_results)
        elif _is_folder(source):
            folder = Path(source).expanduser().resolve()
            self._add_folder(folder, f"{folder.name}/" if self._name_containers else "")
        else:
            self._add(single_file(source), 0, (), Path(source).expanduser())

    def _add_folder(self, folder: Path, prefix: str) -> None:
        with skipping(prefix or folder.name, self._receipt):
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            files = {
                entry.name: File(
                    _clean_name(prefix + entry.name), entry.stat().st_size, partial(_read_bytes, entry.path)
                )
                for entry in entries
                if entry.is_file()
            }
            results = _results_among(files.values())
            for entry in entries:
                if len(self.files) > limits.current().files:
                    return
                if entry.name in files:
                    self._add(files[entry.name], 1, results, entry.path)
                    continue
                name = _clean_name(prefix + entry.name)
                if entry.is_dir(follow_symlinks=False) and not _HIDDEN.search(name):
                    self._add_folder(Path(entry.path), f"{name}/")
                else:
                    self._skip(name, "It is a hidden folder, a link or a special file.")

    def _add(self, file: File, depth: int, results: Container[str], path: str | Path | None = None) -> None:
        if _HIDDEN.search(file.name):
            self._skip(file.name, "It is a hidden or system file.")
        elif file.name in results:
            self._skip(file.name, "It is a result that MixLDA wrote.")
        elif not file.name.lower().endswith(".zip"):
            self.files.append(file)
            self.size += file.size
        else:
            with skipping(file.name, self._receipt):
                self._add_zip(file, depth, path)

    def _add_zip(self, file: File, depth: int, path: str | Path | None) -> None:
        limits.check_count(depth + 1, limits.MAX_ARCHIVE_DEPTH, "zips inside one another", "Unpack them.")
        limits.check_count(len(self.files), limits.current().files, "files")
        archive = self._stack.enter_context(zipfile.ZipFile(path or io.BytesIO(file.read())))
        members = archives.members(archive, limits.current().total_bytes)
        if depth and not path:
            # An inner zip stays in memory, and a small one can hide many tightly packed files.
            self.size += file.size
            limits.check_size(self.size + sum(each.file_size for each in members), limits.current().file_bytes)
        if not members:
            raise InputError("The zip holds no file.")
        prefix = f"{file.stem}/" if depth or self._name_containers else ""
        names, guess = archives.member_names(members)
        if guess:
            detail = f"The zip does not say how its names are spelled, so they were read as {guess}, a doubtful guess."
            self._receipt.append(ReceiptLine(file.name, "notice", detail))
        files = [
            File(_clean_name(prefix + name), member.file_size, partial(archives.read_member, archive, member))
            for name, member in zip(names, members, strict=True)
        ]
        results = _results_among(files)
        for each in files:
            self._add(each, depth + 1, results)

    def _skip(self, name: str, reason: str) -> None:
        self._receipt.append(ReceiptLine(name, "skipped", reason))
