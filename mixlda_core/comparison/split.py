"""Choose which passages a model is trained on, and which its topics are scored against."""

from dataclasses import dataclass

import numpy as np

from mixlda_core.corpus.explain import commonest_words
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
#: A reference corpus must use this share of so many of the corpus's commonest words.
_LEAST_SHARED, _CHECKED_WORDS = 0.6, 300


@dataclass(frozen=True, eq=False)
class Split:
    """The text to train on, and the text to score against: held out, or the user's reference."""

    training: Corpus
    held_out: Corpus


def splits_by_works(corpus: Corpus) -> bool:
    """Say whether the works are many and even enough to be held out whole."""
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
        for language in range(len(corpus.languages)):
            _check_shared_words(corpus, reference, language)


def _check_shared_words(corpus: Corpus, reference: Corpus, language: int) -> None:
    """Refuse a reference that lacks most of the words from which a topic's top words come."""
    commonest = [word for word, _ in commonest_words(corpus, _CHECKED_WORDS, language)]
    places = (reference.word_index.get((corpus.languages[language], word)) for word in commonest)
    is_used = [place is not None and reference.word_frequencies[place] > 0 for place in places]
    if sum(is_used) < _LEAST_SHARED * len(commonest):
        missing = [word for word, used in zip(commonest, is_used, strict=True) if not used]
        raise InputError(
            f"The reference corpus has only {sum(is_used)} of the {len(commonest)} commonest words of your texts (it "
            f"lacks {', '.join(missing[:3])}), so it cannot score their topics. Give a larger one in the same "
            "language and spelling, on like subjects."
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
        rest = passages[~held]
        reference = select_passages(corpus, passages[held])
    chosen = np.sort(random.permutation(rest)[: max(1, round(size * len(rest)))])
    min_count = max(min(corpus.min_count, 2), round(corpus.min_count * len(chosen) / len(passages)))
    return Split(select_passages(corpus, chosen, min_count), reference)


def reference_name(reference: Corpus | None) -> str:
    """Name the text that topics are scored against."""
    return "held-out text" if reference is None else "reference corpus"


def describe_split(corpus: Corpus, held_out: float = HELD_OUT, reference: Corpus | None = None) -> str:
    """Say what the scores are measured against, in plain sentences."""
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
