"""Reading everything that the user gave into one collection, with a receipt."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mixlda_core.corpus import limits
from mixlda_core.corpus.options import Input, ReadOptions, Upload
from mixlda_core.corpus.reading.dating import with_dates, with_dates_from_names
from mixlda_core.corpus.reading.documents import (
    table_documents,
    text_problems,
    with_distinct_ids,
    work_documents,
)
from mixlda_core.corpus.reading.files import File, list_files, natural_key, single_file, skipping
from mixlda_core.corpus.reading.formats import read_file
from mixlda_core.corpus.reading.pairing import pair_folders, paired_languages
from mixlda_core.corpus.reading.remarks import remarks
from mixlda_core.corpus.reading.sheet import DocumentIndex, join_sheet
from mixlda_core.corpus.reading.tables import TEXT_NAMES, Table, distinct, usual_name
from mixlda_core.corpus.reading.work import Work
from mixlda_core.corpus.records import Collection, Document, ReceiptLine
from mixlda_core.errors import InputError
from mixlda_core.progress import Progress


def read_files(inputs: Sequence[Input], options: ReadOptions, progress: Progress) -> Collection:
    """Files first, by name, and then the rows of tables, in their order."""
    receipt: list[ReceiptLine] = []
    sheets = [read_sheet(options.metadata, options)] if options.metadata else []
    with list_files(inputs, receipt) as files:
        contents = _read_all(files, options, receipt, progress)
    documents = _file_documents(contents, options, receipt)
    tables = []
    for file, table in contents:
        if not isinstance(table, Table) or any(table.rows == sheet.rows for _, sheet in sheets):
            continue
        if _describes(table, documents):
            sheets.append((file.name, table))
        else:
            tables.append((file, table))
    for file, table in tables:
        with skipping(file.name, receipt):
            rows, how = table_documents(file, table, options, len(tables) > 1 or bool(documents))
            documents += rows
            receipt.append(ReceiptLine(file.name, "read", how))
    limits.check_count(len(documents), limits.most().documents, "documents")
    receipt.sort(key=lambda line: (natural_key(line.name), line.detail))
    if not documents:
        raise InputError(_why_nothing(receipt))
    if options.paired_folders:
        documents = pair_folders(documents, options.paired_folders, receipt)
    documents = with_distinct_ids(documents, receipt)
    for name, sheet in sheets:
        documents = join_sheet(documents, name, sheet, options.metadata_key, receipt)
    sheet_columns = [column for _, sheet in sheets for column in sheet.columns]
    documents, ambiguous = with_dates(documents, options, sheet_columns, receipt)
    languages = paired_languages(options.paired_columns or options.paired_folders, documents)
    receipt += text_problems(documents, languages)
    return Collection(_name(inputs), tuple(documents), languages, tuple(receipt), ambiguous_date=ambiguous)


def read_sheet(source: Input, options: ReadOptions) -> tuple[str, Table]:
    """A metadata sheet's name and table."""
    file = single_file(source)
    problems: list[ReceiptLine] = []
    with skipping(file.name, problems):
        table_file = replace(file, name=f"{file.stem}.tsv") if file.suffix == ".txt" else file
        if isinstance(table := read_file(table_file, replace(options, sheet=None)), Table):
            return file.name, table
        raise InputError("A metadata sheet must be a table, such as a CSV or XLSX file.")
    raise InputError(f"{file.name}: {problems[0].detail}")


def _read_all(
    files: Sequence[File], options: ReadOptions, receipt: list[ReceiptLine], progress: Progress
) -> list[tuple[File, Table | list[Work]]]:
    by_name: dict[str, list[tuple[File, Table | list[Work]]]] = {}
    done, total, characters = 0, sum(file.size + 1 for file in files), 0
    for file in files:
        progress(done / total, f"Reading {file.path.name}")
        done += file.size + 1
        with skipping(file.name, receipt):
            content = read_file(file, options)
            if any(content == earlier for _, earlier in by_name.get(file.name, ())):
                raise InputError("The same file was given twice.")
            by_name.setdefault(file.name, []).append((file, content))
            characters += sum(map(len, _texts(content)))
        limits.check_count(characters, limits.most().characters, "characters of text")
    # Files of the same name are ordered by content, so that the order of uploading never matters.
    return [
        each
        for same in by_name.values()
        for each in (sorted(same, key=lambda pair: _texts(pair[1])) if len(same) > 1 else same)
    ]


def _texts(content: Table | list[Work]) -> list[str]:
    if isinstance(content, Table):
        return [cell for _, cells in content.rows for cell in cells]
    return [work.text for work in content]


def _file_documents(
    contents: Sequence[tuple[File, Table | list[Work]]], options: ReadOptions, receipt: list[ReceiptLine]
) -> list[Document]:
    documents = []
    read = [(file, works) for file, works in contents if not isinstance(works, Table)]
    for (file, works), name in zip(read, distinct([file.stem for file, _ in read]), strict=True):
        if options.paired_columns:
            receipt.append(ReceiptLine(file.name, "skipped", "It is not a table, so it has no paired columns."))
            continue
        documents += work_documents(file, name, works, options)
        count = f"{len(works):,} texts, " if len(works) > 1 else ""
        receipt.append(ReceiptLine(file.name, "read", count + works[0].how))
    receipt += remarks([(file.name, works) for file, works in read])
    return with_dates_from_names(documents)


def _describes(table: Table, documents: Sequence[Document]) -> bool:
    """Whether a table that came with files is their metadata sheet: it has no text, and it names them."""
    if not documents or usual_name(TEXT_NAMES, table.columns):
        return False
    return DocumentIndex(documents).best_column(table)[1] >= max(1, min(len(documents), len(table.rows)) / 2)


def _why_nothing(receipt: Sequence[ReceiptLine]) -> str:
    if not receipt:
        return "There is no file to read. Give text files, a table, a folder or a zip."
    first = min(receipt, key=lambda line: "hidden" in line.detail)
    others = f" ({len(receipt) - 1:,} more could not be read either.)" if len(receipt) > 1 else ""
    return f"{first.name}: {first.detail}{others}"


def _name(inputs: Sequence[Input]) -> str:
    paths = sorted(each.name if isinstance(each, Upload) else Path(each).resolve().name for each in inputs)
    names = list(dict.fromkeys(path.split("/")[0] for path in paths))
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"
