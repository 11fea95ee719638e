"""Unpacking zip and gzip within the limits, whatever their headers claim."""

import gzip
import io
import zipfile
from contextlib import suppress

from mixlda_core.corpus import limits
from mixlda_core.errors import InputError

_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1


def members(archive: zipfile.ZipFile, byte_limit: int) -> list[zipfile.ZipInfo]:
    """The files of an archive, once its directory shows that they fit."""
    files = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    limits.check_count(len(files), limits.most().files, "files")
    unpacked = sum(member.file_size for member in files)
    limits.check_size(unpacked, byte_limit)
    # Members that overlap, to count the same packed bytes again, cannot reach past the directory.
    limits.check_packing(min(sum(member.compress_size for member in files), archive.start_dir), unpacked)
    return files


def member_name(member: zipfile.ZipInfo) -> str:
    """A member's path. macOS writes UTF-8 names without saying so."""
    if not member.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A member's bytes; never more than its header declares."""
    limits.check_size(member.file_size, limits.most().file_bytes)
    if member.flag_bits & _ENCRYPTED:
        raise InputError("It is protected by a password. Unpack the zip and load the files.")
    # The other methods give no way to bound what one read unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It is packed by an unusual method. Unpack the zip and load the files.")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def open_package(data: bytes) -> io.BytesIO:
    """An unpacked copy of a DOCX, XLSX, EPUB or the like, which another library can read without limits."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as plain:
        for name, member in {member_name(each): each for each in members(archive, limits.most().file_bytes)}.items():
            plain.writestr(name, read_member(archive, member))
    copy.seek(0)
    return copy


def gunzip(data: bytes) -> bytes:
    """The content of a gzip file, which declares no size that can be trusted."""
    pieces, size = [], 0
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        while piece := stream.read(limits.MEGABYTE):
            size += len(piece)
            limits.check_size(size, limits.most().file_bytes)
            limits.check_packing(len(data), size)
            pieces.append(piece)
    return b"".join(pieces)
