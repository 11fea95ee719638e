"""Check a finding about a topic against its key words and seed words, counted in the full text with no model."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, zip_longest

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.designs import run_tests
from mixlda_core.analysis.groups.differences import Contrast, Differences, Levels
from mixlda_core.analysis.groups.intervals import LEVEL
from mixlda_core.analysis.groups.measures import RATES, Measure
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.words.query import MOST_ALTERNATIVES, is_one_alternative
from mixlda_core.analysis.words.rates import WordList, lists_measure
from mixlda_core.corpus.explain import as_terms
from mixlda_core.corpus.words.phrases import JOINER
from mixlda_core.model.result import Result

KEY_WORDS = 10
_COLUMNS = ("words_from", "words", "agreement")


class Source(StrEnum):
    """Where a topic's list of words comes from."""

    KEY = "key words"
    SEED = "seed words"


class Agreement(StrEnum):
    """How a list of words bears on a finding. The last two are for a topic that has no clear finding."""

    AGREE = "agree"
    UNCLEAR = "unclear"
    OPPOSE = "oppose"
    NEITHER = "neither is clear"
    WORDS_ALONE = "only the words are clear"


@dataclass(frozen=True)
class WordEvidence:
    """One list of a topic's `words`, tested as the topic was in one `row` of some differences or slopes.

    `value`, `low` and `high` are in uses for each running word. `p` is not corrected: it checks one finding.
    """

    row: int
    topic: int
    source: Source
    words: tuple[str, ...]
    agreement: Agreement
    value: float
    low: float
    high: float
    p: float


def topic_words(result: Result, topics: Sequence[int]) -> dict[Source, tuple[str, ...]]:
    """List the first key words of a topic or of each in a family, and any seed words, as they would be searched for."""
    corpus = result.corpus
    sides = range(len(corpus.languages) if corpus.is_mixed else 1)
    key_words = result.fitted.cached("key word lists", lambda: [result.key_words(KEY_WORDS, side) for side in sides])
    # One of each topic in turn, so that a sentence with room for only the first few names words of them all.
    ranks = zip_longest(*(side[topic] for side in key_words for topic in topics), fillvalue="")
    lists = {Source.KEY: _searchable(result, chain.from_iterable(ranks))}
    themes = filter(None, (result.seeded_themes[topic] for topic in topics))
    lists[Source.SEED] = _searchable(result, (word for theme in themes for word in as_terms(corpus, theme.words)))
    return {source: words for source, words in lists.items() if words}


def typed_topic_words(scope: Scope, topics: Sequence[int]) -> str:
    """Write some topics' lists of words as a user would type them, with a name on each line."""
    measure = scope.measure
    return "\n".join(
        f"{source.capitalize()} of topic {measure.keys['topic'][topic]}: {', '.join(words)}"
        for topic in topics
        for source, words in topic_words(scope.result, measure.members[topic]).items()
    )


def word_as_query(result: Result, word: str) -> str:
    """Return the query that finds one of the model's words, or "" if it cannot be typed."""
    return "".join(_searchable(result, [word]))


def _searchable(result: Result, words: Iterable[str]) -> tuple[str, ...]:
    """The search knows a joined phrase by its words."""
    if not result.corpus.options.pretokenized:
        words = (re.sub(f"(?<=.){JOINER}(?=.)", " ", word) for word in words)
    return tuple(dict.fromkeys(filter(is_one_alternative, words)))[:MOST_ALTERNATIVES]


def _measured(result: Result, queries: tuple[str, ...]) -> Measure:
    lists = [WordList(query, query) for query in queries]
    return result.fitted.cached(("word evidence", queries), lambda: lists_measure(result, lists))


def _estimates(found: Differences | Slopes) -> np.ndarray:
    return found.slope.value if isinstance(found, Slopes) else found.difference.value


def _agreement(estimate: float, q: float, value: float, p: float) -> Agreement:
    if not q < LEVEL:
        return Agreement.WORDS_ALONE if p < LEVEL else Agreement.NEITHER
    if not p < LEVEL:
        return Agreement.UNCLEAR
    return Agreement.AGREE if value * estimate > 0 else Agreement.OPPOSE


