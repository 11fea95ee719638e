"""What is compared between groups and over time: any proportions that each document has.

A `Scope` measures the topics' shares unless it is given another `Measure`. Tests, bands, units, held columns,
sentences and charts all follow it. Where their code says `topic`, it means one of the measure's columns.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from mixlda_core.analysis.groups.designs import Outcomes
from mixlda_core.model.result import Result


class Scale(NamedTuple):
    """How proportions are shown: times a `factor`.

    Attributes:
        quantity: What one of them is called.
        suffix: What follows a level in a sentence, and `tick` on an axis.
        step: What a difference is counted in, and `long_step` the same in full.
        on_average: What a sentence says of a mean level, which takes the place of {}.
    """

    factor: float
    quantity: str
    suffix: str
    tick: str
    step: str
    long_step: str
    on_average: str = "has a mean rate of {}"

    def level(self, proportion: float) -> str:
        """Write a share or a rate."""
        return f"{self.factor * proportion:,.1f}{self.suffix}"

    def signed(self, difference: float) -> str:
        """Write a difference, with enough digits not to read as zero."""
        shown = self.factor * difference
        digits = 1 + (0 < abs(shown) < 0.095) + (0 < abs(shown) < 0.0095)
        return f"{shown:+,.{digits}f}".replace("-", "−")

    @property
    def mean_title(self) -> str:
        """What an axis of the documents' means is called."""
        return f"Mean {self.quantity} of a document{'' if self.tick else f',{self.suffix}'}"


SHARES = Scale(100, "share", "%", "%", "points", "percentage points", "takes on average {} of a document")
RATES = Scale(10_000, "rate", " per 10,000 words", "", "per 10,000 words", "uses per 10,000 words")
#: The columns of any table that hold levels, differences or slopes.
_SCALED = ("share", "other_share", "difference", "slope", "low", "high", "change", "change_low", "change_high")


@dataclass(frozen=True, eq=False)
class Measure:
    """C proportions, from 0 to 1, of each of a corpus's D documents.

    Attributes:
        noun: What one of the C is called, such as "topic" or "word".
        values: (D, C). A document with no token is never looked at.
        names, hues: Each one's name and place in the palette.
        keys: The columns with which a table names each one.
        shown: Those that sentences and charts speak of. All are tested, and q allows for all.
        members: The model's topics that each one sums; empty if it does not measure topics.
        by_word, tokens: What allows for the documents' lengths: see `Outcomes`.
        queries: If they are the rates of searches, each one's query.
        left_out: A sentence on the typed words that are in no text, if there are any.
        is_screening: Whether they are some of thousands: see `Outcomes`.
    """

    noun: str
    values: np.ndarray
    names: Sequence[str]
    hues: Sequence[int]
    keys: Mapping[str, Sequence[object]]
    shown: Sequence[int]
    by_word: np.ndarray | None = None
    tokens: np.ndarray | None = None
    scale: Scale = SHARES
    queries: Sequence[str] = ()
    is_screening: bool = False
    members: Sequence[Sequence[int]] = ()
    has_families: bool = False
    left_out: str = ""

    @property
    def nouns(self) -> str:
        """What several of the C are called."""
        return "topics and families" if self.has_families else f"{self.noun}s"

    @property
    def outcomes(self) -> Outcomes:
        """What a design tests."""
        return Outcomes(self.values, self.by_word, self.tokens, self.is_screening)

    def summed(self, names: Sequence[str], families: Sequence[Sequence[int]]) -> "Measure":
        """Measure the sum of each of some families of these shares."""
        membership = np.zeros((self.values.shape[1], len(families)))
        for place, family in enumerate(families):
            membership[list(family), place] = 1
        places = range(len(names))
        by_word = None if self.by_word is None else self.by_word @ membership
        values = np.minimum(self.values @ membership, 1)
        return Measure("theme", values, names, places, {"theme": names}, places, by_word)

    def key_columns(self, topics: np.ndarray) -> dict[str, list[object]]:
        """Return the first columns of a table that has a row for each of `topics`."""
        return {name: [cells[topic] for topic in topics.tolist()] for name, cells in self.keys.items()}

    def published(self, table: pd.DataFrame) -> pd.DataFrame:
        """Make a table ready to leave the program: shares stay fractions, and rates are named and scaled as shown."""
        if self.scale is SHARES:
            return table
        scaled = table.assign(**{name: self.scale.factor * table[name] for name in _SCALED if name in table})
        return scaled.rename(columns={"share": "rate", "other_share": "other_rate"})


def shares_by_word(result: Result) -> np.ndarray:
    """Return (D, K) shares that length cannot bias: each token is credited with its word's topics in the whole corpus.

    A fitted share leans on the prior, and on the document's other words, more or less as the document is short.
    """

    def work() -> np.ndarray:
        corpus = result.corpus
        credit = result.fitted.word_counts / np.maximum(corpus.word_frequencies, 1)[:, None]
        tokens = (np.ones(corpus.token_count, np.float32), corpus.token_word, corpus.document_offsets)
        totals = sparse.csr_array(tokens, shape=(len(corpus.documents), len(credit))) @ credit
        return totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300)

    return result.fitted.cached("shares by word", work)


def topic_measure(result: Result) -> Measure:
    """Measure each topic's share, and after those the summed share of each family that the user has named."""
    count = result.topic_count
    families = result.measured_families
    values = result.document_shares
    by_word = shares_by_word(result)
    if families:
        summed = family_measure(result, [each.name for each in families], [each.topics for each in families])
        values = np.hstack([values, summed.values])
        by_word = np.hstack([by_word, np.asarray(summed.by_word)])
    first_free_hue = max(result.hues) + 1
    return Measure(
        "topic",
        values,
        names=[*result.names, *(each.title for each in families)],
        hues=[*result.hues, *range(first_free_hue, first_free_hue + len(families))],
        keys={
            "topic": [*range(1, count + 1), *(each.numbers for each in families)],
            "label": [*result.labels, *(each.name for each in families)],
        },
        shown=[*range(count, count + len(families)), *result.visible_topics],
        by_word=by_word,
        members=[*((topic,) for topic in range(count)), *(each.topics for each in families)],
        has_families=bool(families),
    )


def family_measure(result: Result, names: Sequence[str], families: Sequence[Sequence[int]]) -> Measure:
    """Measure the summed share of each of some families of topics."""
    shares = Measure("topic", result.document_shares, (), (), {}, (), shares_by_word(result))
    return shares.summed(names, families)


def rate_measure(noun: str, names: Sequence[str], uses: np.ndarray, tokens: np.ndarray) -> Measure:
    """Measure the rates of words or lists of words, from their (D, C) `uses` among the documents' (D,) `tokens`."""
    places = range(len(names))
    tokens = np.maximum(tokens, 1)
    return Measure(noun, uses / tokens[:, None], names, places, {noun: names}, places, tokens=tokens, scale=RATES)
