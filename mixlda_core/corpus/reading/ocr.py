"""What OCR and handwriting recognition write: ALTO and PAGE XML."""

from collections.abc import Iterable

from mixlda_core.corpus.options import RUNNING_HEADS, ReadOptions
from mixlda_core.corpus.reading.markup import Element, tag_name
from mixlda_core.corpus.reading.work import Work, excerpt, joined

_MARGINS = ("{*}TopMargin", "{*}BottomMargin")
_FURNITURE = ("header", "footer", "page-number", "catch-word", "signature-mark")


def read_alto(root: Element, options: ReadOptions) -> Work:
    pages = []
    for page in root.iter("{*}Page"):
        blocks = [
            ("\n".join(map(_alto_line, block.iter("{*}TextLine"))), any(True for _ in block.iterancestors(*_MARGINS)))
            for block in page.iter("{*}TextBlock")
        ]
        pages.append((page.get("PRINTED_IMG_NR") or page.get("PHYSICAL_IMG_NR", ""), blocks))
    return _work(pages, "ALTO", options)


def _alto_line(line: Element) -> str:
    """A word that is split over two lines stands whole in the first, where the file gives it whole."""
    text, is_whole = "", False
    for element in line:
        if tag_name(element) == "string":
            part, whole = element.get("SUBS_TYPE", ""), element.get("SUBS_CONTENT", "")
            is_whole = part == "HypPart1" and bool(whole)
            if not (part == "HypPart2" and whole):
                text += " " + (whole if is_whole else element.get("CONTENT", ""))
        elif tag_name(element) == "hyp" and not is_whole:
            text = text.rstrip("-¬") + "-"
    return text.strip()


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
