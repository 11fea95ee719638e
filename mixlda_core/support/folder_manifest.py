"""The manifest of a results folder: which files are ours, which command wrote each, and its digest."""

import hashlib
import re
from pathlib import Path
from typing import Annotated

import msgspec

MANIFEST = "mixlda-manifest.json"
#: The commands that write a whole model. "model" stands for any of them, where it is not known which.
MODEL_COMMANDS = frozenset({"fit", "resume", "revise", "stream", "export_result", "model"})

_TAG = re.compile(r"-(mixlda|earlier)(-\d+)?(?=\.)")
#: A name in the folder itself. A manifest can come from anyone, and must not lead elsewhere.
_Name = Annotated[str, msgspec.Meta(pattern=r"\A[^./\\:\x00][^/\\:\x00]*\Z")]


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """One of our files.

    Attributes:
        digest: Of the file as it was written; empty if an earlier release recorded none.
        kept: It was set aside for the user, and is never replaced or removed.
    """

    command: str
    digest: str
    kept: bool = False


class Swap(msgspec.Struct, frozen=True):
    """A change of files that has been decided, and may be part done.

    Attributes:
        leaving: The files that go, each with the reason to keep a copy of it, if there is one.
        arriving: The staged files, in the order in which they take their places.
    """

    leaving: dict[_Name, str]
    arriving: dict[_Name, Entry]


class FolderManifest(msgspec.Struct, omit_defaults=True):
    """Our files in one folder, and the swap that is under way there, if one is."""

    files: dict[_Name, Entry]
    unfinished: Swap | None = None

    def names(self) -> set[str]:
        """Return the names of all our files, with those that are arriving."""
        return {*self.files, *(self.unfinished.arriving if self.unfinished else ())}

    def to_json(self) -> bytes:
        """Encode the manifest as it is saved."""
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def parse_manifest(data: bytes) -> FolderManifest | None:
    """Decode a saved manifest; None if it is damaged or is not one."""
    try:
        return msgspec.json.decode(data, type=FolderManifest)
    except (ValueError, RecursionError):
        return None


def data_digest(data: bytes) -> str:
    """Return the first 16 hexadecimal digits of the SHA-256 of `data`."""
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """Return the `data_digest` of a file, without holding it in memory."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def tagged_name(name: str, tag: str, number: int = 1) -> str:
    """Make another name for a file, such as topics-earlier.csv and then topics-earlier-2.csv."""
    suffix = f"-{tag}" if number == 1 else f"-{tag}-{number}"
    stem, dot, extension = name.partition(".")
    return stem + suffix + dot + extension


def plain_name(name: str) -> str:
    """Take the tags "mixlda" and "earlier" out of a name."""
    return _TAG.sub("", name)
