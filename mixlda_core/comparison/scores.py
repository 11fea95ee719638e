"""Compute the measures by which models are compared."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from mixlda_core.analysis.passages.inference import retrieval_accuracy
from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.analysis.topics.matching import word_overlaps
from mixlda_core.analysis.topics.run_diagnostics import SIMILAR_WORDS, mixture_overlap
from mixlda_core.comparison.split import check_reference
from mixlda_core.corpus.records import Corpus
from mixlda_core.measures.coherence import Reference, diversity, mean_of_known, pair_npmi
from mixlda_core.measures.window_coherence import c_v, window_npmi
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

TOP_WORDS = 10
#: Two topics with this share of their top words in common are the same topic.
SAME_WORDS = 0.5
_NEARLY = 0.4
#: A coherent topic's words meet so many Poisson standard deviations more often than by chance.
_CLEAR_DEVIATIONS = 2
#: The columns that models can be tested on, with their titles. Higher is better in each.
MEASURES = {
    "npmi": "NPMI",
    "window_npmi": "windowed NPMI",
    "c_v": "C_v",
    "diversity": "diversity",
    "retrieval": "retrieval accuracy",
}


def measure(result: Result, reference: Reference, unseen: bool = True) -> dict[str, float]:
    """Score one model; NaN where a measure does not apply. Retrieval needs a reference that is `unseen`."""
    sides = range(len(result.corpus.languages))
    tops = [result.top_words(TOP_WORDS, side) for side in sides]
    places = np.hstack([reference.word_ids(tops[side], side).ravel() for side in sides])
    overlap = mixture_overlap(result)
    last = result.fitted.trace[-1] if result.fitted.trace else None
    scores = {
        "npmi": mean_npmi(result, reference),
        "diversity": np.mean([diversity(words) for words in tops]),
        "seconds": result.fitted.sampling_seconds,
        "window_npmi": mean_of_known(np.array([window_npmi(reference, tops[side], side) for side in sides])),
        "c_v": mean_of_known(np.array([c_v(reference, tops[side], side) for side in sides])),
        "retrieval": retrieval_accuracy(result, reference.corpus) if unseen else math.nan,
        "mixture_overlap": overlap.mean(),
        "similar_word_topics": math.nan if np.isnan(overlap).any() else np.sum(overlap >= SIMILAR_WORDS),
        "mean_pi": last.mean_weight if last else math.nan,
        "mean_alpha": last.mean_alpha if last else math.nan,
        "mean_beta": last.mean_beta if last else math.nan,
        "words_in_reference": np.mean((places >= 0) & (reference.corpus.word_frequencies[places] > 0)),
    }
    return {name: float(value) for name, value in scores.items()}


def top_ids(result: Result) -> np.ndarray:
    """Return the (K, n) places in the vocabulary of each topic's top words, in all languages."""
    return np.hstack([result.fitted.top_word_ids(TOP_WORDS, side) for side in range(len(result.corpus.languages))])


def _is_coherent(result: Result, reference: Reference) -> np.ndarray:
    """Say for each topic whether its top words share clearly more passages than words that fall independently.

    An NPMI above 0 would not do: among rare words a few chance meetings lift it there.
    """
    passages = max(np.count_nonzero(reference.corpus.passage_lengths), 1)
    meetings = np.zeros(result.topic_count)
    expected = np.zeros(result.topic_count)
    for language in range(len(result.corpus.languages)):
        together = reference.together(reference.word_ids(result.top_words(TOP_WORDS, language), language))
        first, second = np.triu_indices(together.shape[1], 1)
        meetings += together[:, first, second].sum(axis=1)
        expected += (together[:, first, first] * together[:, second, second]).sum(axis=1) / passages
    return meetings > expected + _CLEAR_DEVIATIONS * np.sqrt(expected)


def coherent_and_distinct(result: Result, reference: Reference) -> np.ndarray:
    """Say for each topic whether it is coherent in the reference, and no part of a larger topic.

    A part has half of its top words in the larger topic, or meets that topic's words in the training passages
    nearly as often as its own.
    """
    top = result.fitted.top_word_ids(TOP_WORDS)
    corpus = result.corpus
    present = corpus.passage_words[:, top.ravel()].sign()
    pairs = pair_npmi((present.T @ present).toarray(), int(np.count_nonzero(corpus.passage_lengths)))
    np.fill_diagonal(pairs, np.nan)
    pairs_by_topics = pairs.reshape(top.shape * 2).swapaxes(1, 2).reshape(len(top), len(top), -1)
    affinity = mean_of_known(pairs_by_topics, axis=2)
    own = np.diagonal(affinity)[:, None]
    alike = (affinity >= own - _NEARLY * np.abs(own)) | (word_overlaps(top.tolist(), top.tolist()) >= SAME_WORDS)
    rank = np.argsort(np.argsort(result.topic_shares, kind="stable"))
    is_part = (alike & (rank > rank[:, None])).any(axis=1)
    return _is_coherent(result, reference) & ~is_part


def score_table(
    results: Mapping[str, Result], reference: Corpus | None = None, progress: Progress = silent
) -> pd.DataFrame:
    """Score each named model against one text, which the column `reference` names.

    That is the `reference` (make it with `corpus.prepare_like`) or else the first model's training text.
    Columns: model, topics, npmi, diversity, seconds, window_npmi, c_v, retrieval, mixture_overlap,
    similar_word_topics, mean_pi, mean_alpha, mean_beta, words_in_reference, reference.
    """
    if not results:
        raise InputError("Choose at least one run to score.")
    first_name, corpus = next((name, result.corpus) for name, result in results.items())
    corpora = [result.corpus for result in results.values()]
    if any(other.languages != corpus.languages for other in corpora):
        raise InputError("These runs are in different languages. Choose runs of one corpus.")
    if reference:
        check_reference(corpus, reference)
        name = "reference corpus"
    elif all(np.array_equal(other.token_word, corpus.token_word) for other in corpora):
        name = "training text"
    else:
        name = f"training text of {first_name}"
    return scores_against(results, reference or corpus, name, progress, unseen=reference is not None)


def scores_against(
    results: Mapping[str, Result], text: Corpus, name: str, progress: Progress = silent, *, unseen: bool
) -> pd.DataFrame:
    """Make the `score_table` against a `text` that needs no check, such as a held-out part of the corpus."""
    scorer = Reference(text)
    rows = []
    for number, (model, result) in enumerate(results.items()):
        progress(number / len(results), f"Scoring {model}")
        scores = measure(result, scorer, unseen)
        rows.append({"model": model, "topics": result.topic_count, **scores, "reference": name})
    return pd.DataFrame(rows)
