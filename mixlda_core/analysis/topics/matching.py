"""Pair the topics of two models, which may have different vocabularies and numbers of topics."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.model.result import LooseNote, Result, TopicNote

#: Below this similarity, two topics are not the same topic, and a label does not carry over.
SAME_TOPIC = 0.5
#: From this similarity on, a step has left a topic much as it was.
_UNTOUCHED_TOPIC = 0.9


class Listing(NamedTuple):
    """A model's top and key words by language code and topic, the topics' shares, and their likeness to another's."""

    words: Mapping[str, list[list[str]]]
    key_words: Mapping[str, list[list[str]]]
    shares: Sequence[float]
    similarities: np.ndarray


def profiles(word_counts: np.ndarray) -> np.ndarray:
    """(K, V) unit rows whose products are the Bhattacharyya coefficients of the topics' words."""
    return unit_rows(np.sqrt(word_counts.T))


def similarities(first: Result, second: Result) -> np.ndarray:
    """(K1, K2) overlap of the topics' word distributions, from 0 to 1, over the words that both have."""
    places = np.array([second.corpus.word_index.get(key, -1) for key in first.corpus.word_index])
    shared = places >= 0
    return profiles(first.word_counts[shared]) @ profiles(second.word_counts[places[shared]]).T


def best_pairs(scores: np.ndarray) -> np.ndarray:
    """For each row, its column in the best one-to-one pairing; -1 where the columns run out."""
    partners = np.full(len(scores), -1)
    # Imported here, since it takes as long as a small run, and most runs match nothing.
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(scores, maximize=True)
    partners[rows] = columns
    return partners


def word_overlaps(first: Sequence[Sequence[Hashable]], second: Sequence[Sequence[Hashable]]) -> np.ndarray:
    """(K1, K2) the share of each `first` topic's words that each `second` topic has."""
    holders = defaultdict(list)
    for topic, words in enumerate(second):
        for word in set(words):
            holders[word].append(topic)
    shared = [[topic for word in set(words) for topic in holders.get(word, ())] for words in first]
    counts = np.array([np.bincount(np.array(row, int), minlength=len(second)) for row in shared])
    return counts / np.array([[max(len(words), 1)] for words in first])


def kept_words(first: Sequence[Sequence[str]], second: Sequence[Sequence[str]]) -> np.ndarray:
    """For each of the `first` topics, the share of its top words that its partner among the `second` has."""
    shares = word_overlaps(first, second)
    partners = best_pairs(shares)
    return np.where(partners >= 0, shares[np.arange(len(first)), partners], 0)


def _partners(old: Result, new: Result, least: float) -> list[int]:
    """For each new topic, the old one that is its counterpart and at least so similar, or -1."""
    scores = similarities(new, old)
    pairs = enumerate(best_pairs(scores).tolist())
    return [partner if partner >= 0 and scores[topic, partner] >= least else -1 for topic, partner in pairs]


def carry_notes(old: Result, new: Result) -> Result:
    """Give each new topic the label and note of its old counterpart. Those that find none are kept as loose."""
    return hand_on_notes(old, new, _partners(old, new, SAME_TOPIC)) if old.notes or old.loose_notes else new


def keep_notes(old: Result, new: Result) -> Result:
    """For a model that has only gone on, so that each topic is its own counterpart."""
    return hand_on_notes(old, new, range(new.topic_count))


def filled_notes(own: Result, other: Result) -> tuple[TopicNote, ...]:
    """`own`'s notes, with blanks filled from nearly the same topics of the `other`. No text is placed twice."""
    notes = list(own.all_notes)
    for topic, partner in enumerate(_partners(other, own, _UNTOUCHED_TOPIC)):
        for name in ("label", "note") if partner >= 0 else ():
            text = getattr(other.note(partner), name)
            is_new = all(text != getattr(note, name) for note in (*own.notes, *own.loose_notes))
            if is_new and not getattr(notes[topic], name):
                notes[topic] = replace(notes[topic], **{name: text})
    return tuple(notes)


def nearest_topics(result: Result, words: Sequence[str]) -> list[int]:
    """All topics, with those first that hold most of these words' tokens. Each word counts alike."""
    index, language = result.corpus.word_index, result.corpus.languages[0]
    counts = result.word_counts[[index[language, word] for word in words if (language, word) in index]]
    held = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)).sum(axis=0)
    return np.argsort(-held, kind="stable").tolist()


def hand_on_notes(old: Result, new: Result, partners: Sequence[int]) -> Result:
    """`partners` has the old topic whose note each new one takes, or -1."""
    loose = [
        LooseNote(note.label, note.note, " ".join(words))
        for topic, (note, words) in enumerate(zip(old.all_notes, old.key_words(), strict=True))
        if topic not in partners and (note.label or note.note)
    ]
    notes = [old.note(partner) if partner >= 0 else TopicNote() for partner in partners]
    return new.with_notes(notes, list(dict.fromkeys([*old.loose_notes, *loose])))


def side_by_side(results: dict[str, Result], count: int = 10) -> pd.DataFrame:
    """A row for each topic, language and model, with every model's topics matched to the first model's.

    `row` numbers the matched groups; `shared_words` and `shared_key_words` are those that another model has in the row.
    """
    anchor = next(iter(results.values()))
    return matched_table(
        {
            name: Listing(
                {code: result.top_words(count, side) for side, code in enumerate(result.corpus.languages)},
                {code: result.key_words(count, side) for side, code in enumerate(result.corpus.languages)},
                result.topic_shares.tolist(),
                similarities(result, anchor),
            )
            for name, result in results.items()
        }
    )


def matched_table(listings: Mapping[str, Listing]) -> pd.DataFrame:
    """The table of `side_by_side`, for models of which only the top words are at hand."""
    anchor = next(iter(listings.values()))
    records = []
    next_row = len(anchor.shares)
    for name, listing in listings.items():
        rows = np.arange(len(anchor.shares)) if listing is anchor else best_pairs(listing.similarities)
        for topic, row in enumerate(rows.tolist()):
            similarity = float(listing.similarities[topic, row]) if row >= 0 else np.nan
            if row < 0:
                row, next_row = next_row, next_row + 1
            for code, words in listing.words.items():
                ranked = words[topic], listing.key_words[code][topic]
                records.append((row + 1, name, topic + 1, code, listing.shares[topic], similarity, *ranked))
    own = ["row", "model", "topic", "language", "share", "similarity"]
    table = pd.DataFrame(records, columns=[*own, "top_words", "key_words"])
    table = table.sort_values("row", kind="stable", ignore_index=True)
    for column, shared in (("top_words", "shared_words"), ("key_words", "shared_key_words")):
        uses = table.explode(column).groupby(["row", "language", column]).size().to_dict()
        table[shared] = [
            " ".join(word for word in words if uses[row, code, word] > 1)
            for row, code, words in zip(table["row"], table["language"], table[column], strict=True)
        ]
        table[column] = table[column].map(" ".join)
    return table[[*own, "top_words", "shared_words", "key_words", "shared_key_words"]]
