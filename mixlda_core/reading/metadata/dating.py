"""Giving documents their dates, from one column of their metadata or from those for year, month and day."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mixlda_core.reading.metadata.cells import missing_codes
from mixlda_core.reading.metadata.date_cells import read_dates, serial_dates
from mixlda_core.reading.metadata.date_words import month_named, plain_spelling
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.iso_dates import date_parts, iso_date
from mixlda_core.reading.options import DATE_ORDERS, ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.table import DATE_NAMES, column_key, listed, match_name
from mixlda_core.support.errors import InputError

#: Dates of people, and of what a catalogue did with its record.
_OTHER_DATES = re.compile(
    r"(?i)birth|death|\b(?:born|died|dob)\b|added|modif|updat|access|load|retriev|export|^(?:user|author|account)\."
)
_DATE_WORD = re.compile(r"(?i)(?<![a-z])(date|datum|year|created_?at)(?![a-z])")
#: A longer name is a survey's question, such as "In which year did you move here?".
_MOST_WORDS = 4
#: The names of the columns for year, month and day, as `column_key` spells them. They may share more: "pub_year".
_PARTS = (
    *(("year", "month", "day"), ("year", "mon", "day"), ("yr", "mo", "day"), ("yr", "mo", "dy"), ("yyyy", "mm", "dd")),
    *(("jahr", "monat", "tag"), ("année", "mois", "jour"), ("annee", "mois", "jour"), ("año", "mes", "día")),
    *(("año", "mes", "dia"), ("ano", "mês", "dia"), ("anno", "mese", "giorno"), ("jaar", "maand", "dag")),
    *(("rok", "miesiąc", "dzień"), ("год", "месяц", "день"), ("年", "月", "日")),
    # Web of Science has "MAR 15" in one column and the year in another.
    *(("year", "date", ""), ("py", "pd", "")),
)
_TIME_STAMP = re.compile(r"\d{1,4}[/.-] ?\d\d?[/.-] ?\d{1,4}[ T,.]\D{0,5}\d\d?[:.]\d\d.{0,25}")
_SAMPLE = 20
_SMALL_NUMBER = re.compile(r"(\d{1,2}(?:[.,]\d{0,15})?(?:e\+0[01])?)(?:st|nd|rd|th|[月日])?")


class _Source(NamedTuple):
    """A column of dates; or one of years, with those of the month and perhaps the day."""

    column: str
    month: str = ""
    day: str = ""

    def __str__(self) -> str:
        quoted = [f"“{name}”" for name in self if name]
        return f"the columns {', '.join(quoted[:-1])} and {quoted[-1]}" if self.month else f"the column {quoted[0]}"


def date_columns(names: Sequence[str]) -> list[str]:
    """Return the names that usually hold a date, the likeliest first."""
    usual = [name for name in names if column_key(name) in DATE_NAMES]
    usual.sort(key=lambda name: DATE_NAMES.index(column_key(name)))
    worded = [name for name in names if _DATE_WORD.search(name) and len(name.split()) <= _MOST_WORDS]
    return usual + [name for name in worded if name not in usual and not _OTHER_DATES.search(name.replace("_", " "))]


def with_dates(
    documents: list[Document],
    options: ReadOptions,
    preferred: Sequence[str],
    receipt: list[ReceiptLine],
    count_undated: bool = True,
) -> tuple[list[Document], str]:
    """Return the dated documents, and one of the dates whose order the user must settle, if there are any.

    The `preferred` columns, those of a metadata sheet, are tried before the documents' own.
    """
    sources = _chosen_sources(documents, options, preferred)
    if not sources and options.date_column is None and (stamped := _time_stamp_column(documents)):
        sources = [_Source(stamped)]
        receipt.append(ReceiptLine("Dates", "notice", f"Dates were taken from the time stamps in {sources[0]}."))
    if not sources:
        return [replace(each, date_source="") if each.date_source else each for each in documents], ""
    is_date = cache(lambda cell: bool(parse_date(cell) or serial_dates([cell])))
    labels = {source: str(source) for source in sources}
    unjoined: dict[str, None] = {}
    written = []
    origins = []
    for document in documents:
        filled = [source for source in sources if document.metadata.get(source.column)]
        if len(filled) > 1:
            filled = [next((each for each in filled if is_date(document.metadata[each.column])), filled[0])]
        source = filled[0] if filled else _Source("")
        written.append(_written(document.metadata, source, unjoined) if filled else "")
        origins.append((source.column == "date" and document.date_source) or labels.get(source, ""))
    found = read_dates(list(dict.fromkeys(filter(None, written))), options.date_order)
    dates = [found.of_cell.get(cell, "") for cell in written]
    notices = found.notices
    if unjoined:
        notices.append(f"The month or day is not understood, so only the year is used: {listed(list(unjoined), 20)}.")
    if found.ambiguous:
        doubt = (
            f"Dates such as {found.ambiguous} could be day-first or month-first, so only their years are used. "
            "Choose the date order to use them in full."
        )
        receipt.append(ReceiptLine("Dates", "notice", doubt, "date_order", DATE_ORDERS))
    receipt += [ReceiptLine("Dates", "notice", notice) for notice in notices]
    dated = [
        replace(each, date=date, date_source=origin if date else "")
        for each, date, origin in zip(documents, dates, origins, strict=True)
    ]
    if count_undated:
        receipt += undated_notice(dated, is_sought=True)
    return dated, found.ambiguous


def undated_notice(documents: Sequence[Document], is_sought: bool = False) -> list[ReceiptLine]:
    """Count the undated for the receipt. If all are, that is said only if a date `is_sought` in some column."""
    undated = sum(not document.date for document in documents)
    if not undated or (undated == len(documents) and not is_sought):
        return []
    return [ReceiptLine("Dates", "notice", f"{undated:,} of {len(documents):,} documents have no date.")]


def _time_stamp_column(documents: Sequence[Document]) -> str:
    """Return the first column in which the first documents all have a day and a time, whatever it is called; or ""."""
    sample = [document.metadata for document in documents[:_SAMPLE]]
    for name in sample[0] if sample else ():
        is_stamped = all(_TIME_STAMP.fullmatch(metadata.get(name, "")) for metadata in sample)
        if is_stamped and not _OTHER_DATES.search(name.replace("_", " ")):
            return name
    return ""


def _written(metadata: Mapping[str, str], source: _Source, unjoined: dict[str, None]) -> str:
    """Return a document's date in one string. Parts that make no date are added to `unjoined`."""
    year = metadata[source.column]
    if not source.month:
        return year
    month = metadata.get(source.month, "")
    day = metadata.get(source.day, "") if source.day else ""
    codes = missing_codes([month, day]) | {""}
    if month in codes or len(date_parts(parse_date(year))) != 1:
        return year
    if date := _joined(parse_date(year), month, "" if day in codes else day):
        return date
    unjoined[" ".join(filter(None, (year, month, day)))] = None
    return year


