"""Lay several models' topics side by side, with counterparts in one row."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.matching import NONE, Likeness, TopicProfiles, counterparts, likeness
from mixlda_core.model.result import Result


class TopicListing(NamedTuple):
    """A model's topics: their profiles, their commonest words by language code, and their shares of the tokens."""

    profiles: TopicProfiles
    top_words: Mapping[str, list[list[str]]]
    shares: Sequence[float]


def side_by_side(results: Mapping[str, Result]) -> pd.DataFrame:
    """Make the table of side_by_side.csv: a line for each topic, language and model."""
    listings = {}
    for name, result in results.items():
        top_words = {code: result.top_words(10, side) for side, code in enumerate(result.corpus.languages)}
        listings[name] = TopicListing(TopicProfiles.of(result), top_words, result.topic_shares.tolist())
    return matched_table(listings)


def _rows(listings: Sequence[TopicListing]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Find, for each model, its topics' rows and their likeness to the topics that head those rows.

    A topic joins a row whose first topic is its counterpart. Otherwise it heads a new row, which later models can join.
    """
    heads: list[tuple[TopicProfiles, np.ndarray]] = []
    placed = []
    for listing in listings:
        count = len(listing.shares)
        found = Likeness(np.zeros((count, 0)), np.zeros((count, 0), bool))
        for profiles, topics in heads:
            more = likeness(listing.profiles, profiles)
            found = Likeness(*(np.hstack([old, new[:, topics]]) for old, new in zip(found, more, strict=True)))
        rows = counterparts(found)
        scores = np.full(count, np.nan if heads else 1.0)
        matched = np.flatnonzero(rows != NONE)
        scores[matched] = found.score[matched, rows[matched]]
        alone = np.flatnonzero(rows == NONE)
        rows[alone] = found.score.shape[1] + np.arange(len(alone))
        heads.append((listing.profiles, alone))
        placed.append((rows, scores))
    return placed


def matched_table(listings: Mapping[str, TopicListing]) -> pd.DataFrame:
    """Make the same table for models of which only the listings are at hand.

    `row` numbers the groups of counterparts. `shared_words` and `shared_key_words` are those that another model has
    in the row.
    """
    records = []
    for (name, listing), (rows, scores) in zip(listings.items(), _rows(list(listings.values())), strict=True):
        for topic, row in enumerate(rows.tolist()):
            for code, words in listing.top_words.items():
                ranked = words[topic], list(listing.profiles.key_words[code][topic])
                records.append((row + 1, name, topic + 1, code, listing.shares[topic], scores[topic], *ranked))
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
