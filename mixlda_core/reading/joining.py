"""Add files and sheets to documents that were read earlier, and whose own files are not at hand."""

from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.reading.collect import read_sheet
from mixlda_core.reading.documents import text_problems, with_distinct_ids
from mixlda_core.reading.inputs import input_name, leave_out, marked_for_reprints, read_documents
from mixlda_core.reading.metadata.sheet import Sheet, join_sheets
from mixlda_core.reading.metadata.sheet_dates import with_sheet_dates
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent


def read_onto(
    earlier: Collection, inputs: Sequence[Input], options: ReadOptions, progress: Progress = silent
) -> Collection:
    """Return the earlier documents with those of any `inputs`, joined to the options' sheets, less those left out."""
    collection = earlier
    if inputs:
        sheet_names = set(map(input_name, options.sheets))
        own = {name: chosen for name, chosen in options.file_options.items() if name not in sheet_names}
        of_files = replace(options, metadata=None, leave_out=(), file_options=own)
        collection = _joined(earlier, read_documents(inputs, of_files, progress))
    for source in options.sheets:
        collection = _with_sheet(collection, source, options)
    collection = marked_for_reprints(collection, options)
    return leave_out(collection, options.leave_out) if options.leave_out else collection


def _unsorted(mixed: Collection) -> Collection:
    """Give each document one text again, so that the languages are found anew among all."""
    documents = tuple(
        replace(
            each,
            texts=(each.text,),
            metadata={name: value for name, value in each.metadata.items() if name != mixed.added_column},
        )
        for each in mixed.documents
    )
    return replace(mixed, documents=documents, languages=(), is_mixed=False, added_column="")


def _joined(earlier: Collection, added: Collection) -> Collection:
    if earlier.is_mixed:
        earlier = _unsorted(earlier)
    if earlier.languages != added.languages:
        raise InputError(
            f"{added.name} and {earlier.name} are not paired in the same languages, so they cannot be one corpus."
        )
    receipt = [*earlier.receipt, *added.receipt]
    documents = with_distinct_ids([*earlier.documents, *added.documents], receipt)
    limits.check_count(len(documents), limits.current().documents, "documents")
    receipt += text_problems(documents, earlier.languages)
    return replace(
        earlier,
        name=f"{earlier.name} and {added.name}",
        documents=tuple(documents),
        receipt=tuple(dict.fromkeys(receipt)),
        known_language="",
        ambiguous_date=added.ambiguous_date,
        inputs=(*earlier.inputs, *added.inputs) if earlier.inputs else (),
        reading={**earlier.reading, **added.reading},
    )


def _with_sheet(collection: Collection, source: Input, options: ReadOptions) -> Collection:
    """Join a sheet. It changes the dates that documents have only if its date column is named."""
    sheet = Sheet(*read_sheet(source, options))
    own = options.for_file(sheet.name)
    receipt = list(collection.receipt)
    joined = join_sheets(list(collection.documents), [sheet], own.metadata_key, receipt)
    dating = replace(own, keep_dates=True, file_options={sheet.name: {"date_column": own.date_column}})
    documents, _ = with_sheet_dates(joined, collection.documents, [sheet], dating, receipt)
    before = collection.reading.get("metadata", ())
    sheets = (before, sheet.name) if isinstance(before, str) else (*before, sheet.name)
    reading = {**collection.reading, "metadata": sheets}
    return replace(collection, documents=tuple(documents), receipt=tuple(receipt), reading=reading)
