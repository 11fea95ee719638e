"""Reading everything that the user gave into one collection, with a receipt."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mixlda_core.reading.cleanup.boilerplate import without_boilerplate
from mixlda_core.reading.contents import read_file
from mixlda_core.reading.documents import (
    FROM_NAME,
    LEFT_OUT,
    table_documents,
    text_problems,
    with_distinct_ids,
    without_documents,
    work_documents,
)
from mixlda_core.reading.failures import skipping
from mixlda_core.reading.files import File, is_hidden, list_files, natural_key, single_file
from mixlda_core.reading.formats.registry import check_formats
from mixlda_core.reading.left_out import BOILERPLATE
from mixlda_core.reading.metadata.dating import date_columns, undated_notice
from mixlda_core.reading.metadata.name_dates import dates_in_names
from mixlda_core.reading.metadata.own_dates import with_own_dates
from mixlda_core.reading.metadata.sheet import Sheet, find_sheets, join_sheets
from mixlda_core.reading.metadata.sheet_dates import with_sheet_dates
from mixlda_core.reading.notices import merge_repeated_notices, reader_notices
from mixlda_core.reading.options import Input, ReadOptions, Upload
from mixlda_core.reading.pairing import pair_folders, paired_languages
from mixlda_core.reading.records import Collection, Document, ReceiptLine
from mixlda_core.reading.tables.table import Table, distinct
from mixlda_core.reading.work import Work
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress


def read_files(inputs: Sequence[Input], options: ReadOptions, progress: Progress) -> Collection:
    """Read the inputs into a collection: files first, by name, and then the rows of tables, in their order."""
    check_formats(options)
    receipt: list[ReceiptLine] = []
    given = [Sheet(*read_sheet(source, options)) for source in options.sheets]
    unwanted = set(options.leave_out)
    with list_files(inputs, receipt, options.plain_ids) as files:
        left_out = {file.name for file in files} & unwanted
        contents = _read_all([file for file in files if file.name not in left_out], options, receipt, progress)
    if strays := options.file_options.keys() - {file.name for file in files} - {sheet.name for sheet in given}:
        raise InputError(f"Options are given for {min(strays)}, which is not among the files.")
    receipt += [ReceiptLine(name, "skipped", LEFT_OUT, "leave_out") for name in left_out]
    read = _clean_across_files(
        [(file, each) for file, each in contents if not isinstance(each, Table)], options, receipt
    )
    documents = _file_documents(read, options, receipt)
    tables = [(file, each) for file, each in contents if isinstance(each, Table)]
    if given:
        tables = [(file, table) for file, table in tables if all(table.rows != each.table.rows for each in given)]
    tables, sheets = find_sheets(tables, documents)
    table_names = [""] * len(documents)
    for file, table in tables:
        with skipping(file.name, receipt):
            among_others = len(tables) > 1 or bool(documents)
            rows, account = table_documents(file, table, options.for_file(file.name), among_others)
            documents += rows
            table_names += [file.name] * len(rows)
            receipt.append(ReceiptLine(file.name, "read", account.how))
            read.append((file, [account]))
        limits.check_count(len(documents), limits.current().documents, "documents")
    receipt.sort(key=lambda line: (natural_key(line.name), line.detail))
    if not documents:
        raise InputError(_why_nothing(receipt))
    receipt += reader_notices([(file.name, works) for file, works in read], options)
    if options.paired_folders:
        documents = pair_folders(documents, options.paired_folders, receipt)
    plain_rows = {place for place, name in enumerate(table_names) if name and name in options.plain_ids}
    documents = with_distinct_ids(documents, receipt, first=plain_rows)
    table_of = {document.id: name for document, name in zip(documents, table_names, strict=False) if name}
    keyed = [sheet._replace(key=options.for_file(sheet.name).metadata_key) for sheet in sheets + given]
    joined = join_sheets(documents, keyed, options.metadata_key, receipt)
    joined = without_documents(joined, unwanted - left_out, receipt)
    # A date column that is named for all may be a sheet's. Otherwise the documents are first dated without the sheets.
    to_date = joined if options.date_column else without_documents(documents, unwanted - left_out, [])
    dated, ambiguous = with_own_dates(to_date, table_of, options, receipt)
    documents, doubtful = with_sheet_dates(joined, dated, keyed, options, receipt)
    receipt += undated_notice(documents, is_sought=any(line.name == "Dates" for line in receipt))
    ambiguous = ambiguous or doubtful
    languages = paired_languages(options.paired_columns or options.paired_folders, documents)
    receipt += text_problems(documents, languages)
    return Collection(
        _name(inputs), tuple(documents), languages, merge_repeated_notices(receipt), ambiguous_date=ambiguous
    )


def read_sheet(source: Input, options: ReadOptions) -> tuple[str, Table]:
    """Return a metadata sheet's name and table."""
    file = single_file(source)
    problems: list[ReceiptLine] = []
    with skipping(file.name, problems):
        own = replace(options, sheet=None, format="csv" if file.suffix == ".txt" else None).for_file(file.name)
        if isinstance(table := read_file(file, own), Table):
            return file.name, table
        raise InputError("A metadata sheet must be a table, such as a CSV or XLSX file.")
    raise InputError(f"{file.name}: {problems[0].detail}")


