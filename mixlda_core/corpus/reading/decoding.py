"""Bytes to text."""

import re
from typing import NamedTuple

from mixlda_core.errors import InputError

#: Below the first confidence a guess is no better than the commonest code page; below the second it is doubtful.
_WORTHLESS, _DOUBTFUL = 0.06, 0.25
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_LINE_END = re.compile("\r\n?")


class Decoded(NamedTuple):
    """A text with plain line ends, its encoding as the receipt names it, and any doubt about that."""

    text: str
    label: str
    notices: tuple[str, ...]


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Unless it is given, the encoding is UTF-8 if that fits, or else the one that the text declares or suggests."""
    text, confidence = data.decode(encoding or "utf-8", errors="replace"), 1.0
    if not encoding and not _is_utf8(data, text):
        import chardet

        guess = chardet.detect(data, max_bytes=len(data), prefer_superset=True, compat_names=False)
        confidence = guess["confidence"]
        encoding = (guess["encoding"] or "utf-8") if confidence >= _WORTHLESS else "cp1252"
        text = data.decode(encoding, errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if "\x00" in text and len(_NOT_TEXT.findall(text, 0, 10_000)) > max(2, min(len(text), 10_000) / 50):
        raise InputError("It is not text. If it should be, choose its encoding.")
    label = _label(encoding) if encoding else "UTF-8"
    doubt = f"The encoding, {label}, is a doubtful guess. If letters look wrong, choose another (--encoding)."
    notices = (doubt,) if confidence < _DOUBTFUL else ()
    if unreadable := text.count("\ufffd"):
        label += f" with {unreadable:,} unreadable character{'s' * (unreadable > 1)}"
    return Decoded((_LINE_END.sub("\n", text) if "\r" in text else text).replace("\x00", " "), label, notices)


def _is_utf8(data: bytes, text: str) -> bool:
    """A stray byte among many sound letters changes nothing. Zeros and escapes point to UTF-16 and ISO 2022."""
    if b"\x00" in data or b"\x1b$" in data:
        return False
    broken = "\ufffd" in text and text.count("\ufffd") - data.count("\ufffd".encode())
    return not broken or 5 * broken <= len(text) - len(text.encode("ascii", "ignore"))


def _label(encoding: str) -> str:
    if unicode := re.match(r"(?i)utf[-_]?(8|16|32)", encoding):
        return f"UTF-{unicode[1]}"
    return re.sub(r"^cp(?=125|9[34]\d$)", "Windows-", encoding)
