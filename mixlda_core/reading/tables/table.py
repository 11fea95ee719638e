"""The record of a table, and the names that its columns usually have."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from mixlda_core.reading.work import Advice
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import LONGEST_RUN

#: Usual column names as `column_key` spells them, the likeliest first.
TEXT_NAMES = (
    *("text", "fulltext", "body", "content", "contents", "transcript", "transcription"),
    *("texte", "texto", "testo", "tekst", "volltext", "inhalt"),
)
ID_NAMES = (
    *("id", "docid", "documentid", "identifier", "filename", "file"),
    *("responseid", "eid", "utuniquewosid", "publicationid", "pmid"),
)
DATE_NAMES = (
    *("date", "datum", "fecha", "publicationdate", "pubdate", "published", "datetime", "timestamp"),
    *("datepublished", "publishedat", "createdat", "createdutc", "createtime", "postedat", "created"),
    *("year", "jahr", "année", "año", "anno", "publicationyear", "pubyear", "py", "firstedition"),
    # When a survey was answered.
    *("startdate", "recordeddate", "starttime", "completiontime", "submitdate", "datesubmitted", "submittedat"),
    *("zeitstempel", "horodateur", "marcatemporal", "carimbodedatahora", "startzeit", "heurededébut", "horadeinicio"),
)
_USUAL_NAMES = {*TEXT_NAMES, *ID_NAMES, *DATE_NAMES, "title", "author", "abstract"}

HEADER_SEARCH_ROWS = 40
_LONGEST_NAME = 60

#: The line or row number in the file, and the cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    """Named columns, and rows as wide as they. `how` tells the receipt how the file was read.

    `questions` has the wording of a survey's columns that are named by a code, such as Q2. Either names the column.
    """

    columns: list[str]
    rows: list[Row]
    how: str
    sheets: tuple[str, ...] = ()
    notices: tuple[str | Advice, ...] = ()
    has_header: bool = True
    questions: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_web_of_science(self) -> bool:
        """Whether its columns have that database's tags for names, among which ID holds keywords."""
        return {"AU", "TI", "PY"} <= set(self.columns)

    def find(self, name: str) -> str | None:
        """Return the column that the user means by its name or its question."""
        asking = (column for column, question in self.questions.items() if match_name(name, [question]))
        return match_name(name, self.columns) or next(asking, None)

    def column(self, name: str) -> int:
        """Return the index of a column that the user names."""
        found = self.find(name)
        if found is None:
            raise InputError(f"There is no column '{name}'. The columns are: {listed(self.columns, 20)}.")
        return self.columns.index(found)

    def guess_id_column(self, others: Sequence[str]) -> str | None:
        """Return the one of `others` with a usual name for ids.

        With no header, a first column of distinct single words.
        """
        if self.is_web_of_science:
            return usual_name(["ut"], others)
        if self.has_header or self.columns[0] not in others:
            return usual_name(ID_NAMES, others)
        ids = {cells[0] for _, cells in self.rows if len(cells[0].split()) == 1}
        return self.columns[0] if len(ids) == len(self.rows) else None


def column_key(name: str) -> str:
    """Return a name without its case, spacing or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name[:LONGEST_RUN]).casefold())


def match_name(name: str, names: Iterable[str]) -> str | None:
    """Return the one of `names` that the user means by `name`."""
    names = list(names)
    if name in names:
        return name
    return next((other for other in names if column_key(other) == column_key(name)), None)


def usual_name(usual: Sequence[str], names: Iterable[str]) -> str | None:
    """Return the one of `names` that comes first among the `usual` ones."""
    keyed = {column_key(name): name for name in reversed(list(names))}
    return next((keyed[key] for key in usual if key in keyed), None)


def listed(names: Sequence[str], most: int = 5) -> str:
    """Join the first `most` names on one line, and say how many more there are."""
    shown = ", ".join(" ".join(name[:_LONGEST_NAME].split()) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def names_in(cells: Sequence[str], wanted: Iterable[str]) -> int:
    """Score a row as a header: 1 for each usual column name in it, and 2 for each that the user has asked for."""
    keys = {column_key(cell) for cell in cells if len(cell) <= _LONGEST_NAME}
    return len(keys & _USUAL_NAMES) + 2 * len(keys & set(map(column_key, wanted)) - {""})


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table too large to hold."""
    limits.check_count(columns, limits.MAX_COLUMNS, "columns", "Delete the columns that are not needed.")
    limits.check_count(rows * columns, limits.current().cells, "cells", "Delete unused rows and columns.")


def distinct(names: Sequence[str]) -> list[str]:
    """Return the names, with " (2)", " (3)" and so on after repeats."""
    taken = set(names)
    uses: dict[str, int] = {}
    result = []
    for name in names:
        unique = name
        uses[name] = uses.get(name, 0) + 1
        if uses[name] > 1:
            while (unique := f"{name} ({uses[name]})") in taken:
                uses[name] += 1
            taken.add(unique)
        result.append(unique)
    return result
