"""The public calls that a script needs. The pages and the commands go through the same code."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.groups.group_query import Query, ask_differences, ask_groups, ask_slopes
from mixlda_core.analysis.groups.subsets import Where, parse_subset
from mixlda_core.analysis.passages.known_words import (
    LITTLE_KNOWN,
    known_words_sentence,
    known_words_table,
    new_documents_receipt,
)
from mixlda_core.analysis.topics.changes import waiting_notices
from mixlda_core.analysis.topics.family_tree import suggested_families
from mixlda_core.analysis.topics.naming_families import Families, family_notices, with_families
from mixlda_core.analysis.topics.verdicts import checks_table
from mixlda_core.analysis.validation.coding_sheets import blank_sheet, read_coded_sheet
from mixlda_core.analysis.validation.findings import Validation
from mixlda_core.analysis.validation.requests import ask_sample
from mixlda_core.analysis.words.agreement import evidence_table
from mixlda_core.analysis.words.companions import companions_table
from mixlda_core.analysis.words.concordance import make_concordance
from mixlda_core.analysis.words.keyness import word_keyness
from mixlda_core.comparison.other_choices import retest
from mixlda_core.comparison.topic_checks import run_checks
from mixlda_core.corpus import Corpus, CorpusOptions, prepare_like
from mixlda_core.corpus.loading import split_options
from mixlda_core.export import captions, claims
from mixlda_core.export.tables import document_topics_table, passage_topics_table, receipt_lines_table, table_makers
from mixlda_core.fitting import prepare_fit, resume_fit, start_fit
from mixlda_core.fitting.new_documents import infer_new_passages
from mixlda_core.fitting.requests import ONE_CHANGE, topics_and_words, with_labels
from mixlda_core.fitting.revisions import revise_fit
from mixlda_core.fitting.streams import infer_stream
from mixlda_core.gibbs.settings import Settings
from mixlda_core.model.fitted import document_shares
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.languages import language_codes
from mixlda_core.reading.options import Input
from mixlda_core.reading.records import Collection
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: A sentence may have no word in common with a model, but more words than this are in another language or column.
_MOST_UNKNOWN_WORDS = 50


def fit(corpus: Corpus, settings: Settings | None = None, *, progress: Progress = silent) -> Result:
    """Fit a model; by default ADAP with 20 topics. `progress` is called with the share done and a phrase."""
    prepared = prepare_fit(corpus, settings or Settings(), progress=progress)
    return start_fit(prepared, progress).run(progress)


def resume(result: Result, sweeps: int, *, progress: Progress = silent) -> Result:
    """Do `sweeps` more, exactly as one unbroken run would have. Topics keep their labels."""
    return resume_fit(result, sweeps).run(progress)


def revise(
    result: Result,
    *,
    merge: Sequence[int] | None = None,
    split: int | None = None,
    remove: tuple[int, str | Sequence[str]] | None = None,
    pin: tuple[int, str | Sequence[str]] | None = None,
    call_back: str | Sequence[str] | None = None,
    stop: str | Sequence[str] | None = None,
    sweeps: int | None = None,
    labels: Mapping[int, str] | None = None,
    notes: Mapping[int, str] | None = None,
    hide: Sequence[int] = (),
    families: Families | None = None,
    progress: Progress = silent,
) -> Result:
    """Make one change to a model's topics, and then name them. Topics are numbered from 1, as in the tables.

    `families` maps names to topics; a name with none removes that family. A label that the change leaves without a
    topic, or a family that it alters, is logged as a warning.
    """
    asked = {
        Action.MERGE: merge,
        Action.SPLIT: split,
        Action.REMOVE: remove,
        Action.PIN: pin,
        Action.CALL_BACK: call_back,
        Action.STOP: stop,
    }
    changes = [(action, value) for action, value in asked.items() if value is not None]
    if len(changes) > 1:
        raise InputError(ONE_CHANGE)
    if not (changes or labels or notes or hide or families):
        raise InputError(
            "Say what to change: merge two topics, split one, remove, pin, call back or stop words, or label."
        )
    said_before = [*waiting_notices(result), *family_notices(result)]
    for action, value in changes:
        result = revise_fit(result, action, *topics_and_words(result, action, value), sweeps).run(progress)
    result = with_labels(result, labels or {}, notes or {}, hide)
    result = with_families(result, families or {})
    for notice in (*waiting_notices(result), *family_notices(result)):
        if notice not in said_before:
            logging.getLogger("mixlda").warning(notice)
    return result


def inferred_tables(
    result: Result, collection: Collection, progress: Progress = silent
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Make the tables for documents that the model has not seen, and the sentences that go with them."""
    notices: tuple[str, ...] = ()
    if result.gibbs:
        corpus = prepare_like(collection, result.corpus, progress)
        shares, notices = infer_new_passages(result, corpus, progress)
    else:
        corpus, shares = infer_stream(result, collection, progress)
    known = known_words_table(corpus, result.corpus)
    is_foreign = not known["known_words"].any() and known["words"].sum() > _MOST_UNKNOWN_WORDS
    if is_foreign or pd.isna(shares).all():
        raise InputError("The new documents have no word that the model knows. Check their language and text column.")
    by_document = document_shares(corpus, shares)
    receipt = new_documents_receipt(corpus, known, pd.notna(by_document[:, 0]))
    tables = {
        "document_topics": document_topics_table(corpus, by_document),
        "passage_topics": passage_topics_table(corpus, shares),
        "known_words": known,
        "receipt": receipt_lines_table(receipt),
    }
    return tables, [known_words_sentence(known), *notices]


