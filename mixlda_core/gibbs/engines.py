"""The two ways to do a sweep. Each owns the arrays that its kernel needs beside the counts."""

from collections.abc import Sequence

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs import exact, fast
from mixlda_core.gibbs.counts import Counts, padded
from mixlda_core.gibbs.gaussians import Gaussians, gaussian_prior
from mixlda_core.gibbs.mixing import alpha_base
from mixlda_core.gibbs.rules import Rule, topic_masks
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.shards import Shard, Shards
from mixlda_core.support.threads import serial_blas


class Engine:
    """The base of both engines: the counts, the priors, and the masks of the `rules` on words.

    `basis` holds the word counts that the Gaussians were last built from. With the assignments, it is all
    that a saved run needs in order to go on as if unbroken.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        embeddings: Embeddings | None,
        counts: Counts,
        prior: np.ndarray,
        rules: Sequence[Rule] = (),
    ) -> None:
        self.corpus = corpus
        self.settings = settings
        self.counts = counts
        self.embeddings = embeddings if settings.model != "disc" else None
        self.mixed = self.embeddings.has_vector if self.embeddings else np.zeros(len(corpus.vocabulary), bool)
        self.alpha_base = alpha_base(corpus, counts.topics)
        self.betas = np.full(counts.topics, np.nan)
        self.basis = np.zeros((0, counts.topics), np.int32)
        self._gaussian_prior = gaussian_prior(self.embeddings) if self.embeddings else ()
        self._eta = padded(prior, np.float32)
        self._masks = topic_masks(rules, len(corpus.vocabulary), counts.topics)
        self._lam = settings.priors[1]
        self._v_lam = np.bincount(corpus.word_language, minlength=len(corpus.languages)) * self._lam
        # The kernels want α with the token itself removed.
        self._alpha_without = self.alpha_base - 1 / counts.topics

    def refresh(self, basis: np.ndarray | None = None) -> None:
        """Rebuild the Gaussians from `basis`, by default from the present counts."""
        if self.embeddings:
            self.basis = self.counts.by_word[:, : self.counts.topics].copy() if basis is None else basis
            with serial_blas():
                gaussians = Gaussians.fit(self.basis, self.embeddings, self._gaussian_prior)
                self.betas = gaussians.betas(len(self.corpus.languages))
                self._adopt(gaussians, self.embeddings)

    def _adopt(self, gaussians: Gaussians, embeddings: Embeddings) -> None:
        raise NotImplementedError

    def compile(self) -> None:
        """Run the kernel on no token, so that compiling is not timed as sampling."""
        raise NotImplementedError

    def sweep(self, random: np.random.Generator, number: int) -> None:
        """Do sweep `number`, counted from 1, and any refresh that is due after it."""
        raise NotImplementedError


class FastEngine(Engine):
    """The engine that looks densities up in V × K tables that are rebuilt every few sweeps."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        embeddings: Embeddings | None,
        counts: Counts,
        prior: np.ndarray,
        rules: Sequence[Rule] = (),
    ) -> None:
        super().__init__(corpus, settings, embeddings, counts, prior, rules)
        shape = (len(corpus.vocabulary) if self.embeddings else 0, counts.by_word.shape[1])
        self._cont = fast.aligned(shape, np.float32)
        self._left_out = fast.aligned(shape, np.float32)
        self._uniforms = np.empty(corpus.token_count + corpus.token_count % 2, np.float32)
        self._shards = Shards(corpus, counts, settings.is_guided)
        # A constant π is α / (α + β) too, with α = π and β = 1 - π.
        self._adaptive = settings.model == "adap"
        alphas = self._alpha_without if self._adaptive else np.full(len(self.mixed), settings.fixed_weight)
        self._alphas = alphas.astype(np.float32)
        self._betas = padded(np.full((1, counts.topics), 1 - settings.fixed_weight), np.float32, fill=1)

    def _adopt(self, gaussians: Gaussians, embeddings: Embeddings) -> None:
        bounded = self.settings.bounded_degrees
        gaussians.fill_tables(self.basis, embeddings.vectors, bounded, self._cont, self._left_out)
        if self._adaptive:
            self._betas[0, : len(self.betas)] = self.betas

    def redraw(self, passage_offsets: np.ndarray, uniforms: np.ndarray, shard: Shard | None = None) -> None:
        """Redraw the tokens that `passage_offsets` spans, each with its own uniform number.

        The offsets begin at the `shard`'s first passage; by default it is the first shard.
        """
        corpus = self.corpus
        counts = self.counts
        shard = shard or self._shards.each[0]
        fast.sweep(
            corpus.token_word, passage_offsets, corpus.word_language,
            counts.assignments, shard.by_word, shard.by_language, counts.by_passage[shard.first :],
            self._eta[shard.first :], np.float32(self._lam), self._v_lam.astype(np.float32), counts.topics,
            self.mixed, np.float32(self._adaptive), self._alphas, self._betas, self._cont, self._left_out,
            self._masks.row_of_word, self._masks.rows, uniforms,
        )  # fmt: skip

    def compile(self) -> None:
        """Run the kernels on no token."""
        fast.fill_uniforms(np.zeros(0, np.uint64), self._uniforms)
        self._shards.sweep(lambda shard: self.redraw(self.corpus.passage_offsets[:1], self._uniforms, shard))

    def sweep(self, random: np.random.Generator, number: int) -> None:
        """Redraw every token, and refresh the tables if that is due after sweep `number`."""
        offsets = self.corpus.passage_offsets
        fast.fill_uniforms(random.bit_generator.random_raw(len(self._uniforms) // 2), self._uniforms)
        self._shards.sweep(lambda shard: self.redraw(offsets[shard.first : shard.last + 1], self._uniforms, shard))
        # Topics change quickest at the start, so sweeps 1, 2, 4 and 8 are followed by a refresh too.
        if number % self.settings.refresh_interval == 0 or number in (1, 2, 4, 8):
            self.refresh()


class ExactEngine(Engine):
    """The engine that keeps the Gaussians right at every token. A rebuild after each sweep lets a run resume."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        embeddings: Embeddings | None,
        counts: Counts,
        prior: np.ndarray,
        rules: Sequence[Rule] = (),
    ) -> None:
        super().__init__(corpus, settings, embeddings, counts, prior, rules)
        self.gaussians = Gaussians(np.zeros(0), np.zeros((0, 0)), np.zeros((0, 0, 0)))
        self._vectors = self.embeddings.vectors if self.embeddings else np.zeros((0, 0), np.float32)

    def _adopt(self, gaussians: Gaussians, embeddings: Embeddings) -> None:
        self.gaussians = gaussians

    def redraw(self, first: int, last: int, random: np.random.Generator) -> np.ndarray:
        """Redraw tokens `first:last`, and return the weights that the last one was drawn from."""
        corpus = self.corpus
        counts = self.counts
        gaussians = self.gaussians
        weights = np.zeros(counts.topics)
        exact.sweep(
            first, last, corpus.token_word, corpus.token_passage, corpus.word_language,
            counts.assignments, counts.by_word, counts.by_language, counts.by_passage,
            self._eta, self._lam, self._v_lam, self.mixed, self.settings.fixed_weight, self._alpha_without,
            self._vectors, gaussians.sizes, gaussians.means, gaussians.factors, self.settings.bounded_degrees,
            self._masks.row_of_word, self._masks.rows, random, weights,
        )  # fmt: skip
        return weights

    def compile(self) -> None:
        """Run the kernel on no token."""
        self.redraw(0, 0, np.random.default_rng(0))

    def sweep(self, random: np.random.Generator, number: int) -> None:
        """Redraw every token, and rebuild the Gaussians."""
        self.redraw(0, self.corpus.token_count, random)
        self.refresh()
