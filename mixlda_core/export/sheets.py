"""Write tables as CSV and XLSX files in which text stays text, and every number is kept.

pandas and XlsxWriter make a call for each cell, which takes minutes on a large corpus. Here one pattern
formats a whole row, and XlsxWriter makes the workbook around the rows.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterator, Mapping
from html import escape
from itertools import groupby, product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

#: What a worksheet holds: rows below the heading, columns, and UTF-16 characters in a cell.
MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
_LONGEST_TITLE = 31
_CUT = " […cut here; the CSV table has the whole text]"
_CELLS_AT_ONCE = 50_000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SPECIAL = re.compile(rf'[,;"\r\n]|\0(?:{_FORMULA.pattern})')
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_UNSAFE_IN_NAMES = re.compile(r"[^\w\-]+")
# The format spells these as _xHHHH_: what XML cannot hold, and an underscore that would read as such a code.
_CODED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")


def _blocks(table: pd.DataFrame) -> Iterator[tuple[range, list[pd.Series]]]:
    """Yield the places of a few rows at a time, and their columns."""
    step = max(_CELLS_AT_ONCE // max(table.shape[1], 1), 100)
    for start in range(0, len(table), step):
        block = table.iloc[start : start + step]
        yield range(start, start + len(block)), [column for _, column in block.items()]


def _is_plain(column: pd.Series) -> bool:
    """Tell whether a column holds only finite numbers and NaN, which is formatted like them and then blanked."""
    return isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiu" and not np.isinf(column.to_numpy()).any()


def _field(value: object, separator: str) -> str:
    """Format one value as a CSV field.

    A spreadsheet would run a CSV cell that starts like a formula, unless an apostrophe comes first.
    """
    if not isinstance(value, str):
        if isinstance(value, float) and value == value:
            return f"{value:.8g}".replace(".", "," if separator == ";" else ".")
        value = "" if pd.isna(value) is True else str(value)
    elif _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        value = f"'{value}"
    if separator in value or '"' in value or "\n" in value or "\r" in value:
        return '"' + value.replace('"', '""') + '"'
    return value


def _fields(values: list[Any], separator: str) -> list[str]:
    """Format a column's values. Most columns of text need no quote and no apostrophe, which one search can tell."""
    if set(map(type, values)) == {str} and not _SPECIAL.search("\0".join(["", *values])):
        return values
    return [_field(value, separator) for value in values]


def csv_bytes(table: pd.DataFrame, decimal_comma: bool = False) -> bytes:
    """Write a table as CSV, in UTF-8 with a byte-order mark.

    With `decimal_comma` it is written as Excel expects in most of Europe: 0,5;0,25.
    """
    separator = ";" if decimal_comma else ","
    file = io.BytesIO()
    heading = separator.join(_field(str(name), separator) for name in table.columns)
    file.write(f"{heading}\r\n".encode("utf-8-sig", "replace"))
    for _, columns in _blocks(table):
        fields = []
        for is_plain, run in groupby(columns, _is_plain):
            if not is_plain:
                fields += [_fields(column.tolist(), separator) for column in run]
                continue
            numbers = list(run)
            pattern = separator.join("%.8g" if column.dtype.kind == "f" else "%d" for column in numbers)
            rows = map(pattern.__mod__, zip(*(column.tolist() for column in numbers), strict=True))
            text = "\n".join(rows).replace("nan", "")
            fields.append((text.replace(".", ",") if decimal_comma else text).split("\n"))
        lines = (separator.join(row) or '""' for row in zip(*fields, strict=True))
        file.write(("\r\n".join(lines) + "\r\n").encode("utf-8", "replace"))
    return file.getvalue()


def _is_too_long(value: object) -> bool:
    return (
        isinstance(value, str)
        and 2 * len(value) > MOST_CHARACTERS
        and len(value.encode("utf-16-le", "replace")) > 2 * MOST_CHARACTERS
    )


def _fitted(text: str) -> str:
    if not _is_too_long(text):
        return text
    kept_bytes = 2 * (MOST_CHARACTERS - len(_CUT))
    beginning = text.encode("utf-16-le", "replace")[:kept_bytes]
    return beginning.decode("utf-16-le", "ignore") + _CUT


