"""Make a model's tables. Their names and columns are a contract: add to them, but change none."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from mixlda_core.analysis.passages.citations import quotations_table
from mixlda_core.analysis.passages.typical import typical_sentences
from mixlda_core.analysis.topics.diagnostics import language_npmi, language_weights, topic_measures
from mixlda_core.analysis.topics.family_tree import families_table
from mixlda_core.analysis.topics.streams import stream_words
from mixlda_core.analysis.topics.together import pairs_table
from mixlda_core.analysis.topics.verdicts import checks_table
from mixlda_core.analysis.validation.findings import saved_validations
from mixlda_core.analysis.words.evidence import mixing_weights
from mixlda_core.analysis.words.set_aside import common_words, thinned_words, thinning_lines
from mixlda_core.corpus import Corpus, full_receipt
from mixlda_core.model.result import Result
from mixlda_core.reading.records import ReceiptLine

WORDS_LISTED = 100


def topics_table(result: Result) -> pd.DataFrame:
    """Tabulate each topic's label, share, measures, words and note.

    With several languages `top_words` and `key_words` have ten of each language in turn.
    """
    languages = result.corpus.languages
    topics = range(result.topic_count)
    words = [[" ".join(row) for row in result.own_top_words(10, side)] for side in range(len(languages))]
    measures = topic_measures(result)
    table = pd.DataFrame(
        {
            "topic": [topic + 1 for topic in topics],
            "label": result.labels,
            "share": result.topic_shares,
            "npmi": measures["npmi"],
            "top_words": [" ".join(filter(None, sides)) for sides in zip(*words, strict=True)],
        }
    )
    if len(languages) > 1:
        for side, code in enumerate(languages):
            table[f"top_words_{code}"] = words[side]
            table[f"npmi_{code}"] = language_npmi(result)[side]
    table = table.join(measures.drop(columns="npmi"))
    notes = [result.notes[topic] for topic in topics]
    keys = [[" ".join(row) for row in result.key_words(10, side)] for side in range(len(languages))]
    table = table.assign(
        note=[note.note for note in notes],
        hidden=[note.hidden for note in notes],
        key_words=[" ".join(filter(None, sides)) for sides in zip(*keys, strict=True)],
        seed_words=[" ".join(theme.words) if theme else "" for theme in result.seeded_themes],
        verdict=[check.verdict for check in result.checks.topics] if result.checks else "not checked",
    )
    if len(languages) > 1:
        for side, code in enumerate(languages):
            table[f"key_words_{code}"] = keys[side]
            if result.corpus.is_mixed:
                table[f"share_{code}"] = result.fitted.language_shares[side]
    typical = typical_sentences(result)
    table["typical_sentence"] = [each.text if each else "" for each in typical]
    table["typical_document"] = [result.corpus.documents[each.document].id if each else "" for each in typical]
    if result.families:
        table["families"] = ["; ".join(each.name for each in result.families if k in each.topics) for k in topics]
    return table


def topic_words_table(result: Result) -> pd.DataFrame:
    """Tabulate the most probable words of each topic and language, `WORDS_LISTED` of each, by rank."""
    corpus = result.corpus
    parts = []
    vocabulary = np.array(corpus.vocabulary, object)
    labels = np.array(result.labels, object)
    for side, code in enumerate(corpus.languages):
        top = result.fitted.top_word_ids(WORDS_LISTED, side)
        words = top.ravel()
        topics, ranks = np.indices(top.shape).reshape(2, -1)
        columns = {
            "topic": topics + 1,
            "language": code,
            "rank": ranks + 1,
            "word": vocabulary[words],
            "probability": result.word_probabilities[words, topics],
            "tokens": result.fitted.word_counts[words, topics].astype(float).round(3),
            "pi": mixing_weights(result)[words, topics],
            "label": labels[topics],
        }
        part = pd.DataFrame(columns)
        parts.append(part[part["tokens"] > 0] if corpus.is_mixed else part)
    return pd.concat(parts).sort_values("topic", kind="stable", ignore_index=True)


def languages_table(result: Result) -> pd.DataFrame:
    """Tabulate each language's words, tokens, mean coherence and mean weight on counts."""
    corpus = result.corpus
    return pd.DataFrame(
        {
            "language": corpus.languages,
            "words": np.bincount(corpus.word_language),
            "tokens": np.bincount(corpus.word_language[corpus.token_word], minlength=len(corpus.languages)),
            "npmi": pd.DataFrame(language_npmi(result)).mean(axis=1),
            "mean_pi": language_weights(result),
        }
    )


def metadata_table(corpus: Corpus, taken: Sequence[str] = ()) -> pd.DataFrame:
    """Tabulate each document's metadata. A column whose name is `taken` by one of ours gets the prefix "metadata_"."""
    names = list(dict.fromkeys(name for document in corpus.documents for name in document.metadata))
    columns = {}
    for name in names:
        heading = name
        while heading in taken or (heading != name and heading in names):
            heading = f"metadata_{heading}"
        columns[heading] = [document.metadata.get(name, "") for document in corpus.documents]
    dates = [document.date for document in corpus.documents]
    if any(dates) and dates not in columns.values():
        columns.setdefault("iso_date", dates)
    return pd.DataFrame(columns, index=range(len(corpus.documents)))


