"""Bytes to text."""

import codecs
import logging
import re
from functools import cache
from typing import NamedTuple

from mixlda_core.reading.work import Advice
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

#: The `option` of the notice that an encoding was guessed. Its `values` are the files.
GUESSED_ENCODING = "encoding"
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_LINE_END = re.compile("\r\n?")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # the receipt counts what it would warn of


class Decoded(NamedTuple):
    """A text with plain line ends, its encoding as the receipt names it, and any doubt about that."""

    text: str
    label: str
    notices: tuple[Advice, ...]


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode bytes. Unless the encoding is given, the library goes by a byte-order mark, UTF-8, and then chardet."""
    encoding = encoding or ("utf-8" if data.startswith(codecs.BOM_UTF8) else None)  # it holds despite a damaged byte
    if encoding:
        return _described(data.decode(encoding, errors="replace"), encoding, is_guess=False)
    import bs4

    found = bs4.UnicodeDammit(data, user_encodings=["utf-8"])
    return _described(found.unicode_markup or "", found.original_encoding or "utf-8", len(found.tried_encodings) > 1)


def decode_declared(data: bytes, charset: str) -> Decoded:
    """Decode a page or a message in the charset that it declares, as browsers do: ISO-8859-1 is Windows-1252.

    A name that they do not know is as good as none.
    """
    import webencodings

    known = webencodings.lookup(charset)
    if known is None or known.name == "replacement":
        return decode(data)
    text, used = webencodings.decode(data, known)
    return _described(text, used.name, is_guess=False)


def _described(text: str, encoding: str, is_guess: bool) -> Decoded:
    """Give decoded text plain line ends, and say how it was decoded. What is not text is refused."""
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if "\x00" in text and len(_NOT_TEXT.findall(text, 0, 10_000)) > max(2, min(len(text), 10_000) / 50):
        raise InputError("It is not text. If it should be, choose its encoding, such as utf-16-le.")
    label = _label(encoding)
    doubts = (_doubt(label),) if is_guess and text else ()
    if unreadable := text.count("\ufffd"):
        label += f" with {counted(unreadable, 'unreadable character')}"
    text = (_LINE_END.sub("\n", text) if "\r" in text else text).replace("\x00", " ")
    return Decoded(text, label, doubts)


def _doubt(label: str) -> Advice:
    detail = (
        f"The file does not name its encoding. {label} is a guess, and for a short text a doubtful guess. "
        "If letters look wrong, choose another encoding."
    )
    return Advice(detail, GUESSED_ENCODING)


@cache
def _label(encoding: str) -> str:
    if unicode := re.search(r"(?i)utf[-_]?(8|16|32)", encoding):
        return f"UTF-{unicode[1]}"
    return re.sub(r"^(?:cp|windows-)(?=125|9[34]\d$)", "Windows-", encoding)
