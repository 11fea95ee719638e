"""MALLET's files hold the tokens that are in the topics, and agree with one another."""

import gzip
import io
from collections import Counter

import numpy as np
import pytest

from mixlda_core import Settings, fit
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.export.mallet import MalletFiles
from mixlda_core.fitting import PreparedFit, start_fit
from mixlda_core.gibbs.rules import COMMON, Rule
from mixlda_core.gibbs.start import Start
from tests.support import corpus_of, embeddings_of


def written(result):
    """The rows of each file, by the first part of its name."""
    files = {}
    for name, write in MalletFiles(result).writers.items():
        write(file := io.BytesIO())
        data, gap = (gzip.decompress(file.getvalue()), " ") if name.endswith(".gz") else (file.getvalue(), "\t")
        files[name.split(".")[0]] = [line.split(gap) for line in data.decode().splitlines()]
    return files


def pinned(texts, topics_of_words, thinned_word=None):
    """A model of two topics in which every word is where it is told to be."""
    corpus = corpus_of(*texts)
    topics = np.array([topics_of_words[word] for word in corpus.vocabulary])
    rules = tuple(Rule(word, int(topic), True) for word, topic in enumerate(topics))
    thinned = np.array([corpus.vocabulary[word] == thinned_word for word in corpus.token_word])
    start = Start(topics[corpus.token_word][~thinned] % 3, np.full((len(texts), 3), 0.5, np.float32), rules)
    settings, sampled = Settings(model="disc", topics=2, sweeps=2), without_tokens(corpus, thinned)
    return start_fit(PreparedFit(corpus, settings, thinned, sampled, (), embeddings_of(corpus)), start=start).run()


def test_common_and_thinned_tokens_are_left_out_with_the_passages_and_words_that_have_no_other():
    texts = ["also ahab sea also ship sea", "also also ahab", "farm also sea"]
    files = written(pinned(texts, {"also": COMMON, "ahab": 0, "sea": 0, "ship": 0, "farm": 1}, "ahab"))
    assert [" ".join(row) for row in files["state"][3:]] == [
        "0 d0 0 0 sea 0",
        "0 d0 1 1 ship 0",
        "0 d0 2 0 sea 0",
        "1 d2 0 2 farm 1",
        "1 d2 1 0 sea 0",
    ]
    assert [row[2] for row in files["topic_keys"]] == ["sea ship", "farm"]
    assert files["doc_topics"] == [["0", "d0", "0.875", "0.125"], ["1", "d2", "0.5", "0.5"]]
    assert [row[1] for row in files["word_weights"]] == ["sea", "ship", "farm"] * 2


def test_a_model_with_no_common_topic_keeps_every_token():
    corpus = corpus_of("also sea ship", "farm also")
    state = written(fit(corpus, Settings(model="disc", preset="random", topics=2, sweeps=2)))["state"]
    assert [row[4] for row in state[3:]] == ["also", "sea", "ship", "farm", "also"]


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_draw_with_every_token_in_the_common_topic_gives_empty_files():
    files = written(pinned(["a b", "b a"], {"a": COMMON, "b": COMMON}))
    assert files["topic_keys"] == [["0", "0.50000", ""], ["1", "0.50000", ""]]
    assert files["state"][3:] == files["doc_topics"] == files["word_weights"] == []


def test_the_files_agree_with_one_another_and_with_the_sampler(town):
    files = written(town)
    header, alpha, beta, *rows = files["state"]
    assert " ".join(header) == "#doc source pos typeindex type topic"
    word_prior = float(beta[2])
    assert word_prior == 0.01
    words = list(dict.fromkeys(row[4] for row in rows))
    assert all(words[int(row[3])] == row[4] for row in rows)
    assert np.bincount([int(row[5]) for row in rows]).tolist() == town.fitted.trace[-1].sizes.tolist()

    counts = Counter((row[5], row[4]) for row in rows)
    assert len(files["word_weights"]) == 4 * len(words)
    assert all(float(weight) == counts[topic, word] + word_prior for topic, word, weight in files["word_weights"])
    for (topic, prior, keys), given_prior in zip(files["topic_keys"], alpha[2:], strict=True):
        assert float(prior) == pytest.approx(float(given_prior), abs=1e-5)
        largest = sorted((count for (own, _), count in counts.items() if own == topic), reverse=True)[:20]
        assert [counts[topic, word] for word in keys.split()] == largest
    assert [row[:2] for row in files["doc_topics"]] == [list(each) for each in dict(row[:2] for row in rows).items()]
    assert all(sum(map(float, row[2:])) == pytest.approx(1) for row in files["doc_topics"])
