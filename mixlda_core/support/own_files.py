"""Knowing our own results again, by name and content, so that they are neither read as texts nor taken for others'."""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress

#: Enough of a file to tell.
_HEAD_BYTES = 200_000


def _table(*columns: str) -> str:
    """The start of our CSV, with either separator."""
    return "\xef\xbb\xbf" + "[,;]".join(columns)


#: How each file of a model begins, read as Latin-1. A workbook is known by its list of sheets.
MODEL_FILES = {
    "project.mixlda": r"PK.{28}project\.json",
    "topics.csv": _table("topic", "label", "share", "npmi"),
    "topic_words.csv": _table("topic", "language", "rank", "word"),
    "document_topics.csv": _table("id", r"([^\r]*[,;])?topic_1", "topic_2"),
    "passage_topics.csv": _table("id", "document_id", "position", "start"),
    "trace.csv": _table("sweep", "npmi", "mean_pi"),
    "stream_words.csv": _table("batch", "date", "topic", "rank"),
    "languages.csv": _table("language", "words", "tokens", "npmi"),
    "common_words.csv": _table("word", "tokens", "share"),
    "thinned_words.csv": _table("work", "word", "tokens"),
    "group_differences.csv": _table("topic", "label", "group", "against"),
    "group_differences.txt": "Difference in each topic",
    "quotations.csv": _table("text", "citation", "author", "title", "date", "place"),
    "receipt.csv": _table("name", "status", "detail"),
    "run.json": r'\{\s+"version": "[^"]+",\s+"settings": \{',
    "methods.txt": "Topics were modelled with MixLDA",
    "commands.txt": "# These commands repeat the analysis with MixLDA",
    "results.xlsx": '.*<sheet name="topic_words".*<sheet name="methods"',
    "report.html": r"<!doctype html>.{0,400}content=\"default-src 'none';",
    "state.mallet.gz": r"\x1f\x8b\x08\x00{5}",
    "topic_keys.mallet.txt": r"0\t[\d.]+\t",
    "doc_topics.mallet.txt": r"0\t\S+\t\d",
    "word_weights.mallet.txt": r"0\t\S+\t\d",
}
_ANSWER = _table(r"[^\r]*(model|topics|embeddings|size)")
_FILES = MODEL_FILES | {
    "comparison.csv": _table("model", "topics", "seed"),
    "failures.csv": _table("model", "topics", "seed"),
    "side_by_side.csv": _table("row", "model", "topic"),
    **dict.fromkeys(("differences.csv", "embeddings.csv", "topic_sweep.csv", "learning_curve.csv"), _ANSWER),
    "verdict.txt": ".*Topics are scored against",
}
_BESIDE = re.compile(r"-(mixlda|earlier)(-\d+)?(?=\.)")
_KEPT_RUN = re.compile(r"[0-9a-f]{32}\.json")


def beside(name: str, tag: str, number: int) -> str:
    """Another name for a file: `tag` is "mixlda" where its own is taken, and "earlier" where it makes way."""
    return name.replace(".", f"-{tag}{f'-{number}' * (number > 1)}.", 1)


def _head(name: str, data: bytes) -> bytes:
    if name.endswith(".xlsx"):
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(io.BytesIO(data)) as package:
            return package.open("xl/workbook.xml").read(_HEAD_BYTES)
    return data[:_HEAD_BYTES]


def is_own_file(name: str, read: Callable[[], bytes]) -> bool:
    """`read` is called only for a `name` that we use."""
    start = r'\{"cell": \{' if _KEPT_RUN.fullmatch(name) else _FILES.get(_BESIDE.sub("", name))
    return bool(start and re.match(start, _head(name, read()).decode("latin-1"), re.DOTALL))
