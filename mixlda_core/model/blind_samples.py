"""A sample of passages that is read blind to check a topic, and the answers of its readers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum


class Code(StrEnum):
    """A reader's answer to the question whether a passage is about the theme."""

    YES = "yes"
    NO = "no"
    UNSURE = "unsure"
    UNREAD = ""


class Stratum(StrEnum):
    """Where a passage stood when a sample was dealt. Each is one letter of `BlindSample.strata`."""

    #: The model gives it to the topic.
    HIGH = "H"
    #: It is among the others with the most of the topic.
    NEAR = "N"
    LOW = "L"
    #: It has no modelled word, or no text in the language that is read, and cannot be dealt.
    EMPTY = "-"


@dataclass(frozen=True)
class DealtPassage:
    """One item of a sample. It holds its text and citation, so that it outlasts any change to the corpus."""

    passage: int
    document: str
    text: str
    citation: str


@dataclass(frozen=True)
class Reader:
    """One reader's codes, in the order of the sample's items. Those past its end are unread."""

    name: str
    codes: tuple[Code, ...] = ()

    def code(self, item: int) -> Code:
        """Return the answer to one item, counted from 0."""
        return self.codes[item] if item < len(self.codes) else Code.UNREAD


@dataclass(frozen=True)
class BlindSample:
    """Passages dealt to check whether some topics, taken as one, are about a theme.

    Attributes:
        key: The same for the same topics and strata, whatever the size. A coding sheet carries it.
        theme: What the readers are asked to look for.
        topic_ids: The topics that it was dealt for, and `topic_names` the names that they had.
        cuts: A digest of where the corpus's passages began and ended.
        strata: The `Stratum` of each of those passages.
        items: In the order in which they are read.
    """

    key: str
    theme: str
    topic_ids: tuple[str, ...]
    topic_names: tuple[str, ...]
    language: int
    cuts: str
    strata: str
    items: tuple[DealtPassage, ...]
    readers: tuple[Reader, ...] = ()

    @property
    def id(self) -> tuple[str, str]:
        """What tells it from a project's other samples. The same passages may be read for another theme."""
        return self.key, self.theme

    @property
    def is_whole(self) -> bool:
        """Whether its parts fit together, as those of a damaged project may not."""
        passages = [item.passage for item in self.items]
        if not passages or len(set(passages)) < len(passages) or not re.fullmatch("s[0-9a-f]{8}", self.key):
            return False
        are_dealt = all(0 <= each < len(self.strata) and self.strata[each] != Stratum.EMPTY for each in passages)
        return are_dealt and set(self.strata) <= set(Stratum) and self.language >= 0 and bool(self.topic_ids)

    def reader(self, name: str) -> Reader:
        """Return the reader of this name, or a new one who has read nothing."""
        return next((each for each in self.readers if each.name == name), Reader(name))

    def unread(self, name: str) -> list[int]:
        """List the items that a reader has yet to answer."""
        reader = self.reader(name)
        return [item for item in range(len(self.items)) if reader.code(item) == Code.UNREAD]

    def with_codes(self, name: str, codes: Mapping[int, Code]) -> "BlindSample":
        """Record a reader's answers to some items, in place of any that they gave before."""
        before = self.reader(name)
        after = Reader(name, tuple(codes.get(item, before.code(item)) for item in range(len(self.items))))
        return replace(self, readers=tuple({each.name: each for each in (*self.readers, after)}.values()))

    def without_reader(self, name: str) -> "BlindSample":
        """Remove a reader, with their answers."""
        return replace(self, readers=tuple(each for each in self.readers if each.name != name))
