"""Find a table's header: below a title, in several rows as survey programs write it, or nowhere."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from mixlda_core.reading.metadata.cells import missing_codes
from mixlda_core.reading.tables.table import HEADER_SEARCH_ROWS, column_key, names_in

_QUESTION = re.compile(
    r"(?i)[?？؟](?:\s*[(\[].*[)\]])?[\s*]*$|^(?:q?\d+[.):]\s*)?"
    r"(?:please|describe|tell us|explain|any other|additional comments|bitte|veuillez|por favor)\b"
    r"|^(?:what|which|how|why|when|where)\b.{0,40}\b(?:do|did|would|are|were|have) you\b"
)
#: A number, date or time.
_FIGURES = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*(?:[AP]M.*)?")
#: Qualtrics's third row.
_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")
#: What SurveyMonkey's second row says under a question with one answer.
_ANSWER_KINDS = ("openendedresponse", "response")
_CODE = re.compile(r"V\d+")
_QUESTION_CODE = re.compile(r"(?i)Q\d+(?:[._]\w+)*")
#: What heads the other columns of a survey that was typed by hand.
_ABOUT_PEOPLE = ("name", "respondent", "participant", "person", "student", "age", "gender", "sex", "email", "group")
_LONGEST_NAME = 60
_MOST_NAME_WORDS = 5
_TITLE_ROWS = 5

Rows = list[list[str]]


class Header(NamedTuple):
    """The header's first row, its number of rows (0 if there is none), and the columns' names.

    `questions` has, by its index, the wording of each column that is named by a code.
    """

    start: int
    height: int
    names: list[str]
    questions: dict[int, str]
    is_doubtful: bool = False


def is_question(name: str) -> bool:
    """Return whether a cell is worded or numbered as a survey's question."""
    return bool(_QUESTION_CODE.fullmatch(name[:300]) or _QUESTION.search(name[-300:]) or _QUESTION.match(name[:300]))


def find_header(rows: Rows, wanted: Sequence[str]) -> Header:
    """Find the header among a table's first rows. `wanted` has the columns that the user has named."""
    for start in range(min(_TITLE_ROWS, len(rows) - 1)):
        if _has_parts_below(rows[start], rows[start + 1], rows[start + 2 :]):
            return Header(start, 2, _joined_names(rows[start], rows[start + 1]), {})
    start = _first_row(rows[:HEADER_SEARCH_ROWS], wanted)
    if len(rows) > start + 2 and _is_group_header(rows[start], rows[start + 1], wanted):
        start += 1
    names, *below = rows[start : start + HEADER_SEARCH_ROWS]
    codes = [place for place, cells in enumerate(below[:2], 1) if any(map(_IMPORT_ID.match, cells))]
    if codes == [2] or (below and _repeats_in_words(names, below[0], below[1:])):
        pairs = list(zip_longest(names, below[0], fillvalue=""))
        names = [worded if not name or _CODE.fullmatch(name) else name for name, worded in pairs]
        questions = {
            place: worded for place, (name, worded) in enumerate(pairs) if column_key(name) != column_key(worded)
        }
        return Header(start, 3 if codes else 2, names, questions)
    if codes:
        return Header(start, 2, names, {})
    if names_in(names, wanted):
        return Header(start, 1, names, {})
    return _unknown_header(start, names, below)


def _first_row(rows: Rows, wanted: Sequence[str]) -> int:
    """Return the first row that is about as full as the fullest; a title fills one or two cells."""
    filled = [sum(map(bool, cells)) for cells in rows]
    fullest = max(filled)
    first = next(index for index, count in enumerate(filled) if count > fullest / 2)
    # Known names settle it, but only near the top: further down, "text" or "date" is just a cell's value.
    last = max(filled.index(fullest), first + 3 if fullest == 1 else first)
    scores = [names_in(cells, wanted) * count for cells, count in zip(rows[: last + 1], filled, strict=False)]
    if max(scores) > 1 or (fullest == 1 and max(scores)):
        return scores.index(max(scores))
    return next(index for index, count in enumerate(filled) if count > fullest / 2 and count >= fullest - 1)


def _is_group_header(cells: list[str], below: list[str], wanted: Sequence[str]) -> bool:
    """Return whether a row of unknown words leaves the text below it unnamed, as a title over several columns does."""
    longest = max(range(len(below)), key=lambda place: len(below[place]))
    if any(cells[longest : longest + 1]) or names_in(cells, wanted) or any(map(str.isdigit, "".join(cells))):
        return False
    return len(below[longest].split()) > 3 and not any(cell and cell in below for cell in cells)


def _columns(rows: Rows) -> list[list[str]]:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _columns_of_figures(rows: Rows) -> list[int]:
    """Return the columns that have a number or a date in every row."""
    return [place for place, column in enumerate(_columns(rows)) if all(map(_FIGURES.fullmatch, column))]


