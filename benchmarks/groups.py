"""Whether the tests of Groups and Trends keep their level, find what is planted, and how long they take.

python -m benchmarks.groups --data FOLDER    (old-bailey.csv.gz, dickinson.csv.gz, german-plays.zip, novels-tei.zip)
"""

import argparse
import logging
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.api import OLS, add_constant

from benchmarks.group_designs import DESIGNS, Deal, few_units, random_ranks
from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import Result, Settings, compare_groups, fit, load_corpus, topic_trends
from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.designs import Design, Outcomes, run_tests
from mixlda_core.analysis.groups.differences import each_against_rest, groups_of
from mixlda_core.analysis.groups.explanations import Suspects
from mixlda_core.analysis.groups.intervals import LEVEL, corrected
from mixlda_core.analysis.groups.measures import rate_measure
from mixlda_core.analysis.groups.regression import Regression
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.model.metadata_edits import Edit
from mixlda_core.reading.records import Collection, Document

DEALS = 500
#: So many deals in a row draw on the same documents and held column, and are tested at once.
BLOCK = 20
TRIALS = 200
CONFOUNDED_TRIALS = 100
TOPICS = 20
LARGE = 50_000
CORPORA = ("Sample", "Trials", "Poems", "Speakers", "Chapters")


@cache
def _model(data: Path | None, name: str) -> Result:
    if name == "Sample":
        return fit(load_corpus("sample:sotu-small"), Settings(topics=15))
    if name in ("Speakers", "Chapters"):
        file, unit = ("german-plays.zip", "speaker") if name == "Speakers" else ("novels-tei.zip", "chapter")
        return fit(load_corpus(data_file(data, file), tei_unit=unit), Settings(topics=TOPICS))
    file, topics = ("old-bailey.csv.gz", TOPICS) if name == "Trials" else ("dickinson.csv.gz", 13)
    with tempfile.TemporaryDirectory() as folder:
        pd.read_csv(data_file(data, file)).to_csv(Path(folder) / "texts.csv", index=False)
        return fit(load_corpus(Path(folder) / "texts.csv"), Settings(topics=topics))


