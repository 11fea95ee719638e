"""Which documents belong together as one work. Thinning and every interval count works, not documents."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixlda_core.reading.metadata.cells import missing_codes
from mixlda_core.reading.records import Document
from mixlda_core.reading.tables.table import listed, match_name
from mixlda_core.support.errors import InputError

#: The column in which a reader names the work that it has cut into documents.
SOURCE_WORK = "work"


class Units(NamedTuple):
    """The works' `names`, and each document's place among them. `column` is "" if each is a work by itself."""

    column: str
    names: tuple[str, ...]
    of_document: np.ndarray


def spelling_key(value: str) -> str:
    """Return a key that is the same for values that differ only in letter case or spacing."""
    return " ".join(unicodedata.normalize("NFC", value).casefold().split())


def metadata_columns(documents: Sequence[Document]) -> list[str]:
    """Return the names of the documents' metadata columns, in order of first appearance."""
    return list(dict.fromkeys(name for document in documents for name in document.metadata))


def find_column(documents: Sequence[Document], typed: str) -> str:
    """Return the metadata column that the user means, in any letter case and spacing."""
    columns = metadata_columns(documents)
    if found := match_name(typed, columns):
        return found
    known = f"The columns are: {listed(columns, 20)}." if columns else "These documents have no metadata."
    raise InputError(f"There is no column '{typed}'. {known}")


def document_units(documents: Sequence[Document], column: str | None) -> Units:
    """Group the documents into works by a metadata column; with None, by their source works if any.

    A document with no value in `column` is a work by itself.
    """
    if column is None:
        column = match_name(SOURCE_WORK, metadata_columns(documents)) or ""
    column = column and find_column(documents, column)
    places: dict[tuple[str, str], int] = {}
    names: list[str] = []
    of_document = []
    cells = [each.metadata.get(column, "").strip() if column else "" for each in documents]
    codes = missing_codes(cells)
    for each, cell in zip(documents, cells, strict=True):
        value = "" if cell in codes else cell
        key = (spelling_key(value), "") if value else ("", each.id)
        of_document.append(places.setdefault(key, len(places)))
        if len(places) > len(names):
            names.append(value or each.id)
    return Units(column, tuple(names), np.array(of_document, np.int32))
