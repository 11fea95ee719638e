"""A grid of cells as a table: finding its header, and the columns that hold the text, id and date."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.limits import LONGEST_RUN
from mixlda_core.support.wording import counted

#: Usual column names as `column_key` spells them, the likeliest first.
TEXT_NAMES = (
    *("text", "fulltext", "body", "content", "contents", "transcript", "transcription"),
    *("texte", "texto", "testo", "tekst", "volltext", "inhalt"),
)
ID_NAMES = ("id", "docid", "documentid", "identifier", "filename", "file")
DATE_NAMES = (
    *("date", "datum", "fecha", "publicationdate", "pubdate", "published", "datetime", "timestamp"),
    *("datepublished", "publishedat", "createdat", "createdutc", "createtime", "postedat", "created"),
    *("year", "jahr", "année", "año", "anno", "publicationyear", "firstedition"),
)
#: Zotero's abstracts may be few, and posts short, and still be the text.
_OTHER_TEXT_NAMES = ("abstractnote", "tweet", "selftext")
_PATH = re.compile(r"[a-z]+://|[A-Za-z]:[\\/]|[~.]{0,2}[\\/]{1,2}[^\\/]+[\\/]")
_USUAL_NAMES = {*TEXT_NAMES, *ID_NAMES, *DATE_NAMES, "title", "author"}

_HEADER_DOUBT = (
    "The first row was taken for the names of the columns. If it is a document, add a row of names above it."
)

HEADER_SEARCH_ROWS = 40
_LONGEST_NAME = 60

#: The line or row number in the file, and the cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    """Named columns, and rows as wide as they. `how` tells the receipt how the file was read."""

    columns: list[str]
    rows: list[Row]
    how: str
    sheets: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    has_header: bool = True

    def column(self, name: str) -> int:
        """Return the index of a column that the user names."""
        found = match_name(name, self.columns)
        if found is None:
            raise InputError(f"There is no column '{name}'. The columns are: {listed(self.columns, 20)}.")
        return self.columns.index(found)

    def guess_text_column(self) -> str:
        """Return a column with a usual name for text, or else the one with the most words."""
        sample = self.rows[:: len(self.rows) // 500 + 1]
        letters = [
            sum(sum(map(str.isalpha, cells[index][:2000])) for _, cells in sample if not _PATH.match(cells[index]))
            for index in range(len(self.columns))
        ]
        filled = [name for name, count in zip(self.columns, letters, strict=True) if count]
        usual = usual_name(TEXT_NAMES, self.columns) or usual_name(_OTHER_TEXT_NAMES, filled)
        ranked = sorted(self.columns, key=lambda name: -letters[self.columns.index(name)])
        nested = (name for name in ranked if name in filled and column_key(name.rpartition(".")[2]) in TEXT_NAMES)
        abstract = usual_name(["abstract"], filled) if column_key(ranked[0]) == "title" else None
        return usual or next(nested, abstract or ranked[0])

    def guess_id_column(self, others: Sequence[str]) -> str | None:
        """Return the one of `others` with a usual name for ids.

        With no header, a first column of distinct single words.
        """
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


def make_table(grid: Iterable[Row], how: str, wanted: Sequence[str], ragged_is_error: bool = False) -> Table:
    """Find the header below any title, and drop empty rows and columns, and repeats of the header.

    In delimited text, a row that is longer than the header has lost a pair of quotes: `ragged_is_error`.
    """
    rows = [(line, stripped) for line, cells in grid if any(stripped := [cell.strip() for cell in cells])]
    if rows and rows[0][1][0].startswith("```") and rows[-1][1][0] == "```":
        rows = rows[1:-1]  # copied from Markdown with its fence
    if not rows:
        raise InputError("The table is empty.")
    width = max(len(cells) for _, cells in rows)
    check_shape(len(rows), width)
    start = _find_header([cells for _, cells in rows[:HEADER_SEARCH_ROWS]], wanted)
    if len(rows) > start + 2 and _is_group_header(rows[start][1], rows[start + 1][1], wanted):
        start += 1
    header = rows[start][1]
    if start:
        how += f", below {counted(start, 'title row')}"
    has_header = not _is_data(header, [cells for _, cells in rows[start + 1 : start + HEADER_SEARCH_ROWS]], wanted)
    if not has_header:
        how += ", no header row"
        rows = rows[start:]
        names = [""] * width
    else:
        rows = [row for row in rows[start + 1 :] if row[1] != header]
        names = header + [""] * (width - len(header))
    units = 0 if has_header else 1
    if len(rows) > units + 1 and _is_units(rows[units][1]):
        rows = rows[:units] + rows[units + 1 :]
        how += ", without the row of units"
    if len(rows) > 1 and _is_total(rows[-1][1]):
        rows = rows[:-1]
        how += ", without the row of totals"
    for line, cells in rows:
        if ragged_is_error and any(cells[len(header) :]):
            raise InputError(
                f"Line {line} has {len(cells)} cells, but the first row has {len(header)}. "
                "Put quotes around text that holds the separator."
            )
        cells += [""] * (width - len(cells))
    used = [index for index in range(width) if names[index] or any(cells[index] for _, cells in rows)]
    if len(used) < width:
        rows = [(line, [cells[index] for index in used]) for line, cells in rows]
    columns = [" ".join(names[index].split()) or f"column {place}" for place, index in enumerate(used, 1)]
    doubt = (_HEADER_DOUBT,) if has_header and rows and _may_be_data(header, rows[0][1], wanted) else ()
    return Table(distinct(columns), rows, how, notices=doubt, has_header=has_header)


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


def _find_header(rows: list[list[str]], wanted: Sequence[str]) -> int:
    """Return the first row that is about as full as the fullest; a title fills one or two cells."""
    filled = [sum(map(bool, cells)) for cells in rows]
    fullest = max(filled)
    first = next(index for index, count in enumerate(filled) if count > fullest / 2)
    # Known names settle it, but only near the top: further down, "text" or "date" is just a cell's value.
    last = max(filled.index(fullest), first + 3 if fullest == 1 else first)
    scores = [names_in(cells, wanted) * count for cells, count in zip(rows[: last + 1], filled, strict=False)]
    if max(scores) > 1 or (fullest == 1 and max(scores)):
        return scores.index(max(scores))
    return next(index for index, count in enumerate(filled) if count > fullest / 2 and count >= fullest - 1)


def _is_group_header(cells: list[str], below: list[str], wanted: Sequence[str]) -> bool:
    """Return whether a row of unknown words leaves the text below it unnamed, as a title over several columns does."""
    longest = max(range(len(below)), key=lambda place: len(below[place]))
    if any(cells[longest : longest + 1]) or names_in(cells, wanted) or any(map(str.isdigit, "".join(cells))):
        return False
    return len(below[longest].split()) > 3 and not any(cell and cell in below for cell in cells)


def _is_units(cells: list[str]) -> bool:
    """Return whether a row only annotates the header, as "(kg)" does. A row with an id is a document."""
    return not cells[0] and all(re.fullmatch(r"[(\[]\S{1,12}[)\]]|[$£€%-]?", cell) for cell in cells)


def _is_total(cells: list[str]) -> bool:
    labelled = len(cells) > 1 and column_key(cells[0]) in ("total", "totals", "grandtotal", "sum", "summe")
    return labelled and not any(character.isalpha() for cell in cells[1:] for character in cell)


def _may_be_data(header: list[str], below: list[str], wanted: Sequence[str]) -> bool:
    """Return whether a header with no known name has nearly as many words as the row below."""
    own, other = (max(len(cell.split()) for cell in cells) for cells in (header, below))
    return not names_in(header, wanted) and own > 1 and 2 * own >= other


def _is_data(cells: list[str], below: list[list[str]], wanted: Sequence[str]) -> bool:
    """Return whether the first row is no header: it holds a sentence, starts with a number or is like those below."""
    if names_in(cells, wanted):
        return False
    if cells[0].isdigit() or any(len(cell) > _LONGEST_NAME or len(cell.split()) > 5 for cell in cells):
        return True
    others = [[cell.casefold() for cell in row] for row in below if row != cells and len(row) == len(cells)]
    for cell, *column in zip(map(str.casefold, cells), *others, strict=True) if others else ():
        shape = re.sub(r"\d", "0", cell)
        is_numbered = "0" in shape and 2 * sum(re.sub(r"\d", "0", each) == shape for each in column) > len(column)
        is_dated = all(re.match(r"[12]\d{3}\b", each) for each in (cell, *column))
        is_prose = len(cell.split()) >= max(4, max(len(each.split()) for each in column) / 2)
        if is_numbered or is_dated or is_prose or (cell and cell in column):
            return True
    return False
