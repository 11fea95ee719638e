"""Remove the lines that open or close file after file, and so are a site's or a publisher's."""

import re
from collections import Counter
from collections.abc import Sequence

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.left_out import BOILERPLATE
from mixlda_core.reading.work import Work

_LEAST_FILES = 5
_LEAST_SHARE = 0.5
_MOST_LINES = 20
_LONGEST_LINE = 500
_LEAST_WORDS = 3
_NOTICE = re.compile(r"©|http|www\.|\||download|copyright|rights reserved")


def without_boilerplate(works: Sequence[Work], folders: Sequence[str]) -> list[Work]:
    """Strip lines from each end of the texts while half of those in a folder share them.

    No text loses its last line.
    """
    result = list(works)
    groups: dict[str, list[int]] = {}
    for number, folder in enumerate(folders):
        groups.setdefault(folder, []).append(number)
    scopes = list(groups.values())
    if len(groups) > 1:
        scopes.append(list(range(len(works))))
    for members in scopes:
        least = max(_LEAST_FILES, _LEAST_SHARE * len(members))
        if len(members) < least:
            continue
        for at_end in (False, True):
            shared = _shared_stretches([result[number].text for number in members], at_end, least)
            for place, span in shared.items():
                result[members[place]] = remove_marked(result[members[place]].marked([span], BOILERPLATE))
    return result


def _shared_stretches(texts: list[str], at_end: bool, least: float) -> dict[int, tuple[int, int]]:
    """Return, by text, the stretch to remove at one end.

    A line that may be the author's goes only on the way to one that looks like boilerplate.
    """
    rests = dict(enumerate(text.rstrip() if at_end else text.lstrip() for text in texts))
    stretches = {}
    for _ in range(_MOST_LINES):
        lines = {place: line for place, rest in rests.items() if (line := _outer_line(rest, at_end))}
        keys = {place: _key(line) for place, line in lines.items()}
        # Copies of one text share every line, and count once.
        counts = Counter({rests[place]: key for place, key in keys.items()}.values())
        lines = {place: line for place, line in lines.items() if counts[keys[place]] >= least}
        rests = {
            place: rests[place][: -len(line)].rstrip() if at_end else rests[place][len(line) :].lstrip()
            for place, line in lines.items()
        }
        for place, line in lines.items():
            if _looks_like_boilerplate(line.strip()):
                length = len(texts[place])
                rest = len(rests[place])
                span = (rest, length) if at_end else (0, length - rest)
                stretches[place] = span
    return stretches


def _key(line: str) -> str:
    """Return the form in which lines are compared.

    A notice is the same whatever its dates and numbers. An author's datelines are not.
    """
    return re.sub(r"\d+", "", line.strip()) if _NOTICE.search(line.lower()) else line.strip()


def _outer_line(text: str, at_end: bool) -> str:
    if at_end:
        _, newline, line = text[-_LONGEST_LINE:].rpartition("\n")
    else:
        line, newline, _ = text[:_LONGEST_LINE].partition("\n")
    return line if newline else ""


def _looks_like_boilerplate(line: str) -> bool:
    """Return whether a shared line is a notice or a sentence. A greeting, "Chapter I" and "The End" are not."""
    return bool(_NOTICE.search(line.lower())) or (
        len(line.split()) >= _LEAST_WORDS and not line.endswith((",", ":", "!"))
    )
