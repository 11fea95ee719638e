"""Scopus's plain text export, in which a record's first lines have no label."""

import re
from collections.abc import Iterator

_OPENING = re.compile(r"\s*+Scopus *+\nEXPORT DATE:.*+\n")
_RECORD_END = re.compile(r"^SOURCE: Scopus *+(?:\nEID: .*+)?$", re.MULTILINE)
_FIELD = re.compile(r"([A-Z][A-Z /-]{2,40}(?:TEXT \d+)?): ?(.*)")
_SOURCE_LINE = re.compile(r"\((\d{4})\) ?(.*)")


def is_scopus_text(beginning: str) -> bool:
    """Return whether a text begins as this export does."""
    return bool(_OPENING.match(beginning))


def scopus_records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each record's line and fields."""
    line = 1
    for record in _RECORD_END.split(_OPENING.sub("\n\n", text)):
        if record.strip():
            yield line, _fields([each.strip() for each in record.split("\n") if each.strip()])
        line += record.count("\n")


def _fields(lines: list[str]) -> dict[str, str]:
    """The authors come first, and the title stands above the line that begins with the year in brackets."""
    fields: dict[str, list[str]] = {"title": [], "abstract": []}
    source = next(filter(None, map(_SOURCE_LINE.fullmatch, lines)), None)
    source_place = lines.index(source[0]) if source else -1
    name = "author"
    for place, line in enumerate(lines):
        if place == source_place - 1:
            name = "title"
        elif source and place == source_place:
            fields["year"] = [source[1]]
            name, line = "publication", source[2]
        elif labelled := _FIELD.fullmatch(line):
            name, line = labelled[1].lower(), labelled[2]
        elif line.startswith("https://www.scopus.com/"):
            name = "url"
        fields.setdefault(name, []).append(line)
    return {name: " ".join(parts) for name, parts in fields.items()}
