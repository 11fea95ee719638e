"""Downloads from Nexis, ProQuest and Factiva: many articles in a file, whatever its format.

An article's text is its headline and body. Its fields are metadata, and the rest is the database's.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from mixlda_core.reading.formats.markup import Element
from mixlda_core.reading.formats.running_text import html_text
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.work import Work


def _line_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[^\S\n]*+(?:{pattern})[^\S\n]*+$", re.MULTILINE)


_NEXIS_END = _line_pattern("End of Document|Ende des Dokuments|Fin du document|Fin del documento|Einde van document")
_NEXIS_START = _line_pattern(r"\d+ of \d+ DOCUMENTS?|Do[kc]ument \d+ (?:von|de|of) \d+")
_NEXIS_BODY = _line_pattern("Body|Textkörper|Corps|Cuerpo|Hoofdtekst")
_NEXIS_FIELD = re.compile(
    r"(?i)(section|rubrik|rubrique|length|länge|longueur|byline|autor|auteur|dateline|highlight|source):\s*(.*)"
)
_NEXIS_AFTER = _line_pattern(
    r"(?:(?i:load-date|publication-type)|LANGUAGE|GRAPHIC|SUBJECT|UPDATE|SPRACHE|DATE-CHARGEMENT):.*|Classification|Graphic"
)
_NEXIS_COLUMNS = {
    **dict.fromkeys(("byline", "autor", "auteur"), "author"),
    **dict.fromkeys(("section", "rubrik", "rubrique"), "section"),
}
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|all rights reserved")
_PAGE_NUMBER = _line_pattern(r"(?:Page|Seite) \d+ (?:of|von|de|sur) \d+(?: *©.*)?")

_PROQUEST_RULE = _line_pattern("_{40,}")
_PROQUEST_FIELD = re.compile(
    r"^(Author|Publication (?:info|title|year|date|subject)|Abstract(?: \(\w+\))?|Links|Full [Tt]ext|Credit|Subject"
    r"|Location|People|Company / organization|Title|Pages|Section|Publisher|(?:Place|Country|Language) of publication"
    r"|Source type|Document (?:type|URL)|ProQuest document (?:ID|link)|Copyright|Last updated|Database|ISSN|Volume"
    r"|Issue|First page|Number of pages|Year|Business indexing term|Identifier / keyword|Classification|DOI"
    r"|(?:Narrow|Broad) subject|Company|URL|Supplement|Document feature|Last Updated|Ethnicity|Product name|CODEN):",
    re.MULTILINE,
)
_PROQUEST_SPACED_FIELD = re.compile(rf"\n[^\S\n]*+\n{_PROQUEST_FIELD.pattern}", re.MULTILINE)
_PROQUEST_SIGN = re.compile(r"^(?:Publication (?:title|year|info)|ProQuest document ID):", re.MULTILINE)
_PROQUEST_NO_TITLE = re.compile(r"https?://|Document \d+ of \d+$|ProQuest document link")
_PROQUEST_UNSPLIT = (
    "It holds several of ProQuest's articles, and was read as one text. Save them from ProQuest as “Text only”."
)
_PROQUEST_COLUMNS = {"Author": "author", "Publication title": "publication", "Section": "section"}

_FACTIVA_END = _line_pattern(r"(?:AN\s+)?Do[ck]ument[oe]? (?=[A-Za-z]*\d)[A-Za-z0-9]{10,25}")
_FACTIVA_CODE = re.compile(
    r"^[^\S\n]*+(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|NGC|GC|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN|CLM)(?=\s)",
    re.MULTILINE,
)
_FACTIVA_LENGTH = re.compile(r"[\d,.]+ (?:words|Wörter|mots|palabras|parole)")
_FACTIVA_COLUMNS = {"HD": "title", "BY": "author", "PD": "date", "SN": "publication", "SE": "section"}


def split_download(work: Work) -> list[Work]:
    """Split a database's download into its articles. Any other work is returned alone, as it is."""
    text = work.text.replace("\xa0", " ")
    if "_" * 40 in text and _PROQUEST_SIGN.search(text):
        articles = _articles(map(_proquest, _PROQUEST_RULE.split(text)), "ProQuest")
    elif text.count("ProQuest document ID") > 1:
        return [replace(work, notices=(*work.notices, _PROQUEST_UNSPLIT))]
    elif not ("ocument" in text or "okument" in text or "OCUMENT" in text):
        return [work]
    elif _NEXIS_END.search(text):
        articles = _articles(map(_nexis, _NEXIS_END.split(text)), "Nexis")
    elif _NEXIS_START.search(text):
        articles = _articles(map(_older_nexis, _NEXIS_START.split(text)[1:]), "Nexis")
    elif _FACTIVA_END.search(text):
        articles = _articles(map(_factiva, _FACTIVA_END.split(text)), "Factiva")
    else:
        return [work]
    return [replace(each, how=f"{each.how}, {work.how}", notices=work.notices) for each in articles] or [work]


