"""Which passages a model is trained on, and which its topics are scored against."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import select_passages
from mixlda_core.support.errors import InputError

HELD_OUT = 0.25
FEWEST_PASSAGES = 8
#: Whole works are held out if there are this many, and none has more than `_LARGEST_WORK` of the tokens.
FEWEST_WORKS = 10
_LARGEST_WORK = 1 / 3
#: In fewer passages than this, many pairs of related words never meet.
_AMPLE_PASSAGES = 500


@dataclass(frozen=True, eq=False)
class Split:
    """The text to train on, and the text to score against: held out, or the user's reference."""

    training: Corpus
    held_out: Corpus


def splits_by_works(corpus: Corpus) -> bool:
    tokens = np.diff(corpus.document_offsets)
    return bool(np.count_nonzero(tokens) >= FEWEST_WORKS and tokens.max() <= _LARGEST_WORK * tokens.sum())


def check_reference(corpus: Corpus, reference: Corpus | None) -> None:
    """Refuse a reference that cannot score the corpus's topics, or else a corpus too small to split."""
    if reference is None:
        passages = np.count_nonzero(corpus.passage_lengths)
        if passages < FEWEST_PASSAGES:
            raise InputError(
                f"A comparison takes {FEWEST_PASSAGES} passages with words, and this corpus has {passages}. "
                "Cut shorter passages, add texts, or give a reference corpus."
            )
    elif reference.languages != corpus.languages:
        raise InputError(
            f"The reference corpus is in {', '.join(reference.languages)}, but the corpus is in "
            f"{', '.join(corpus.languages)}. Give a reference in the same languages."
        )
    else:
        uses = zip(reference.word_index, reference.word_frequencies.tolist(), strict=True)
        if sum(count > 0 and key in corpus.word_index for key, count in uses) < 2:
            raise InputError(
                "The reference has hardly a word of the corpus. Give one in the same language and spelling."
            )


def split_corpus(
    corpus: Corpus, seed: int, held_out: float = HELD_OUT, size: float = 1.0, reference: Corpus | None = None
) -> Split:
    """Hold out a share of the works (or passages), and train on the share `size` of the remaining passages.

    One seed holds out the same text at every size, and a smaller sample lies within a larger one.
    With a `reference`, nothing is held out. The minimum count shrinks with the text, but not below 2.
    """
    # A sampler draws from (seed, sweep), so a third number keeps the split apart from it.
    random = np.random.default_rng([seed, 0, 1])
    passages = np.flatnonzero(corpus.passage_lengths)
    rest = passages
    if reference is None:
        units = corpus.passage_document[passages] if splits_by_works(corpus) else passages
        order = random.permutation(np.unique(units))
        held = np.isin(units, order[: max(2, round(held_out * len(order)))])
        rest, reference = passages[~held], select_passages(corpus, passages[held])
    chosen = np.sort(random.permutation(rest)[: max(1, round(size * len(rest)))])
    min_count = max(min(corpus.min_count, 2), round(corpus.min_count * len(chosen) / len(passages)))
    return Split(select_passages(corpus, chosen, min_count), reference)


def reference_name(reference: Corpus | None) -> str:
    return "held-out text" if reference is None else "reference corpus"


def describe_split(corpus: Corpus, held_out: float = HELD_OUT, reference: Corpus | None = None) -> str:
    """What the scores are measured against, in plain sentences."""
    passages = int(np.count_nonzero((reference or corpus).passage_lengths))
    if reference:
        note = f"Topics are scored against the {passages:,} passages of the reference corpus."
    else:
        passages = round(passages * held_out)
        unit = "works" if splits_by_works(corpus) else "passages (the works are too few or uneven to keep whole)"
        note = f"Topics are scored against text that the models never saw: {held_out:.0%} of the {unit}."
    if passages < _AMPLE_PASSAGES:
        note += (
            " In so little text many related words never meet, which lowers every model's coherence; "
            "a larger reference corpus gives steadier scores."
        )
    return note
