"""Table 2 of Sia and Duh, "Adaptive Mixed Component LDA for Low Resource Topic Modeling", beside ours."""

from argparse import Namespace
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from benchmarks.protocol import newsgroup_split, print_table, run_parts
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference, mean_of_known
from mixlda_core.model.result import Result

MODELS = ("disc", "gaus", "smix", "adap")
PUBLISHED = {
    1000: (-0.067, -0.036, -0.003, 0.022),
    2000: (0.006, -0.055, -0.046, 0.043),
    3000: (0.030, -0.089, -0.103, 0.048),
    4000: (0.044, -0.111, -0.141, 0.052),
    5000: (0.044, -0.139, -0.220, 0.059),
    6000: (0.059, -0.283, -0.251, 0.076),
    7000: (0.072, -0.213, -0.235, 0.092),
    8000: (0.093, -0.192, -0.261, 0.094),
}


def paper_npmi(result: Result, reference: Reference) -> float:
    """Return the mean NPMI by the paper's convention, which only its tables use.

    A pair that never meets scores -1, and one with a word that the reference lacks is skipped.
    """
    by_topic = []
    for language in range(len(result.corpus.languages)):
        words = reference.word_ids(result.top_words(10, language), language)
        first, second = np.triu_indices(words.shape[1], 1)
        scores = reference.pair_scores(words, language)
        never_meet = (reference.together(words)[:, first, second] == 0) & ~np.isnan(scores)
        by_topic.append(mean_of_known(np.where(never_meet, -1, scores), axis=1))
    return float(mean_of_known(np.array(by_topic)))


def beside(scores: np.ndarray, published: tuple[float, ...]) -> dict[str, object]:
    """Make a row from (splits, 4) scores, with the paper's in brackets and a paired t-test of ADAP and DISC."""
    means = scores.mean(axis=0)
    cells = zip(MODELS, means, published, strict=True)
    return {model.upper(): f"{own:.3f} ({theirs:.3f})" for model, own, theirs in cells} | {
        "ADAP − DISC": f"{means[3] - means[0]:+.3f} ({published[3] - published[0]:+.3f})",
        "p": f"{ttest_rel(scores[:, 3], scores[:, 0]).pvalue:.1g}",
    }


def row(data: Path | None, size: int, dimensions: int) -> dict[str, object]:
    """Fit the four models to five splits of `size` posts, and make their row of the table."""
    scores = []
    largest = []
    for seed in range(5):
        split = newsgroup_split(data, seed, size)
        corpus = split.training
        reference = Reference(split.held_out)
        embeddings = prepare_embeddings(corpus, load_vectors(corpus, "english"), dimensions)
        runs = (Settings(model=model, preset="paper", dimensions=dimensions, seed=seed) for model in MODELS)
        results = [start_fit(prepare_fit(corpus, run, embeddings), traced=False).run() for run in runs]
        scores.append([paper_npmi(result, reference) for result in results])
        largest.append(results[MODELS.index("gaus")].topic_shares.max())
    return (
        {"Posts": f"{size:,}", "M": embeddings.dimensions}
        | beside(np.array(scores), PUBLISHED[size])
        | {"GAUS's largest topic": f"{np.mean(largest):.0%}"}
    )


def sizes(arguments: Namespace) -> None:
    """Print the table for each of the paper's corpus sizes."""
    rows = [row(arguments.data, size, Settings().dimensions) for size in PUBLISHED]
    print_table("Held-out NPMI, with the paper's in brackets", rows)


def full(arguments: Namespace) -> None:
    """Print the row for 1,000 posts with vectors that are not reduced."""
    print_table("The same with unreduced vectors", [row(arguments.data, 1000, 300)])


if __name__ == "__main__":
    run_parts(__doc__, {"sizes": sizes, "full": full})
