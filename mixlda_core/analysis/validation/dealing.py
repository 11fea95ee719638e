"""Deal passages from strata of a topic's share, in an order that hides which stratum each came from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from mixlda_core.analysis.passages.citations import cite
from mixlda_core.analysis.passages.speakers import text_with_speakers
from mixlda_core.model.blind_samples import BlindSample, DealtPassage, Stratum
from mixlda_core.model.result import Result
from mixlda_core.model.topics import make_id
from mixlda_core.support.errors import InputError

DEFAULT_SIZE = 60
#: Items are dealt in shuffled rounds with so many from each stratum, so that a sample read in part is still balanced.
ROUND = {Stratum.HIGH: 4, Stratum.NEAR: 3, Stratum.LOW: 5}
SMALLEST_SIZE = 6
LARGEST_SIZE = 5000
#: A spreadsheet's cell holds 32,767 characters, and a rare one counts as two.
_LONGEST_TEXT = 16_000
_LONGEST_THEME = 200


def model_verdicts(result: Result, topics: Sequence[int]) -> np.ndarray:
    """(P,) tell whether the model gives each passage to these topics: together they outweigh any other there."""
    shares = np.nan_to_num(result.passage_shares)
    others = np.delete(shares, list(topics), axis=1).max(axis=1, initial=0)
    return shares[:, list(topics)].sum(axis=1) > others


def passage_cuts(result: Result) -> str:
    """Digest where the passages begin and end. A rerun keeps this, unless the texts are read or cut in another way."""
    corpus = result.corpus

    def work() -> str:
        bounds = (each.astype("<i8").tobytes() for each in (corpus.passage_document, corpus.passage_spans))
        return make_id([document.id for document in corpus.documents], *bounds)

    return result.fitted.cached("passage cuts", work)


def passage_strata(result: Result, topics: Sequence[int], language: int = 0) -> str:
    """Give each passage a `Stratum`. The near one is twice the high one, but a tenth to a half of the others."""
    corpus = result.corpus
    starts, ends = corpus.passage_spans[:, language].T
    can_be_dealt = (corpus.passage_lengths > 0) & ((ends > starts) | corpus.is_mixed)
    is_high = can_be_dealt & model_verdicts(result, topics)
    others = np.flatnonzero(can_be_dealt & ~is_high)
    others = others[np.argsort(-result.passage_shares[others][:, list(topics)].sum(axis=1), kind="stable")]
    near_count = int(np.clip(2 * is_high.sum(), len(others) // 10, len(others) // 2))
    strata = np.full(corpus.passage_count, Stratum.EMPTY.value)
    strata[is_high] = Stratum.HIGH.value
    strata[others[:near_count]] = Stratum.NEAR.value
    strata[others[near_count:]] = Stratum.LOW.value
    return "".join(strata)


def usual_theme(result: Result, topics: Sequence[int]) -> str:
    """Return the name of the family that has just these topics, or else their labels."""
    names = (family.name for family in result.families if set(family.topics) == set(topics))
    return next(names, " / ".join(result.labels[topic] for topic in topics))


def deal(
    result: Result, topics: Sequence[int], theme: str = "", size: int = DEFAULT_SIZE, language: int = 0
) -> BlindSample:
    """Deal a sample for some topics, counted from 0 and taken as one. The theme is by default the usual one.

    The same model and topics give the same passages, and a larger sample begins with the smaller one. Of a
    paired corpus, one `language` is read.
    """
    topics = sorted(set(topics))
    if not topics:
        raise InputError("Choose a topic to check.")
    if len(topics) == result.topic_count:
        raise InputError("Leave out at least one topic: all of them together have every passage.")
    theme = " ".join(theme.split()) or usual_theme(result, topics)
    ids = tuple(result.topics.current[topic].id for topic in topics)
    names = tuple(result.names[topic] for topic in topics)
    strata = passage_strata(result, topics, language)
    cuts = passage_cuts(result)
    # The letter keeps a spreadsheet from taking the key for a number.
    key = "s" + make_id(ids, language, cuts, strata)[:8]
    return enlarged(result, BlindSample(key, theme[:_LONGEST_THEME], ids, names, language, cuts, strata, ()), size)


def can_be_enlarged(result: Result, sample: BlindSample) -> bool:
    """Tell whether the corpus still has the passages that a sample was dealt from, and more than were dealt."""
    available = len(sample.strata) - sample.strata.count(Stratum.EMPTY)
    return is_from_these_passages(result, sample) and len(sample.items) < min(available, LARGEST_SIZE)


def is_from_these_passages(result: Result, sample: BlindSample) -> bool:
    """Tell whether a model's passages are those that a sample was dealt from."""
    corpus = result.corpus
    fits = len(sample.strata) == corpus.passage_count and sample.language < len(corpus.languages)
    return fits and sample.cuts == passage_cuts(result)


def enlarged(result: Result, sample: BlindSample, size: int) -> BlindSample:
    """Deal on from the same strata until a sample has `size` items, or every passage."""
    if isinstance(size, bool) or not isinstance(size, int | np.integer) or not SMALLEST_SIZE <= size <= LARGEST_SIZE:
        raise InputError(f"A sample has {SMALLEST_SIZE} to {LARGEST_SIZE:,} passages, not {size}.")
    if not can_be_enlarged(result, sample):
        return sample
    dealt = {item.passage for item in sample.items}
    fresh = (passage for passage in dealing_order(sample.strata, int(sample.key[1:], 16)) if passage not in dealt)
    more = (_item(result, passage, sample.language) for passage in islice(fresh, max(size - len(dealt), 0)))
    return replace(sample, items=(*sample.items, *more))


def dealing_order(strata: str, seed: int) -> Iterator[int]:
    """Yield every passage that can be dealt, round by round."""
    random = np.random.default_rng(seed)
    letters = np.array(list(strata))
    piles = {stratum: iter(random.permutation(np.flatnonzero(letters == stratum.value)).tolist()) for stratum in ROUND}
    while hand := [passage for stratum, count in ROUND.items() for passage in islice(piles[stratum], count)]:
        yield from random.permutation(hand).tolist()


def _item(result: Result, passage: int, language: int) -> DealtPassage:
    corpus = result.corpus
    document = corpus.documents[corpus.passage_document[passage]]
    language = document.side if corpus.is_mixed else language
    start, end = corpus.passage_spans[passage, language].tolist()
    text = text_with_speakers(document, start, end, language)
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + " […]"
    return DealtPassage(passage, document.id, text, str(cite(document, start, end, language)))


def topics_of(result: Result, sample: BlindSample) -> list[int]:
    """List the model's topics that a sample was dealt for, or that they were merged into; none if any has gone.

    A family's sample follows the family, which keeps both halves of a topic that is split.
    """
    for family, placed in zip(result.annotations.families, result.families, strict=True):
        if not placed.changes and {member.id for member in family.members} == set(sample.topic_ids):
            return list(placed.topics)
    current = result.topics.current
    lines = [{topic.id, *result.topics.ancestors([topic.id])} for topic in current]
    if not set().union(*lines).issuperset(sample.topic_ids):
        return []
    return [number for number, line in enumerate(lines) if line.intersection(sample.topic_ids)]
