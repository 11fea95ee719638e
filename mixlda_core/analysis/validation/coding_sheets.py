"""Write the sheet on which a sample is coded outside the app, and read it back as a spreadsheet has saved it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count
from pathlib import PurePath
from typing import NamedTuple

import pandas as pd

from mixlda_core.model.blind_samples import BlindSample, Code, DealtPassage
from mixlda_core.reading.collect import read_sheet
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.tables.table import listed, match_name
from mixlda_core.reading.work import excerpt
from mixlda_core.support.errors import InputError

_SPELLINGS = {
    Code.YES: "yes y 1 true oui o vrai ja j wahr sí si sì sim verdadero vero tak да 是 はい",
    Code.NO: "no n 0 false non faux nein nee nej falsch falso não nao nie нет 否 不是 いいえ",
    Code.UNSURE: "unsure unclear maybe skip ? - na n/a",
}
_CODES = {word: code for code, words in _SPELLINGS.items() for word in words.split()} | {"": Code.UNREAD}
#: A spreadsheet may show a whole number with decimals.
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0*)?")
_COMPARED_CHARACTERS = 200
#: A reader may have written in a few rows' texts. More strange rows than this share are another sample's.
_MOST_STRANGE = 0.2


class Row(NamedTuple):
    """One row of a coded sheet. `item` counts from 0, and a cell that the sheet lacks is empty."""

    item: int
    code: Code
    id: str
    text: str
    theme: str
    sample: str


@dataclass(frozen=True)
class CodedSheet:
    """A reader's sheet as it was read, before it is matched to a sample."""

    name: str
    rows: tuple[Row, ...]

    @property
    def size(self) -> int:
        """The highest item number."""
        return max(row.item for row in self.rows) + 1

    @property
    def notice(self) -> str:
        """A caution if nothing in the sheet says which sample it is of; else empty."""
        if any(row.id or row.text or row.sample for row in self.rows):
            return ""
        return f"{self.name} has no id, text or sample, so it could not be checked that its items are this sample's."

    def is_of(self, sample: BlindSample) -> bool:
        """Tell whether its rows are a sample's items."""
        if self.size > len(sample.items) or any(row.sample.lower() not in ("", sample.key) for row in self.rows):
            return False
        strange = sum(not _is_same_passage(row, sample.items[row.item]) for row in self.rows)
        return strange <= _MOST_STRANGE * len(self.rows)

    def asks_about(self, theme: str) -> bool:
        """Tell whether its readers were asked about this theme, as far as the sheet says."""
        return _is_like(self.rows[0].theme, theme, 0.9) is not False


def blank_sheet(sample: BlindSample) -> pd.DataFrame:
    """Tabulate a sample as coding_sheet.csv, with nothing that shows the model's verdict."""
    rows = [(number, item.document, item.text, "") for number, item in enumerate(sample.items, 1)]
    return pd.DataFrame(rows, columns=["item", "id", "text", "code"]).assign(theme=sample.theme, sample=sample.key)


def read_coded_sheet(source: Input | pd.DataFrame, name: str = "The table") -> CodedSheet:
    """Read a coded sheet from a CSV file or workbook, or from a table that is then called `name`."""
    if isinstance(source, pd.DataFrame):
        columns = [str(column) for column in source.columns]
        lines = [["" if pd.isna(cell) else str(cell) for cell in line] for line in source.itertuples(index=False)]
    else:
        name, table = read_sheet(source, ReadOptions(text_column="code", id_column="item"))
        columns = table.columns
        lines = [cells for _, cells in table.rows]
    places = {field: columns.index(found) for field in Row._fields if (found := match_name(field, columns))}
    if not {"item", "code"} <= places.keys():
        raise InputError(
            f"{name} is not a coding sheet: it needs the columns item and code, and has {listed(columns)}."
        )
    records = ({field: line[place].strip() for field, place in places.items()} for line in lines)
    rows = tuple(_row(record, name) for record in records if record["item"] or record["code"])
    if not any(row.code in (Code.YES, Code.NO) for row in rows):
        raise InputError(f"{name} has no answers. Write yes or no in its column 'code', and save it.")
    codes: dict[int, Code] = {}
    for row in rows:
        if row.code and codes.setdefault(row.item, row.code) != row.code:
            raise InputError(f"{name} has item {row.item + 1} twice, with different codes. Give each reader a file.")
    return CodedSheet(name, rows)


def _row(record: Mapping[str, str], name: str) -> Row:
    number = _WHOLE_NUMBER.fullmatch(record["item"])
    if not number or not int(number[1]):
        raise InputError(
            f"{name} has '{excerpt(record['item'], 30)}' in its column 'item', where a number from 1 belongs."
        )
    written = unicodedata.normalize("NFKC", record["code"]).casefold().strip(" .!'")
    if whole := _WHOLE_NUMBER.fullmatch(written):
        written = whole[1]
    if written not in _CODES:
        raise InputError(
            f"Item {number[1]} of {name} is coded '{excerpt(record['code'], 30)}'. "
            "Write yes or no, or ? if you cannot tell."
        )
    return Row(int(number[1]) - 1, _CODES[written], *(record.get(field, "") for field in Row._fields[2:]))


def _is_same_passage(row: Row, item: DealtPassage) -> bool:
    """Compare by the text if it is legible: a spreadsheet turns ids such as 007 and 3-4 into numbers and dates."""
    is_like = _is_like(row.text, item.text, 0.7)
    if is_like is not None:
        return is_like
    return bool(row.sample) or not row.id or row.id.lstrip("'0") == item.document.lstrip("'0")


def _is_like(saved: str, original: str, least: float) -> bool | None:
    """Compare the beginnings of two texts; None if the saved one is empty, or lost to a code page's question marks."""
    saved, original = (" ".join(text.split())[:_COMPARED_CHARACTERS].lstrip("'") for text in (saved, original))
    if not saved or saved.count("?") > len(saved) / 4:
        return None
    if saved == original:
        return True
    same = SequenceMatcher(None, saved, original, autojunk=False).get_matching_blocks()
    return sum(block.size for block in same) >= least * (max(len(saved), len(original)) - saved.count("?"))


def with_sheets(sample: BlindSample, sheets: Iterable[CodedSheet]) -> BlindSample:
    """Add a reader for each sheet, named after its file. A sheet that the sample has already is not added again."""
    saved = sample.readers
    for sheet in sheets:
        _check_belongs(sheet, sample)
        stem = PurePath(sheet.name).stem
        codes = {row.item: row.code for row in sheet.rows if row.code}
        same = (each for each in saved if each.name.startswith(stem))
        if any({item: code for item, code in enumerate(each.codes) if code} == codes for each in same):
            continue
        taken = {reader.name for reader in sample.readers}
        names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
        sample = sample.with_codes(next(name for name in names if name not in taken), codes)
    return sample


def _check_belongs(sheet: CodedSheet, sample: BlindSample) -> None:
    if not sheet.is_of(sample):
        raise InputError(
            f"{sheet.name} is from another sample: its passages are not the {len(sample.items):,} dealt for "
            f"“{sample.theme}”. Use the model and topic that dealt it."
        )
    if not sheet.asks_about(sample.theme):
        raise InputError(
            f"{sheet.name} is from another sample: it asks about “{excerpt(sheet.rows[0].theme)}”, "
            f"not “{sample.theme}”."
        )
