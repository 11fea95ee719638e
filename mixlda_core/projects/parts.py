"""A `Result` as the parts that a project's steps can share: texts, tokens, vectors and model."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings, WordVectors
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.model.result import Result
from mixlda_core.model.steering import Steering
from mixlda_core.projects.packing import Groups
from mixlda_core.projects.schema import migrated, saved, saved_fields
from mixlda_core.reading.records import Collection, Document, ReceiptLine
from mixlda_core.stream.settings import StreamSettings

_FAMILIES = {"gibbs": Settings, "stream": StreamSettings}


def _columns(record: type, rows: Iterable[object]) -> dict[str, list[Any]]:
    return {name: [getattr(row, name) for row in rows] for name in saved_fields(record)}


def _file_vectors(vectors: WordVectors) -> dict[str, Any]:
    keys = list(vectors.rows)
    return {"source": vectors.source, "notices": vectors.notices, "keys": keys, "matrix": vectors.look_up(keys)}


def parts_of(result: Result) -> dict[str, Groups]:
    corpus, embeddings = result.corpus, result.embeddings
    parts: dict[str, Groups] = {
        "texts": {"documents": _columns(Document, corpus.documents)},
        "tokens": {
            "collection": saved(corpus.collection),
            "receipt": _columns(ReceiptLine, corpus.collection.receipt),
            "options": saved(corpus.options),
            "corpus": saved(corpus),
        },
        "model": {
            "gibbs" if result.gibbs else "stream": saved(result.settings),
            "result": saved(result),
            "steering": saved(result.steering),
            "state": result.state,
            "history": {name: np.array(values) for name, values in _columns(Snapshot, result.history).items()},
        },
    }
    if embeddings:
        parts["vectors"] = {"embeddings": saved(embeddings)}
    if embeddings and embeddings.from_file:
        parts["file"] = {"file_vectors": _file_vectors(embeddings.from_file)}
    return parts


def from_format_1(groups: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has one part, with rows in place of columns and the settings' family beside them."""
    for name, record in (("documents", Document), ("receipt", ReceiptLine)):
        groups[name] = {field: [row[at] for row in groups[name]] for at, field in enumerate(saved_fields(record, 1))}
    return groups | {groups["family"]: groups["settings"], "steering": {}}


def result_from(groups: Mapping[str, Any], version: int) -> Result:
    """The model in the groups of all its parts, not yet checked."""

    def one(record: type, group: str, **members: Any) -> Any:
        return record(**migrated(record, groups[group], version), **members)

    def many(record: type, group: str) -> tuple[Any, ...]:
        names = saved_fields(record, version)
        added = migrated(record, dict.fromkeys(names), version)
        columns = (groups[group][name] for name in names)
        lists = (column.tolist() if getattr(column, "ndim", 0) == 1 else column for column in columns)
        return tuple(record(**added | dict(zip(names, row, strict=True))) for row in zip(*lists, strict=True))

    from_file = None
    if file := groups.get("file_vectors"):
        rows = {key: row for row, key in enumerate(file["keys"])}
        from_file = WordVectors(file["source"], rows, file["matrix"], file["notices"])
    texts = {"documents": many(Document, "documents"), "receipt": many(ReceiptLine, "receipt")}
    collection = one(Collection, "collection", **texts)
    (family,) = _FAMILIES.keys() & groups.keys()
    return one(
        Result,
        "result",
        corpus=one(Corpus, "corpus", collection=collection, options=one(CorpusOptions, "options")),
        settings=one(_FAMILIES[family], family),
        embeddings=one(Embeddings, "embeddings", from_file=from_file) if groups.get("embeddings") else None,
        history=many(Snapshot, "history"),
        steering=one(Steering, "steering"),
        state=groups["state"],
    )
