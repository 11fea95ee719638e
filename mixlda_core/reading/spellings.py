"""Show how a file's words are spelled in each usual encoding, so that the user can pick the right one by eye."""

import re
from contextlib import suppress

from mixlda_core.reading.files import list_files, single_file
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.support.errors import InputError

#: The scripts or systems in which old files usually come, with their encodings.
USUAL_ENCODINGS = {
    "Western European": "windows-1252",
    "Central European": "windows-1250",
    "Cyrillic": "windows-1251",
    "Old Mac": "mac-roman",
    "DOS": "cp850",
    "Turkish": "windows-1254",
    "Baltic": "windows-1257",
    "Greek": "windows-1253",
    "Hebrew": "windows-1255",
    "Arabic": "windows-1256",
    "Russian KOI8": "koi8-r",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
}
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f]){0,12}")
_WORDS = 4


def spellings(inputs: tuple[Input, ...], options: ReadOptions, name: str) -> dict[str, str]:
    """Return a few words of the file or sheet `name` under each title of `USUAL_ENCODINGS` that can read all of it."""
    data = b""
    with suppress(InputError, OSError), list_files(inputs, [], options.plain_ids) as files:
        data = next((file.content() for file in (*files, *map(single_file, options.sheets)) if file.name == name), b"")
    found = {}
    for title, encoding in USUAL_ENCODINGS.items():
        with suppress(UnicodeDecodeError):
            words = zip(_WORD_BEYOND_ASCII.finditer(data.decode(encoding)), range(_WORDS), strict=False)
            found[title] = " · ".join(word[0] for word, _ in words)
    return {title: words for title, words in found.items() if words}
