"""Topics from very little text: default settings beside BERTopic, NMF and tomotopy, on ten rows of the panel."""

import os
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.peers import tomotopy_fit
from benchmarks.protocol import print_table, run_parts
from benchmarks.scarce_protocol import BERTOPIC_SCRIPT, ROWS, Row, Sample, bertopic_topics, draw_sample
from mixlda_core import Corpus, Result, Settings, fit
from mixlda_core.api import inferred_tables
from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.embeddings.automatic import offline_source

OURS = "MixLDA"
OFFLINE = "MixLDA, offline"
_SAMPLES = (0, 1)
_CURVE_ROWS = ("Sentences, German", "Reuters")
_CURVE_SIZES = (50, 100, 200, 400, 1000)


@cache
def corpus_of(data: Path, row: Row, number: int) -> Corpus:
    return build_corpus(draw_sample(data, row, number).collection, CorpusOptions())


@cache
def default_fit(data: Path, row: Row, number: int) -> Result:
    return fit(corpus_of(data, row, number), Settings(topics=draw_sample(data, row, number).topics))


def nmi(sample: Sample, shares: np.ndarray) -> float:
    """Compare each document's largest topic with its label. The documents with no topic count as one more topic."""
    largest = np.where(np.isnan(shares[:, 0]), -1, np.nan_to_num(shares).argmax(axis=1))
    return normalized_mutual_info_score(sample.labels, largest)


def _peer_scores(sample: Sample, corpus: Corpus) -> dict[str, float]:
    """Score NMF and tomotopy on our words, in whole documents. NMF does best here with the logarithm of the counts."""
    if corpus.passage_count > len(corpus.documents):
        corpus = build_corpus(sample.collection, CorpusOptions(passage_words=0))
    has_words = corpus.passage_lengths > 0
    tf_idf = TfidfTransformer(sublinear_tf=True).fit_transform(corpus.passage_words[has_words])
    found = {
        "NMF": NMF(sample.topics, max_iter=1000, random_state=0).fit_transform(tf_idf),
        "tomotopy": tomotopy_fit(corpus, 0, sample.topics).shares,
    }
    scores = {}
    for name, weights in found.items():
        shares = np.full((corpus.passage_count, sample.topics), np.nan)
        shares[has_words] = weights
        scores[name] = nmi(sample, shares)
    return scores


def _scores(arguments: Namespace, drawn: Sequence[tuple[str, Row, int]]) -> pd.DataFrame:
    """Score every program on each titled sample, and average over the samples of a title."""
    if not arguments.bertopic:
        raise SystemExit("This part needs --bertopic, the Python of an environment that has BERTopic.")
    samples = [draw_sample(arguments.data, row, number) for _, row, number in drawn]
    theirs = bertopic_topics(arguments.bertopic, samples, arguments.keep)
    records = []
    for (title, row, number), sample, ways in zip(drawn, samples, theirs, strict=True):
        corpus = corpus_of(arguments.data, row, number)
        offline = fit(corpus, Settings(topics=sample.topics, embeddings=offline_source(corpus)))
        records.append(
            {
                "Texts": title,
                OURS: nmi(sample, default_fit(arguments.data, row, number).document_shares),
                OFFLINE: nmi(sample, offline.document_shares),
                **{way: normalized_mutual_info_score(sample.labels, found) for way, found in ways.items()},
                **_peer_scores(sample, corpus),
            }
        )
    return pd.DataFrame(records).groupby("Texts", sort=False).mean()


def _print_with_lead(title: str, scores: pd.DataFrame) -> None:
    lead = scores[OURS] - scores.drop(columns=[OURS, OFFLINE]).max(axis=1)
    print_table(title, scores.assign(Lead=lead.map("{:+.3f}".format)).reset_index().to_dict("records"))


