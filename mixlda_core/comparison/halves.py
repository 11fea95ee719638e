"""Deal a model's texts into halves that have no work in common, again and again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.corpus.near_copies import near_copies
from mixlda_core.corpus.thinning import corpus_works
from mixlda_core.model.result import Result

#: Units are dealt if there are so many, and none has more than this share of the tokens.
_FEWEST_UNITS = 8
_LARGEST_SHARE = 1 / 3
#: A corpus with no such units is cut into so many stretches of neighbouring passages.
_STRETCHES = 24
#: A half has at most so many passages, which bounds the cost of a check.
_MOST_PASSAGES = 4000


class DealtUnits(NamedTuple):
    """What is dealt.

    Attributes:
        nouns: The units' name, such as "works".
        passages: The passages that take part, ascending.
        of_passage: The unit of each of those.
        tokens: The tokens of each unit.
    """

    nouns: str
    passages: np.ndarray
    of_passage: np.ndarray
    tokens: np.ndarray


def units_to_deal(result: Result) -> DealtUnits:
    """Choose the project's units or, if they cannot be dealt evenly, the widest of the smaller ones that can.

    Near copies of an earlier document are left out: a text is not unseen if its reprint was seen.
    """
    corpus = result.fitted.sampled
    originals = result.fitted.cached("near copies", lambda: near_copies(result.corpus))
    is_original = originals[corpus.passage_document] == corpus.passage_document
    passages = np.flatnonzero(is_original & (corpus.passage_lengths > 0))
    documents = corpus.passage_document[passages]

    def dealt(nouns: str, of_passage: np.ndarray) -> DealtUnits:
        numbers = np.unique(of_passage, return_inverse=True)[1]
        return DealtUnits(nouns, passages, numbers, np.bincount(numbers, corpus.passage_lengths[passages]))

    scope = Scope.of(result)
    works = corpus_works(result.fitted.corpus)
    for units in (
        dealt(scope.nouns, scope.units.of_document[documents]),
        dealt("works" if works.column else "documents", works.of_document[documents]),
        dealt("documents", documents),
    ):
        if len(units.tokens) >= _FEWEST_UNITS and units.tokens.max() <= _LARGEST_SHARE * units.tokens.sum():
            return units
    return dealt("stretches of text", np.arange(len(passages)) * _STRETCHES // len(passages))


def deal_halves(units: DealtUnits, seed: int, deals: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield two halves for each deal, as ascending passages. Each unit, in random order, joins the smaller half."""
    tokens = units.tokens.tolist()
    for deal in range(deals):
        sides = np.zeros(len(tokens), int)
        sizes = [0.0, 0.0]
        for unit in np.random.default_rng([seed, deal, 2]).permutation(len(tokens)).tolist():
            side = int(sizes[1] < sizes[0])
            sides[unit] = side
            sizes[side] += tokens[unit]
        is_second = sides[units.of_passage] == 1
        yield _at_most(units.passages[~is_second]), _at_most(units.passages[is_second])


def _at_most(passages: np.ndarray) -> np.ndarray:
    if len(passages) <= _MOST_PASSAGES:
        return passages
    return passages[np.linspace(0, len(passages) - 1, _MOST_PASSAGES).astype(int)]