def _has_parts_below(upper: list[str], lower: list[str], body: Rows) -> bool:
    """Return whether a second row divides the first one's questions, and is empty under those that it does not."""
    if lower[0] or not upper[0] or sum(map(bool, upper)) < 2 or _FIGURES.fullmatch(upper[0]):
        return False
    kinds = {column_key(cell) for cell in lower}
    if _ANSWER_KINDS[0] in kinds or (_ANSWER_KINDS[1] in kinds and column_key(upper[0]) == "respondentid"):
        return True
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    fills_gaps = all(above or under for above, under in pairs) and not all(above for above, _ in pairs)
    are_names = all(len(cell.split()) <= _MOST_NAME_WORDS and not _FIGURES.fullmatch(cell) for cell in lower)
    return fills_gaps and are_names and bool(body) and all(cells[0] for cells in body) and not names_in(lower[:1], ())


def _joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """Name each column by its question, which may stand further left, and its part."""
    names = []
    question = ""
    for above, part in zip_longest(upper, lower, fillvalue=""):
        question = above or question
        if names_in([part], ()):
            names.append(part)
        elif part and column_key(part) not in _ANSWER_KINDS:
            names.append(f"{question} - {part}")
        else:
            names.append(question if above or part else "")
    return names


def _repeats_in_words(codes: list[str], worded: list[str], body: Rows) -> bool:
    """Return whether a second row words the first one's codes: it has names or questions where others have figures."""
    if worded == codes or any(map(_FIGURES.fullmatch, (*codes, *worded))):
        return False
    same = sum(bool(code) and column_key(code) == column_key(cell) for code, cell in zip(codes, worded, strict=False))
    body = [cells for cells in body if not any(map(_IMPORT_ID.match, cells))]
    coded = [place for place, code in enumerate(codes[: len(worded)]) if _QUESTION_CODE.fullmatch(code[:300])]
    if len(coded) > 1 and all(is_question(worded[place]) for place in coded):
        return True
    figures = [worded[place] for place in _columns_of_figures(body) if place < len(worded)]
    has_words = bool(figures) and all(figures) and not missing_codes(figures)
    is_short = all(len(code.split()) <= 2 for code in codes)
    asks = any(is_question(cell) and not names_in([code], ()) for code, cell in zip(codes, worded, strict=False))
    return is_short and has_words and bool(same or names_in(worded, ()) or asks)


def _unknown_header(start: int, cells: list[str], below: Rows) -> Header:
    """Judge a first row with no known name: by whether its cells are like those below, or else by their length."""
    others = [row for row in below if row != cells and len(row) == len(cells)]
    pairs = list(zip(cells, _columns(others), strict=False))
    alike = sum(_is_like(cell, column) for cell, column in pairs) or cells[0].isdigit()
    known = sum(column_key(cell) in _ABOUT_PEOPLE or _heads_figures(cell, column) for cell, column in pairs)
    questions = sum(is_question(cell) and not any(map(is_question, column[:5])) for cell, column in pairs)
    if known + questions > alike:
        return Header(start, 1, cells, {}, is_doubtful=known + questions < 2 and _is_long(cells))
    is_prose = any(len(cell.split()) >= max(4, *(len(each.split()) / 2 for each in column)) for cell, column in pairs)
    if alike or is_prose or _is_long(cells):
        return Header(start, 0, [], {})
    own, other = (max(len(cell.split()) for cell in row) for row in (cells, below[0] if below else [""]))
    return Header(start, 1, cells, {}, is_doubtful=bool(below) and own > 1 and 2 * own >= other)


def _is_long(cells: list[str]) -> bool:
    return any(len(cell) > _LONGEST_NAME or len(cell.split()) > _MOST_NAME_WORDS for cell in cells)


def _is_like(cell: str, column: list[str]) -> bool:
    """Return whether a cell is numbered or dated as those below it are, or recurs among them."""
    shape = re.sub(r"\d", "0", cell.casefold())
    shapes = [re.sub(r"\d", "0", each.casefold()) for each in column if len(each) == len(cell)]
    is_numbered = "0" in shape and 2 * shapes.count(shape) > len(column)
    is_dated = all(re.match(r"[12]\d{3}\b", each) for each in (cell, *column))
    return is_numbered or is_dated or (bool(cell) and cell.casefold() in map(str.casefold, column))


def _heads_figures(cell: str, column: list[str]) -> bool:
    filled = [each for each in column if each and each[0] not in "([" and not missing_codes([each])]
    is_name = any(map(str.isalpha, cell)) and not missing_codes([cell]) and not _FIGURES.fullmatch(cell)
    return is_name and len(filled) > 1 and all(map(_FIGURES.fullmatch, filled))
