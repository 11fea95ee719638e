"""Lay out the hits of a search as a concordance: each with the text on either side, sorted and cited."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.columns import PERIODS, Grouping, grouping
from mixlda_core.analysis.groups.subsets import Subset, project_units, unit_noun
from mixlda_core.analysis.passages.citations import cite
from mixlda_core.analysis.words.query import UNSPACED_LETTER
from mixlda_core.analysis.words.search import (
    Hits,
    find_hits,
    hit_passages,
    hit_tokens,
    not_counted,
    running_words,
    unknown_words,
)
from mixlda_core.corpus.units import metadata_columns
from mixlda_core.model.fitted import Mark
from mixlda_core.model.result import Result
from mixlda_core.reading.metadata.iso_dates import date_parts
from mixlda_core.reading.tables.table import listed, match_name
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

CONTEXT_CHARACTERS = 70
#: A character of Chinese says as much as several letters.
_UNSPACED_CONTEXT = 25
_SORTED_CHARACTERS = 40
#: The part of a word at which a context was cut.
_CUT_START = re.compile(r"^\S{0,20}\s")
_CUT_END = re.compile(r"\s\S{0,20}$")
_SPACES = re.compile(r"\s+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-¿\u2010-\u205e\u3001-\u303f\uff01-\uff0f\uff1a-\uff20]")


class Order(StrEnum):
    """How a concordance is sorted, if not by a metadata column."""

    TEXT = "text"
    LEFT = "left"
    RIGHT = "right"
    MATCH = "match"
    DATE = "date"


class TopicsOfHits(NamedTuple):
    """(K,) `shares` of a query's hits. If they `are_own`, they go by the words found, and else by their passages."""

    shares: np.ndarray
    are_own: bool


@dataclass(frozen=True, eq=False)
class Concordance:
    """A query's `hits` in a subset, sorted, and the `running_words` of that subset.

    `groups` are those of the metadata column by which they are sorted, if they are.
    """

    result: Result
    query: str
    subset: Subset
    hits: Hits
    running_words: int
    groups: Grouping | None = None

    @property
    def summary(self) -> str:
        """How often the query is found, and how widely, and which of its words are in no text."""
        where = f" (subset: {self.subset})" if str(self.subset) else ""
        query = _SPACES.sub(" ", self.query.strip())
        named = f"“{query[:80]}…”" if len(query) > 80 else f"“{query}”"
        if not len(self.hits):
            return f"{named} is not in these texts{where}."
        documents = np.flatnonzero(self.subset.holds(self.result))
        spread = f"{len(np.unique(self.hits.document)):,} of {counted(len(documents), 'document')}"
        units = project_units(self.result)
        if units.column:
            having, every = (len(np.unique(units.of_document[each])) for each in (self.hits.document, documents))
            spread += f" and {having:,} of {counted(every, unit_noun(units.column))}"
        times = "once" if len(self.hits) == 1 else f"{len(self.hits):,} times"
        rate = 10_000 * len(self.hits) / self.running_words
        shown_rate = f"{rate:,.1f}" if rate >= 1 else f"{rate:.2g}"
        said = f"{named} is found {times}, in {spread}{where}: {shown_rate} in every 10,000 words."
        return f"{said} {not_counted(unknown_words(self.result, self.query))}".rstrip()

    def forms(self) -> list[tuple[str, int]]:
        """List the different words or phrases that were found, in lower case, with their hits, commonest first."""
        documents = self.result.corpus.documents
        written = Counter(documents[each].texts[side][start:end] for each, side, start, end in self.hits.places())
        forms: Counter[str] = Counter()
        for match, count in written.items():
            forms[_SPACES.sub(" ", match).lower()] += count
        return forms.most_common()

    def topic_shares(self) -> TopicsOfHits:
        """Share out the hits by their own words' topics, or, if most have none, by their passages' shares."""
        result = self.result
        tokens = hit_tokens(result.corpus, self.hits)
        tokens = tokens[tokens >= 0]
        if len(result.marks):
            tokens = tokens[result.marks[tokens] == Mark.TOPIC]
        if 2 * len(tokens) > len(self.hits):
            return TopicsOfHits(
                np.bincount(result.assignments[tokens], minlength=result.topic_count) / len(self.hits), True
            )
        passages = hit_passages(result.corpus, self.hits)
        totals = np.nansum(result.passage_shares[passages[passages >= 0]], axis=0)
        return TopicsOfHits(totals / (totals.sum() or 1), False)

    def table(self, rows: slice = slice(None)) -> pd.DataFrame:
        """Tabulate the lines, or some of them, as concordance.csv.

        `topic` is that of the hit's first modelled word, from 1. `set_aside` says why a hit has none.
        """
        corpus = self.result.corpus
        hits = self.hits[rows]
        lines = []
        for number, side, start, end in hits.places():
            document = corpus.documents[number]
            context = _in_context(document.texts[side], start, end)
            lines.append((document.id, *context, str(cite(document, start, end, side)), document.date))
        table = pd.DataFrame(lines, columns=["id", "left", "match", "right", "citation", "date"], dtype=object)
        if self.groups:
            table["group"] = np.array([*self.groups.labels, ""], object)[_first_groups(self.groups, hits)]
        tokens = hit_tokens(corpus, hits)
        aside = [_set_aside(self.result, token) for token in tokens.tolist()]
        topics = pd.Series(self.result.assignments[tokens] + 1, dtype="Int64").mask(np.array(aside, str) != "")
        languages = np.array(corpus.languages)[hits.language]
        table = table.assign(topic=topics, set_aside=aside, language=languages, start=hits.start, end=hits.end)
        return table.assign(subset=str(self.subset)) if str(self.subset) else table


