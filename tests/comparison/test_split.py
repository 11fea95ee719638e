"""What is held out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.comparison.split import check_reference, describe_split, split_corpus
from mixlda_core.corpus import select_passages
from mixlda_core.support.errors import InputError
from tests.support import corpus_of, planted


def works(*paragraphs):
    texts = ["\n\n".join(["river water bridge harbour."] * count) for count in paragraphs]
    return corpus_of(*texts, pretokenized=False, passage_mode="paragraph", passage_words=1)


def places(corpus):
    return set(zip(corpus.passage_document.tolist(), corpus.passage_spans[:, 0, 0].tolist(), strict=True))


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.lists(st.integers(3, 6), min_size=3, max_size=14), st.integers(0, 2**32 - 1), st.floats(0.05, 0.9))
def test_every_passage_is_on_exactly_one_side(paragraphs, seed, held_out):
    corpus = works(*paragraphs)
    whole, half = (split_corpus(corpus, seed, held_out, size) for size in (1, 0.5))
    training, held = places(whole.training), places(whole.held_out)
    assert training and held and not training & held
    assert training | held == places(corpus)
    assert places(half.training) <= training and places(half.held_out) == held
    if len(paragraphs) >= 10:
        assert not {work for work, _ in training} & {work for work, _ in held}


@pytest.mark.parametrize("paragraphs", [[40], [20, 20], [30] + [1] * 10])
def test_few_or_uneven_works_are_split_by_passages(paragraphs):
    corpus = works(*paragraphs)
    assert split_corpus(corpus, 0).held_out.passage_count == 10
    assert "25% of the passages" in describe_split(corpus)


def test_each_seed_has_its_own_split():
    corpus = planted()
    first, again, other = (places(split_corpus(corpus, seed).held_out) for seed in (0, 0, 1))
    assert first == again != other


def test_a_word_of_the_held_out_text_alone_is_not_trained_on():
    split = split_corpus(corpus_of(*(f"shared own{number}" for number in range(12))), 0)
    assert set(split.training.vocabulary) & set(split.held_out.vocabulary) == {"shared"}


def test_a_tiny_corpus_needs_a_reference():
    corpus = select_passages(planted(), range(7))
    with pytest.raises(InputError, match="takes 8 passages with words, and this corpus has 7"):
        check_reference(corpus, None)
    check_reference(corpus, planted())
    assert split_corpus(corpus, 0, reference=planted()).training.passage_count == 7


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        (corpus_of("other words"), "only 0 of the"),
        (planted(words=3), "commonest words of your texts"),
        (planted(languages=("en", "es")), "same languages"),
    ],
)
def test_a_reference_that_cannot_score_the_topics_is_refused(reference, cause):
    with pytest.raises(InputError, match=cause):
        check_reference(planted(), reference)
