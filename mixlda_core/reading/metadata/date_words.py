"""Cut a written date into tokens: years, small numbers, months, signs, and words that are none of these."""

import re
import unicodedata
from functools import lru_cache, partial
from typing import NamedTuple

#: Without accents: English, German, French, Spanish, Italian, Portuguese, Dutch, Latin and the Nordic languages; then
#: Polish, Czech, Russian, Ukrainian, Greek, Romanian, Hungarian, Finnish and Turkish, where they differ.
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari januarii ianuarii januarius gener "
    "stycznia styczen ledna leden января январь січня січень ιανουαριου ιανουαριοσ ianuarie tammikuuta ocak",
    "february februar feber fevrier febrero febbraio fevereiro februari februarii februarius "
    "lutego luty unora февраля февраль лютого лютии φεβρουαριου φεβρουαριοσ februarie helmikuuta subat",
    "march marz maerz mrz mars marzo marco maart mrt martii martius marts "
    "marca marzec brezna brezen марта березня березень μαρτιου μαρτιοσ martie marcius maaliskuuta",
    "april avril abril aprile aprilis "
    "kwietnia kwiecien dubna duben апреля апрель квітня квітень απριλιου απριλιοσ aprilie huhtikuuta nisan",
    "may mai mayo maggio maio mei maii maius maj maig "
    "maja kvetna kveten мая маи травня травень μαιου μαιοσ majus toukokuuta mayıs",
    "june juni juin junio giugno junho junii iunii junius juny "
    "czerwca czerwiec cervna cerven июня июнь червня червень ιουνιου ιουνιοσ iunie kesakuuta haziran",
    "july juli juillet julio luglio julho julii iulii julius juliol "
    "lipca lipiec cervence cervenec июля июль липня липень ιουλιου ιουλιοσ iulie heinakuuta temmuz",
    "august aout aoust agosto augustus augusti "
    "sierpnia sierpien srpna srpen августа серпня серпень αυγουστου αυγουστοσ augusztus elokuuta agustos",
    "september septembre septiembre setiembre settembre setembro setembre septembris wrzesnia wrzesien zari "
    "сентября сентябрь вересня вересень σεπτεμβριου σεπτεμβριοσ septembrie szeptember syyskuuta eylul",
    "october oktober octobre octubre ottobre outubro octobris pazdziernika rijna rijen "
    "октября октябрь жовтня жовтень οκτωβριου οκτωβριοσ octombrie lokakuuta ekim",
    "november novembre noviembre novembro novembris "
    "listopada listopadu ноября ноябрь листопада νοεμβριου νοεμβριοσ noiembrie marraskuuta kasım",
    "december dezember decembre diciembre dicembre dezembro decembris desember desembre grudnia grudzien prosince "
    "prosinec декабря декабрь грудня грудень δεκεμβριου δεκεμβριοσ decembrie joulukuuta aralık",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}


def _abbreviations() -> dict[str, int]:
    """Return the beginnings, of three letters or more, that only one month has. "Mar" is March all the same."""
    months: dict[str, set[int]] = {}
    for name, month in _MONTHS.items():
        for length in range(3, len(name)):
            months.setdefault(name[:length], set()).add(month)
    return {short: found.pop() for short, found in months.items() if len(found) == 1} | {"mar": 3, "febr": 2}


_ABBREVIATIONS = _abbreviations()
_USUAL_ABBREVIATIONS = [
    "jan",
    "feb",
    "febr",
    "mar",
    "apr",
    "jun",
    "jul",
    "aug",
    "sep",
    "sept",
    "oct",
    "okt",
    "nov",
    "dec",
    "dez",
]
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")

#: The kinds of token, each a single character, so that a date's shape is a string such as "nMY".
YEAR, NUMBER, MONTH, SHORT_MONTH, ROMAN, WORD = "YnMmRw"
#: "to" or a dash between spaces; what sets a remark off; a square bracket; the name of another calendar.
UNTIL, BREAK, _BRACKET, OTHER_CALENDAR = "~,[X"

