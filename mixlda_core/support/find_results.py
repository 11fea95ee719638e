"""Finding our results among a folder's files: by its manifest, or as releases 1 and 2 left them, with none."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import msgspec

from mixlda_core.support.folder_manifest import MANIFEST, Entry, FolderManifest, parse_manifest, plain_name

#: Gives the bytes of a file by its name, or none if it cannot be read.
Reader = Callable[[str], bytes]

# These lists are what releases 1 and 2 wrote. They never grow: a new file is known by the manifest.
_MALLET = ("state.mallet.gz", "topic_keys.mallet.txt", "doc_topics.mallet.txt", "word_weights.mallet.txt")
_RELEASE_1_MODEL = (
    "run.json", "project.mixlda", "topics.csv", "topic_words.csv", "document_topics.csv", "passage_topics.csv",
    "trace.csv", "stream_words.csv", "languages.csv", "receipt.csv", "methods.txt", "results.xlsx", "report.html",
    *_MALLET,
)  # fmt: skip
_RELEASE_2_MODEL = (*_RELEASE_1_MODEL, "commands.txt", "common_words.csv", "thinned_words.csv", "quotations.csv")
_TABLES = tuple(name for name in _RELEASE_2_MODEL if name.endswith(".csv"))
_COMPARISON = (
    "comparison.csv", "side_by_side.csv", "failures.csv", "differences.csv", "embeddings.csv", "topic_sweep.csv",
    "learning_curve.csv", "verdict.txt",
)  # fmt: skip


class _OldOutput(NamedTuple):
    """Files that were written together, with no run.json to name them. The first is known by how it starts."""

    command: str
    names: tuple[str, ...]
    start: bytes


_OLD_OUTPUTS = (
    _OldOutput("model", _TABLES, b"topic,label,share,npmi"),
    _OldOutput("model", ("methods.txt",), b"Topics were modelled with MixLDA"),
    _OldOutput("model", ("commands.txt",), b"# These commands repeat the analysis with MixLDA"),
    _OldOutput("infer", ("receipt.csv", "document_topics.csv", "passage_topics.csv"), b"name,status,detail"),
    _OldOutput("groups", ("group_differences.csv", "group_differences.txt"), b"topic,label,group,against"),
    _OldOutput("compare", _COMPARISON, b"model,topics,seed"),
    _OldOutput("model", _MALLET, b"\x1f\x8b\x08\x00\x00\x00\x00\x00"),
)
_OLD_NAMES = {*_RELEASE_2_MODEL, *(name for output in _OLD_OUTPUTS for name in output.names)}
_KEPT_RUN = re.compile(r"[0-9a-f]{32}\.json")


class _RunRecord(msgspec.Struct):
    """What tells our run.json from another program's. Release 2 added the last two fields."""

    version: str
    settings: dict[str, Any]
    npmi_reference: str
    thinned_tokens: int | None = None
    files: dict[str, str] | None = None


def find_results(names: Collection[str], read: Reader) -> FolderManifest:
    """Return the manifest of a folder with these files, with entries added for results that it does not list."""
    saved = parse_manifest(read(MANIFEST)) if MANIFEST in names else None
    manifest = saved or FolderManifest({})
    listed = manifest.names()
    unlisted = sorted(name for name in names if name not in listed and plain_name(name) in _OLD_NAMES)
    # Where topics-mixlda.csv stands beside topics.csv, the first is ours.
    by_plain_name = {plain_name(name): name for name in sorted(unlisted, key=len) if "-earlier" not in name}

    found = _model_files(names, by_plain_name, read)
    for output in _OLD_OUTPUTS:
        present = [by_plain_name[name] for name in output.names if name in by_plain_name]
        present = [name for name in present if name not in found]
        witness = by_plain_name.get(output.names[0], "")
        if witness in present and _starts_with(read(witness), output.start):
            found |= dict.fromkeys(present, Entry(output.command, ""))
    if found:
        found |= {name: Entry("model", "", kept=True) for name in unlisted if "-earlier" in name}
    manifest.files |= {name: entry for name, entry in found.items() if name not in listed}
    return manifest


def result_names(names: Collection[str], read: Reader) -> set[str]:
    """Return the names, among those of one folder's files, that are not to be read as texts."""
    kept_runs = {name for name in names if _is_kept_run(name, read)}
    return (find_results(names, read).names() | {MANIFEST} | kept_runs).intersection(names)


def _model_files(names: Collection[str], unlisted: dict[str, str], read: Reader) -> dict[str, Entry]:
    """List the files that go with an unlisted run.json. `unlisted` leads from plain names to the files' own."""
    if "run.json" not in unlisted:
        return {}
    try:
        record = msgspec.json.decode(read(unlisted["run.json"]), type=_RunRecord)
    except (ValueError, RecursionError):
        return {}
    if record.files is not None:
        digests = {name: digest for name, digest in record.files.items() if name in names}
    else:
        possible = _RELEASE_1_MODEL if record.thinned_tokens is None else _RELEASE_2_MODEL
        digests = {unlisted[name]: "" for name in possible if name in unlisted}
    digests[unlisted["run.json"]] = ""
    return {name: Entry("model", digest) for name, digest in digests.items()}


def _starts_with(data: bytes, start: bytes) -> bool:
    """Compare the start of a file, whichever separator it has, with a byte-order mark or without."""
    return data[:100].removeprefix(b"\xef\xbb\xbf").replace(b";", b",").startswith(start)


def _is_kept_run(name: str, read: Reader) -> bool:
    """Know a comparison's finished run. These are a cache, written one by one long before any manifest."""
    return bool(_KEPT_RUN.fullmatch(name)) and read(name).startswith(b'{"cell": {')
