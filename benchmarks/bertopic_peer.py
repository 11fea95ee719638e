"""Run BERTopic, in an environment of its own that needs nothing of MixLDA.

python bertopic_peer.py rows JOBS.json LABELS.json ENCODINGS.npz    many samples, both ways
python bertopic_peer.py table TEXTS.csv TOPICS OUT_FOLDER           one file to tables, for timing
"""

import json
import sys
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from umap import UMAP


def seeded_umap() -> UMAP:
    """BERTopic's default reduction, with a seed."""
    return UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", low_memory=False, random_state=0)


def both_ways(texts: list[str], vectors: np.ndarray, topics: int) -> dict[str, list[int]]:
    """Give each text's topic: by HDBSCAN, merged to K topics and with its outliers given one, and by k-means."""
    dense = BERTopic(umap_model=seeded_umap(), nr_topics=topics + 1, language="multilingual")
    found, _ = dense.fit_transform(texts, vectors)
    if min(found) < 0 <= max(found):
        found = dense.reduce_outliers(texts, found, strategy="embeddings", embeddings=vectors)
    k_means = KMeans(topics, n_init=10, random_state=0)
    even, _ = BERTopic(umap_model=seeded_umap(), hdbscan_model=k_means, language="multilingual").fit_transform(
        texts, vectors
    )
    return {"BERTopic": list(map(int, found)), "BERTopic, k-means": list(map(int, even))}


def rows(jobs: str, labels: str, encodings: str) -> None:
    """Do each job, which has `texts`, `topics` and an `encoder`. Each text is encoded once, and kept in a file."""
    known = dict(np.load(encodings)) if Path(encodings).exists() else {}
    outcomes = []
    for job in json.loads(Path(jobs).read_text("utf-8")):
        keys = [sha256(f"{job['encoder']} {text}".encode()).hexdigest() for text in job["texts"]]
        if wanted := {key: text for key, text in zip(keys, job["texts"], strict=True) if key not in known}:
            vectors = SentenceTransformer(job["encoder"]).encode(list(wanted.values()))
            known.update(zip(wanted, vectors, strict=True))
            np.savez(encodings, **known)
        outcomes.append(both_ways(job["texts"], np.array([known[key] for key in keys]), job["topics"]))
    Path(labels).write_text(json.dumps(outcomes), "utf-8")


def table(file: str, topics: str, out: str) -> None:
    """Go from a table of texts to tables of topics and documents, as a user of BERTopic would."""
    texts = pd.read_csv(file)["text"].tolist()
    model = BERTopic(language="multilingual", hdbscan_model=KMeans(int(topics), random_state=0))
    model.fit(texts)
    model.get_topic_info().to_csv(Path(out, "topics.csv"))
    model.get_document_info(texts).to_csv(Path(out, "documents.csv"))


if __name__ == "__main__":
    {"rows": rows, "table": table}[sys.argv[1]](*sys.argv[2:])
