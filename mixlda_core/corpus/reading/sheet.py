"""Joining a metadata sheet to documents, by file name or id."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.corpus.reading.formats import SUFFIXES
from mixlda_core.corpus.reading.tables import Table, listed
from mixlda_core.corpus.records import Document, ReceiptLine
from mixlda_core.errors import InputError

_EXTENSIONS = re.compile(f"(?:{'|'.join(map(re.escape, SUFFIXES))}){{1,2}}$")


class DocumentIndex:
    """Finds the documents that a key means, whatever its extension, case, Unicode form or leading folders."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._by_id = {document.id: [index] for index, document in enumerate(documents)}
        self._by_path: defaultdict[str, list[int]] = defaultdict(list)
        self._by_ending: defaultdict[str, list[int]] = defaultdict(list)
        for index, document in enumerate(documents):
            endings = _endings(document.id)
            self._by_path[endings[0]].append(index)
            for ending in endings[1:]:
                self._by_ending[ending].append(index)

    def find(self, key: str) -> list[int]:
        endings = _endings(key)
        exact = self._by_id.get(key) or self._by_path.get(endings[0]) or self._by_ending.get(endings[0])
        return exact or next((self._by_path[each] for each in endings[1:] if each in self._by_path), [])

    def best_column(self, sheet: Table) -> tuple[int, int]:
        """The column that names the most documents, and how many."""
        sample = sheet.rows[:: len(sheet.rows) // 2000 + 1]
        counts = [self.matched([cells[column] for _, cells in sample]) for column in range(len(sheet.columns))]
        best = counts.index(max(counts))
        return best, self.matched([cells[best] for _, cells in sheet.rows])

    def matched(self, keys: Sequence[str]) -> int:
        """How many documents the keys name."""
        return len({index for key in set(keys) if key and len(key) < 500 for index in self.find(key)})


def _endings(key: str) -> list[str]:
    """The whole path, and then without each leading folder. Spreadsheets drop the zeros of 007."""
    key = _EXTENSIONS.sub("", unicodedata.normalize("NFKC", key).casefold().strip())
    parts = re.split(r"[/\\]", key)[-20:]
    parts[-1] = re.sub(r"^0+(?=\d+$)", "", parts[-1])
    return ["/".join(parts[start:]) for start in range(len(parts))]


def join_sheet(
    documents: list[Document], name: str, sheet: Table, key: str | None, receipt: list[ReceiptLine]
) -> list[Document]:
    """Add each row's cells to its document's metadata, and report what matches nothing on either side."""
    index = DocumentIndex(documents)
    column = sheet.column(key) if key else index.best_column(sheet)[0]
    found: dict[int, dict[str, str]] = {}
    mismatches = []
    for line, cells in sheet.rows:
        matches = index.find(cells[column]) if cells[column] else []
        if fresh := [match for match in matches if match not in found]:
            row = dict(zip(sheet.columns, cells, strict=True))
            del row[sheet.columns[column]]
            found.update(dict.fromkeys(fresh, row))
        else:
            problem = "repeats an earlier row's key" if matches else "matches no document"
            mismatches.append(ReceiptLine(cells[column] or name, "skipped", f"Row {line} of {name} {problem}."))
    if not found:
        raise InputError(
            f"No row of {name} matches a document. It needs a column of file names or ids, "
            f"such as {listed([document.id for document in documents[:2]])}."
        )
    joined = f"joined by '{sheet.columns[column]}' to {len(found):,} of {len(documents):,} documents"
    receipt += [ReceiptLine(name, "read", f"metadata sheet, {sheet.how}; {joined}"), *mismatches]
    result = []
    for number, document in enumerate(documents):
        if number not in found:
            receipt.append(ReceiptLine(document.id, "notice", f"It has no row in {name}."))
        added = {heading: cell or document.metadata.get(heading, "") for heading, cell in found.get(number, {}).items()}
        result.append(replace(document, metadata={**document.metadata, **added}))
    return result
