"""Dates as historians write them: partial, in words, in several languages, from the year 1 on."""

import calendar
import datetime
import re
import unicodedata
from collections.abc import Iterable

#: Without accents, in the main European languages and Latin. Any beginning of three or more letters counts.
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januarii ianuarii stycznia styczen января январь",
    "february februar fevrier febrero febbraio fevereiro februarii lutego luty февраля февраль",
    "march marz maerz mrz mars marzo marco maart mrt martii marca marzec марта",
    "april avril abril aprile aprilis kwietnia kwiecien апреля апрель",
    "may mai mayo maggio maio mei maii maja мая маи",
    "june juni juin junio giugno junho junii iunii czerwca czerwiec июня июнь",
    "july juli juillet julio luglio julho julii iulii lipca lipiec июля июль",
    "august aout agosto augustus augusti sierpnia sierpien августа",
    "september septembre septiembre settembre setembro septembris wrzesnia wrzesien сентября сентябрь",
    "october oktober octobre octubre ottobre outubro octobris pazdziernika октября октябрь",
    "november novembre noviembre novembro novembris listopada ноября ноябрь",
    "december dezember decembre diciembre dicembre dezembro decembris grudnia grudzien декабря декабрь",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_ROMAN_MONTHS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_ROMAN_MONTH = re.compile(r"(?<=\d)[-./ ]+([ivx]{1,4})[-./ ]+(?=\d)")
_TIME = re.compile(r"(?:t|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\b\.?)? ?(?:z|[+-]\d\d:?(?:\d\d)?)?")
_BEFORE_OUR_ERA = re.compile(r"^-\d|\bb\.? ?c\b|\bbce\b|\bv\. ?chr|\bav\. ?j|\ba\. ?c\b")
#: A catalogue's 184- or 184? is not the year 184.
_OPEN_DECADE = re.compile(r"(?<!\d)(?:1[4-9]|20)\d[-?ux_](?![\da-z])")
#: The second year of 1848-1850, and of the double years of 12 February 1701/2.
_SECOND_YEAR = re.compile(r"(?<=\d{4}) ?(?:[-–—/]|to|bis) ?\d{4}\b|(?<=[^\W\d][ ,.]\d{4})/\d\d?$|(?<=\d{4})\.0$")
#: What databases write, often a different one for each of many rows.
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ]\d\d:\d\d[\d:.+Z-]*)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t\d{4,6}z?)?")
#: Numbers that count something else than months and days.
_OTHER_NUMBER = re.compile(
    r"\b(?:vol(?:ume)?|v|n[or°]|num(?:ber|ero)?|issue|iss|part|pt|pp?|page|bd|band|heft|jg|jahrgang|tome|t|ed(?:ition)?"
    r"|q|quarter|quartal|trimestre|w|wk|week|kw|woche|h|s|semester)[.: ]{0,3}(?!\d{4})\d{1,3}(?:[-/]\d\d?\b)?"
    r"|#\d{1,3}\b|(?<=\d{4})[qwh]\d\d?(?:-?\d\b)?|\(\d\d?\)|^\d{1,3} ?(?=\(\d{4}\))|第 ?\d\d? ?[季期卷周号號]"
    r"|\b\d\d?(?:st|nd|rd|th|e|er|\.)? ?"
    r"(?:q\b|quarter|quartal|qtr|trimestre|week|woche|half|halfte|semester|ed\b|edition|aufl|jahrgang|jg|band|heft|vol)"
)
#: Seconds or milliseconds since 1970, from 2001 to 2033.
_TIMESTAMP = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")
#: A year that a spreadsheet took for an amount: 1,848 or 1.848E+03.
_GROUPED_YEAR = re.compile(r"[12][,. '’][0-9]{3}(?:[.,]0+)?")
_EXPONENT_YEAR = re.compile(r"[12]\.[0-9]{3}0*e\+?0?3")
_LONGEST = 80
_SERIAL = re.compile(r"([0-9]{1,5})(?:(?<=[0-9]{5})[.,][0-9]+|\.0)?")
_SERIAL_ORIGIN = datetime.date(1899, 12, 30)
#: From 1927 to 2099.
_EVIDENT_SERIALS = range(10_000, 73_051)


def parse_date(written: str, order: str | None = None) -> str:
    """Parse a date to ISO at the precision given ("1848", "1848-12", "1848-12-03"); "" if it is no date.

    A date that could be day-first or month-first keeps only its year, unless `order` says which.
    """
    readings = _readings(written)
    if order and readings.get(order):
        return readings[order]
    possible = set(filter(None, readings.values()))
    earliest = min(possible, default="")
    return earliest[:4] if len(possible) > 1 else earliest


