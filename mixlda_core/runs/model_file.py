"""model.npz, the part of a project that labelling leaves alone: a `Result` as arrays and one JSON record."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import IO, Any

import numpy as np

from mixlda_core.corpus import limits
from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.records import Collection, Corpus, Document, ReceiptLine
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.result import Result
from mixlda_core.stream.settings import StreamSettings

_RECORD = "record.json"


def _arrays(prefix: str, record: Any) -> dict[str, np.ndarray]:
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    return {f"{prefix}.{name}": value for name, value in values.items() if isinstance(value, np.ndarray)}


def _values(record: Any, names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names.split()}


def write_model(result: Result, file: IO[bytes]) -> None:
    corpus, embeddings = result.corpus, result.embeddings
    record = {
        "family": "gibbs" if isinstance(result.settings, Settings) else "stream",
        "settings": asdict(result.settings),
        "result": _values(result, "word_prior sampling_seconds version"),
        "embeddings": embeddings and _values(embeddings, "source notices"),
        "options": asdict(corpus.options),
        "corpus": _values(corpus, "languages vocabulary rare_vocabulary min_count dropped_names phrases"),
        "collection": _values(corpus.collection, "name languages credit ambiguous_date"),
        "documents": [(each.id, each.texts, dict(each.metadata), each.date) for each in corpus.documents],
        "receipt": [(line.name, line.status, line.detail) for line in corpus.collection.receipt],
    }
    arrays = _arrays("result", result) | _arrays("corpus", corpus)
    arrays |= _arrays("embeddings", embeddings) if embeddings else {}
    arrays |= {f"state.{name}": array for name, array in result.state.items()}
    for field in fields(Snapshot):
        arrays[f"history.{field.name}"] = np.array([getattr(each, field.name) for each in result.history])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(_RECORD, "w", force_zip64=True) as member:
            member.write(json.dumps(record, ensure_ascii=False).encode("utf-8", "surrogatepass"))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.asarray(array, order="C"), allow_pickle=False)


def _tuples(value: Any) -> Any:
    """JSON's lists as the tuples that the records hold."""
    if isinstance(value, dict):
        return {key: _tuples(each) for key, each in value.items()}
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def read_model(file: IO[bytes]) -> Result:
    """The saved model, not yet checked."""
    groups: Mapping[str, dict[str, Any]] = {name: {} for name in ("result", "corpus", "embeddings", "state", "history")}
    with zipfile.ZipFile(file) as archive:
        limits.check_size(sum(member.file_size for member in archive.infolist()), limits.most().total_bytes)
        record = _tuples(json.loads(archive.read(_RECORD)))
        for name in set(archive.namelist()) - {_RECORD}:
            group, _, key = name.removesuffix(".npy").partition(".")
            with archive.open(name) as member:
                groups[group][key] = np.asarray(np.lib.format.read_array(member, allow_pickle=False), order="C")
    collection = Collection(
        documents=tuple(Document(*each) for each in record["documents"]),
        receipt=tuple(ReceiptLine(*line) for line in record["receipt"]),
        **record["collection"],
    )
    columns = (groups["history"][field.name] for field in fields(Snapshot))
    rows = zip(*(column.tolist() if column.ndim == 1 else column for column in columns), strict=True)
    return Result(
        corpus=Corpus(collection, CorpusOptions(**record["options"]), **record["corpus"], **groups["corpus"]),
        settings={"gibbs": Settings, "stream": StreamSettings}[record["family"]](**record["settings"]),
        embeddings=record["embeddings"] and Embeddings(**record["embeddings"], **groups["embeddings"]),
        history=tuple(Snapshot(*row) for row in rows),
        state=groups["state"],
        **(record["result"] | groups["result"]),
    )
