"""Cut documents into passages. A document's cuts depend on that document alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.options import CorpusOptions
from mixlda_core.corpus.words.boundaries import Gap
from mixlda_core.corpus.words.tokens import Tokens
from mixlda_core.reading.records import Document
from mixlda_core.support import limits

#: Unless told otherwise, texts of more than `LONG_TEXT_WORDS` are cut into passages of about `PASSAGE_WORDS`.
PASSAGE_WORDS = 250
LONG_TEXT_WORDS = 500

_OPENING_SIGNS = "“‘„«‹([（「『《〈¿¡"


@dataclass(frozen=True, eq=False)
class Passages:
    """P passages in L languages; every document has at least one, and together they cover its texts.

    Attributes:
        document: (P,) int32 document of each passage.
        first_tokens: (P, L) each passage's first token, as an index into that language's `Tokens`.
        spans: (P, L, 2) int32 start and end in the document's texts.
    """

    document: np.ndarray
    first_tokens: np.ndarray
    spans: np.ndarray


def cut_passages(documents: Sequence[Document], sides: Sequence[Tokens], options: CorpusOptions) -> Passages:
    """Cut each document by its longest text, and its other texts at the same relative positions."""
    starts = np.column_stack([tokens.offsets[:-1] for tokens in sides])
    lengths = np.column_stack([np.diff(tokens.offsets) for tokens in sides])
    cuts: dict[int, list[list[int]]] = {}
    counts = np.ones(len(documents), np.int64)
    total = len(documents)
    for index in np.flatnonzero(lengths.max(axis=1) > _longest_uncut(options)).tolist():
        gaps = [tokens.gaps[tokens.offsets[index] : tokens.offsets[index + 1]] for tokens in sides]
        cuts[index] = _cut_document(gaps, options)
        counts[index] += len(cuts[index][0])
        total += len(cuts[index][0])
        _check_count(total)

    document = np.repeat(np.arange(len(documents), dtype=np.int32), counts)
    first_tokens = starts[document]
    spans = np.zeros((len(document), len(sides), 2), np.int32)
    text_lengths = np.array([[len(text) for text in each.texts] for each in documents], np.int32)
    spans[:, :, 1] = text_lengths.reshape(-1, len(sides))[document]
    first_passages = np.cumsum(counts) - counts
    for index, document_cuts in cuts.items():
        first, stop = first_passages[index], first_passages[index] + counts[index]
        for side, (tokens, places) in enumerate(zip(sides, document_cuts, strict=True)):
            own_spans = tokens.spans[tokens.offsets[index] : tokens.offsets[index + 1]]
            characters = [_cut_character(documents[index].texts[side], own_spans, place) for place in places]
            first_tokens[first + 1 : stop, side] += np.array(places, np.int64)
            spans[first + 1 : stop, side, 0] = spans[first : stop - 1, side, 1] = characters
    return Passages(document, first_tokens, spans)


def _check_count(passages: int) -> None:
    limits.check_count(passages, limits.current().passages, "passages", "Choose longer passages.")


def _longest_uncut(options: CorpusOptions) -> int:
    if options.pretokenized or options.passage_words == 0:
        return limits.current().words
    if options.passage_mode == "paragraph":
        return 1
    return options.passage_words or LONG_TEXT_WORDS


def _cut_document(sides: list[np.ndarray], options: CorpusOptions) -> list[list[int]]:
    """Return, for each of a document's texts, given as its gaps, the tokens that start a further passage."""
    longest = max(sides, key=len)
    if options.passage_mode == "paragraph":
        cuts = _cut_by_paragraph(longest, options.passage_words or 1)
        paragraphs = [_paragraph_starts(gaps) for gaps in sides]
        if len(set(map(len, paragraphs))) == 1:
            chosen = np.isin(_paragraph_starts(longest), cuts)
            return [starts[chosen].tolist() for starts in paragraphs]
    else:
        cuts = _cut_by_length(longest, options.passage_words or PASSAGE_WORDS)
    return [cuts if gaps is longest else _cut_proportionally(gaps, cuts, len(longest)) for gaps in sides]


def _cut_by_length(gaps: np.ndarray, length: int) -> list[int]:
    """Return cuts about `length` tokens apart, at sentence ends where possible.

    A tail of less than half the length joins the passage before.
    """
    _check_count(len(gaps) // length)
    cuts = [0]
    while len(gaps) - cuts[-1] >= 1.5 * length:
        cuts.append(_nearest_break(gaps, cuts[-1] + length, length // 4))
    return cuts[1:]


def _paragraph_starts(gaps: np.ndarray) -> np.ndarray:
    """Return the tokens that start a further paragraph.

    Blank lines part paragraphs. In a text with none, line breaks after a sentence do.
    """
    starts = np.flatnonzero(gaps[1:] == Gap.PARAGRAPH)
    return 1 + (starts if len(starts) else np.flatnonzero(gaps[1:] == Gap.LINE))


def _cut_by_paragraph(gaps: np.ndarray, least: int) -> list[int]:
    cuts = [0]
    for start in _paragraph_starts(gaps).tolist():
        if start - cuts[-1] >= least and len(gaps) - start >= least / 2:
            cuts.append(start)
    return cuts[1:]


def _cut_proportionally(gaps: np.ndarray, longest_cuts: list[int], longest_length: int) -> list[int]:
    """Cut a translation at the same relative positions as the longest text.

    Each cut moves by at most a third of the passages beside it, so that the cuts stay in order.
    """
    targets = np.rint(np.array([0, *longest_cuts, longest_length]) * len(gaps) / longest_length).astype(int)
    reaches = np.minimum(np.diff(targets)[:-1], np.diff(targets)[1:]) // 3
    return [_nearest_break(gaps, *place) for place in zip(targets[1:-1].tolist(), reaches.tolist(), strict=True)]


def _nearest_break(gaps: np.ndarray, target: int, reach: int) -> int:
    """Return the nearest sentence start within reach; failing that the nearest punctuation, or the target itself."""
    window = gaps[target - reach : target + reach + 1]
    for least in (Gap.SENTENCE, Gap.PUNCTUATION):
        distances = np.flatnonzero(window >= least.value) - reach
        if len(distances):
            return target + int(distances[np.abs(distances).argmin()])
    return target


def _cut_character(text: str, spans: np.ndarray, token: int) -> int:
    """Return where a passage that starts with a token begins, so that an opening quotation mark goes with it."""
    if token == 0:
        return 0
    if token == len(spans):
        return len(text)
    start, end = int(spans[token - 1, 1]), int(spans[token, 0])
    gap = text[start:end]
    after_space = max(gap.rfind(" "), gap.rfind("\n")) + 1
    return start + (after_space or len(gap.rstrip(_OPENING_SIGNS)))
