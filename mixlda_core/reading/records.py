"""The records of what was read: documents, their collection and its receipt."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any


@dataclass(frozen=True)
class Document:
    """A file, a table row, or a part of a file such as a chapter or an article.

    `texts` has one original text for each language of its collection, empty for a missing translation.
    `date` is ISO at the precision known ("1848", "1848-12", "1848-12-03"), or empty; `date_source` says where
    it was found. `places` holds ascending offsets into `text`, each with a label such as "Chapter 4, p. 17".
    `speakers` says in the same way who speaks from each offset on, and `line_numbers` which numbered line of the
    source begins there. In all three, "" ends what the entry before began.
    """

    id: str
    texts: tuple[str, ...]
    metadata: Mapping[str, str] = field(default_factory=dict)
    date: str = ""
    places: tuple[tuple[int, str], ...] = ()
    date_source: str = ""
    speakers: tuple[tuple[int, str], ...] = ()
    line_numbers: tuple[tuple[int, str], ...] = ()

    @property
    def side(self) -> int:
        """The place in `texts` of the first that is not empty: in a mixed collection, the document's language."""
        return next((side for side, text in enumerate(self.texts) if text), 0)

    @property
    def text(self) -> str:
        """The document's text; of a pair, the first that it has."""
        return self.texts[self.side]

    def place_at(self, offset: int) -> str:
        """Return how to cite the text at an offset into `text`; empty if the source does not say."""
        following = bisect_right(self.places, offset, key=itemgetter(0))
        return self.places[following - 1][1] if following else ""


@dataclass(frozen=True)
class ReceiptLine:
    """What became of one file, row or document.

    `status` is "read", "skipped", "empty", "duplicate" or "notice"; `detail` says how or why, and names no flag.
    `option` is the field of `ReadOptions` or `CorpusOptions` that would mend it, with the `values` to give it if they
    are known. From these the app makes a button, and the commands name their flag.
    """

    name: str
    status: str
    detail: str
    option: str = ""
    values: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Collection:
    """Documents as read, before any word is chosen.

    `languages` holds the codes of the documents' texts, and is empty if each has one. In a paired collection these are
    translations. If it `is_mixed`, a document has only the text of its own language, which building a corpus has found
    and, unless the user's metadata says the same, written in the `added_column`.
    `known_language` is that of a sample, which needs no detecting.
    `credit` names the makers of a sample, for citing.
    `ambiguous_date` quotes a date that could be day-first or month-first, if the data cannot tell which.
    Such dates keep only their year until `ReadOptions.date_order` is given.
    `inputs` names the files or the sample, and `reading` has the `ReadOptions` that the user set, so that the reading
    can be repeated. Neither holds a path.
    `has_reprints_to_drop` says that the user wants them out, which building a corpus does, once.
    """

    name: str
    documents: tuple[Document, ...]
    languages: tuple[str, ...] = ()
    receipt: tuple[ReceiptLine, ...] = ()
    credit: str = ""
    ambiguous_date: str = ""
    inputs: tuple[str, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)
    is_mixed: bool = False
    added_column: str = ""
    known_language: str = ""
    has_reprints_to_drop: bool = False

    @property
    def is_paired(self) -> bool:
        """Whether the documents come with their translations."""
        return bool(self.languages) and not self.is_mixed
