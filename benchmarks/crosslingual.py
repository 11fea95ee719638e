"""The paper's table 3 on parallel texts, with retrieval of translations. Downloads the multilingual vectors."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from benchmarks.paper import MODELS, beside, paper_npmi
from benchmarks.protocol import data_file, print_table, random_split, run_parts
from mixlda_core.analysis.passages.inference import retrieval_accuracy
from mixlda_core.corpus import Corpus, load_corpus
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.sources import load_vectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.gibbs.settings import Settings
from mixlda_core.measures.coherence import Reference

#: The paper's rows for 1,000 pairs of Wikipedia articles.
PUBLISHED = {
    "es": (0.010, -0.280, -0.119, 0.008),
    "fr": (-0.010, -0.172, -0.151, 0.005),
    "pl": (-0.030, -0.138, -0.300, -0.011),
    "ro": (-0.014, -0.134, -0.139, 0.012),
}
RUNS = {model.upper(): Settings(model=model, preset="paper", embeddings="multilingual") for model in MODELS} | {
    "ADAP, corpus vectors": Settings(preset="paper", embeddings="corpus"),
    "Default preset": Settings(embeddings="corpus"),
}


def pairs(data: Path | None, code: str) -> Corpus:
    """Whole passages with our default cleaning, less each language's 10 commonest words, as in the paper."""
    path = data_file(data, "news-parallel.csv.gz" if code == "ro" else "bible-parallel.csv.gz")
    options = {"paired_columns": ("en", code), "min_count": 1, "passage_words": 0}
    corpus = load_corpus(path, **options)
    order = np.argsort(-corpus.word_frequencies, kind="stable")
    commonest = [corpus.vocabulary[j] for side in (0, 1) for j in order[corpus.word_language[order] == side][:10]]
    return load_corpus(path, extra_stop_words=tuple(commonest), **options)


def measure(corpus: Corpus) -> np.ndarray:
    """(splits, runs, 2) NPMI and retrieval, training on half of the pairs and testing on the rest."""
    scores, vectors = [], {"multilingual": load_vectors(corpus, "multilingual"), "corpus": None}
    for seed in range(5):
        split = random_split(corpus, seed, corpus.passage_count // 2)
        training, reference = split.training, Reference(split.held_out)
        prepared = {name: prepare_embeddings(training, v, Settings().dimensions) for name, v in vectors.items()}
        results = (
            start_fit(prepare_fit(training, run, prepared[run.embeddings]), traced=False).run() for run in RUNS.values()
        )
        scores.append([(paper_npmi(r, reference), retrieval_accuracy(r, split.held_out)) for r in results])
    return np.array(scores)


def table(arguments: Namespace) -> None:
    found = {code: measure(pairs(arguments.data, code)) for code in PUBLISHED}
    rows = [
        {"English with": code}
        | beside(scores[:, :4, 0], PUBLISHED[code])
        | dict(zip(list(RUNS)[4:], scores[:, 4:, 0].mean(axis=0), strict=True))
        for code, scores in found.items()
    ]
    print_table("Held-out NPMI, with the paper's in brackets", rows)
    rows = [
        {"English with": code} | dict(zip(RUNS, scores[..., 1].mean(axis=0), strict=True))
        for code, scores in found.items()
    ]
    print_table("Retrieval accuracy", rows)
    bible = dict(zip(RUNS, np.mean([found[code] for code in ("es", "fr", "pl")], axis=(0, 1)), strict=True))
    leads = {name: bible[name] - bible["DISC"] for name in list(RUNS)[3:]}
    print_table(
        "Lead over Polylingual LDA (DISC), averaged over the Bible pairs",
        [{"": name, "NPMI": f"{a:+.3f}", "Retrieval, points": f"{100 * b:+.1f}"} for name, (a, b) in leads.items()],
    )


if __name__ == "__main__":
    run_parts(__doc__, {"table": table})
