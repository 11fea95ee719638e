"""Look back on a stream: its snapshots, its notices, and when each word arrived."""

from itertools import accumulate

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.trends import by_date, calendar_units
from mixlda_core.corpus import normalise_word
from mixlda_core.model.annotations import Annotations
from mixlda_core.model.fitted import FittedStream
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.iso_dates import date_parts
from mixlda_core.stream.corpus import RECEIPT_NAME
from mixlda_core.stream.schedule import Schedule
from mixlda_core.stream.state import SavedStream, read_checkpoint
from mixlda_core.stream.trace import SnapshotHistory, StreamSnapshot
from mixlda_core.support.errors import InputError

#: With fewer batches than this, the topics have had too few updates to take shape.
_FEW_BATCHES = 10
#: A stream without a calendar is cut into at most this many periods.
_PERIODS = 20


def saved_stream(result: Result) -> SavedStream:
    """Return a stream's checked state."""
    fitted = result.fitted
    if not isinstance(fitted, FittedStream):
        raise InputError("This model is not a stream. Start a stream, or open the project of one.")
    try:
        return result.fitted.cached(
            "stream", lambda: read_checkpoint(fitted.corpus, fitted.settings, fitted.checkpoint)
        )
    except ValueError as error:
        raise InputError(f"The saved stream cannot be used: {str(error).rstrip('.')}.") from error


def stream_snapshots(result: Result) -> tuple[StreamSnapshot, ...]:
    """Rebuild a saved stream's snapshot of each batch played, as in the player's `history`."""
    saved = saved_stream(result)
    snapshots = SnapshotHistory(saved.schedule, saved.settings.topics)
    return result.fitted.cached("snapshots", lambda: tuple(saved.retell(snapshots, saved.batches_done)))


def stream_words(result: Result) -> pd.DataFrame:
    """Tabulate every topic's top words after every batch: batch, date, topic, rank and word. All count from 1."""
    saved = saved_stream(result)
    batch, topic, rank = np.nonzero(saved.top_words >= 0)
    dates = np.array([saved.schedule.date(number + 1) for number in range(saved.batches_done)], object)
    words = np.array(result.corpus.vocabulary, object)[saved.top_words[batch, topic, rank]]
    return pd.DataFrame({"batch": batch + 1, "date": dates[batch], "topic": topic + 1, "rank": rank + 1, "word": words})


def stream_notices(result: Result) -> list[str]:
    """List what the user should know about how this stream was played, in a sentence or two each."""
    saved = saved_stream(result)
    corpus = result.corpus
    schedule = saved.schedule
    receipt = corpus.collection.receipt
    notices = [line.detail for line in receipt if (line.name, line.status) == (RECEIPT_NAME, "notice")]
    if saved.settings.order == "date":
        notices += _date_notices(schedule)
    if empty := corpus.passage_count - len(schedule.passages):
        notices.append(
            f"Passages that are empty after cleaning: {empty:,} of {corpus.passage_count:,}. "
            "They are passed over, so that they leave no batch empty."
        )
    shut_out = [snapshot.batch for snapshot in stream_snapshots(result) if snapshot.missed_share == 1]
    if shut_out and saved.settings.vocabulary in ("first-batch", "dictionary"):
        notices.append(
            f"Empty batches, with no word of the fixed vocabulary: {len(shut_out):,}, the first being batch "
            f"{shut_out[0]:,}. They leave the topics as they were."
        )
    if saved.batches_done < schedule.batch_count:
        notices.append(
            f"The stream stopped after batch {saved.batches_done:,} of {schedule.batch_count:,}. "
            "Later passages are placed in the topics, but have not shaped them."
        )
    elif schedule.batch_count < _FEW_BATCHES:
        notices.append(
            f"Fewer than {_FEW_BATCHES} batches are too few for topics to take shape, and this stream has "
            f"{schedule.batch_count}. Choose smaller batches or shorter passages, or add documents."
        )
    return list(dict.fromkeys(notices))


