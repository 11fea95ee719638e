"""Lines that open or close file after file, and so are a site's or a publisher's."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.reading.options import BOILERPLATE
from mixlda_core.reading.work import Work, excerpt

_LEAST_FILES, _LEAST_SHARE = 5, 0.5
_MOST_LINES = 20
_LONGEST_LINE = 500
_LEAST_WORDS = 3
_NOTICE = re.compile(r"©|http|www\.|\||download|copyright|rights reserved")


def without_boilerplate(works: Sequence[Work], folders: Sequence[str]) -> list[Work]:
    """Peel lines off each end while half of the texts in a folder share them. No text loses its last line."""
    result = list(works)
    groups: dict[str, list[int]] = {}
    for number, folder in enumerate(folders):
        groups.setdefault(folder, []).append(number)
    for members in [*groups.values(), *([list(range(len(works)))] if len(groups) > 1 else [])]:
        least = max(_LEAST_FILES, _LEAST_SHARE * len(members))
        for at_end in (False, True) if len(members) >= least else ():
            peeled = _peel([result[number].text for number in members], at_end, least)
            for place, (span, line) in peeled.items():
                work = result[members[place]]
                result[members[place]] = replace(
                    work.without([span]), removed=work.removed | {BOILERPLATE: excerpt(line)}
                )
    return result


def _peel(texts: list[str], at_end: bool, least: float) -> dict[int, tuple[tuple[int, int], str]]:
    """By text, the stretch that goes and one of its lines. A short line goes only on the way to a telling one."""
    rests = dict(enumerate(text.rstrip() if at_end else text.lstrip() for text in texts))
    peeled = {}
    for _ in range(_MOST_LINES):
        lines = {place: line for place, rest in rests.items() if (line := _edge(rest, at_end))}
        keys = {place: _key(line) for place, line in lines.items()}
        # Copies of one text share every line, and count once.
        counts = Counter({rests[place]: key for place, key in keys.items()}.values())
        lines = {place: line for place, line in lines.items() if counts[keys[place]] >= least}
        rests = {
            place: rests[place][: -len(line)].rstrip() if at_end else rests[place][len(line) :].lstrip()
            for place, line in lines.items()
        }
        for place, line in lines.items():
            if _is_telling(line.strip()):
                length, rest = len(texts[place]), len(rests[place])
                peeled[place] = (rest, length) if at_end else (0, length - rest), line
    return peeled


def _key(line: str) -> str:
    """A notice is the same whatever its dates and numbers. An author's datelines are not."""
    return re.sub(r"\d+", "", line.strip()) if _NOTICE.search(line.lower()) else line.strip()


def _edge(text: str, at_end: bool) -> str:
    line, newline, _ = text[-_LONGEST_LINE:].rpartition("\n")[::-1] if at_end else text[:_LONGEST_LINE].partition("\n")
    return line if newline else ""


def _is_telling(line: str) -> bool:
    """A greeting, "Chapter I" and "The End" are the author's."""
    return bool(_NOTICE.search(line.lower())) or (
        len(line.split()) >= _LEAST_WORDS and not line.endswith((",", ":", "!"))
    )
