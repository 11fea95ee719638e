"""Follow topics from the beginning of a work to its end, even if it was loaded by chapter or by speaker."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.columns import unit_name
from mixlda_core.analysis.groups.subsets import units_by
from mixlda_core.analysis.passages.citations import place_steps
from mixlda_core.corpus.records import Corpus
from mixlda_core.model.result import Result
from mixlda_core.reading.files import natural_key

_FEWEST_PASSAGES = 3


class Work(NamedTuple):
    """One document, or all that were cut from one source."""

    title: str
    documents: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Stretches:
    """A work cut into S stretches, in its own order.

    Attributes:
        passages: Those with any token in each stretch. A speaker's passage may reach into several.
        shares: (S, K) topic shares, each passage weighing by its tokens there.
        tokens: (S,) the size of each stretch.
        places: Where each begins, in the words of a citation; empty if the source does not say.
    """

    passages: list[np.ndarray]
    shares: np.ndarray
    tokens: np.ndarray
    places: list[str]

    @property
    def middles(self) -> np.ndarray:
        """(S,) the middle of each stretch, from 0 at the work's beginning to 1 at its end."""
        return (np.cumsum(self.tokens) - self.tokens / 2) / self.tokens.sum()

    @property
    def titles(self) -> list[str]:
        """A name for each stretch, by which the user chooses it."""
        return [
            f"{number}: from {place}" if place else f"Stretch {number}" for number, place in enumerate(self.places, 1)
        ]

    def table(self, corpus: Corpus) -> pd.DataFrame:
        """Tabulate the stretches. A work of one document has the numbers of each one's first and last passage."""
        table = pd.DataFrame({"stretch": range(1, len(self.places) + 1), "place": self.places, "tokens": self.tokens})
        if len(np.unique(corpus.passage_document[np.concatenate(self.passages)])) == 1:
            table[["first_passage", "last_passage"]] = [
                corpus.passage_positions[each[[0, -1]]] for each in self.passages
            ]
        return table.join(pd.DataFrame(self.shares).rename(columns=lambda topic: f"topic_{int(topic) + 1}"))


def long_works(corpus: Corpus, documents: np.ndarray) -> list[Work]:
    """List what can be followed among some documents: whole works that were cut up, and then single documents."""
    passages = np.bincount(corpus.passage_document[corpus.passage_lengths > 0], minlength=len(corpus.documents))
    units = units_by(corpus, None)
    parts = defaultdict(list)
    for document in documents.tolist():
        parts[units.of_document[document]].append(document)
    wholes = [
        Work(f"{unit_name(corpus, units, each[0])}, whole", tuple(each))
        for each in parts.values()
        if len(each) > 1 and passages[each].sum() >= _FEWEST_PASSAGES and _has_an_order(corpus, each)
    ]
    singles = documents[passages[documents] >= _FEWEST_PASSAGES].tolist()
    return [*wholes, *(Work(corpus.documents[each].id, (each,)) for each in singles)]


def _is_by_speaker(corpus: Corpus, documents: Sequence[int]) -> bool:
    """Tell whether each document gathers one speaker's turns. Rows of single speeches repeat their speakers."""
    speakers = [corpus.documents[each].metadata.get("speaker", "") for each in documents]
    has_places = any(corpus.documents[each].places for each in documents)
    return len(speakers) > 1 and all(speakers) and (has_places or len(set(speakers)) == len(speakers))


def _scenes(corpus: Corpus, number: int) -> list[tuple[int, str]]:
    """List a document's places without its speaker, so that all speakers of one scene have the same."""
    document = corpus.documents[number]
    speaker = list(filter(None, [document.metadata.get("speaker")]))
    return [(offset, ", ".join(place_steps(label, speaker))) for offset, label in document.places]


def _has_an_order(corpus: Corpus, documents: Sequence[int]) -> bool:
    """Speakers' parts can be woven together again only if their scenes, pages or times are marked."""
    if not _is_by_speaker(corpus, documents):
        return True
    scenes: set[str] = set()
    for document in documents:
        scenes.update(scene for _, scene in _scenes(corpus, document) if scene)
        if len(scenes) > 1:
            return True
    return False


def scene_order(parts: Sequence[Sequence[str]]) -> list[str]:
    """Merge the speakers' lists of scenes into the play's. The speakers are in the order of their first words.

    Of the scenes that nothing left must come before, the one with the lowest numbers is next.
    """
    parts = [list(dict.fromkeys(part)) for part in parts if part]
    waits_for: dict[str, set[str]] = {scene: set() for part in parts for scene in part}
    for chain in (*parts, dict.fromkeys(part[0] for part in parts)):
        for earlier, later in pairwise(chain):
            waits_for[later].add(earlier)
    left = sorted(waits_for, key=natural_key)
    order: dict[str, None] = {}
    while left:
        ready = (place for place, scene in enumerate(left) if waits_for[scene] <= order.keys())
        order[left.pop(next(ready, 0))] = None
    return list(order)


def stretches_along(result: Result, work: Work, count: int = 40) -> Stretches:
    """Cut a work into up to `count` stretches of like length, between its passages or, if by speaker, its scenes."""
    corpus = result.corpus
    tokens = np.concatenate([np.arange(*corpus.document_offsets[each : each + 2]) for each in work.documents])
    if _is_by_speaker(corpus, work.documents):
        piece_of_token, places = _by_scene(corpus, work.documents)
    else:
        passages, piece_of_token = np.unique(corpus.token_passage[tokens], return_inverse=True)
        places = [_place_of(corpus, passage) for passage in passages.tolist()]
    sizes = np.bincount(piece_of_token, minlength=len(places))
    stretch_of_piece = np.arange(len(sizes))
    if len(sizes) > count:
        stretch_of_piece = ((np.cumsum(sizes) - sizes / 2) * count // sizes.sum()).astype(int)
    stretch_of_token = stretch_of_piece[piece_of_token]
    members = [stretch_of_token == stretch for stretch in np.unique(stretch_of_token)]
    passages_of = [corpus.token_passage[tokens[each]] for each in members]
    return Stretches(
        [np.unique(each) for each in passages_of],
        np.array([result.passage_shares[each].mean(axis=0) for each in passages_of]),
        np.array([len(each) for each in passages_of]),
        [places[piece_of_token[each].min()] for each in members],
    )


def _place_of(corpus: Corpus, passage: int) -> str:
    document = corpus.documents[corpus.passage_document[passage]]
    return document.place_at(int(corpus.passage_spans[passage, document.side, 0]))


def _by_scene(corpus: Corpus, documents: Sequence[int]) -> tuple[np.ndarray, list[str]]:
    """Return the scene of each token of some speakers' parts, as a place in the list of scenes, and that list."""
    parts = [_scenes(corpus, each) or [(0, "")] for each in documents]
    order = scene_order([[scene for _, scene in part] for part in parts])
    place_of = {scene: place for place, scene in enumerate(order)}
    of_token = []
    for document, part in zip(documents, parts, strict=True):
        starts = corpus.token_spans[slice(*corpus.document_offsets[document : document + 2]), 0]
        within = np.maximum(np.searchsorted([offset for offset, _ in part], starts, "right") - 1, 0)
        of_token.append(np.array([place_of[scene] for _, scene in part])[within])
    return np.concatenate(of_token), order
