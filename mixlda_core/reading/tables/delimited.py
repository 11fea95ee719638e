"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.bare_tables import Likeness, spaced_likeness
from mixlda_core.reading.tables.grids import make_table
from mixlda_core.reading.tables.table import HEADER_SEARCH_ROWS, TEXT_NAMES, Row, Table, names_in
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
#: A decoded text holds none, so the cell of a single column keeps its tabs and commas.
_NO_SEPARATOR = "\x00"
_SAMPLE_CHARACTERS = 1_000_000
#: Id, label, and a text that runs to the end of the line.
_MALLET_FIELDS = 3
_ID_WORDS = 6
_TITLE_ROWS = 5
_LONGEST_TITLE = 200
#: It quotes no cell, and may begin one with a quotation mark.
_WEB_OF_SCIENCE = "PT\tAU\t"
_EXCEL_HINT = re.compile(r'"?sep=([\t,;|])"?[\t,;|]*(?=\n)', re.IGNORECASE)

csv.field_size_limit(limits.DEFAULT.file_bytes)


def read_delimited(text: str, options: ReadOptions) -> Table:
    """Read a CSV or TSV as a table, working out its separator.

    Every cell is read as text, so that 007 and NA stay as they are.
    """
    wanted = options.named_columns
    if text.startswith(_WEB_OF_SCIENCE):
        rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1)]
        return make_table(rows, "separated by tabs", wanted)
    if hint := _EXCEL_HINT.match(text):
        separator = hint[1]
        text = text[hint.end() :]
    else:
        scores = {each: _separator_score(text[:_SAMPLE_CHARACTERS], each, wanted) for each in _SEPARATORS}
        separator = max(scores, key=scores.__getitem__)
        names, even_share, width = scores[separator]
        needed = Likeness.SURE if even_share == 1 and width > 1 else Likeness.POSSIBLE
        if not names and "\t" not in text and (spaced := _spaced_rows(text, needed)):
            return make_table(spaced, "separated by spaces", wanted)
        if names and width == 1:
            return make_table(_rows(text, _NO_SEPARATOR), "one column", wanted)
    # One line can hold any number of cells. Prose has a comma in every twenty characters at most.
    limits.check_count(text.count(separator) - len(text) // 20, limits.current().cells, "cells")
    lines = _even_lines(text) if separator == "\t" and '"' in text else []
    try:
        rows = list(_rows(text, separator))
    except InputError:
        if not lines:
            raise
        rows = []
    # Plain TSV has no quoting, so a cell may well begin with a quotation mark.
    if len(rows) < len(lines) and not (rows and names_in(rows[0][1], wanted)):
        rows = lines
    first = rows[0][1] if rows and separator == "\t" else []
    if len(first) == _MALLET_FIELDS and first[-1].count(" ") > 2 and not names_in(first, wanted):
        rows = [(line, [*cells[:2], "\t".join(cells[2:])]) for line, cells in rows]
    how = f"separated by {_SEPARATORS[separator]}"
    return make_table(rows, how, wanted, ragged_is_error=True)


def is_tabbed_table(text: str, options: ReadOptions) -> bool:
    """Return whether a .txt is a table: Excel's, with known column names, or MALLET's, with id, label and text."""
    lines = text[:_SAMPLE_CHARACTERS].split("\n", 200)[: -1 if len(text) > _SAMPLE_CHARACTERS else 200]
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines if line.strip() and line[:3] != "```"]
    if not rows or names_in(rows[0], options.named_columns) > 1 or text.startswith(_WEB_OF_SCIENCE):
        return bool(rows)
    width = max(Counter(map(len, rows)).items(), key=lambda uses: uses[::-1], default=(0, 0))[0]
    start = next((place for place, cells in enumerate(rows[:_TITLE_ROWS]) if len(cells) > min(width - 1, 2)), 0)
    # What comes before a table's rows is not read, so it must be no more than a title.
    if any(len(" ".join(cells)) > _LONGEST_TITLE for cells in rows[:start]):
        return False
    rows = rows[start:]
    if start and names_in(rows[0], options.named_columns) > 1 and min(map(len, rows)) > 1:
        return True
    if len(rows) < 2 or (width := min(map(len, rows))) < 2:
        return False
    lengths = [[len(cells[column].split()) for cells in rows] for column in range(width)]
    # Numbered verses and paragraphs are one text, and so is a list in two columns.
    has_ids = any(
        len({cells[column] for cells in rows}) == len(rows)
        and max(lengths[column]) <= (1 if width == 2 else _ID_WORDS)
        and (width > 2 or any(character.isalpha() for cells in rows for character in cells[0]))
        for column in ((0,) if width == 2 else (0, width - 1))
    )
    return has_ids and any(2 * sum(words > 1 for words in column) > len(rows) for column in lengths)


def has_named_columns(beginning: str) -> bool:
    """Return whether the first line names a text column and another, between commas or semicolons."""
    cells = beginning[:_LONGEST_TITLE].partition("\n")[0].replace(";", ",").split(",")
    return any(cell.strip(' "').lower() in TEXT_NAMES for cell in cells) and names_in(cells, ()) > 1


def _spaced_rows(text: str, needed: Likeness) -> list[Row]:
    """Split MALLET's lines into a name, a label and the rest. Other text gives no rows."""
    likeness, start = spaced_likeness(text)
    if likeness < needed:
        return []
    limits.check_count(text.count("\n") // 2, limits.current().documents, "documents")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip() and line[:3] != "```"]
    return [
        (number, [line] if place < start else [*line.split(None, 2), "", ""][:3])
        for place, (number, line) in enumerate(lines)
    ]


def _even_lines(text: str) -> list[Row]:
    """Return the lines cut at their tabs, if that gives each as many cells."""
    if text.count("\n") > 2 * limits.current().documents:
        return []
    rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return rows if len({len(cells) for _, cells in rows}) == 1 else []


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    cell_count = 0
    row_count = 0
    most = limits.current()
    try:
        for cells in reader:
            cell_count += len(cells)
            row_count += any(cells)
            limits.check_count(cell_count, most.cells, "cells")
            limits.check_count(row_count - HEADER_SEARCH_ROWS, most.documents, "documents")
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"The row at line {line} has a broken quote. Close it, and double any quote inside a cell."
        ) from None


def _separator_score(sample: str, separator: str, wanted: Sequence[str]) -> tuple[int, float, int]:
    """Score how well a separator explains the first rows: by column names found, then by rows of equal width."""
    rows = [cells for _, cells in islice(_rows(sample, separator, strict=False), HEADER_SEARCH_ROWS)]
    if not rows:
        return 0, 0, 0
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda each: (widths[each], each))
    # A known name that stands alone heads a single column, which the commas of its sentences do not divide.
    names = max(names_in(cells, wanted) if len(cells) > 1 or max(widths) == 1 else 0 for cells in rows)
    even_share = widths[width] / len(rows)
    if width == 1 and names == 0:
        even_share = 0.5 if max(widths) == 1 else 0.4
    return names, even_share, width
