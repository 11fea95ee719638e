"""Small, immutable pictures of a run, for the live charts, the replay and trace.csv."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.gibbs.engines import Engine
from mixlda_core.gibbs.mixing import count_weights
from mixlda_core.measures.coherence import Reference, mean_of_known
from mixlda_core.support.compiling import kernel

TOP_WORDS = 10
FOLLOWED_WORDS = 300


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The draw after one sweep; sweep 0 is the start.

    Attributes:
        npmi: Mean coherence of the topics' top words.
        mean_weight: E[π], a plain mean over all topics and words.
        mean_alpha: E[α] likewise; NaN unless the model is ADAP, and so is `mean_beta`.
        sizes: (K,) tokens in each topic, the common one apart.
        top_word_ids: (L, K, 10) places in the vocabulary; -1 where a topic has fewer words.
        common_tokens: The tokens in the common topic.
        topic_mix: (K, 3) the means of π, α and β over each topic's tokens. Empty in a project of format 1.
        word_mix: The same over the tokens of each of the `followed_words`.
    """

    sweep: int
    npmi: float
    mean_weight: float
    mean_alpha: float
    mean_beta: float
    sizes: np.ndarray
    top_word_ids: np.ndarray
    common_tokens: int = 0
    topic_mix: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.float32))
    word_mix: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.float32))

    @property
    def token_mix(self) -> np.ndarray:
        """The means of π, α and β over the tokens of all K topics."""
        if not len(self.topic_mix):
            return np.full(3, np.nan)
        filled = self.sizes > 0
        return self.sizes[filled] @ self.topic_mix[filled] / max(self.sizes.sum(), 1)

    def top_words(self, corpus: Corpus, language: int = 0) -> list[list[str]]:
        """List each topic's commonest words in one language."""
        rows = self.top_word_ids[language].tolist()
        return [[corpus.vocabulary[word] for word in row if word >= 0] for row in rows]


def followed_words(corpus: Corpus) -> np.ndarray:
    """Return the commonest words, whose π, α and β are recorded."""
    return np.argsort(-corpus.word_frequencies, kind="stable")[:FOLLOWED_WORDS]


def is_recorded(sweep: int) -> bool:
    """Say whether a sweep gets a snapshot: all up to 1,000, every 10th up to 10,000, and every 100th after that."""
    return sweep <= 1000 or sweep % (10 if sweep <= 10_000 else 100) == 0


def _top_words(n_jk: np.ndarray, topics: int, first: int, last: int) -> np.ndarray:
    """Return (K, 10) the commonest of words `first:last` in each topic; ties go to the earlier word."""
    words = np.full((topics, TOP_WORDS), -1, np.int32)
    _rank(n_jk, first, last, words, np.zeros((TOP_WORDS, topics), np.int32))
    return words


@kernel
def _rank(n_jk: np.ndarray, first: int, last: int, words: np.ndarray, counts: np.ndarray) -> None:
    for j in range(first, last):
        for k in range(len(words)):
            if n_jk[j, k] > counts[TOP_WORDS - 1, k]:
                rank = TOP_WORDS - 1
                while rank and n_jk[j, k] > counts[rank - 1, k]:
                    words[k, rank], counts[rank, k] = words[k, rank - 1], counts[rank - 1, k]
                    rank -= 1
                words[k, rank], counts[rank, k] = j, n_jk[j, k]


