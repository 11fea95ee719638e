"""Downloads from Nexis, ProQuest and Factiva: many articles in a file, whatever its format.

An article's text is its headline and body. Its fields are metadata, and all that is not text is marked.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.formats.markup import Element
from mixlda_core.reading.formats.running_text import html_work
from mixlda_core.reading.left_out import CAPTIONS, DOWNLOAD_FIELDS, RUNNING_HEADS
from mixlda_core.reading.metadata.dates import parse_date
from mixlda_core.reading.work import Work, WorkBuilder, between

Span = tuple[int, int]


class _Article(NamedTuple):
    """Where an article's headline and body, and its captions, stand in its stretch of the download; and its fields."""

    kept: Sequence[Span]
    fields: dict[str, str]
    captions: Sequence[Span] = ()


class _Line(NamedTuple):
    """A line or paragraph, without the white space around it."""

    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end


def _line_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[^\S\n]*+(?:{pattern})[^\S\n]*+$", re.MULTILINE)


_NEXIS_END = _line_pattern("End of Document|Ende des Dokuments|Fin du document|Fin del documento|Einde van document")
_NEXIS_START = _line_pattern(r"\d+ of \d+ DOCUMENTS?|Do[kc]ument \d+ (?:von|de|of) \d+")
_NEXIS_BODY = _line_pattern("Body|Textkörper|Corps|Cuerpo|Hoofdtekst")
_NEXIS_FIELD = re.compile(
    r"(?i)(section|rubrik|rubrique|length|länge|longueur|byline|autor|auteur|dateline|highlight|source):\s*(.*)"
)
#: The field that every article has after its body. In German it is UPDATE, with a date and nothing else.
_NEXIS_LOADED = _line_pattern(
    r"(?:(?i:load-date|date-chargement|date de chargement|fecha de carga|fecha-carga):.{0,40}"
    r"|(?:UPDATE|Update): *+(?=.{0,12}\d)[\w.,]++ [\w.,]++ \d{4})"
)
_NEXIS_CLASSIFICATION = re.compile(r"^[^\S\n]*+(?:Classification|Klassifizierung)\s++(?=[\w -]{1,30}:)", re.MULTILINE)
_NEXIS_GRAPHIC = _line_pattern("Graphic|Grafik|Graphique")
_NEXIS_AFTER = re.compile(
    r"(?:LANGUAGE|SPRACHE|LANGUE|GRAPHIC|GRAFIK|SUBJECT|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GEOGRAPHIC|COMPANY"
    r"|ORGANIZATION|PERSON|INDUSTRY|COUNTRY|STATE|CITY|TICKER|URL|Publication-Type|Language):"
    r"|(?i:copyright \d|all rights reserved)"
)
_LINES = re.compile(r"\S(?:.*\S)?")
_PARAGRAPHS = re.compile(r"\S(?:.*\S)?(?:[^\S\n]*+\n[^\S\n]*+\S(?:.*\S)?)*+")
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
_PROQUEST_SIGN = re.compile(r"^(?:Publication (?:title|year|info)|ProQuest document ID):", re.MULTILINE)
#: Fields that follow the body, and with which no paragraph of an article begins.
_PROQUEST_AFTER = re.compile(
    r"Publication (?:title|year|date|info)|ProQuest document ID|Source type|Full [Tt]ext|Links"
)
_ANY_FIELD = re.compile(r"[A-Z][\w /()&-]{1,40}:")
_PROQUEST_NO_TITLE = re.compile(r"https?://|Document \d+ of \d+$|ProQuest document link")
_PROQUEST_UNSPLIT = (
    "It holds several of ProQuest's articles, and was read as one text. Save them from ProQuest as “Text only”."
)
_PROQUEST_COLUMNS = {"Author": "author", "Publication title": "publication", "Section": "section"}

