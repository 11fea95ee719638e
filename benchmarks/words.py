"""Whether the search finds what other counts find and how fast, and whether blind reading's intervals cover.

python -m benchmarks.words --data FOLDER
(novels-tei.zip, french-plays.zip, german-news.csv.gz, chinese-prose.csv.gz, old-bailey.csv.gz)
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import Result, Settings, fit, load_corpus, open_project, save_project
from mixlda_core.analysis.validation.dealing import deal, dealing_order, model_verdicts
from mixlda_core.analysis.validation.findings import Validation
from mixlda_core.analysis.words.concordance import make_concordance
from mixlda_core.analysis.words.search import count_hits
from mixlda_core.model.blind_samples import BlindSample, Code, DealtPassage, Reader

DEALS = 200
#: Queries, each with a regular expression that shares no code with the search.
QUERIES = {
    "novels-tei.zip": {
        "hat": "hat",
        "the": "the(?!['’]ll)",
        "marri*": r"marri[^\W_]*",
        "my dear": r"my[^\S\n]*\s[^\S\n]*dear",
        "church | chapel | abbey": "church|chapel|abbey",
    },
    "french-plays.zip": {
        "tu": "tu",
        "amour*": r"amour\w*",
        "mon amour": r"mon[^\S\n]*\s[^\S\n]*amour",
        "cœur, flamme": "c(?:oe|œ)ur|flamme",
        "*ment": r"\w*ment",
    },
    "german-news.csv.gz": {"nicht": "nicht", "flüchtling*": r"flüchtling\w*", "zum Beispiel": r"zum\sbeispiel"},
    "chinese-prose.csv.gz": {"之": "之", "天下": "天下", "君子，小人": "君子|小人", "不可以": "不可以"},
}


@cache
def _searchable(data: Path | None, name: str) -> Result:
    """The topics play no part in a search, so the fit is the least that gives a model."""
    return fit(load_corpus(data_file(data, name)), Settings(model="disc", preset="random", topics=2, sweeps=1))


def _independent_count(result: Result, expression: str) -> np.ndarray:
    if result.corpus.languages != ("zh",):
        expression = rf"(?<![^\W_])(?:{expression})(?![^\W_])"
    pattern = re.compile(expression, re.IGNORECASE)
    return np.array([len(pattern.findall(document.texts[0])) for document in result.corpus.documents])


def counts(arguments: argparse.Namespace) -> None:
    """Compare each document's hits with a regular expression's."""
    rows = []
    for name, queries in QUERIES.items():
        result = _searchable(arguments.data, name)
        for query, expression in queries.items():
            ours = count_hits(result, query).hits
            theirs = _independent_count(result, expression)
            differing = int((ours != theirs).sum())
            rows.append(
                {
                    "Corpus": name,
                    "Query": query.replace(" |", ","),
                    "Hits": ours.sum(),
                    "Counted": theirs.sum(),
                    "Documents that differ": differing,
                }
            )
    print_table("Hits against an independent count", rows)


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def _first_page(result: Result, query: str, sort: str) -> None:
    found = make_concordance(result, query, sort=sort)
    found.table(slice(100))
    found.forms()
    found.topic_shares()


def speed(arguments: argparse.Namespace) -> None:
    """Time a search of the novels as the app does it, with the first 100 lines cited, beside a regular expression."""
    with tempfile.TemporaryDirectory() as folder:
        save_project(_searchable(arguments.data, "novels-tei.zip"), Path(folder) / "novels.mixlda")
        result = open_project(Path(folder) / "novels.mixlda")
    indexing = _seconds(count_hits, result, "a")
    rows = [
        {
            "Query": query.replace(" |", ","),
            "Hits": count_hits(result, query).hits.sum(),
            "Seconds": _seconds(_first_page, result, query, "text"),
            "Sorted by the right": _seconds(_first_page, result, query, "right"),
            "A regular expression's count": _seconds(_independent_count, result, expression),
        }
        for query, expression in QUERIES["novels-tei.zip"].items()
    ]
    words = count_hits(result, "a").running_words.sum()
    print_table(f"{words:,} words, indexed in {indexing:.1f} s at the first search of a reopened project", rows)


def _coded(sample: BlindSample, seed: int, truth: np.ndarray) -> BlindSample:
    """Deal a sample of the same size and strata under another seed, and answer it by the truth."""
    passages = [passage for passage, _ in zip(dealing_order(sample.strata, seed), sample.items, strict=False)]
    codes = tuple(Code.YES if truth[passage] else Code.NO for passage in passages)
    items = tuple(DealtPassage(passage, "", "", "") for passage in passages)
    return replace(sample, items=items, readers=(Reader("The offence", codes),))


def _trial(dealer: Result, scored: Result, topic: int, truth: np.ndarray, size: int) -> np.ndarray:
    """Return (deals, 3, 3): for precision, recall and prevalence, the estimate, the width, and whether it covers."""
    sample = deal(dealer, [topic], size=size)
    is_dealt = dealer.corpus.passage_lengths > 0
    verdicts = Validation.of(scored, sample).verdicts
    both = (verdicts & truth & is_dealt).sum()
    actual = np.array([both / verdicts.sum(), both / truth[is_dealt].sum(), truth[is_dealt].mean()])
    rows = []
    for seed in range(DEALS):
        value, low, high = np.array(Validation.of(scored, _coded(sample, seed, truth)).accuracy).T
        covers = np.where(np.isnan(value), np.nan, (low <= actual + 1e-9) & (actual - 1e-9 <= high))
        rows.append(np.column_stack([value, high - low, covers]))
    return np.array(rows)


def reading(arguments: argparse.Namespace) -> None:
    """Let each trial's offence stand in for a reader of its passages."""
    corpus = load_corpus(data_file(arguments.data, "old-bailey.csv.gz"))
    result = fit(corpus, Settings(topics=11))
    labels = np.array([document.metadata["label"] for document in corpus.documents])[corpus.passage_document]
    truths = [labels == label for label in np.unique(labels)]
    overlaps = np.array([[(model_verdicts(result, [k]) & truth).sum() for k in range(11)] for truth in truths])
    own = overlaps.argmax(axis=1)
    wrong = np.roll(own, 5)
    # The same topics' ids on other shares stand for a rerun that has moved some verdicts.
    noise = np.random.default_rng(0).lognormal(0, 0.5, result.fitted.passage_counts.shape).astype(np.float32)
    rerun = replace(result, fitted=replace(result.fitted, passage_counts=result.fitted.passage_counts * noise))
    cases = {
        "The offence's own topic, 60 passages": (result, own, 60),
        "The same, 24 passages": (result, own, 24),
        "The same, 240 passages": (result, own, 240),
        "60 passages, and the shares then disturbed": (rerun, own, 60),
        "Another offence's topic, 60 passages": (result, wrong, 60),
    }
    rows = []
    for title, (scored, topics, size) in cases.items():
        trials = np.array(
            [_trial(result, scored, int(k), truth, size) for k, truth in zip(topics, truths, strict=True)]
        )
        by_offence = np.nanmean(trials, axis=1)
        precision, recall, prevalence = by_offence.mean(axis=0)
        rows.append(
            {
                "Case": title,
                "Prevalence covered": prevalence[2],
                "In the worst offence": by_offence[:, 2, 2].min(),
                "Its interval's width": prevalence[1],
                "Precision covered": precision[2],
                "Recall covered": recall[2],
                "Mean precision": precision[0],
                "The highest offence's": by_offence[:, 0, 0].max(),
            }
        )
    print_table(f"{len(truths)} offences, {DEALS} deals for each, from {corpus.passage_count:,} passages", rows)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (counts, speed, reading)})