def _read_all(
    files: Sequence[File], options: ReadOptions, receipt: list[ReceiptLine], progress: Progress
) -> list[tuple[File, Table | list[Work]]]:
    by_name: dict[str, list[tuple[File, Table | list[Work]]]] = {}
    done = 0
    total = sum(file.size + 1 for file in files)
    characters = 0
    count = 0
    for file in files:
        progress(done / total, f"Reading {file.name.rpartition('/')[2]}")
        done += file.size + 1
        with skipping(file.name, receipt):
            content = read_file(file, options.for_file(file.name))
            if any(content == earlier for _, earlier in by_name.get(file.name, ())):
                raise InputError("The same file was given twice.")
            by_name.setdefault(file.name, []).append((file, content))
            characters += sum(map(len, _texts(content)))
            count += 0 if isinstance(content, Table) else len(content)
        limits.check_count(count, limits.current().documents, "documents")
        limits.check_count(characters, limits.current().characters, "characters of text")
    # Files of the same name are ordered by content, so that the order of uploading never matters.
    for same in by_name.values():
        if len(same) > 1:
            same.sort(key=lambda pair: _texts(pair[1]))
    return [each for same in by_name.values() for each in same]


def _texts(content: Table | list[Work]) -> list[str]:
    if isinstance(content, Table):
        return [cell for _, cells in content.rows for cell in cells]
    return [work.text for work in content]


def _clean_across_files(
    read: list[tuple[File, list[Work]]], options: ReadOptions, receipt: list[ReceiptLine]
) -> list[tuple[File, list[Work]]]:
    """Remove boilerplate and take dates from file names, both of which only show among many files."""
    single = [place for place, (_, works) in enumerate(read) if len(works) == 1 and not works[0].is_edition]
    if BOILERPLATE not in options.put_back:
        folders = [read[place][0].stem.rpartition("/")[0] for place in single]
        stripped = without_boilerplate([read[place][1][0] for place in single], folders)
        for place, work in zip(single, stripped, strict=True):
            read[place] = (read[place][0], [work])
    undated = [(file, works) for file, works in read if _lacks_date(works)]
    named = date_columns(options.name_fields) or options.date_column == ""
    dates = {} if named else dates_in_names([file.stem for file, _ in undated], receipt)
    for file, works in undated:
        if date := dates.get(file.stem):
            works[:] = [replace(work, metadata=work.metadata | {"date": date}, date_source=FROM_NAME) for work in works]
    return read


def _lacks_date(works: list[Work]) -> bool:
    if works[0].date_standing:
        return works[0].date_standing == "weak"
    filled = [name for work in works for name, value in work.metadata.items() if value]
    return not filled or not date_columns(list(dict.fromkeys(filled)))


def _file_documents(
    read: Sequence[tuple[File, list[Work]]], options: ReadOptions, receipt: list[ReceiptLine]
) -> list[Document]:
    documents = []
    for (file, works), name in zip(read, distinct([file.stem for file, _ in read]), strict=True):
        if options.paired_columns:
            receipt.append(ReceiptLine(file.name, "skipped", "It is not a table, so it has no paired columns."))
            continue
        documents += work_documents(file, name, works, options)
        count = f"{len(works):,} texts, " if len(works) > 1 else ""
        receipt.append(ReceiptLine(file.name, "read", count + works[0].how))
    return documents


def _why_nothing(receipt: Sequence[ReceiptLine]) -> str:
    if not receipt:
        return "There is no file to read. Give text files, a table, a folder or a zip."
    first = min(receipt, key=lambda line: (line.status != "skipped", is_hidden(line.name)))
    others = f" ({len(receipt) - 1:,} more could not be read either.)" if len(receipt) > 1 else ""
    return f"{first.name}: {first.detail}{others}"


def _name(inputs: Sequence[Input]) -> str:
    paths = sorted(each.name if isinstance(each, Upload) else Path(each).resolve().name for each in inputs)
    names = list(dict.fromkeys(path.split("/")[0] for path in paths))
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"
