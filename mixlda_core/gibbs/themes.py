"""Parse and check seeded themes as the user types them: "Label: word, word"."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mixlda_core.support.errors import InputError

MAX_SEED_WORDS = 200
_EXAMPLE = "such as 'Marriage: wife, husband, wedding'"


class Theme(NamedTuple):
    """A seeded theme: its name, and its seed words as they were typed."""

    label: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.label}: {', '.join(self.words)}"


def split_words(typed: str | Iterable[object]) -> tuple[str, ...]:
    """Split typed words at commas, semicolons, spaces or line breaks."""
    entries = map(str, typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [str(typed)]
    parts = (part for entry in entries for part in re.split(r"[\s,;:，、；：،]+", entry))
    return tuple(filter(None, (part.strip('"“”„«»') for part in parts)))


def theme_of(label: object, words: str | Iterable[object]) -> Theme:
    """Make a seeded theme from a label and typed words. With no label, the first word is the label."""
    seed_words = split_words(words)
    name = " ".join(str(label).split())
    if not seed_words:
        subject = f"The theme {name!r}" if name else "A theme"
        raise InputError(f"{subject} has no words. Give a few, {_EXAMPLE}.")
    if len(seed_words) > MAX_SEED_WORDS:
        raise InputError(f"A theme has {MAX_SEED_WORDS} seed words at most, and a handful do best.")
    return Theme(name or seed_words[0], seed_words)


def parse_theme(typed: str) -> Theme:
    """Parse "Label: word, word". The label ends at the last colon."""
    label, _, words = typed.replace("：", ":").rpartition(":")
    return theme_of(label, words)


def checked_themes(themes: object) -> tuple[str, ...]:
    """Check themes and spell them in one way, from a typed theme, several, or a mapping of labels to words."""
    if isinstance(themes, Mapping):
        parsed = [theme_of(label, words or ()) for label, words in themes.items()]
    else:
        typed = [*themes] if isinstance(themes, Iterable) and not isinstance(themes, str) else [themes]
        if not all(isinstance(each, str) for each in typed):
            raise InputError(f"Give each theme as text, {_EXAMPLE}.")
        parsed = [parse_theme(str(each)) for each in typed]
    labels = [theme.label.casefold() for theme in parsed]
    for theme in parsed:
        if labels.count(theme.label.casefold()) > 1:
            raise InputError(f"Two themes are called '{theme.label}'. Give each a label of its own.")
    return tuple(map(str, parsed))
