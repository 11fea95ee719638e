"""Date documents when some tables have a date column of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mixlda_core.reading.metadata.dating import with_dates
from mixlda_core.reading.metadata.sheet import Sheet
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine


def with_own_dates(
    documents: Sequence[Document],
    table_of: Mapping[str, str],
    sheets: Sequence[Sheet],
    options: ReadOptions,
    receipt: list[ReceiptLine],
) -> tuple[list[Document], str]:
    """Do as `with_dates`, for the rows of each table by that table's options.

    `table_of` has the file's name for the id of each row. A date column that is named for a sheet holds for all others.
    """
    for sheet in sheets:
        options = replace(options, date_column=options.for_file(sheet.name).date_column)
    own = {name: options.for_file(name).date_column for name in options.file_options}
    by_column: dict[str | None, list[Document]] = {}
    for document in documents:
        by_column.setdefault(own.get(table_of.get(document.id, ""), options.date_column), []).append(document)
    sheet_columns = [column for sheet in sheets for column in sheet.table.columns]
    dated: dict[str, Document] = {}
    ambiguous = ""
    for column, group in by_column.items():
        done, doubtful = with_dates(group, replace(options, date_column=column), sheet_columns, receipt)
        dated.update((document.id, document) for document in done)
        ambiguous = ambiguous or doubtful
    return [dated[document.id] for document in documents], ambiguous