_KINDS = {
    UNTIL: "to till until through and or bis und oder au et ou al hasta y tot по",
    BREAK: (
        "spring summer autumn fall winter easter christmas michaelmas lent midsummer fruhling fruhjahr sommer herbst "
        "ostern weihnachten printemps ete automne hiver primavera verano otono invierno estate autunno inverno"
    ),
    OTHER_CALENDAR: "ah hijri hijra hegira hegire anh auc bp saka shaka jalali calendar ه هـ ھ",
    # These change nothing.
    "": (
        "c ca cca circa about around approx approximately probably prob perhaps possibly um etwa wohl vers env hacia "
        "verso ок около early mid late end beginning anfang mitte ende debut fin from between von vom zwischen entre "
        "the day of in on at de del di du da den dem am im le en el il year anno an ano annee jahr jahre г гг год года "
        "р року r roku 年 년 日 일 written dated printed published composed copyright cop fl fy os ns"
    ),
}
#: These set a date off from the words before it, as a comma does.
_BEFORE_A_DATE = {
    "of",
    "in",
    "from",
    "dated",
    "written",
    "printed",
    "published",
    "c",
    "ca",
    "circa",
    "um",
    "von",
    "vom",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_BOUND = re.compile(
    r"\b(?:(?:not |nicht )?(?:before|after|vor|nach)|by|since|ante|post|avant|apres|antes|despues|prima|dopo)\b"
    r"|\b(?:до|после)\b|^[<>]=?|^\.\./?|/?\.\.$"
)


def _eras(spellings: str) -> str:
    """Make a pattern of abbreviations, in which a space stands for a dot, a space, both or neither."""
    return "(?:" + "|".join(each.replace(" ", r"[. -]{0,2}") for each in spellings.split(",")) + r")(?![^\W\d])\.?"


_BC = _eras(
    "b c e,b c,v chr,vor christus,vor chr,v u z,v d z,v c,av j c,avant j c,avant jesus christ,av n e,avant notre ere,"
    "a c n,a e c,a de c,a c,a j c,до н э,до н е,до р х,p n e,f kr,f v t,e kr f,eaa,π χ,i e,pr n l,pr kr,m o"
)
_AD = _eras("a d,anno domini,c e,n chr,nach christus,n u z,u z,apr j c,ap j c,apres j c,d c,d de c,н э,n e,e kr,μ χ")
_YEARS = r"(?<!\d)(\d{1,4})(?: ?(?:[-/]|to|bis) ?(\d{1,4}))?"
#: An era after or before a year, or a span of years, and the sign that it gives them.
_ERAS = (
    (re.compile(rf"{_YEARS} ?(?:гг?\.? ?)?\(?{_BC}"), "⊖"),
    (re.compile(rf"(?:\b{_eras('b c e,b c,m o')}|公元前|西元前|[紀纪]元前|^前|기원전) ?{_YEARS}"), "⊖"),
    (re.compile(rf"{_YEARS} ?(?:гг?\.? ?)?\(?{_AD}(?! ?\d)"), "⊕"),
    (re.compile(rf"(?:\b{_eras('a d,anno domini,c e')}|公元|西元|西暦) ?{_YEARS}(?![-/.]?\d)"), "⊕"),
)
_TIME = re.compile(
    r"(?:(?<=\d)[t:]|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\b\.?)?"
    r" ?(?:z\b|(?:gmt|utc)?[+-]\d\d?:?(?:\d\d)?)?"
)
_DOTTED_TIME = re.compile(r"(?<=[/.-]\d{4}) (?:klo )?\d\d?\.[0-5]\d\.[0-5]\d$")
#: Numbers that count something else than years, months and days.
_OTHER_NUMBER = re.compile(
    r"\b(?:vol(?:ume)?|v|n[or°]|num(?:ber|ero)?|issue|iss|part|pt|pp?|page|bd|band|heft|jg|jahrgang|tome|t|ed(?:ition)?"
    r"|q|quarter|quartal|trimestre|w|wk|week|kw|woche|h|s|semester)[.: ]{0,3}(?!\d{4})\d{1,3}(?:[-/]\d\d?\b)?"
    r"|#\d{1,3}\b|(?<=\d{4})[qwh]\d\d?(?:-?\d\b)?|\(\d\d?\)|^\d{1,3} ?(?=\(\d{4}\))|第 ?\d\d? ?[季期卷周号號]度?"
    r"|\b\d\d?(?:st|nd|rd|th|e|er|\.)? ?"
    r"(?:q|quarter|quartal|qtr|trimestre|week|woche|half|halfte|semester|ed|edition|aufl|jahrgang|jg|band|heft|vol)\b"
)
_DECADE = re.compile(r"\b(\d{3})0(?:['’]?s|er(?: jahre)?)\b")
_TOKEN = re.compile(
    r"(?P<era>[⊕⊖]\d+)|(?P<month>\d\d?) ?[月월]|(?P<ordinal>\d\d?)(?:st|nd|rd|th|d|er|eme|e|o|°|ten|sten|-?го)\b"
    r"|(?P<digits>\d+)|(?P<word>[^\W\d_]+)|(?P<until> -+ |(?<=\d)\.\.(?=[\d-]))|(?P<sign>[-/]|(?<=\d)\.(?=\d))"
    r"|(?P<bracket>[\[\]])|(?P<break>[,;:()|])|(?P<stop>(?<=[^\W\d]{4})\. )"
)
#: A date of only figures and these has no era, bound or other number, which are slow to look for.
_EVERYDAY = {*_MONTHS, *_ABBREVIATIONS, "mon", "tue", "wed", "thu", "fri", "sat", "sun"}
_NOT_FIGURES = re.compile(r"\.\.|[^\d\s.,/-]+")
_DASHES = str.maketrans("‐‑‒–—―−", "-------")


class Token(NamedTuple):
    """A token's `kind`, the number that it stands for, and how many `digits` it has; 0 for a year with its era."""

    kind: str
    number: int = 0
    digits: int = 0


def plain_spelling(written: str) -> str:
    """Return the text in lower case, without accents, and with one kind of dash and space."""
    letters = written.casefold()
    if not letters.isascii():
        letters = "".join(each for each in unicodedata.normalize("NFKD", letters) if not unicodedata.combining(each))
        letters = unicodedata.normalize("NFC", letters).lower().translate(_DASHES)
    return " ".join(letters.replace("_", "-").split())


def month_named(word: str, strictly: bool = False) -> int:
    """Return the month that a word, by itself, would name; 0 if none. `strictly` admits few abbreviations."""
    plain = plain_spelling(word).rstrip(".")
    is_admitted = not strictly or plain in _USUAL_ABBREVIATIONS
    return _MONTHS.get(plain) or (_ABBREVIATIONS.get(plain, 0) if is_admitted else 0)


def date_tokens(text: str) -> tuple[list[Token], bool]:
    """Cut a text in `plain_spelling` into tokens, and say whether it gives only a bound, as "before 1848" does."""
    bounds = 0
    if not _EVERYDAY.issuperset(_NOT_FIGURES.findall(text)):
        text, bounds = _BOUND.subn(" ", _with_phrases_rewritten(text))
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        if match["stop"] and (not tokens or tokens[-1].kind != WORD):
            continue
        token = _token(match.lastgroup or "", match[match.lastgroup or 0])
        if token.digits and _ends_in_minus(tokens) and text[match.start() - 1] == "-":
            tokens[-1] = Token(YEAR, -token.number)
        elif token.kind:
            tokens.append(token)
        elif match[0] in _BEFORE_A_DATE and tokens and tokens[-1].kind == WORD:
            tokens.append(Token(BREAK))
    return _tidied(tokens), bool(bounds)


def without_time(text: str) -> str:
    """Return a text in `plain_spelling` without its time of day and zone."""
    return _TIME.sub(" ", text) if ":" in text else _DOTTED_TIME.sub("", text)


def _with_phrases_rewritten(text: str) -> str:
    """Give years the sign of their era, spell out a decade, and drop the numbers of volumes and the like."""
    text = re.sub(r"(?<=\d)[\[\]](?=\d)", "", text)
    text = re.sub(r"\b([ano])\. ?([hs])\b\.?", r"\1\2", text)  # A.H., N.S. and O.S.
    for era, sign in _ERAS:
        text = era.sub(partial(_signed_years, sign), text)
    text = re.sub(r"(?<=\d{4})[a-f]$|(?:-(?:xx|uu|\?\?))+$", "", text)  # 2015a and 1848-06-XX
    text = _OTHER_NUMBER.sub(",", text)
    return _DECADE.sub(r"\g<1>0 to \g<1>9", text)


def _signed_years(sign: str, years: re.Match[str]) -> str:
    return f" {sign}{years[1]} to {sign}{years[2]} " if years[2] else f" {sign}{years[1]} "


@lru_cache(maxsize=4096)
def _token(kind: str, written: str) -> Token:
    if kind == "era":
        return Token(YEAR, int(written[1:]) * (-1 if written[0] == "⊖" else 1))
    if kind == "month":
        return Token(MONTH, int(written))
    if kind in ("digits", "ordinal"):
        return Token(NUMBER if len(written) < 3 else YEAR, int(written) if len(written) < 5 else 0, len(written))
    if kind != "word":
        return Token({"until": UNTIL, "bracket": _BRACKET, "break": BREAK, "stop": BREAK}.get(kind, written))
    if written in _MONTHS:
        return Token(MONTH, _MONTHS[written])
    if written in _KIND_OF:
        return Token(_KIND_OF[written])
    if written in _ABBREVIATIONS:
        return Token(SHORT_MONTH, _ABBREVIATIONS[written])
    return Token(ROMAN, _ROMAN_MONTHS.index(written) + 1) if written in _ROMAN_MONTHS else Token(WORD)


def _ends_in_minus(tokens: list[Token]) -> bool:
    """Return whether the last token is a hyphen that joins nothing to what follows."""
    before = tokens[-2].kind if len(tokens) > 1 else UNTIL
    return bool(tokens) and tokens[-1].kind == "-" and before in (UNTIL, BREAK, _BRACKET, "-", "/")


def _tidied(tokens: list[Token]) -> list[Token]:
    """Drop the brackets around what an editor supplied, and all but one of several signs in a row."""
    kept: list[Token] = []
    for place, token in enumerate(tokens):
        if token.kind == _BRACKET:
            if all(each.kind != WORD for each in tokens[max(place - 1, 0) : place + 2]):
                continue
            token = Token(BREAK)
        if token.kind == BREAK and kept and kept[-1].kind in (BREAK, "-", "/"):
            kept.pop()
        if kept or token.kind != BREAK:
            kept.append(token)
    return kept
