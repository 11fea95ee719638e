"""The stream model: accuracy and speed on 20 Newsgroups, new words in the State of the Union, and memory.

Everything runs on one thread, and times are CPU times.
"""

import re
import sys
import time
import tracemalloc
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.protocol import corpus_of, data_file, print_table, run_parts
from mixlda_core.analysis.topics.streams import stream_words
from mixlda_core.fitting.streams import StreamPlayer
from mixlda_core.measures.coherence import Reference, mean_of_known
from mixlda_core.reading.inputs import read_documents
from mixlda_core.stream import StreamModel, StreamSettings, stream_corpus

TOPICS = 50
SEEDS = (0, 1, 2)
BUCKETS = 30_000
PEER_BATCH = 256
#: scikit-learn's settings: the best of a search by accuracy on shuffled posts, with a seed not used here.
LARGE_VOCABULARY = {
    "learning_offset": 64,
    "learning_decay": 0.6,
    "topic_word_prior": 1,
    "doc_topic_prior": 0.05,
}
SMALL_VOCABULARY = {
    "batch_size": 128,
    "learning_offset": 64,
    "learning_decay": 0.6,
    "doc_topic_prior": 0.05,
    "total_samples": 11_314,
}
#: tomotopy's dynamic model stays at chance with its default step size. This is the best of a search on the
#: training posts, with a seed not used here.
DYNAMIC = {"min_df": 15, "eta_var": 10, "lr_a": 0.4, "lr_b": 100}

Posts = list[list[str]]


@dataclass(frozen=True, eq=False)
class Newsgroups:
    """The "bydate" split, with the training posts in date order."""

    training: Posts
    training_groups: np.ndarray
    test: Posts
    test_groups: np.ndarray

    @cached_property
    def reference(self) -> Reference:
        return Reference(corpus_of(self.test, 1))

    def order(self, shuffled: bool, seed: int) -> np.ndarray:
        places = np.arange(len(self.training))
        return np.random.default_rng(seed).permutation(places) if shuffled else places


class Fitted(NamedTuple):
    """A trained model. `shares` places posts; `training_shares`, if given, are its own for those it saw."""

    shares: Callable[[Posts], np.ndarray]
    top_words: Callable[[], Sequence[Sequence[str]]]
    training_shares: Callable[[], np.ndarray] | None = None
    counting_seconds: float = 0.0


Fit = Callable[[Posts, int], Fitted]


@cache
def newsgroups(data: Path | None) -> Newsgroups:
    table = pd.read_csv(data_file(data, "20newsgroups.csv.gz"), keep_default_na=False).sort_values(
        "date", kind="stable"
    )
    parts: list[Any] = []
    for split in ("train", "test"):
        rows = table[table["split"] == split]
        found = (re.findall("[a-z]{3,20}", text.lower()) for text in rows["text"])
        parts += [[[word for word in words if word not in ENGLISH_STOP_WORDS] for words in found]]
        parts += [rows["group"].to_numpy()]
    return Newsgroups(*parts)


def ours(posts: Posts, seed: int, **changes: Any) -> Fitted:
    model = StreamModel(StreamSettings(topics=TOPICS, seed=seed, **changes)).partial_fit(posts)
    top_words = model.top_words()
    return Fitted(model.transform, lambda: top_words)


def scikit(posts: Posts, seed: int, vocabulary: str, **settings: Any) -> Fitted:
    """One pass of online LDA. A bucket of the hashed vocabulary is read as its commonest word."""
    began = time.process_time()
    counter: Any = CountVectorizer(analyzer=list)
    if vocabulary == "full":
        counts = counter.fit_transform(posts)
    elif vocabulary == "first-batch":
        counts = counter.fit(posts[:PEER_BATCH]).transform(posts)
    else:
        counter = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False)
        counts = counter.transform(posts)
    counting_seconds = time.process_time() - began
    model = LatentDirichletAllocation(TOPICS, random_state=seed, **{"batch_size": PEER_BATCH} | settings)
    model.partial_fit(counts)

    def top_words() -> list[list[str]]:
        if vocabulary == "hashed":
            words = pd.Series([word for post in posts for word in post]).value_counts(ascending=True).index
            names = dict(zip(counter.transform([word] for word in words).indices, words, strict=True))
        else:
            names = dict(enumerate(counter.get_feature_names_out()))
        return [[names.get(word, "") for word in np.argsort(-row)[:10]] for row in model.components_]

    return Fitted(lambda new: model.transform(counter.transform(new)), top_words, None, counting_seconds)


