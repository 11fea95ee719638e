"""Default settings beside tomotopy, MALLET and NMF, on seven corpora. Tuning used the splits from 100 up."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.panel_protocol import PANEL, disjoint_halves, held_out_npmi, panel_split, spoiled_topics, whole_corpus
from benchmarks.peers import Fitted, mallet_fit, nmf_fit, tomotopy_fit
from benchmarks.protocol import Split, print_table, run_parts
from mixlda_core import Corpus, Settings, fit
from mixlda_core.analysis.topics.matching import kept_words
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.corpus.thinning import thinned_tokens
from mixlda_core.embeddings.automatic import offline_source
from mixlda_core.measures.coherence import Reference, diversity
from mixlda_core.measures.key_words import key_scores, top_rows

OURS = "MixLDA"
_SEEDS = (0, 1)
_THREE = ("Old Bailey", "Reuters", "German news")
Topics = list[list[str]]


def ours(corpus: Corpus, seed: int, topics: int, **choices: object) -> tuple[Topics, Topics, np.ndarray]:
    """The commonest words, the key words, and each passage's shares."""
    result = fit(corpus, Settings(topics=topics, seed=seed, **choices))
    return result.top_words(), result.key_words(), result.passage_shares


def peer(run: Callable[..., Fitted], corpus: Corpus, seed: int, topics: int) -> tuple[Topics, Topics, np.ndarray]:
    """The same for a peer, which gets the tokens that we sample: its own ranking, ours, and its shares."""
    sampled = without_tokens(corpus, thinned_tokens(corpus, automatic=True))
    fitted, shares = run(sampled, seed, topics), np.full((corpus.passage_count, topics), np.nan)
    shares[sampled.passage_lengths > 0] = fitted.shares
    keys = top_rows(key_scores(sampled, shares, fitted.word_counts, corpus.word_frequencies), 10)
    return fitted.topics, [[corpus.vocabulary[word] for word in row] for row in keys], shares


def programs(arguments: Namespace) -> dict[str, Callable]:
    """Name each program that can be run here."""
    found = {OURS: ours, "NMF": partial(peer, nmf_fit)}
    found["tomotopy"] = partial(peer, tomotopy_fit)
    return found | ({"MALLET": partial(peer, partial(mallet_fit, arguments.mallet))} if arguments.mallet else {})


def measure(program: Callable, split: Split, topics: int) -> Iterator[dict[str, object]]:
    """Yield, for each ranking, the means over two seeds, and the stability between two halves of the texts."""
    runs = [program(split.training, seed, topics) for seed in _SEEDS]
    halves = [program(half, seed, topics) for seed, half in zip(_SEEDS, disjoint_halves(split.training), strict=True)]
    reference = Reference(split.held_out)
    filled = split.training.passage_lengths > 0
    nmi = np.nan
    if split.classes is not None:
        nmi = np.mean([normalized_mutual_info_score(split.classes[filled], run[2][filled].argmax(1)) for run in runs])
    for place, ranking in enumerate(("own", "key words")):
        words = [run[place] for run in runs]
        yield {
            "Ranking": ranking,
            "NPMI": np.mean([held_out_npmi(each, reference) for each in words]),
            "NMI": nmi,
            "Diversity": np.mean([diversity(each) for each in words]),
            "Stability": kept_words(*(half[place] for half in halves)).mean(),
        }


def _scores(arguments: Namespace, names: Sequence[str], splits: int) -> pd.DataFrame:
    rows = []
    for name, seed in ((name, seed) for name in names for seed in range(splits)):
        split = panel_split(name, arguments.data, seed)
        for title, program in programs(arguments).items():
            found = measure(program, split, PANEL[name].topics)
            rows += [{"Corpus": name, "Split": seed, "Program": title, **row} for row in found]
    return pd.DataFrame(rows)


def _print_means(title: str, scores: pd.DataFrame) -> None:
    means = scores.drop(columns=["Corpus", "Split"]).groupby(["Program", "Ranking"], sort=False).mean()
    print_table(title, means.dropna(axis=1).reset_index().to_dict("records"))


def _print_corpora(scores: pd.DataFrame) -> None:
    for name, rows in scores.groupby("Corpus", sort=False):
        _print_means(f"{name} ({'tuned on' if PANEL[name].tuned_on else 'not tuned on'})", rows)


def labelled(arguments: Namespace) -> None:
    """Score the three corpora with labels, which give the README's figures."""
    scores = _scores(arguments, _THREE, 3)
    _print_corpora(scores)
    _print_means("Means of the three", scores)


def newsgroups(arguments: Namespace) -> None:
    """Score the newsgroups over 8 splits, with an interval for our lead."""
    scores = _scores(arguments, ["Newsgroups"], 8)
    _print_corpora(scores)
    groups = dict(list(scores.groupby(["Program", "Ranking"], sort=False)))
    own, rows = groups.pop((OURS, "key words")), []
    for (program, ranking), theirs in groups.items():
        row = {"Program": program, "Ranking": ranking}
        for key in ("NPMI", "NMI") if program != OURS else ():
            low, high = ttest_rel(own[key].to_numpy(), theirs[key].to_numpy()).confidence_interval()
            row[key] = f"{(low + high) / 2:+.3f} ({low:+.3f} to {high:+.3f})"
        rows += [row] * (program != OURS)
    print_table("Our lead on the newsgroups, with its 95% interval over 8 splits", rows)


def encoder(arguments: Namespace) -> None:
    """Print what the sentence encoder changes, on the first split of each labelled corpus."""
    for name in (*_THREE, "Newsgroups"):
        split = panel_split(name, arguments.data, 0)
        rows = []
        for title, source in (("Offline", offline_source(split.training)), ("Default", "auto")):
            _, key_words = measure(partial(ours, embeddings=source), split, PANEL[name].topics)
            rows.append({"Embeddings": title, **key_words})
        print_table(name, rows)


def works(arguments: Namespace) -> None:
    """Score the corpora of long works, which have no labels."""
    _print_corpora(_scores(arguments, [name for name, entry in PANEL.items() if not entry.label], 1))


def names(arguments: Namespace) -> None:
    """On the whole corpus, with each program's usual ranking."""
    rows = []
    for name in ("German plays", "Novels"):
        corpus = whole_corpus(name, arguments.data)
        unthinned = replace(corpus, options=replace(corpus.options, thin_own_words=False))
        found = {
            OURS: [ours(corpus, seed, 20)[1] for seed in _SEEDS],
            "MixLDA, not thinned": [ours(unthinned, seed, 20)[1] for seed in _SEEDS],
            "NMF, not thinned": [nmf_fit(corpus, seed).topics for seed in _SEEDS],
        }
        counts = {key: ", ".join(str(spoiled_topics(run, corpus)) for run in runs) for key, runs in found.items()}
        rows.append({"Corpus": name, **counts})
    print_table("Topics of 20 with two leading words from one work, under two seeds", rows)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (labelled, newsgroups, encoder, works, names)})