def check_words(found: Differences | Slopes, row: int, topics: Sequence[int]) -> list[WordEvidence]:
    """Test the words of some topics with the documents, units and held columns of one row. Untested ones get none."""
    result = found.scope.result
    members = found.scope.measure.members
    if not members:
        return []
    tested = [topic for topic in topics if not np.isnan(found.q[row, topic])]
    lists = [(topic, *each) for topic in tested for each in topic_words(result, members[topic]).items()]
    if not lists:
        return []
    measures = [_measured(result, (", ".join(words),)) for _, _, words in lists]
    design = found.design(row)
    estimates = _estimates(found)[row]
    evidence = {}
    # In a paired corpus, lists in different languages are out of different running words.
    by_words: dict[bytes, list[int]] = {}
    for place, measure in enumerate(measures):
        by_words.setdefault(np.asarray(measure.tokens).tobytes(), []).append(place)
    for places in by_words.values():
        values = np.hstack([measures[place].values for place in places])
        interval = run_tests([design], measures[places[0]].outcomes._replace(values=values)).interval
        for column, place in enumerate(places):
            topic, source, words = lists[place]
            value, low, high, p = (float(each[0, column]) for each in interval[:4])
            agreement = _agreement(estimates[topic], found.q[row, topic], value, p)
            evidence[place] = WordEvidence(row, topic, source, words, agreement, value, low, high, p)
    return [evidence[place] for place in sorted(evidence)]


def check_change(contrast: Contrast, levels: Levels, topic: int) -> list[WordEvidence]:
    """Test whether the difference in a topic's words changes with a second column as the topic's does."""
    scope = contrast.scope
    if not scope.measure.members or np.isnan(levels.change_q[:, topic]).all():
        return []
    level = levels.most_changed(topic)
    evidence = []
    for source, words in topic_words(scope.result, scope.measure.members[topic]).items():
        counted = scope.measuring(_measured(scope.result, (", ".join(words),)))
        change = Contrast(replace(contrast.differences, scope=counted), contrast.row).within(levels.grouping).change
        value, low, high, p = (float(each[level, 0]) for each in change[:4])
        agreement = _agreement(levels.change.value[level, topic], levels.change_q[level, topic], value, p)
        evidence.append(WordEvidence(contrast.row, topic, source, words, agreement, value, low, high, p))
    return evidence


def clear_topics(found: Differences | Slopes, row: int) -> list[int]:
    """List the shown topics that have a clear finding in one row, the largest first."""
    sizes = np.abs(_estimates(found)[row])
    return sorted((k for k in found.scope.measure.shown if found.q[row, k] < LEVEL), key=lambda k: -sizes[k])


def words_leaning(found: Differences | Slopes, evidence: WordEvidence) -> tuple[int, int]:
    """Count the words of a list whose own estimate has the sign of the list's, and the words that are used at all."""
    design = found.design(evidence.row)
    rates = _measured(found.scope.result, evidence.words).values[design.documents]
    return int(np.sum(design.term.weights @ rates * evidence.value > 0)), int(rates.any(axis=0).sum())


def evidence_table(found: Differences | Slopes) -> pd.DataFrame:
    """Return word_evidence.csv: a row for the key words, and any seed words, of each clear finding."""
    row_name, estimate = ("series", "slope") if isinstance(found, Slopes) else ("group", "difference")
    keys = found.scope.measure.keys
    names = found.names
    rows = [
        (
            *(keys["topic"][each.topic], keys["label"][each.topic], names[row]),
            *(each.source.value, ", ".join(each.words), each.agreement.value),
            *(RATES.factor * each.value, RATES.factor * each.low, RATES.factor * each.high, each.p),
        )
        for row in range(len(names))
        for each in check_words(found, row, clear_topics(found, row))
    ]
    return pd.DataFrame(rows, columns=["topic", "label", row_name, *_COLUMNS, estimate, "low", "high", "p"])
