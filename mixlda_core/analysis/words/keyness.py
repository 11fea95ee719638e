"""What sets a group's words apart: in the whole texts, or within one topic.

Each word's rate in each document goes through the tests of topics, which count units and not tokens. So a word that
one book repeats is no finding, however often it does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.differences import REST, Contrast, Differences, each_against_rest, one_against_another
from mixlda_core.analysis.groups.independence import counted_for_groups
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL, Interval, corrected, summing_matrix
from mixlda_core.analysis.groups.measures import RATES, Measure, Scale, rate_measure
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.validation.dealing import model_verdicts
from mixlda_core.analysis.words.rates import counted_words
from mixlda_core.analysis.words.running_words import count_pairs, running_word_index
from mixlda_core.analysis.words.search import full_text
from mixlda_core.model.fitted import Mark
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError

MOST_WORDS = 3000
MOST_GROUPS = 200
#: With many groups or documents, fewer words are tested: so many for all groups together, and so many rates.
_MOST_TESTS = 60_000
_MOST_RATES = 100_000_000
#: The rates that are in memory at once.
_RATES_AT_ONCE = 2_000_000
#: A document needs so many tokens of a topic to say how it words that.
FEWEST_TOPIC_TOKENS = 5
_IN_A_TOPIC = Scale(10_000, "rate", " per 10,000 of the topic", "", "per 10,000", "uses per 10,000 tokens of the topic")


@dataclass(frozen=True, eq=False)
class WordCounts:
    """The (D, W) `uses` of some `words` in each document, among its (D,) `tokens`."""

    words: Sequence[str]
    is_modelled: np.ndarray
    uses: sparse.csc_array
    tokens: np.ndarray
    scale: Scale = RATES

    def only(self, places: np.ndarray) -> "WordCounts":
        """Keep some of the words."""
        words = [self.words[place] for place in places.tolist()]
        return replace(self, words=words, is_modelled=self.is_modelled[places], uses=self.uses[:, places])

    def measure(self) -> Measure:
        """Measure the words' rates, which all have one colour."""
        measure = rate_measure("word", self.words, self.uses.toarray(), self.tokens)
        return replace(measure, hues=[0] * len(self.words), scale=self.scale, is_screening=True)


def full_text_counts(result: Result) -> WordCounts:
    """Count every running word. Of translations, the first language counts."""
    corpus = result.corpus

    def work() -> WordCounts:
        index = running_word_index(result)
        sides = range(len(corpus.languages) if corpus.is_mixed else 1)
        documents = np.concatenate([full_text(result, side).tokens.document for side in sides])
        words = np.concatenate([index.of_token[side] for side in sides])
        uses = count_pairs(documents, words, (len(corpus.documents), len(index.words)))
        return WordCounts(index.words, index.is_modelled, uses.tocsc(), counted_words(result, sides))

    return result.fitted.cached("full text counts", work)


def topic_counts(result: Result, topic: int) -> WordCounts:
    """Count a topic's tokens in the passages where it is the largest.

    Elsewhere it gets only its most telling words, so a group that says less of it would seem to word it differently.
    """
    corpus = result.corpus
    is_counted = (result.assignments == topic) & model_verdicts(result, [topic])[corpus.token_passage]
    if len(result.marks):
        is_counted &= result.marks == Mark.TOPIC
    if not corpus.is_mixed:
        is_counted &= corpus.word_language[corpus.token_word] == 0
    documents = corpus.passage_document[corpus.token_passage[is_counted]]
    uses = count_pairs(documents, corpus.token_word[is_counted], (len(corpus.documents), len(corpus.vocabulary)))
    return WordCounts(corpus.vocabulary, np.ones(uses.shape[1], bool), uses.tocsc(), uses.sum(axis=1), _IN_A_TOPIC)


@dataclass(frozen=True, eq=False)
class Keyness:
    """The differences of some groups in W words.

    Attributes:
        differences: With (G, W) arrays, and q corrected over all of them. Its scope's measure has no columns,
            since the words' rates are too many to hold: `contrast` gives it a few.
        topic: The topic within which the words were counted, if any.
    """

    differences: Differences
    counts: WordCounts
    topic: int | None

    @cached_property
    def strength(self) -> np.ndarray:
        """(G, W) the interval's bound that is nearer zero, over the root of the two rates; 0 if it holds zero.

        The root puts common and rare words on one footing, as χ² does.
        """
        differences = self.differences
        low, high = differences.difference.low, differences.difference.high
        bound = np.where(low > 0, low, np.where(high < 0, high, 0))
        return bound / np.sqrt(np.maximum(np.nan_to_num(differences.share + differences.other_share), 1e-300))

    def clear_count(self, row: int) -> int:
        """Count the words that clearly set a group apart."""
        return int(np.sum(self.differences.q[row] < LEVEL))

    def leading(self, row: int, modelled_only: bool = False) -> tuple[list[int], list[int]]:
        """List the words that a group clearly has more of, and less of, the strongest first.

        If no word at all is clear, they are those whose intervals miss zero.
        """
        is_listed = (self.differences.q if self.clear_count(row) else self.differences.difference.p)[row] < LEVEL
        if modelled_only:
            is_listed &= self.counts.is_modelled
        strength = self.strength[row]
        order = np.argsort(-np.abs(strength), kind="stable")
        order = order[is_listed[order]]
        is_more = self.differences.difference.value[row, order] > 0
        return order[is_more].tolist(), order[~is_more].tolist()

    def contrast(self, row: int, words: Sequence[int]) -> Contrast:
        """Return one group's contrast in some of the words, for charts and sentences. Their q still allows for all."""
        places = np.array(words, int)
        differences = self.differences
        chosen = replace(
            differences,
            scope=differences.scope.measuring(self.counts.only(places).measure()),
            share=differences.share[:, places],
            other_share=differences.other_share[:, places],
            difference=Interval(*(each[:, places] for each in differences.difference)),
            q=differences.q[:, places],
            by_length=differences.by_length[:, places],
        )
        return Contrast(chosen, row)

    def table(self, rows: Sequence[int] | None = None) -> pd.DataFrame:
        """Tabulate all groups or some `rows`, each from its strongest word. Published, it is word_differences.csv."""
        differences = self.differences
        chosen = np.arange(len(differences.groups)) if rows is None else np.array(rows)
        words = np.lexsort((-np.nan_to_num(differences.difference.value[chosen]), -self.strength[chosen])).ravel()
        groups = np.repeat(chosen, len(self.counts.words))
        rates = (differences.share, differences.other_share, *differences.difference[:3])
        names = ("share", "other_share", "difference", "low", "high")
        columns = {
            "word": np.array(self.counts.words, object)[words],
            "group": np.array(differences.names, object)[groups],
            "against": REST if differences.against is None else differences.grouping.labels[differences.against],
            **{name: each[groups, words] for name, each in zip(names, rates, strict=True)},
            "p": differences.difference.p[groups, words],
            "q": differences.q[groups, words],
            "units": differences.units[groups, 0],
            "modelled": self.counts.is_modelled[words],
        }
        table = pd.DataFrame(columns)
        return table if self.topic is None else table.assign(topic=self.topic + 1)


