"""The design of a comparison, apart from any model: which documents, in which units, and what is held constant.

A design tests any (documents, columns) matrix of outcomes: this model's topic shares, another model's, or word rates.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from scipy import linalg

from mixlda_core.analysis.groups.intervals import LEVEL, Interval, stacked, widened
from mixlda_core.analysis.groups.regression import Regression, Sample, Term

#: Terms are tested in batches of about so many outcomes, and so many weights, which bounds the memory.
_OUTCOMES_AT_ONCE = 2000
_WEIGHTS_AT_ONCE = 1_000_000


class Outcomes(NamedTuple):
    """The (D, C) `values` to be tested, and what is needed to allow for the documents' lengths.

    Attributes:
        by_word: For fitted shares, a second (D, C) measure that length cannot bias. Where the lengths go with the
            term, a finding must show in it too.
        tokens: For rates, the (D,) numbers that they were counted among.
        is_screening: Whether they are some of thousands, such as all the words: see `Regression.test`.
    """

    values: np.ndarray
    by_word: np.ndarray | None = None
    tokens: np.ndarray | None = None
    is_screening: bool = False


@dataclass(frozen=True, eq=False)
class Design:
    """A `term` to be tested among (n,) `documents`, which have (n,) `lengths` in tokens."""

    documents: np.ndarray
    lengths: np.ndarray
    term: Term

    def test(self, outcomes: Outcomes) -> Interval:
        """Estimate and test the term in each column of the outcomes."""
        return Interval(*(each[0] for each in run_tests([self], outcomes).interval))


class Tests(NamedTuple):
    """G designs tested on C columns.

    Attributes:
        interval: (G, C) arrays.
        by_length: (G, C) whether p would be under 0.05, but that the documents' lengths may account for it.
    """

    interval: Interval
    by_length: np.ndarray


def gap_between(first: Design, second: Design) -> Design:
    """Return the design whose estimate is the first's less the second's. They may share units."""
    designs = (first, second)
    is_first = np.repeat([1.0, 0.0], [len(each.documents) for each in designs])
    values = np.concatenate([each.term.values for each in designs])
    own_columns = linalg.block_diag(*(each.term.sample.held for each in designs))
    units = np.concatenate([each.term.sample.unit_numbers for each in designs])
    sample = Sample(units, np.column_stack([is_first, values, own_columns]))
    term = Term(sample, values * is_first, cells=min(each.term.fewest for each in designs))
    documents = np.concatenate([each.documents for each in designs])
    return Design(documents, np.concatenate([each.lengths for each in designs]), term)


def run_tests(designs: Iterable[Design], outcomes: Outcomes) -> Tests:
    """Test each design on every column of the outcomes. Neighbours that have one `Sample` share its fit."""
    found: list[tuple[Interval, np.ndarray]] = []
    for _, alike in groupby(designs, key=lambda design: design.term.sample):
        found += _test_in_one_sample(alike, outcomes)
    return Tests(stacked([interval for interval, _ in found]), np.array([by_length for _, by_length in found]))


def _test_in_one_sample(designs: Iterator[Design], outcomes: Outcomes) -> Iterator[tuple[Interval, np.ndarray]]:
    first = next(designs)
    sample = first.term.sample
    values = outcomes.values[first.documents]
    tokens = None if outcomes.tokens is None else outcomes.tokens[first.documents]
    regression = Regression(sample, values, tokens)
    of_length = Regression(sample, np.log(first.lengths)[:, None])
    of_words = None if outcomes.by_word is None else Regression(sample, outcomes.by_word[first.documents])
    size = max(1, min(_OUTCOMES_AT_ONCE // values.shape[1], _WEIGHTS_AT_ONCE // max(len(first.documents), 1)))
    terms = [first.term, *(each.term for each in islice(designs, size - 1))]
    while terms:
        plain = regression.test(terms, outcomes.is_screening)
        final = list(plain)
        if of_words and (uneven := [at for at, term in enumerate(terms) if of_length.jackknife(term).p[0] < LEVEL]):
            scale = _scale(regression, of_words)
            for at, second in zip(uneven, of_words.test([terms[at] for at in uneven]), strict=True):
                final[at] = widened(plain[at], scale * second.low, scale * second.high, second.p)
        for before, after in zip(plain, final, strict=True):
            yield after, (before.p < LEVEL) & (after.p >= LEVEL)
        terms = [each.term for each in islice(designs, size)]


def _scale(regression: Regression, second: Regression) -> np.ndarray:
    """(C,) positive factors that bring a second measure to the spread of the first."""
    return np.maximum(regression.residuals.std(axis=0), 1e-12) / np.maximum(second.residuals.std(axis=0), 1e-12)
