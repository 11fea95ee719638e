"""Questions that are answered by playing a stream again: one word's rank, the baselines, other settings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.streams import saved_stream, word_place
from mixlda_core.model.result import Result
from mixlda_core.stream.learner import Learner
from mixlda_core.stream.schedule import with_cleaned_dictionary
from mixlda_core.stream.settings import VOCABULARIES, StreamSettings
from mixlda_core.stream.state import SavedStream
from mixlda_core.stream.trace import BatchScorer
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: A replay is measured after at most this many batches, evenly spaced.
_CHECKPOINTS = 20

#: The settings that the sweep varies, with their plain names and the values tried besides the stream's own.
SWEPT: dict[str, tuple[str, tuple[float, ...]]] = {
    "scale": ("Scale", (300.0, 3000.0, 30_000.0)),
    "learning_decay": ("Decay of the learning rate", (0.3, 0.6, 0.9)),
    "truncation": ("Words kept in each topic (T)", (50, 500, 5000)),
    "reorder_every": ("Batches between reorders (U)", (2, 10, 50)),
}


def _replay(
    saved: SavedStream, settings: StreamSettings, progress: Progress, phrase: str, run: int = 0, runs: int = 1
) -> Iterator[tuple[int, Learner]]:
    """Each batch that the stream played, and a learner with these settings that has just had it."""
    learner = Learner.start(settings)
    for batch in range(1, saved.batches_done + 1):
        learner.learn(saved.schedule.documents(batch))
        progress((run + batch / saved.batches_done) / runs, phrase)
        yield batch, learner


def word_ranks(
    result: Result, words: Sequence[str], topic: int | None = None, progress: Progress = silent
) -> pd.DataFrame:
    """The rank of each word in its topic after every batch: word, batch, date, topic (from 1) and rank.

    A word's topic is the one in which its count stood highest at any time, unless `topic` (from 0) is given.
    `rank` is NaN while the topic does not list the word, and words with equal counts share the best rank.
    Words not asked about before cost one replay of the stream between them.
    """
    saved = saved_stream(result)
    if topic is not None and not 0 <= topic < result.topic_count:
        raise InputError(f"There is no topic {topic + 1}: this stream has {result.topic_count}.")
    typed = [words] if isinstance(words, str) else words
    words = list(dict.fromkeys(result.corpus.vocabulary[word_place(result, word)] for word in typed))
    known: dict[str, np.ndarray] = result.fitted.cached("ranks", dict)
    found = {word: np.empty((saved.batches_done, 2, result.topic_count)) for word in words if word not in known}
    if found:
        for batch, learner in _replay(saved, saved.settled.settings, progress, "Following the words"):
            for word, standings in found.items():
                standings[batch - 1] = learner.lists.standing(word)
        known.update(found)
    rows = []
    for word in words:
        counts, ranks = known[word].swapaxes(0, 1)
        own = int(counts.max(axis=0).argmax()) if topic is None else topic
        rows += [
            (word, batch, saved.schedule.date(batch), own + 1, rank)
            for batch, rank in enumerate(ranks[:, own].tolist(), 1)
        ]
    return pd.DataFrame(rows, columns=["word", "batch", "date", "topic", "rank"])


def _measure(
    result: Result, settings: StreamSettings, progress: Progress, phrase: str, run: int, runs: int
) -> pd.DataFrame:
    """A row for each checkpoint of a replay."""

    def work() -> pd.DataFrame:
        saved, corpus = saved_stream(result), result.corpus
        schedule, spelt = saved.schedule, with_cleaned_dictionary(corpus, settings)
        gauge, done = BatchScorer(schedule, spelt), saved.batches_done
        checkpoints = {-(-done * step // _CHECKPOINTS) for step in range(1, _CHECKPOINTS + 1)}
        opening = {word for words in schedule.documents(1) for word in words}
        rows = []
        for batch, learner in _replay(saved, spelt, progress, phrase, run, runs):
            if batch in checkpoints:
                top_words, measures = gauge.read(learner, batch)
                seen_as = learner.vocabulary.translate([corpus.vocabulary])[0]
                missed = np.array([name != word for name, word in zip(seen_as, corpus.vocabulary, strict=True)])
                played = schedule.tokens[: schedule.offsets[schedule.played(batch)]]
                rows.append(
                    {"batch": batch, "date": schedule.date(batch), "final": batch == done}
                    | measures._replace(missed_share=float(missed[played].mean()))._asdict()
                    | {"later_top_words": len({word for words in top_words for word in words} - opening)}
                )
        return pd.DataFrame(rows)

    return result.fitted.cached(("replay", settings), work)


def compare_baselines(result: Result, dictionary: Sequence[str] = (), progress: Progress = silent) -> pd.DataFrame:
    """The same stream with an infinite, a first-batch and a hashed vocabulary, and a dictionary's if given.

    Each `vocabulary` has a row at up to 20 checkpoints, of which the last is marked `final`. `batch`, `date`,
    `vocabulary_size`, `npmi` and `effective_topics` are as in a snapshot. `missed_share` is the share of all
    tokens so far that this vocabulary dropped or took for another word, and `later_top_words` counts the
    distinct top words that the first batch lacked.
    """
    own = saved_stream(result).settings
    given = replace(own, dictionary=tuple(dictionary)) if dictionary else own
    kinds = [kind for kind in VOCABULARIES if kind != "dictionary" or given.dictionary]
    tables = []
    for run, kind in enumerate(kinds):
        settings = replace(given if kind == "dictionary" else own, vocabulary=kind)
        table = _measure(result, settings, progress, settings.title, run, len(kinds))
        tables.append(table.assign(vocabulary=kind)[["vocabulary", *table]])
    return pd.concat(tables, ignore_index=True)


def sensitivity_sweep(result: Result, progress: Progress = silent) -> pd.DataFrame:
    """The same stream with one setting of `SWEPT` changed at a time: nine replays with the default settings.

    Each `setting` and `value` has rows as in `compare_baselines`; `own` marks the stream's value.
    """
    own = saved_stream(result).settings
    trials: list[tuple[str, Any]] = [
        (name, value) for name, (_, values) in SWEPT.items() for value in sorted({*values, getattr(own, name)})
    ]
    tables = []
    for run, (name, value) in enumerate(trials):
        phrase = f"{SWEPT[name][0]}: {value:,g}"
        table = _measure(result, replace(own, **{name: value}), progress, phrase, run, len(trials))
        marked = table.assign(setting=name, value=float(value), own=value == getattr(own, name))
        tables.append(marked[["setting", "value", "own", *table]])
    return pd.concat(tables, ignore_index=True)
