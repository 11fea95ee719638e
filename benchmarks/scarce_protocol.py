"""The panel's ten rows of scarce text, their samples, and BERTopic's topics for them."""

import json
import subprocess
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from benchmarks.protocol import data_file
from mixlda_core.embeddings.encoders import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from mixlda_core.reading.records import Collection, Document

BERTOPIC_SCRIPT = Path(__file__).with_name("bertopic_peer.py")


class Row(NamedTuple):
    """So many texts of a file. With several `columns`, the texts take turns among them."""

    file: str
    columns: tuple[str, ...]
    size: int
    is_short: bool
    is_english: bool = False
    tuned_on: bool = False


ROWS = {
    "Sentences, English": Row("sentences.csv.gz", ("en",), 400, is_short=True, is_english=True, tuned_on=True),
    "Sentences, German": Row("sentences.csv.gz", ("de",), 400, is_short=True, tuned_on=True),
    "Sentences, Russian": Row("sentences.csv.gz", ("ru",), 400, is_short=True),
    "Sentences, Chinese": Row("sentences.csv.gz", ("zh",), 400, is_short=True),
    "Sentences, three languages": Row("sentences.csv.gz", ("en", "de", "fr"), 400, is_short=True),
    "French headlines": Row("french-news.csv.gz", ("headline",), 300, is_short=True, tuned_on=True),
    "Old Bailey": Row("old-bailey.csv.gz", ("text",), 150, is_short=False, is_english=True, tuned_on=True),
    "Reuters": Row("reuters.csv.gz", ("text",), 150, is_short=False, is_english=True),
    "German news": Row("german-news.csv.gz", ("text",), 150, is_short=False, tuned_on=True),
    "French news": Row("french-news.csv.gz", ("text",), 80, is_short=False),
}


class Sample(NamedTuple):
    """Raw texts, their true labels, and the number of labels in the whole file."""

    row: Row
    texts: list[str]
    labels: list[str]
    topics: int

    @property
    def collection(self) -> Collection:
        return Collection("sample", tuple(Document(str(number), (text,)) for number, text in enumerate(self.texts)))


@cache
def _shuffled(data: Path | None, file: str) -> pd.DataFrame:
    return pd.read_csv(data_file(data, file), keep_default_na=False).sample(frac=1, random_state=3)


def draw_sample(data: Path | None, row: Row, number: int) -> Sample:
    """Take the first, second or a later `row.size` texts of the shuffled file."""
    whole = _shuffled(data, row.file)
    records = whole.iloc[number * row.size : (number + 1) * row.size].to_dict("records")
    texts = [record[row.columns[place % len(row.columns)]] for place, record in enumerate(records)]
    return Sample(row, texts, [record["label"] for record in records], whole["label"].nunique())


def bertopic_topics(python: str, samples: Sequence[Sample], folder: Path) -> list[dict[str, list[int]]]:
    """Give each sample's topics from BERTopic, both ways, with the encoder that we use for it.

    `python` is that of BERTopic's environment. What it finds is kept in `folder`, and not found again.
    """
    jobs = [
        {
            "texts": sample.texts,
            "topics": sample.topics,
            "encoder": (ENGLISH_ENCODER if sample.row.is_english else MULTILINGUAL_ENCODER).model,
        }
        for sample in samples
    ]
    asked = json.dumps(jobs)
    labels = folder / f"{sha256(asked.encode() + BERTOPIC_SCRIPT.read_bytes()).hexdigest()[:16]}.json"
    if not labels.exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "jobs.json").write_text(asked, "utf-8")
        files = [folder / "jobs.json", labels, folder / "encodings.npz"]
        subprocess.run([python, "-I", BERTOPIC_SCRIPT, "rows", *files], check=True)
    return json.loads(labels.read_text("utf-8"))
