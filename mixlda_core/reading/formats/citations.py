"""Tagged exports from citation databases: RIS, Web of Science's plain text and PubMed's format."""

import re
from typing import Any

from mixlda_core.reading.failures import parsing_by_library
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.tables.record_lists import records_table
from mixlda_core.reading.tables.table import Table
from mixlda_core.support import limits

_RIS = re.compile(r"^TY {1,2}- ?[A-Za-z]+\s*?\n+[A-Z][A-Z\d] {1,2}-", re.MULTILINE)
_WEB_OF_SCIENCE = re.compile(r"\s*+(?:FN .*+\nVR .*+\n+)?PT [A-Z]\n[A-Z]{2} ")
_PUBMED = re.compile(r"\s*+PMID- \d")
_RIS_TAG = re.compile(r"^([A-Z][A-Z\d]) {1,2}-(?: |$)", re.MULTILINE)
_PUBMED_TAG = re.compile(r"^(?=.{4}- )([A-Z]{2,4}) *- ", re.MULTILINE)
#: Each column, with the tags that may hold it, the likeliest first.
_COLUMNS = {
    "title": ("TI", "T1"),
    "abstract": ("AB", "N2"),
    "author": ("AU", "A1"),
    "year": ("PY", "Y1", "DA"),
    "publication": ("JF", "T2", "JO", "SO", "JA"),
    "keywords": ("KW", "DE"),
    "type": ("DT", "TY", "PT"),
    "language": ("LA",),
    "doi": ("DO", "DI"),
}
_PUBMED_TAGS = {"TI": "TI", "AB": "AB", "AU": "AU", "DP": "PY", "JT": "JF", "OT": "KW", "MH": "KW", "LA": "LA"}
_LISTS = ("AU", "A1", "KW")


def are_citations(beginning: str) -> bool:
    """Return whether a text begins with tagged records. A few lines about the export may come first."""
    if "TY " in beginning[:1000]:
        return bool(_RIS.search(beginning, 0, 1100))
    return bool(_WEB_OF_SCIENCE.match(beginning) or _PUBMED.match(beginning))


def read_citations(text: str, options: ReadOptions) -> Table:
    """Read the records as a table of their titles, abstracts, authors, years and the like."""
    import rispy

    is_wos = bool(_WEB_OF_SCIENCE.match(text))
    how = "Web of Science records" if is_wos else "RIS records"
    if _PUBMED.match(text):
        how = "PubMed records"
        text = _PUBMED_TAG.sub(_as_ris_tag, text)
    elif not is_wos:
        text = _RIS_TAG.sub(r"\1  - ", text)
    tags = [tag for tags in _COLUMNS.values() for tag in tags]
    with parsing_by_library():
        # As lists, repeated fields and their further lines are all kept. The last record may lack its end.
        entries = rispy.loads(
            f"{text}\nER  - ",
            implementation=rispy.WokParser if is_wos else rispy.RisParser,
            mapping={tag: tag for tag in tags},
            list_tags=[tag for tag in tags if tag not in ("TY", "PT")],
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )
    limits.check_count(len(entries), limits.current().documents, "documents")
    return records_table([(number, _record(entry)) for number, entry in enumerate(entries, 1)], how)


def _as_ris_tag(tag: re.Match[str]) -> str:
    return "ER  - \nTY  - " if tag[1] == "PMID" else f"{_PUBMED_TAGS.get(tag[1], 'ZZ')}  - "


def _record(entry: dict[str, Any]) -> dict[str, str]:
    record = {}
    for column, tags in _COLUMNS.items():
        for tag in tags:
            values = [entry[tag]] if isinstance(entry.get(tag), str) else entry.get(tag, [])
            if value := ("; " if tag in _LISTS else " ").join(filter(None, values)):
                record[column] = value
                break
    if year := re.search(r"\b\d{4}\b", record.get("year", "")):
        record["year"] = year[0]
    return {"title": "", "abstract": "", **record}