_FACTIVA_END = _line_pattern(r"(?:AN\s+)?Do[ck]ument[oe]? (?=[A-Za-z]*\d)[A-Za-z0-9]{10,25}")
_ANY_CUT = re.compile("|".join(each.pattern for each in (_NEXIS_END, _NEXIS_START, _FACTIVA_END)))
_FACTIVA_CODE = re.compile(
    r"^[^\S\n]*+(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|NGC|GC|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN|CLM)(?=\s)",
    re.MULTILINE,
)
#: The codes that may follow the lead paragraph, and those whose values are codes too, as in "uk : United Kingdom".
_FACTIVA_AFTER = ("TD", "CT", "RF", "ART", "CO", "IN", "NS", "RE", "IPC", "IPD", "PUB", "AN", "CLM")
_FACTIVA_INDEXES = ("CO", "IN", "NS", "RE")
_FACTIVA_LENGTH = re.compile(r"[\d,.]+ (?:words|Wörter|mots|palabras|parole)")
_FACTIVA_COLUMNS = {"HD": "title", "BY": "author", "PD": "date", "SN": "publication", "SE": "section"}


def split_download(work: Work) -> list[Work]:
    """Split a database's download into its articles. Any other work gives none."""
    if not any(sign in work.text for sign in ("ument", "UMENT", "_" * 40)):
        return []
    text = work.text.replace("\xa0", " ")
    if "_" * 40 in text and _PROQUEST_SIGN.search(text):
        articles = _articles(text, _cuts(_PROQUEST_RULE, text), _proquest, "ProQuest")
    elif text.count("ProQuest document ID") > 1:
        return [replace(work, notices=(*work.notices, _PROQUEST_UNSPLIT))]
    elif not any(map(_ANY_CUT.fullmatch, _lines_about_documents(text))):
        return []
    elif _NEXIS_END.search(text):
        articles = _articles(text, _cuts(_NEXIS_END, text), _nexis, "Nexis")
    elif _NEXIS_START.search(text):
        articles = _articles(text, _cuts(_NEXIS_START, text), _older_nexis, "Nexis")
    else:
        articles = _articles(text, _cuts(_FACTIVA_END, text), _factiva, "Factiva")
    articles = [replace(each, how=f"{each.how}, {work.how}", notices=work.notices) for each in articles]
    return [replace(first, removed=work.removed) for first in articles[:1]] + articles[1:]


def download_pages(pages: list[str]) -> list[Work]:
    """Return a PDF download's pages, with their numbers and repeated titles marked; none if it is no download.

    Its fields recur at the pages' edges, but are no running heads.
    """
    if not any(_NEXIS_END.search(page) or _FACTIVA_END.search(page) for page in pages):
        return []
    marked = []
    title = ""
    for before, page in pairwise(["End of Document", *pages]):
        lines = _parts(page, _LINES)
        heads = [line.span for line in lines if _PAGE_NUMBER.fullmatch(line.text)]
        first, second, *_ = [line for line in lines if line.span not in heads] + [_Line("", 0, 0)] * 2
        opens = _NEXIS_END.search(before)
        title = first.text if opens else title
        if (second if opens else first).text == title:
            heads.append(first.span)
        marked.append(Work(page).marked(heads, RUNNING_HEADS))
    return marked if split_download(Work("\n".join(remove_marked(page).text for page in marked))) else []


def factiva_articles(page: Element) -> list[Work]:
    """Return the articles of a saved page. Each is a div.article, which may be wrapped in another."""
    found = page.xpath(
        "//div[contains(concat(' ', @class, ' '), ' article ')][not(.//div[contains(@class, 'Article')])]"
        "[.//td[@class='index'] or .//p[contains(@class, 'articleParagraph')]]"
    )
    builder = WorkBuilder()
    cuts = []
    for each in found:
        builder.add(html_work(each).text.replace("\xa0", " ") + "\n\n")
        cuts.append((builder.length, builder.length))
    text = builder.build().text + "\n\n"
    articles = _articles(text, cuts, _factiva, "Factiva")
    if articles:
        for each in found:
            each.clear(keep_tail=True)
        around = html_work(page).text
        articles.append(
            Work(around, "Factiva download", is_optional=True, part="rest").marked([(0, len(around))], DOWNLOAD_FIELDS)
        )
    return articles


