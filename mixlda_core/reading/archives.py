"""Unpacking zip and gzip within the limits, whatever their headers claim."""

import gzip
import io
import zipfile
from collections.abc import Sequence

from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1
_UNICODE_PATH = b"up"
#: What macOS and Windows use for names in a zip. Rarer code pages would win short Western names by chance.
_NAME_ENCODINGS = ("utf-8", "cp850", "cp852", "cp857", "cp866", "cp737", "cp932", "cp949", "gb18030")


def members(archive: zipfile.ZipFile, byte_limit: int) -> list[zipfile.ZipInfo]:
    """Return the files of an archive, once its directory shows that they fit."""
    files = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    limits.check_count(len(files), limits.current().files, "files")
    unpacked = sum(member.file_size for member in files)
    limits.check_size(unpacked, byte_limit)
    # Members that overlap, to count the same packed bytes again, cannot reach past the directory.
    limits.check_packing(min(sum(member.compress_size for member in files), archive.start_dir), unpacked)
    return files


def member_names(files: Sequence[zipfile.ZipInfo]) -> tuple[list[str], str]:
    """Return the members' paths, and the code page that was guessed for them, if any.

    macOS writes UTF-8 names without saying so, and Windows writes them in the code page of its language.
    """
    written = [_written_name(member) for member in files]
    guess = "utf-8"
    if unknown := b"\n".join(name for name in written if isinstance(name, bytes) and not name.isascii()):
        import chardet

        found = chardet.detect(
            unknown, include_encodings=_NAME_ENCODINGS, no_match_encoding="cp850", compat_names=False
        )
        guess = found["encoding"] or "cp850"
    names = [name if isinstance(name, str) else name.decode(guess, "replace") for name in written]
    return names, ("" if guess == "utf-8" else guess)


def _written_name(member: zipfile.ZipInfo) -> str | bytes:
    """Return a member's name: as text if the archive says how it is encoded, and else as bytes."""
    extra = member.extra
    while len(extra) >= 4:
        size = int.from_bytes(extra[2:4], "little")
        if extra.startswith(_UNICODE_PATH) and size > 5:
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    return member.orig_filename if member.flag_bits & _UTF8_NAMES else member.orig_filename.encode("cp437", "replace")


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Read a member's bytes; never more than its header declares."""
    limits.check_size(member.file_size, limits.current().file_bytes)
    if member.flag_bits & _ENCRYPTED:
        raise InputError("It is protected by a password. Unpack the zip and load the files.")
    # The other methods give no way to bound what one read unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It is packed by an unusual method. Unpack the zip and load the files.")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def open_package(data: bytes) -> io.BytesIO:
    """Return an unpacked copy of an XLSX or ODS, which another library can read without limits."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as plain:
        files = members(archive, limits.current().file_bytes)
        for name, member in dict(zip(member_names(files)[0], files, strict=True)).items():
            plain.writestr(name, read_member(archive, member))
    copy.seek(0)
    return copy


class Package:
    """The parts of a DOCX, ODT or EPUB."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        files = members(self._archive, limits.current().file_bytes)
        self._parts = dict(zip(member_names(files)[0], files, strict=True))

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def read(self, name: str) -> bytes:
        """Read a part that the file must have."""
        if name not in self._parts:
            raise InputError(f"It is damaged: its part {name[:80]} is missing.")
        return read_member(self._archive, self._parts[name])


def gunzip(data: bytes) -> bytes:
    """Return the content of a gzip file, which declares no size that can be trusted."""
    pieces = []
    size = 0
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        while piece := stream.read(limits.MEGABYTE):
            size += len(piece)
            limits.check_size(size, limits.current().file_bytes)
            limits.check_packing(len(data), size)
            pieces.append(piece)
    return b"".join(pieces)
