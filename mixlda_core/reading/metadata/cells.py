"""What the cells of a metadata column hold: a value, several values, or a code for none.

A cell cannot tell by itself whether "NA" is North America, or "Paris, France" two places. So the whole column decides.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable

#: What R, pandas, SQL, SPSS, Stata, spreadsheets and typists write for a missing value.
_MISSING = re.compile(
    r"NA|NaN|NAN|nan|NaT|NULL|null|<NA>|\\N|(?i:n/a|n\.\s?a\.|n\.\s?d\.|\(blank\)|\(null\))|[-–—.?]{1,3}"
    r"|#(N/A|NV|N/D|NULL!|REF!|VALUE!|WERT!|VALEUR!|DIV/0!|NAME\?|NUM!)"
)
#: Survey programs mark a missing number so, in a column that has no other negative one.
_MISSING_NUMBER = re.compile(r"-9{2,4}([.,]0+)?")
_UNSIGNED_NUMBER = re.compile(r"\d[\d.,\s]*")
#: Among these, NA is Namibia or North America.
_PLACE_CODE = re.compile(r"[A-Z]{2}|EMEA|APAC|LATAM")
#: A list as Python or JSON prints it.
_PRINTED_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"[^"]*")\s*(?:,\s*|(?=\])))*\]""")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def missing_codes(cells: Iterable[str]) -> set[str]:
    """Return those of a column's stripped cells that stand for no value."""
    values = set(cells) - {""}
    codes = set(filter(_MISSING.fullmatch, values))
    others = values - codes
    if "NA" in codes and others and all(map(_PLACE_CODE.fullmatch, others)):
        codes.remove("NA")
    negative = set(filter(_MISSING_NUMBER.fullmatch, others))
    if negative and all(map(_UNSIGNED_NUMBER.fullmatch, others - negative)):
        codes |= negative
    return codes


def _parts(cell: str, separator: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, cell.split(separator)))))


def _separates_values(separator: str, cells: Collection[str]) -> bool:
    """Whether most of what it parts recurs in other cells. Names have commas, so there it must recur by itself."""
    lists = [_parts(cell.casefold(), separator) for cell in cells if separator in cell]
    alone = {cell.casefold() for cell in cells if separator not in cell}
    uses = Counter(part for parts in lists for part in parts)
    if separator == ",":
        is_number = all(map(_UNSIGNED_NUMBER.fullmatch, uses))
        recurring = 0 if is_number else sum(count for part, count in uses.items() if part in alone)
        return 2 * recurring > uses.total()
    recurring = sum(count for part, count in uses.items() if part in alone or count > 1)
    with_a_value = sum(not alone.isdisjoint(parts) for parts in lists)
    return 2 * recurring > uses.total() or 2 * with_a_value > len(lists)


def cell_values(cells: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Return the values in each of a column's stripped cells: none, one, or several as in "trade; travel"."""
    distinct = set(cells)
    codes = missing_codes(distinct) | {""}
    filled = distinct - codes
    separator = next((each for each in ";|," if _separates_values(each, filled)), None)

    def values(cell: str) -> tuple[str, ...]:
        if _PRINTED_LIST.fullmatch(cell):
            return tuple(dict.fromkeys(filter(None, ("".join(item).strip() for item in _QUOTED.findall(cell)))))
        return _parts(cell, separator) if separator else (cell,)

    return {cell: () if cell in codes else values(cell) for cell in distinct}
