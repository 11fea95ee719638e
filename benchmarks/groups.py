"""How often groups drawn at random seem to differ, and how long a large comparison takes.

python -m benchmarks.groups --data FOLDER    (`halves` needs german-plays.zip and novels-tei.zip)
"""

import argparse
import logging
import time
from dataclasses import replace

import numpy as np
import statsmodels.api as sm
from scipy import stats

from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import Result, Settings, compare_groups, fit, load_corpus
from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.differences import each_against_rest
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.reading.records import Collection, Document

SPLITS, DOCUMENTS, TOPICS = 500, 50_000, 20


def _halves(name: str, result: Result) -> dict[str, object]:
    scope, random = Scope.of(result), np.random.default_rng(0)
    works, shares = len(scope.units.names), result.document_shares[scope.documents]
    ours, plain, claimed = [], [], []
    for _ in range(SPLITS):
        side = (random.permutation(works) % 2)[scope.units.of_document]
        found = each_against_rest(scope, Grouping("half", ("A", "B"), side).among(scope.documents))
        ours.append(found.difference.p[0] < 0.05)
        claimed.append((found.q < 0.05).any())
        plain.append(stats.ttest_ind(*(shares[side[scope.documents] == each] for each in (0, 1))).pvalue < 0.05)
    return {
        "Documents": f"{len(scope.documents):,} {name}",
        "Works": works,
        "Topics with p < 0.05, t-test over documents": f"{np.mean(plain):.1%}",
        "Leaving out a work": f"{np.mean(ours):.1%}",
        "Splits with any q < 0.05": f"{np.mean(claimed):.1%}",
    }


def halves(arguments: argparse.Namespace) -> None:
    rows = []
    for file, unit in (("german-plays.zip", "speaker"), ("novels-tei.zip", "chapter")):
        corpus = load_corpus(data_file(arguments.data, file), tei_unit=unit)
        rows.append(_halves(f"{unit}s", fit(corpus, Settings(topics=TOPICS))))
    print_table(f"{SPLITS} random halves of the works, {TOPICS} topics", rows)


def _large_model() -> Result:
    random = np.random.default_rng(0)
    documents = tuple(
        Document(
            f"d{number}",
            (" ".join(f"w{word}" for word in words),),
            {"work": f"work {number // 25}", "genre": f"genre {number // 25 % 2}", "author": f"author {number // 250}"},
        )
        for number, words in enumerate(random.integers(500, size=(DOCUMENTS, 12)).tolist())
    )
    corpus = build_corpus(Collection("large", documents), CorpusOptions(pretokenized=True, language="en"))
    return fit(corpus, Settings(model="disc", preset="random", topics=TOPICS, sweeps=5))


def speed(_: argparse.Namespace) -> None:
    logging.getLogger("mixlda").setLevel(logging.ERROR)
    model, rows = _large_model(), []
    for by, unit in (("genre", "work"), ("genre", "document"), ("author", "work"), ("author", "document")):
        # Nothing that an earlier comparison worked out is at hand.
        result = replace(
            model,
            fitted=replace(model.fitted, corpus=replace(model.corpus, collection=replace(model.corpus.collection))),
        )
        began = time.perf_counter()
        table = compare_groups(result, by, unit=unit)
        rows.append({"Groups": table["group"].nunique(), "Unit": unit, "Seconds": time.perf_counter() - began})
    works, began = np.arange(DOCUMENTS) // 25, time.perf_counter()
    for shares in model.document_shares.T:
        sm.OLS(shares, sm.add_constant(works % 2.0)).fit(cov_type="cluster-jk", cov_kwds={"groups": works})
    rows.append({"Groups": "2, in statsmodels", "Unit": "work", "Seconds": time.perf_counter() - began})
    print_table(f"{DOCUMENTS:,} documents in {DOCUMENTS // 25:,} works, {TOPICS} topics", rows)


if __name__ == "__main__":
    run_parts(__doc__, {"halves": halves, "speed": speed})
