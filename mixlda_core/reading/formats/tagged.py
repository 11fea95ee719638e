"""Tagged text: CoNLL, the vertical files of TreeTagger, CWB and Sketch Engine, and tags joined to words."""

import csv
import html
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mixlda_core.reading.failures import parsing_by_library
from mixlda_core.reading.formats.tagged_columns import split_heading, word_column
from mixlda_core.reading.left_out import FRONT_MATTER
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.table import TEXT_NAMES, Table, usual_name
from mixlda_core.reading.work import Work
from mixlda_core.support import limits

_NUMBERED = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5,}")
_WORD_NUMBER = re.compile(r"\d{1,6}(?:[-.]\d{1,6})?")
_TAGGED = re.compile(r"\S+\t(?:\S+\t)?(?:[A-Z$][^\sa-z]\S*|[A-Z]|[^\w\s]+)(?:\t\S+)*\s*")
#: A longer beginning may end in the middle of a line.
_WHOLE = 1000
_PADDING = re.compile(" ?\t ?")
_PUNCTUATION = re.compile(r"(?:\d+\t)?[.,!?。][\t ]\S|(?:SENT|PUNC?T?|\$\.)\t[.!?。](?:\t|$)")
_WORDS_ONLY = re.compile(r"\S{1,80}(?:(?:\t\S{1,200})++| [^\sa-z]{1,12}(?: \S{1,40}){0,3})\s*+")
_INLINE_TAG = re.compile(r"(?<=\S)(?:[/_][^\s/_]{1,12}+|\|\S{1,100}+)(?!\S)")
_TAGGED_PUNCTUATION = re.compile(r" [.,][/_|]\S")
_STRUCTURE = re.compile(r"""<(/?)([\w:.-]++)((?:"[^"]*+"|[^<>])*+)>\s*""")
_ATTRIBUTE = re.compile(r"""\b([\w-]{1,40}) ?= ?(?:"([^"]*+)"|'([^']*+)'|([^\s"'/]++))""")
_NEW_DOCUMENT = re.compile(r"# ?newdoc(?: id ?= ?(.*))?")
_COLUMNS = re.compile(r"# ?global\.columns ?= ?(.*)")
#: A sentence's end as the first cell, or the second after a number; with its separator.
_CSV_PUNCTUATION = re.compile(r'\n(?:"?\d++"?[,;\t])?(?:"[.!?。]"([,;\t])|[.!?。]([,;])\S)')
#: A document's attributes, and its words with the white space after each.
_Document = tuple[dict[str, str], list[str]]
_SAMPLE = 5000


def is_tagged(beginning: str, surely: bool = False) -> bool:
    """Return whether nearly every line is a word with its tags. Punctuation with a line of its own says so `surely`."""
    lines = beginning.splitlines()[: -1 if len(beginning) > _WHOLE else None]
    rows = [_PADDING.sub("\t", line.strip(" ")) for line in lines if line.strip() and line[0] not in "#<`"]
    # A title may come first, and a row may be damaged.
    least = max(3, 0.9 * len(rows) - 2)
    if any(map(_PUNCTUATION.match, rows)) and sum(map(bool, map(_WORDS_ONLY.fullmatch, rows))) >= least:
        return True
    return (
        not surely
        and sum(bool(_NUMBERED.fullmatch(row) or _TAGGED.fullmatch(row)) for row in rows) >= max(3, 0.9 * len(rows))
        and all(len(cell) < 200 and cell.count(" ") < 3 for row in rows for cell in row.split("\t"))
    )


def is_saved_by_spreadsheet(beginning: str) -> bool:
    """Return whether the text is tagged text with quotes or commas in place of its tabs."""
    return "\n" in beginning and bool(_with_tabs(beginning))


