"""Date documents by their metadata sheets, and say where a sheet disagrees with the dates that they had."""

from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.reading.metadata.dating import date_columns, with_dates
from mixlda_core.reading.metadata.sheet import Sheet, join_sheets
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

#: The `option` of the notice that a sheet has changed dates, and of the one that it could.
KEEP_DATES, TAKE_DATES = "keep_dates", "date_column"


def with_sheet_dates(
    joined: Sequence[Document],
    dated: Sequence[Document],
    sheets: Sequence[Sheet],
    options: ReadOptions,
    receipt: list[ReceiptLine],
) -> tuple[list[Document], str]:
    """Return the `joined` documents with their dates, and one date whose order the user must settle, if there is any.

    `dated` are the same documents with the dates that they had without the sheets. No sheet takes a date away.
    """
    if not sheets:
        return list(dated), ""
    documents = [_dated_as(each, own) for each, own in zip(joined, dated, strict=True)]
    ambiguous = ""
    for sheet in sheets:
        named = options.file_options.get(sheet.name, {}).get("date_column")
        if named == "" or (named is None and options.date_column is not None):
            continue
        rows, doubtful = _dated_rows(documents, sheet, named, options, receipt)
        ambiguous = ambiguous or doubtful
        column = named or next(iter(date_columns(sheet.table.columns)), "")
        prevails = bool(named or (column and not options.keep_dates))
        disputed = [(each, row) for each, row in zip(documents, rows, strict=True) if _disagree(each, row)]
        if disputed and column:
            receipt.append(_dispute_notice(sheet, column, disputed, prevails))
        documents = [
            _dated_as(each, row) if row.date and (prevails or not each.date) else each
            for each, row in zip(documents, rows, strict=True)
        ]
    return [_with_own_cells(each, own) for each, own in zip(documents, dated, strict=True)], ambiguous


def _dated_as(document: Document, other: Document) -> Document:
    return replace(document, date=other.date, date_source=other.date_source)


def _disagree(document: Document, row: Document) -> bool:
    return bool(document.date and row.date) and document.date != row.date


def _dated_rows(
    documents: Sequence[Document], sheet: Sheet, named: str | None, options: ReadOptions, receipt: list[ReceiptLine]
) -> tuple[list[Document], str]:
    """Return, for each document, one that has only what the sheet says of it, with the date that this gives."""
    blanks = [Document(each.id, (), {"date": ""}) for each in documents]  # So a sheet's "Date" is credited to it.
    try:
        rows = join_sheets(blanks, [sheet], options.metadata_key, [])
    except InputError:  # All its documents are left out.
        return blanks, ""
    if [named] == date_columns(sheet.table.columns)[:1]:
        named = None  # A year is then read with its month and day.
    return with_dates(rows, replace(options, date_column=named), (), receipt, count_undated=False)


def _with_own_cells(document: Document, own: Document) -> Document:
    """Give a document that has kept its date the cells that this was read from, in place of a sheet's."""
    if not own.date or document.date != own.date:
        return document
    cells = {name: own.metadata[name] for name in date_columns(list(own.metadata))[:1] if own.metadata[name]}
    return replace(document, metadata={**document.metadata, **cells})


def _dispute_notice(
    sheet: Sheet, column: str, disputed: Sequence[tuple[Document, Document]], prevails: bool
) -> ReceiptLine:
    document, row = disputed[0]
    count = counted(len(disputed), "document")
    if prevails:
        detail = f"Its column “{column}” changed the date of {count}: {document.id} from {document.date} to {row.date}"
        return ReceiptLine(sheet.name, "notice", detail + (", and so on." if disputed[1:] else "."), KEEP_DATES)
    detail = (
        f"Its column “{column}” has another date for {count}, such as {row.date} for {document.id}, "
        f"which is dated {document.date}. No date was changed."
    )
    return ReceiptLine(sheet.name, "notice", detail, TAKE_DATES, (column,))