def tomotopy_fit(posts: Posts, seed: int, slices: int, sweeps: int, **settings: Any) -> Fitted:
    """Batch LDA, or the dynamic model over equal `slices` of the posts, with new posts placed in the last."""
    import tomotopy

    model = (
        tomotopy.DTModel(k=TOPICS, t=slices, seed=seed, **settings)
        if slices
        else tomotopy.LDAModel(k=TOPICS, seed=seed, **settings)
    )
    for number, post in enumerate(posts):
        if post:
            model.add_doc(post, *[number * slices // len(posts)] if slices else [])
    model.train(sweeps, workers=1)
    known, last = set(model.used_vocabs), [slices - 1] if slices else []

    def filled(wanted: Sequence[bool], rows: Sequence[np.ndarray]) -> np.ndarray:
        shares = np.full((len(wanted), TOPICS), 1 / TOPICS)
        shares[np.array(wanted)] = rows
        return shares

    def shares(new: Posts) -> np.ndarray:
        kept = [[word for word in post if word in known] for post in new]
        documents = [model.make_doc(post, *last) for post in kept if post]
        return filled(list(map(bool, kept)), model.infer(documents, workers=1)[0])

    return Fitted(
        shares,
        lambda: [[word for word, _ in model.get_topic_words(topic, *last)] for topic in range(TOPICS)],
        lambda: filled(list(map(bool, posts)), [document.get_topic_dist() for document in model.docs]),
    )


def timed(fit: Fit, posts: Posts, seed: int) -> tuple[Fitted, float]:
    began = time.process_time()
    return fit(posts, seed), time.process_time() - began


def scored(data: Newsgroups, name: str, fit: Fit, shuffled: bool) -> dict[str, object]:
    """A linear SVM learns the groups from the training posts' shares, and is scored on the test posts."""
    runs = []
    for seed in SEEDS:
        order = data.order(shuffled, seed)
        posts = [data.training[place] for place in order]
        fitted, seconds = timed(fit, posts, seed)
        training = fitted.training_shares() if fitted.training_shares else fitted.shares(posts)
        test = fitted.shares(data.test)
        accuracy = LinearSVC(random_state=0).fit(training, data.training_groups[order]).score(test, data.test_groups)
        sizes = test.mean(axis=0)
        npmi = mean_of_known(data.reference.npmi(fitted.top_words()))
        runs.append((100 * accuracy, npmi, np.exp(-(sizes * np.log(sizes)).sum()), len(posts) / seconds))
    accuracy, npmi, effective, speed = np.mean(runs, axis=0)
    row = {
        "Model": name,
        "Accuracy %": f"{accuracy:.1f}",
        "Seeds": ", ".join(f"{run[0]:.1f}" for run in runs),
        "NPMI": float(npmi),
        "Effective topics": f"{effective:.1f}",
        "Posts a second": f"{speed:,.0f}",
    }
    print(*row.values(), file=sys.stderr, flush=True)
    return row


ONLINE: dict[str, Fit] = {
    "MixLDA, infinite vocabulary": ours,
    "MixLDA, first batch's vocabulary": partial(ours, vocabulary="first-batch"),
    "MixLDA, hashed": partial(ours, vocabulary="hashed", hash_buckets=BUCKETS),
    "scikit-learn, first 256 posts' vocabulary": partial(scikit, vocabulary="first-batch", **SMALL_VOCABULARY),
    "scikit-learn, hashed": partial(scikit, vocabulary="hashed", **LARGE_VOCABULARY),
    "scikit-learn, full vocabulary": partial(scikit, vocabulary="full", **LARGE_VOCABULARY),
}


def accuracy(arguments: Namespace) -> None:
    for shuffled, title in ((True, "shuffled"), (False, "in date order")):
        rows = [scored(newsgroups(arguments.data), name, fit, shuffled) for name, fit in ONLINE.items()]
        print_table(f"20 Newsgroups {title}: one pass, K = {TOPICS}, mean of {len(SEEDS)} seeds", rows)


def choices(arguments: Namespace) -> None:
    fit = partial(ours, base_distribution="seen-words")
    print_table("The spelling model, shuffled", [scored(newsgroups(arguments.data), "MixLDA, seen-words", fit, True)])


def references(arguments: Namespace) -> None:
    fits = {
        "tomotopy LDA, 300 sweeps": partial(tomotopy_fit, slices=0, sweeps=300),
        "tomotopy dynamic model, 5 slices, 300 sweeps": partial(tomotopy_fit, slices=5, sweeps=300, **DYNAMIC),
    }
    rows = [scored(newsgroups(arguments.data), name, fit, False) for name, fit in fits.items()]
    print_table("Models that see all the training posts at once", rows)


def speed(arguments: Namespace) -> None:
    """Both sides start from lists of words. The models take turns, so that a busy machine slows all alike."""
    fits = {
        "MixLDA, infinite vocabulary": ours,
        "scikit-learn, full vocabulary, tuned": ONLINE["scikit-learn, full vocabulary"],
        "scikit-learn, full vocabulary, default priors and rate": partial(scikit, vocabulary="full"),
    }
    training = newsgroups(arguments.data).training
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in fits}
    for seed in SEEDS:
        posts = [training[place] for place in newsgroups(arguments.data).order(True, seed)]
        for name, fit in fits.items():
            fitted, seconds = timed(fit, posts, seed)
            runs[name].append((seconds, seconds - fitted.counting_seconds))
    means = {name: np.mean(seconds, axis=0) for name, seconds in runs.items()}
    own = means["MixLDA, infinite vocabulary"][0]
    rows: list[dict[str, object]] = [
        {
            "Model": name,
            "Posts a second": f"{len(training) / whole:,.0f}",
            "Time against MixLDA": f"{whole / own:.1f}×",
            "The same, given a ready count matrix": f"{fitting / own:.1f}×",
        }
        for name, (whole, fitting) in means.items()
    ]
    print_table(f"Speed on 20 Newsgroups, shuffled: K = {TOPICS}, mean of {len(SEEDS)} seeds", rows)


def arrivals(_: Namespace) -> None:
    corpus = stream_corpus(read_documents(["sample:sotu"]))
    tables = [stream_words(StreamPlayer(corpus, StreamSettings(topics=TOPICS, seed=seed)).run()) for seed in SEEDS]
    rows = []
    for word in ("railroad", "soviet", "vietnam", "terrorists", "internet"):
        passages = corpus.token_passage[corpus.token_word == corpus.vocabulary.index(word)]
        first = min(corpus.documents[document].date for document in corpus.passage_document[passages])
        row: dict[str, object] = {"Word": word, "Uses": len(passages), "First use": first[:4]}
        for seed, table in zip(SEEDS, tables, strict=True):
            dates = table["date"][table["word"] == word]
            row[f"Seed {seed}"] = f"{dates.min()[:4]} ({dates.max()[:4]})" if len(dates) else "never"
        rows.append(row)
    print_table(f"sample:sotu, K = {TOPICS}: the year in which a word is first (and last) in a top 10", rows)


def respelt(posts: Posts, lap: int) -> Iterator[list[str]]:
    """The posts with every word spelt anew."""
    return ([f"{word}{lap}" for word in post] for post in posts)


def memory(arguments: Namespace) -> None:
    """Ten laps of the training posts, each with a wholly new vocabulary."""
    posts = newsgroups(arguments.data).training
    distinct = len({word for post in posts for word in post})
    rows: list[dict[str, object]] = []
    tracemalloc.start()
    model = StreamModel(StreamSettings(topics=TOPICS))
    for lap in range(1, 11):
        tracemalloc.reset_peak()
        model.partial_fit(respelt(posts, lap - 1))
        held, peak = tracemalloc.get_traced_memory()
        rows.append(
            {
                "Posts": f"{lap * len(posts):,}",
                "Distinct words met": f"{lap * distinct:,}",
                "Words held": f"{model.vocabulary_size:,}",
                "Memory, MB": f"{held / 1e6:.1f}",
                "Peak in this lap, MB": f"{peak / 1e6:.1f}",
            }
        )
    tracemalloc.stop()
    print_table(f"Memory by tracemalloc, K = {TOPICS}", [rows[lap - 1] for lap in (1, 2, 3, 5, 10)])


if __name__ == "__main__":
    ours([["compile", "the", "kernels"]], 0)
    with threadpool_limits(1):
        run_parts(__doc__, {part.__name__: part for part in (speed, arrivals, memory, accuracy, choices, references)})
