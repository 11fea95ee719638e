"""Joining a metadata sheet to documents, by file name or id."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mixlda_core.reading.files import File
from mixlda_core.reading.formats.registry import SUFFIXES
from mixlda_core.reading.notices import notice_line
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.table import TEXT_NAMES, Table, column_key, listed, usual_name
from mixlda_core.support.errors import InputError

_EXTENSIONS = re.compile(f"(?:{'|'.join(map(re.escape, SUFFIXES))}){{1,2}}$")


class DocumentIndex:
    """Finds the documents that a key means, whatever its extension, case, Unicode form or leading folders."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._by_id = {document.id: [index] for index, document in enumerate(documents)}
        self._by_path: defaultdict[str, list[int]] = defaultdict(list)
        self._by_ending: defaultdict[str, list[int]] = defaultdict(list)
        self._by_file: defaultdict[str, list[int]] = defaultdict(list)
        for index, document in enumerate(documents):
            endings = _endings(document.id)
            self._by_path[endings[0]].append(index)
            for ending in endings[1:]:
                self._by_ending[ending].append(index)
            # A row about a file is about each part that was cut from it.
            for ending in _endings(document.id.rpartition("#")[0]) if "#" in document.id else ():
                self._by_file[ending].append(index)

    def find(self, key: str) -> list[int]:
        """Return the indices of the documents that a file name or id means, preferring an exact match."""
        endings = _endings(key)
        exact = self._by_id.get(key) or self._by_path.get(endings[0]) or self._by_ending.get(endings[0])
        likely = (found for each in endings for found in (self._by_path.get(each), self._by_file.get(each)) if found)
        return exact or next(likely, [])

    def best_column(self, sheet: Table) -> tuple[int, int]:
        """Return the column that names the most documents, and how many."""
        sample = sheet.rows[:: len(sheet.rows) // 2000 + 1]
        counts = [self.matched([cells[column] for _, cells in sample]) for column in range(len(sheet.columns))]
        best = counts.index(max(counts))
        return best, self.matched([cells[best] for _, cells in sheet.rows])

    def matched(self, keys: Sequence[str]) -> int:
        """Count the documents that the keys name."""
        return len({index for key in set(keys) if key and len(key) < 500 for index in self.find(key)})


def _endings(key: str) -> list[str]:
    """Return the whole path, and then without each leading folder. Spreadsheets make 7 or 7.0 of 007."""
    key = _EXTENSIONS.sub("", unicodedata.normalize("NFKC", key).casefold().strip())
    parts = re.split(r"[/\\]", key)[-20:]
    parts[-1] = re.sub(r"^0+(?=\d+(?:\.0)?$)|(?<=\d)\.0$", "", parts[-1])
    return ["/".join(parts[start:]) for start in range(len(parts))]


class Sheet(NamedTuple):
    """A metadata sheet. It describes the documents in `folder`, or with "" all of them.

    `key` is its own column of file names or ids, if the user has named one.
    """

    name: str
    table: Table
    folder: str = ""
    key: str | None = None


def find_sheets(
    tables: Sequence[tuple[File, Table]], documents: Sequence[Document]
) -> tuple[list[tuple[File, Table]], list[Sheet]]:
    """Sort tables into those of texts, and the files' metadata sheets, which have no text and name files.

    A sheet is tried on its own folder first.
    """
    folders = _by_folder(documents if tables else ())
    index = cache(lambda folder: DocumentIndex([documents[number] for number in folders[folder]]))
    texts = []
    sheets = []
    for file, table in tables:
        scopes = () if usual_name(TEXT_NAMES, table.columns) else (file.name.rpartition("/")[0], "")
        for folder in scopes:
            if index(folder).best_column(table)[1] >= max(1, min(len(folders[folder]), len(table.rows)) / 2):
                sheets.append(Sheet(file.name, table, folder))
                break
        else:
            texts.append((file, table))
    return texts, sheets


def _by_folder(documents: Sequence[Document]) -> defaultdict[str, list[int]]:
    """Return the documents in each folder, at any depth; "" holds them all."""
    folders: defaultdict[str, list[int]] = defaultdict(list)
    for number, document in enumerate(documents):
        parts = document.id.split("/", 20)
        for depth in range(len(parts)):
            folders["/".join(parts[:depth])].append(number)
    return folders


def join_sheets(
    documents: list[Document], sheets: Sequence[Sheet], key: str | None, receipt: list[ReceiptLine]
) -> list[Document]:
    """Add each row's cells to its document's metadata, and report what matches nothing on either side.

    A sheet's column takes the place of one with the same name in any case or spacing, and later sheets prevail.
    """
    if not sheets:
        return documents
    result = list(documents)
    folders = _by_folder(documents)
    described = set()
    names = {column_key(name): name for name in dict.fromkeys(name for each in documents for name in each.metadata)}
    missing: dict[int, str] = {}
    for sheet in sheets:
        scope = folders[sheet.folder] or folders[""]
        rows = _rows_of([documents[number] for number in scope], sheet, sheet.key or key, receipt)
        taken = dict(names)
        renamed = {name: taken.pop(column_key(name) or "-", name) for name in sheet.table.columns}
        names = {column_key(name): name for name in renamed.values()} | names
        for place, row in rows.items():
            old = result[scope[place]]
            added = {renamed[name]: cell or old.metadata.get(renamed[name], "") for name, cell in row.items()}
            is_redated = added.get("date", old.metadata.get("date")) != old.metadata.get("date")
            source = sheet.name if is_redated else old.date_source
            result[scope[place]] = replace(old, metadata={**old.metadata, **added}, date_source=source)
            described.add(scope[place])
        missing |= dict.fromkeys(scope, sheet.name)
    lacking = sorted(missing.keys() - described)
    receipt += [ReceiptLine(documents[each].id, "notice", f"It has no row in {missing[each]}.") for each in lacking]
    return result


def _rows_of(
    documents: Sequence[Document], sheet: Sheet, key: str | None, receipt: list[ReceiptLine]
) -> dict[int, dict[str, str]]:
    index = DocumentIndex(documents)
    name, table = sheet.name, sheet.table
    column = table.column(key) if key else index.best_column(table)[0]
    found: dict[int, dict[str, str]] = {}
    mismatches = []
    for line, cells in table.rows:
        matches = index.find(cells[column]) if cells[column] else []
        if fresh := [match for match in matches if match not in found]:
            row = dict(zip(table.columns, cells, strict=True))
            del row[table.columns[column]]
            found.update(dict.fromkeys(fresh, row))
        else:
            problem = "repeats an earlier row's key" if matches else "matches no document"
            detail = f"Row {line} of {name} {problem}."
            mismatches.append(ReceiptLine(cells[column] or name, "skipped", detail, "metadata_key"))
    if not found:
        raise InputError(
            f"No row of {name} matches a document. It needs a column of file names or ids, "
            f"such as {listed([document.id for document in documents[:2]])}."
        )
    joined = f"joined by '{table.columns[column]}' to {len(found):,} of {len(documents):,} documents"
    receipt += [ReceiptLine(name, "read", f"metadata sheet, {table.how}; {joined}"), *mismatches]
    receipt += [notice_line(name, notice) for notice in table.notices]
    return found
