"""Metadata attached, corrected or binned after the fit. Nothing is sampled again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mixlda_core.analysis.groups.cut_points import parse_edges
from mixlda_core.corpus.units import SOURCE_WORK, find_column, metadata_columns
from mixlda_core.model.metadata_edits import Bins, Edit, MetadataEdits
from mixlda_core.reading.collect import read_sheet
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import date_columns, with_dates
from mixlda_core.reading.metadata.iso_dates import cut_date, year_of
from mixlda_core.reading.metadata.numbers import Numbers, column_numbers, guess_notice
from mixlda_core.reading.metadata.sheet import DocumentIndex, Sheet, join_sheets
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.table import ID_NAMES, Table, listed, match_name, usual_name
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

MOST_BINS = 200


@dataclass(frozen=True)
class Change:
    """An edit, and what to tell the user about it."""

    edit: Edit
    notices: tuple[str, ...] = ()

    def onto(self, edits: MetadataEdits) -> MetadataEdits:
        """Add the edit to earlier ones."""
        return edits.then(self.edit)


def _keys(documents: Sequence[Document], column: str) -> list[str]:
    return [each.metadata.get(column, "").strip() if column else each.id for each in documents]


def _stand_ins(keys: Sequence[str]) -> list[Document]:
    return [Document(key, ()) for key in dict.fromkeys(keys) if key]


def _best_join(documents: Sequence[Document], sheet: Table, key: str | None) -> tuple[str, str]:
    """Our column ("" for the ids) and the sheet's, such that most rows name something of their own."""
    columns = metadata_columns(documents)
    theirs = [sheet.columns[sheet.column(key)]] if key else sheet.columns
    joins = [(ours, each) for ours in ("", SOURCE_WORK) if ours in ("", *columns) for each in theirs]
    joins += [(ours, each) for each in theirs if (ours := match_name(each, columns) or "")]
    indexes = {ours: DocumentIndex(_stand_ins(_keys(documents, ours))) for ours in {ours for ours, _ in joins}}
    sample = sheet.rows[:: len(sheet.rows) // 2000 + 1]

    def merit(join: tuple[str, str]) -> tuple[int, bool]:
        keys = {cells[sheet.columns.index(join[1])] for _, cells in sample}
        found = [each for each in keys if each and len(each) < 500 and indexes[join[0]].find(each)]
        # Any column of small numbers seems to name documents that are merely numbered.
        return len(found), bool(join[0] or usual_name(ID_NAMES, join[1:]) or not all(map(str.isdigit, found)))

    return max(joins, key=merit)


def sheet_change(documents: Sequence[Document], source: Input, options: ReadOptions | None = None) -> Change:
    """Join a sheet whose rows name documents, works, or a shared column's values.

    Empty cells change nothing, and neither is a date changed: `dates_change` does that.
    """
    options = options or ReadOptions()
    name, sheet = read_sheet(source, options)
    if len(sheet.columns) < 2:
        raise InputError(f"{name} has one column. It needs one that names the documents, and one to add.")
    ours, theirs = _best_join(documents, sheet, options.metadata_key)
    keys = _keys(documents, ours)
    columns = metadata_columns(documents)
    receipt: list[ReceiptLine] = []
    joined = [each for each in join_sheets(_stand_ins(keys), [Sheet(name, sheet)], theirs, receipt) if each.metadata]
    unmatched = [line.name for line in receipt if line.status == "skipped"]
    on_dates: list[ReceiptLine] = []
    rows = {each.id: each for each in with_dates(joined, options, sheet.columns, on_dates)[0]}
    found = [(document, rows[key]) for document, key in zip(documents, keys, strict=True) if key in rows]
    cells = {
        match_name(column, columns) or column: given
        for column in sheet.columns
        if (given := {document.id: row.metadata[column] for document, row in found if row.metadata.get(column)})
    }
    notices = [f"{name} was joined by '{theirs}' to {len(found):,} of {len(documents):,} documents."]
    if unmatched:
        notices.append(f"Rows that match no document, or repeat another: {listed(unmatched)}.")
    dates = {document.id: row.date for document, row in found if row.date and not document.date}
    if dates:
        notices.append(f"Documents that had no date, and take one from it: {len(dates):,}.")
        notices += [line.detail for line in on_dates if "have no date" not in line.detail]
    if differing := sum(bool(row.date and document.date) and row.date != document.date for document, row in found):
        notices.append(
            f"It has other dates for {counted(differing, 'document')}. They keep theirs until dated by its column."
        )
    description = f"{name} was attached to {counted(len(found), 'document')}, with: {listed(list(cells))}."
    return Change(Edit(description, cells, dates), tuple(notices))


def dates_change(documents: Sequence[Document], column: str) -> Change:
    """Date the documents by a column. Those with no date in it keep theirs."""
    column = find_column(documents, column)
    receipt: list[ReceiptLine] = []
    dated, _ = with_dates(list(documents), ReadOptions(date_column=column), (), receipt)
    dates = {new.id: new.date for old, new in zip(documents, dated, strict=True) if new.date and new.date != old.date}
    if not any(each.date for each in dated):
        raise InputError(f"The column '{column}' holds no dates.")
    description = f"The column {column} gave {counted(len(dates), 'document')} another date."
    notices = [description, *(line.detail for line in receipt if "have no date" not in line.detail)]
    if others := sum(not each.date for each in dated):
        notices.append(f"Documents that have no date in it, and stay as they were: {others:,}.")
    return Change(Edit(description, dates=dates), tuple(notices))


def cell_change(
    documents: Sequence[Document], chosen: Sequence[int], column: str, value: str, bins: Sequence[Bins] = ()
) -> Change:
    """Give some documents one value, in an old column or a new one. In the column of dates, it is their date."""
    columns = metadata_columns(documents)
    value = value.strip()
    if not (column := match_name(column.strip(), columns) or column.strip()):
        raise InputError("Give the column a name.")
    if binned := next((each for each in bins if each.name == column), None):
        raise InputError(f"{column} is cut from {binned.column or 'the dates'}. Correct that, and {column} follows.")
    dated = [each for each in documents if each.date][:50]
    agrees = [year_of(parse_date(each.metadata.get(column, ""))) == year_of(each.date) for each in dated]
    is_date = 2 * sum(agrees) > len(agrees) if dated else bool(date_columns([column]))
    date = parse_date(value)
    if is_date and value and (not date or parse_date(value, "day-first") != parse_date(value, "month-first")):
        raise InputError(f"'{value}' is not a clear date. Write it as 1848, 1848-12 or 1848-12-03.")
    ids = [documents[each].id for each in chosen]
    subject = ids[0] if len(ids) == 1 else counted(len(ids), "document")
    description = f"The {column} of {subject} was " + (f"set to “{value}”." if value else "emptied.")
    edit = Edit(description, {column: dict.fromkeys(ids, value)}, dict.fromkeys(ids, date) if is_date else {})
    return Change(edit, (description,))


def _numbers(documents: Sequence[Document], column: str) -> Numbers:
    return column_numbers(
        (each.metadata.get(column, "") if column else cut_date(each.date, 1) for each in documents), years=True
    )


def make_bins(
    documents: Sequence[Document], name: str, column: str, edges: str | Sequence[float] = (), width: float = 0
) -> Bins:
    """Cut a column, or with "" the dates, at `edges` or else every `width`. A bin includes its lower edge.

    The edges may be given as the user typed them.
    """
    column = column and find_column(documents, column)
    read = _numbers(documents, column)
    numbers = np.array(list(read.of_cell.values()))
    if not len(numbers):
        raise InputError(f"The column '{column}' holds no numbers or dates." if column else "No document has a date.")
    cuts = list(parse_edges(edges, read) if isinstance(edges, str) else edges)
    if not cuts:
        if not width > 0 or np.ptp(numbers) / width > MOST_BINS:
            raise InputError(f"Choose a width that makes {MOST_BINS} bins at most.")
        steps = range(math.floor(numbers.min() / width), math.floor(numbers.max() / width) + 2)
        cuts = [round(step * width, 9) for step in steps]
    if not np.isfinite(cuts).all():
        raise InputError("Cut at ordinary numbers, such as 1800 and 1850.")
    whole = not np.any(np.append(numbers, cuts) % 1)
    return Bins(name.strip(), column, tuple(sorted(set(map(float, cuts)))), whole)


def bin_notices(documents: Sequence[Document], bins: Bins) -> tuple[str, ...]:
    """Say which cells were read by a guess, and which could not be read."""
    if not bins.column:
        return ()
    read = _numbers(documents, bins.column)
    notices = [guess_notice(bins.column, read.ambiguous, read.of_cell[read.ambiguous])] if read.ambiguous else []
    cells = {each.metadata.get(bins.column, "") for each in documents}
    if unread := sorted(cell for cell in cells - read.of_cell.keys() if cell.strip()):
        notices.append(f"Cells in {bins.column} that hold no number, and are in no bin: {listed(unread)}.")
    return tuple(notices)


def with_bins(edits: MetadataEdits, documents: Sequence[Document], bins: Bins) -> MetadataEdits:
    """Add bins to the edits. They take the place of bins of the same name, but of no other column."""
    taken = match_name(bins.name, metadata_columns(documents))
    if not bins.name or bins.name == bins.column or (taken and taken not in [each.name for each in edits.bins]):
        raise InputError("Give the new column a name that no other column has.")
    bins = replace(bins, name=taken or bins.name)
    return edits.then(Edit(f"{bins.name} was cut from {bins.column or 'the dates'}.", bins=bins))
