"""Read the user's inputs, which are files or a sample, into a collection."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os.path import abspath
from pathlib import Path

from mixlda_core.reading.collect import read_files
from mixlda_core.reading.conditions import keep_where
from mixlda_core.reading.documents import without_documents
from mixlda_core.reading.metadata.sheet_dates import TAKE_DATES
from mixlda_core.reading.options import Input, ReadOptions, Upload
from mixlda_core.reading.records import Collection
from mixlda_core.reading.samples import SAMPLE_LANGUAGE, SAMPLE_PREFIX, read_sample
from mixlda_core.reading.survey import Survey, survey_files
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

DEFAULT_READING = ReadOptions()


def read_documents(
    inputs: Sequence[Input], options: ReadOptions = DEFAULT_READING, progress: Progress = silent
) -> Collection:
    """Read files, folders, zips and uploads, or one "sample:NAME".

    A file that cannot be read becomes a line of the receipt. `InputError` is raised if no document is found.
    """
    collection = keep_where(_read_whole(_as_list(inputs), replace(options, where=()), progress), options.where)
    return marked_for_reprints(collection, options)


def marked_for_reprints(collection: Collection, options: ReadOptions) -> Collection:
    """Record in a collection that its reprints are to be left out, if the options say so."""
    if not options.drop_reprints:
        return collection
    return replace(collection, reading={**collection.reading, "drop_reprints": True}, has_reprints_to_drop=True)


def _read_whole(inputs: Sequence[Input], options: ReadOptions, progress: Progress) -> Collection:
    if not any(map(_is_sample, inputs)):
        chosen = {name: value for name, value in vars(options).items() if value != getattr(DEFAULT_READING, name)}
        if "metadata" in chosen:
            chosen["metadata"] = tuple(map(input_name, options.sheets))
        names = tuple(dict.fromkeys(map(input_name, inputs)))
        collection = read_files(inputs, options, progress)
        if all(line.option != TAKE_DATES for line in collection.receipt):
            chosen.pop("keep_dates", None)  # It made no difference.
        return replace(collection, inputs=names, reading=chosen)
    if len(inputs) > 1:
        raise InputError("A sample is loaded by itself. Leave out the sample or the other inputs.")
    sample = read_sample(str(inputs[0]).removeprefix(SAMPLE_PREFIX), progress)
    return replace(sample, inputs=(str(inputs[0]),), known_language=SAMPLE_LANGUAGE)


def survey_inputs(inputs: Sequence[Input], options: ReadOptions = DEFAULT_READING) -> Survey:
    """Return the tables, columns and language folders among the inputs, for a page to offer."""
    return survey_files([source for source in _as_list(inputs) if not _is_sample(source)], options)


def leave_out(collection: Collection, ids: Iterable[str]) -> Collection:
    """Return the collection without some of its documents, which its receipt names."""
    receipt = list(collection.receipt)
    ids = tuple(dict.fromkeys(ids))
    documents = without_documents(collection.documents, set(ids), receipt)
    reading = {**collection.reading, "leave_out": (*collection.reading.get("leave_out", ()), *ids)}
    return replace(collection, documents=tuple(documents), receipt=tuple(receipt), reading=reading)


def _as_list(inputs: Sequence[Input]) -> Sequence[Input]:
    return [inputs] if isinstance(inputs, str | Path | Upload) else inputs


def input_name(source: Input) -> str:
    """Return an input's name without its path; for an upload from a folder, the folder's name."""
    return source.name.partition("/")[0] if isinstance(source, Upload) else Path(abspath(source)).name  # noqa: PTH100


def _is_sample(source: Input) -> bool:
    return isinstance(source, str) and source.startswith(SAMPLE_PREFIX)
