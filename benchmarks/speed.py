"""The sampler's speed, beside its peers. Run it on an idle machine."""

import time
import tracemalloc
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.protocol import data_file, newsgroup_split, print_table, run_parts
from mixlda_core.corpus import Corpus, load_corpus
from mixlda_core.fitting import Fit, prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings


@cache
def posts(data: Path | None, size: int) -> Corpus:
    return newsgroup_split(data, 0, size).training


def sweep_seconds(sampler: Fit) -> float:
    """Processor time for a sweep, with refreshes and averaging."""
    began = time.process_time()
    for _ in range(sampler.steps_planned):
        sampler.step()
    return (time.process_time() - began) / sampler.steps_planned


def medians(timers: Mapping[str, Callable[[], float]], rounds: int = 5) -> dict[str, float]:
    """The timers take turns, so that a machine whose speed drifts slows all alike."""
    times = [[timer() for timer in timers.values()] for _ in range(rounds)]
    return dict(zip(timers, np.median(times, axis=0), strict=True))


def timer(corpus: Corpus, settings: Settings) -> Callable[[], float]:
    embeddings = start_fit(prepare_fit(corpus, settings), traced=False).embeddings
    return lambda: sweep_seconds(start_fit(prepare_fit(corpus, settings, embeddings), traced=False))


def sweeps(arguments: Namespace) -> None:
    rows = []
    for size, topics, count in ((1000, 20, 300), (8000, 20, 300), (1000, 100, 300), (8000, 100, 100)):
        corpus = posts(arguments.data, size)
        plain = Settings(model="disc", preset="random", topics=topics, sweeps=count)
        timers = {
            "DISC": timer(corpus, plain),
            "ADAP": timer(corpus, Settings(topics=topics, sweeps=count, embeddings="english")),
            "tomotopy": partial(peers.tomotopy_sweep_seconds, corpus, topics, count),
        }
        seconds = medians(timers, 9 if size == 1000 else 3)
        if arguments.mallet:
            seconds["MALLET"] = peers.mallet_sweep_seconds(arguments.mallet, corpus, topics, count)
        seconds |= peers.variational_pass_seconds(corpus, topics)
        rows.append(
            {"Posts": f"{size:,}", "K": topics}
            | {name: f"{1 / each:.1f}" for name, each in seconds.items()}
            | {f"{name} / tomotopy": f"{seconds['tomotopy'] / seconds[name]:.2f}" for name in ("DISC", "ADAP")}
        )
    print_table("Sweeps or passes a second", rows)


def engines(arguments: Namespace) -> None:
    corpus, rows = posts(arguments.data, 1000), []
    for dimensions in (24, 300):
        settings = Settings(preset="paper", embeddings="corpus", dimensions=dimensions)
        fast = start_fit(prepare_fit(corpus, settings), traced=False)
        exact = start_fit(prepare_fit(corpus, replace(settings, engine="exact", sweeps=1)), traced=False)
        quick, slow = sweep_seconds(fast), sweep_seconds(exact)
        size = len(fast.embeddings.vectors.T)
        rows.append({"M": size, "Fast": f"{quick:.4f}", "Exact": f"{slow:.2f}", "Ratio": f"{slow / quick:.0f}"})
    print_table("Seconds for a sweep of ADAP", rows)


def growth(arguments: Namespace) -> None:
    """Default runs, from tokens to topics. Memory is traced in a shorter run, since tracing is slow."""
    start_fit(prepare_fit(posts(arguments.data, 100), Settings(sweeps=1, embeddings="english"))).run()
    measured = []
    for size in (1000, 8000):
        corpus, began = posts(arguments.data, size), time.process_time()
        start_fit(prepare_fit(corpus, Settings(embeddings="english"))).run()
        seconds = time.process_time() - began
        tracemalloc.start()
        start_fit(prepare_fit(corpus, Settings(sweeps=40, embeddings="english"))).run()
        measured.append([corpus.token_count, seconds, tracemalloc.get_traced_memory()[1] / 1e6])
        tracemalloc.stop()
    small, large = np.array(measured)
    rows = {"1,000 posts": small, "8,000 posts": large}
    rows["Ratio, scaled to 10 × the tokens"] = large / small * 10 * small[0] / large[0]
    print_table(
        "Growth",
        [
            {"": name, "Tokens": f"{tokens:,.0f}", "Seconds": f"{seconds:.1f}", "Peak MB": f"{memory:.1f}"}
            for name, (tokens, seconds, memory) in rows.items()
        ],
    )


def paired(arguments: Namespace) -> None:
    """The same tokens as two languages, and as one."""
    two = load_corpus(data_file(arguments.data, "bible-parallel.csv.gz"), paired_columns=("en", "es"))
    one = replace(two, languages=("en",), word_language=0 * two.word_language, rare_language=0 * two.rare_language)
    rows = []
    for model, engine, count in (("disc", "fast", 200), ("adap", "fast", 200), ("adap", "exact", 1)):
        settings = Settings(model=model, engine=engine, sweeps=count, preset="random", embeddings="corpus")
        seconds = medians({"one": timer(one, settings), "two": timer(two, settings)})
        alone, both = (each * 1e9 / two.token_count for each in seconds.values())
        times = {"One language": f"{alone:,.0f}", "Paired": f"{both:,.0f}", "Ratio": f"{both / alone:.2f}"}
        rows.append({"Model": f"{model.upper()}, {engine}"} | times)
    print_table("Nanoseconds for a token", rows)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (sweeps, engines, growth, paired)})