def infer(result: Result, *inputs: Input, **reading: Any) -> pd.DataFrame:
    """Infer the topic shares of new documents, laid out as document_topics.csv. Keywords say how files are read.

    `attrs["known_share"]` gives, by id, the share of each document's words that the model knows. If some are little
    known, or the model's sentence encoder is missing, that is logged as a warning.
    """
    options, cleaning = split_options(**reading)
    check_cleaning(result, cleaning)
    tables, (summary, *notices) = inferred_tables(result, read_documents(inputs, options))
    known = tables["known_words"].set_index("id")["known_share"]
    for notice in (summary, *notices) if (known < LITTLE_KNOWN).any() else notices:
        logging.getLogger("mixlda").warning(notice)
    tables["document_topics"].attrs["known_share"] = known.to_dict()
    return tables["document_topics"]


def check_cleaning(result: Result, options: CorpusOptions) -> None:
    """Refuse options that would clean new documents otherwise than the model's own. They may repeat those."""
    allowed = [vars(each) for each in (CorpusOptions(), result.corpus.options, result.fitted.corpus_options)]
    for name, value in vars(options).items():
        is_its_language = name == "language" and value and {*language_codes(value)} <= {*result.corpus.languages}
        if not is_its_language and all(value != each[name] for each in allowed):
            option = name.replace("_", " ")
            raise InputError(f"New documents are cleaned as the project's own were, so leave out '{option}'.")


def check_topics(result: Result, *, progress: Progress = silent) -> pd.DataFrame:
    """Say whether each topic holds from one half of the texts to the other, laid out as topic_checks.csv."""
    return checks_table(result, run_checks(result, progress))


def suggest_families(result: Result) -> list[list[int]]:
    """List the groups of topics, numbered from 1, that share both words and passages, the closest first."""
    return [[topic + 1 for topic in family] for family in suggested_families(result)]