def _lines_about_documents(text: str) -> Iterator[str]:
    """Yield the short lines that may part articles. To try each line of a novel would take far longer."""
    for word in ("ument", "UMENT"):
        for found in re.finditer(word, text):
            before = text[max(found.start() - 80, 0) : found.start()].rpartition("\n")[2]
            yield before + text[found.start() : found.start() + 80].partition("\n")[0]


def _cuts(rule: re.Pattern[str], text: str) -> list[Span]:
    return [each.span() for each in rule.finditer(text)]


def _articles(text: str, cuts: list[Span], parse: Callable[[str], _Article | None], source: str) -> list[Work]:
    """Make a work of each stretch between the cuts that is an article. All other text is marked, in the nearest.

    A stretch between two articles that cannot be parsed is kept whole.
    """
    stretches = between(cuts, len(text)) if cuts else []
    parsed = [(start, end, parse(text[start:end])) for start, end in stretches]
    numbers = [number for number, (_, _, article) in enumerate(parsed) if article]
    parsed = (
        [each for each in parsed[numbers[0] : numbers[-1] + 1] if text[each[0] : each[1]].strip()] if numbers else []
    )
    works = []
    reached = 0
    for number, (start, end, article) in enumerate(parsed, 1):
        kept, fields, captions = article or _Article([(0, end - start)], {})
        known = [(start + first, start + last, "") for first, last in kept]
        known += [(start + first, start + last, CAPTIONS) for first, last in captions]
        last = len(text) if number == len(parsed) else end
        others = between([(first - reached, stop - reached) for first, stop, _ in known], last - reached)
        known += [(first + reached, stop + reached, DOWNLOAD_FIELDS) for first, stop in others]
        builder = WorkBuilder()
        for first, stop, kind in sorted(known):
            if piece := text[first:stop].strip():
                builder.begin("\n\n")
                builder.add(piece, kind)
        metadata = {name: " ".join(value.split()) for name, value in fields.items()}
        dated = {"date_source": f"{source}: date of publication", "date_standing": "final"}
        works.append(builder.build(f"{source} download", metadata=metadata, **dated))
        reached = end
    return works


def _parts(text: str, pattern: re.Pattern[str], start: int = 0, end: int | None = None) -> list[_Line]:
    return [_Line(each[0], *each.span()) for each in pattern.finditer(text, start, len(text) if end is None else end)]


def _covering(lines: Sequence[_Line]) -> list[Span]:
    return [(lines[0].start, lines[-1].end)] if lines else []


def _date_line(line: str) -> str:
    """Return the date that opens a line such as "March 4, 2015 Wednesday 10:15 AM GMT"."""
    dated = re.match(r"(?:\w+\.?,? ){1,5}?\d{4}\b", line) if len(line) < 100 and not _COPYRIGHT.match(line) else None
    return dated[0] if dated and len(parse_date(dated[0])) > 4 else ""


def _nexis_fields(lines: Sequence[_Line]) -> dict[str, str]:
    fields = filter(None, (_NEXIS_FIELD.match(line.text) for line in lines))
    return {_NEXIS_COLUMNS[field[1].lower()]: field[2] for field in fields if field[1].lower() in _NEXIS_COLUMNS}


def _nexis_body(article: str, start: int, unit: re.Pattern[str]) -> tuple[Span, list[Span]]:
    """Return the body that begins at `start`, and its captions.

    The fields after it are sought from the end, since its own paragraphs may begin as a field does.
    """
    end = len(article)
    for pattern in (_NEXIS_LOADED, _NEXIS_CLASSIFICATION):
        end = max((each.start() for each in pattern.finditer(article, start, end)), default=end)
    parts = _parts(article, unit, start, end)
    while parts and _NEXIS_AFTER.match(parts[-1].text):
        end = parts.pop().start
    captions = [part.span for part in _parts(article, unit, end) if part.text.startswith(("GRAPHIC:", "GRAFIK:"))]
    if graphics := list(_NEXIS_GRAPHIC.finditer(article, start, end)):
        captions.append((graphics[-1].start(), end))
        end = graphics[-1].start()
    return (start, end), captions