def _with_shares(own: dict[str, object], corpus: Corpus, documents: np.ndarray, shares: np.ndarray) -> pd.DataFrame:
    topics = [f"topic_{topic + 1}" for topic in range(shares.shape[1])]
    metadata = metadata_table(corpus, [*own, *topics]).iloc[documents].reset_index(drop=True)
    return pd.concat([pd.DataFrame(own), metadata, pd.DataFrame(shares, columns=topics)], axis=1)


def document_topics_table(corpus: Corpus, shares: np.ndarray) -> pd.DataFrame:
    """Tabulate each document's id, metadata and topic shares."""
    ids = [document.id for document in corpus.documents]
    return _with_shares({"id": ids}, corpus, np.arange(len(ids)), shares)


def passage_topics_table(corpus: Corpus, shares: np.ndarray) -> pd.DataFrame:
    """Tabulate each passage's place in its document, the document's metadata, and its topic shares.

    `start` and `end` count characters in the document's text, in the first language that it has.
    """
    parents = [corpus.documents[document].id for document in corpus.passage_document]
    positions = corpus.passage_positions
    spans = corpus.passage_spans[np.arange(corpus.passage_count), corpus.passage_sides]
    own: dict[str, object] = {
        "id": [f"{parent}:{position}" for parent, position in zip(parents, positions, strict=True)],
        "document_id": parents,
        "position": positions,
        "start": spans[:, 0],
        "end": spans[:, 1],
    }
    return _with_shares(own, corpus, corpus.passage_document, shares)


def trace_table(result: Result) -> pd.DataFrame:
    """Tabulate the coherence, mixing weights and topic sizes of each recorded sweep, from sweep 1."""
    sizes = [f"size_{topic + 1}" for topic in range(result.topic_count)]
    rows = [
        (
            each.sweep,
            each.npmi,
            each.mean_weight,
            each.mean_alpha,
            each.mean_beta,
            *each.sizes.tolist(),
            each.common_tokens,
            *each.token_mix.tolist(),
        )
        for each in result.fitted.trace
        if each.sweep
    ]
    by_tokens = ["common_tokens", "token_pi", "token_alpha", "token_beta"]
    return pd.DataFrame(rows, columns=["sweep", "npmi", "mean_pi", "mean_alpha", "mean_beta", *sizes, *by_tokens])


def traces_table(results: Mapping[str, Result]) -> pd.DataFrame:
    """Stack the traces of several named models, one under another."""
    traces = {name: trace_table(result) for name, result in results.items()}
    return pd.concat(traces, names=["model", None]).reset_index("model")


def receipt_table(corpus: Corpus, more: Sequence[ReceiptLine] = ()) -> pd.DataFrame:
    """Tabulate what was done with the inputs as they were read and cleaned, and then any `more` lines."""
    return receipt_lines_table([*full_receipt(corpus), *more])


def receipt_lines_table(lines: Sequence[ReceiptLine]) -> pd.DataFrame:
    """Tabulate the lines of a receipt."""
    rows = [(line.name, line.status, line.detail) for line in lines]
    return pd.DataFrame(rows, columns=["name", "status", "detail"])


def table_makers(result: Result) -> dict[str, Callable[[], pd.DataFrame]]:
    """Return a function for each table that this model has, by its file's name without .csv."""
    corpus = result.corpus
    makers: dict[str, Callable[[], pd.DataFrame]] = {
        "topics": partial(topics_table, result),
        "topic_words": partial(topic_words_table, result),
        "document_topics": lambda: document_topics_table(result.corpus, result.document_shares),
        "passage_topics": lambda: passage_topics_table(result.corpus, result.passage_shares),
    }
    if result.checks:
        makers["topic_checks"] = partial(checks_table, result, result.checks)
    if result.gibbs:
        makers["trace"] = partial(trace_table, result)
    else:
        makers["stream_words"] = partial(stream_words, result)
    if len(corpus.languages) > 1:
        makers["languages"] = partial(languages_table, result)
    makers["receipt"] = lambda: receipt_table(corpus, thinning_lines(result))
    if result.fitted.has_common_topic:
        makers["common_words"] = partial(common_words, result)
    if result.fitted.thinned.any():
        makers["thinned_words"] = lambda: thinned_words(result).copy()
    makers["topic_pairs"] = partial(pairs_table, result)
    if result.families:
        makers["families"] = partial(families_table, result)
    if result.annotations.quotations:
        makers["quotations"] = partial(quotations_table, result)
    if validations := saved_validations(result):
        makers["validation"] = lambda: pd.concat([each.table() for each in validations], ignore_index=True)
        makers["codes"] = lambda: pd.concat([each.codes_table() for each in validations], ignore_index=True)
    return makers
