"""Giving documents their dates, from their metadata."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from mixlda_core.reading.metadata.dates import evident_order, is_ambiguous, parse_date, serial_dates
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.table import DATE_NAMES, column_key, listed, match_name
from mixlda_core.support.errors import InputError

#: Dates of people, and of what a catalogue did with its record.
_OTHER_DATES = re.compile(
    r"(?i)birth|death|(?<![a-z])(?:born|died)(?![a-z])|added|modif|updat|access|load|retriev|^(?:user|author|account)\."
)


def date_columns(names: Sequence[str]) -> list[str]:
    """Return the names that usually hold a date, the likeliest first."""
    usual = [name for name in names if column_key(name) in DATE_NAMES]
    usual.sort(key=lambda name: DATE_NAMES.index(column_key(name)))
    worded = [name for name in names if re.search(r"(?i)(?<![a-z])(date|datum|year|created_?at)(?![a-z])", name)]
    return usual + [name for name in worded if name not in usual and not _OTHER_DATES.search(name)]


def with_dates(
    documents: list[Document], options: ReadOptions, preferred: Sequence[str], receipt: list[ReceiptLine]
) -> tuple[list[Document], str]:
    """Return the dated documents, and one of the dates whose order the user must settle, if there are any.

    The `preferred` columns, those of a metadata sheet, are tried before the documents' own.
    """
    columns = _chosen_columns(documents, options, preferred)
    if not columns:
        return [replace(each, date_source="") if each.date_source else each for each in documents], ""
    has_date = cache(lambda value: bool(parse_date(value) or serial_dates([value])))
    written = []
    sources = []
    names = {column: f"the column “{column}”" for column in columns}
    for document in documents:
        filled = [column for column in columns if document.metadata.get(column)]
        column = next((each for each in filled if has_date(document.metadata[each])), filled[0] if filled else "")
        written.append(document.metadata[column] if column else "")
        sources.append((column == "date" and document.date_source) or names.get(column, ""))
    distinct = list(dict.fromkeys(filter(None, written)))
    ambiguous = list(filter(is_ambiguous, distinct))
    order = options.date_order or (evident_order(distinct) if ambiguous else None)
    dates = {"": "", **{value: parse_date(value, order) for value in distinct}}

    notices = []
    if serials := serial_dates(distinct):
        dates |= serials
        number, date = next(iter(serials.items()))
        notices.append(f"Numbers were read as a spreadsheet's dates: {number} is {date}.")
    if ambiguous and order:
        notices.append(f"Dates such as {ambiguous[0]} were read {order}.")
    elif ambiguous:
        notices.append(
            f"Dates such as {ambiguous[0]} could be day-first or month-first, so only their years are used. "
            "Choose the date order to use them in full."
        )
    if unreadable := [value for value in distinct if not dates[value]]:
        notices.append(f"Not understood as dates: {listed(unreadable)}. Write them as 1848, 1848-12 or 1848-12-03.")
    if undated := sum(not dates[value] for value in written):
        notices.append(f"{undated:,} of {len(documents):,} documents have no date.")
    receipt += [ReceiptLine("Dates", "notice", notice) for notice in notices]
    dated = [
        replace(each, date=dates[value], date_source=source if dates[value] else "")
        for each, value, source in zip(documents, written, sources, strict=True)
    ]
    return dated, ambiguous[0] if ambiguous and not order else ""


def _chosen_columns(documents: list[Document], options: ReadOptions, preferred: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(name for document in documents for name in document.metadata))
    if options.date_column is None:
        from_sheets = [match_name(name, names) or name for name in date_columns(preferred)]
        return list(dict.fromkeys(from_sheets + date_columns(names)))
    if options.date_column and not match_name(options.date_column, names):
        others = f" The columns are: {listed(names, 20)}." if names else ""
        raise InputError(f"There is no date column '{options.date_column}'.{others}")
    return [name for name in names if options.date_column and match_name(options.date_column, [name])]
