"""Bring the passages of a mixed corpus into one space by the spellings that its languages share.

No passage has two languages, so co-occurrence cannot link them. Names and related words can: Napoleon and Napoléon,
Kanton and canton, Москва and Moskva.
"""

import numpy as np
from anyascii import anyascii
from scipy import sparse

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import word_keys
from mixlda_core.embeddings.reduction import centred, leading_axes, unit_rows

_NEAR_ENGLISH = frozenset({"en", "de", "fr", "es", "it", "pt", "nl", "ca"})
_DIMENSIONS = 128
_PIECE_LENGTHS = (4, 5)
#: Letters that languages write for one another's.
_ALIKE = str.maketrans("kzyj", "ccii")
#: The weight of what is learned in each language by itself, which orders the passages that share no spelling.
_OWN_WEIGHT = 0.15
#: Beside pretrained vectors that were not made for these languages, spellings count double what learned vectors do.
_WEIGHT = 2


def is_near_english(corpus: Corpus) -> bool:
    """Tell whether the built-in English vectors know enough of all a mixed corpus's languages to help link them."""
    return corpus.is_mixed and _NEAR_ENGLISH.issuperset(corpus.languages)


def crossing_notices(corpus: Corpus, source: str) -> tuple[str, ...]:
    """Say how a mixed corpus's languages were linked, if its source of vectors does not do that."""
    if not corpus.is_mixed or source not in ("corpus", "english"):
        return ()
    helped = ", and by what the built-in English vectors know of them" if source == "english" else ""
    return (
        f"The languages were linked only by the names and related words that they share{helped}. That is rough, above "
        "all in short texts and between unrelated languages: check that a topic’s words agree across them.",
    )


def _word_pieces(words: list[str]) -> sparse.csr_array:
    """Mark the runs of letters, (words, pieces), in each word's spelling in plain Latin letters."""
    numbers: dict[str, int] = {}
    pieces: list[int] = []
    ends = [0]
    for word in words:
        plain = " " + anyascii(word).lower().replace("ph", "f").translate(_ALIKE)
        runs = (plain[start : start + length] for length in _PIECE_LENGTHS for start in range(len(plain) - length + 1))
        pieces += [numbers.setdefault(run, len(numbers)) for run in dict.fromkeys(runs)]
        ends.append(len(pieces))
    return sparse.csr_array((np.ones(len(pieces), np.float32), pieces, ends), shape=(len(words), len(numbers) + 1))


def _shared_spellings(corpus: Corpus, counts: sparse.csr_array) -> np.ndarray:
    """Place the passages, (P, n), by the tf-idf of the runs of letters that two languages or more have."""
    pieces = _word_pieces([word for _, word in word_keys(corpus)])
    languages = np.concatenate([corpus.word_language, corpus.rare_language])
    in_languages = sum(pieces[languages == language].sum(axis=0) > 0 for language in range(len(corpus.languages)))
    uses = counts.sign() @ pieces[:, np.flatnonzero(in_languages > 1)]
    if not uses.nnz:
        return np.zeros((corpus.passage_count, 1), np.float32)
    passages_with = np.bincount(uses.indices, minlength=uses.shape[1])
    idf = 1 + np.log((1 + corpus.passage_count) / (1 + passages_with))
    uses.data = ((1 + np.log(uses.data)) * idf[uses.indices]).astype(np.float32)
    uses.data /= np.repeat(np.sqrt(uses.power(2).sum(axis=1)), np.diff(uses.indptr))
    rows = uses if uses.shape[1] > 1024 else uses.toarray()
    places = rows @ leading_axes(rows, _DIMENSIONS)
    return unit_rows(centred(places, np.where(places.any(axis=1), corpus.passage_sides, -1)))


def crossed_vectors(corpus: Corpus, counts: sparse.csr_array, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return vectors in one space for the V words and the P passages. A word lies among the passages that use it.

    Args:
        counts: (P, V + R) uses of the modelled and the rare words.
        own: (P, n) passage vectors that were learned in each language by itself.
    """
    passages = np.hstack([_shared_spellings(corpus, counts), _OWN_WEIGHT * unit_rows(own)])
    return unit_rows(corpus.passage_words.T.sqrt() @ passages), _WEIGHT * passages