def _cell(place: str, value: object) -> str:
    if not isinstance(value, str):
        if isinstance(value, bool | np.bool_):
            return f'<c r="{place}" t="b"><v>{int(value)}</v></c>'
        if isinstance(value, int | Real) and math.isfinite(value):
            return f'<c r="{place}"><v>{value:.16G}</v></c>'
        value = "" if pd.isna(value) else str(value)
    text = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(_fitted(value), quote=False))
    return text and f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _rows(table: pd.DataFrame, letters: list[str]) -> Iterator[str]:
    for places, columns in _blocks(table):
        numbers = [str(place + 2) for place in places]
        pattern = '<row r="%s">'
        fields = [numbers]
        for letter, column in zip(letters, columns, strict=True):
            if _is_plain(column):
                pattern += f'<c r="{letter}%s"><v>%.16G</v></c>'
                fields += [numbers, column.tolist()]
            else:
                pattern += "%s"
                fields.append(list(map(_cell, (letter + number for number in numbers), column.tolist())))
        yield "".join(map(f"{pattern}</row>".__mod__, zip(*fields, strict=True))).replace("<v>NAN</v>", "")


def _worksheets(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Cut tables to fit worksheets, and add a last one that says what was cut or continued, if anything was."""
    sheets = {}
    notes = []
    for name, table in tables.items():
        height, width = table.shape
        corners = product(range(0, max(height, 1), MOST_ROWS), range(0, max(width, 1), MOST_COLUMNS))
        for number, (top, left) in enumerate(corners, 1):
            suffix = f" ({number})" if number > 1 else ""
            title = name[: _LONGEST_TITLE - len(suffix)] + suffix
            part = sheets[title] = table.iloc[top : top + MOST_ROWS, left : left + MOST_COLUMNS]
            if suffix:
                span = f"rows {top + 1:,} to {top + len(part):,} and columns {left + 1:,} to {left + part.shape[1]:,}"
                notes.append((title, f"Continues {name}, which is too large for one worksheet, with its {span}."))
            for heading, column in part.select_dtypes(exclude="number").items():
                if count := sum(map(_is_too_long, [heading, *column.tolist()])):
                    cut = f"Cells cut to the {MOST_CHARACTERS:,} characters that a cell holds: {count:,}"
                    notes.append((title, f"{cut}, in the column {heading}. {name}.csv has them whole."))
    if notes:
        sheets["cut or continued"] = pd.DataFrame(notes, columns=["worksheet", "note"])
    return sheets


def xlsx_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """Write an Excel workbook with a worksheet for each table, or several for one that is too large."""
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_col_to_name

    empty = io.BytesIO()
    filled = io.BytesIO()
    parts = {}
    with Workbook(empty, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for number, (title, table) in enumerate(_worksheets(tables).items(), 1):
            sheet = workbook.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(table.columns):
                sheet.write_string(0, column, _fitted(str(heading)), bold)
            parts[f"xl/worksheets/sheet{number}.xml"] = table
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(filled, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            if name not in parts or parts[name].empty:
                new.writestr(name, old.read(name))
                continue
            table = parts[name]
            letters = [xl_col_to_name(column) for column in range(table.shape[1])]
            before, end, after = old.read(name).decode().partition("</sheetData>")
            before = re.sub('(?<=<dimension ref=")[^"]*', f"A1:{letters[-1]}{len(table) + 1}", before)
            # Only a worksheet that may pass 2 GB gets the wider zip fields, which not every spreadsheet reads.
            is_huge = 80 * table.size + 5 * table.memory_usage(deep=True).sum() > zipfile.ZIP64_LIMIT
            with new.open(name, "w", force_zip64=bool(is_huge)) as part:
                part.write(before.encode())
                part.writelines(rows.encode("utf-8", "replace") for rows in _rows(table, letters))
                part.write((end + after).encode())
    return filled.getvalue()


def file_stem(name: str) -> str:
    """Turn a user's name for something into a part of a file name that every system accepts."""
    return _UNSAFE_IN_NAMES.sub("-", name)[:60].strip("-") or "untitled"
