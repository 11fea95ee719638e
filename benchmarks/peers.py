"""Other LDA programs, on one thread, given the very tokens that we model."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomotopy
from threadpoolctl import threadpool_limits

from benchmarks.protocol import passage_words
from mixlda_core.corpus import Corpus


@dataclass(frozen=True)
class Fitted:
    """Each topic's top 10 words, and the topic shares and counts of the passages that have tokens."""

    topics: list[list[str]]
    shares: np.ndarray
    counts: np.ndarray


def _tomotopy_model(corpus: Corpus, topics: int, seed: int) -> tomotopy.LDAModel:
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.01, seed=seed + 1)
    for words in passage_words(corpus):
        model.add_doc(words)
    return model


def tomotopy_fit(corpus: Corpus, seed: int, topics: int = 20) -> Fitted:
    """1,000 sweeps, with the passage prior optimised every 10."""
    model = _tomotopy_model(corpus, topics, seed)
    model.optim_interval = 10
    model.train(1000, workers=1)
    return Fitted(
        [[word for word, _ in model.get_topic_words(topic, 10)] for topic in range(topics)],
        np.array([document.get_topic_dist() for document in model.docs]),
        np.array([np.bincount(document.topics, minlength=topics) for document in model.docs]),
    )


def tomotopy_sweep_seconds(corpus: Corpus, topics: int, sweeps: int) -> float:
    """Processor time for a sweep of plain LDA, without setting up or optimising the prior."""
    model = _tomotopy_model(corpus, topics, 0)
    model.optim_interval = 0
    model.train(0, workers=1)
    began = time.process_time()
    model.train(sweeps, workers=1)
    return (time.process_time() - began) / sweeps


@contextmanager
def _mallet_folder(mallet: str, corpus: Corpus) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        lines = (f"{number} x {' '.join(words)}\n" for number, words in enumerate(passage_words(corpus)))
        Path(name, "posts.txt").write_text("".join(lines), "utf-8")
        options = r"import-file --input posts.txt --output posts --keep-sequence --token-regex \S+"
        _mallet(mallet, Path(name), options)
        yield Path(name)


def _mallet(mallet: str, folder: Path, options: str) -> float:
    began = time.perf_counter()
    subprocess.run([Path(mallet).absolute(), *options.split()], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def mallet_fit(mallet: str, corpus: Corpus, seed: int, topics: int = 20) -> Fitted:
    """1,000 sweeps, with both priors optimised every 10."""
    with _mallet_folder(mallet, corpus) as folder:
        options = (
            f"train-topics --input posts --num-topics {topics} --num-iterations 1000 --optimize-interval 10 "
            f"--random-seed {seed + 1} --output-topic-keys keys --output-doc-topics shares"
        )
        _mallet(mallet, folder, options)
        keys = [line.split()[2:12] for line in (folder / "keys").read_text("utf-8").splitlines()]
        shares = np.loadtxt(folder / "shares")[:, 2:]
    return Fitted(keys, shares, shares * corpus.passage_lengths[corpus.passage_lengths > 0, None])


def mallet_sweep_seconds(mallet: str, corpus: Corpus, topics: int, sweeps: int) -> float:
    """The wall time that `sweeps` add to a run of 10, which leaves out starting and warming up Java."""
    with _mallet_folder(mallet, corpus) as folder:
        options = (
            f"train-topics --input posts --num-topics {topics} --alpha {topics / 10} --beta 0.01 "
            "--random-seed 1 --show-topics-interval 0 --num-iterations "
        )
        short, long = (_mallet(mallet, folder, options + str(count)) for count in (10, 10 + sweeps))
    return (long - short) / sweeps


def variational_pass_seconds(corpus: Corpus, topics: int) -> dict[str, float]:
    """Processor time for one pass of variational Bayes, with each library's defaults."""
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel
    from sklearn.decomposition import LatentDirichletAllocation

    counts = corpus.passage_words.astype(np.float64)
    bags, words = list(Sparse2Corpus(counts, documents_columns=False)), dict(enumerate(corpus.vocabulary))
    passes = {
        "gensim": lambda: LdaModel(bags, topics, words, eval_every=None, random_state=0),
        # Unlike fit, partial_fit does not end with a second pass for the perplexity.
        "scikit-learn": lambda: LatentDirichletAllocation(topics, random_state=0).partial_fit(counts),
    }
    seconds = {}
    for name, one_pass in passes.items():
        with threadpool_limits(1):
            began = time.process_time()
            one_pass()
            seconds[name] = time.process_time() - began
    return seconds
