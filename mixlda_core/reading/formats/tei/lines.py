"""The numbers that a TEI edition gives its lines."""

from collections.abc import Iterator

from mixlda_core.reading.formats.markup import Element, tag_name

_SCOPES = ("{*}div", *(f"{{*}}div{level}" for level in range(8)), "{*}body", "{*}prologue", "{*}epilogue")


def line_numbers(edition: Element) -> Iterator[tuple[Element, str]]:
    """Yield each line with its number, and with "" each line or paragraph that has none.

    Editions often number every fifth line of verse. The others are counted from those, within their division.
    """
    if edition.find(".//{*}l[@n]") is None and edition.find(".//{*}lb[@n]") is None:
        return
    verse: list[Element] = []
    for element in edition.iter("{*}l", "{*}lb", "{*}p", *_SCOPES):
        name = tag_name(element)
        if name == "l":
            verse.append(element)
        elif name == "lb":
            if element.get("n"):
                yield element, element.get("n")[:12]
        elif name == "p":
            if tag_name(element.getparent()) != "note":
                yield element, ""
        else:
            yield from _counted(verse)
            verse = []
    yield from _counted(verse)


def _counted(lines: list[Element]) -> Iterator[tuple[Element, str]]:
    """Number a division's lines. The later parts of a line that speakers share have the number of its first."""
    counts = []
    count = 0
    for line in lines:
        count += line.get("part") not in ("M", "F")
        counts.append(count)
    stated = [line.get("n", "")[:12] for line in lines]
    shifts = (int(number) - count for number, count in zip(stated, counts, strict=True) if number.isdecimal())
    shift = next(shifts, None)
    for line, number, count in zip(lines, stated, counts, strict=True):
        if number.isdecimal():
            shift = int(number) - count
        yield line, number or (str(count + shift) if shift is not None and count + shift > 0 else "")