def download_pages(pages: list[str]) -> list[str] | None:
    """Return a PDF download's pages without page numbers and repeated titles; None if it is no download.

    Its fields recur at the pages' edges, but are no running heads.
    """
    if not any(_NEXIS_END.search(page) or _FACTIVA_END.search(page) for page in pages):
        return None
    bare: list[str] = []
    title = ""
    for page in pages:
        lines = _PAGE_NUMBER.sub("", page).strip().split("\n")
        opens = not bare or _NEXIS_END.search(bare[-1])
        title = lines[0] if opens else title
        repeats_title = lines[1:2] == [title] if opens else lines[0] == title
        bare.append("\n".join(lines[1:] if repeats_title else lines))
    return bare


def factiva_articles(page: Element) -> list[Work]:
    """Return the articles of a saved page. Each is a div.article, which may be wrapped in another."""
    found = page.xpath(
        "//div[contains(concat(' ', @class, ' '), ' article ')][not(.//div[contains(@class, 'Article')])]"
        "[.//td[@class='index'] or .//p[contains(@class, 'articleParagraph')]]"
    )
    return _articles((_factiva(_FACTIVA_END.sub("", html_text(each))) for each in found), "Factiva")


def _articles(found: Iterable[tuple[str, dict[str, str]] | None], source: str) -> list[Work]:
    articles = []
    for body, fields in filter(None, found):
        metadata = {name: " ".join(value.split()) for name, value in fields.items()}
        text = f"{metadata.get('title', '')}\n\n{body.strip()}".strip()
        articles.append(Work(text, f"{source} download", metadata, date_source=f"{source}: date of publication"))
    return articles


def _nonblank_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _date_line(line: str) -> str:
    """Return the date that opens a line such as "March 4, 2015 Wednesday 10:15 AM GMT"."""
    dated = re.match(r"(?:\w+\.?,? ){1,5}?\d{4}\b", line) if len(line) < 100 and not _COPYRIGHT.match(line) else None
    return dated[0] if dated and len(parse_date(dated[0])) > 4 else ""


def _nexis_fields(lines: list[str]) -> dict[str, str]:
    fields = filter(None, map(_NEXIS_FIELD.match, lines))
    return {_NEXIS_COLUMNS[field[1].lower()]: field[2] for field in fields if field[1].lower() in _NEXIS_COLUMNS}


def _nexis(article: str) -> tuple[str, dict[str, str]] | None:
    """Parse a Nexis article into its body and fields.

    Headline, publication, date, copyright, fields, "Body". A cover list may come before the first.
    """
    head, *body = _NEXIS_BODY.split(article, 1)
    lines = _nonblank_lines(head)
    if not body and not any(map(_NEXIS_FIELD.match, lines)):
        return None
    end = max((place for place, line in enumerate(lines) if _COPYRIGHT.match(line)), default=len(lines))
    dated = [place for place in range(2, end) if _date_line(lines[place])]
    at = dated[-1] if dated else min(2, end)
    before = lines[:at] or [""]
    title = before[:-1] if len(before) <= 4 else before[-2:-1]
    if dated:
        date = _date_line(lines[at])
    elif at < end and parse_date(lines[at]):
        date = lines[at]
    else:
        date = ""
    fields = {"title": " ".join(title), "publication": before[-1], "date": date}
    return _NEXIS_AFTER.split("".join(body), 1)[0], fields | _nexis_fields(lines[at:])


