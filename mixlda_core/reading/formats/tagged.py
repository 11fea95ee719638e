"""Tagged text: CoNLL, the vertical files of TreeTagger, CWB and Sketch Engine, and tags joined to words."""

import csv
import html
import io
import re

from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.table import TEXT_NAMES, Table, usual_name
from mixlda_core.reading.work import Work
from mixlda_core.support import limits

_NUMBERED = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5,}")
_TAGGED = re.compile(r"\S+\t(?:\S+\t)?(?:[A-Z$][^\sa-z]\S*|[A-Z]|[^\w\s]+)(?:\t\S+)*\s*")
#: A longer beginning may end in the middle of a line.
_WHOLE = 1000
_PADDING = re.compile(" ?\t ?")
_PUNCTUATION = re.compile(r"(?:\d+\t)?[.,!?。][\t ]\S")
_WORDS_ONLY = re.compile(r"\S{1,80}(?:(?:\t\S{1,200})++| [^\sa-z]{1,12}(?: \S{1,40}){0,3})\s*+")
_INLINE_TAG = re.compile(r"(?<=\S)[/_][^\s/_]{1,12}+(?!\S)")
_TAGGED_PUNCTUATION = re.compile(r" [.,][/_]\S")
_STRUCTURE = re.compile(r"<(/?)(\w+)([^<>]*)>\s*")
_ATTRIBUTE = re.compile(r"""\b(\w{1,40})=["']([^"']*+)["']""")
_NEW_DOCUMENT = re.compile(r"# ?newdoc(?: id ?= ?(.*))?")
_COLUMNS = re.compile(r"# ?global\.columns ?= ?(.*)")
#: A sentence's end as the first cell, or the second after a number; with its separator.
_CSV_PUNCTUATION = re.compile(r'\n(?:"?\d++"?[,;\t])?(?:"[.!?。]"([,;\t])|[.!?。]([,;])\S)')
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


def from_csv(text: str) -> str:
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
    if not _TAGGED_PUNCTUATION.search(beginning):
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
    documents: list[tuple[dict[str, str], list[str]]] = [({}, [])]
    covered = 0
    separator = "\t" if "\t" in text else " "
    # CoNLL-U Plus names its columns, which may be fewer and in another order.
    columns = declared[1].split() if (declared := _COLUMNS.match(text)) else []
    for line in text.split("\n"):
        if "FORM" in columns and "\t" in line and not line.startswith("# "):
            row = dict(zip(columns, line.split("\t"), strict=False))
            line = "\t".join((row.get("ID", "1"), row.get("FORM", ""), "_", "_", "_", row.get("MISC", "")))
        pieces = documents[-1][1]
        cells = line.split(separator)
        if not line.strip():
            covered = 0
            pieces.append("\n")
        elif (opening := _opening(line)) is not None:
            documents.append((opening, []))
            limits.check_count(len(documents) - 1, limits.current().documents, "documents")
        elif structure := _STRUCTURE.fullmatch(line):
            is_closing = structure[1]
            tag = structure[2]
            if tag == "g" and pieces:
                pieces[-1] = pieces[-1].rstrip(" ")
            elif tag == "s" and is_closing:
                pieces.append("\n")
            else:
                pieces.append("\n\n" if tag == "p" else "")
        elif line.startswith("#") and not line.startswith("#\t"):
            pieces.append("\n\n" if line.startswith("# newpar") else "")
        elif line.startswith("```"):
            continue  # copied from Markdown with its fence
        elif not _NUMBERED.fullmatch(line):
            pieces.append(html.unescape(cells[0].strip()) + " ")
        elif "." not in cells[0] and int(cells[0].partition("-")[0][:9]) > covered:
            covered = int(cells[0].partition("-")[2][:9] or 0)
            space = "" if "SpaceAfter=No" in cells[-1] else " "
            pieces.append(cells[1] + space)
    works = []
    for metadata, pieces in documents:
        if words := re.sub(r"\n{3,}", "\n\n", "".join(pieces).replace(" \n", "\n")).strip():
            name = metadata.pop("id", "").replace("/", "-")
            works.append(Work(words, "tagged text", metadata, date_source="the text's attributes", part=name))
    if not works:
        return [Work("", "tagged text")]
    if len(works) == 1:
        return [Work(works[0].text, "tagged text", works[0].metadata)]
    return works


def _opening(line: str) -> dict[str, str] | None:
    """Return the attributes of a line that opens a document; None for any other line."""
    if line.startswith("-DOCSTART-"):
        return {}
    if new := _NEW_DOCUMENT.match(line):
        return {"id": (new[1] or "").strip()}
    structure = _STRUCTURE.fullmatch(line)
    if structure and not structure[1] and structure[2] in ("doc", "text") and "=" in structure[3]:
        return {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(structure[3])}
    return None
