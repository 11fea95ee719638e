"""A grammar of dates as historians write them: partial, in words, in many languages, of either era, or as a span.

A date must have one of the forms below. A word is a month only in a month's place in one of them, and whatever has no
such form is not understood.
"""

import datetime
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from mixlda_core.reading.metadata.date_words import (
    OTHER_CALENDAR,
    WORD,
    Token,
    date_tokens,
    plain_spelling,
    without_time,
)
from mixlda_core.reading.metadata.iso_dates import FIRST_PLAIN_YEAR, cut_date, date_parts, iso_date

#: y is the year, d the day, and the month is a name (M), a number (m) or a Roman numeral (R). a and b are the day and
#: the month in either order, and e is a month or the end of a short span, as in 1848-49. The signs are in `_SHAPES`.
_DAYS = ("y.m.d", "y m d", "d M,y", "d R y", "M d,y", "a b y", "y,M,d", "y R d", "y,d M")
_POINTS = (*_DAYS, "M,y", "y,M", "m.y", "y.e", "y")
#: Spans whose ends share what is written only once.
_SHORT_SPANS = (
    *("d-d M,y", "d-d.m.y", "d M-d M,y", "M d-d,y", "M d-M d,y", "M-M,y"),
    *("y,M-M", "y,M d-d", "y,M d-M d", "y.m.d-d", "y-e"),
)
#: The last is a day in a year that began in March: 12 February 1701/2.
_FORMS = (*_POINTS, *_SHORT_SPANS, *map("-".join, product(_POINTS, repeat=2)), "d M,y/x", "M d,y/x")
_SHAPES = {
    **{"y": "(Y)", "M": "([Mm])", "R": "(R)", "x": "([nY])"},
    **dict.fromkeys("dmabe", "(n)"),
    **{".": "[-/.]", " ": "[-/.]?", ",": "[-/.,]?", "-": "[-/~]", "/": "/"},
}
#: The shapes that may stand before and after a date. No other year may, and a vague date must be set off from words.
_AROUND_A_DAY = (r"(?:[^Y]*[wMmR,][-~/]?|~)?", r"(?:(?:[-~/]?[wMmR,]|n[.w])[^Y]*|[-~/]|n)?")
_AROUND_A_MONTH = (r"(?:[^Y]*[w,]~?|~)?", r"(?:(?:~?w|~[Mm]|,)[^Y]*|[-~/])?")
_SET_OFF = (r"(?:[^Y]*(?<!nw)(?<!wn),|[^Yn]*~)?", r"(?:(?:,|~[wMmR])[^Y]*|[-~/])?")

#: What databases write, often a different one for each of many rows.
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ]\d\d:\d\d[\d:.+Z-]*)?")
#: What a program writes for no date.
_NO_DAY = "0001-01-01"
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t\d{4,6}z?|\d{6}|\.0)?")
#: RIS keeps the slashes of the parts that it lacks, and may add a season: 1848/06//Summer.
_RIS = re.compile(r"(\d{4})/(\d\d?)?/(\d\d?)?(?:/\D*)?")
#: Seconds or milliseconds since 1970, from 2001 to 2033.
_TIMESTAMP = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")
#: A year that a spreadsheet took for an amount: 1,848, 1848.0 or 1.848E+03.
_AMOUNT = re.compile(r"([12])[,. '’]([0-9]{3})(?:[.,]0+)?|(-?[0-9]{1,4})[.,]0+|([12])\.([0-9]{3})0*e\+?0?3")
#: A catalogue's 184- or 184? is not the year 184.
_OPEN_DECADE = re.compile(r"(?<![\d-])(?:1[4-9]|20)\d[-?ux](?![\da-z])")
_LONGEST = 120


class Reading(NamedTuple):
    """A written date under each order of day and month; "" where that gives none.

    `is_span` says that it is a span of years or a bound, placed at its first year.
    """

    day_first: str = ""
    month_first: str = ""
    is_span: bool = False

    @property
    def is_ambiguous(self) -> bool:
        """Whether the two orders give two different dates."""
        return bool(self.day_first and self.month_first) and self.day_first != self.month_first

    def date(self, order: str | None = None) -> str:
        """Return the date. An ambiguous one keeps only its year, unless `order` says which is meant."""
        if not self.is_ambiguous:
            return self.day_first or self.month_first
        if order is None:
            return cut_date(self.day_first, 1)
        return self.day_first if order == "day-first" else self.month_first


def parse_date(written: str, order: str | None = None) -> str:
    """Parse a date to the form of `iso_dates`, at the precision given; "" if it is not understood."""
    return read_date(written).date(order)


def read_date(written: str) -> Reading:
    """Read a date under both orders of day and month."""
    if len(written) > _LONGEST or written.startswith(_NO_DAY):
        return Reading()
    if day := _ISO.fullmatch(written):
        date = iso_date(*map(int, day.groups()))
        return Reading(date, date)
    return _read_day(without_time(plain_spelling(written)))


