"""Which topics occur together: how often their tokens share a passage, against what their sizes would give.

Shares sum to one, so their correlations are mostly negative, and they vary with the passages' length. Pairs of tokens
are free of both: if topics mix at random, the other topics beside a token are in proportion to their sizes.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from mixlda_core.analysis.groups.intervals import LEVEL, corrected
from mixlda_core.analysis.groups.subsets import project_units, unit_noun
from mixlda_core.analysis.topics.diagnostics import topic_similarities
from mixlda_core.model.result import Result
from mixlda_core.support.threads import serial_blas
from mixlda_core.support.wording import plural

#: Of two topics, each has only the other to meet.
FEWEST_TOPICS = 3
#: Two topics occur together if they clearly meet more than by chance, and at least so many times as often.
LEAST_RATIO = 1.5
_FEWEST_UNITS = 10
_MOST_PARTS = 50


@dataclass(frozen=True, eq=False)
class Company:
    """For each pair of topics, (K, K): the `ratio` of their meetings to chance, its interval, p and q.

    The diagonal is NaN, and so is everything that could not be tested. `counted` names the independent units.
    """

    ratio: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray
    q: np.ndarray
    counted: str

    @property
    def is_tested(self) -> bool:
        """Whether there were enough topics and passages."""
        return not np.isnan(self.q).all()

    @property
    def is_together(self) -> np.ndarray:
        """(K, K) whether two topics clearly occur together."""
        return (self.q < LEVEL) & (self.ratio >= LEAST_RATIO)

    def pairs(self, topics: list[int]) -> list[tuple[int, int]]:
        """List the pairs among some topics that clearly occur together, the closest first."""
        is_together = self.is_together
        found = [(one, other) for one in topics for other in topics if one < other and is_together[one, other]]
        return sorted(found, key=lambda pair: -self.ratio[pair])


def topic_company(result: Result) -> Company:
    """Test every pair of topics, with a jackknife over the project's units."""
    return result.cached("company", lambda: _company(result))


def _company(result: Result) -> Company:
    count = result.topic_count
    parts, counted = _parts(result)
    meetings = _meetings(result, parts)
    part_count = len(meetings)
    if count < FEWEST_TOPICS or part_count < _FEWEST_UNITS:
        unknown = np.full((count, count), np.nan)
        return Company(unknown, unknown, unknown, unknown, unknown, counted)
    total = meetings.sum(axis=0)
    excess = _excess(total)
    without_each = np.array([_excess(np.maximum(total - each, 0)) for each in meetings])
    # Counts vary by at least their root, however alike the parts happen to be.
    error = np.maximum(np.sqrt((part_count - 1) * without_each.var(axis=0)), (total + 0.5) ** -0.5)
    np.fill_diagonal(excess, np.nan)
    p = 2 * stdtr(part_count - 1, -np.abs(excess) / error)
    upper = np.triu_indices(count, 1)
    q = np.full_like(p, np.nan)
    q[upper] = q.T[upper] = corrected(p[upper])
    reach = stdtrit(part_count - 1, 1 - LEVEL / 2) * error
    return Company(np.exp(excess), np.exp(excess - reach), np.exp(excess + reach), p, q, counted)


def _parts(result: Result) -> tuple[np.ndarray, str]:
    """Deal the passages into parts that keep units whole. Too few units give way to stretches of the text."""
    corpus = result.corpus
    units = project_units(result)
    for numbers, noun in (
        (units.of_document[corpus.passage_document], unit_noun(units.column)),
        (corpus.passage_document, "document"),
    ):
        distinct, places = np.unique(numbers, return_inverse=True)
        if len(distinct) >= _FEWEST_UNITS:
            return places % _MOST_PARTS, f"{len(distinct):,} {plural(noun)}"
    stretches = min(_MOST_PARTS, corpus.passage_count)
    return np.arange(corpus.passage_count) * stretches // corpus.passage_count, f"{stretches} stretches of the text"


def _meetings(result: Result, parts: np.ndarray) -> np.ndarray:
    """(parts, K, K) pairs of tokens in one passage. Each token has one meeting to give, whatever its passage's length.

    They are counted in the last draw: averaged counts would make two topics meet in one word that either may have.
    """
    fitted = result.fitted
    corpus = result.corpus
    count = result.topic_count
    draw = fitted.draw
    is_counted = (draw >= 0) & (draw < count) & ~fitted.thinned
    cells = corpus.token_passage[is_counted].astype(np.int64) * count + draw[is_counted]
    counts = np.bincount(cells, minlength=corpus.passage_count * count).reshape(-1, count)
    partners = np.maximum(counts.sum(axis=1, keepdims=True) - 1, 1)
    meetings = []
    with serial_blas():
        for part in np.unique(parts):
            weighted = counts[parts == part] / partners[parts == part]
            # A token does not meet itself.
            meetings.append(weighted.T @ counts[parts == part] - np.diag(weighted.sum(axis=0)))
    return np.array(meetings)


def _excess(meetings: np.ndarray) -> np.ndarray:
    """The log of (K, K) meetings over what chance gives, which is the geometric mean of what it gives either topic."""
    sizes = meetings.sum(axis=1)
    with_others = sizes - meetings.diagonal()
    by_chance = (with_others / np.maximum(sizes.sum() - sizes, 1))[:, None] * sizes
    # Half a meeting keeps the logarithm finite for topics that never meet.
    return np.log((meetings + 0.5) / (np.sqrt(np.maximum(by_chance * by_chance.T, 0)) + 0.5))


def company_sentence(result: Result) -> str:
    """Say which of the visible topics occur together."""
    company = topic_company(result)
    if not company.is_tested:
        return f"It takes {FEWEST_TOPICS} topics and {_FEWEST_UNITS} passages to tell which topics occur together."
    pairs = company.pairs(result.visible_topics)
    rule = f"at least {LEAST_RATIO:g} times as often as chance would give (q < {LEVEL}; {company.counted})"
    if not pairs:
        return f"No two topics clearly share passages {rule}."
    names = result.names
    closest = (
        f"“{names[one]}” with “{names[other]}” ({company.ratio[one, other]:.1f} times)" for one, other in pairs[:3]
    )
    subject = "One pair of topics clearly shares" if len(pairs) == 1 else f"{len(pairs)} pairs of topics clearly share"
    return f"{subject} passages {rule}. Most of all: {'; '.join(closest)}."


def pairs_table(result: Result) -> pd.DataFrame:
    """Tabulate every pair of topics, from those that meet most, as topic_pairs.csv."""
    company = topic_company(result)
    one, other = pair = np.triu_indices(result.topic_count, 1)
    labels = np.array(result.labels, object)
    columns = {
        "topic": one + 1,
        "label": labels[one],
        "other_topic": other + 1,
        "other_label": labels[other],
        "times_chance": company.ratio[pair],
        **{name: getattr(company, name)[pair] for name in ("low", "high", "p", "q")},
        "together": company.is_together[pair],
        "word_overlap": topic_similarities(result)[pair],
    }
    return pd.DataFrame(columns).sort_values("times_chance", ascending=False, kind="stable", ignore_index=True)
