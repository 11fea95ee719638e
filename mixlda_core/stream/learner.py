"""The algorithm: learn from one batch, and sample the topics of documents without learning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from mixlda_core.stream import kernels
from mixlda_core.stream.lists import TopicLists
from mixlda_core.stream.packing import offsets_of, stored
from mixlda_core.stream.settings import StreamSettings
from mixlda_core.stream.spelling import spelling_log_probabilities
from mixlda_core.stream.vocabulary import Documents, Vocabulary

#: No topic is ever quite impossible for a word.
_LOWEST_LOG_WEIGHT = -60.0
#: Inference is the answer itself, not one noisy step of many, so it takes this many times the sweeps.
_INFERENCE_EFFORT = 4
#: Documents inferred at a time, which bounds the size of the weights.
_INFERENCE_CHUNK = 512


class Batch(NamedTuple):
    """Documents with their distinct words numbered by first appearance."""

    words: list[str]
    tokens: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, documents: Documents) -> Batch:
        """Number the words of documents, and lay their tokens end to end."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        offsets = offsets_of(map(len, documents))
        tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(documents)), np.uint32, offsets[-1])
        return cls(list(numbers), tokens, offsets)

    def only(self, wanted: np.ndarray) -> Batch:
        """Return the batch without the words that the (n,) mask rejects."""
        kept = wanted[self.tokens]
        return Batch(
            [self.words[word] for word in np.flatnonzero(wanted).tolist()],
            (np.cumsum(wanted) - 1).astype(np.uint32)[self.tokens[kept]],
            np.append(0, np.cumsum(kept))[self.offsets],
        )


class Draws(NamedTuple):
    """(K, n) and (D, K) tokens summed over the `kept` sweeps, and each token's last topic."""

    word_tallies: np.ndarray
    document_tallies: np.ndarray
    assignments: np.ndarray
    kept: int


def sample(
    batch: Batch,
    log_weights: np.ndarray,
    prior: float,
    sweeps: int,
    random: np.ndarray,
    restart: bool = False,
) -> Draws:
    """Sample the topics of a batch's tokens under fixed (K, n) log weights: the local Gibbs step."""
    topics = len(log_weights)
    relative = (log_weights - log_weights.max(axis=0)).T.astype(np.float32, order="C")
    weights = np.exp(np.maximum(relative, _LOWEST_LOG_WEIGHT, out=relative), out=relative)
    draws = Draws(
        np.zeros((topics, len(batch.words)), np.int32),
        np.zeros((len(batch.offsets) - 1, topics), np.int32),
        np.zeros(len(batch.tokens), np.uint16),
        sweeps - sweeps // 2,
    )
    totals = weights.sum(axis=1, dtype=np.float64)
    kernels.sample_documents(batch.tokens, batch.offsets, weights, totals, prior, sweeps, random, restart, *draws[:3])
    return draws


def _random_state(seed: int, purpose: int) -> np.ndarray:
    return np.random.SeedSequence([seed, purpose]).generate_state(1, np.uint64)


@dataclass(eq=False)
class Learner:
    """Topics after some `updates`: batches that held at least one word of the vocabulary."""

    settings: StreamSettings
    lists: TopicLists
    vocabulary: Vocabulary
    random: np.ndarray
    updates: int = 0

    @classmethod
    def start(cls, settings: StreamSettings) -> Learner:
        """Return a learner whose topics are empty, seeded from the settings."""
        lists = TopicLists.empty(settings.topics)
        return cls(settings, lists, Vocabulary(settings), _random_state(settings.seed, 0))

    @classmethod
    def from_arrays(cls, settings: StreamSettings, state: Mapping[str, np.ndarray]) -> Learner:
        """Restore the learner that `to_arrays` saved. Raise ValueError if the arrays are impossible."""
        random = stored(state, "random", np.uint64)
        updates = stored(state, "updates", np.int64)
        if len(random) != 1 or len(updates) != 1 or not 0 <= updates[0] < 2**62:
            raise ValueError("its random state or count of updates is impossible")
        lists = TopicLists.from_arrays(settings.topics, state)
        return cls(settings, lists, Vocabulary.from_arrays(settings, state), random.copy(), int(updates[0]))

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the whole state as plain numeric arrays."""
        own = {"random": self.random.copy(), "updates": np.array([self.updates], np.int64)}
        return self.lists.to_arrays() | self.vocabulary.to_arrays() | own

    def copy(self) -> Learner:
        """Return a learner that can go on learning without changing this one."""
        return replace(self, lists=self.lists.copy(), vocabulary=self.vocabulary.copy(), random=self.random.copy())

    def learn(self, documents: Documents) -> None:
        """Update the topics from one batch. A short batch takes a step that is shorter in proportion."""
        settings = self.settings
        self.vocabulary.learn_words(documents)
        batch = Batch.of(self.vocabulary.translate(documents))
        if "" in batch.words:
            batch = batch.only(np.array([word != "" for word in batch.words]))
        if not batch.words:
            return
        self.updates += 1
        slots = self.lists.find(batch.words)
        log_weights = self.lists.log_weights(slots, settings.scale)
        # A word that no topic lists follows its document. By the sticks it would go to the smallest topic.
        log_weights[:, slots < 0] = 0.0
        draws = sample(batch, log_weights, settings.document_prior, settings.sweeps, self.random)
        rate = settings.learning_rate(self.updates) * len(documents) / settings.batch_size
        gain = rate * settings.topic_mass * settings.topics / (len(batch.tokens) * draws.kept)
        self.lists.update(batch.words, slots, draws.word_tallies, 1.0 - rate, gain)
        if self.updates % settings.reorder_every == 0:
            self.lists.reorder(settings.truncation, self._log_base())

    def infer(self, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
        """Return (D, K) mean tokens of each document in each topic, and (N,) each token's topic.

        A word that no topic lists is not counted, and is assigned to its document's largest topic.
        """
        counts = [np.zeros((0, self.settings.topics))]
        assignments = [np.zeros(0, np.int16)]
        for start in range(0, len(documents), _INFERENCE_CHUNK):
            whole = Batch.of(self.vocabulary.translate(documents[start : start + _INFERENCE_CHUNK]))
            slots = self.lists.find(whole.words)
            known = slots >= 0
            batch = whole.only(known)
            log_weights = self.lists.log_weights(slots[known], self.settings.scale)
            # A topic without words is all unused sticks, and would draw every rare word.
            log_weights[self.lists.lengths == 0] = -np.inf
            sweeps = self.settings.sweeps * _INFERENCE_EFFORT
            random = _random_state(self.settings.seed, 1)
            draws = sample(batch, log_weights, self.settings.document_prior, sweeps, random, restart=True)
            topics = np.repeat(draws.document_tallies.argmax(axis=1), np.diff(whole.offsets))
            topics[known[whole.tokens]] = draws.assignments
            counts.append(draws.document_tallies / draws.kept)
            assignments.append(topics.astype(np.int16))
        return np.concatenate(counts), np.concatenate(assignments)

    def _log_base(self) -> np.ndarray | None:
        if self.settings.base_distribution == "flat":
            return None
        dictionary = self.settings.dictionary if self.settings.base_distribution == "dictionary" else ()
        return spelling_log_probabilities(self.lists.words, dictionary)


def compile_kernels() -> None:
    """Compile or load the kernels, so that no timed batch has to."""
    Learner.start(StreamSettings(topics=2)).learn([["word"]])