def _with_tabs(text: str) -> str:
    """Restore the tabs of tagged text that a spreadsheet has saved with quotes or commas; "" for any other text."""

    def tabbed(part: str, separator: str) -> str:
        rows = csv.reader(io.StringIO(part), delimiter=separator)
        return "\n".join("\t".join(cells).rstrip("\t") for cells in rows)

    if not (found := _CSV_PUNCTUATION.search(text, 0, _SAMPLE)):
        return ""
    separator = found[1] or found[2]
    beginning = tabbed(text[:_SAMPLE], separator)
    if not is_tagged(beginning, surely=True) or _token_column(beginning.partition("\n")[0].split("\t")):
        return ""
    return tabbed(text, separator)


def from_token_table(table: Table) -> list[Work]:
    """Rebuild the texts in a table with a row for each word, as udpipe, spaCy and Stanza are saved.

    Any other table gives none.
    """
    if not (column := _token_column(table.columns)):
        return []
    word = table.column(column)
    name = usual_name(("docid", "documentid", "document", "doc", "file"), table.columns)
    key = table.column(name) if name else None
    documents: dict[str, list[str]] = {}
    for _, cells in table.rows:
        documents.setdefault("" if key is None else cells[key].replace("/", "-"), []).append(cells[word])
    how = f"tagged text, words from '{column}'"
    return [Work(" ".join(words), how, part=part if len(documents) > 1 else "") for part, words in documents.items()]


def _token_column(names: list[str]) -> str | None:
    is_tagged = usual_name(("pos", "upos", "xpos", "tag", "lemma"), names) and not usual_name(TEXT_NAMES, names)
    return usual_name(("token", "form", "word"), names) if is_tagged else None


def has_inline_tags(beginning: str) -> bool:
    """Return whether nearly every word carries a tag, as in ship/NN or ship_NN1, and so does punctuation."""
    if not any(map(beginning.__contains__, "/_|")) or not _TAGGED_PUNCTUATION.search(beginning):
        return False
    words = beginning.split()
    return sum(bool(_INLINE_TAG.search(word)) for word in words) >= 0.9 * len(words)


def read_inline_tags(text: str, options: ReadOptions) -> list[Work]:
    """Read text in which tags are joined to the words, as in ship/NN, without the tags."""
    return [Work(_INLINE_TAG.sub("", text), "tagged text")]


def read_tagged(text: str, options: ReadOptions) -> list[Work]:
    """Read the words of CoNLL or vertical text as written, with a work for each document that it marks.

    A contraction counts once, and not again in its parts.
    """
    text = _with_tabs(text) or text
    if "1.0\t" in text[:_SAMPLE]:  # pandas writes the words' numbers so
        text = re.sub(r"(?m)^(\d+)\.0\t", r"\1\t", text)
    separator = "\t" if "\t" in text else None
    heading, names, text = split_heading(text) if separator else ("", [], text)
    counter = _counter_column(text[:_SAMPLE], separator)
    is_conll = _COLUMNS.match(text) or (counter == 0 and separator and not re.search(r"^<\w", text[:_SAMPLE], re.M))
    word = word_column(_rows(text[:_SAMPLE], separator), names) if counter is None else counter + 1
    how = f"tagged text, words from column {word + 1}" if word and counter is None else "tagged text"
    documents: list[_Document] = [({}, [])]
    for piece in _conll_pieces(text) if is_conll else _vertical_pieces(text, separator, word):
        if isinstance(piece, dict):
            documents.append((piece, []))
            limits.check_count(len(documents) - 1, limits.current().documents, "documents")
        elif piece:
            documents[-1][1].append(piece)
        elif pieces := documents[-1][1]:
            pieces[-1] = pieces[-1].rstrip(" ")
    works = []
    for metadata, pieces in documents:
        if words := re.sub(r"\n{3,}", "\n\n", "".join(pieces).replace(" \n", "\n")).strip():
            name = metadata.pop("id", "").replace("/", "-")
            works.append(Work(words, how, metadata, date_source="the text's attributes", part=name))
    first, *others = works or [Work("", how)]
    first = first if others else Work(first.text, how, first.metadata)
    return [replace(first, text=heading + first.text).marked([(0, len(heading))], FRONT_MATTER), *others]


