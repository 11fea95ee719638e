"""Keep only the documents whose metadata or dates meet some conditions, so that a model is fitted on a subset."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.metadata.dating import date_columns
from mixlda_core.reading.metadata.iso_dates import is_between, shown_date
from mixlda_core.reading.records import Collection, Document, ReceiptLine
from mixlda_core.reading.tables.table import listed, match_name
from mixlda_core.support.errors import InputError

_WRITTEN = re.compile(r"(?s)(.+?)(!=|=)(.*)")
_RANGE = ".."


@dataclass(frozen=True)
class Condition:
    """A column has a value or, if it `excludes`, has not. The value of a date may be a period, or a range of them."""

    column: str
    value: str
    excludes: bool = False

    def __str__(self) -> str:
        """The condition as `parse_condition` reads it."""
        return f"{self.column}{'!=' if self.excludes else '='}{self.value}"

    @property
    def in_words(self) -> str:
        """The condition for a reader, such as "genre is not Farce"."""
        verb = "is not" if self.excludes else "is"
        since, is_range, until = self.value.partition(_RANGE)
        if not (is_range and date_columns([self.column])):
            return f"{self.column} {verb} {self.value or 'empty'}"
        since, until = (shown_date(parse_date(bound)) or bound for bound in (since, until))
        if since and until:
            return f"{self.column} {verb} {since} to {until}"
        return f"{self.column} {verb} {since} or later" if since else f"{self.column} {verb} {until} or earlier"


def parse_condition(written: str) -> Condition:
    """Read "genre=Comedy", "genre!=Farce" or "date=1800..1850". With no value it is about empty cells."""
    match = _WRITTEN.fullmatch(written.strip())
    if not match:
        raise InputError(f"Write a condition as COLUMN=VALUE or COLUMN!=VALUE, such as genre=Comedy, not '{written}'.")
    return Condition(match[1].strip(), match[3].strip(), excludes=match[2] == "!=")


def date_range(since: str, until: str, excludes: bool = False) -> Condition:
    """Make the condition that documents are dated from one date to another, either of which may be empty."""
    return Condition("date", f"{_checked_date(since)}{_RANGE}{_checked_date(until)}", excludes)


def _checked_date(written: str) -> str:
    date = parse_date(written.strip())
    if written.strip() and not date:
        raise InputError(f"'{written}' is not a date. Write it as 1848, 1848-12, 1848-12-03, AD 55 or 350 BC.")
    return date


def _matcher(condition: Condition, documents: Sequence[Document], columns: Sequence[str]) -> Callable[[Document], bool]:
    """Return the test of whether a document has the condition's value."""
    column = match_name(condition.column, columns)
    since, is_range, until = condition.value.partition(_RANGE)
    if date_columns([condition.column]) and (is_range or parse_date(since)):
        first = _checked_date(since)
        last = _checked_date(until) if is_range else first
        if column and condition.column.casefold() != "date":
            return lambda each: is_between(parse_date(each.metadata.get(column, "")), first, last)
        if not any(each.date for each in documents):
            raise InputError(f"No document has a date, so none can be chosen by '{condition}'.")
        return lambda each: is_between(each.date, first, last)
    if not column:
        others = f" The columns are: {listed(columns, 20)}." if columns else ""
        raise InputError(f"There is no column '{condition.column}' to choose documents by.{others}")
    wanted = condition.value.casefold()
    values = dict.fromkeys(each.metadata.get(column, "").strip() for each in documents)
    if wanted and wanted not in map(str.casefold, values):
        known = listed(list(filter(None, values)), 20)
        raise InputError(f"No document's {column} is '{condition.value}'. The values are: {known}.")
    return lambda each: each.metadata.get(column, "").strip().casefold() == wanted


def subset_in_words(collection: Collection) -> str:
    """Say which conditions chose a collection's documents; empty if none did."""
    return "; ".join(parse_condition(written).in_words for written in collection.reading.get("where", ()))


def keep_where(collection: Collection, where: Sequence[str]) -> Collection:
    """Return the collection with only the documents that meet the conditions, and say so in its receipt.

    The values that are asked of one column are alternatives. A document must meet the conditions of every column.
    """
    if not where:
        return collection
    conditions = [parse_condition(written) for written in where]
    documents = collection.documents
    columns = list(dict.fromkeys(name for each in documents for name in each.metadata))
    unwanted = []
    alternatives: dict[str, list[Callable[[Document], bool]]] = {}
    for condition in conditions:
        matches = _matcher(condition, documents, columns)
        if condition.excludes:
            unwanted.append(matches)
        else:
            alternatives.setdefault(match_name(condition.column, columns) or "", []).append(matches)

    def is_kept(document: Document) -> bool:
        is_wanted = all(any(matches(document) for matches in each) for each in alternatives.values())
        return is_wanted and not any(matches(document) for matches in unwanted)

    kept = tuple(filter(is_kept, documents))
    described = "; ".join(condition.in_words for condition in conditions)
    if not kept:
        raise InputError(f"No document is in this subset: {described}.")
    line = ReceiptLine(
        "Subset", "notice", f"{len(kept):,} of {len(documents):,} documents are kept: {described}.", "where"
    )
    reading = {**collection.reading, "where": (*collection.reading.get("where", ()), *where)}
    return replace(collection, documents=kept, receipt=(*collection.receipt, line), reading=reading)