def _q_values(deals: list[list[Design]], outcomes: Outcomes) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each deal, (G, K) q as MixLDA gives it, and by the jackknife alone."""
    ours = run_tests([design for deal in deals for design in deal], outcomes).interval.p
    found = []
    for deal, p in zip(deals, np.split(ours, len(deals)), strict=True):
        regression = Regression(deal[0].term.sample, outcomes.values[deal[0].documents])
        jackknife = np.array([regression.jackknife(design.term).p for design in deal])
        found.append((corrected(p), corrected(jackknife)))
    return found


def _false_findings(scope: Scope, deal: Deal) -> str:
    random = np.random.default_rng(0)
    found = []
    for block in range(DEALS // BLOCK):
        for ours, jackknife in _q_values([deal(scope, random, block) for _ in range(BLOCK)], scope.measure.outcomes):
            if not np.isnan(ours).all():
                found.append([(ours < LEVEL).any(), (jackknife < LEVEL).any()])
    return "{:.1%} ({:.0%})".format(*np.mean(found, axis=0)) if 2 * len(found) > DEALS else "too few"


def level(arguments: argparse.Namespace) -> None:
    """Print how many random deals have any finding."""
    scopes = {name: Scope.of(_model(arguments.data, name)) for name in CORPORA}
    rows = [
        {"Design": title, **{name: _false_findings(scope, deal) for name, scope in scopes.items()}}
        for title, deal in DESIGNS.items()
    ]
    words = {name: _false_findings(_with_words(scope), few_units(10)) for name, scope in scopes.items()}
    rows.append({"Design": "20 words' rates, 10 works against the rest", **words})
    print_table(f"Of {DEALS:,} random deals, those with any q < 0.05; in brackets, by the jackknife alone", rows)


def _with_words(scope: Scope) -> Scope:
    """Measure 20 words in place of the topics, from the commonest to the thousandth."""
    corpus = scope.result.corpus
    words = np.argsort(-corpus.word_frequencies)[np.linspace(0, min(1000, len(corpus.vocabulary) - 1), 20).astype(int)]
    documents = corpus.passage_document[corpus.token_passage]
    uses = [np.bincount(documents[corpus.token_word == word], minlength=len(corpus.documents)) for word in words]
    names = [corpus.vocabulary[word] for word in words]
    return scope.measuring(rate_measure("word", names, np.column_stack(uses), np.diff(corpus.document_offsets)))


def _planted(shares: np.ndarray, documents: np.ndarray, amounts: np.ndarray, topic: int) -> np.ndarray:
    """Give over a part of each of some documents to a topic."""
    planted = shares.copy()
    planted[documents] *= 1 - amounts[:, None]
    planted[documents, topic] += amounts
    return planted


def power(arguments: argparse.Namespace) -> None:
    """Print how often a topic is found that was planted in the first group, or along the dates."""
    result = _model(arguments.data, "Sample")
    scope = Scope.of(result)
    rows = []
    plants = [
        ("10 works against the rest", 0.12),
        ("10 groups of 90 documents", 0.07),
        ("Works on both sides, unevenly", 0.05),
        ("A slope, 10 early works", 0.12),
        ("A difference, adjusted", 0.05),
    ]
    for title, amount in plants:
        random = np.random.default_rng(0)
        found = []
        for trial in range(TRIALS):
            designs = DESIGNS[title](scope, random, trial)
            values = designs[0].term.values
            ramp = (values.max() - values if "slope" in title else values) / np.ptp(values)
            topic = trial % result.topic_count
            shares = _planted(result.document_shares, designs[0].documents, amount * ramp, topic)
            found.append([q[0, topic] < LEVEL for q in _q_values([designs], Outcomes(shares))[0]])
        ours, jackknife = np.mean(found, axis=0)
        rows.append(
            {
                "Design": title,
                "Planted": f"{amount:.0%}",
                "Found": f"{ours:.0%}",
                "By the jackknife alone": f"{jackknife:.0%}",
            }
        )
    print_table(f"The sample: a part of each document given over to one topic, {TRIALS} times", rows)


def bands(arguments: argparse.Namespace) -> None:
    """Print how often the band of a few random documents, or whole works, covers the corpus's mean."""
    rows = []
    for name in CORPORA:
        scope = Scope.of(_model(arguments.data, name))
        truth = scope.result.document_shares[scope.documents].mean(axis=0)
        for kind in ("documents", "works") if scope.units.column else ("documents",):
            random = np.random.default_rng(0)
            row: dict[str, object] = {"Corpus": name, "Drawn": kind}
            for size in (6, 10, 25, 100):
                covered = []
                for _ in range(DEALS if kind == "documents" or 2 * size <= len(scope.units.names) else 0):
                    ranks = random_ranks(scope, random) if kind == "works" else random.permutation(len(scope.documents))
                    band = scope.band(scope.documents[ranks < size])
                    if not np.isnan(band.low).any():
                        covered.append((band.low <= truth) & (truth <= band.high))
                row[str(size)] = f"{np.mean(covered):.1%}" if covered else "–"
            rows.append(row)
    print_table(f"95% bands that cover the corpus's mean share, in {DEALS:,} draws of so many", rows)


def _findings_between_cuts(paragraphs: list[list[str]], cuts: tuple[str, str], seed: int) -> tuple[int, int]:
    """Count the findings between paragraphs cut in two ways: by the whole test, and by the fitted shares alone."""
    random = np.random.default_rng(seed)
    documents = []
    for number, paragraph in enumerate(random.permutation(len(paragraphs))[:1500]):
        cut = cuts[number % 2]
        where, count = cut.split()
        start = random.integers(150 - int(count) + 1) if where == "any" else 0
        words = paragraphs[paragraph][start : start + int(count)]
        documents.append(Document(str(number), (" ".join(words),), {"cut": cut}))
    result = fit(build_corpus(Collection("cut", tuple(documents)), CorpusOptions()), Settings(topics=TOPICS))
    scope = Scope.of(result)
    differences = each_against_rest(scope, groups_of(scope, "cut"))
    plain = corrected(differences.design(0).test(Outcomes(result.document_shares)).p)
    return int(np.sum(differences.q[0] < LEVEL)), int(np.sum(plain < LEVEL))


