"""The .mixlda file: a zip of project.json (name and labels) and model.npz. docs/projects.md has the format."""

import json
import os
import secrets
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import IO

from mixlda_core.corpus import Corpus, limits
from mixlda_core.errors import InputError
from mixlda_core.gibbs.settings import Settings
from mixlda_core.result import Result, TopicNote
from mixlda_core.runs.model_file import read_model, write_model
from mixlda_core.runs.soundness import check_model, require_texts

FORMAT = 1
SUFFIX = ".mixlda"
PARTIAL_SUFFIX = ".partial"
_COVER, _MODEL = "project.json", "model.npz"
_LARGEST_COVER = 20 * limits.MEGABYTE


@dataclass(frozen=True)
class Cover:
    """What a list of projects shows, and what the user can change without touching the model.

    `corpus_key` is the same for models of the same documents.
    """

    name: str
    description: str
    corpus_key: str
    notes: tuple[TopicNote, ...]

    @classmethod
    def of(cls, result: Result, name: str = "") -> "Cover":
        collection, topics = result.corpus.collection, result.topic_count
        settings = result.settings
        sweeps = f", {settings.sweeps:,} sweeps" if isinstance(settings, Settings) else ""
        description = (
            f"{settings.title}, {topics} topics{sweeps}, seed {settings.seed}; "
            f"{len(collection.documents):,} documents, {result.corpus.token_count:,} tokens"
        )
        notes = tuple(map(result.note, range(topics)))
        return cls(name or collection.name, description, corpus_key(result.corpus), notes)


def corpus_key(corpus: Corpus) -> str:
    outline = [(document.id, *map(len, document.texts)) for document in corpus.documents]
    return sha256(json.dumps(outline).encode()).hexdigest()[:16]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole and on the disk. Until then `path` is untouched."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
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


def _write(file: IO[bytes], cover: Cover, fill_model: Callable[[IO[bytes]], None]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_COVER), json.dumps({"format": FORMAT, **asdict(cover)}, indent=1))
        with archive.open(_MODEL, "w", force_zip64=True) as member:
            fill_model(member)


def write_project(result: Result, file: IO[bytes], name: str = "") -> None:
    _write(file, Cover.of(result, name), lambda member: write_model(result, member))


def save_project(result: Result, path: str | Path, name: str = "") -> None:
    """Save a model with its corpus, vectors, labels and sampler state. A save cut short leaves the old file."""
    with replacing(Path(path)) as file:
        write_project(result, file, name)


def rewrite_cover(path: Path, cover: Cover) -> None:
    """Change the name or labels, copying the model as it is."""
    with replacing(path) as file, zipfile.ZipFile(path) as old, old.open(_MODEL) as model:
        _write(file, cover, lambda member: shutil.copyfileobj(model, member))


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
        # Damage can surface as nearly any error of zipfile, zlib, json or NumPy.
        raise InputError(f"{name} is damaged, or is not a MixLDA project. Try another copy of it.") from error


def _cover(archive: zipfile.ZipFile) -> Cover:
    limits.check_size(archive.getinfo(_COVER).file_size, _LARGEST_COVER)
    data = json.loads(archive.read(_COVER))
    if data["format"] > FORMAT:
        raise InputError(f"It was saved by a newer MixLDA (format {data['format']:d}). Update MixLDA to open it.")
    notes = tuple(TopicNote(note["label"], note["note"], bool(note["hidden"])) for note in data["notes"])
    cover = Cover(data["name"], data["description"], data["corpus_key"], notes)
    require_texts([cover.name, cover.description, cover.corpus_key])
    require_texts(text for note in notes for text in (note.label, note.note))
    return cover


def read_cover(path: Path) -> Cover:
    with _reading(path, path.name) as archive:
        return _cover(archive)


def read_project(source: Path | IO[bytes], name: str) -> tuple[Cover, Result]:
    """`name` stands for the file in messages."""
    with _reading(source, name) as archive:
        cover = _cover(archive)
        limits.check_size(archive.getinfo(_MODEL).file_size, limits.most().total_bytes)
        result = read_model(BytesIO(archive.read(_MODEL)))
        check_model(result)
        return cover, result.with_notes(cover.notes)


def open_project(path: str | Path) -> Result:
    """The model that `save_project`, the app or a command saved."""
    return read_project(Path(path), Path(path).name)[1]
