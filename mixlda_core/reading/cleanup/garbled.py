"""Mend text that was garbled before it came: UTF-8 once read in another encoding, and escapes such as \\n."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mixlda_core.reading.tables.table import Table
from mixlda_core.reading.work import Work

MENDED = "Some of its letters were garbled before it came, as “cafÃ©” is for “café”. They were mended."
UNESCAPED = "It has codes such as \\n in place of line breaks or letters. They were turned into what they stand for."

#: Two characters with which UTF-8 begins when it is read as Windows-1252, Windows-1251 or Mac Roman.
#: ftfy is slow, so it judges only the lines that have such a pair.
_SUSPECT = re.compile("[Â-ð‚√вРС](?:[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸÄЂ-Џђ-џ]|(?<=Ã) |(?<=√)[^\\s\\d])")
#: Some of these characters are in any text that is garbled, and they are found faster still.
_SIGNS = "ÃÂÅÎÐÑ×ØÙ√€\x80‚Ђѕµ¤¸¼Ÿ"
#: ftfy takes ß or É and the sign after it, as in the line ends “Groß¬” and “RÉ¬”, for one garbled letter.
_AFTER_A_TRUE_LETTER = re.compile("(?<=[A-Za-z]ß)|(?<=[A-Za-z][äöüÄÖÜ]ß)|(?<=[A-Z]É)(?=¬)")
_ESCAPE = re.compile(r"""\\(?:[nrt"'\\/]|x[0-9a-f]{2}|u[0-9a-fA-F]{4})""")
_TELLING_ESCAPE = re.compile(r"\\(?:n|x[0-9a-f]{2}|u[0-9a-fA-F]{4})")
_PATH_OR_LATEX = re.compile(r"\b[A-Za-z]:\\|^\\\\|\\[a-zA-Z]+\{|\$\\")
_PRINTED_BYTES = re.compile(r"""b(['"])(.*)\1""")
#: Excel writes a carriage return as _x000D_, and R on Windows a letter as <U+00E9>.
_CHARACTER_CODE = re.compile(r"_x(00[01][\dA-Fa-f])_|<U\+((?:000[\dA-F])?(?!D[89A-F]|0000)[\dA-F]{4})>")
_PLAIN_ESCAPES = {"n": "\n", "r": "", "t": "\t"}
_LEAST_SHARE = 0.9


def mended_work(work: Work) -> Work:
    """Return the work with its garbled lines mended, and a notice if there were any."""
    if "\\" in work.text and not work.places and _are_escaped([work.text]):
        work = replace(work, text=_unescaped(work.text), notices=(*work.notices, UNESCAPED))
    if work.text.isascii() or not (edits := list(_mended_lines(work.text))):
        return work
    metadata = {name: _mended(value) for name, value in work.metadata.items()}
    return replace(work.edited(edits), metadata=metadata, notices=(*work.notices, MENDED))


def mended_table(table: Table) -> Table:
    """Mend a table's cells in place. Return it with a notice for each kind of fault."""
    notices: dict[str, None] = {}
    for column in range(len(table.columns)):
        cells = [row[column] for _, row in table.rows]
        if any(_CHARACTER_CODE.search(cell) for cell in cells if "_x00" in cell or "<U+" in cell):
            notices[UNESCAPED] = None
            cells = [_CHARACTER_CODE.sub(_coded_character, cell) for cell in cells]
            for (_, row), cell in zip(table.rows, cells, strict=True):
                row[column] = cell
        is_escaped = _are_escaped([cell for cell in cells if "\\" in cell])
        if is_escaped:
            notices[UNESCAPED] = None
        elif all(map(str.isascii, cells)):
            continue
        for (_, row), cell in zip(table.rows, cells, strict=True):
            plain = _unescaped(cell) if is_escaped else cell
            row[column] = _mended(plain)
            if row[column] != plain:
                notices[MENDED] = None
    return replace(table, columns=list(map(_mended, table.columns)), notices=(*table.notices, *notices))


def _coded_character(code: re.Match[str]) -> str:
    return " " if code[1] else chr(int(code[2], 16))


def _mended(text: str) -> str:
    edits = [] if text.isascii() else list(_mended_lines(text))
    return Work(text).edited(edits).text if edits else text


def _mended_lines(text: str) -> Iterator[tuple[int, int, str]]:
    if not any(map(text.__contains__, _SIGNS)):
        return
    end = 0
    while suspect := _SUSPECT.search(text, end):
        import ftfy

        start = text.rfind("\n", 0, suspect.start()) + 1
        end = text.find("\n", suspect.start())
        end = len(text) if end < 0 else end
        line = "".join(map(ftfy.fix_encoding, _AFTER_A_TRUE_LETTER.split(text[start:end])))
        if line != text[start:end]:
            yield start, end, line


def _are_escaped(texts: Sequence[str]) -> bool:
    """Return whether these texts are prose without a real line break, in which nearly every backslash is an escape."""
    sample = texts[:200]
    if any("\n" in text.strip() for text in sample) or 2 * sum(" " in text for text in sample) <= len(sample):
        return False
    whole = " ".join(sample)
    if not _TELLING_ESCAPE.search(whole) or 10 * sum(bool(_PATH_OR_LATEX.search(each)) for each in sample) > len(
        sample
    ):
        return False
    # A text that speaks of the code has it standing alone.
    is_joined = re.search(r"\S\\[nxu]|\\[nxu]\w", whole)
    escapes = len(_ESCAPE.findall(whole))
    return bool(is_joined) and escapes >= _LEAST_SHARE * (escapes + _ESCAPE.sub("", whole).count("\\"))


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[0][1:]
        return chr(int(code[1:], 16) or 32) if len(code) > 1 else _PLAIN_ESCAPES.get(code, code)

    if printed := _PRINTED_BYTES.fullmatch(text):
        text = printed[2]
    # JSON writes a character beyond 16 bits as two.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
