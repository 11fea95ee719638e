"""Make a table of a grid of cells, without its title, empty rows and columns, and rows of units or totals."""

import re
from collections.abc import Iterable, Sequence

from mixlda_core.reading.tables.headers import find_header
from mixlda_core.reading.tables.table import HEADER_SEARCH_ROWS, Row, Table, check_shape, column_key, distinct, listed
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

_HEADER_DOUBT = (
    "The first row was taken for the names of the columns. If it is a document, add a row of names above it."
)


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
    header = find_header([cells for _, cells in rows[: 2 * HEADER_SEARCH_ROWS]], wanted)
    if header.start:
        title = listed([" ".join(filter(None, rows[0][1]))])
        how += f", below {counted(header.start, 'title row')} (“{title}”)"
    if header.height != 1:
        how += f", {header.height} header rows" if header.height else ", no header row"
    header_rows = [cells for _, cells in rows[header.start : header.start + header.height]]
    named_width = len(header.names) if header.height else len(rows[header.start][1])
    rows = [row for row in rows[header.start :] if row[1] not in header_rows]
    units = 0 if header.height else 1
    if len(rows) > units + 1 and _is_units(rows[units][1]):
        rows = rows[:units] + rows[units + 1 :]
        how += ", without the row of units"
    if len(rows) > 1 and _is_total(rows[-1][1]):
        rows = rows[:-1]
        how += ", without the row of totals"
    for line, cells in rows:
        if ragged_is_error and any(cells[named_width:]):
            raise InputError(
                f"Line {line} has {len(cells)} cells, but the first row has {named_width}. "
                "Put quotes around text that holds the separator."
            )
        cells += [""] * (width - len(cells))
    names = header.names + [""] * (width - len(header.names))
    used = [index for index in range(width) if names[index] or any(cells[index] for _, cells in rows)]
    if len(used) < width:
        rows = [(line, [cells[index] for index in used]) for line, cells in rows]
    columns = distinct([" ".join(names[index].split()) or f"column {place}" for place, index in enumerate(used, 1)])
    questions = {
        name: header.questions[index] for name, index in zip(columns, used, strict=True) if index in header.questions
    }
    doubt = (_HEADER_DOUBT,) if header.is_doubtful else ()
    return Table(columns, rows, how, notices=doubt, has_header=bool(header.height), questions=questions)


def _is_units(cells: list[str]) -> bool:
    """Return whether a row only annotates the header, as "(kg)" does. A row with an id is a document."""
    return not cells[0].strip(":-") and all(re.fullmatch(r"[(\[]\S{1,12}[)\]]|[$£€%]?|:?-+:?", cell) for cell in cells)


def _is_total(cells: list[str]) -> bool:
    labelled = len(cells) > 1 and column_key(cells[0]) in ("total", "totals", "grandtotal", "sum", "summe")
    return labelled and not any(character.isalpha() for cell in cells[1:] for character in cell)