def make_concordance(result: Result, query: str, subset: Subset | None = None, sort: str = Order.TEXT) -> Concordance:
    """Search the documents of a subset. `sort` is an `Order`, or else the name of a metadata column."""
    subset = subset or Subset()
    documents = np.flatnonzero(subset.holds(result))
    if not len(documents):
        raise InputError(f"No document is in this subset: {subset}.")
    everywhere = find_hits(result, query)
    hits = everywhere.among(documents)
    words = int(running_words(result, everywhere)[documents].sum())
    if (order := sort.strip().lower()) in tuple(Order):
        return Concordance(result, query, subset, _sorted(result, hits, Order(order)), words)
    columns = [*metadata_columns(result.corpus.documents), *PERIODS]
    if not match_name(sort, columns):
        raise InputError(f"The lines cannot be sorted by '{sort}'. Choose from: {listed([*Order, *columns], 25)}.")
    groups = grouping(result, sort)
    return Concordance(
        result, query, subset, hits[np.argsort(_first_groups(groups, hits), kind="stable")], words, groups
    )


def concordance_among(
    result: Result, query: str, subset: Subset, documents: np.ndarray, topic: int | None = None
) -> Concordance:
    """Search some of a subset's documents, such as those behind a point of a chart; with a `topic`, its tokens."""
    everywhere = find_hits(result, query)
    words = int(running_words(result, everywhere)[documents].sum())
    hits = everywhere.among(documents)
    if topic is not None:
        tokens = hit_tokens(result.corpus, hits)
        hits = hits[(tokens >= 0) & (result.fitted.draw[tokens] == topic) & ~result.fitted.thinned[tokens]]
    return Concordance(result, query, subset, hits, words)


def _first_groups(groups: Grouping, hits: Hits) -> np.ndarray:
    """(n,) find the first group that each hit's document is in; one past the last if it is in none."""
    first = np.full(max(hits.document.max(initial=0), groups.documents.max(initial=0)) + 1, len(groups.labels))
    np.minimum.at(first, groups.documents, groups.places)
    return first[hits.document]


def _sorted(result: Result, hits: Hits, order: Order) -> Hits:
    """Sort hits, leaving equal ones in the order of the texts. Undated ones come last."""
    documents = result.corpus.documents
    if order is Order.TEXT:
        return hits
    places = [(documents[each].texts[side], start, end) for each, side, start, end in hits.places()]
    if order is Order.DATE:
        dates = [date_parts(documents[each].date) or (math.inf,) for each in hits.document.tolist()]
        return hits[np.array(sorted(range(len(dates)), key=dates.__getitem__), np.int64)]
    if order is Order.LEFT:
        before = _sorting_words([text[max(start - _SORTED_CHARACTERS, 0) : start] for text, start, _ in places])
        keys = [" ".join(reversed(each.split())) for each in before]
    elif order is Order.RIGHT:
        after = _sorting_words([text[end : end + _SORTED_CHARACTERS] for text, _, end in places])
        keys = [" ".join(each.split()) for each in after]
    else:
        keys = [" ".join(each.split()) for each in _sorting_words([text[start:end] for text, start, end in places])]
    return hits[np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)]


def _sorting_words(contexts: list[str]) -> list[str]:
    """Strip contexts of case, accents and punctuation, and make each Chinese character a word. All go in one pass."""
    if not contexts:
        return []
    text = "\0".join(each.replace("\0", " ") for each in contexts).casefold()
    text = _PUNCTUATION.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    return UNSPACED_LETTER.sub(r" \g<0> ", text).split("\0")


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """Return the text before a hit, the hit and the text after it, each on one line and cut between words."""
    is_unspaced = bool(UNSPACED_LETTER.search(text, start, end))
    reach = _UNSPACED_CONTEXT if is_unspaced else CONTEXT_CHARACTERS
    left = text[max(start - reach, 0) : start]
    right = text[end : end + reach]
    if start > reach and not is_unspaced:
        left = _CUT_START.sub("", left)
    if end + reach < len(text) and not is_unspaced:
        right = _CUT_END.sub("", right)
    return _SPACES.sub(" ", left).lstrip(), _SPACES.sub(" ", text[start:end]), _SPACES.sub(" ", right).rstrip()


def _set_aside(result: Result, token: int) -> str:
    if token < 0:
        return "not modelled"
    mark = Mark(result.fitted.mark(token))
    return "" if mark is Mark.TOPIC else mark.name.lower()