def length(_: argparse.Namespace) -> None:
    """Print how many topics differ between random paragraphs that are cut short and others that are left long.

    A paragraph's opening may differ from its body in truth. So the second row has only length, and the third only that.
    """
    paragraphs = [each.texts[0].split() for each in load_corpus("sample:sotu").documents]
    paragraphs = [words for words in paragraphs if len(words) >= 150]
    rows: list[dict[str, object]] = []
    for cuts in (("first 150", "first 25"), ("first 150", "any 25"), ("any 25", "first 25")):
        found, plain = zip(*(_findings_between_cuts(paragraphs, cuts, seed) for seed in range(5)), strict=True)
        rows.append({"Words": " against ".join(cuts), "Found": found, "By shares alone": plain})
    print_table(f"1,500 paragraphs in five draws: topics of {TOPICS} with q < 0.05", rows)


def _with_columns(result: Result, **columns: np.ndarray) -> Result:
    ids = [each.id for each in result.corpus.documents]
    cells = {name: dict(zip(ids, map(str, values), strict=True)) for name, values in columns.items()}
    edits = result.annotations.edits.then(Edit("Columns were drawn at random.", cells))
    return result.with_annotations(replace(result.annotations, edits=edits))


def confounding(arguments: argparse.Namespace) -> None:
    """Print what becomes of differences that are wholly due to the offence, and of true ones beside random columns."""
    logging.getLogger("mixlda").setLevel(logging.ERROR)
    result = _model(arguments.data, "Trials")
    _, offences = np.unique([each.metadata["label"] for each in result.corpus.documents], return_inverse=True)
    random = np.random.default_rng(0)
    counts = []
    for _ in range(CONFOUNDED_TRIALS):
        leaning = random.choice([0.15, 0.85], offences.max() + 1)
        dealt = _with_columns(result, side=random.random(len(offences)) < leaning[offences])
        plain = compare_groups(dealt, "side").query("group == 'True' and q < 0.05")
        named = (plain[["explained_by", "partly_explained_by", "confounded_with"]] == "label").any(axis=1)
        counts.append([len(plain), named.sum(), (compare_groups(dealt, "side", adjust="label")["q"] < LEVEL).any()])
    findings, named, remaining = np.sum(counts, axis=0)
    row = {
        "Findings a deal": f"{findings / CONFOUNDED_TRIALS:.1f}",
        "Offence named unasked": f"{named / findings:.1%}",
        "Deals with any finding under --adjust": f"{remaining / CONFOUNDED_TRIALS:.1%}",
    }
    print_table(f"The trials, in two groups that depend on the offence alone, {CONFOUNDED_TRIALS} times", [row])
    alarms = [_false_alarms(arguments.data, name) for name in ("Sample", "Speakers")]
    print_table("True findings, beside four random columns", alarms)


def _false_alarms(data: Path | None, name: str) -> dict[str, object]:
    result = _model(data, name)
    own = Scope.of(result)
    random = np.random.default_rng(0)
    alarms = []
    for trial in range(CONFOUNDED_TRIALS):
        units = len(own.units.names)
        columns = {f"random {levels}": random.integers(levels, size=units) for levels in (2, 4, 8, 1000)}
        columns = {column: values[own.units.of_document] for column, values in columns.items()}
        scope = Scope.of(_with_columns(result, **columns))
        (design,) = DESIGNS["Works in halves"](scope, random, trial)
        topic = trial % result.topic_count
        shares = _planted(result.document_shares, design.documents, 0.15 * design.term.values, topic)
        clear = np.flatnonzero(corrected(design.test(Outcomes(shares)).p) < LEVEL)
        sides = Grouping("side", ("A", "B"), design.documents, design.term.values.astype(int))
        (explanations,) = Suspects(scope, design.documents, shares, sides).explain([design], [clear])
        if topic in clear:
            alarms.append(topic in explanations)
    return {"Corpus": name, "Findings": len(alarms), "Put down to another column": f"{np.mean(alarms):.1%}"}


