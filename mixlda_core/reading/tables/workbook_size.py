"""How large a workbook would be in memory, judged from its XML before any cell is loaded.

A worksheet is loaded as a full rectangle, so one far-off or much repeated cell could take all the memory.
"""

import io
import re
import zipfile

from mixlda_core.reading.formats.markup import Element, attribute, parse_xml, tag_name
from mixlda_core.reading.tables.table import check_shape
from mixlda_core.support import limits

_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,12})["']""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_SHARED_USE = re.compile(rb"""\st\s*=\s*["']s["'][^<]{0,200}<(?:\w+:)?v>\s*([0-9]{1,9})""")


def check_extent(package: io.BytesIO) -> None:
    """Refuse an XLSX or ODS that would swell past the limits."""
    with zipfile.ZipFile(package) as archive:
        names = archive.namelist()
        shared = b"".join(archive.read(name) for name in names if name.lower().endswith("sharedstrings.xml"))
        lengths = list(map(len, _SHARED_STRING.split(shared)[1:]))
        characters = 0
        for name in names:
            content = archive.read(name)
            if name.lower() == "content.xml":
                _check_open_document(content)
            elif b"sheetData" in content:
                _check_worksheet(content)
                uses = (int(use[1]) for use in _SHARED_USE.finditer(content))
                characters += sum(lengths[use] for use in uses if use < len(lengths))
                # These lengths count bytes, and the markup too.
                _check_characters(characters // 3)
    package.seek(0)


def _check_worksheet(content: bytes) -> None:
    height = 0
    last_column = (0, b"")
    for address in _CELL_ADDRESS.finditer(content):
        if address[1] and not _is_blank_cell(content, address.end()):
            height = max(height, int(address[2]))
            last_column = max(last_column, (len(address[1]), address[1].upper()))
    letters = enumerate(reversed(last_column[1]))
    check_shape(height, sum((letter - ord("@")) * 26**place for place, letter in letters))


def _is_blank_cell(content: bytes, position: int) -> bool:
    """Return whether a cell holds only formatting. Such a cell closes its own tag, and takes no room."""
    end = content.find(b">", position, position + 200)
    return end > 0 and content[end - 1] == ord("/")


def _check_open_document(content: bytes) -> None:
    """Refuse an ODS that is too large.

    All worksheets are loaded at once. Empty rows and cells at the end repeat freely, as editors save them.
    """
    limits.check_count(content.count(b"<") // 4, limits.current().cells // 4, "cells")
    cells = characters = 0
    for table in parse_xml(content).iter("{*}table"):
        rows = height = width = 0
        for row in table.iter("{*}table-row"):
            repeats = _number(row, "number-rows-repeated")
            columns = 0
            rows += repeats
            for cell in row:
                copies = _number(cell, "number-columns-repeated")
                columns += copies
                values = [value for name, value in cell.items() if "value" in name or "formula" in name]
                if len(cell) or values:
                    height, width = rows, max(width, columns)
                    spaces = sum(_number(each, "c") for each in cell.iter() if tag_name(each) == "s")
                    characters += repeats * copies * (spaces + sum(map(len, [*cell.itertext(), *values[1:]])))
        check_shape(height, width)
        limits.check_count(height - 1, limits.current().documents, "rows", "Delete unused rows.")
        cells += height * width
        check_shape(cells, 1)
        _check_characters(characters)


def _number(element: Element, name: str) -> int:
    value = attribute(element, name).lstrip("+")
    return int(value.lstrip("0")[:18] or 0) if value.isdecimal() else 1


def _check_characters(count: int) -> None:
    limits.check_count(count, limits.current().characters, "characters of text")
