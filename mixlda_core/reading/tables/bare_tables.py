"""Tables that only their shape tells from prose: MALLET's lines with spaces, and a CSV that is named as plain text."""

import csv
import io
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from mixlda_core.reading.metadata.dates import parse_date

DOUBT = (
    "Its lines look like the rows of a table, but it was read as one text. "
    "If each line is a document, choose the format csv."
)

#: A first cell, as sentences seldom begin: with a digit, a file's name, an unspaced separator, or a label after it.
_FIRST_CELL = re.compile(r'\n(?:"[^"]*+"[,;\t]\S|[^\s\d,;._]*+(?:\d|[,;]"?\w|\.[a-z]{3}|_\w| ++(?:X|\d{4}\S*+) ))')
_YEAR_CELL = re.compile(r"[,;]\d{4}[-,;\n]")
_NAME = re.compile(r"(?=.*(?:\d|_|\.[a-z]{3,4}$|://))(?!.*\d:\d)[^\s,;\"(\[]*[^\W_]")
_LABEL = re.compile(r"X|[a-z]{2}[\w-]*|[A-Z]{2}[\w-]*|\w*[\d_][\w-]*")
_FUNCTION_WORD = re.compile(r"(?i)and|the|of|to|for|but|that|und|der|die|das|et|le|la|les|el|que")
_SAMPLE_CHARACTERS = 3_000_000
_SAMPLE_ROWS = 200
_TITLE_ROWS = 5
_LONGEST_TITLE = 200
_LONGEST_NAME = 200


class Likeness(IntEnum):
    """How much a text looks like a table."""

    NONE = 0
    POSSIBLE = 1
    SURE = 2


def likeness(text: str) -> Likeness:
    """Judge how much a file that is named as plain text looks like a table, separated by spaces or otherwise."""
    sample = text if len(text) <= _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS].rpartition("\n")[0]
    return _sample_likeness(sample)


@lru_cache(maxsize=1)  # a file is judged when its format is chosen, and again when it is read
def _sample_likeness(sample: str) -> Likeness:
    """Most prose fails the first, quick test."""
    beginning = "\n" + sample[: _TITLE_ROWS * _LONGEST_TITLE]
    if "\n" not in sample or not (_FIRST_CELL.search(beginning) or _YEAR_CELL.search(beginning)):
        return Likeness.NONE
    return max(spaced_likeness(sample)[0], *(_separated_by(sample, each) for each in ",;\t"))


def spaced_likeness(text: str) -> tuple[Likeness, int]:
    """Judge whether each line is a name, a label and a text, and count the title lines before the first such."""
    lines = text.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]
    rows = [line.split(None, 2) for line in lines if line.strip() and not line.startswith("```")]
    start = next((place for place, cells in enumerate(rows[:_TITLE_ROWS]) if _is_name(cells[0])), 0)
    if not _are_titles(rows[:start]):
        return Likeness.NONE, 0
    rows = rows[start:]
    if (
        len(rows) <= max(start, 1)
        or min(map(len, rows)) < 2
        or not _are_sentences([" ".join(cells[2:]) for cells in rows])
    ):
        return Likeness.NONE, 0
    names = [cells[0] for cells in rows]
    labels = [cells[1] for cells in rows]
    if len(set(names)) < len(names):
        return Likeness.NONE, 0
    are_plain = _are_dates(labels) or set(labels) == {"X"}
    if not all(map(_is_name, names)):
        return Likeness.POSSIBLE if are_plain and len(rows) > 2 else Likeness.NONE, start
    if are_plain:
        return Likeness.SURE, start
    # Numbered verses and the days of a diary are one text.
    recur = 3 * len(set(labels)) <= 2 * len(labels) and not any(map(_FUNCTION_WORD.fullmatch, labels))
    are_labels = all(map(_LABEL.fullmatch, labels))
    are_lettered = all(map(_has_letter, names))
    if recur and are_labels and are_lettered:
        return Likeness.SURE, start
    is_possible = (recur and are_labels) or (are_lettered and len(rows) > 2)
    return (Likeness.POSSIBLE if is_possible else Likeness.NONE), start


def _separated_by(text: str, separator: str) -> Likeness:
    """Judge whether the separator parts each line into a key, a text and perhaps more."""
    if separator not in text:
        return Likeness.NONE
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    filled = (cells for cells in reader if cells and cells[0].strip() and not cells[0].startswith("```"))
    rows = [[cell.strip() for cell in cells] for cells in islice(filled, _SAMPLE_ROWS)]
    possible = False
    for start in range(min(_TITLE_ROWS, len(rows) - 1, (len(rows) + 1) // 2)):
        if not _are_titles(rows[:start]) or (width := min(map(len, rows[start:]))) < 2:
            continue
        columns = [[cells[place] for cells in rows[start:]] for place in range(width)]
        if not any(map(_are_sentences, columns)):
            continue
        keys = columns[0]
        are_keys = len(set(keys)) == len(keys) and all(len(key.split()) == 1 for key in keys)
        are_names = are_keys and all(map(_is_name, keys))
        are_lettered = are_names and all(map(_has_letter, keys))
        is_even = max(map(len, rows[start:])) == width
        # Prose puts a space after its commas, and none inside 1,000. Verses are numbered before a tab.
        is_tight = f"{separator} " not in text[: text.find(separator) + 2] and not re.search(r"^\d+,\d+ ", text, re.M)
        is_tight &= separator != "\t"
        is_dated = any(map(_are_dates, columns))
        if is_even and (are_lettered or (is_tight and (are_names or is_dated))):
            return Likeness.SURE
        possible |= are_lettered or (is_tight and (are_keys or is_dated) and len(keys) > 2)
    return Likeness.POSSIBLE if possible else Likeness.NONE


def _is_name(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and _NAME.fullmatch(cell) is not None


def _has_letter(name: str) -> bool:
    """Return whether a name has real letters. Those of 1st and 12a do not make a name of a number."""
    return re.search(r"^[^\W\d]|[^\W\d]{3}", name) is not None


def _are_titles(rows: Sequence[Sequence[str]]) -> bool:
    """Return whether rows are short enough for titles, as they must be: what comes before a table is not read."""
    return all(len(" ".join(cells)) <= _LONGEST_TITLE for cells in rows)


def _are_dates(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"[\d./-]{4,10}", cell) and parse_date(cell) >= "1000" for cell in cells)


def _are_sentences(cells: Sequence[str]) -> bool:
    return 2 * sum(" " in cell or len(cell) > _LONGEST_NAME // 10 for cell in cells) > len(cells)