def compare_groups(
    result: Result,
    by: str,
    *,
    unit: str | None = None,
    metadata: Input | None = None,
    date_column: str | None = None,
    where: Where = (),
    cut: str | Sequence[float] = (),
    adjust: str | Sequence[str] = (),
    families: Families | None = None,
    words: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Say what sets each group of a column apart from the rest, laid out as group_differences.csv.

    A group with too few units has no interval, p or q. That, whatever was left out, and any other column that may
    account for a finding are logged as warnings. With `words`, those searches take the place of the topics.
    """
    query = Query(unit, metadata, where, adjust, date_column, families, words)
    differences, notices = ask_differences(result, by, query, cut)
    table = differences.scope.measure.published(differences.table())
    contrasts = (Contrast(differences, row) for row in range(len(differences.groups)))
    explained = [claims.verdict(contrast) for contrast in contrasts if contrast.explanations]
    _warn(*notices, captions.difference_omissions(differences), *claims.cautions(differences), *explained)
    return table


def topic_trends(
    result: Result,
    *,
    by: str | None = None,
    unit: str | None = None,
    metadata: Input | None = None,
    date_column: str | None = None,
    where: Where = (),
    adjust: str | Sequence[str] = (),
    families: Families | None = None,
    words: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Say how each topic rises or falls, in all documents or in each group of `by`, laid out as topic_trends.csv.

    Warnings and `words` are as in `compare_groups`.
    """
    slopes, notices = ask_slopes(result, by, Query(unit, metadata, where, adjust, date_column, families, words))
    _warn(*notices, captions.slope_omissions(slopes), claims.doubt_about_units(slopes.scope))
    if slopes.tests < slopes.q.size or any(slopes.explanations):
        _warn(claims.rise_and_fall(slopes))
    return slopes.scope.measure.published(slopes.table())


def words_behind_groups(result: Result, by: str, *, cut: str | Sequence[float] = (), **question: Any) -> pd.DataFrame:
    """Say whether the key words and seed words agree with each clear finding of `compare_groups`.

    The keywords are those of `compare_groups`, and the table is laid out as group_differences_word_evidence.csv.
    """
    return evidence_table(ask_differences(result, by, Query(**question), cut)[0])


def words_behind_trends(result: Result, *, by: str | None = None, **question: Any) -> pd.DataFrame:
    """Do for `topic_trends` what `words_behind_groups` does for `compare_groups`."""
    return evidence_table(ask_slopes(result, by, Query(**question))[0])


def retest_groups(
    result: Result, by: str, *, cut: str | Sequence[float] = (), progress: Progress = silent, **question: Any
) -> pd.DataFrame:
    """Refit with fewer and more topics, other seeds and thinning off, and give `compare_groups`' estimates in each.

    The other keywords are those of `compare_groups`.
    """
    return retest(ask_differences(result, by, Query(**question), cut)[0], progress).table()


def retest_trends(
    result: Result, *, by: str | None = None, progress: Progress = silent, **question: Any
) -> pd.DataFrame:
    """Do for `topic_trends` what `retest_groups` does for `compare_groups`."""
    return retest(ask_slopes(result, by, Query(**question))[0], progress).table()


def concordance(result: Result, query: str, *, where: Where = (), sort: str = "text") -> pd.DataFrame:
    """List every use of a word or phrase in the full text, laid out as concordance.csv."""
    return make_concordance(result, query, parse_subset(result, where), sort).table()


def companions(result: Result, query: str, *, where: Where = ()) -> pd.DataFrame:
    """List the words that clearly keep a word or phrase company in the full text, laid out as companions.csv."""
    return companions_table(make_concordance(result, query, parse_subset(result, where)))


def word_differences(
    result: Result,
    by: str,
    *,
    topic: int | None = None,
    unit: str | None = None,
    metadata: Input | None = None,
    date_column: str | None = None,
    where: Where = (),
    cut: str | Sequence[float] = (),
    adjust: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Say which words set each group of a column apart from the rest, laid out as word_differences.csv.

    With a `topic`, counted from 1, say how the groups word that. Warnings are logged as by `compare_groups`.
    """
    scope, groups, notices = ask_groups(result, by, Query(unit, metadata, where, adjust, date_column), cut)
    keyness = word_keyness(scope, groups, None if topic is None else result.topic_index(topic))
    _warn(*notices, captions.difference_omissions(keyness.differences), *claims.cautions(keyness.differences))
    return keyness.differences.scope.measure.published(keyness.table())


def coding_sheet(
    result: Result, topic: int | str | Sequence[int], *, size: int | None = None, theme: str = ""
) -> pd.DataFrame:
    """Deal passages to be read blind, laid out as coding_sheet.csv. `topic` is a number, several, or a family."""
    return blank_sheet(ask_sample(result, topic, size, theme))


def validate_topic(
    result: Result,
    topic: int | str | Sequence[int],
    codes: Input | pd.DataFrame | Sequence[Input | pd.DataFrame] = (),
    *,
    size: int | None = None,
    theme: str = "",
) -> pd.DataFrame:
    """Set coded sheets, and any codes that the project has, against a topic; laid out as validation.csv."""
    sources = codes if isinstance(codes, list | tuple) else [codes]
    sheets = [read_coded_sheet(source, f"Table {number}") for number, source in enumerate(sources, 1)]
    validation = Validation.of(result, ask_sample(result, topic, size, theme, sheets))
    if not validation.coded:
        raise InputError("There are no codes for this topic. Fill in its coding sheet, and give that as `codes`.")
    _warn(*(sheet.notice for sheet in sheets))
    return validation.table()


def _warn(*notices: str) -> None:
    for notice in filter(None, notices):
        logging.getLogger("mixlda").warning(notice)


def result_table(result: Result, name: str = "topics") -> pd.DataFrame:
    """Make one of the exported tables, by its file's name without .csv."""
    makers = table_makers(result)
    if name not in makers:
        raise InputError(f"This model has no table '{name}'. It has {', '.join(makers)}.")
    return makers[name]()
