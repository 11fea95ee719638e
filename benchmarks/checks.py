"""How many topics hold: in real corpora, in the same words shuffled, and where only a part is shuffled."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.protocol import data_file, print_table, run_parts
from mixlda_core import Corpus, Result, Settings, fit
from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.corpus import CorpusOptions, build_corpus
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Collection

#: Each corpus's file, the number of its documents that are drawn (0 for all), and its number of topics.
CORPORA = {
    "The sample": ("sample:sotu-small", 0, 15),
    "300 Old Bailey trials": ("old-bailey.csv.gz", 300, 10),
    "Reuters": ("reuters.csv.gz", 1000, 20),
    "German news": ("german-news.csv.gz", 0, 20),
    "French plays": ("french-plays.zip", 0, 20),
    "Dickinson's poems": ("dickinson.csv.gz", 0, 13),
}


def collection_of(data: Path | None, file: str, size: int) -> Collection:
    """Read a corpus, and draw `size` of its documents."""
    collection = read_documents([file if file.startswith("sample:") else data_file(data, file)], ReadOptions())
    if not size:
        return collection
    drawn = np.sort(np.random.default_rng(0).choice(len(collection.documents), size, replace=False))
    return replace(collection, documents=tuple(collection.documents[place] for place in drawn))


def shuffled(collection: Collection) -> Collection:
    """Deal all the words out at random. Each document keeps its metadata and the lengths of its lines."""
    texts = [[line.split() for line in document.texts[0].split("\n")] for document in collection.documents]
    words = [word for text in texts for line in text for word in line]
    dealt = (words[place] for place in np.random.default_rng(0).permutation(len(words)))
    documents = (
        replace(document, texts=("\n".join(" ".join(next(dealt) for _ in line) for line in text),))
        for document, text in zip(collection.documents, texts, strict=True)
    )
    return replace(collection, documents=tuple(documents))


def _checked(corpus: Corpus, topics: int) -> tuple[Result, np.ndarray, float]:
    """Return a default fit, whether each topic holds, and the check's processor time over the fit's."""
    began = process_time()
    result = fit(corpus, Settings(topics=topics))
    fitted = process_time()
    holds = np.array([check.holds for check in run_checks(result, jobs=1).topics])
    return result, holds, (process_time() - fitted) / (fitted - began)


def controls(arguments: Namespace) -> None:
    """Count the topics that hold in each corpus, and in its words shuffled."""
    rows = []
    for name, (file, size, topics) in CORPORA.items():
        collection = collection_of(arguments.data, file, size)
        _, noise, _ = _checked(build_corpus(shuffled(collection), CorpusOptions()), topics)
        _, real, cost = _checked(build_corpus(collection, CorpusOptions()), topics)
        rows.append({"Corpus": name, "Topics": topics, "Real": real.sum(), "Shuffled": noise.sum(), "Cost": cost})
    print_table("Topics that hold; the cost is the check's time over the fit's", rows)


def mixtures(arguments: Namespace) -> None:
    """Mix real news with shuffled trials, whose words all meet one another more than they meet the news."""
    rows = []
    for news_items, trials in ((500, 200), (100, 300)):
        news = collection_of(arguments.data, "reuters.csv.gz", news_items)
        noise = shuffled(collection_of(arguments.data, "old-bailey.csv.gz", trials))
        mixed = replace(news, documents=news.documents + noise.documents)
        result, holds, _ = _checked(build_corpus(mixed, CorpusOptions()), 20)
        in_news = result.fitted.passage_counts[result.corpus.passage_document < news_items].sum(axis=0)
        is_news = 2 * in_news > result.fitted.passage_counts.sum(axis=0)
        row: dict[str, object] = {"News items": news_items, "Shuffled trials": trials}
        for title, chosen in (("Topics of news", is_news), ("Topics of noise", ~is_news)):
            row[title] = f"{holds[chosen].sum()} of {chosen.sum()}"
        rows.append(row)
    print_table("Topics that hold where a part of the corpus is noise", rows)


if __name__ == "__main__":
    run_parts(__doc__, {"controls": controls, "mixtures": mixtures})