@lru_cache(maxsize=4096)
def _read_day(text: str) -> Reading:
    """Read a date with no time of day, which many rows of a table may share."""
    text = _without_machine_spelling(text.strip())
    if _OPEN_DECADE.search(text) and not text.endswith(("bc", "bce", "ad", "ce")):
        return Reading()
    tokens, is_bound = date_tokens(text)
    shape = "".join(token.kind for token in tokens)
    # Words beside an early year may be an era that is not known here.
    is_early = any(token.digits == 3 for token in tokens)
    if OTHER_CALENDAR in shape or (is_early and WORD in shape) or not (found := _form_of(shape)):
        return Reading()
    form, places = found
    fields = list(zip(filter(str.isalpha, form), (tokens[place] for place in places), strict=True))
    if form in ("y.e", "y-e"):
        date, is_span = _month_or_span(*tokens[places[0] : places[1] + 1])
        date = cut_date(date, 1) if is_bound else date
        return Reading(date, date, is_span or is_bound)
    day_first, is_span = _date(fields, {"a": "d", "b": "m"})
    month_first, is_other_span = _date(fields, {"a": "m", "b": "d"}) if "a" in form else (day_first, is_span)
    if is_bound or shape[places[-1] + 1 :] in ("-", "/", "~"):
        return Reading(cut_date(day_first, 1), cut_date(month_first, 1), True)
    return Reading(day_first, month_first, is_span or is_other_span)


def _without_machine_spelling(text: str) -> str:
    if stamp := _TIMESTAMP.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(stamp[1]), datetime.UTC).date().isoformat()
    text = re.sub(r"^00\.(?=\d\d\.\d{4}$)", "", text)  # a catalogue's unknown day
    if compact := _COMPACT.fullmatch(text):
        return "-".join(compact.groups())
    if ris := _RIS.fullmatch(text):
        return "-".join(filter(None, ris.groups()))
    if amount := _AMOUNT.fullmatch(text):
        return "".join(filter(None, amount.groups()))
    return text


@cache
def _pattern(form: str) -> re.Pattern[str]:
    return re.compile("".join(_SHAPES[sign] for sign in form))


def _matches(shape: str) -> Iterator[tuple[str, re.Match[str]]]:
    for form in _FORMS:
        if form.count("y") == shape.count("Y") or "x" in form:
            for start in range(shape.index("Y") + 1):
                if match := _pattern(form).match(shape, start):
                    yield form, match


@lru_cache(maxsize=1024)
def _form_of(shape: str) -> tuple[str, list[int]] | None:
    """Return the longest form that a shape holds with nothing doubtful around it, and the places of its fields."""
    if "Y" not in shape:
        return None
    fitting = []
    for form, match in _matches(shape):
        has_day = "d" in form or "a" in form
        before, after = _AROUND_A_DAY if has_day else _AROUND_A_MONTH if match[0] == "MY" else _SET_OFF
        if re.fullmatch(before, shape[: match.start()]) and re.fullmatch(after, shape[match.end() :]):
            fitting.append((form, [match.start(field + 1) for field in range(len(match.groups()))]))
    # Of two forms as long, the first is meant; and 1701/2 after a day is one year, not a span.
    return max(fitting, key=lambda each: (len(each[1]), -each[1][0], "x" in each[0]), default=None)


def _date(fields: list[tuple[str, Token]], order: dict[str, str]) -> tuple[str, bool]:
    """Return a date, and whether it is the first year of a span. A shorter span gives what its ends share."""
    numbers: dict[str, list[int]] = {"y": [], "m": [], "d": [], "x": []}
    for field, token in fields:
        numbers[order.get(field) or (field if field in numbers else "m")].append(token.number)
    years, months, days = (numbers[field] or [0] for field in "ymd")
    first = iso_date(years[0], months[0], days[0])
    last = iso_date(years[-1], months[-1], days[-1]) if len(years + months + days) > 3 else first
    if numbers["x"] and not str(years[0] + 1).endswith(str(numbers["x"][0])):
        return "", False
    if first == last:
        return first, False
    if not first or not last or years[-1] < years[0]:
        return "", False
    is_one_month = date_parts(first)[:2] == date_parts(last)[:2]
    return cut_date(first, 2 if is_one_month else 1), years[0] != years[-1]


def _month_or_span(year: Token, sign: Token, end: Token) -> tuple[str, bool]:
    """Read 1848-12 as a month, but 1848-49, 1848-9 and 1901/02 as spans of years."""
    is_later = end.number > year.number % 10**end.digits and year.number > 0
    is_next = end.number == (year.number + 1) % 10**end.digits and year.number >= FIRST_PLAIN_YEAR
    is_iso = sign.kind == "-" and end.digits == 2
    if sign.kind != "." and ((is_later and (end.number > 12 or sign.kind == "~")) or (is_next and not is_iso)):
        return iso_date(year.number), True
    if sign.kind == "." and end.digits == 1:
        return iso_date(year.number), False  # 1848.5 may be a fraction
    return ("" if sign.kind == "~" else iso_date(year.number, end.number)), False
