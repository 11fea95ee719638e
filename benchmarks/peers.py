"""Other topic models, on one thread, given the very tokens that we model."""

import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomotopy
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from threadpoolctl import threadpool_limits

from benchmarks.protocol import passage_words
from mixlda_core.corpus import Corpus
from mixlda_core.gibbs.counts import tally
from mixlda_core.measures.key_words import top_rows


@dataclass(frozen=True)
class Fitted:
    """Each topic's top 10 words, the shares and counts of the passages that have tokens, and (V, K) word counts."""

    topics: list[list[str]]
    shares: np.ndarray
    counts: np.ndarray
    word_counts: np.ndarray


def _tomotopy_model(corpus: Corpus, topics: int, seed: int) -> tomotopy.LDAModel:
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.01, seed=seed + 1)
    for words in passage_words(corpus):
        model.add_doc(words)
    return model


def tomotopy_fit(corpus: Corpus, seed: int, topics: int = 20, seeds: Sequence[Sequence[str]] = ()) -> Fitted:
    """1,000 sweeps, with the passage prior optimised every 10. A seed word's uses are its prior in its topic."""
    model = _tomotopy_model(corpus, topics, seed)
    uses = dict(zip(corpus.vocabulary, corpus.word_frequencies.tolist(), strict=True))
    for topic, words in enumerate(seeds):
        for word in words:
            model.set_word_prior(word, [uses[word] if other == topic else 1e-4 for other in range(topics)])
    model.optim_interval = 10
    model.train(1000, workers=1)
    place_of = {word: place for place, word in enumerate(corpus.vocabulary)}
    places = np.array([place_of[word] for word in model.vocabs])
    words, drawn = (np.concatenate([getattr(each, name) for each in model.docs]) for name in ("words", "topics"))
    return Fitted(
        [[word for word, _ in model.get_topic_words(topic, 10)] for topic in range(topics)],
        np.array([document.get_topic_dist() for document in model.docs]),
        np.array([np.bincount(document.topics, minlength=topics) for document in model.docs]),
        tally(places[words], len(corpus.vocabulary), drawn, topics),
    )


def nmf_fit(corpus: Corpus, seed: int, topics: int = 20) -> Fitted:
    """Fit scikit-learn's NMF from its default start, on tf-idf with the logarithm of the counts, as suits it."""
    counts = corpus.passage_words[corpus.passage_lengths > 0]
    model = NMF(topics, max_iter=1000, random_state=seed)
    with threadpool_limits(1):
        weights = model.fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    words = model.components_.T
    weights = weights * words.sum(axis=0)
    shares = (weights + 1e-12) / (weights + 1e-12).sum(axis=1, keepdims=True)
    # Each token is shared among the factors by their parts in its cell.
    topics_of_words, cells = words / words.sum(axis=0), counts.tocoo()
    cells.data = cells.data / ((shares[cells.row] * topics_of_words[cells.col]).sum(axis=1) + 1e-12)
    return Fitted(
        [[corpus.vocabulary[word] for word in row] for row in top_rows(words, 10)],
        shares,
        shares * counts.sum(axis=1)[:, None],
        topics_of_words * (cells.T @ shares),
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
        options = "import-file --input posts.txt --output posts --keep-sequence --preserve-case --encoding UTF-8"
        _mallet(mallet, Path(name), options + r" --token-regex \S+")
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
            f"--random-seed {seed + 1} --output-topic-keys keys --output-doc-topics shares "
            "--word-topic-counts-file words"
        )
        _mallet(mallet, folder, options)
        keys = [line.split()[2:12] for line in (folder / "keys").read_text("utf-8").splitlines()]
        shares = np.loadtxt(folder / "shares")[:, 2:]
        word_counts = np.zeros((len(corpus.vocabulary), topics))
        for _, word, *pairs in map(str.split, (folder / "words").read_text("utf-8").splitlines()):
            for topic, count in (pair.split(":") for pair in pairs):
                word_counts[corpus.word_index[corpus.languages[0], word], int(topic)] = int(count)
    return Fitted(keys, shares, shares * corpus.passage_lengths[corpus.passage_lengths > 0, None], word_counts)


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
