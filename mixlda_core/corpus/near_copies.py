"""Find documents that are nearly the same text: reprints, agency stories, two scans of one page.

Each document gets a MinHash signature of its runs of five modelled words (one-permutation hashing: Li, Owen and Zhang,
2012). Only documents that agree in some place of it are compared, so time grows in step with the corpus.
"""

import numpy as np

from mixlda_core.corpus.records import Corpus

_RUN = 5
_PLACES = 64
#: Copies have this share of all their runs in common, which is half of the runs of each.
_RESEMBLANCE = 1 / 3
#: Two people may well give the same short answer, so a text with fewer distinct runs is no copy.
_FEWEST_RUNS = 6
_EMPTY = np.iinfo(np.uint32).max
_TOKENS_AT_ONCE = 1 << 20


def _hashed_runs(words: np.ndarray) -> np.ndarray:
    """A well-mixed 64-bit hash of the run that starts at each word but the last four."""
    hashes = np.zeros(max(len(words) - _RUN + 1, 0), np.uint64)
    for step in range(_RUN):
        hashes += words[step : step + len(hashes)].astype(np.uint64) + np.uint64(1)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _signatures(corpus: Corpus) -> np.ndarray:
    """(D, places) the least hash among each document's runs that fall to each place."""
    offsets = corpus.document_offsets
    signatures = np.full((len(offsets) - 1) * _PLACES, _EMPTY, np.uint32)
    for start in range(0, corpus.token_count, _TOKENS_AT_ONCE):
        hashes = _hashed_runs(corpus.token_word[start : start + _TOKENS_AT_ONCE + _RUN - 1])
        firsts = start + np.arange(len(hashes))
        documents = offsets.searchsorted(firsts, side="right") - 1
        inside = firsts + _RUN <= offsets[documents + 1]
        places = documents * _PLACES + (hashes % np.uint64(_PLACES)).astype(np.intp)
        np.minimum.at(signatures, places[inside], (hashes[inside] >> np.uint64(32)).astype(np.uint32))
    return signatures.reshape(-1, _PLACES)


def first_linked(count: int, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
    """Return for each of `count` things the first one that it is linked to, directly or through others."""
    if not len(ends):
        return np.arange(count)
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    links = sparse.coo_array((np.ones(len(ends)), (ends, other_ends)), shape=(count, count))
    _, components = connected_components(links, directed=False)
    return np.unique(components, return_index=True)[1][components]


def near_copies(corpus: Corpus, resemblance: float = _RESEMBLANCE) -> np.ndarray:
    """Return for each document the first one that is nearly the same text; itself if there is no earlier one.

    `resemblance` is the share of all their runs that two such texts have in common.
    """
    signatures = _signatures(corpus)
    filled = signatures != _EMPTY
    long_enough = filled.sum(axis=1) >= _FEWEST_RUNS
    links = []
    for place in range(_PLACES):
        documents = np.flatnonzero(filled[:, place] & long_enough)
        _, firsts, same = np.unique(signatures[documents, place], return_index=True, return_inverse=True)
        pairs = np.array([documents, documents[firsts[same]]])
        later, earlier = pairs[:, pairs[0] != pairs[1]]
        agreeing = np.sum((signatures[later] == signatures[earlier]) & filled[later], axis=1)
        alike = agreeing >= resemblance * np.sum(filled[later] | filled[earlier], axis=1)
        links.append([later[alike], earlier[alike]])
    return first_linked(len(signatures), *np.concatenate(links, axis=1))
