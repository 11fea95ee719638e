"""Name the documents that repeat another with small changes, and leave them out on request.

`near_copies` proposes them from the modelled words. Each is then checked in its whole text, since reports that fill in
one form with other names and figures are alike in those words, and are no reprints.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mixlda_core.corpus.near_copies import near_copies
from mixlda_core.corpus.records import Corpus
from mixlda_core.reading.metadata.iso_dates import date_parts
from mixlda_core.reading.records import Collection, Document, ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.support.wording import counted

#: The field of `ReadOptions` that leaves them out.
DROP_REPRINTS = "drop_reprints"
#: Low, so that a reprint with an OCR error in every tenth word is still proposed.
_RESEMBLANCE = 0.15
#: A reprint has this share of its runs of three words in the original, and a short one more.
_LEAST_SHARE = 0.6
_LEAST_SHARE_IF_SHORT = 0.85
_SHORT = 50
#: After so many words, which may be a dateline, a reprint has most of the original's figures too.
_DATELINE = 8
#: Each document is checked against so many others at most, which keeps the time linear.
_MOST_COMPARED = 12
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[\u0e00-\u0eff\u3040-\u9fff]|[^\W\d_]+")
_FOUND: WeakKeyDictionary[Corpus, tuple["Reprint", ...]] = WeakKeyDictionary()


class Reprint(NamedTuple):
    """A document's id, the id of the one that it repeats, and the share of its text that is there too."""

    id: str
    original: str
    share: float


class _Wording:
    """A document's runs of three words, and its figures."""

    def __init__(self, document: Document) -> None:
        self.id = document.id
        words = _WORD.findall(document.text.casefold())
        self.runs = set(zip(words, words[1:], words[2:], strict=False))
        self.words = set(words)
        self.figures = {word for word in set(words[_DATELINE:]) if word[0].isdigit()}

    def share_in(self, other: "_Wording") -> float:
        """Return the share of this text that the other has too, or 0 if it is no reprint of that."""
        share = len(self.runs & other.runs) / max(len(self.runs), 1)
        own_figures = len(self.figures - other.words)
        has_other_figures = own_figures > 1 and 3 * own_figures > len(self.figures)
        least = _LEAST_SHARE_IF_SHORT if len(self.runs) < _SHORT else _LEAST_SHARE
        return share if share >= least and not has_other_figures else 0


def find_reprints(corpus: Corpus) -> tuple[Reprint, ...]:
    """Find the documents that are mostly the text of another, which is the earlier of the two or has much more.

    Exact copies are among them, unless they are as short as two people's answers may be.
    """
    if corpus not in _FOUND:
        firsts = near_copies(corpus, _RESEMBLANCE)
        families: dict[int, list[Document]] = {}
        for place in np.flatnonzero(np.bincount(firsts)[firsts] > 1).tolist():
            families.setdefault(firsts[place], []).append(corpus.documents[place])
        _FOUND[corpus] = tuple(reprint for family in families.values() for reprint in _among(family))
    return _FOUND[corpus]


def _among(family: Sequence[Document]) -> Iterator[Reprint]:
    originals: deque[_Wording] = deque(maxlen=_MOST_COMPARED)
    first_with: dict[tuple[str, ...], str] = {}
    for document in sorted(family, key=lambda each: (not each.date, date_parts(each.date))):
        if (first := first_with.setdefault(document.texts, document.id)) != document.id:
            yield Reprint(document.id, first, 1.0)
            continue
        wording = _Wording(document)
        share, original = max(((wording.share_in(each), each.id) for each in originals), default=(0, ""))
        if share:
            yield Reprint(document.id, original, share)
            continue
        for shorter in list(originals):
            if share := shorter.share_in(wording):
                originals.remove(shorter)
                yield Reprint(shorter.id, document.id, share)
        originals.append(wording)


def reprint_lines(corpus: Corpus) -> list[ReceiptLine]:
    """Return a line for each reprint that the receipt does not yet name as an exact copy, and one for them all."""
    reprints = find_reprints(corpus)
    if not reprints:
        return []
    exact = {line.name for line in corpus.collection.receipt if line.status == "duplicate"}
    summary = (
        f"{counted(len(reprints), 'document')} of {len(corpus.documents):,} {'is' if len(reprints) == 1 else 'are'} "
        f"mostly the text of another: {listed([each.id for each in reprints])}. "
        "A text that is there several times weighs more in the topics, and may get one to itself."
    )
    return [
        ReceiptLine("Reprints", "notice", summary, DROP_REPRINTS),
        *(
            ReceiptLine(each.id, "duplicate", f"{_described(each)}; both are kept.", DROP_REPRINTS)
            for each in reprints
            if each.id not in exact
        ),
    ]


def without_reprints(corpus: Corpus) -> Collection:
    """Return the corpus's collection without its reprints, which the receipt names."""
    reprints = {each.id: each for each in find_reprints(corpus)}
    collection = corpus.collection
    documents = tuple(each for each in collection.documents if each.id not in reprints)
    # Of two exact copies, the receipt may have named the one that stays.
    named = reprints.keys() | {each.original for each in reprints.values()}
    receipt = [line for line in collection.receipt if line.status != "duplicate" or line.name not in named]
    receipt += [ReceiptLine(each.id, "skipped", f"{_described(each)}.", DROP_REPRINTS) for each in reprints.values()]
    return replace(collection, documents=documents, receipt=tuple(receipt), has_reprints_to_drop=False)


def dropped_reprints(collection: Collection) -> list[str]:
    """Return the ids of the reprints that were left out."""
    return [line.name for line in collection.receipt if (line.status, line.option) == ("skipped", DROP_REPRINTS)]


def _described(reprint: Reprint) -> str:
    return f"It is a reprint of {reprint.original}, which has {reprint.share:.0%} of its wording"
