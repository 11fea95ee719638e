"""The panel's seven corpora, each from raw text with default cleaning, and its scores."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.protocol import Split, data_file
from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus, prepare_like, select_passages
from mixlda_core.corpus.thinning import corpus_works, token_works
from mixlda_core.gibbs.counts import tally
from mixlda_core.measures.coherence import Reference
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Collection


class Entry(NamedTuple):
    """One corpus of the panel.

    One with a `label` column is fitted on `trained_on` whole documents, and the others on half of their passages.
    """

    file: str
    label: str
    trained_on: int
    topics: int
    tuned_on: bool


PANEL = {
    "Old Bailey": Entry("old-bailey.csv.gz", "label", 900, 12, True),
    "Reuters": Entry("reuters.csv.gz", "label", 1000, 12, False),
    "German news": Entry("german-news.csv.gz", "label", 600, 12, True),
    "Newsgroups": Entry("20newsgroups.csv.gz", "group", 1000, 20, True),
    "German plays": Entry("german-plays.zip", "", 0, 20, True),
    "Novels": Entry("novels-tei.zip", "", 0, 20, False),
    "State of the Union": Entry("sample:sotu", "", 0, 20, False),
}
_MOST_HELD_OUT = 7000


@cache
def collection_of(name: str, data: Path | None) -> Collection:
    """Read the documents of one corpus of the panel."""
    file = PANEL[name].file
    return read_documents([file if file.startswith("sample:") else data_file(data, file)], ReadOptions())


@cache
def whole_corpus(name: str, data: Path | None) -> Corpus:
    """Clean and cut one corpus of the panel with the default options."""
    return build_corpus(collection_of(name, data), CorpusOptions())


def panel_split(name: str, data: Path | None, seed: int, size: int | None = None) -> Split:
    """Split one corpus of the panel at random; `size` overrides the number of training documents."""
    entry = PANEL[name]
    random = np.random.default_rng(seed)
    if not entry.label:
        corpus = whole_corpus(name, data)
        order = random.permutation(corpus.passage_count)
        first, second = (np.sort(part) for part in np.split(order, [len(order) // 2]))
        return Split(select_passages(corpus, first, corpus.min_count), select_passages(corpus, second))
    collection = collection_of(name, data)
    size = size or entry.trained_on
    documents = [collection.documents[place] for place in random.permutation(len(collection.documents))]
    training = build_corpus(replace(collection, documents=tuple(documents[:size])), CorpusOptions(passage_words=0))
    held_out = prepare_like(replace(collection, documents=tuple(documents[size:][:_MOST_HELD_OUT])), training)
    labels = np.array([each.metadata[entry.label] for each in training.documents])
    return Split(training, held_out, labels[training.passage_document])


def disjoint_halves(corpus: Corpus) -> list[Corpus]:
    """Deal a corpus's works at random into two halves, each with the words that are frequent enough in it."""
    works = corpus_works(corpus)
    sides = np.random.default_rng(0).permutation(len(works.names)) % 2
    of_passage = sides[works.of_document[corpus.passage_document]]
    min_count = max(2, (corpus.min_count + 1) // 2)
    return [select_passages(corpus, np.flatnonzero(of_passage == side), min_count) for side in (0, 1)]


def held_out_npmi(topics: list[list[str]], reference: Reference) -> float:
    """Return the topics' mean NPMI, as the app scores it. A topic with no pair of words counts as 0."""
    return float(np.nan_to_num(reference.npmi(topics)).mean())


def spoiled_topics(topics: list[list[str]], corpus: Corpus) -> int:
    """Count the topics in which two or more of the ten words each have over half of their uses in one work."""
    works = corpus_works(corpus)
    uses = tally(corpus.token_word, len(corpus.vocabulary), token_works(corpus, works), len(works.names))
    is_own = 2 * uses.max(axis=1) > corpus.word_frequencies
    return int((is_own[Reference(corpus).word_ids(topics)].sum(axis=1) >= 2).sum())
