"""Tables as CSV and XLSX files in which text stays text."""

import io
import re
from collections.abc import Mapping

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_UNSAFE_IN_NAMES = re.compile(r"[^\w\-]+")


def _inert(value: object) -> object:
    """A spreadsheet would run a CSV cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def csv_bytes(table: pd.DataFrame, decimal_comma: bool = False) -> bytes:
    """UTF-8 with a byte-order mark. With `decimal_comma`, as Excel expects in most of Europe: 0,5;0,25."""
    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_inert))
    text = safe.to_csv(
        index=False,
        header=[str(_inert(name)) for name in table.columns],
        sep=";" if decimal_comma else ",",
        decimal="," if decimal_comma else ".",
        float_format="%.8g",
        lineterminator="\r\n",
    )
    return text.encode("utf-8-sig", "replace")


def xlsx_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """A worksheet for each table."""
    import xlsxwriter

    file = io.BytesIO()
    options = {"constant_memory": True, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options) as workbook:
        bold = workbook.add_format({"bold": True})
        for name, table in tables.items():
            sheet = workbook.add_worksheet(name)
            # `write` would take "=1+1" and "{=1+1}" for formulas.
            sheet.add_write_handler(str, lambda target, *cell: target.write_string(*cell))
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, list(table.columns), bold)
            for number, row in enumerate(table.itertuples(index=False, name=None), 1):
                sheet.write_row(number, 0, [None if pd.isna(cell) or cell == "" else cell for cell in row])
    return file.getvalue()


def file_stem(name: str) -> str:
    """A user's name for something, as a part of a file name that every system accepts."""
    return _UNSAFE_IN_NAMES.sub("-", name)[:60].strip("-") or "untitled"
