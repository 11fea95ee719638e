"""Each topic's commonest words on heavily cleaned newsgroup posts. Tuning used the splits from 100 up."""

import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import ttest_rel
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.peers import Fitted, mallet_fit, tomotopy_fit
from benchmarks.protocol import Split, newsgroup_split, print_table, run_parts
from mixlda_core.analysis.topics.matching import kept_words
from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.counts import tally
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference, diversity, mean_of_known

Fit = Callable[[Corpus, int], Fitted]


def ours(corpus: Corpus, seed: int, averaged: bool = True, noisy: bool = False, **choices: object) -> Fitted:
    """A whole run. With `noisy`, random numbers stand in for the pretrained vectors."""
    settings, embeddings = Settings(seed=seed, **choices), None
    if noisy:
        vectors = load_vectors(corpus, "english")
        noise = np.random.default_rng(seed).standard_normal(vectors.matrix.shape, np.float32)
        embeddings = prepare_embeddings(corpus, replace(vectors, matrix=noise), settings.dimensions)
    result = start_fit(prepare_fit(corpus, settings, embeddings)).run()
    if not averaged:
        draw = result.assignments, settings.topics
        result = replace(
            result,
            word_counts=tally(corpus.token_word, len(corpus.vocabulary), *draw),
            passage_counts=tally(corpus.token_passage, corpus.passage_count, *draw),
        )
    filled = corpus.passage_lengths > 0
    return Fitted(
        result.top_words(),
        result.passage_shares[filled],
        result.fitted.passage_counts[filled],
        result.fitted.word_counts,
    )


def npmi(fitted: Fitted, split: Split) -> float:
    return float(mean_of_known(Reference(split.held_out).npmi(fitted.topics)))


def scores(fit: Fit, split: Split) -> dict[str, float]:
    """Means over two seeds, and the stability between them."""
    began = time.perf_counter()
    runs = [fit(split.training, seed) for seed in (0, 1)]
    seconds = (time.perf_counter() - began) / 2
    classes = split.classes[split.training.passage_lengths > 0]
    return {
        "NPMI": np.mean([npmi(run, split) for run in runs]),
        "NMI": np.mean([normalized_mutual_info_score(classes, run.shares.argmax(axis=1)) for run in runs]),
        "Diversity": np.mean([diversity(run.topics) for run in runs]),
        "Stability": kept_words(runs[0].topics, runs[1].topics).mean(),
        "Seconds": seconds,
    }


def mean_row(name: str, rows: Sequence[dict[str, float]]) -> dict[str, object]:
    return {"": name} | {key: float(np.mean([row[key] for row in rows])) for key in rows[0]}


def lead(first: Sequence[float], second: Sequence[float]) -> str:
    return f"{np.mean(first) - np.mean(second):+.3f} (p = {ttest_rel(first, second).pvalue:.1g})"


def _newsgroup_table(arguments: Namespace, title: str, fits: dict[str, Fit]) -> dict[str, list]:
    splits = [newsgroup_split(arguments.data, seed) for seed in range(8)]
    ours(splits[0].training, 0, sweeps=1)
    found = {name: [scores(fit, split) for split in splits] for name, fit in fits.items()}
    print_table(title, [mean_row(name, rows) for name, rows in found.items()])
    return found


def peers(arguments: Namespace) -> None:
    fits: dict[str, Fit] = {
        "MixLDA, defaults": ours,
        "MixLDA, guided": partial(ours, preset="guided"),
        "tomotopy": tomotopy_fit,
    }
    if arguments.mallet:
        fits["MALLET"] = partial(mallet_fit, arguments.mallet)
    found = _newsgroup_table(arguments, "20 Newsgroups, 1,000 posts, 8 splits", fits)
    own = found.pop("MixLDA, defaults")
    for name, theirs in found.items():
        for key in ("NPMI", "NMI"):
            print(f"Lead over {name} in {key}: {lead([r[key] for r in own], [r[key] for r in theirs])}")


def ablation(arguments: Namespace) -> None:
    variants = {
        "Guided ADAP, last draw": {"averaged": False},
        "Guided DISC": {"model": "disc"},
        "Guided ADAP, corpus vectors": {"embeddings": "corpus"},
        "Guided ADAP, random vectors": {"noisy": True},
        "Random start, ADAP": {"preset": "random"},
        "Random start, ADAP, random vectors": {"preset": "random", "noisy": True},
        "Random start, DISC": {"preset": "random", "model": "disc"},
        "Random start, DISC, last draw": {"preset": "random", "model": "disc", "averaged": False},
    }
    _newsgroup_table(
        arguments, "Ablation", {name: partial(ours, **{"preset": "guided"} | how) for name, how in variants.items()}
    )


def engines(arguments: Namespace) -> None:
    splits = [newsgroup_split(arguments.data, seed) for seed in range(5)]

    def score(split: Split, engine: str) -> float:
        runs = (ours(split.training, seed, preset="random", sweeps=100, engine=engine) for seed in range(3))
        return float(np.mean([npmi(run, split) for run in runs]))

    found = {engine: [score(split, engine) for split in splits] for engine in ("fast", "exact")}
    rows = [
        {"Engine": engine} | {f"Split {seed}": x for seed, x in enumerate(values)} | {"Mean": np.mean(values)}
        for engine, values in found.items()
    ]
    print_table("NPMI of ADAP, random start, 100 sweeps, mean of 3 seeds", rows)
    print(f"Lead of the fast engine: {lead(*found.values())}")


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (peers, ablation, engines)})