def word_keyness(
    scope: Scope, groups: Grouping, topic: int | None = None, pair: tuple[str, str] | None = None
) -> Keyness:
    """Compare the words of each group with the rest's, or those of a `pair` of groups, which is given by its labels."""
    if not pair and len(groups.labels) > MOST_GROUPS:
        raise InputError(
            f"The column '{groups.column}' has {len(groups.labels):,} groups, and the words of at most {MOST_GROUPS} "
            "can be compared. Cut it into bins, or choose a subset."
        )
    members = (scope.documents.tobytes(), groups.labels, groups.documents.tobytes(), groups.places.tobytes())
    key = ("keyness", *members, groups.column, tuple(each.column for each in scope.held), topic, pair)
    found = scope.result.cached(key, lambda: _tested(scope, groups, topic, pair))
    # The labels may have changed since, and another subset may have the same documents.
    as_asked = replace(found.differences.scope, result=scope.result, subset=scope.subset, unknown=scope.unknown)
    return replace(found, differences=replace(found.differences, scope=as_asked))


def _tested(scope: Scope, groups: Grouping, topic: int | None, pair: tuple[str, str] | None) -> Keyness:
    if topic is None:
        counts = full_text_counts(scope.result)
    else:
        counts = topic_counts(scope.result, topic)
        scope = replace(scope, documents=scope.documents[counts.tokens[scope.documents] >= FEWEST_TOPIC_TOKENS])
        groups = _having_the_topic(scope, groups, topic, pair or ())
    sides = [groups.labels.index(label) for label in pair or ()]
    documents = np.union1d(*map(groups.group, sides)) if pair else groups.placed
    most = min(MOST_WORDS, _MOST_TESTS // (1 if pair else len(groups.labels)), _MOST_RATES // len(counts.tokens))
    counts = counts.only(_commonest(counted_for_groups(scope, groups), documents, counts, most))
    step = max(_RATES_AT_ONCE // len(counts.tokens), 1)
    no_words = counts.only(np.arange(0)).measure()
    parts = []
    for first in range(0, len(counts.words), step):
        measured = scope.measuring(counts.only(np.arange(len(counts.words))[first : first + step]).measure())
        part = one_against_another(measured, groups, *sides) if pair else each_against_rest(measured, groups)
        parts.append(replace(part, scope=part.scope.measuring(no_words)))
    return Keyness(_side_by_side(parts), counts, topic)


def lacks_the_topic(scope: Scope, topic: int, group: str) -> InputError:
    """Make the error for a group that has no wording of a topic to compare."""
    return InputError(
        f"No document in {group} has passages that are mainly about “{scope.result.names[topic]}”, so there is no "
        "wording to compare."
    )


def _having_the_topic(scope: Scope, groups: Grouping, topic: int, needed: Sequence[str]) -> Grouping:
    having = groups.among(scope.documents)
    lacking = [label for label in groups.labels if label not in having.labels]
    if missed := [label for label in lacking if label in needed or len(having.labels) < 2]:
        raise lacks_the_topic(scope, topic, missed[0])
    return having


def _commonest(scope: Scope, documents: np.ndarray, counts: WordCounts, most: int) -> np.ndarray:
    """Choose the commonest of the words that enough units use. The groups play no part, so the tests stay valid."""
    by_unit = summing_matrix(scope.units.of_document[documents]) @ counts.uses.tocsr()[documents]
    fewest = min(FEWEST_UNITS, scope.unit_count(documents))
    candidates = np.flatnonzero((by_unit > 0).sum(axis=0) >= fewest)
    if not len(candidates):
        raise InputError(f"No word is used by {scope.counted(fewest)} here, so there are none to compare.")
    return candidates[np.argsort(-by_unit.sum(axis=0)[candidates], kind="stable")[:most]]


def _side_by_side(parts: Sequence[Differences]) -> Differences:
    """Join the tests of the same groups in different words, and correct for all of them."""
    difference = Interval(*map(np.hstack, zip(*(part.difference for part in parts), strict=True)))
    return replace(
        parts[0],
        share=np.hstack([part.share for part in parts]),
        other_share=np.hstack([part.other_share for part in parts]),
        difference=difference,
        q=corrected(difference.p),
        by_length=np.hstack([part.by_length for part in parts]),
    )
