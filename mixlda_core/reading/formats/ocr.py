"""What OCR and handwriting recognition write: ALTO, PAGE, hOCR, and the XML of FineReader and DjVu."""

import re
from collections.abc import Iterable

from mixlda_core.reading.formats.markup import Element, tag_name
from mixlda_core.reading.formats.running_text import shown_text
from mixlda_core.reading.left_out import RUNNING_HEADS
from mixlda_core.reading.work import PLACES, Work, WorkBuilder, excerpt

_MARGINS = ("{*}TopMargin", "{*}BottomMargin")
#: PAGE's types of region, and SegmOnto's, which eScriptorium writes in both formats.
_RUNNING_HEAD_TYPES = re.compile(
    r"(?:header|footer|page-number|catch-word|signature-mark|(?:RunningTitle|Numbering|QuireMarks)Zone\b.*)"
)
_CUSTOM_TYPE = re.compile(r"structure ?\{[^{}]{0,200}?type: ?([^;{}]++)")
_CUSTOM_INDEX = re.compile(r"readingOrder ?\{index: ?(\d++)")
#: hOCR's less likely readings, and those that Tesseract lists for each letter.
_REJECTED = (
    "//*[@class='alternatives']/*[position() > 1]"
    " | //*[@class='ocrx_word']/*[starts-with(@id, 'lstm_choices') or starts-with(@id, 'timestep')]"
)
_PAGE_NUMBER = re.compile(r'lpageno "?([^;"]++)')


def read_alto(root: Element) -> Work:
    """Read ALTO: the blocks in the file's `ReadingOrder`, or else as `IDNEXT` chains them, or else as they come."""
    named = (key for each in root.iterfind("{*}ReadingOrder//{*}ElementRef") for key in each.get("REF", "").split())
    order = {key: place for place, key in enumerate(dict.fromkeys(named))}
    tags = {
        each.get("ID") for each in root.iterfind("{*}Tags/*") if _RUNNING_HEAD_TYPES.fullmatch(each.get("LABEL", ""))
    }

    def is_running_head(block: Element) -> bool:
        in_margin = next(block.iterancestors(*_MARGINS), None) is not None
        return in_margin or not tags.isdisjoint(block.get("TAGREFS", "").split())

    pages = [(page, _alto_blocks(page, order)) for page in root.iter("{*}Page")]
    _join_split_words(each for _, blocks in pages for block in blocks for each in block.iter("{*}String"))
    texts = [
        (
            page.get("PRINTED_IMG_NR") or page.get("PHYSICAL_IMG_NR", ""),
            [("\n".join(map(_alto_line, block.iter("{*}TextLine"))), is_running_head(block)) for block in blocks],
        )
        for page, blocks in pages
    ]
    return _work(texts, "ALTO")


def _alto_blocks(page: Element, order: dict[str, int]) -> list[Element]:
    blocks = list(page.iter("{*}TextBlock"))
    if not order:
        following = {each.get("ID"): each.get("IDNEXT") for each in page.iter("{*}TextBlock", "{*}ComposedBlock")}
        followers = set(following.values())
        order = {}
        for key in following if any(followers) else ():
            is_first = key not in followers
            while is_first and key in following and key not in order:
                order[key] = len(order)
                key = following[key]

    def place(block: Element) -> int:
        keys = (each.get("ID") for each in (*reversed(list(block.iterancestors())), *block.iter()))
        return next((order[key] for key in keys if key in order), len(order))

    return sorted(blocks, key=place) if order else blocks


def _join_split_words(strings: Iterable[Element]) -> None:
    """Put a word that is split over two lines into its first part. Either part may give the word whole."""
    parts = [each for each in strings if each.get("SUBS_TYPE", "").startswith("HypPart")]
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


def read_hocr(root: Element) -> Work:
    """Read hOCR, taking the likeliest reading of each word.

    Tesseract calls a line of a heading `ocr_header`, so such a line stays.
    """
    for rejected in root.xpath(_REJECTED):
        rejected.clear()
    for choice in root.xpath("//*[@class='alternatives'][*]"):
        choice.text = choice[0].tail = None
    pages = []
    for page in hocr_pages(root):
        heads = []
        for each in page.xpath(".//*[@class='ocr_pageno' or @class='ocr_footer' or @class='ocr_header']"):
            if (each.get("class"), tag_name(each)) != ("ocr_header", "span"):
                heads.append((shown_text(each), True))
                each.clear(keep_tail=True)
        number = _PAGE_NUMBER.search(page.get("title", ""))
        pages.append((number[1] if number else "", [*heads, (shown_text(page, {"script": "", "style": ""}), False)]))
    return _work(pages, "hOCR")


