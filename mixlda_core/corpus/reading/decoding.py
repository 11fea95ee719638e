"""Bytes to text."""

import re

from mixlda_core.errors import InputError

#: Short files hold too little evidence to tell one code page from another, so the others must be asked for.
_DETECTED = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
}
_LINE_END = re.compile("\r\n?")


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding as the receipt names it."""
    import chardet

    detected = (
        encoding
        or chardet.detect(data, include_encodings=_DETECTED, max_bytes=len(data) + 1, compat_names=False)[
            "encoding"
        ]
    )
    codec = detected or "utf-8"
    text = data.decode(codec, errors="replace").lstrip("\ufeff").rstrip("\x1a\x00")
    if "\x00" in text:
        raise InputError("It is not text. If it should be, choose its encoding.")
    label = _DETECTED.get(codec, codec)
    if unreadable := text.count("\ufffd"):
        label += f" with {unreadable:,} unreadable characters"
    return _LINE_END.sub("\n", text), label