def _rows(beginning: str, separator: str | None) -> list[list[str]]:
    return [line.split(separator) for line in beginning.split("\n") if line.strip() and line[0] not in "#<`"]


def _counter_column(beginning: str, separator: str | None) -> int | None:
    """Return the column that counts each sentence's words, if there is one. The word stands after it."""
    rows = _rows(beginning, separator)
    for column in range(3):
        cells = [row[column].strip() for row in rows if len(row) > column + 1]
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 7]
        steps = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
        are_numbers = sum(bool(_WORD_NUMBER.fullmatch(cell)) for cell in cells) >= max(1, 0.9 * len(rows) - 2)
        if are_numbers and numbers and 2 * len(numbers) >= len(rows) and 3 * steps >= len(numbers) - 1:
            return column
    return None


def _conll_pieces(text: str) -> Iterator[str | dict[str, str]]:
    """Yield CoNLL's words and line breaks, and the attributes of each document as it opens."""
    import conllu

    # CoNLL-U Plus names its columns. Those that are not needed get names that the library does not parse.
    declared = _COLUMNS.match(text)
    columns = declared[1].split() if declared else ["ID", "FORM", *"3456789", "MISC"]
    fields = [{"ID": "id", "FORM": "form"}.get(name, f"_{name}") for name in columns]
    lines = (_conll_line(line, fields) for line in text.split("\n") if not line.startswith(("```", "# global.")))
    with parsing_by_library():
        for sentence in conllu.parse_incr(io.StringIO("\n".join(lines)), fields):
            if any(key.startswith("newdoc") for key in sentence.metadata):
                yield {"id": sentence.metadata.get("newdoc id") or ""}
            elif any(key.startswith("newpar") for key in sentence.metadata):
                yield "\n\n"
            covered = 0
            for token in sentence:
                number = token.get("id")
                if isinstance(number, tuple) and number[1] == "-":
                    covered = number[2]
                elif isinstance(number, tuple) or (covered and number and number <= covered):
                    continue
                is_joined = "SpaceAfter=No" in str(token.get("_MISC") or next(reversed(token.values())))
                yield token.get("form", "").strip() + ("" if is_joined else " ") or " "
            yield "\n"


def _conll_line(line: str, fields: list[str]) -> str:
    """Return a line as the library takes it. One that is no row, such as a title, is read as a word."""
    if not line.strip() or line.startswith("#"):
        return line
    number, tab, rest = line.partition("\t")
    if fields[0] != "id":
        return line if tab else f"{line}\t_"
    return f"{number.strip()}\t{rest}" if rest and _WORD_NUMBER.fullmatch(number.strip()) else f"_\t{number or rest}"


def _vertical_pieces(text: str, separator: str | None, word: int) -> Iterator[str | dict[str, str]]:
    """Yield the words of a column and line breaks; "" where two words join; and each document's attributes."""
    for line in text.split("\n"):
        if not line.strip():
            yield "\n"
        elif (opening := _opening(line)) is not None:
            yield opening
        elif structure := _STRUCTURE.fullmatch(line):
            is_closing, tag = structure[1], structure[2]
            if tag == "g":
                yield ""
            elif tag == "p" or (tag == "s" and is_closing):
                yield "\n\n" if tag == "p" else "\n"
        elif not line.startswith(("# ", "#begin", "#end", "```")):
            cells = line.split(separator)
            yield html.unescape(cells[word if word < len(cells) else 0].strip()) + " "


def _opening(line: str) -> dict[str, str] | None:
    """Return the attributes of a line that opens a document; None for any other line."""
    if line[0] not in "-#<":
        return None
    if line.startswith(("-DOCSTART-", "#begin document")):
        return {}
    if new := _NEW_DOCUMENT.match(line):
        return {"id": (new[1] or "").strip()}
    structure = _STRUCTURE.fullmatch(line)
    if structure and not structure[1] and structure[2].lower() in ("doc", "text") and "=" in structure[3]:
        return {name: html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(structure[3])}
    return None