def hocr_pages(root: Element) -> list[Element]:
    """Return the outermost hOCR pages under `root`; none if it is not hOCR."""
    return root.xpath("//*[@class='ocr_page'][not(ancestor::*[@class='ocr_page'])]")


def read_finereader(root: Element) -> Work:
    """Read the paragraphs of FineReader's XML.

    A line holds its text, or an element for each character with the variants that were rejected.
    """

    def characters(line: Element) -> str:
        letters = [(each.text or "").strip() for each in line.iterfind("{*}formatting/{*}charParams")]
        return "".join(letter or " " for letter in letters) or "".join(line.itertext()).strip()

    paragraphs = ("\n".join(map(characters, each.iter("{*}line"))) for each in root.iter("{*}par"))
    return _work([("", [(text, False) for text in paragraphs])], "FineReader XML")


def read_djvu(root: Element) -> Work:
    """Read the paragraphs of DjVu's XML, in the file's order."""

    def words(line: Element) -> str:
        return " ".join((word.text or "").strip() for word in line.iter("WORD"))

    paragraphs = ("\n".join(map(words, each.iter("LINE"))) for each in root.iter("PARAGRAPH"))
    return _work([("", [(text, False) for text in paragraphs])], "DjVu XML")


def read_page_xml(root: Element) -> Work:
    """Read PAGE XML: the regions in the file's reading order."""
    pages = []
    for page in root.iter("{*}Page"):
        order = {key: place for place, key in enumerate(_reading_order(page.iterfind("{*}ReadingOrder")))}

        def place(region: Element, order: dict[str, int] = order) -> int:
            keys = (each.get("id") for each in (region, *region.iterancestors()))
            return next((order[key] for key in keys if key in order), len(order))

        regions = list(page.iter("{*}TextRegion", "{*}TableCell"))
        regions = sorted(regions, key=place) if order else _in_order(regions)
        pages.append(("", [(_transcription(region), _is_running_head(region)) for region in regions]))
    return _work(pages, "PAGE")


def _reading_order(groups: Iterable[Element]) -> list[str]:
    ordered = sorted(groups, key=_index)
    return [key for group in ordered for key in (group.get("regionRef"), *_reading_order(group)) if key]


def _in_order(elements: list[Element]) -> list[Element]:
    """Sort elements by the `index` of each, or that which Transkribus writes, if all have one and are side by side."""
    places = [each.get("index") or "".join(_CUSTOM_INDEX.findall(each.get("custom", ""))) for each in elements]
    if not all(places) or len({each.getparent() for each in elements}) > 1:
        return elements
    return [each for _, each in sorted(zip(places, elements, strict=True), key=lambda pair: pair[0].zfill(9))]


def _index(element: Element) -> str:
    return element.get("index", "").zfill(9)


def _transcription(element: Element) -> str:
    """Return the text of a PAGE region, line, word or glyph.

    Each level repeats the text: lines are preferred to their region, and a line to its words.
    """
    if tag_name(element) in ("textregion", "tablecell"):
        lines = "\n".join(filter(None, map(_transcription, _in_order(element.findall("{*}TextLine")))))
        if lines or element.find("{*}TextRegion") is not None:
            return lines
    versions = sorted(element.iterfind("{*}TextEquiv"), key=_index)
    own = next(filter(None, (each.findtext("{*}Unicode") or each.findtext("{*}PlainText") for each in versions)), "")
    words, letters = (map(_transcription, element.iterfind(name)) for name in ("{*}Word", "{*}Glyph"))
    return own.strip() or " ".join(words).strip() or "".join(letters)


def _is_running_head(region: Element) -> bool:
    return any(
        map(_RUNNING_HEAD_TYPES.fullmatch, (region.get("type", ""), *_CUSTOM_TYPE.findall(region.get("custom", ""))))
    )


def _work(pages: list[tuple[str, list[tuple[str, bool]]]], how: str) -> Work:
    """Join pages into a work. Each page has its number, and blocks that are marked if they are running heads."""
    builder = WorkBuilder()
    for number, blocks in pages:
        separator = "\n"
        for text, is_running_head in blocks:
            if text:
                builder.begin(separator)
                builder.label(PLACES, number and f"p. {excerpt(number)}")
                builder.add(text.replace("-\n\n", "-\n"), RUNNING_HEADS if is_running_head else "")
                # A word may go on in the next block, or after the running heads on the next page.
                separator = "\n" if is_running_head or text.endswith("-") else "\n\n"
    return builder.build(how)
