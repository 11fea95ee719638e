"""The corpora, splits and scores that the benchmarks share."""

import argparse
import re
import shutil
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import stopwordsiso
from sklearn.model_selection import train_test_split

from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus, select_passages
from mixlda_core.reading.records import Collection, Document


@dataclass(frozen=True)
class Split:
    """Training and held-out text, and the true class of each training passage, if there is one."""

    training: Corpus
    held_out: Corpus
    classes: np.ndarray | None = None


@cache
def newsgroup_posts(data: Path | None) -> tuple[list[list[str]], np.ndarray]:
    """Return each post's words of three or more letters, less stopwordsiso's English list, and its group."""
    if data:
        table = pd.read_csv(data / "20newsgroups.csv.gz", keep_default_na=False)
        texts = table["text"]
        groups = table["group"]
    else:
        from sklearn.datasets import fetch_20newsgroups

        fetched = fetch_20newsgroups(subset="all", remove=("headers", "footers", "quotes"))
        texts = fetched.data
        groups = fetched.target
    stop = stopwordsiso.stopwords("en")
    posts = [[word for word in re.findall("[a-z]{3,}", text.lower()) if word not in stop] for text in texts]
    return posts, np.unique(list(groups), return_inverse=True)[1]


def corpus_of(posts: Sequence[Sequence[str]], min_count: int) -> Corpus:
    """Build a corpus from lists of words, with no further cleaning."""
    documents = tuple(Document(str(number), (" ".join(words),)) for number, words in enumerate(posts))
    options = CorpusOptions(language="en", pretokenized=True, min_count=min_count)
    return build_corpus(Collection("posts", documents), options)


def newsgroup_split(data: Path | None, seed: int, size: int = 1000) -> Split:
    """Draw `size` training and 7,000 held-out posts, stratified; keep words seen 5 times, less the 10 commonest."""
    posts, groups = newsgroup_posts(data)
    chosen, held = train_test_split(
        np.arange(len(posts)), train_size=size, test_size=7000, stratify=groups, random_state=seed
    )
    commonest = {word for word, _ in Counter(word for post in chosen for word in posts[post]).most_common(10)}
    training = corpus_of([[word for word in posts[post] if word not in commonest] for post in chosen], 5)
    held_out = corpus_of([posts[post] for post in held], 1)
    return Split(training, held_out, groups[chosen][training.passage_document])


def random_split(corpus: Corpus, seed: int, size: int) -> Split:
    """Draw `size` training passages, with the words seen 5 times in them, and up to 7,000 others."""
    order = np.random.default_rng(seed).permutation(corpus.passage_count)
    training = select_passages(corpus, np.sort(order[:size]), min_count=5)
    return Split(training, select_passages(corpus, np.sort(order[size : size + 7000])))


def passage_words(corpus: Corpus) -> list[list[str]]:
    """List the very tokens that we model, for a peer: a list for each passage that has any."""
    words = np.array(corpus.vocabulary, object)[corpus.token_word]
    return [list(part) for part in np.split(words, corpus.passage_offsets[1:-1]) if len(part)]


def run_parts(description: str | None, parts: Mapping[str, Callable[[argparse.Namespace], None]]) -> None:
    """Run the parts of a benchmark that the command line names, or else all of them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--data", type=Path, help="the folder of corpora; see docs/benchmarks.md")
    parser.add_argument("--mallet", default=shutil.which("mallet"), help="the path of bin/mallet")
    parser.add_argument("--bertopic", help="the Python of an environment that has BERTopic")
    parser.add_argument("--keep", type=Path, default=Path("build/bertopic"), help="a folder for BERTopic's results")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    for name in arguments.parts or parts:
        parts[name](arguments)


def data_file(data: Path | None, name: str) -> Path:
    """Return the path of a corpus in the `--data` folder, or exit with a message if it is not there."""
    if not data or not (data / name).is_file():
        raise SystemExit(f"This part needs --data, a folder with {name}.")
    return data / name


def print_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    """Print rows as a Markdown table."""
    print(f"\n{title}\n\n| " + " | ".join(rows[0]) + " |\n" + "|---" * len(rows[0]) + "|")
    for row in rows:
        cells = (f"{value:.3f}" if isinstance(value, float) else str(value) for value in row.values())
        print("| " + " | ".join(cells) + " |", flush=True)