def _nexis(article: str) -> _Article | None:
    """Parse a Nexis article: headline, publication, date, copyright, fields, "Body". A cover list may come first."""
    label = _NEXIS_BODY.search(article)
    lines = _parts(article, _LINES, 0, label.start() if label else None)
    fields = [line for line in lines if _NEXIS_FIELD.match(line.text)]
    if not label and not fields:
        return None
    if not label:  # in a language whose label is not known, the body follows the fields
        lines = lines[: lines.index(fields[:5][-1]) + 1]
    end = max((place for place, line in enumerate(lines) if _COPYRIGHT.match(line.text)), default=len(lines))
    dated = [place for place in range(2, end) if _date_line(lines[place].text)]
    at = dated[-1] if dated else min(2, end)
    before = lines[:at] or [_Line("", 0, 0)]
    title = before[:-1] if len(before) <= 4 else before[-2:-1]
    date = _date_line(lines[at].text) if dated else ""
    if not dated and at < end and parse_date(lines[at].text):
        date = lines[at].text
    body, captions = _nexis_body(article, label.end() if label else lines[-1].end, _LINES)
    named = {"title": " ".join(line.text for line in title), "publication": before[-1].text, "date": date}
    return _Article([*_covering(title), body], named | _nexis_fields(lines[at:]), captions)


def _older_nexis(article: str) -> _Article | None:
    """Parse an article in Nexis's older layout: publication, date, headline, fields in capitals, body."""
    paragraphs = _parts(article, _PARAGRAPHS)
    are_fields = [bool(each.text[:4].isupper() and _NEXIS_FIELD.match(each.text)) for each in paragraphs[:12]]
    if not any(are_fields):
        return None
    first = are_fields.index(True)
    # LENGTH is in every article. Only a dateline and a highlight follow it.
    lengths = (place for place, each in enumerate(paragraphs[:12]) if re.match("LENGTH|LÄNGE|LONGUEUR", each.text))
    last = next(lengths, first)
    while are_fields[last + 1 : last + 2] == [True]:
        last += 1
    head = paragraphs[:first]
    at = next((place for place, each in enumerate(head) if _date_line(each.text.partition("\n")[0])), -1)
    fields = {"title": " ".join(each.text for each in head[at + 1 :])}
    if at >= 0:
        fields |= {"publication": head[at - 1].text if at else "", "date": _date_line(head[at].text.partition("\n")[0])}
    body, captions = _nexis_body(article, paragraphs[last].end, _PARAGRAPHS)
    return _Article([*_covering(head[at + 1 :]), body], fields | _nexis_fields(paragraphs[: last + 1]), captions)


def _proquest(article: str) -> _Article | None:
    if not _PROQUEST_SIGN.search(article):
        return None
    # Where a blank line comes before each field, a label that only opens a line is the article's own.
    parts = _parts(article, _PARAGRAPHS if "\n\nPublication " in article else _LINES)
    labels = [_PROQUEST_FIELD.match(part.text) for part in parts]
    names = [label[1].partition(" (")[0].capitalize() if label else "" for label in labels]
    body = range(0)
    for wanted in ("Full text", "Abstract"):
        if wanted in names and not body:
            body = _proquest_body(parts, names, names.index(wanted))
    # Each database adds fields of its own, which follow on new lines.
    fields = {
        name: part.text.partition(":")[2].strip().partition("\n")[0]
        for place, (name, part) in enumerate(zip(names, parts, strict=True))
        if name and place not in body
    }
    head = _parts(article, _LINES, 0, next((part.start for part, name in zip(parts, names, strict=True) if name), 0))
    titles = [line for line in head if not _PROQUEST_NO_TITLE.match(line.text)]
    title = [line for line in titles if line.text == fields.get("Title")][:1] or titles[-1:]
    metadata = {
        "title": fields.get("Title") or "".join(line.text for line in title),
        "date": fields.get("Publication date") or fields.get("Publication year", ""),
    }
    metadata |= {column: fields.get(name, "") for name, column in _PROQUEST_COLUMNS.items()}
    kept = _covering(title)
    if body:
        kept.append((parts[body[0]].start + parts[body[0]].text.index(":") + 1, parts[body[-1]].end))
    return _Article(kept, metadata)


