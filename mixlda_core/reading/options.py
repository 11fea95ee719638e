"""The user's inputs, and their choices about how files are read."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mixlda_core.reading.left_out import PUT_BACK
from mixlda_core.support.errors import InputError
from mixlda_core.support.validation import Checks

DATE_ORDERS = ("day-first", "month-first")
TEI_UNITS = ("work", "speaker", "act", "scene", "chapter", "poem")
#: The options that one file may have for itself, in `ReadOptions.file_options`.
FILE_OPTIONS = ("text_column", "id_column", "date_column", "sheet", "metadata_key", "format")


@dataclass(frozen=True)
class Upload:
    """A file held in memory. `name` may be a relative path."""

    name: str
    data: bytes = field(repr=False)


#: A file, folder or zip by its path, a file in memory, or "sample:NAME".
Input = str | Path | Upload


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files become documents. `None` means "choose for me". Column names match in any case and spacing.

    Attributes:
        text_column: The column of a table that holds the text, or several, which are joined.
        id_column: The column that names each row; "" numbers the rows.
        date_column: The column, of a table or the metadata sheet, that holds the date; "" reads none.
        date_order: "day-first" or "month-first", for dates such as 03/04/1848.
        keep_dates: A metadata sheet dates only the undated, unless its date column is named.
        plain_ids: The zip or folder, and the table, whose name is not to lead its ids, as if it were alone. If this is
            given, if only as "", the name of every other one does.
        sheet: The worksheet to read in a workbook.
        format: The format of every file, by its name in `formats/registry.py`.
        encoding: The encoding of every text file.
        file_encodings: The encoding of single files, by their names in the receipt.
        file_options: By a file's name in the receipt, the options of `FILE_OPTIONS` that hold for it alone.
        metadata: A table with a row about each document, or several. Later ones prevail.
        metadata_key: Its column of file names or ids.
        name_fields: Names for the parts of file names between underscores; "" passes over a part.
        paired_columns: A text column for each language: "en", "Spanish", or "original=la" to give the code.
        paired_folders: A folder for each language, named likewise, with matching file names in each.
        tei_unit: What becomes a document of a TEI file: the work, or each speaker, act, scene, chapter or poem.
        put_back: The kinds of text in `PUT_BACK` to keep, such as "stage-directions".
        leave_out_speakers: Those whose turns are left out, by name; "interviewer" for whoever asks.
        leave_out: Files, by their names in the receipt, and documents, by their ids.
        drop_reprints: Leave out each document that is mostly the text of another.
        where: Conditions for the documents to keep: "genre=Comedy", "genre!=Farce" or "date=1800..1850".
    """

    text_column: str | tuple[str, ...] | None = None
    id_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    keep_dates: bool = False
    plain_ids: tuple[str, ...] = ()
    sheet: str | None = None
    format: str | None = None
    encoding: str | None = None
    file_encodings: Mapping[str, str] = field(default_factory=dict)
    file_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    metadata: Input | tuple[Input, ...] | None = None
    metadata_key: str | None = None
    name_fields: tuple[str, ...] = ()
    paired_columns: tuple[str, ...] = ()
    paired_folders: tuple[str, ...] = ()
    tei_unit: str = "work"
    put_back: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    leave_out_speakers: tuple[str, ...] = ()
    drop_reprints: bool = False
    where: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        Checks(self).tuples("name_fields", "paired_columns", "paired_folders", "put_back", "leave_out")
        Checks(self).tuples("leave_out_speakers")
        Checks(self).set("plain_ids", (self.plain_ids,) if isinstance(self.plain_ids, str) else tuple(self.plain_ids))
        Checks(self).set("format", self.format and self.format.strip().lower())
        Checks(self).set("where", (self.where,) if isinstance(self.where, str) else tuple(self.where))
        if unknown := [name for own in self.file_options.values() for name in own if name not in FILE_OPTIONS]:
            raise InputError(f"'{unknown[0]}' cannot be set for one file. These can: {', '.join(FILE_OPTIONS)}.")
        Checks(self).choice("tei_unit", TEI_UNITS)
        if unknown := [kind for kind in self.put_back if kind not in PUT_BACK]:
            raise InputError(f"'{unknown[0]}' cannot be put back. These can: {', '.join(PUT_BACK)}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"The date order must be day-first or month-first, not '{self.date_order}'.")
        if self.paired_columns and self.paired_folders:
            raise InputError("Pair the languages by columns or by folders, not both.")
        if len(self.paired_columns or self.paired_folders) == 1:
            raise InputError("A paired corpus needs two or more languages, such as en,es.")
        for encoding in filter(None, (self.encoding, *self.file_encodings.values())):
            try:
                "".encode(codecs.lookup(encoding).name)
            except LookupError:
                raise InputError(f"'{encoding}' is not an encoding. Try utf-8 or windows-1252.") from None

    def for_file(self, name: str) -> "ReadOptions":
        """Return the options by which the file of this name is read."""
        return replace(self, **self.file_options[name]) if name in self.file_options else self

    @property
    def sheets(self) -> tuple[Input, ...]:
        """The metadata sheets."""
        if isinstance(self.metadata, tuple | list):
            return tuple(self.metadata)
        return (self.metadata,) if self.metadata else ()

    @property
    def text_columns(self) -> list[str]:
        """The columns of text that the user has named."""
        paired = [entry.partition("=")[0].strip() for entry in self.paired_columns]
        named = [self.text_column] if isinstance(self.text_column, str) else self.text_column or ()
        return paired or list(filter(None, named))

    @property
    def named_columns(self) -> list[str]:
        """Every column that the user has named, which helps to find a table's header."""
        return [*self.text_columns, *filter(None, (self.id_column, self.date_column, self.metadata_key))]
