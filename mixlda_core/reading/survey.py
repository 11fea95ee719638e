"""A first look at the inputs, so that a page can offer their columns and folders."""

from collections.abc import Sequence
from dataclasses import dataclass

from mixlda_core.reading.contents import read_file
from mixlda_core.reading.failures import skipping
from mixlda_core.reading.files import list_files
from mixlda_core.reading.formats.registry import TABLE_SUFFIXES
from mixlda_core.reading.metadata.dating import date_columns
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.pairing import named_language
from mixlda_core.reading.tables.prose import text_columns
from mixlda_core.reading.tables.table import Table

_FIRST_ROWS = 5
_CELL_CHARACTERS = 200


@dataclass(frozen=True)
class TableSurvey:
    """One table: what it holds, and the columns that would be chosen for the user.

    `language_columns` are named for languages and could be paired. `first_rows` have their cells cut short.
    """

    name: str
    columns: tuple[str, ...]
    row_count: int
    first_rows: tuple[tuple[str, ...], ...]
    sheets: tuple[str, ...]
    text_columns: tuple[str, ...]
    id_column: str | None
    date_column: str | None
    language_columns: tuple[str, ...]


@dataclass(frozen=True)
class Survey:
    """The readable tables, the names of all files, the folders named for languages, and any metadata sheets."""

    tables: tuple[TableSurvey, ...] = ()
    files: tuple[str, ...] = ()
    language_folders: tuple[str, ...] = ()
    sheets: tuple[TableSurvey, ...] = ()

    @property
    def has_xml(self) -> bool:
        """Whether any file could be TEI."""
        return any(name.lower().removesuffix(".gz").endswith((".xml", ".tei")) for name in self.files)


def survey_files(inputs: Sequence[Input], options: ReadOptions) -> Survey:
    """List the inputs' files and language folders, and read only the tables, for their columns.

    What cannot be read is passed over here, and reported by `read_documents`.
    """
    tables = []
    with list_files(inputs, [], options.plain_ids) as files:
        for file in files:
            own = options.for_file(file.name)
            with skipping(file.name, []):
                if (file.suffix in TABLE_SUFFIXES or own.format == "csv") and isinstance(
                    table := read_file(file, own), Table
                ):
                    tables.append(survey_table(file.name, table))
    folders = dict.fromkeys(folder for file in files for folder in file.name.split("/")[:-1])
    return Survey(tuple(tables), tuple(file.name for file in files), _in_languages(list(folders)))


def survey_table(name: str, table: Table) -> TableSurvey:
    """Describe one table."""
    texts = text_columns(table).chosen
    others = [column for column in table.columns if column not in texts]
    return TableSurvey(
        name=name,
        columns=tuple(table.columns),
        row_count=len(table.rows),
        first_rows=tuple(tuple(cell[:_CELL_CHARACTERS] for cell in row) for _, row in table.rows[:_FIRST_ROWS]),
        sheets=table.sheets,
        text_columns=tuple(texts),
        id_column=table.guess_id_column(others),
        date_column=next(iter(date_columns(others)), None),
        language_columns=_in_languages(table.columns),
    )


def _in_languages(names: Sequence[str]) -> tuple[str, ...]:
    languages = {name: code for name in names if (code := named_language(name))}
    return tuple(languages) if len(set(languages.values())) > 1 else ()
