"""Bytes to text."""

import re

from mixlda_core.errors import InputError

_WESTERN = {
    **dict.fromkeys(("ascii", "utf-8", "utf-8-sig"), "UTF-8"),
    **dict.fromkeys(("utf-16", "utf-16-le", "utf-16-be"), "UTF-16"),
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
}
_WORLDWIDE = {
    **_WESTERN,
    **{f"cp{page}": f"Windows-{page}" for page in (1250, 1251, 1253, 1256, 932, 949)},
    "gb18030": "GB18030",
}
#: Fewer bytes beyond ASCII are too little evidence to tell one code page from another.
_TELLING_BYTES = 40
_ASCII = bytes(range(128))
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_LINE_END = re.compile("\r\n?")


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding as the receipt names it."""
    import chardet

    if not encoding:
        likely = _WORLDWIDE if len(data.translate(None, _ASCII)) >= _TELLING_BYTES else _WESTERN
        guess = chardet.detect(data, include_encodings=likely, max_bytes=len(data) + 1, compat_names=False)
        encoding = guess["encoding"] or "utf-8"
    text = data.decode(encoding, errors="replace").lstrip("\ufeff").rstrip("\x1a\x00")
    if "\x00" in text and len(_NOT_TEXT.findall(text, 0, 10_000)) > max(2, min(len(text), 10_000) / 50):
        raise InputError("It is not text. If it should be, choose its encoding.")
    label = _WORLDWIDE.get(encoding, encoding)
    if unreadable := text.count("\ufffd"):
        label += f" with {unreadable:,} unreadable characters"
    return _LINE_END.sub("\n", text).replace("\x00", " "), label