def rows(arguments: Namespace) -> None:
    scores = _scores(arguments, [(name, row, number) for name, row in ROWS.items() for number in _SAMPLES])
    is_short = np.array([row.is_short for row in ROWS.values()])
    is_tuned = np.array([row.tuned_on for row in ROWS.values()])
    groups = {"Short rows": is_short, "Long rows": ~is_short, "Rows not tuned on": ~is_tuned}
    means = pd.DataFrame({title: scores[chosen].mean() for title, chosen in groups.items()}).T
    _print_with_lead("NMI, mean of two samples", pd.concat([scores, means]).rename_axis("Texts"))


def curve_samples() -> list[tuple[str, Row, int]]:
    """List the learning curve's samples: two of each size, and one of the largest."""
    return [
        (f"{name}: {size:,}", ROWS[name]._replace(size=size), number)
        for name in _CURVE_ROWS
        for size in _CURVE_SIZES
        for number in (_SAMPLES if size < max(_CURVE_SIZES) else _SAMPLES[:1])
    ]


def curve(arguments: Namespace) -> None:
    _print_with_lead("NMI by the number of documents", _scores(arguments, curve_samples()))


def new(arguments: Namespace) -> None:
    """Each sample's model is applied to the other sample."""
    records = []
    for name, row in ROWS.items():
        fitted, inferred = [], []
        for own, other in (_SAMPLES, _SAMPLES[::-1]):
            result = default_fit(arguments.data, row, own)
            unseen = draw_sample(arguments.data, row, other)
            shares = inferred_tables(result, unseen.collection)[0]["document_topics"].filter(like="topic_")
            fitted.append(nmi(draw_sample(arguments.data, row, own), result.document_shares))
            inferred.append(nmi(unseen, shares.to_numpy()))
        gap = np.mean(inferred) - np.mean(fitted)
        records.append({"Texts": name, "Fitted": np.mean(fitted), "New": np.mean(inferred), "Gap": f"{gap:+.3f}"})
    print_table("NMI of fitted documents and of new ones", records)


def models(arguments: Namespace) -> None:
    """ADAP against DISC, with the same guide."""
    records = []
    for name, row in ROWS.items():
        scores = []
        for number in _SAMPLES:
            sample, adap = draw_sample(arguments.data, row, number), default_fit(arguments.data, row, number)
            disc = fit(corpus_of(arguments.data, row, number), replace(adap.gibbs, model="disc"))
            scores.append([nmi(sample, result.document_shares) for result in (adap, disc)])
        records.append({"Texts": name, **dict(zip(("ADAP", "DISC"), np.mean(scores, axis=0), strict=True))})
    records.append({"Texts": "Mean", **pd.DataFrame(records).mean(numeric_only=True)})
    print_table("NMI under the default guide", records)


def _measured(command: Sequence[object], folder: str) -> dict[str, object]:
    """Run a command with an empty cache of encodings, and take its times and its peak memory."""
    began = time.perf_counter()
    environment = {**os.environ, "MIXLDA_DATA": folder}
    child = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return {
        "Seconds": f"{time.perf_counter() - began:.1f}",
        "Processor seconds": f"{usage.ru_utime + usage.ru_stime:.1f}",
        "Peak MB": usage.ru_maxrss // 1024,
    }


def process(arguments: Namespace) -> None:
    """400 German sentences from a file to tables, as whole processes on Linux. The encoder has been downloaded."""
    sample = draw_sample(arguments.data, ROWS["Sentences, German"], 0)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "texts.csv")
        pd.DataFrame({"text": sample.texts}).to_csv(file, index=False)
        ours = [sys.executable, "-m", "mixlda_ui", "fit", file, "--topics", sample.topics, "--out", f"{folder}/out"]
        commands = {
            OURS: ours,
            f"{OURS}, again": ours,
            "BERTopic, k-means": [arguments.bertopic, "-I", BERTOPIC_SCRIPT, "table", file, sample.topics, folder],
        }
        records = [{"Program": title, **_measured(command, folder)} for title, command in commands.items()]
    print_table("From a file to tables", records)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (rows, curve, new, models, process)})
