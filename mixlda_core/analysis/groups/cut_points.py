"""Read the numbers at which a column is to be cut. Commas and spaces may part them, or stand inside them."""

import re

from mixlda_core.reading.metadata.numbers import Numbers, read_number
from mixlda_core.support.errors import InputError

#: What may part the numbers where there is no semicolon, the likeliest first. The last parts nothing.
_SEPARATORS = (r"[,\s]+", r",\s+", r"\s+", r",", r"$^")
#: A decimal comma that shows itself: after grouped thousands, as in 1.200,25.
_EVIDENT_COMMA = re.compile(r"\d[.\s'’]\d{3},\d+$")
#: Nobody writes 50 as 050, so this is the tail of 1,050.
_LEADING_ZERO = re.compile(r"0\d")


def _readings(written: str, column: Numbers) -> list[tuple[float, ...]]:
    """Every way to read the text as numbers, the likeliest first."""
    has_semicolon = ";" in written
    readings = []
    for separator in [r"\s*;\s*"] if has_semicolon else _SEPARATORS:
        parts = [part for part in re.split(separator, written) if part]
        if not parts or any(map(_LEADING_ZERO.match, parts[1:])):
            continue
        for decimal in ",." if column.decimal == "," else ".,":
            numbers = [read_number(part, decimal) for part in parts]
            is_plausible = decimal == "." or has_semicolon or column.decimal == ","
            is_plausible |= all("," not in part or _EVIDENT_COMMA.search(part) or part[:2] == "0," for part in parts)
            if None not in numbers and is_plausible:
                readings.append(tuple(number for number in numbers if number is not None))
    return list(dict.fromkeys(readings))


def parse_edges(written: str, column: Numbers) -> tuple[float, ...]:
    """Read cut points for a column. Of several readings, the one that lies within the column's numbers is meant."""
    written = written.strip()
    readings = _readings(written, column)
    if not readings:
        raise InputError(f"Give the numbers or years at which to cut, such as 1800, 1850; '{written}' is not that.")
    least = min(column.of_cell.values())
    most = max(column.of_cell.values())
    fitting = [each for each in readings if least < min(each) and max(each) <= most]
    fitting = fitting or [each for each in readings if any(least < edge <= most for edge in each)]
    ascending = [each for each in fitting if list(each) == sorted(each)]
    choices = ascending or fitting or readings
    if len(choices) > 1:
        one, other = ("; ".join(f"{edge:.12g}" for edge in each) for each in choices[:2])
        raise InputError(f"'{written}' can be read in more than one way. Write '{one}' or '{other}', as you mean it.")
    return choices[0]
