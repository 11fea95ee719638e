"""A word's companions: the words that stand near a search's hits more often than chance would put them there."""

import numpy as np
import pandas as pd
from scipy import special

from mixlda_core.analysis.groups.intervals import FEWEST_UNITS, LEVEL, corrected
from mixlda_core.analysis.groups.subsets import project_units
from mixlda_core.analysis.words.concordance import Concordance
from mixlda_core.analysis.words.running_words import count_pairs, running_word_index
from mixlda_core.analysis.words.search import Hits, full_text, text_positions
from mixlda_core.corpus.words.tokens import Tokens

#: The running words on either side of a hit that are near it.
REACH = 5
_FEWEST_MEETINGS = 3


def _neighbours(tokens: Tokens, hits: Hits) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the running words before any hit, those only after one, and the hits' own. None is listed twice."""
    starts, ends = (text_positions(tokens.document, each) for each in tokens.spans.T)
    first = ends.searchsorted(text_positions(hits.document, hits.start), "right")
    stop = starts.searchsorted(text_positions(hits.document, hits.end))
    opened = np.bincount(first, minlength=len(starts) + 1) - np.bincount(stop, minlength=len(starts) + 1)
    own = np.flatnonzero(np.cumsum(opened) > 0)
    before = first[:, None] - 1 - np.arange(REACH)
    after = stop[:, None] + np.arange(REACH)
    before = np.setdiff1d(before[before >= tokens.offsets[hits.document, None]], own)
    after = np.setdiff1d(after[after < tokens.offsets[hits.document + 1, None]], np.union1d(own, before))
    return before, after, own


def companions_table(found: Concordance) -> pd.DataFrame:
    """Return companions.csv: the clear companions of a concordance's hits, the strongest first.

    If the hits are in several works, the one with most of a word's meetings is left out of that word's test.
    """
    result = found.result
    index = running_word_index(result)
    units = project_units(result)
    in_subset = found.subset.holds(result)
    shape = (len(units.names), len(index.words))
    uses = np.zeros(len(index.words), int)
    before = np.zeros(len(index.words), int)
    expected = np.zeros(len(index.words))
    by_unit = count_pairs(np.zeros(0, int), np.zeros(0, int), shape)
    for side in np.unique(found.hits.language).tolist():
        tokens = full_text(result, side).tokens
        words = index.of_token[side]
        left, right, own = _neighbours(tokens, found.hits[found.hits.language == side])
        near = np.concatenate([left, right])
        is_other = in_subset[tokens.document]
        is_other[own] = False
        anywhere = _uses(words[is_other], shape[1])
        uses += anywhere
        expected += anywhere * len(near) / max(is_other.sum(), 1)
        before += _uses(words[left], shape[1])
        by_unit += count_pairs(units.of_document[tokens.document[near]], words[near], shape)
    together = by_unit.sum(axis=0)
    tested = together.copy()
    if len(np.unique(units.of_document[found.hits.document])) >= FEWEST_UNITS:
        tested -= by_unit.max(axis=0).toarray().ravel()
    candidates = np.flatnonzero(uses >= _FEWEST_MEETINGS)
    upper_tail = special.pdtrc(tested[candidates] - 1, expected[candidates])
    clear = candidates[corrected(np.where(tested[candidates] >= _FEWEST_MEETINGS, upper_tail, 1)) < LEVEL]
    strength = special.kl_div(tested[clear], expected[clear])
    clear = clear[np.argsort(-strength, kind="stable")]
    columns = {
        "word": np.array(index.words, object)[clear],
        "together": together[clear],
        "before": before[clear],
        "after": together[clear] - before[clear],
        "expected": expected[clear],
        "ratio": together[clear] / expected[clear],
        "units": (by_unit > 0).sum(axis=0)[clear],
        "modelled": index.is_modelled[clear],
    }
    table = pd.DataFrame(columns)
    return table.assign(subset=str(found.subset)) if str(found.subset) else table


def _uses(words: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(words[words >= 0], minlength=count)


def companions_sentence(table: pd.DataFrame, most: int = 12) -> str:
    """Name the first companions of a table. Modelled words come first, and stop words and names apart."""
    if table.empty:
        return f"No word stands within {REACH} words of it clearly more often than chance would have it."

    def named(rows: pd.DataFrame, count: int) -> str:
        pairs = zip(rows["word"][:count], rows["together"][:count], strict=True)
        return ", ".join(f"{word} ({together:,})" for word, together in pairs)

    modelled = named(table[table["modelled"]], most)
    others = named(table[~table["modelled"]], most // 2)
    said = f"Its companions, within {REACH} words: {modelled or others}."
    return f"{said} Of the words that are not modelled: {others}." if modelled and others else said
