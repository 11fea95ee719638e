"""Load a corpus from inputs and keyword options, in one call."""

from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from mixlda_core.corpus.build import build_corpus
from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.records import Corpus
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.support.errors import InputError


def split_options(**options: Any) -> tuple[ReadOptions, CorpusOptions]:
    """Sort keywords into the two records of options."""
    reading, cleaning = ([field.name for field in fields(record)] for record in (ReadOptions, CorpusOptions))
    for name in options.keys() - {*reading, *cleaning}:
        likely = get_close_matches(name, reading + cleaning, n=1)
        advice = f"Did you mean '{likely[0]}'?" if likely else f"They are: {', '.join(reading + cleaning)}."
        raise InputError(f"'{name}' is not one of the corpus options. {advice}")
    return (
        ReadOptions(**{name: value for name, value in options.items() if name in reading}),
        CorpusOptions(**{name: value for name, value in options.items() if name in cleaning}),
    )


def load_corpus(*inputs: Input, **options: Any) -> Corpus:
    """Read the inputs and build their corpus. Keywords are fields of `ReadOptions` and `CorpusOptions`."""
    reading, cleaning = split_options(**options)
    return build_corpus(read_documents(inputs, reading), cleaning)
