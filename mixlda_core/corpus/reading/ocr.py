"""What OCR and handwriting recognition write: ALTO, PAGE, and the XML of FineReader and DjVu."""

from collections.abc import Iterable

from mixlda_core.corpus.options import RUNNING_HEADS, ReadOptions
from mixlda_core.corpus.reading.markup import Element, tag_name
from mixlda_core.corpus.reading.work import Work, excerpt, joined

_MARGINS = ("{*}TopMargin", "{*}BottomMargin")
_FURNITURE = ("header", "footer", "page-number", "catch-word", "signature-mark")


def read_alto(root: Element, options: ReadOptions) -> Work:
    _join_split_words(root)
    pages = []
    for page in root.iter("{*}Page"):
        blocks = [
            ("\n".join(map(_alto_line, block.iter("{*}TextLine"))), any(True for _ in block.iterancestors(*_MARGINS)))
            for block in page.iter("{*}TextBlock")
        ]
        pages.append((page.get("PRINTED_IMG_NR") or page.get("PHYSICAL_IMG_NR", ""), blocks))
    return _work(pages, "ALTO", options)


def _join_split_words(root: Element) -> None:
    """The first part of a word that is split over two lines becomes the word, which either part may give whole."""
    parts = [each for each in root.iter("{*}String") if each.get("SUBS_TYPE", "").startswith("HypPart")]
    for part, after in zip(parts, [*parts[1:], None], strict=False):
        whole = part.get("SUBS_CONTENT", "")
        if part.get("SUBS_TYPE") == "HypPart2":
            part.set("CONTENT", "" if whole else part.get("CONTENT", ""))
            continue
        if after is not None and after.get("SUBS_TYPE") == "HypPart2":
            whole = (
                whole or after.get("SUBS_CONTENT") or part.get("CONTENT", "").rstrip("-¬") + after.get("CONTENT", "")
            )
            after.set("CONTENT", "")
        if whole:
            part.set("CONTENT", whole)
            for hyphen in list(part.itersiblings("{*}HYP")):
                hyphen.getparent().remove(hyphen)


def _alto_line(line: Element) -> str:
    text = " ".join(filter(None, (each.get("CONTENT") for each in line.iter("{*}String")))).strip()
    return text if line.find("{*}HYP") is None else text.rstrip("-¬") + "-"


def read_finereader(root: Element, options: ReadOptions) -> Work:
    """A line holds its text, or an element for each character with the variants that were rejected."""

    def characters(line: Element) -> str:
        letters = [(each.text or "").strip() for each in line.iterfind("{*}formatting/{*}charParams")]
        return "".join(letter or " " for letter in letters) or "".join(line.itertext()).strip()

    paragraphs = ("\n".join(map(characters, each.iter("{*}line"))) for each in root.iter("{*}par"))
    return _work([("", [(text, False) for text in paragraphs])], "FineReader XML", options)


def read_djvu(root: Element, options: ReadOptions) -> Work:
    def words(line: Element) -> str:
        return " ".join((word.text or "").strip() for word in line.iter("WORD"))

    paragraphs = ("\n".join(map(words, each.iter("LINE"))) for each in root.iter("PARAGRAPH"))
    return _work([("", [(text, False) for text in paragraphs])], "DjVu XML", options)


def read_page_xml(root: Element, options: ReadOptions) -> Work:
    """The regions in the file's reading order."""
    pages = []
    for page in root.iter("{*}Page"):
        order = {key: place for place, key in enumerate(_reading_order(page.iterfind("{*}ReadingOrder")))}

        def place(region: Element, order: dict[str, int] = order) -> int:
            keys = (each.get("id") for each in (region, *region.iterancestors()))
            return next((order[key] for key in keys if key in order), len(order))

        regions = sorted(page.iter("{*}TextRegion", "{*}TableCell"), key=place)
        pages.append(("", [(_transcription(region), _is_furniture(region)) for region in regions]))
    return _work(pages, "PAGE", options)


def _reading_order(groups: Iterable[Element]) -> list[str]:
    ordered = sorted(groups, key=_index)
    return [key for group in ordered for key in (group.get("regionRef"), *_reading_order(group)) if key]


def _index(element: Element) -> str:
    return element.get("index", "").zfill(9)


def _transcription(element: Element) -> str:
    """Each level repeats the text: lines are preferred to their region, and a line to its words."""
    if tag_name(element) in ("textregion", "tablecell"):
        lines = "\n".join(filter(None, map(_transcription, element.iterfind("{*}TextLine"))))
        if lines or element.find("{*}TextRegion") is not None:
            return lines
    versions = sorted(element.iterfind("{*}TextEquiv"), key=_index)
    own = next(filter(None, (each.findtext("{*}Unicode") or each.findtext("{*}PlainText") for each in versions)), "")
    return own.strip() or " ".join(map(_transcription, element.iterfind("{*}Word"))).strip()


def _is_furniture(region: Element) -> bool:
    return region.get("type") in _FURNITURE or any(f"type:{kind};" in region.get("custom", "") for kind in _FURNITURE)


def _work(pages: list[tuple[str, list[tuple[str, bool]]]], how: str, options: ReadOptions) -> Work:
    """Each page has its number, and blocks that may be furniture."""
    keep = RUNNING_HEADS in options.put_back
    heads = (text for _, blocks in pages for text, is_furniture in blocks if is_furniture and text and not keep)
    parts = []
    for number, blocks in pages:
        text = "\n\n".join(text for text, is_furniture in blocks if text and (keep or not is_furniture))
        parts.append((text.replace("-\n\n", "-\n"), ((0, f"p. {excerpt(number)}"),) if number else ()))
    text, places = joined(parts, "\n")
    return Work(text, how, places=places, removed={RUNNING_HEADS: excerpt(next(heads, ""))})
