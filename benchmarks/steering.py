"""Seeded themes beside keyword counts and tomotopy's word priors; what a merge or split costs and spares."""

import time
from argparse import Namespace

import numpy as np

from benchmarks.panel_protocol import panel_split, whole_corpus
from benchmarks.peers import tomotopy_fit
from benchmarks.protocol import Split, data_file, print_table, run_parts
from mixlda_core import Result, Settings, fit, load_corpus, revise
from mixlda_core.analysis.words.seed_words import weak_themes
from mixlda_core.corpus.explain import find_words

#: Model-chosen from the labels' names, once, before any result was seen.
SEEDS = {
    "Old Bailey": {
        "burglary": "burglary window breaking",
        "animalTheft": "horse sheep mare",
        "embezzlement": "embezzlement clerk account",
        "coiningOffences": "counterfeit coin uttering",
        "pocketpicking": "pocket handkerchief watch",
        "wounding": "wound knife stabbed",
        "forgery": "forged cheque signature",
        "highwayRobbery": "highway robbed knocked",
        "fraud": "false pretences defraud",
        "bigamy": "married marriage wife",
        "manslaughter": "deceased death killing",
    },
    "Reuters": {
        "earn": "profit net dividend",
        "acq": "acquisition merger stake",
        "trade": "trade tariffs deficit",
        "crude": "oil crude barrels",
        "money-fx": "dollar currency yen",
        "interest": "interest rate prime",
        "ship": "ship port vessels",
        "sugar": "sugar cane beet",
        "coffee": "coffee bags quotas",
        "money-supply": "money supply m1",
        "gold": "gold ounces mine",
        "gnp": "gnp growth economy",
    },
    "Newsgroups": {
        "alt.atheism": "atheism atheist morality",
        "comp.graphics": "graphics image polygon",
        "comp.os.ms-windows.misc": "windows dos microsoft",
        "comp.sys.ibm.pc.hardware": "ide controller bios",
        "comp.sys.mac.hardware": "mac apple quadra",
        "comp.windows.x": "motif widget xterm",
        "misc.forsale": "sale offer shipping",
        "rec.autos": "car engine dealer",
        "rec.motorcycles": "bike motorcycle ride",
        "rec.sport.baseball": "baseball pitching hitter",
        "rec.sport.hockey": "hockey nhl playoffs",
        "sci.crypt": "encryption key clipper",
        "sci.electronics": "circuit voltage amp",
        "sci.med": "doctor disease patients",
        "sci.space": "space nasa orbit",
        "soc.religion.christian": "christian church christ",
        "talk.politics.guns": "gun firearms weapons",
        "talk.politics.mideast": "israel arab armenian",
        "talk.politics.misc": "president government tax",
        "talk.religion.misc": "religion cult belief",
    },
}
_DOCUMENTS = {"Old Bailey": 800, "Reuters": 1000, "Newsgroups": 1000}
_SMALL_THEMES = {
    "french-plays.zip": "Medicine: médecin, malade, remèdes, médecine, maladie, médecins",
    "old-bailey.csv.gz": "Post office: letter, post, stamp, postman",
}


def accuracies(split: Split, seeds: dict[str, str]) -> dict[str, float]:
    """The share of the documents whose largest topic is their label's. One with no token counts as wrong."""
    corpus, labels = split.training, np.array(list(seeds))
    words = [find_words(corpus, typed.split()) for typed in seeds.values()]
    filled = corpus.passage_lengths > 0

    def right(shares: np.ndarray) -> float:
        """A tie is shared out."""
        best = shares == shares.max(axis=1, keepdims=True)
        return float(
            ((split.classes[filled, None] == labels) * best / best.sum(axis=1, keepdims=True)).sum() / len(filled)
        )

    result = fit(corpus, Settings(topics=len(seeds), themes=seeds, embeddings="english"))
    spelled = [[corpus.vocabulary[word] for word in each] for each in words]
    return {
        "MixLDA": right(result.passage_shares[filled]),
        "Keyword counts": right(np.column_stack([corpus.passage_words[:, each].sum(axis=1) for each in words])[filled]),
        "tomotopy, word priors": right(tomotopy_fit(corpus, 0, len(seeds), spelled).shares),
        "Themes flagged weak": len(weak_themes(result)),
    }