@kernel
def _mixing(
    n_jk: np.ndarray,
    mixed: np.ndarray,
    alpha_base: np.ndarray,
    beta: np.ndarray,
    by_topic: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add up ADAP's π over each topic's words in `totals`, and π and α over its tokens in the rows of `by_topic`."""
    for j in range(len(mixed)):
        for k in range(len(beta)):
            alpha = alpha_base[j] + n_jk[j, k]
            pi = alpha / (alpha + beta[k] * mixed[j])
            totals[k] += pi
            by_topic[0, k] += n_jk[j, k] * pi
            by_topic[1, k] += n_jk[j, k] * alpha


class Recorder:
    """Takes snapshots of one engine, scored against `reference`."""

    def __init__(self, engine: Engine, reference: Reference) -> None:
        self._engine = engine
        self._reference = reference
        self._followed = followed_words(engine.corpus)
        # The last entry sends a missing word, -1, to -1.
        self._places = np.array([reference.corpus.word_index.get(key, -1) for key in engine.corpus.word_index] + [-1])

    def snapshot(self, sweep: int) -> Snapshot:
        """Record the engine's present draw as that of `sweep`."""
        corpus = self._engine.corpus
        counts = self._engine.counts
        topics = self._engine.settings.topics
        sizes = counts.by_language[:, : counts.topics].sum(axis=0)
        parts = [corpus.words_of(language) for language in range(len(corpus.languages))]
        words = np.array([_top_words(counts.by_word, topics, part.start, part.stop) for part in parts])
        mix = self._adaptive_mix if self._engine.settings.model == "adap" else self._fixed_mix
        (weight, alpha, beta), token_sums = mix(sizes)
        token_means = token_sums / np.where(sizes > 0, sizes, np.nan)
        return Snapshot(
            sweep=sweep,
            npmi=self._npmi(words),
            mean_weight=float(weight),
            mean_alpha=float(alpha),
            mean_beta=float(beta),
            sizes=sizes[:topics],
            top_word_ids=words,
            common_tokens=int(sizes[topics:].sum()),
            topic_mix=token_means.T[:topics].astype(np.float32),
            word_mix=self._word_mix(),
        )

    def _npmi(self, top_word_ids: np.ndarray) -> float:
        """Return the mean coherence of (L, K, 10) top words."""
        scores = [
            self._reference.npmi_of_ids(self._places[ids], language, (ids >= 0).sum(axis=1))
            for language, ids in enumerate(top_word_ids)
        ]
        return float(mean_of_known(np.array(scores)))

    def _adaptive_mix(self, sizes: np.ndarray) -> tuple[tuple[float, float, float], np.ndarray]:
        """Return ADAP's plain means of π, α and β, and their (3, topics) sums over each topic's tokens."""
        engine = self._engine
        topics = engine.counts.topics
        token_sums = np.zeros((3, topics))
        token_sums[2] = engine.betas * sizes
        totals = np.zeros(topics)
        _mixing(engine.counts.by_word, engine.mixed, engine.alpha_base, engine.betas, token_sums, totals)
        weight = totals.mean() / len(engine.mixed)
        alpha = engine.alpha_base.mean() + engine.corpus.token_count / (len(engine.corpus.vocabulary) * topics)
        return (weight, alpha, engine.betas.mean()), token_sums

    def _fixed_mix(self, sizes: np.ndarray) -> tuple[tuple[float, float, float], np.ndarray]:
        """Return the same for a model with a constant π, which has no α or β."""
        engine = self._engine
        topics = engine.counts.topics
        fixed = engine.settings.fixed_weight
        without_vector = engine.counts.by_word[~engine.mixed, :topics].sum(axis=0) if fixed < 1 else 0
        token_sums = np.full((3, topics), np.nan)
        token_sums[0] = fixed * sizes + (1 - fixed) * without_vector
        weight = 1 - (1 - fixed) * engine.mixed.mean()
        return (weight, math.nan, math.nan), token_sums

    def _word_mix(self) -> np.ndarray:
        engine = self._engine
        words = self._followed
        counts = engine.counts.by_word[words, : engine.counts.topics]
        fixed = engine.settings.fixed_weight
        alphas = counts + engine.alpha_base[words, None] * (1 if math.isnan(fixed) else np.nan)
        weights = count_weights(alphas, engine.betas, engine.mixed[words], fixed)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        betas = engine.betas * (1 if math.isnan(fixed) else np.nan)
        return np.column_stack([(shares * each).sum(axis=1) for each in (weights, alphas, betas)]).astype(np.float32)

    def filled(self, snapshot: Snapshot) -> Snapshot:
        """Fill an earlier snapshot with NaN for what its format did not record.

        It is also scored afresh, so that a run begun in another release has one measure along its curve.
        """
        snapshot = replace(snapshot, npmi=self._npmi(snapshot.top_word_ids))
        if len(snapshot.topic_mix):
            return snapshot
        topic_mix, word_mix = (np.full((len(each), 3), np.nan, np.float32) for each in (snapshot.sizes, self._followed))
        return replace(snapshot, topic_mix=topic_mix, word_mix=word_mix)