def _older_nexis(article: str) -> tuple[str, dict[str, str]] | None:
    """Parse an article in Nexis's older layout into its body and fields.

    Publication, date, headline, fields in capitals, body: each a paragraph.
    """
    paragraphs = [each.strip() for each in re.split(r"\n\s*\n", _NEXIS_AFTER.split(article, 1)[0]) if each.strip()]
    labelled = [place for place, each in enumerate(paragraphs[:12]) if each[:4].isupper() and _NEXIS_FIELD.match(each)]
    if not labelled:
        return None
    head = paragraphs[: labelled[0]]
    at = next((place for place, each in enumerate(head) if _date_line(each.partition("\n")[0])), None)
    fields = {"title": " ".join(head)}
    if at is not None:
        date = _date_line(head[at].partition("\n")[0])
        fields = {"title": " ".join(head[at + 1 :]), "publication": head[at - 1] if at else "", "date": date}
    return "\n\n".join(paragraphs[labelled[-1] + 1 :]), fields | _nexis_fields(paragraphs[: labelled[-1] + 1])


def _proquest(article: str) -> tuple[str, dict[str, str]] | None:
    if not _PROQUEST_SIGN.search(article):
        return None
    # Where a blank line comes before each field, a label that only opens a line is the article's own.
    field_label = _PROQUEST_SPACED_FIELD if "\n\nPublication " in article else _PROQUEST_FIELD
    head, *parts = field_label.split(article)
    titles = [line for line in _nonblank_lines(head) if not _PROQUEST_NO_TITLE.match(line)]
    fields = {
        name.partition(" (")[0].capitalize(): value.strip() for name, value in zip(parts[::2], parts[1::2], strict=True)
    }
    texts = (fields.get(name, "") for name in ("Full text", "Abstract"))
    body = next((text for text in texts if text.rstrip(".") not in ("", "Not available", "None available")), "")
    metadata = {
        "title": fields.get("Title") or "".join(titles[-1:]),
        "date": fields.get("Publication date") or fields.get("Publication year", ""),
    }
    metadata |= {column: fields.get(name, "") for name, column in _PROQUEST_COLUMNS.items()}
    # Each database adds fields of its own, which follow on new lines.
    return body, {column: value.partition("\n")[0] for column, value in metadata.items()}


def _factiva(article: str) -> tuple[str, dict[str, str]] | None:
    """Parse a Factiva article into its body and fields.

    It has field codes; or else headline, author, length, date, source, and the body after the copyright.
    """
    parts = _FACTIVA_CODE.split(article)[1:]
    fields: dict[str, str] = {}
    for code, value in zip(parts[::2], parts[1::2], strict=True):
        fields[code] = f"{fields.get(code, '')}\n\n{value.strip()}".strip()
    if "PD" in fields and ("HD" in fields or "LP" in fields):
        body = f"{fields.get('LP', '')}\n\n{fields.get('TD', '')}"
        return body, {column: fields.get(code, "") for code, column in _FACTIVA_COLUMNS.items()}
    lines = _nonblank_lines(article)
    at = next((place for place, line in enumerate(lines[:-2]) if _FACTIVA_LENGTH.fullmatch(line)), None)
    if at is None:
        return None
    head = lines[max(at - 3, 0) : at]
    rest = lines[at + 2 :]
    source = next((place for place, line in enumerate(rest) if not re.match(r"\d\d?:\d\d", line)), 0)
    last = next((place for place, line in enumerate(rest[:10]) if _COPYRIGHT.search(line)), source)
    author = head.pop() if len(head) > 1 and re.match(r"(?i)(?:by|von|par|por) ", head[-1]) else ""
    metadata = {"title": max(head, key=len, default=""), "author": author, "date": lines[at + 1]}
    return "\n\n".join(rest[last + 1 :]), metadata | {"publication": rest[source]}
