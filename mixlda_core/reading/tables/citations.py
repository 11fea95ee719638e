"""The tagged exports of citation databases, as tables: RIS, Web of Science, PubMed's MEDLINE, BibTeX and others."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import rispy

from mixlda_core.reading.failures import parsing_by_library
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.record_lists import records_table
from mixlda_core.reading.tables.scopus import is_scopus_text, scopus_records
from mixlda_core.reading.tables.table import Table
from mixlda_core.reading.work import Advice, excerpt
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

#: Each of their lines is a value of its own. In other fields a further line goes on with the first.
_LISTS = ("author", "keywords")
_BIBTEX_ENTRY = re.compile(r"(?m)^[ \t]*@[A-Za-z]+ ?\{[^\s,{}]*,\s*[\w-]+\s*=")
_BIBTEX_COLUMNS = {"journal": "publication", "journaltitle": "publication", "booktitle": "publication"}
#: A few lines about the export may come before the first record.
_BEGINNING = 600
_MOST_OPENING_WORDS = 12

logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # a broken entry is refused with its line


class _Ris(rispy.RisParser):
    def parse_line(self, line: str) -> tuple[str | None, str]:
        """Some databases write one space after the tag, where the format has two."""
        tagged = re.match(r"([A-Z][A-Z0-9])(?:  -| -(?= |$))", line)
        return (tagged[1], line[tagged.end() :].strip()) if tagged else (None, line.strip())


class _Medline(rispy.RisParser):
    START_TAG = "PMID"

    def parse_line(self, line: str) -> tuple[str | None, str]:
        """A tag is padded to four letters, and followed by a hyphen."""
        tagged = re.match(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?: |$)", line)
        return (tagged[1], line[tagged.end() :].strip()) if tagged else (None, line.strip())


class _Endnote(rispy.RisParser):
    START_TAG = "%0"
    END_TAG = "%end"

    def parse_line(self, line: str) -> tuple[str | None, str]:
        """A tag is a per cent sign and one character."""
        tagged = re.match(r"(%\S|%end)(?: |$)", line)
        return (tagged[1], line[tagged.end() :].strip()) if tagged else (None, line.strip())


class _Refworks(rispy.RisParser):
    START_TAG = "RT"

    def parse_line(self, line: str) -> tuple[str | None, str]:
        """A tag is two characters and a space."""
        tagged = re.match(r"([A-Z][A-Z0-9])(?: |$)", line)
        return (tagged[1], line[tagged.end() :].strip()) if tagged else (None, line.strip())


class _Dialect(NamedTuple):
    """How a record starts and ends, and the tags of each column, the best first. Other tags name their own column."""

    name: str
    parser: type[rispy.RisParser]
    start: str
    end: str
    columns: Mapping[str, str]


_DIALECTS = (
    _Dialect(
        "RIS",
        _Ris,
        r"TY {1,2}- ?[A-Za-z]",
        "ER  - ",
        {"abstract": "AB N2", "title": "TI T1", "author": "AU A1", "year": "PY Y1", "date": "DA", "type": "TY"}
        | {"publication": "T2 JF JO JA", "keywords": "KW", "doi": "DO", "url": "UR", "notes": "N1", "id": "ID"}
        | {"language": "LA", "publisher": "PB", "address": "AD", "volume": "VL", "issue": "IS"},
    ),
    _Dialect(
        "MEDLINE",
        _Medline,
        r"PMID- \d",
        "ER  - ",
        {"abstract": "AB OAB", "title": "TI BTI", "author": "FAU AU", "date": "DP", "id": "PMID", "type": "PT"}
        | {"publication": "JT TA", "keywords": "MH OT", "language": "LA", "address": "AD", "rights": "CI"},
    ),
    _Dialect(
        "Web of Science",
        rispy.WokParser,
        r"PT [A-Z] *\n[A-Z]{2} ",
        "ER",
        {"abstract": "AB", "title": "TI", "author": "AF AU", "year": "PY", "month": "PD", "id": "UT", "type": "DT"}
        | {"publication": "SO", "author keywords": "DE", "keywords plus": "ID", "doi": "DI", "language": "LA"}
        | {"references": "CR", "address": "C1", "funding": "FX"},
    ),
    _Dialect(
        "EndNote",
        _Endnote,
        r"%0 [A-Z]",
        "%end",
        {"abstract": "%X", "title": "%T", "author": "%A", "year": "%D", "date": "%8", "type": "%0", "doi": "%R"}
        | {"publication": "%J %B", "keywords": "%K", "url": "%U", "notes": "%Z", "address": "%+", "language": "%G"},
    ),
    _Dialect(
        "RefWorks",
        _Refworks,
        r"RT [A-Z][A-Za-z ,/]{3,30}\n(?:SR|A1|T1|ID) ",
        "ER",
        {"abstract": "AB", "title": "T1", "author": "A1", "year": "YR", "type": "RT", "doi": "DO", "url": "UL"}
        | {"publication": "JF JO T2", "keywords": "K1", "notes": "NO", "address": "AD", "language": "LA"},
    ),
)
_ANY_START = re.compile("(?m)^(?:" + "|".join(f"({each.start})" for each in _DIALECTS) + ")")


class _OwnNames(dict[str, str]):
    """A mapping for rispy that knows every tag, so that none is dropped."""

    def __missing__(self, tag: str) -> str:
        return tag


class _Everything(list[str]):
    """Tells rispy that any tag may be repeated. It would keep only the first of two paragraphs of an abstract."""

    def __contains__(self, tag: object) -> bool:
        return True


def are_citations(text: str) -> bool:
    """Return whether a text begins as one of these exports does, perhaps after a few lines about its provider."""
    beginning = text[:_BEGINNING]
    return bool(_dialect_of(beginning)) or is_scopus_text(beginning) or _opens_as_bibtex(beginning)


def _opens_as_bibtex(beginning: str) -> bool:
    """A letter or a post may quote an entry, but has more words before it than an export has."""
    entry = _BIBTEX_ENTRY.search(beginning) if "@" in beginning else None
    return entry is not None and len(_uncommented(beginning[: entry.start()]).split()) <= _MOST_OPENING_WORDS


def _uncommented(bibtex: str) -> str:
    return re.sub(r"(?m)^[ \t]*+[%@].*", "", bibtex)


def read_citations(text: str, options: ReadOptions) -> Table:
    """Read an export as a table with a row for each record."""
    if is_scopus_text(text):
        return records_table(list(scopus_records(text)), "Scopus")
    if not _BIBTEX_ENTRY.search(text[:_BEGINNING]) and (dialect := _dialect_of(text)):
        return records_table(list(_tagged_records(text, dialect)), dialect.name)
    if _BIBTEX_ENTRY.search(text):
        return _bibtex_table(text)
    raise InputError("It holds no record in RIS, BibTeX, or the formats of Web of Science, PubMed or EndNote.")


def _dialect_of(beginning: str) -> _Dialect | None:
    found = _ANY_START.search(beginning)
    return _DIALECTS[found.lastindex - 1] if found and found.lastindex else None


def _tagged_records(text: str, dialect: _Dialect) -> Iterator[tuple[int, dict[str, str]]]:
    """Parse each record by itself, so that one with no end is neither lost nor run into the next."""
    parser = dialect.parser(mapping=_OwnNames(), list_tags=_Everything(), delimiter_tags_mapping={})
    before, *records = re.split(f"(?m)^\ufeff?(?={dialect.start})", text)
    limits.check_count(len(records), limits.current().documents, "documents")
    line = before.count("\n") + 1
    for record in records:
        tags = parser.parse(f"{record}\n{dialect.end}")[0]
        tags[parser.START_TAG] = [each for each in _as_list(tags[parser.START_TAG]) if each]
        fields = {"title": "", "abstract": ""}
        for column, spelled in dialect.columns.items():
            values = [tags.pop(tag) for tag in spelled.split() if tag in tags]
            if lines := next((each for each in values if any(each)), None):
                fields[column] = ("; " if column in _LISTS else " ").join(filter(None, lines))
        yield line, fields | {f"field {tag}": " ".join(lines) for tag, lines in tags.items() if tag and any(lines)}
        line += record.count("\n")


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _bibtex_table(text: str) -> Table:
    import bibtexparser
    from pylatexenc.latex2text import LatexNodes2Text

    limits.check_count(text.count("\n@"), limits.current().documents, "documents")
    with parsing_by_library():
        library = bibtexparser.parse_string(text)
    decoder = LatexNodes2Text(math_mode="text")
    # An entry whose key or field repeats another is whole all the same.
    failed = [getattr(block, "ignore_error_block", None) or block for block in library.failed_blocks]
    entries = [block for block in (*library.entries, *failed) if isinstance(block, bibtexparser.model.Entry)]
    if broken := [block for block in failed if isinstance(block, bibtexparser.model.ParsingFailedBlock)]:
        raise InputError(f"The entry at line {(broken[0].start_line or 0) + 1} is broken. Check its braces and commas.")
    records = []
    for entry in sorted(entries, key=lambda entry: entry.start_line or 0):
        fields = {"id": entry.key, "type": entry.entry_type, "abstract": ""}
        for each in entry.fields:
            name = _BIBTEX_COLUMNS.get(each.key.lower(), each.key.lower())
            value = str(each.value)
            if name not in ("url", "doi", "file") and re.search(r"[\\{]", value):
                # Databases leave these signs bare, and LaTeX would take what follows a % for a comment.
                with parsing_by_library():
                    value = decoder.latex_to_text(re.sub(r"(?<!\\)([%&$])", r"\\\1", value))
            value = " ".join(value.split())
            fields[name] = fields.get(name) or (value.replace(" and ", "; ") if name == "author" else value)
        records.append(((entry.start_line or 0) + 1, fields))
    outside = _uncommented("\n".join(block.raw or "" for block in library.comments))
    has_prose = len(outside.split()) > _MOST_OPENING_WORDS
    notice = Advice(f"Text outside its entries was not read: “{excerpt(outside)}”", "format", ("text",))
    return replace(records_table(records, "BibTeX"), notices=(notice,) if has_prose else ())