def agreement(arguments: argparse.Namespace) -> None:
    """Print how far adjusted estimates and their errors lie from those of statsmodels."""
    logging.getLogger("mixlda").setLevel(logging.ERROR)
    result = _model(arguments.data, "Speakers")
    scope = Scope.of(result).holding(["genre", "date"])
    table = pd.DataFrame([result.corpus.documents[each].metadata for each in scope.documents])
    table["year"] = scope.held[1].matrix(scope.documents)[:, 0]
    differences = each_against_rest(scope, groups_of(scope, "sex"))
    row = differences.grouping.find("FEMALE")
    table = table[np.isin(scope.documents, differences.documents)]
    slopes = topic_trends(result, unit="work", adjust=["genre", "sex"])["slope"]
    gaps = []
    for topic in range(result.topic_count):
        table["share"] = result.document_shares[differences.documents, topic]
        units = {"groups": differences.scope.units.of_document[differences.documents]}
        theirs = smf.ols("share ~ I(1.0 * (sex == 'FEMALE')) + genre + year", table).fit("pinv", "cluster-jk", units)
        term = next(name for name in theirs.params.index if "FEMALE" in name)
        their_slope = 10 * smf.ols("share ~ year + genre + sex", table).fit().params["year"]
        ours = [differences.difference.value[row, topic], differences.difference.error[row, topic], slopes[topic]]
        gaps.append(np.abs(np.array(ours) / [theirs.params[term], theirs.bse[term], their_slope] - 1))
    titles = ("Women less the rest, genre and date held", "Its jackknife error", "Slope, genre and sex held")
    largest = {title: f"{gap:.0e}" for title, gap in zip(titles, np.max(gaps, axis=0), strict=True)}
    print_table("The speakers: the largest relative gap to statsmodels, over all topics", [largest])


def _large_model() -> Result:
    random = np.random.default_rng(0)
    documents = tuple(
        Document(
            f"d{number}",
            (" ".join(f"w{word}" for word in words),),
            {"work": f"work {number // 25}", "genre": f"genre {number // 25 % 2}", "author": f"author {number // 250}"},
        )
        for number, words in enumerate(random.integers(500, size=(LARGE, 12)).tolist())
    )
    corpus = build_corpus(Collection("large", documents), CorpusOptions(pretokenized=True, language="en"))
    return fit(corpus, Settings(model="disc", preset="random", topics=TOPICS, sweeps=5))


def speed(_: argparse.Namespace) -> None:
    """Print the time that a comparison of many documents takes."""
    logging.getLogger("mixlda").setLevel(logging.ERROR)
    model = _large_model()
    rows = []
    for by, unit in (("genre", "work"), ("genre", "document"), ("author", "work"), ("author", "document")):
        # Nothing that an earlier comparison worked out is at hand.
        corpus = replace(model.corpus, collection=replace(model.corpus.collection))
        result = replace(model, fitted=replace(model.fitted, corpus=corpus))
        began = time.perf_counter()
        table = compare_groups(result, by, unit=unit)
        rows.append({"Groups": table["group"].nunique(), "Unit": unit, "Seconds": time.perf_counter() - began})
    works = np.arange(LARGE) // 25
    began = time.perf_counter()
    for shares in model.document_shares.T:
        OLS(shares, add_constant(works % 2.0)).fit(cov_type="cluster-jk", cov_kwds={"groups": works})
    rows.append({"Groups": "2, in statsmodels", "Unit": "work", "Seconds": time.perf_counter() - began})
    print_table(f"{LARGE:,} documents in {LARGE // 25:,} works, {TOPICS} topics", rows)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (level, power, bands, length, confounding, agreement, speed)})
