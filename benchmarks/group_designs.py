"""Ways to deal a model's documents at random into groups or dates, between which there is nothing to find."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.columns import Grouping
from mixlda_core.analysis.groups.covariates import Covariate
from mixlda_core.analysis.groups.designs import Design, gap_between
from mixlda_core.analysis.groups.regression import Sample, Term
from mixlda_core.analysis.groups.subsets import Scope

Random = np.random.Generator
#: Gives the designs of one random deal in a numbered block. They are corrected together.
Deal = Callable[[Scope, Random, int], list[Design]]


def random_ranks(scope: Scope, random: Random) -> np.ndarray:
    """For each of the scope's documents, its unit's place in a random order."""
    _, units = np.unique(scope.units.of_document[scope.documents], return_inverse=True)
    return random.permutation(units.max() + 1)[units]


@lru_cache(1)
def _sample(scope: Scope, documents: bytes) -> Sample:
    return scope.sample(np.frombuffer(documents, scope.documents.dtype))


def _designs(scope: Scope, documents: np.ndarray, marks: Iterable[np.ndarray]) -> list[Design]:
    sample = _sample(scope, documents.tobytes())
    return [Design(documents, scope.lengths(documents), Term(sample, each.astype(float))) for each in marks]


def _in_groups(count: int) -> Deal:
    def deal(scope: Scope, random: Random, block: int) -> list[Design]:
        groups = np.arange(count if count > 2 else 1)[:, None]
        return _designs(scope, scope.documents, random_ranks(scope, random) % count == groups)

    return deal


def few_units(count: int) -> Deal:
    return lambda scope, random, _: _designs(scope, scope.documents, [random_ranks(scope, random) < count])


def _ten_groups(size: int) -> Deal:
    """Documents are dealt singly, so a work may lie in several groups."""

    def deal(scope: Scope, random: Random, block: int) -> list[Design]:
        documents = np.sort(np.random.default_rng(block).permutation(scope.documents)[: 10 * size])
        return _designs(scope, documents, random.permutation(len(documents)) % 10 == np.arange(10)[:, None])

    return deal


def _few_documents(scope: Scope, random: Random, block: int) -> list[Design]:
    return _designs(scope, scope.documents, [random.permutation(len(scope.documents)) < 20])


def _both_sides(scope: Scope, random: Random, block: int) -> list[Design]:
    """Each work leans to one side by its own amount."""
    ranks = random_ranks(scope, random)
    leaning = random.beta(1, 3, ranks.max() + 1)[ranks]
    return _designs(scope, scope.documents, [random.random(len(ranks)) < leaning])


def _dates(scope: Scope, random: Random, early: int) -> np.ndarray:
    """Dates in decades: `early` units lie a century before the others."""
    ranks = random_ranks(scope, random)
    return random.uniform(0, 2, ranks.max() + 1)[ranks] + np.where(ranks < early, 0, 10)


def _slope(early: int) -> Deal:
    return lambda scope, random, _: _designs(scope, scope.documents, [_dates(scope, random, early)])


@cache
def _rich_units(scope: Scope, topic: int) -> np.ndarray:
    """For each document, whether its unit is in the third that has most of a topic."""
    units = scope.units.of_document[scope.documents]
    means = pd.Series(scope.result.document_shares[scope.documents, topic]).groupby(units).mean()
    return np.isin(units, means.index[means > means.quantile(2 / 3)])


@cache
def _holding_rich(scope: Scope, topic: int) -> Scope:
    places = np.full(len(scope.result.corpus.documents), -1)
    places[scope.documents] = _rich_units(scope, topic)
    return replace(scope, held=(Covariate("held", groups=Grouping.of("held", ("A", "B"), places)),))


def _adjusted(is_slope: bool) -> Deal:
    """The group, or the date, goes with a column that truly bears on the topics. Given that, it is random."""

    def deal(scope: Scope, random: Random, block: int) -> list[Design]:
        topic = block % scope.result.topic_count
        is_rich = _rich_units(scope, topic)
        ranks = random_ranks(scope, random)
        luck = ranks / (ranks.max() + 1)
        values = 10 * luck + 6 * is_rich if is_slope else luck < np.where(is_rich, 0.6, 0.15)
        return _designs(_holding_rich(scope, topic), scope.documents, [values])

    return deal


def _gap(is_slope: bool) -> Deal:
    """A term in a third of the units, less the same in the others."""

    def deal(scope: Scope, random: Random, block: int) -> list[Design]:
        is_first = random_ranks(scope, random) % 3 == 0
        values = _dates(scope, random, 0) if is_slope else random_ranks(scope, random) % 3 == 0
        return [gap_between(*(scope.design(scope.documents[each], values[each]) for each in (is_first, ~is_first)))]

    return deal


DESIGNS: dict[str, Deal] = {
    "Works in halves": _in_groups(2),
    "Works in 8 groups": _in_groups(8),
    "10 works against the rest": few_units(10),
    "5 works against the rest": few_units(5),
    "10 groups of 90 documents": _ten_groups(90),
    "20 documents against the rest": _few_documents,
    "Works on both sides, unevenly": _both_sides,
    "A slope, even dates": _slope(0),
    "A slope, 10 early works": _slope(10),
    "A difference, adjusted": _adjusted(is_slope=False),
    "A slope, adjusted": _adjusted(is_slope=True),
    "A change in a difference": _gap(is_slope=False),
    "A gap between two slopes": _gap(is_slope=True),
}
