"""Turn a fitted model into the parts that a project's steps can share, and back: texts, tokens, vectors and model.

What is saved is the records' own fields, and msgspec checks them against their annotations when they are read. A field
that a record gains needs a default under which an older project behaves as it did, or else a migration.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import msgspec
import numpy as np

from mixlda_core.embeddings.records import WordVectors
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.model.fitted import FittedGibbs, FittedModel, FittedStream
from mixlda_core.projects.packing import Groups
from mixlda_core.reading.records import Document, ReceiptLine


def _values(record: Any, *apart: str) -> dict[str, Any]:
    """A record's fields, but for those that are saved `apart`."""
    return {field.name: getattr(record, field.name) for field in fields(record) if field.name not in apart}


def _columns(kind: type, records: Sequence[object]) -> dict[str, list[Any]]:
    return {field.name: [getattr(record, field.name) for record in records] for field in fields(kind)}


def _rows(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    lists = (column.tolist() if getattr(column, "ndim", 0) == 1 else column for column in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def _file_vectors(vectors: WordVectors) -> dict[str, Any]:
    keys = list(vectors.rows)
    return {"source": vectors.source, "notices": vectors.notices, "keys": keys, "matrix": vectors.look_up(keys)}


def parts_of(fitted: FittedModel) -> dict[str, Groups]:
    """Divide a model into its parts, each a few groups of values."""
    corpus = fitted.corpus
    embeddings = fitted.embeddings
    model = {"model": _values(fitted, "corpus", "embeddings", "checkpoint")}
    if isinstance(fitted, FittedStream):
        model["stream"] = _values(fitted.checkpoint, "learner")
        model["learner"] = dict(fitted.checkpoint.learner)
    else:
        model["gibbs"] = _values(fitted.checkpoint, "trace")
        model["trace"] = {name: np.array(column) for name, column in _columns(Snapshot, fitted.trace).items()}
    parts: dict[str, Groups] = {
        "texts": {"documents": _columns(Document, corpus.documents)},
        "tokens": {
            "collection": _values(corpus.collection, "documents", "receipt"),
            "receipt": _columns(ReceiptLine, corpus.collection.receipt),
            "corpus": _values(corpus, "collection"),
        },
        "model": model,
    }
    if embeddings:
        parts["vectors"] = {"embeddings": _values(embeddings, "from_file", "encodings")}
    if embeddings and embeddings.encodings:
        parts["vectors"] = {**parts["vectors"], "encodings": _values(embeddings.encodings)}
    if embeddings and embeddings.from_file:
        parts["file"] = {"file_vectors": _file_vectors(embeddings.from_file)}
    return parts


def model_from(groups: Groups) -> FittedModel:
    """Rebuild a model from the groups of all its parts. Its types are checked, but not yet its arrays."""
    collection = {**groups["collection"], "documents": _rows(groups["documents"]), "receipt": _rows(groups["receipt"])}
    model = {**groups["model"], "corpus": {**groups["corpus"], "collection": collection}}
    if embeddings := groups.get("embeddings"):
        model["embeddings"] = dict(embeddings)
    if encodings := groups.get("encodings"):
        model["embeddings"]["encodings"] = encodings
    if file := groups.get("file_vectors"):
        model["embeddings"]["from_file"] = {**file, "rows": {key: row for row, key in enumerate(file["keys"])}}
    if "stream" in groups:
        model["checkpoint"] = {**groups["stream"], "learner": groups["learner"]}
        return msgspec.convert(model, FittedStream)
    model["checkpoint"] = {**groups["gibbs"], "trace": _rows(groups["trace"])}
    return msgspec.convert(model, FittedGibbs)
