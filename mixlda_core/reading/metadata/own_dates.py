"""Date documents when some tables have a date column of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mixlda_core.reading.metadata.dating import with_dates
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine


def with_own_dates(
    documents: Sequence[Document], table_of: Mapping[str, str], options: ReadOptions, receipt: list[ReceiptLine]
) -> tuple[list[Document], str]:
    """Do as `with_dates`, for the rows of each table by that table's options.

    `table_of` has the file's name for the id of each row.
    """
    own = {name: options.for_file(name).date_column for name in options.file_options}
    by_column: dict[str | None, list[Document]] = {}
    for document in documents:
        by_column.setdefault(own.get(table_of.get(document.id, ""), options.date_column), []).append(document)
    dated: dict[str, Document] = {}
    ambiguous = ""
    for column, group in by_column.items():
        done, doubtful = with_dates(group, replace(options, date_column=column), (), receipt, count_undated=False)
        dated.update((document.id, document) for document in done)
        ambiguous = ambiguous or doubtful
    return [dated[document.id] for document in documents], ambiguous