def _joined(year: str, month: str, day: str) -> str:
    month_number = month_named(month) or _whole_number(month)
    day_number = _whole_number(day or "0")
    if month_number is None or day_number is None:
        return parse_date(f"{day} {month} {year}")
    return iso_date(int(year), month_number, day_number)


def _whole_number(cell: str) -> int | None:
    """Read a month's or day's number, however a spreadsheet has formatted it."""
    match = _SMALL_NUMBER.fullmatch(plain_spelling(cell))
    number = float(match[1].replace(",", ".")) if match else None
    return int(number) if number is not None and number.is_integer() else None


def _chosen_sources(documents: list[Document], options: ReadOptions, preferred: Sequence[str]) -> list[_Source]:
    names = list(dict.fromkeys(name for document in documents for name in document.metadata))
    if options.date_column is None:
        from_sheets = [match_name(name, names) or name for name in date_columns(preferred)]
        years = {source.column: source for name in names if (source := _with_parts(name, names))}
        columns = dict.fromkeys([*from_sheets, *date_columns(names), *years])
        return [years.get(column) or _Source(column) for column in columns]
    if not options.date_column:
        return []
    if match_name(options.date_column, names):
        return [_Source(name) for name in names if match_name(options.date_column, [name])]
    parts = [match_name(part, names) or "" for part in options.date_column.split(",")]
    if not all(parts) or len(parts) > 3:
        others = f" The columns are: {listed(names, 20)}." if names else ""
        raise InputError(f"There is no date column '{options.date_column}'.{others}")
    return [_Source(*parts)]


def _with_parts(name: str, names: Sequence[str]) -> _Source | None:
    """Return a column of years together with the columns of its month and day, if it has them."""
    key = column_key(name)
    found = []
    for year, month, day in _PARTS:
        if (year == key or (len(year) > 2 and year in key)) and not _OTHER_DATES.search(name.replace("_", " ")):
            month_column = match_name(key.replace(year, month), names)
            day_column = match_name(key.replace(year, day), names) if day else None
            if month_column:
                found.append(_Source(name, month_column, day_column or ""))
    return max(found, key=lambda source: bool(source.day), default=None)
