"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from mixlda_core.corpus import limits
from mixlda_core.corpus.reading.tables import HEADER_SEARCH_ROWS, Row, Table, make_table, names_in
from mixlda_core.errors import InputError

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_SAMPLE_CHARACTERS = 1_000_000
_EXCEL_HINT = re.compile(r'"?sep=([\t,;|])"?[\t,;|]*(?=\n)', re.IGNORECASE)

csv.field_size_limit(limits.DEFAULT.file_bytes)


def read_delimited(text: str, encoding: str, wanted: Sequence[str]) -> Table:
    """Read every cell as text, so that 007 and NA stay as they are."""
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each, wanted))
    try:
        rows = list(_rows(text, separator))
    except InputError:
        # Plain TSV has no quoting, so a cell may well begin with a quotation mark.
        rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        if separator != "\t" or len({len(cells) for _, cells in rows}) > 1:
            raise
    how = f"{encoding}, separated by {_SEPARATORS[separator]}"
    return make_table(rows, how, wanted, ragged_is_error=True)


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line, cell_count = 1, 0
    try:
        for cells in reader:
            cell_count += len(cells)
            limits.check_count(cell_count, limits.most().cells, "cells")
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"The row at line {line} has a broken quote. Close it, and double any quote inside a cell."
        ) from None


def _fit(sample: str, separator: str, wanted: Sequence[str]) -> tuple[int, float, int]:
    """How well a separator explains the first rows: by column names found, then by rows of equal width."""
    rows = [cells for _, cells in islice(_rows(sample, separator, strict=False), HEADER_SEARCH_ROWS)]
    if not rows:
        return 0, 0, 0
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda each: (widths[each], each))
    # A known name that stands alone heads a single column, which the commas of its sentences do not divide.
    names = max(names_in(cells, wanted) * (len(cells) > 1 or max(widths) == 1) for cells in rows)
    even_share = widths[width] / len(rows)
    if width == 1 and names == 0:
        even_share = 0.5 if max(widths) == 1 else 0.4
    return names, even_share, width
