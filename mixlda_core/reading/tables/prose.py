"""Choose the columns of a table that hold its running text."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mixlda_core.reading.pairing import named_language
from mixlda_core.reading.tables.abstracts import is_no_abstract
from mixlda_core.reading.tables.headers import is_question
from mixlda_core.reading.tables.table import TEXT_NAMES, Table, column_key, usual_name

#: As `column_key` spells them.
ABSTRACT_NAMES = ("abstract", "abstractnote", "abstracts", "abstracttext")
_TITLE_NAMES = ("title", "headline", "subject", "articletitle", "documenttitle", "itemtitle", "titel", "titre")
_POST_NAMES = ("tweet", "selftext")
#: These name what stands below a title. "Text" and "full text" name the whole.
_BODY_NAMES = ("body", "selftext", "content", "message", "post", "review", "description")
#: Columns of many words that are about the text, in a catalogue or a citation database.
_APPARATUS = re.compile(
    r"(?i)referenc|citation|affiliation|address|author|editor|keyword|terms|funding|acknowledg|publisher|licen[cs]e"
    r"|rights|journal|source|conference|sponsor|categor|\btags?\b|agent|provenance|publication|^field "
    r"|^(?-i:CR|C1|RP|FU|FX|AU|AF|DE|ID|SO)$"
)
#: These are the text only if no other column is.
_SECONDARY = re.compile(r"(?i)title|headline|^subject$|\bnotes?\b|summary|translat|traduc|übersetz|^TI$")
#: An address, a path, or a day and its time.
_NO_TEXT = re.compile(
    r"[a-z]+://|[A-Za-z]:[\\/]|[~.]{0,2}[\\/]{1,2}[^\\/]+[\\/]|[\d./-]{6,10}[ T][\d:]{4,8}[ A-Z\d:+.-]{0,20}$"
)
#: In scripts without spaces, about two characters.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\W\d_]{2,}")
_SAMPLE_ROWS = 500
_SAMPLE_CHARACTERS = 2000
_LEAST_WORDS = 4
#: References and the like are worth naming in the receipt if they are so long.
_LEAST_APPARATUS_WORDS = 15
#: A name of more words is a question, whatever they are.
_MOST_NAME_WORDS = 4
_TELLING_CHARACTERS = 300
#: So many words show a column's language by its commonest ones.
_TELLING_WORDS = 300


class TextColumns(NamedTuple):
    """The columns that are modelled, in order; the other columns of prose; and those such as references."""

    chosen: list[str]
    others: list[str]
    apparatus: list[str]


class _Column:
    """A sample of one column's cells."""

    def __init__(self, table: Table, index: int, is_in_database: bool) -> None:
        self.name = table.columns[index]
        rows = table.rows[:: len(table.rows) // _SAMPLE_ROWS + 1]
        self.cells = ["" if _NO_TEXT.match(cells[index]) else cells[index][:_SAMPLE_CHARACTERS] for _, cells in rows]
        wording = table.questions.get(self.name, self.name)
        self.is_question = is_question(wording) or len(wording.split()) > _MOST_NAME_WORDS
        self._is_in_database = is_in_database
        self._has_apparatus_name = bool(_APPARATUS.search(self.name))
        self.is_secondary = not self.is_question and bool(_SECONDARY.search(self.name))

    @cached_property
    def letters(self) -> int:
        """How many letters the sample has."""
        characters = np.frombuffer("".join(self.cells).encode("utf-32-le", "surrogatepass"), "<U1")
        return int(np.strings.isalpha(characters).sum())

    @cached_property
    def words(self) -> list[list[str]]:
        """The words at the beginning of each cell."""
        return [_WORD.findall(cell, 0, _TELLING_CHARACTERS) for cell in self.cells]

    @cached_property
    def is_apparatus(self) -> bool:
        """Whether it is about the text. An "address" or a "journal" in sentences is a text itself."""
        if self.is_question or not self._has_apparatus_name:
            return False
        words = [word for each in self.words for word in each]
        marks = sum(len(re.findall(r"\d+|;", cell[:_TELLING_CHARACTERS])) for cell in self.cells)
        is_list = 10 * marks > len(words) or 2 * sum(map(str.istitle, words)) > len(words)
        return self._is_in_database or is_list

    def is_prose(self, least_words: float = _LEAST_WORDS) -> bool:
        """Return whether it holds sentences: not names, figures, or answers that were picked from a list."""
        filled = [words for words in self.words if words]
        words = [word for each in filled for word in each]
        if not words or len(words) < (least_words - self.is_question) * len(filled):
            return False
        if self.is_apparatus:
            return len(words) >= _LEAST_APPARATUS_WORDS * len(filled)
        parts = [part.strip() for cell in self.cells for part in re.split("[;,|]", cell[:_TELLING_CHARACTERS])]
        is_varied = 2 * sum(map(len, set(parts))) > sum(map(len, parts))
        capitalised = sum(map(str.istitle, words)) / len(words)
        return is_varied and (capitalised < 0.6 or self.is_secondary)

    def is_version_of(self, other: "_Column") -> bool:
        """Return whether it is the other column over again: cleaned, cut short, or in another language."""
        own, theirs = ([[word.lower() for word in words] for words in each.words] for each in (self, other))
        shared = sum(len(set(one) & set(two)) for one, two in zip(own, theirs, strict=True))
        if 2 * shared > sum(len(set(words)) for words in own):
            return True
        counts = [Counter(word for words in each for word in words) for each in (own, theirs)]
        if named_language(self.name) and named_language(other.name):
            return True
        commonest = [{word for word, _ in each.most_common(15)} for each in counts]
        is_telling = min(each.total() for each in counts) >= _TELLING_WORDS and not self.is_question
        return is_telling and len(commonest[0] & commonest[1]) < 3


def text_columns(table: Table, named: Sequence[str] = ()) -> TextColumns:
    """Return the columns that the user has `named`, or else those that hold the text; and the other prose."""
    is_in_database = abstract_column(table) is not None
    columns = {name: _Column(table, index, is_in_database) for index, name in enumerate(table.columns)}
    chosen = _as_named(table, named) or _guessed(table, columns)
    prose = [each for name, each in columns.items() if name not in chosen and each.is_prose(_LEAST_WORDS - 1)]
    others = [each.name for each in prose if not each.is_apparatus]
    return TextColumns(chosen, others, [each.name for each in prose if each.is_apparatus])


def abstract_column(table: Table) -> str | None:
    """Return the column of abstracts, if the table has one."""
    return usual_name(["ab"] if table.is_web_of_science else ABSTRACT_NAMES, table.columns)


def title_column(table: Table) -> str | None:
    """Return the column of titles, if the table has one."""
    return usual_name(["ti"] if table.is_web_of_science else _TITLE_NAMES, table.columns)


def _as_named(table: Table, named: Sequence[str]) -> list[str]:
    """A name that is no column's may be several, with commas between them."""
    names = []
    for name in named:
        parts = name.split(",")
        names += parts if not table.find(name) and all(map(table.find, parts)) else [name]
    return list(dict.fromkeys(table.columns[table.column(name)] for name in names))


def _guessed(table: Table, columns: dict[str, _Column]) -> list[str]:
    main = usual_name(TEXT_NAMES, table.columns) or _posts_text(columns)
    abstract = abstract_column(table)
    if not main and abstract:
        index = table.column(abstract)
        if not all(is_no_abstract(cells[index]) for _, cells in table.rows):
            return [abstract]
        main = title_column(table)
    chosen = [main] if main else _all_prose(table, _by_letters(columns))
    title = title_column(table)
    if title and title not in chosen and _belongs_above(columns[title], columns[chosen[0]]):
        return [title, *chosen]
    return chosen


def _by_letters(columns: dict[str, _Column]) -> list[_Column]:
    return sorted(columns.values(), key=lambda column: -column.letters)


def _posts_text(columns: dict[str, _Column]) -> str | None:
    """Return a column such as "tweet" or "record.text", however short its texts are."""
    filled = [column.name for column in _by_letters(columns) if column.letters]
    nested = (name for name in filled if column_key(name.rpartition(".")[2]) in TEXT_NAMES)
    return usual_name(_POST_NAMES, filled) or next(nested, None)


def _all_prose(table: Table, ranked: list[_Column]) -> list[str]:
    """Return the longest column of prose, with the others that say something else in the same language."""
    own = [column for column in ranked if not column.is_apparatus]
    prose = [column for column in own if column.is_prose()]
    primary = [column for column in prose if not column.is_secondary]
    if not primary or not table.has_header:
        titles = [column for column in own if column.name == title_column(table)]
        is_catalogue = bool(titles) and ranked[0].is_apparatus
        return [(prose or (titles if is_catalogue else ranked))[0].name]
    # A few short remarks are no second text beside a long one that is called a translation or a note.
    if prose[0].letters > 3 * primary[0].letters and prose[0].name != title_column(table):
        return [prose[0].name]
    chosen = {primary[0].name, *(column.name for column in primary[1:] if not column.is_version_of(primary[0]))}
    return [name for name in table.columns if name in chosen]


def _belongs_above(title: _Column, body: _Column) -> bool:
    """Return whether titles are part of what was written, as those of posts are, and do not just name a work."""
    alone = sum(bool(above) and not below for above, below in zip(title.cells, body.cells, strict=True))
    is_body = column_key(body.name) in _BODY_NAMES or 5 * alone >= len(title.cells)
    return is_body and title.is_prose(least_words=2) and not title.is_version_of(body)
