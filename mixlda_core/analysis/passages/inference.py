"""Infer the topic shares of documents that the model has not seen, and retrieve passages across languages."""

from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.words.evidence import word_likelihoods
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.gibbs.mixing import common_prior
from mixlda_core.model.result import Result
from mixlda_core.support.compiling import kernel

#: The prior count of each topic in a new passage. It serves where no guide places the passage.
NEW_PASSAGE_PRIOR = 0.1
#: A held-out passage looks for its translation among this many.
RETRIEVAL_POOL = 1000
_ROUNDS = 30
#: Similarities closer than this look alike at the two decimals that are shown.
_TIE = 0.005


@kernel
def _fold_in(token_word: np.ndarray, offsets: np.ndarray, likelihood: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """(P, K) expected topic counts: the Gibbs step with fixed topics, on expectations instead of draws."""
    topics = likelihood.shape[1]
    counts = np.zeros((len(offsets) - 1, topics))
    for d in range(len(counts)):
        words = token_word[offsets[d] : offsets[d + 1]]
        shares = np.zeros((len(words), topics))
        for _ in range(_ROUNDS):
            for i, j in enumerate(words):
                total = 0.0
                for k in range(topics):
                    counts[d, k] -= shares[i, k]
                    shares[i, k] = (counts[d, k] + prior[d, k]) * likelihood[j, k]
                    total += shares[i, k]
                for k in range(topics):
                    shares[i, k] /= total
                    counts[d, k] += shares[i, k]
    return np.maximum(counts, 0)


def is_mostly_thinned(result: Result) -> np.ndarray:
    """Mark the words, (V,), that were left with too few tokens to say which topic they belong to."""
    return 2 * result.fitted.sampled.word_frequencies < result.corpus.word_frequencies


def infer_counts(
    result: Result, corpus: Corpus, language: int | None = None, prior: np.ndarray | float = NEW_PASSAGE_PRIOR
) -> np.ndarray:
    """Infer the topic counts, (P, K), of a corpus's passages from the words that the model knows.

    With a `language`, only that language's words count. The `prior` is one number, or (P, K).
    """
    places = np.array([result.corpus.word_index.get(key, -1) for key in corpus.word_index], np.int32)
    if language is not None:
        places[corpus.word_language != language] = -1
    words = np.where(is_mostly_thinned(result)[places], -1, places)[corpus.token_word]
    offsets = np.append(0, np.cumsum(words >= 0))[corpus.passage_offsets]
    likelihoods = word_likelihoods(result)
    topics = result.topic_count
    whole_prior = np.empty((corpus.passage_count, likelihoods.shape[1]))
    whole_prior[:, :topics] = prior
    whole_prior[:, topics:] = common_prior(np.diff(offsets))[:, None]
    return _fold_in(words[words >= 0], offsets, likelihoods, whole_prior)[:, :topics]


def retrieval_accuracy(result: Result, held_out: Corpus) -> float:
    """Measure how often a passage's nearest neighbour by topics, in another language, is its own translation.

    The mean over ordered pairs of languages, each side inferred by itself; NaN for one language.
    """
    if len(held_out.languages) < 2:
        return float("nan")
    sides = [infer_counts(result, held_out, language) for language in range(len(held_out.languages))]
    accuracies = []
    for first, second in ((a, b) for a in sides for b in sides if a is not b):
        both = np.flatnonzero(first.any(axis=1) & second.any(axis=1))[:RETRIEVAL_POOL]
        if len(both):
            nearest = (unit_rows(np.sqrt(first[both])) @ unit_rows(np.sqrt(second[both])).T).argmax(axis=1)
            accuracies.append(np.mean(nearest == np.arange(len(both))))
    return float(np.mean(accuracies)) if accuracies else float("nan")


def _similarities(result: Result, passage: int, language: int, target: int) -> np.ndarray:
    """Measure how like one side of `passage`, by topics, each passage is in the `target` language.

    Each side is inferred from its own words alone, so the pairing itself gives no hint.
    """

    def side(of: int) -> np.ndarray:
        return result.fitted.cached(("side", of), lambda: unit_rows(np.sqrt(infer_counts(result, result.corpus, of))))

    return side(target) @ side(language)[passage]


def counterparts(result: Result, passage: int, language: int, target: int, count: int = 5) -> list[tuple[int, float]]:
    """Find the passages in the `target` language nearest by topics to one side of `passage`, with their similarity."""
    scores = _similarities(result, passage, language, target)
    best = np.argsort(-scores, kind="stable")[:count]
    return [(int(found), float(scores[found])) for found in best if scores[found] > 0]


class Standing(NamedTuple):
    """Where a passage's own translation comes among its counterparts.

    `place` counts from 1. `ties` counts the others whose similarity is within `_TIE` of its own.
    """

    place: int
    similarity: float
    ties: int


def translation_standing(result: Result, passage: int, language: int, target: int) -> Standing | None:
    """Rank a passage's own translation among its counterparts. None if either side has no modelled word."""
    scores = _similarities(result, passage, language, target)
    own = scores[passage]
    if not own > 0:
        return None
    ahead = np.count_nonzero(scores > own) + np.count_nonzero(scores[:passage] == own)
    return Standing(int(ahead) + 1, float(own), int(np.count_nonzero(abs(scores - own) < _TIE)) - 1)
