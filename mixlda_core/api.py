"""The few calls that a script needs. The pages and the commands go through the same code."""

from typing import Any

import pandas as pd

from mixlda_core.analysis.inference import infer_shares
from mixlda_core.corpus import Collection, Corpus, Input, ReadOptions, prepare_like, read_documents
from mixlda_core.errors import InputError
from mixlda_core.export.tables import document_topics_table, passage_topics_table, receipt_table, table_makers
from mixlda_core.fitting import start_sampler
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import Settings
from mixlda_core.progress import Progress, silent
from mixlda_core.result import Result, document_shares
from mixlda_core.stream import infer_stream


def fit(corpus: Corpus, settings: Settings | None = None, *, progress: Progress = silent) -> Result:
    """Fit a model; by default ADAP with 20 topics. `progress` is called with the share done and a phrase."""
    return start_sampler(corpus, settings or Settings(), progress=progress).run(progress)


def resume(result: Result, sweeps: int, *, progress: Progress = silent) -> Result:
    """Do `sweeps` more, exactly as one unbroken run would have. Topics keep their labels."""
    longer = Sampler.resume(result, sweeps).run(progress)
    return longer.with_notes(result.notes) if result.notes else longer


def inferred_tables(result: Result, collection: Collection, progress: Progress = silent) -> dict[str, pd.DataFrame]:
    """document_topics, passage_topics and the receipt, for documents that the model has not seen."""
    if isinstance(result.settings, Settings):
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
    return inferred_tables(result, read_documents(inputs, ReadOptions(**reading)))["document_topics"]


def result_table(result: Result, name: str = "topics") -> pd.DataFrame:
    """One of the exported tables, by its file's name without .csv."""
    makers = table_makers(result)
    if name not in makers:
        raise InputError(f"This model has no table '{name}'. It has {', '.join(makers)}.")
    return makers[name]()
