"""The Python API: `StreamModel` and `StreamSettings`."""

import io
import json
import tracemalloc
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mixlda_core.stream import VOCABULARIES, StreamModel, StreamSettings
from mixlda_core.support.errors import InputError

SMALL = StreamSettings(topics=3, batch_size=4, truncation=10, reorder_every=2)
SEA, FARM = ["ship", "sail", "tide", "mast"], ["plough", "barn", "wheat", "ox"]


def documents_of(count, seed=0):
    random = np.random.default_rng(seed)
    return [[f"w{word}" for word in random.zipf(1.3, 12) % 60] for _ in range(count)]


def same(first, second):
    first, second = first.to_arrays(), second.to_arrays()
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)


def reloaded(model):
    file = io.BytesIO()
    np.savez(file, **model.to_arrays())
    chosen = StreamSettings(**json.loads(json.dumps(asdict(model.settings))))
    return StreamModel.from_arrays(chosen, np.load(io.BytesIO(file.getvalue()), allow_pickle=False))


def test_the_seed_decides_the_model():
    first, again, other = (StreamModel(replace(SMALL, seed=s)).partial_fit(documents_of(30)) for s in (1, 1, 2))
    assert same(first, again)
    assert first.top_words() != other.top_words()


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.lists(st.text(max_size=3), max_size=8), max_size=30),
    st.integers(0, 30),
    st.sampled_from(list(VOCABULARIES)),
    st.sampled_from(["flat", "seen-words", "dictionary"]),
)
def test_saving_asking_and_going_on_equals_one_unbroken_stream(documents, cut, vocabulary, base):
    chosen = replace(SMALL, vocabulary=vocabulary, base_distribution=base, dictionary=("0", "1"), hash_buckets=7)
    whole = StreamModel(chosen).partial_fit(documents)
    part = StreamModel(chosen).partial_fit(documents[:cut])
    part.transform(documents)
    part = reloaded(part).partial_fit(documents[cut:])
    assert same(part, whole)
    shares = part.transform(documents)
    assert np.array_equal(shares, whole.transform(documents))
    assert shares.sum(axis=1) == pytest.approx(np.ones(len(documents)))


def test_transform_changes_nothing_and_treats_each_document_alone():
    documents = documents_of(30)
    model = StreamModel(SMALL).partial_fit(documents)
    before = reloaded(model)
    together = model.transform(documents)
    assert same(model, before)
    assert np.array_equal(together, np.vstack([model.transform([each]) for each in documents]))


def test_transform_tells_themes_apart_and_is_even_without_a_known_word():
    model = StreamModel(StreamSettings(topics=2, batch_size=8)).partial_fit([SEA * 5, FARM * 5] * 80)
    sea, farm, unknown, empty = model.transform([SEA, FARM, ["telegraph"], []])
    assert sea.max() > 0.9 and farm[sea.argmin()] > 0.9
    assert set(model.top_words(4)[sea.argmax()]) == set(SEA)
    assert unknown.tolist() == empty.tolist() == [0.5, 0.5]


def test_documents_that_do_not_fill_a_batch_already_count():
    assert StreamModel().partial_fit([SEA]).vocabulary_size == 4


@pytest.mark.parametrize(
    ("vocabulary", "expected"),
    [("infinite", {*SEA, *FARM}), ("first-batch", set(SEA)), ("dictionary", {"ship", "ox"})],
)
def test_a_fixed_vocabulary_shuts_later_words_out(vocabulary, expected):
    chosen = replace(SMALL, vocabulary=vocabulary, dictionary=("ship", "ox", "unused"))
    model = StreamModel(chosen).partial_fit([SEA] * 4 + [FARM] * 4)
    assert set().union(*model.top_words()) == expected


def test_hashing_counts_a_later_word_as_the_first_in_its_bucket():
    model = StreamModel(replace(SMALL, vocabulary="hashed", hash_buckets=2)).partial_fit([SEA + FARM] * 8)
    assert model.vocabulary_size == 2 and "ship" in set().union(*model.top_words())


@pytest.mark.parametrize("base", ["flat", "seen-words"])
def test_memory_levels_off_while_new_words_keep_coming(base):
    def feed(model, batches):
        for batch in batches:
            model.partial_fit([[*SEA, *(f"{batch}_{row}_{n}" for n in range(20))] for row in range(4)])
        return tracemalloc.get_traced_memory()[0]

    chosen = replace(SMALL, truncation=200, base_distribution=base)
    feed(StreamModel(chosen), range(4))
    tracemalloc.start()
    try:
        model = StreamModel(chosen)
        short, long = feed(model, range(1000, 1030)), feed(model, range(1030, 1300))
    finally:
        tracemalloc.stop()
    assert long < 1.5 * short
    assert model.vocabulary_size <= 3 * 200
    assert any(word.startswith("1299_") for words in model.top_words(200) for word in words)


@pytest.mark.parametrize("documents", ["a text", ["a text"], [[1, 2]], [None], 5])
def test_documents_must_be_lists_of_words(documents):
    with pytest.raises(InputError, match="list of words"):
        StreamModel().partial_fit(documents)


def test_a_bad_document_leaves_the_model_as_it_was():
    model = StreamModel(SMALL)
    with pytest.raises(InputError):
        model.partial_fit([*documents_of(9), "not split"])
    assert same(model, StreamModel(SMALL))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"topics": 1}, "topics"),
        ({"batch_size": 2.5}, "batch size"),
        ({"scale": float("nan")}, "scale"),
        ({"order": "random"}, "date, file"),
        ({"vocabulary": "dictionary"}, "dictionary is empty"),
        ({"dictionary": "words.txt"}, "list of words"),
    ],
)
def test_bad_settings_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        StreamSettings(**change)


def test_a_saved_model_needs_its_own_settings():
    state = StreamModel(SMALL).partial_fit(documents_of(7)).to_arrays()
    for other in (replace(SMALL, topics=4), replace(SMALL, batch_size=2)):
        with pytest.raises(InputError, match="cannot be used"):
            StreamModel.from_arrays(other, state)
