"""The XML exports of PubMed and EndNote, as records."""

from mixlda_core.reading.formats.markup import Element
from mixlda_core.reading.formats.running_text import one_line

#: The path from the root to each record, and from there to each column.
_EXPORTS = {
    "PubmedArticle/MedlineCitation|PubmedBookArticle/BookDocument": {
        "id": "PMID",
        "title": ".//ArticleTitle",
        "abstract": ".//Abstract/AbstractText",
        "author": ".//Author/LastName|.//Author/CollectiveName",
        "year": ".//PubDate/Year|.//PubDate/MedlineDate",
        "month": ".//PubDate/Month",
        "publication": ".//Journal/Title",
        "keywords": ".//Keyword|.//DescriptorName",
        "rights": ".//CopyrightInformation",
    },
    "self::xml/records/record[titles]": {
        "title": "titles/title",
        "abstract": "abstract",
        "author": "contributors/authors/author",
        "year": "dates/year",
        "publication": "titles/secondary-title",
        "keywords": "keywords/keyword",
        "notes": "notes|research-notes",
    },
}


def citation_records(root: Element) -> list[tuple[int, dict[str, str]]]:
    """Return each record's line and fields; none for any other XML."""
    return [
        (record.sourceline or 0, {name: _cell(record, name, path) for name, path in columns.items()})
        for record_path, columns in _EXPORTS.items()
        for record in root.xpath(record_path)
    ]


def _cell(record: Element, name: str, path: str) -> str:
    return ("\n\n" if name == "abstract" else "; ").join(map(one_line, record.xpath(path)))
