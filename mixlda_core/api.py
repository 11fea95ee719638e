"""The few calls that a script needs. The pages and the commands go through the same code."""

from typing import Any

import pandas as pd

from mixlda_core.analysis.inference import infer_shares
from mixlda_core.corpus import Collection, Corpus, CorpusOptions, Input, prepare_like, read_documents
from mixlda_core.corpus.loading import split_options
from mixlda_core.corpus.words.languages import language_code
from mixlda_core.errors import InputError
from mixlda_core.export.tables import document_topics_table, passage_topics_table, receipt_table, table_makers
from mixlda_core.fitting import resume_fit, start_fit
from mixlda_core.fitting.streams import infer_stream
from mixlda_core.gibbs.settings import Settings
from mixlda_core.progress import Progress, silent
from mixlda_core.result import Result, document_shares


def fit(corpus: Corpus, settings: Settings | None = None, *, progress: Progress = silent) -> Result:
    """Fit a model; by default ADAP with 20 topics. `progress` is called with the share done and a phrase."""
    return start_fit(corpus, settings or Settings(), progress=progress).run(progress)


def resume(result: Result, sweeps: int, *, progress: Progress = silent) -> Result:
    """Do `sweeps` more, exactly as one unbroken run would have. Topics keep their labels."""
    longer = resume_fit(result, sweeps).run(progress).with_argument(result.argument)
    return longer.with_notes(result.notes, result.loose_notes) if result.notes else longer


def inferred_tables(result: Result, collection: Collection, progress: Progress = silent) -> dict[str, pd.DataFrame]:
    """document_topics, passage_topics and the receipt, for documents that the model has not seen."""
    if result.gibbs:
        corpus = prepare_like(collection, result.corpus, progress)
        shares = infer_shares(result, corpus)
    else:
        corpus, shares = infer_stream(result, collection, progress)
    if pd.isna(shares).all():
        raise InputError("The new documents have no word that the model knows. Check their language and text column.")
    return {
        "document_topics": document_topics_table(corpus, document_shares(corpus, shares)),
        "passage_topics": passage_topics_table(corpus, shares),
        "receipt": receipt_table(corpus),
    }


def infer(result: Result, *inputs: Input, **reading: Any) -> pd.DataFrame:
    """The topic shares of new documents, laid out as document_topics.csv. Keywords say how files are read."""
    options, cleaning = split_options(**reading)
    check_cleaning(result, cleaning)
    return inferred_tables(result, read_documents(inputs, options))["document_topics"]


def check_cleaning(result: Result, options: CorpusOptions) -> None:
    """New documents are cleaned as the model's were. Options may repeat that, but not change it."""
    own, defaults = vars(result.corpus.options), vars(CorpusOptions())
    for name, value in vars(options).items():
        is_its_language = name == "language" and value and language_code(value) in result.corpus.languages
        if not is_its_language and value not in (defaults[name], own[name]):
            option = name.replace("_", " ")
            raise InputError(f"New documents are cleaned as the project's own were, so leave out '{option}'.")


def result_table(result: Result, name: str = "topics") -> pd.DataFrame:
    """One of the exported tables, by its file's name without .csv."""
    makers = table_makers(result)
    if name not in makers:
        raise InputError(f"This model has no table '{name}'. It has {', '.join(makers)}.")
    return makers[name]()
