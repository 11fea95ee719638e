"""Text with a word on each line: CoNLL-U, and the vertical files of TreeTagger, CWB and Sketch Engine."""

import html
import re

from mixlda_core.corpus import limits
from mixlda_core.corpus.options import ReadOptions
from mixlda_core.corpus.reading.work import Work

_NUMBERED = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5,}")
_TAGGED = re.compile(r"\S+\t(?:\S+\t)?(?:[A-Z$][^\sa-z]\S*|[A-Z]|[^\w\s]+)(?:\t\S+)*\s*")
_STRUCTURE = re.compile(r"<(/?)(\w+)([^<>]*)>\s*")
_ATTRIBUTE = re.compile(r"""\b(\w{1,40})=["']([^"']*+)["']""")
_NEW_DOCUMENT = re.compile(r"# ?newdoc(?: id ?= ?(.*))?")


def is_tagged(beginning: str) -> bool:
    """Whether nearly every line is a word with its tags."""
    lines = beginning.split("\n")
    rows = [line for line in lines[: max(len(lines) - 1, 1)] if line.strip() and line[0] not in "#<"]
    return (
        len(rows) > 2
        and sum(bool(_NUMBERED.fullmatch(row) or _TAGGED.fullmatch(row)) for row in rows) >= 0.9 * len(rows)
        and all(len(cell) < 200 and cell.count(" ") < 3 for row in rows for cell in row.split("\t"))
    )


def read_tagged(text: str, options: ReadOptions) -> list[Work]:
    """The words as written. A contraction counts once, and not again in its parts."""
    documents: list[tuple[dict[str, str], list[str]]] = [({}, [])]
    covered = 0
    for line in text.split("\n"):
        pieces, cells = documents[-1][1], line.split("\t")
        if not line.strip():
            covered = 0
            pieces.append("\n")
        elif (opening := _opening(line)) is not None:
            documents.append((opening, []))
            limits.check_count(len(documents) - 1, limits.most().documents, "documents")
        elif structure := _STRUCTURE.fullmatch(line):
            if structure[2] == "g" and pieces:
                pieces[-1] = pieces[-1].rstrip(" ")
            else:
                pieces.append({"p": "\n\n", "s": "\n" * bool(structure[1])}.get(structure[2], ""))
        elif line.startswith("#") and not line.startswith("#\t"):
            pieces.append("\n\n" * line.startswith("# newpar"))
        elif not _NUMBERED.fullmatch(line):
            pieces.append(html.unescape(cells[0].strip()) + " ")
        elif "." not in cells[0] and int(cells[0].partition("-")[0][:9]) > covered:
            covered = int(cells[0].partition("-")[2][:9] or 0)
            pieces.append(cells[1] + " " * ("SpaceAfter=No" not in cells[-1]))
    works = []
    for metadata, pieces in documents:
        if words := re.sub(r"\n{3,}", "\n\n", "".join(pieces).replace(" \n", "\n")).strip():
            name = metadata.pop("id", "").replace("/", "-")
            works.append(Work(words, "tagged text", metadata, date_source="the text's attributes", part=name))
    return (
        works
        if len(works) > 1
        else [Work(works[0].text, "tagged text", works[0].metadata) if works else Work("", "tagged text")]
    )


def _opening(line: str) -> dict[str, str] | None:
    """The attributes of a line that opens a document."""
    if new := _NEW_DOCUMENT.match(line):
        return {"id": (new[1] or "").strip()}
    structure = _STRUCTURE.fullmatch(line)
    if structure and not structure[1] and structure[2] in ("doc", "text") and "=" in structure[3]:
        return {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(structure[3])}
    return None
