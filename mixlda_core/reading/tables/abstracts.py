"""Find what a publisher or a database has added to an abstract."""

import re
from collections.abc import Iterator

_SIGN = r"(?:(?:Crown )?Copyright:? ?)?(?:©|\([Cc]\)(?= ?(?:\d{4}|The Author))|Copyright(?=:? ?\d{4}))"
#: To a full stop that ends no initial, unless a sentence follows it.
_TO_STOP = r".{0,200}?(?:(?<!\b[A-Z])\.|\.(?= ?[A-Z][a-z]))"
_OPENING = re.compile(rf"{_SIGN}{_TO_STOP}(?: ?(?:Published by|All [Rr]ights [Rr]eserved|This is an open){_TO_STOP})*")
_CLOSING = re.compile(
    rf"(?:(?<=[.?!)\]”\"])|\s(?=©))\s*(?:{_SIGN}|Published by [A-Z]|All rights reserved|\(Psyc(?i:info) Database"
    r"|\[(?i:abstract from author|publication abstract)\]|Copyright of .{1,200} is the property of)"
)
_NONE = re.compile(r"(?i)\[?(?:no abstract(?: is)?(?: available| provided)?|abstract (?:not |un)available|n/a)\.?\]?")
_HEADING = re.compile(
    r"(?:^|(?<=[.?!] )|(?<=\n))(?:[A-Z][A-Z ,/&-]{2,40}|Abstract|Background|Objectives?|Aims?|Purpose|Methods?"
    r"|Results|Findings|Conclusions?|Design/methodology/approach|Originality/value|Practical implications)(?::| [–-] )"
)
#: No notice is longer.
_LONGEST_NOTICE = 900


def is_no_abstract(cell: str) -> bool:
    """Return whether a cell is empty, or says that there is no abstract."""
    return not cell or bool(_NONE.fullmatch(cell))


def publishers_notices(abstract: str) -> Iterator[tuple[int, int]]:
    """Yield the stretches that state a copyright, or say that there is no abstract."""
    if _NONE.fullmatch(abstract):
        yield 0, len(abstract)
        return
    opening = _OPENING.match(abstract)
    if opening:
        yield opening.span()
    start = max(opening.end() if opening else 0, len(abstract) - _LONGEST_NOTICE)
    if closing := _CLOSING.search(abstract, start):
        yield closing.start(), len(abstract)


def section_headings(abstract: str) -> list[tuple[int, int]]:
    """Return the stretches such as "METHODS:" that divide an abstract. One alone may be a name."""
    headings = [match.span() for match in _HEADING.finditer(abstract)] if ":" in abstract or " – " in abstract else []
    return headings if len(headings) > 1 else []
