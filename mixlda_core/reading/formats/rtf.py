"""Rich Text Format. The libraries for it cannot tell deleted or hidden text from the rest, so this parser is ours."""

import codecs
import re
from dataclasses import dataclass, replace

from mixlda_core.reading.left_out import DELETIONS, HIDDEN_TEXT, NOTES, RUNNING_HEADS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work, WorkBuilder
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<bytes>(?:\\'[0-9a-fA-F]{2}|[^\\{}])++)"
    rb"|(?P<brace>[{}])|\\(?P<sign>.?)",
    re.DOTALL,
)
_ESCAPED_BYTE = re.compile(rb"\\'(..)")
#: Groups that hold settings or data, or a second copy of a text box. So does any unknown one that opens with \*.
_NO_TEXT = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "fldinst", "listtable", "listoverridetable", "revtbl"),
    *("filetbl", "nonshppict", "objdata", "objclass", "sp", "shprslt", "xe", "tc", "pn", "pntxta", "pntxtb"),
    *("bkmkstart", "bkmkend", "nonesttables", "template", "generator", "atnid", "atnauthor", "atnref"),
}
#: Groups that hold text, with the kind of any that is left out.
_TEXT_GROUPS = {
    **dict.fromkeys(("footnote", "annotation"), NOTES),
    **{edge + pages: RUNNING_HEADS for edge in ("header", "footer") for pages in ("", "l", "r", "f")},
    **dict.fromkeys(("shpinst", "do"), ""),
}
_SIGNS = {
    **dict.fromkeys(("par", "line", "row", "nestrow", "shptxt", "column", "\n", "\r"), "\n"),
    **dict.fromkeys(("sect", "page"), "\n\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
    **{"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"zwj": "\u200d", "zwnj": "\u200c", "~": "\xa0", "-": "\xad", "_": "-"},
}
_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
#: The code page of each \fcharset.
_FONT_PAGES = {
    **{0: "cp1252", 77: "mac_roman", 78: "cp932", 79: "cp949", 80: "gbk", 81: "cp950", 85: "mac_greek"},
    **{86: "mac_turkish", 88: "mac_latin2", 89: "mac_cyrillic", 128: "cp932", 129: "cp949", 130: "johab", 134: "gbk"},
    **{136: "cp950", 161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257"},
    **{204: "cp1251", 222: "cp874", 238: "cp1250", 254: "cp437", 255: "cp850"},
}


@dataclass
class _Group:
    """The formatting that holds inside a pair of braces. `stand_ins` bytes follow each Unicode character."""

    kind: str = ""
    is_text: bool = True
    is_deleted: bool = False
    is_hidden: bool = False
    font: int | None = None
    stand_ins: int = 1


def read_rtf(data: bytes, options: ReadOptions) -> list[Work]:
    """Read RTF, each byte in the code page of its font. Notes, headers, deletions and hidden text are marked."""
    start = data.find(b"{\\rtf")
    if start < 0:
        raise InputError("It does not begin as RTF does. Save it again as RTF or DOCX.")
    builder = WorkBuilder()
    builder.add_runs(_Parser(options.encoding).runs(data, start))
    work = builder.build("RTF")
    # A character beyond 16 bits is written as two.
    pairs = [
        (*pair.span(), pair[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").ljust(len(pair[0])))
        for pair in re.finditer("[\ud800-\udfff]++", work.text)
    ]
    return [replace(work.edited(pairs), marks=work.marks)]


class _Parser:
    def __init__(self, encoding: str | None) -> None:
        self._given = encoding
        self._page = "cp1252"
        self._font_pages: dict[int | None, str] = {}
        self._default_font: int | None = None
        self._group = _Group()
        self._is_starred = False
        self._to_skip = 0
        self._bytes = bytearray()
        self._runs: list[tuple[str, str]] = []

    def runs(self, data: bytes, place: int) -> list[tuple[str, str]]:
        """Return each run of the text from `place` on, with the kind under which it is left out, or ""."""
        outer: list[_Group] = []
        while token := _TOKEN.match(data, place):
            place = token.end()
            if token["bytes"] or token["sign"] in (b"\\", b"{", b"}"):
                self._add_bytes(token["sign"] or token["bytes"])
                continue
            if self._bytes:
                self._decode_bytes()
            if token["word"] == b"bin":
                place += max(int(token["number"] or 0), 0)
            elif not token["brace"]:
                number = int(token["number"]) if token["number"] else None
                self._obey((token["word"] or token["sign"]).decode("latin-1"), number)
            elif token["brace"] == b"{":
                outer.append(self._group)
                limits.check_count(len(outer), 10 * limits.MAX_MARKUP_DEPTH, "groups inside one another")
                self._group = _Group(**vars(self._group))
                self._to_skip = 0
            elif outer:
                self._group = outer.pop()
                self._to_skip = 0
        self._decode_bytes()
        return self._runs

    def _add_bytes(self, written: bytes) -> None:
        if self._group.is_text:
            plain = _ESCAPED_BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), written.translate(None, b"\r\n\x00"))
            self._bytes += plain[self._to_skip :]
            self._to_skip = max(self._to_skip - len(plain), 0)

    def _decode_bytes(self) -> None:
        font = self._default_font if self._group.font is None else self._group.font
        self._add(self._bytes.decode(self._given or self._font_pages.get(font, self._page), "replace"))
        self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self._group
        if group.is_text:
            kind = DELETIONS if group.is_deleted else HIDDEN_TEXT if group.is_hidden else group.kind
            self._runs.append((text.replace("\x00", " "), kind))

    def _obey(self, word: str, number: int | None) -> None:
        group = self._group
        is_starred = self._is_starred
        self._is_starred = word == "*"
        if word in _TEXT_GROUPS:
            group.kind = _TEXT_GROUPS[word] or group.kind
        elif is_starred or word in _NO_TEXT:
            group.is_text = False
        elif word in _SIGNS:
            self._add("" if self._to_skip else _SIGNS[word])
            self._to_skip = max(self._to_skip - 1, 0)
        elif word in ("deleted", "mvf"):  # the second is the place from which text was moved
            group.is_deleted = number != 0
        elif word == "v":
            group.is_hidden = number != 0
        elif word == "plain":
            group.is_deleted = group.is_hidden = False
            group.font = None
        elif word in _CHARACTER_SETS:
            self._page = _CHARACTER_SETS[word]
        elif number is not None:
            self._obey_numbered(word, number)

    def _obey_numbered(self, word: str, number: int) -> None:
        group = self._group
        if word == "u":
            self._add(chr(number % 0x10000))
            self._to_skip = group.stand_ins
        elif word == "uc":
            group.stand_ins = max(number, 0)
        elif word == "f":
            group.font = number
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _FONT_PAGES:
            self._font_pages[group.font] = _FONT_PAGES[number]
        elif word == "cpg":
            self._font_pages[group.font] = _codec(number) or self._page
        elif word == "ansicpg":
            self._page = _codec(number) or self._page


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup({10000: "mac_roman", 65001: "utf-8"}.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return ""
