"""The texts of a table's rows, with an account of what is left out of them."""

from collections.abc import Sequence
from typing import NamedTuple

from mixlda_core.reading.cleanup.posts import clean_posts
from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.left_out import COPYRIGHT_NOTICES, HEADINGS, OTHER_COLUMNS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.abstracts import publishers_notices, section_headings
from mixlda_core.reading.tables.prose import abstract_column, text_columns
from mixlda_core.reading.tables.table import Table, listed
from mixlda_core.reading.work import Removed, Work, excerpt


class RowTexts(NamedTuple):
    """The `columns` that were read, each row's text in each language, and what the receipt says of them."""

    columns: list[str]
    texts: list[tuple[str, ...]]
    how: str
    removed: tuple[Removed, ...]


def row_texts(table: Table, options: ReadOptions) -> RowTexts:
    """Join each row's columns of text; or keep them apart, if they are paired languages."""
    chosen, others, apparatus = text_columns(table, options.text_columns)
    if options.paired_columns:
        chosen = [table.columns[table.column(name)] for name in options.text_columns]
        others = apparatus = []
    elif OTHER_COLUMNS in options.put_back:
        chosen, others = chosen + others, []
    removed = [_left_out(table, name) for name in others]
    cleaned = []
    described = []
    for name in chosen:
        cells, remark, accounts = clean_posts(_cells(table, name), options)
        removed += accounts
        if name == abstract_column(table):
            works = [remove_marked(_marked_abstract(cell), options.put_back) for cell in cells]
            removed += (account for work in works for account in work.removed)
            cells = [work.text for work in works]
        cleaned.append(cells)
        described.append(_described(table, name) + remark)
    texts = list(zip(*cleaned, strict=True))
    if len(chosen) > 1 and not options.paired_columns:
        texts = [("\n\n".join(filter(None, cells)),) for cells in texts]
    how = f"text from {', '.join(described)}"
    if others or apparatus:
        how += f" (not from {listed([repr(name) for name in others + apparatus], 10)})"
    return RowTexts(chosen, texts, how, tuple(removed))


def _cells(table: Table, name: str) -> Sequence[str]:
    index = table.columns.index(name)
    return [cells[index] for _, cells in table.rows]


def _described(table: Table, name: str) -> str:
    question = table.questions.get(name)
    return f"'{name}' ({excerpt(question)})" if question else f"'{name}'"


def _left_out(table: Table, name: str) -> Removed:
    """Count the words of a column that is not modelled, and quote its first cell under its name."""
    cells = list(filter(None, _cells(table, name)))
    words = sum(len(cell.split()) for cell in cells)
    return Removed(OTHER_COLUMNS, words, (f"{excerpt(name, 40)}: {excerpt(cells[0], 60)}",))


def _marked_abstract(abstract: str) -> Work:
    work = Work(abstract).marked(publishers_notices(abstract), COPYRIGHT_NOTICES)
    return work.marked(section_headings(abstract), HEADINGS)