def seeded(arguments: Namespace) -> None:
    rows = []
    for name, seeds in SEEDS.items():
        found = [accuracies(panel_split(name, arguments.data, seed, _DOCUMENTS[name]), seeds) for seed in range(3)]
        rows.append({"Corpus": name} | {key: float(np.mean([each[key] for each in found])) for key in found[0]})
    print_table("Documents whose largest topic is their label's, mean of 3 samples", rows)


def beside_free_topics(split: Split, seeds: dict[str, str]) -> dict[str, float]:
    """Seed every third label among 20 topics, and set each theme's shares against its label's documents."""
    seeds = dict(list(seeds.items())[::3])
    corpus = split.training
    filled = corpus.passage_lengths > 0
    truth = (split.classes[filled, None] == np.array(list(seeds))).astype(float)
    words = [find_words(corpus, typed.split()) for typed in seeds.values()]
    uses = np.column_stack([corpus.passage_words[:, each].sum(axis=1) for each in words])[filled]
    ours = fit(corpus, Settings(themes=seeds, embeddings="english")).passage_shares[filled, : len(seeds)]
    shares = {
        "MixLDA": ours,
        "Keyword rates": uses / corpus.passage_lengths[filled, None],
    }
    correlations = {name: float(_correlations(each, truth).mean()) for name, each in shares.items()}
    return correlations | {"Size over the label's": float(np.median(ours.mean(axis=0) / truth.mean(axis=0)))}


def free(arguments: Namespace) -> None:
    rows = []
    for name, seeds in SEEDS.items():
        splits = (panel_split(name, arguments.data, seed, _DOCUMENTS[name]) for seed in (1, 2))
        found = [beside_free_topics(split, seeds) for split in splits]
        rows.append({"Corpus": name} | {key: float(np.mean([each[key] for each in found])) for key in found[0]})
    print_table("Correlation of a seeded theme's shares with its label, mean of 2 samples", rows)


def small(arguments: Namespace) -> None:
    for file, theme in _SMALL_THEMES.items():
        result = fit(load_corpus(data_file(arguments.data, file)), Settings(themes=[theme]))
        print(f"\n{theme}\n{result.topic_shares[0]:.1%} of {file}: {', '.join(result.top_words()[0])}")
        shares = np.nan_to_num(result.document_shares[:, 0])
        ids = [document.id for document in result.corpus.documents]
        for place in [*np.argsort(-shares)[:3], *(place for place, name in enumerate(ids) if "dandin" in name)]:
            print(f"  {ids[place]} {shares[place]:.1%}")


def _correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    known = ~np.isnan(first[:, 0])
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(first[known].T, second[known].T, strict=True)])


def _revisions(result: Result, fresh: float) -> dict[str, float]:
    """The worst over five merges and five splits, of topics drawn at random."""
    random, count, old = np.random.default_rng(0), result.topic_count, result.document_shares
    merged, others, seconds = [], [], []
    for first, second in (sorted(random.choice(count, 2, replace=False).tolist()) for _ in range(5)):
        for change in ({"merge": (first + 1, second + 1)}, {"split": first + 1}):
            began = time.perf_counter()
            new = revise(result, **change).document_shares
            seconds.append(time.perf_counter() - began)
            expected = old.copy()
            if "merge" in change:
                expected[:, first], expected[:, second] = old[:, first] + old[:, second], old[:, -1]
            found = _correlations(expected[:, : new.shape[1]], new[:, :count])
            merged += [found[first]] * ("merge" in change)
            others.append(np.delete(found, first).min())
    return {"Merged with the sum": min(merged), "Others with themselves": min(others), "Time": max(seconds) / fresh}


def revisions(arguments: Namespace) -> None:
    rows = []
    for name in ("Old Bailey", "German plays", "Novels"):
        corpus = whole_corpus(name, arguments.data)
        revise(fit(corpus, Settings(sweeps=1)), split=1)
        began = time.perf_counter()
        result = fit(corpus)
        result.key_words()
        rows.append({"Corpus": name, **_revisions(result, time.perf_counter() - began)})
    print_table("Least correlation of document shares, and most time as a share of a fresh fit's", rows)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (seeded, free, small, revisions)})
