"""The comparison grid on one and two cores, consensus topics, and our windowed measures against gensim's."""

import argparse
import time
from dataclasses import replace
from itertools import combinations, compress

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.protocol import corpus_of, newsgroup_split, passage_words, print_table, run_parts
from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.analysis.topics.matching import kept_words
from mixlda_core.comparison import CONSENSUS_RUNS, Grid, model_differences, run_grid
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference, diversity
from mixlda_core.measures.window_coherence import NPMI_WINDOW, c_v, window_npmi

SPLITS = 5


def grid_speed(options: argparse.Namespace) -> None:
    """Four models by five seeds, fitted and scored, after a short run that loads the kernels."""
    split, grid = newsgroup_split(options.data, 0), Grid(embeddings=("english",))
    vectors = {"english": load_vectors(split.training, "english")}
    short = replace(grid, settings=replace(grid.settings, sweeps=2), seeds=1)
    run_grid(split.training, short, vectors, reference=split.held_out)
    seconds, runs = {}, {}
    for jobs in (1, 2):
        began = time.perf_counter()
        runs[jobs] = run_grid(split.training, grid, vectors, reference=split.held_out, jobs=jobs).runs
        seconds[jobs] = time.perf_counter() - began
    same = runs[1].drop(columns="seconds").equals(runs[2].drop(columns="seconds"))
    print_table(
        f"Four models by five seeds on 1,000 posts (results identical: {same})",
        [{"Jobs": jobs, "Seconds": each, "Speed-up": seconds[1] / each} for jobs, each in seconds.items()],
    )
    answer = model_differences(runs[2])
    columns = ["model", "mean", "sd", "difference", "p_corrected", "verdict"]
    print_table(answer.sentence, answer.table[columns].to_dict("records"))


def consensus(options: argparse.Namespace) -> None:
    """Pairs of ADAP models from disjoint seeds: on each split, three of single runs and one of consensus."""
    found: dict[int, list[list[float]]] = {1: [], CONSENSUS_RUNS: []}
    for number in range(SPLITS):
        split = newsgroup_split(options.data, number)
        corpus, reference = split.training, Reference(split.held_out)
        embeddings = prepare_embeddings(corpus, load_vectors(corpus, "english"), Settings.dimensions)
        filled = corpus.passage_lengths > 0
        for runs, seed in ((1, 0), (1, 2), (1, 4), (CONSENSUS_RUNS, 0)):
            settings = [Settings(seed=seed + n, consensus_runs=runs) for n in (0, 1)]
            pair = [start_fit(prepare_fit(corpus, each, embeddings)).run() for each in settings]
            shared = kept_words(*(result.top_words() for result in pair)).mean()
            for result in pair:
                groups = result.passage_shares[filled].argmax(axis=1)
                nmi = normalized_mutual_info_score(split.classes[filled], groups)
                found[runs].append([shared, mean_npmi(result, reference), diversity(result.top_words()), nmi])
    names = ["Top words shared", "Held-out NPMI", "Diversity", "NMI with the groups"]
    print_table(
        f"Two models from disjoint seeds, {SPLITS} splits",
        [
            {
                "Model": "Single run" if runs == 1 else f"Consensus of {runs}",
                **dict(zip(names, np.mean(rows, axis=0), strict=True)),
                "Lowest share": min(row[0] for row in rows),
            }
            for runs, rows in found.items()
        ],
    )


def _meet(pair: list[str], posts: list[list[str]]) -> bool:
    """Say whether two words share a window in posts that repeat no word."""
    first, second = pair
    both = (post for post in posts if first in post and second in post)
    return any(abs(post.index(first) - post.index(second)) < NPMI_WINDOW for post in both)


def against_gensim(options: argparse.Namespace) -> None:
    """One model's topics, scored on 2,000 held-out posts by both programs.

    gensim forgets a word when one use leaves the window though another is inside, and gives a pair that never
    meets a score near -1. So the programs are also compared where neither can happen.
    """
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    split = newsgroup_split(options.data, 0)
    posts = passage_words(split.held_out)[:2000]
    once = [list(dict.fromkeys(post)) for post in posts]
    known = {word for post in posts for word in post}
    topics = [
        [word for word in top if word in known]
        for top in start_fit(prepare_fit(split.training, Settings(embeddings="english"))).run().top_words()
    ]
    topics = [words for words in topics if len(words) > 1]
    pairs = [list(pair) for words in topics for pair in combinations(words, 2)]
    meeting = list(compress(pairs, (_meet(pair, once) for pair in pairs)))
    rows = []
    for name, ours, kind, texts, scored in (
        ("C_v, posts as they are", c_v, "c_v", posts, topics),
        ("C_v, no word repeated in a post", c_v, "c_v", once, topics),
        ("Windowed NPMI, posts as they are", window_npmi, "c_npmi", posts, topics),
        ("Windowed NPMI, no word repeated, pairs that meet", window_npmi, "c_npmi", once, meeting),
    ):
        own = ours(Reference(corpus_of(texts, 1)), scored)
        peer = CoherenceModel(topics=scored, texts=texts, dictionary=Dictionary(texts), coherence=kind, processes=1)
        theirs = np.array(peer.get_coherence_per_topic())
        rows.append(
            {
                "Measure": name,
                "MixLDA": own.mean(),
                "gensim": theirs.mean(),
                "Largest gap": f"{np.abs(own - theirs).max():.1e}",
                "Correlation": np.corrcoef(own, theirs)[0, 1],
            }
        )
    print_table("Against gensim's CoherenceModel", rows)


if __name__ == "__main__":
    run_parts(__doc__, {"grid": grid_speed, "consensus": consensus, "gensim": against_gensim})