def serial_dates(dates: Iterable[str]) -> dict[str, str]:
    """Return the ISO date for each of a spreadsheet's day numbers, if some are too large to be anything else.

    Numbers from 1000 to 2200 stay years, since spreadsheets cannot hold a date before 1900.
    """
    days = {each: int(match[1]) for each in dates if (match := _SERIAL.fullmatch(each))}
    if not any(day in _EVIDENT_SERIALS for day in days.values()):
        return {}
    return {
        written: (_SERIAL_ORIGIN + datetime.timedelta(day)).isoformat()
        for written, day in days.items()
        if 0 < day < _EVIDENT_SERIALS.stop and not 1000 <= day <= 2200
    }


def is_ambiguous(written: str) -> bool:
    """Return whether day-first and month-first give two different dates."""
    return len(set(filter(None, _readings(written).values()))) > 1


def evident_order(dates: Iterable[str]) -> str | None:
    """Return the order that some dates prove, as 25.12.1848 does, if none proves the other."""
    proven = set()
    for written in dates:
        possible = [order for order, date in _readings(written).items() if date]
        if len(possible) == 1:
            proven.add(possible[0])
    return proven.pop() if len(proven) == 1 else None


def _readings(written: str) -> dict[str, str]:
    """Return the ISO date under each order of day and month; nothing if the text is no date."""
    if len(written) > _LONGEST:
        return {}
    if iso := _ISO.fullmatch(written):
        return dict.fromkeys(("day-first", "month-first"), _iso(*map(int, iso.groups())))
    letters = unicodedata.normalize("NFKD", written).lower()
    text = " ".join("".join(each for each in letters if not unicodedata.combining(each)).split())
    if _BEFORE_OUR_ERA.search(text) or _OPEN_DECADE.search(text):
        return {}
    if _GROUPED_YEAR.fullmatch(text):
        text = re.sub(r"\D", "", text)[:4]
    elif _EXPONENT_YEAR.fullmatch(text):
        text = f"{float(text):.0f}"
    if stamp := _TIMESTAMP.fullmatch(text):
        text = datetime.datetime.fromtimestamp(int(stamp[1]), datetime.UTC).date().isoformat()
    text = _TIME.sub("", text)
    text = _OTHER_NUMBER.sub("", text).strip()
    text = _SECOND_YEAR.sub("", text)
    compact = _COMPACT.fullmatch(text)
    numbers = list(compact.groups()) if compact else re.findall(r"\d+", text)
    years = [place for place, number in enumerate(numbers) if len(number) > 2]
    if len(years) != 1 or len(numbers[years[0]]) > 4 or len(numbers) > 3:
        return {}
    year = int(numbers.pop(years[0]))
    rest = [int(number) for number in numbers]
    if month := _named_month(text):
        date = _iso(year, month, *rest) if len(rest) < 2 else _iso(year, month)
    elif re.search(r"\d[^\d年月년월]*?[a-z:,][^\d年月년월]*\d", text) and len(rest) == 1:
        date = _iso(year)  # a number apart from the year, such as 12, 1848
    elif len(rest) == 2 and years[0] == 2:
        return {"day-first": _iso(year, rest[1], rest[0]), "month-first": _iso(year, *rest)}
    elif len(rest) == 1 and years[0] == 0 and rest[0] > max(12, year % 100):
        date = _iso(year)  # a span of years, such as 1848-49
    else:
        date = _iso(year, *rest)
    return {"day-first": date, "month-first": date}


def _named_month(text: str) -> int:
    # The last match, since a weekday such as the Spanish "mar." comes before the month.
    if names := [word for word in re.findall(r"[^\W\d_]+", text) if word in _MONTHS]:
        return _MONTHS[names[-1]]
    roman = _ROMAN_MONTH.search(text)
    return _ROMAN_MONTHS.index(roman[1]) + 1 if roman and roman[1] in _ROMAN_MONTHS else 0


def _iso(year: int, month: int = 0, day: int = 0) -> str:
    """Format a date as ISO, or return "" if it is impossible.

    Catalogues write 00 for a part that is not known. A Julian leap day is placed in its month.
    """
    if not 1 <= year <= 2200 or month > 12:
        return ""
    if month == 0:
        return f"{year:04}"
    if day > calendar.monthrange(year, month)[1]:
        return f"{year:04}-02" if (month, day, year % 4) == (2, 29, 0) else ""
    return f"{year:04}-{month:02}" + (f"-{day:02}" if day else "")
