"""The stick-breaking weights, the Gibbs step, the update and the reorder, against worked values."""

from collections import Counter
from itertools import product
from math import log, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import digamma, poch

from mixlda_core.stream import StreamModel, StreamSettings
from mixlda_core.stream.learner import Batch, Learner, sample
from mixlda_core.stream.lists import TopicLists
from mixlda_core.stream.spelling import spelling_log_probabilities

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)


def update(lists, words, tallies, keep=1.0, gain=1.0):
    lists.update(words, lists.find(words), np.array(tallies, np.int32), keep, gain)


def log_weights(counts, words, scale):
    lists = one_list(counts)
    return lists.log_weights(lists.find(words), scale)[0]


def one_list(counts):
    """One topic that lists w0, w1, ... with these whole counts."""
    lists = TopicLists.empty(1)
    update(lists, [f"w{place}" for place in range(len(counts))], [counts])
    return lists


def contents(lists):
    return [
        {lists.words[slot]: count for slot, count in zip(slots[:length], counts[:length], strict=True)}
        for slots, counts, length in zip(lists.slots, lists.counts, lists.lengths, strict=True)
    ]


def planted_documents(random, count, renamed=False):
    """Five disjoint topics of 50 words. `renamed` gives every second word of topic 0 a new spelling."""
    weights = 1 / np.arange(1, 51)
    return [
        [
            f"{'new' if renamed and topic == 0 and word % 2 == 0 else 'old'}{topic}_{word}"
            for topic, word in zip(
                random.choice(5, 50, p=shares), random.choice(50, 50, p=weights / weights.sum()), strict=True
            )
        ]
        for shares in random.dirichlet([0.1] * 5, count)
    ]


def test_worked_stick_weights():
    weights = log_weights([5, 2, 1], ["w0", "w1", "w2", "unlisted"], scale=2.0)
    assert weights == pytest.approx([-0.645635, -1.628968, -2.462302, -3.962302], abs=1e-6)


def test_worked_word_probabilities():
    probabilities = one_list([5, 2, 1]).probabilities(0, scale=2.0)
    assert probabilities == pytest.approx([6 / 11, 5 / 22, 5 / 44])
    assert 1 - probabilities.sum() == pytest.approx(5 / 44)


@seeded
@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=30), st.floats(0.01, 1e5))
def test_telescoped_weights_equal_the_sum_over_sticks(counts, scale):
    first, second = 1.0 + np.array(counts), scale + (sum(counts) - np.cumsum(counts))
    passed = np.append(0, np.cumsum(digamma(second) - digamma(first + second)))
    expected = np.append(digamma(first) - digamma(first + second), digamma(1) - digamma(1 + scale)) + passed
    words = [f"w{place}" for place in range(len(counts) + 1)]
    assert log_weights(counts, words[::-1], scale) == pytest.approx(expected[::-1], abs=1e-6)


def test_gibbs_step_matches_the_enumerated_posterior():
    weights = np.array([[0.7, 0.1], [0.2, 0.3], [0.1, 0.6]])
    states = np.array(list(product(range(2), repeat=3)))
    mass = [weights[range(3), z].prod() * poch(0.5, np.bincount(z, minlength=2)).prod() for z in states]
    exact = np.average(states == 0, axis=0, weights=mass)
    assert exact == pytest.approx([0.7377, 0.4118, 0.2353], abs=1e-4)

    draws = sample(Batch.of([["a", "b", "c"]]), np.log(weights.T), 0.5, 100_000, np.array([1], np.uint64))
    assert draws.word_tallies[0] / draws.kept == pytest.approx(exact, abs=0.01)


def test_total_count_follows_the_learning_rate():
    chosen = StreamSettings(topics=4, batch_size=8, learning_floor=0.2, reorder_every=3)
    learner, random, total = Learner.start(chosen), np.random.default_rng(0), 0.0
    for batch in range(1, 16):
        learner.learn(planted_documents(random, 8))
        rate = max(0.2, (4 + batch) ** -0.6)
        total = (1 - rate) * total + rate * 50_000 * 4
        assert learner.lists.counts.sum() == pytest.approx(total)


def test_a_word_joins_only_topics_that_drew_it_in_order_of_appearance():
    lists = TopicLists.empty(2)
    update(lists, ["c", "a", "b"], [[1, 0, 4], [0, 2, 0]])
    update(lists, ["a", "b"], [[3, 1], [0, 0]], keep=0.5, gain=2.0)
    assert [list(topic.items()) for topic in contents(lists)] == [
        [("c", 0.5), ("b", 4), ("a", 6)],
        [("a", 1)],
    ]


def test_reorder_keeps_the_heaviest_words_with_their_counts_and_frees_the_rest():
    learner = Learner.start(StreamSettings(topics=3, batch_size=16))
    learner.learn(planted_documents(np.random.default_rng(0), 16))
    before = contents(learner.lists)
    assert min(map(len, before)) > 12
    learner.lists.reorder(12)
    after = contents(learner.lists)
    for old, new in zip(before, after, strict=True):
        assert list(new.items()) == sorted(old.items(), key=lambda entry: -entry[1])[:12]
    assert set(learner.lists.words) == set().union(*after)


def test_the_base_distribution_decides_which_words_survive():
    lists = one_list([3, 2, 1])
    lists.reorder(2, np.log([0.01, 0.2, 0.5]))
    assert list(contents(lists)[0].items()) == [("w2", 1), ("w1", 2)]


def test_a_batch_with_no_known_word_is_not_an_update():
    learner = Learner.start(StreamSettings(topics=2, batch_size=1, vocabulary="first-batch"))
    learner.learn([["river", "bank"]])
    before = contents(learner.lists)
    learner.learn([["railway"]])
    assert (learner.updates, contents(learner.lists)) == (1, before)


@seeded
@given(*[st.lists(st.text("abя語𓀀", min_size=1, max_size=30), min_size=least, max_size=8) for least in (1, 0)])
def test_spelling_model_equals_plain_counting_in_any_alphabet(words, dictionary):
    training = dictionary or words

    def trigrams(word):
        return [f"^^{word}"[place : place + 3] for place in range(len(word))]

    seen = Counter(trigram for word in training for trigram in trigrams(word))
    contexts = Counter(trigram[:2] for trigram in seen.elements())
    lengths, alphabet = Counter(map(len, training)), len(set("".join(training)))
    expected = [
        log(prod((seen[each] + 0.1) / (contexts[each[:2]] + 0.1 * alphabet) for each in trigrams(word)))
        + log((lengths[len(word)] + 1) / (len(training) + max(lengths) + 1))
        for word in words
    ]
    assert spelling_log_probabilities(words, dictionary) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_planted_topics_are_recovered_and_take_up_renamed_words(seed):
    random = np.random.default_rng(seed)
    model = StreamModel(StreamSettings(topics=10, seed=seed)).partial_fit(planted_documents(random, 2048))
    for topic in range(5):
        planted = {f"old{topic}_{word}" for word in range(10)}
        assert max(len(planted.intersection(words)) for words in model.top_words()) >= 8

    model.partial_fit(planted_documents(random, 4 * 64, renamed=True))
    assert any({"new0_0", "old0_1"} <= set(words) for words in model.top_words())