def _date_notices(schedule: Schedule) -> list[str]:
    documents = schedule.corpus.documents
    undated = [document.id for document in documents if not document.date]
    if len(undated) == len(documents):
        return ["All documents are undated, so they are played in file order."]
    notices = []
    if undated:
        notices.append(
            f"Undated documents: {len(undated):,} of {len(documents):,}, such as {undated[0]}. "
            "They are played in file order, after the dated documents that they came with."
        )
    dates = [date_parts(date) for date in schedule.dates if date]
    if late := sum(date < latest for date, latest in zip(dates, accumulate(dates, max), strict=True)):
        notices.append(
            f"Added passages that are older than some already played: {late:,}. They are played where they "
            "were added; start a new stream with all the documents for strict date order."
        )
    return notices


def new_words(result: Result, unit: str | None = None) -> pd.DataFrame:
    """Tabulate the words that were first used after the first batch: period by period, the most used first.

    Periods are of a calendar `unit`, one of `calendar_units(corpus)` and by default its suggestion. In file
    order, or with no dates, they are runs of batches.

    Columns: `period`, `word`, `uses` in all that was played, the `batch`, `date` and `passage` (an index)
    of its first use, and the first `top_batch` and `topic` (from 1) in which it was a top word, if ever.
    """
    return result.fitted.cached(("new words", unit), lambda: _new_words(result, unit))


def _new_words(result: Result, unit: str | None) -> pd.DataFrame:
    saved = saved_stream(result)
    schedule = saved.schedule
    played = schedule.tokens[: schedule.offsets[schedule.played(saved.batches_done)]]
    words, first_tokens, uses = np.unique(played, return_index=True, return_counts=True)
    places = np.searchsorted(schedule.offsets, first_tokens, "right") - 1
    labels, periods = _periods(result, unit)
    table = pd.DataFrame(
        {
            "period": periods[places],
            "word": np.array(result.corpus.vocabulary, object)[words],
            "uses": uses,
            "batch": places // schedule.batch_size + 1,
            "date": np.array(schedule.dates, object)[places],
            "passage": schedule.passages[places],
        }
    )
    tops = stream_words(result).sort_values(["batch", "rank", "topic"]).drop_duplicates("word")
    tops = tops.set_index("word")[["batch", "topic"]].rename(columns={"batch": "top_batch"}).astype("Int64")
    table = table[table["batch"] > 1].join(tops, on="word")
    table = table.sort_values(["period", "uses", "word"], ascending=[True, False, True], ignore_index=True)
    return table.assign(period=np.array(labels, object)[table["period"]])


def _periods(result: Result, unit: str | None) -> tuple[list[str], np.ndarray]:
    """Return the periods' labels, and the period of each passage played."""
    saved = saved_stream(result)
    schedule = saved.schedule
    done = saved.batches_done
    units, suggested = calendar_units(result.fitted.corpus)
    if saved.settings.order == "date" and suggested:
        if unit not in (None, *units):
            raise InputError(f"These dates can be shown by {', '.join(units)}, not by '{unit}'.")
        trend = by_date(result.with_annotations(Annotations()), unit or suggested)
        periods = np.full(len(result.corpus.documents), len(trend.labels))
        for period, documents in enumerate(trend.members):
            periods[documents] = period
        return [*trend.labels, "undated"], periods[result.corpus.passage_document[schedule.passages]]
    length = -(-done // _PERIODS)
    spans = [(first, min(first + length - 1, done)) for first in range(1, done + 1, length)]
    labels = [f"batch {first}" if first == last else f"batches {first}–{last}" for first, last in spans]
    return labels, np.arange(len(schedule.passages)) // (length * schedule.batch_size)


def word_place(result: Result, typed: str) -> int:
    """Find a typed word's place in a stream's vocabulary, or refuse a word that is not there."""
    corpus = result.corpus
    place = corpus.word_index.get((corpus.languages[0], normalise_word(corpus, typed)))
    if place is None:
        raise InputError(f"'{typed}' is not among this stream's words: it is never used, or is a stop word.")
    return place


def word_passages(result: Result, word: str) -> list[int]:
    """List the passages that use a word, in playing order, as indices for `Corpus.passage_text`."""
    schedule = saved_stream(result).schedule
    tokens = np.flatnonzero(schedule.tokens == word_place(result, word))
    return schedule.passages[np.unique(np.searchsorted(schedule.offsets, tokens, "right") - 1)].tolist()
