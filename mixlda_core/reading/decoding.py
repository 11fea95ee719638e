"""Bytes to text."""

import logging
import re
from functools import cache
from typing import NamedTuple

from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted

#: As chardet names them. Browsers read the first five as Windows-1252, which adds the curly quotes and dashes.
#: The others are all but unused, and would win short Western texts by chance.
_EXCLUDED = (
    *("iso-8859-1", "iso8859-1", "latin1", "latin-1", "iso8859-15"),
    *("macturkish", "maciceland", "maclatin2", "iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "cp720", "ibm855"),
)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_LINE_END = re.compile("\r\n?")
_SHIFT_TO_JAPANESE = "\x1b$B"

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # the receipt counts what it would warn of


class Decoded(NamedTuple):
    """A text with plain line ends, its encoding as the receipt names it, and any doubt about that."""

    text: str
    label: str
    notices: tuple[str, ...]


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode bytes to text with plain line ends, and refuse what is not text.

    Unless the encoding is given, the library goes by a byte-order mark, UTF-8, a declared charset, then chardet.
    """
    if encoding:
        text = data.decode(encoding, errors="replace")
        is_guess = False
    else:
        import bs4

        found = bs4.UnicodeDammit(data, is_html=True, user_encodings=["utf-8"], exclude_encodings=_EXCLUDED)
        text = found.unicode_markup or ""
        encoding = found.original_encoding or "utf-8"
        is_guess = len(found.tried_encodings) > 1 and bool(text) and not found.declared_html_encoding
        is_guess |= _SHIFT_TO_JAPANESE in text
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if "\x00" in text and len(_NOT_TEXT.findall(text, 0, 10_000)) > max(2, min(len(text), 10_000) / 50):
        raise InputError("It is not text. If it should be, choose its encoding, such as utf-16-le.")
    label = _label(encoding)
    doubt = (
        f"The file does not name its encoding. {label} is a guess, and for a short text a doubtful guess. "
        "If letters look wrong, choose another encoding."
    )
    if unreadable := text.count("\ufffd"):
        label += f" with {counted(unreadable, 'unreadable character')}"
    text = (_LINE_END.sub("\n", text) if "\r" in text else text).replace("\x00", " ")
    return Decoded(text, label, (doubt,) if is_guess else ())


@cache
def _label(encoding: str) -> str:
    if unicode := re.match(r"(?i)utf[-_]?(8|16|32)", encoding):
        return f"UTF-{unicode[1]}"
    return re.sub(r"^(?:cp|windows-)(?=125|9[34]\d$)", "Windows-", encoding)
