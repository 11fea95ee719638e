"""Whether the search finds what other counts find and how fast, whether key words are found where there are some and
only there, and whether blind reading's intervals cover.

python -m benchmarks.words --data FOLDER
(novels-tei.zip, french-plays.zip, german-news.csv.gz, chinese-prose.csv.gz, old-bailey.csv.gz)
"""

import argparse
import re
import string
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import InputError, Result, Settings, fit, load_corpus, open_project, save_project
from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.intervals import LEVEL, corrected
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.validation.dealing import deal, dealing_order, model_verdicts
from mixlda_core.analysis.validation.findings import Validation
from mixlda_core.analysis.words.concordance import make_concordance
from mixlda_core.analysis.words.keyness import Keyness, word_keyness
from mixlda_core.analysis.words.search import count_hits
from mixlda_core.model.blind_samples import BlindSample, Code, DealtPassage, Reader

DEALS = 200
KEYNESS_DEALS = 100
PLANTED_DEALS = 20
#: A planted word's uses in 10,000 running words: outside its group, in it, and in the one work whose favourite it is.
USUAL_RATE, PLANTED_RATE, FAVOURITE_RATE = 3, 15, 300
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


@cache
def _comparable(data: Path | None, name: str) -> Result:
    if name == "novels-tei.zip":
        corpus = load_corpus(data_file(data, name), tei_unit="chapter")
        return fit(corpus, Settings(model="disc", preset="random", topics=2, sweeps=1))
    return fit(load_corpus(name if name.startswith("sample:") else data_file(data, name)))


def _works(result: Result) -> np.ndarray:
    return np.unique(Scope.of(result).units.of_document, return_inverse=True)[1]


def _dealt(works: np.ndarray, size: int, seed: int) -> np.ndarray:
    """(D,) tell whether each document is in one of `size` random works."""
    return np.random.default_rng([size, seed]).permutation(works.max() + 1)[works] < size


def _keyness_of(result: Result, is_own: np.ndarray, topic: int | None = None) -> Keyness:
    """A copy of the result has an empty cache, so that hundreds of deals are not all kept."""
    scope = Scope.of(replace(result))
    groups = Grouping.of("deal", ("own", "other"), np.where(is_own, 0, 1)).among(scope.documents)
    return word_keyness(scope, groups, topic, ("own", "other"))


def _token_q(found: Keyness, is_own: np.ndarray) -> np.ndarray:
    """Dunning's log-likelihood test of the same words, which takes every use to be independent."""
    sides = np.array([is_own, ~is_own], float)
    uses = sides @ found.counts.uses
    tokens = sides @ found.counts.tokens
    expected = np.outer(tokens / tokens.sum(), uses.sum(axis=0))
    return corrected(special.chdtrc(1, 2 * special.kl_div(uses, expected).sum(axis=0)))


def _keyness_cases(data: Path | None) -> Iterator[tuple[dict[str, object], Result, np.ndarray, int]]:
    for name in ("french-plays.zip", "sample:sotu-small", "novels-tei.zip"):
        result = _comparable(data, name)
        works = _works(result)
        count = works.max() + 1
        for size in dict.fromkeys([count // 2, min(10, count // 3), 5]):
            yield {"Corpus": name, "Works": f"{size} against {count - size}"}, result, works, size


def keyness(arguments: argparse.Namespace) -> None:
    """Deal the works at random, so that no word sets a group apart."""
    for row, result, works, size in _keyness_cases(arguments.data):
        ours = []
        by_tokens = []
        for seed in range(KEYNESS_DEALS):
            is_own = _dealt(works, size, seed)
            found = _keyness_of(result, is_own)
            ours.append(found.clear_count(0))
            by_tokens.append(np.sum(_token_q(found, is_own) < LEVEL))
        figures = {
            "Words": len(found.counts.words),
            "Deals with any key word": np.mean(np.array(ours) > 0),
            "The same, by log-likelihood": np.mean(np.array(by_tokens) > 0),
            "Its mean number": np.mean(by_tokens),
        }
        print_table(f"{KEYNESS_DEALS} random deals", [row | figures])


def _with_words(result: Result, rates: dict[str, np.ndarray]) -> Result:
    """Add words to the ends of the texts, each at its (D,) rates in 10,000 words. No modelled token moves."""
    random = np.random.default_rng(0)
    lengths = count_hits(result, "a").running_words
    uses = {word: random.poisson(rate * lengths / 10_000) for word, rate in rates.items()}
    corpus = result.fitted.corpus
    documents = tuple(
        replace(document, texts=(document.text + "".join(f" {word}" * each[number] for word, each in uses.items()),))
        for number, document in enumerate(corpus.documents)
    )
    corpus = replace(corpus, collection=replace(corpus.collection, documents=documents))
    return replace(result, fitted=replace(result.fitted, corpus=corpus))


def planted(arguments: argparse.Namespace) -> None:
    """For each deal, plant one word in all of a group's works, and another in just one of them."""
    for row, result, works, size in _keyness_cases(arguments.data):
        deals = [_dealt(works, size, seed) for seed in range(PLANTED_DEALS)]
        rates = {}
        for letter, is_own in zip(string.ascii_lowercase, deals, strict=False):
            # Works differ in their liking for a word, by a third of its rate.
            liking = np.random.default_rng(ord(letter)).gamma(9, 1 / 9, works.max() + 1)[works]
            rates[f"zzplanted{letter}"] = liking * np.where(is_own, PLANTED_RATE, USUAL_RATE)
            rates[f"zzfavourite{letter}"] = np.where(works == works[is_own.argmax()], FAVOURITE_RATE, USUAL_RATE)
        changed = _with_words(result, rates)
        counts: Counter[str] = Counter()
        for letter, is_own in zip(string.ascii_lowercase, deals, strict=False):
            found = _keyness_of(changed, is_own)
            tests = {"found": found.differences.q[0], "by log-likelihood": _token_q(found, is_own)}
            for kind in ("planted", "favourite"):
                is_word = np.array(found.counts.words) == f"zz{kind}{letter}"
                for test, q in tests.items():
                    counts[f"The {kind} word, {test}"] += int((q[is_word] < LEVEL).any())
        print_table(f"Of {PLANTED_DEALS} deals", [row | dict(counts)])


def wording(arguments: argparse.Namespace) -> None:
    """Deal the works at random, and compare the groups' wording of each topic in turn."""
    rows = []
    for name in ("french-plays.zip", "sample:sotu-small"):
        result = _comparable(arguments.data, name)
        works = _works(result)
        for size in ((works.max() + 1) // 2, (works.max() + 1) // 5):
            findings = []
            for seed in range(DEALS):
                with suppress(InputError):
                    found = _keyness_of(result, _dealt(works, size, seed), seed % result.topic_count)
                    if found.differences.tests:
                        findings.append(found.clear_count(0) > 0)
            rows.append({"Corpus": name, "Works": size, "Tested": len(findings), "With any word": np.mean(findings)})
    print_table(f"{DEALS} random deals, within one topic", rows)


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
    run_parts(__doc__, {part.__name__: part for part in (counts, speed, keyness, planted, wording, reading)})