def _proquest_body(parts: list[_Line], names: list[str], first: int) -> range:
    """Return the paragraphs of a full text or abstract: up to the unbroken run of fields that holds a certain one."""
    # A review may have such a line of its own, which prose follows.
    is_among_fields = [bool(_ANY_FIELD.match(part.text)) for part in parts[1:]] + [True]
    certain = (
        place
        for place in range(first + 1, len(parts))
        if _PROQUEST_AFTER.fullmatch(names[place]) and (is_among_fields[place] or names[first] == "Abstract")
    )
    end = place = next(certain, len(parts))
    while place - 1 > first and _ANY_FIELD.match(parts[place - 1].text):
        place -= 1
        end = place if names[place] else end
    opening = parts[first].text.partition(":")[2].strip().rstrip(".")
    is_missing = end == first + 1 and opening in ("", "Not available", "None available")
    return range(0) if is_missing else range(first, end)


def _factiva(article: str) -> _Article | None:
    """Parse a Factiva article by its field codes; or else as headline, author, length, date, source and body."""
    if closing := _FACTIVA_END.search(article):
        article = article[: closing.start()]
    codes = _factiva_codes(article)
    ends = [code.start() for code in codes[1:]] + [len(article)]
    spans = [(code[1], (code.end(), end)) for code, end in zip(codes, ends, strict=False)]
    fields = {code: article[start:end] for code, (start, end) in spans}
    if "PD" in fields and ("HD" in fields or "LP" in fields):
        return _Article(
            [span for code, span in spans if code in ("HD", "LP", "TD")],
            {column: fields.get(code, "") for code, column in _FACTIVA_COLUMNS.items()},
            [span for code, span in spans if code == "ART"],
        )
    lines = _parts(article, _LINES)
    at = next((place for place, line in enumerate(lines[:-2]) if _FACTIVA_LENGTH.fullmatch(line.text)), None)
    if at is None:
        return None
    head = lines[max(at - 3, 0) : at]
    rest = lines[at + 2 :]
    source = next((place for place, line in enumerate(rest) if not re.match(r"\d\d?:\d\d", line.text)), 0)
    last = next((place for place, line in enumerate(rest[:10]) if _COPYRIGHT.search(line.text)), source)
    author = head.pop().text if len(head) > 1 and re.match(r"(?i)(?:by|von|par|por) ", head[-1].text) else ""
    title = max(head, key=lambda line: len(line.text), default=_Line("", 0, 0))
    metadata = {"title": title.text, "author": author, "date": lines[at + 1].text, "publication": rest[source].text}
    return _Article([title.span, *_covering(rest[last + 1 :])], metadata)


def _factiva_codes(article: str) -> list[re.Match[str]]:
    """Return the field codes. In the body, a line that begins "IN" or "BY" is the article's own."""
    codes: list[re.Match[str]] = []
    is_set_apart = is_body = False
    for code in _FACTIVA_CODE.finditer(article):
        has_gap = article[code.end() : code.end() + 2] in ("  ", " \n") or article[code.end()] != " "
        if code[1] == "PD":
            is_set_apart |= has_gap
        value = article[code.end() : code.end() + 60].lstrip().partition("\n")[0]
        is_indexed = code[1] not in _FACTIVA_INDEXES or " : " in value
        if not is_body or (code[1] in _FACTIVA_AFTER and is_indexed and (has_gap or not is_set_apart)):
            codes.append(code)
            is_body |= code[1] in ("LP", "TD")
    return codes
