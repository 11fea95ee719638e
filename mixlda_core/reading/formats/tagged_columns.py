"""Find what stands above the rows of tagged text, and which of its columns holds the words."""

import re

from mixlda_core.reading.tables.table import column_key

_WORD_NAMES = ("word", "token", "form", "wort", "mot")
_OTHER_NAMES = {"pos", "upos", "xpos", "tag", "postag", "lemma", "lemme"}
_TAG = re.compile(r"[A-Z][A-Z\d$]+(?:[:.+_|-]\S*)?|[A-Z]|\W+")
_MOST_TITLE_LINES = 6


def split_heading(text: str) -> tuple[str, list[str], str]:
    """Part tabbed text into its title and header row, the names in that row, and the rest."""
    *lines, _ = text.split("\n", _MOST_TITLE_LINES)
    length = 0
    for line in lines:
        names = list(map(column_key, line.split("\t")))
        if not _OTHER_NAMES.isdisjoint(names) and any(name in _WORD_NAMES for name in names):
            length += len(line) + 1
            return text[:length], names, text[length:]
        if "\t" in line.strip() or line.startswith(("#", "<", "`", "-DOCSTART-")):
            return text[:length], [], text[length:]
        length += len(line) + 1
    return "", [], text


def word_column(rows: list[list[str]], names: list[str]) -> int:
    """Return the column of words as written: the one so named, or else the first that holds neither tags nor lemmas."""
    if named := [names.index(name) for name in _WORD_NAMES if name in names]:
        return named[0]
    rows = [row for row in rows if len(row) > 1]
    columns = [[cell.strip() for cell in column] for column in zip(*rows, strict=False)][:3]
    wordy = [
        place for place, cells in enumerate(columns) if sum(map(bool, map(_TAG.fullmatch, cells))) < 0.8 * len(cells)
    ]
    if not wordy or (wordy[0] and _are_capitals_of(columns[0], columns[wordy[0]])):
        return 0
    return wordy[-1] if _are_lemmas_of(columns[wordy[0]], columns[wordy[-1]]) else wordy[0]


def _are_capitals_of(first: list[str], other: list[str]) -> bool:
    """Words in capitals look like tags, but many are their lemmas over again."""
    return 3 * sum(one.isalpha() and one.lower() == two for one, two in zip(first, other, strict=True)) >= len(first)


def _are_lemmas_of(lemmas: list[str], words: list[str]) -> bool:
    """Lemmas are often the words themselves. Where they are not, they have fewer capitals and endings."""
    differing = [(lemma, word) for lemma, word in zip(lemmas, words, strict=True) if lemma != word]
    lower = sum(word.istitle() - lemma.istitle() for lemma, word in differing if lemma.lower() == word.lower())
    return lower > 0 and len(differing) < 0.8 * len(words) and len(set(lemmas)) <= len(set(words))
