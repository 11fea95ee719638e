"""The documents in one file, and their ids."""

from collections.abc import Container, Sequence
from dataclasses import replace

from mixlda_core.reading.files import File
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.records import Document, ReceiptLine
from mixlda_core.reading.tables.prose import title_column
from mixlda_core.reading.tables.row_texts import row_texts
from mixlda_core.reading.tables.table import Table, distinct, match_name
from mixlda_core.reading.work import Work
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

FROM_NAME = "the file name"
LEFT_OUT = "You left it out."


def work_documents(file: File, name: str, works: Sequence[Work], options: ReadOptions) -> list[Document]:
    """Make documents named for their file, with its folder and the parts of its name as metadata.

    Where works are cut into units, the column "work" tells them apart, by the file's distinct `name`.
    """
    folder, _, stem = file.stem.rpartition("/")
    parts = stem.split("_", max(len(options.name_fields) - 1, 0))
    from_name = {"folder": folder, **dict(zip(options.name_fields, parts, strict=False))}
    several = len(works) > 1 and works[-1].cut_from != 1
    documents = []
    for number, work in enumerate(works, 1):
        work_name = f"{name}#{work.cut_from or number}" if several else name
        metadata = work.metadata | from_name
        if options.tei_unit != "work":
            metadata = {"work": work_name} | metadata
        part = f"{work.cut_from}-{work.part}" if several and work.cut_from and work.part else work.part
        documents.append(
            Document(
                f"{file.stem}#{part or number}" if part or len(works) > 1 else file.stem,
                (work.text,),
                {column: value for column, value in metadata.items() if column and value},
                places=work.places,
                speakers=work.speakers,
                line_numbers=work.line_numbers,
                date_source=FROM_NAME if "date" in from_name else work.date_source,
            )
        )
    return documents


def table_documents(file: File, table: Table, options: ReadOptions, among_others: bool) -> tuple[list[Document], Work]:
    """Return a document for each row, and a work with no text that says how they were read.

    Rows with no id are numbered from 1.
    """
    if not table.rows:
        raise InputError("The table has a header but no rows.")
    rows = row_texts(table, options)
    texts = [table.columns.index(name) for name in rows.columns]
    others = [name for index, name in enumerate(table.columns) if index not in texts]
    id_name = table.guess_id_column(others) if options.id_column is None else options.id_column
    id_index = table.column(id_name) if id_name else None
    id_is_date = options.date_column and id_name and match_name(options.date_column, [id_name])
    metadata_columns = [
        (name, index)
        for index, name in enumerate(table.columns)
        if (index not in texts or (len(texts) > 1 and name == title_column(table)))
        and (index != id_index or id_is_date or not table.has_header)
    ]
    if not table.has_header:
        metadata_columns += [
            ("date", index) for _, index in metadata_columns if index != id_index and _holds_dates(table, index)
        ][:1]
    is_plain = file.name in options.plain_ids if options.plain_ids else not among_others
    prefix = "" if is_plain else f"{file.stem}#"
    origin = {"file": file.name} if among_others or prefix else {}
    documents = [
        Document(
            (cells[id_index] if id_index is not None else "") or f"{prefix}{number}",
            rows.texts[number - 1],
            origin | {name: cells[index] for name, index in metadata_columns},
        )
        for number, (_, cells) in enumerate(table.rows, 1)
    ]
    how = f"{counted(len(documents), 'row')}, {table.how}; {rows.how}"
    if id_index is not None:
        how += f", ids from '{table.columns[id_index]}'"
    return documents, Work("", how, removed=rows.removed, notices=table.notices)


def _holds_dates(table: Table, column: int) -> bool:
    sample = [cells[column] for _, cells in table.rows[:200] if cells[column]]
    return bool(sample) and all(len(cell) < 30 and parse_date(cell) >= "1000" for cell in sample)


def with_distinct_ids(
    documents: list[Document], receipt: list[ReceiptLine], first: Container[int] = ()
) -> list[Document]:
    """Number the repeats of an id. The documents at the places in `first` have the first claim to theirs."""
    order = sorted(range(len(documents)), key=lambda place: place not in first)
    ids = dict(zip(order, distinct([documents[place].id for place in order]), strict=True))
    result = []
    for place, document in enumerate(documents):
        unique = ids[place]
        if unique != document.id:
            receipt.append(ReceiptLine(unique, "notice", f"Renamed, as the id '{document.id}' was taken."))
            document = replace(document, id=unique)
        result.append(document)
    return result


def text_problems(documents: Sequence[Document], languages: Sequence[str]) -> list[ReceiptLine]:
    """Return receipt lines for documents that are empty, lack a translation, or repeat another.

    All of them are kept.
    """
    lines = []
    first_with: dict[tuple[str, ...], str] = {}
    for document in documents:
        blank = [not text or text.isspace() for text in document.texts]
        if all(blank):
            lines.append(ReceiptLine(document.id, "empty", "It holds no text."))
            continue
        if any(blank):
            missing = ", ".join(code for code, is_blank in zip(languages, blank, strict=True) if is_blank)
            lines.append(ReceiptLine(document.id, "notice", f"Its translation is missing in: {missing}."))
        if (first := first_with.setdefault(document.texts, document.id)) != document.id:
            lines.append(ReceiptLine(document.id, "duplicate", f"It has the same text as {first}; both are kept."))
    return lines


def without_documents(documents: Sequence[Document], ids: set[str], receipt: list[ReceiptLine]) -> list[Document]:
    """Return the documents without those in `ids`, and add a line to the receipt for each that is left out."""
    found = ids.intersection(document.id for document in documents)
    receipt += [ReceiptLine(name, "skipped", LEFT_OUT, "leave_out") for name in sorted(found)]
    receipt += [
        ReceiptLine(name, "notice", "No such file or document is there to leave out.") for name in sorted(ids - found)
    ]
    if len(found) == len(documents):
        raise InputError("Every document is left out. Keep at least one.")
    return [document for document in documents if document.id not in found]
