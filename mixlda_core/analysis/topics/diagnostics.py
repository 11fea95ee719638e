"""Measure how good each topic is, which words mark it, and how close the topics lie to one another."""

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.cautions import topic_cautions
from mixlda_core.analysis.topics.matching import root_distributions
from mixlda_core.analysis.words.evidence import mixing_weights
from mixlda_core.measures.coherence import Reference, mean_of_known
from mixlda_core.measures.key_words import top_rows
from mixlda_core.model.result import Result


def language_npmi(result: Result, reference: Reference | None = None) -> np.ndarray:
    """Compute the NPMI, (L, K), of each topic's ten top words in each language; by default in the training text."""
    if reference is None:
        return result.fitted.cached("npmi", lambda: language_npmi(result, Reference(result.corpus)))
    languages = range(len(result.corpus.languages))
    return np.array([reference.npmi(result.top_words(10, language), language) for language in languages])


def mean_npmi(result: Result, reference: Reference | None = None) -> float:
    """Average the NPMI over all topics and languages for which it is known."""
    if result.corpus.is_mixed:
        return float(mean_of_known(_over_languages(result, language_npmi(result, reference))))
    return float(mean_of_known(language_npmi(result, reference)))


def _over_languages(result: Result, scores: np.ndarray) -> np.ndarray:
    """Average (L, K) scores for each topic. In a mixed corpus a language weighs by its share of the topic."""
    if not result.corpus.is_mixed:
        return mean_of_known(scores, axis=0)
    weights = result.fitted.language_shares * ~np.isnan(scores)
    with np.errstate(invalid="ignore"):
        return np.nansum(scores * weights, axis=0) / weights.sum(axis=0)


def language_weights(result: Result) -> np.ndarray:
    """Average π, the weight on counts, over each language's words and all topics: (L,)."""
    weights = mixing_weights(result)
    corpus = result.corpus
    return np.array([weights[corpus.words_of(language)].mean() for language in range(len(corpus.languages))])


def _measures(result: Result) -> pd.DataFrame:
    corpus = result.corpus
    probabilities = result.word_probabilities
    top = np.hstack([result.fitted.top_word_ids(10, language) for language in range(len(corpus.languages))])
    topics = np.arange(result.topic_count)
    sizes = result.fitted.word_counts.sum(axis=0, dtype=np.float64)
    by_document = np.zeros((len(corpus.documents), result.topic_count))
    np.add.at(by_document, corpus.passage_document, result.fitted.passage_counts)
    main = by_document.argmax(axis=0)
    main_share = by_document[main, topics] / np.maximum(by_document.sum(axis=0), 1e-9)
    npmi = _over_languages(result, language_npmi(result))
    leaning = ((1 - mixing_weights(result)) * result.fitted.word_counts).sum(axis=0) / np.maximum(sizes, 1e-9)
    return pd.DataFrame(
        {
            "npmi": npmi,
            "exclusivity": (probabilities[top, topics[:, None]] / probabilities.sum(axis=1)[top]).mean(axis=1),
            "embedding_weight": leaning,
            "main_document": [corpus.documents[document].id for document in main],
            "main_document_share": main_share,
            "warning": [caution.flag for caution in topic_cautions(result)],
        }
    )


def topic_measures(result: Result) -> pd.DataFrame:
    """Tabulate each topic's coherence, exclusivity, main document and warning, in rows indexed from 0.

    `exclusivity` is the topic's mean share of its top words' probability over all topics, and
    `embedding_weight` the mean of 1 - π over its tokens.
    """
    return result.cached("measures", lambda: _measures(result))


def _word_table(result: Result, topic: int, words: np.ndarray) -> pd.DataFrame:
    words = words[result.fitted.word_counts[words, topic] > 0]
    return pd.DataFrame(
        {
            "word": [result.corpus.vocabulary[word] for word in words],
            "in_topic": result.fitted.word_counts[words, topic],
            "in_corpus": result.corpus.word_frequencies[words],
        }
    )


def relevant_words(result: Result, topic: int, frequent: float, count: int, language: int = 0) -> pd.DataFrame:
    """Tabulate a topic's most relevant words, with their uses in the topic and in the corpus.

    Relevance is Sievert and Shirley's (2014): `frequent` is 1 to rank by probability, and 0 to rank by lift.
    """
    words = result.corpus.words_of(language)
    uses = result.corpus.word_frequencies[words]
    own = result.fitted.word_counts[words, topic]
    relevance = np.log(result.word_probabilities[words, topic]) - (1 - frequent) * np.log(np.maximum(uses, 1))
    # Words wholly in the topic tie on lift; the commoner one goes first.
    scores = relevance + 1e-3 * np.log1p(own)
    best = top_rows(scores[:, None], count)[0]
    return _word_table(result, topic, words.start + best)


def key_word_table(result: Result, topic: int, count: int, language: int = 0) -> pd.DataFrame:
    """Tabulate a topic's key words, with their uses in the topic and in the corpus."""
    return _word_table(result, topic, result.fitted.key_word_ids(count, language)[topic])


def topic_similarities(result: Result) -> np.ndarray:
    """Compute the overlap, (K, K), of the topics' word distributions, from 0 to 1."""

    def work() -> np.ndarray:
        rows = root_distributions(result.fitted.word_counts)
        return rows @ rows.T

    return result.fitted.cached("similarities", work)


def related_topics(result: Result, topic: int, count: int = 3) -> list[int]:
    """List the visible topics that share most of a topic's words, the likest first."""
    scores = topic_similarities(result)[topic]
    others = [other for other in result.visible_topics if other != topic and scores[other] > 0]
    return sorted(others, key=lambda other: -scores[other])[:count]


def _layout(result: Result) -> np.ndarray:
    """Place the topics by metric scaling (SMACOF), which takes far less time than importing scikit-learn's."""
    from scipy.spatial.distance import cdist

    # Topics that share no word can still share passages.
    by_passage = root_distributions(result.fitted.passage_counts)
    closeness = (topic_similarities(result) + by_passage @ by_passage.T).astype(np.float64) / 2
    distances = -np.log(np.clip((closeness + closeness.T) / 2, 0.01, 1))
    np.fill_diagonal(distances, 0)
    places = np.random.default_rng(0).normal(size=(len(distances), 2))
    for _ in range(300):
        ratios = distances / np.maximum(cdist(places, places), 1e-9)
        places = (ratios.sum(axis=1, keepdims=True) * places - ratios @ places) / len(places)
    return places


def topic_map(result: Result) -> np.ndarray:
    """Return places in the plane, (K, 2), at which topics that share words and passages lie close."""
    return result.fitted.cached("map", lambda: _layout(result))
