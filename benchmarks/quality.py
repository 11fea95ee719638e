"""What the embeddings and the engines change, on heavily cleaned newsgroup posts. Tuning used splits from 100 up."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.peers import Fitted
from benchmarks.protocol import Split, newsgroup_split, print_table, run_parts
from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference, diversity, mean_of_known

Fit = Callable[[Corpus, int], Fitted]


def ours(corpus: Corpus, seed: int, noisy: bool = False, **choices: object) -> Fitted:
    """A whole run. With `noisy`, random numbers stand in for the pretrained vectors."""
    settings, embeddings = Settings(seed=seed, **{"embeddings": "english"} | choices), None
    if noisy:
        vectors = load_vectors(corpus, "english")
        noise = np.random.default_rng(seed).standard_normal(vectors.matrix.shape, np.float32)
        embeddings = prepare_embeddings(corpus, replace(vectors, matrix=noise), settings.dimensions)
    result = start_fit(prepare_fit(corpus, settings, embeddings)).run()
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
    """Means over two seeds."""
    runs = [fit(split.training, seed) for seed in (0, 1)]
    classes = split.classes[split.training.passage_lengths > 0]
    return {
        "NPMI": np.mean([npmi(run, split) for run in runs]),
        "NMI": np.mean([normalized_mutual_info_score(classes, run.shares.argmax(axis=1)) for run in runs]),
        "Diversity": np.mean([diversity(run.topics) for run in runs]),
    }


def lead(first: Sequence[float], second: Sequence[float]) -> str:
    return f"{np.mean(first) - np.mean(second):+.3f} (p = {ttest_rel(first, second).pvalue:.1g})"


def ablation(arguments: Namespace) -> None:
    variants = {
        "Default preset, ADAP": {},
        "Default preset, DISC": {"model": "disc"},
        "Default preset, ADAP, corpus vectors": {"embeddings": "corpus"},
        "Default preset, ADAP, random vectors": {"noisy": True},
        "Random start, ADAP": {"preset": "random"},
        "Random start, DISC": {"preset": "random", "model": "disc"},
        "Random start, ADAP, random vectors": {"preset": "random", "noisy": True},
    }
    splits = [newsgroup_split(arguments.data, seed) for seed in range(8)]
    found = {
        name: pd.DataFrame([scores(partial(ours, **how), split) for split in splits]) for name, how in variants.items()
    }
    print_table("1,000 posts, 8 splits", [{"": name, **table.mean()} for name, table in found.items()])
    for start in ("Default preset", "Random start"):
        for key in ("NPMI", "NMI"):
            print(f"{start}, ADAP's lead in {key}: {lead(found[f'{start}, ADAP'][key], found[f'{start}, DISC'][key])}")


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
    run_parts(__doc__, {part.__name__: part for part in (ablation, engines)})
