"""Pack groups of named values as one zip: arrays as .npy members, and all else in record.json. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from hashlib import sha256
from typing import IO, Any

import msgspec
import numpy as np

from mixlda_core.support import limits

#: Values by group and name. Each is an array or plain JSON data.
Groups = Mapping[str, Mapping[str, Any]]

_RECORD = "record.json"


def _shrinks(array: np.ndarray) -> bool:
    """Tell from a sample whether an array is worth compressing.

    Vectors hardly do, and trying is most of the time that a large project takes to save.
    """
    middle = array.ravel()[array.size // 2 :][:10_000].tobytes()
    return len(zlib.compress(middle, 1)) < 0.85 * len(middle)


class Package:
    """Groups that are ready to be written. Equal ones have the same `digest`."""

    def __init__(self, groups: Groups) -> None:
        self._arrays = {
            f"{group}.{name}": np.asarray(value, order="C")
            for group, values in groups.items()
            for name, value in values.items()
            if isinstance(value, np.ndarray)
        }
        plain = {
            group: {name: value for name, value in values.items() if not isinstance(value, np.ndarray)}
            for group, values in groups.items()
        }
        self._record = json.dumps(msgspec.to_builtins(plain), ensure_ascii=False).encode("utf-8", "surrogatepass")
        whole = sha256(self._record)
        for name, array in self._arrays.items():
            whole.update(f"{name}{array.shape}{array.dtype}".encode())
            whole.update(array.ravel().data)
        self.digest = whole.hexdigest()[:16]

    def write(self, file: IO[bytes]) -> None:
        """Write the zip."""
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(_RECORD, "w", force_zip64=True) as member:
                member.write(self._record)
            for name, array in self._arrays.items():
                archive.compression = zipfile.ZIP_DEFLATED if _shrinks(array) else zipfile.ZIP_STORED
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


def tuples(value: Any) -> Any:
    """Turn JSON's lists into the tuples that the records hold."""
    if isinstance(value, dict):
        return {key: tuples(each) for key, each in value.items()}
    return tuple(map(tuples, value)) if isinstance(value, list) else value


def read_plain_values(file: IO[bytes]) -> dict[str, Any]:
    """Read a package's groups without their arrays."""
    with zipfile.ZipFile(file) as archive:
        limits.check_size(archive.getinfo(_RECORD).file_size, limits.current().total_bytes)
        return dict(tuples(json.loads(archive.read(_RECORD))))


def unpack(file: IO[bytes]) -> dict[str, Any]:
    """Read what `Package.write` wrote."""
    with zipfile.ZipFile(file) as archive:
        limits.check_size(sum(member.file_size for member in archive.infolist()), limits.current().total_bytes)
        groups = tuples(json.loads(archive.read(_RECORD)))
        for name in sorted(set(archive.namelist()) - {_RECORD}):
            group, _, key = name.removesuffix(".npy").partition(".")
            with archive.open(name) as member:
                array = np.lib.format.read_array(member, allow_pickle=False)
            groups.setdefault(group, {})[key] = np.asarray(array, order="C")
    return groups
