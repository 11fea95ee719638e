"""XLSX, XLS and ODS workbooks."""

import datetime
import io
from collections.abc import Sequence
from dataclasses import replace

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from mixlda_core.reading.archives import open_package
from mixlda_core.reading.failures import parsing_by_library
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.grids import make_table
from mixlda_core.reading.tables.table import (
    HEADER_SEARCH_ROWS,
    Row,
    Table,
    check_shape,
    listed,
    match_name,
    names_in,
)
from mixlda_core.reading.tables.workbook_size import check_extent
from mixlda_core.support.errors import InputError


def read_workbook(data: bytes, options: ReadOptions) -> Table:
    """Read the named worksheet, or else the visible one that looks most like a table of texts."""
    workbook = _open(data)
    names = workbook.sheet_names
    sheet = options.sheet
    wanted = options.named_columns
    if sheet is None:
        visible = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        grids = ((name, _grid(workbook, name)) for name in visible or names)
        chosen, grid = max(grids, key=lambda each: _worksheet_score(each[1], wanted))
    elif found := match_name(sheet, names):
        chosen = found
        grid = _grid(workbook, found)
    else:
        raise InputError(f"There is no worksheet '{sheet}'. The worksheets are: {listed(names, 20)}.")
    others = [name for name in names if name != chosen]
    how = f"worksheet '{chosen}'" + (f" (not read: {listed(others)})" if others else "")
    return replace(make_table(grid, how, wanted), sheets=tuple(names))


def workbook_text(data: bytes) -> str:
    """Return the first worksheet, a row a line, for lists that are kept in a spreadsheet."""
    workbook = _open(data)
    return "\n".join("\t".join(cells) for _, cells in _grid(workbook, workbook.sheet_names[0]))


def _open(data: bytes) -> CalamineWorkbook:
    stream = io.BytesIO(data)
    if data.startswith(b"PK"):
        stream = open_package(data)
        check_extent(stream)
    with parsing_by_library():
        return CalamineWorkbook.from_filelike(stream)


def _grid(workbook: CalamineWorkbook, name: str) -> list[Row]:
    with parsing_by_library():
        sheet = workbook.get_sheet_by_name(name)
    check_shape(sheet.height, sheet.width)
    first = sheet.start[0] + 1 if sheet.start else 1
    return [(number, list(map(_cell_text, cells))) for number, cells in enumerate(sheet.to_python(), first)]


def _worksheet_score(grid: list[Row], wanted: Sequence[str]) -> tuple[int, int]:
    names = max((names_in(cells, wanted) for _, cells in grid[:HEADER_SEARCH_ROWS]), default=0)
    return names, sum(len(cell) for _, cells in grid for cell in cells)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value).replace("\r\n", "\n")
