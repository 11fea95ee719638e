"""One stage of Gibbs sampling while it runs, and the `Result` that it gives."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mixlda_core.fitting.prepare import PreparedFit
from mixlda_core.gibbs.rules import Rule, allowed_topics
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.start import Start
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.fitted import FittedGibbs, FittedModel, Mark
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action, Stage
from mixlda_core.model.topics import Topics
from mixlda_core.support.progress import Progress, silent

_CELLS_AT_ONCE = 500_000


class Fit(Sampler):
    """A sampler that can give its model. `start_fit`, `resume_fit` and `revise_fit` make one.

    Its `corpus` is what it samples, and its `settings` are those of this stage alone.
    """

    def __init__(self, prepared: PreparedFit, start: Start, reference: Reference | None) -> None:
        super().__init__(prepared.sampled, prepared.settings, prepared.embeddings, start, reference)
        self._prepared = prepared
        self._rules = start.rules
        self._stage = Stage(Action.FIT)
        self._earlier: tuple[Result, Topics] | None = None
        self._steps_before = 0

    def continue_from(self, earlier: Result, stage: Stage, topics: Topics) -> None:
        """Make the sweeps from here on a further `stage` of an `earlier` model, which leads to these `topics`."""
        self._earlier = earlier, topics
        self._stage = stage
        self._steps_before = self.steps_done
        self.sampling_seconds = earlier.fitted.sampling_seconds

    @property
    def hues(self) -> list[int]:
        """Each topic's place in the palette, as the result will have it."""
        if self._earlier:
            return [topic.hue for topic in self._earlier[1].current]
        return list(range(self.settings.topics))

    def finish(self, progress: Progress = silent) -> None:
        """Do the sweeps that are left."""
        while self.steps_done < self.steps_planned:
            self.step()
            progress(self.steps_done / self.steps_planned, f"Sweep {self.steps_done:,} of {self.steps_planned:,}")

    def run(self, progress: Progress = silent) -> Result:
        """Do the sweeps that are left, and return the model."""
        self.finish(progress)
        return self.result()

    def result(self) -> Result:
        """Return the model after the sweeps done so far, of which there must be one."""
        corpus, thinned = self._prepared.corpus, self._prepared.thinned
        earlier = self._earlier[0].fitted if self._earlier else None
        stage = replace(self._stage, sweeps=self.steps_done - self._steps_before)
        topics = self.settings.topics
        words, passages = self.mean_counts()
        assignments = np.zeros(corpus.token_count, np.int16)
        assignments[~thinned] = self.counts.assignments
        marks = np.zeros(len(assignments), np.int8)
        marks[assignments == topics] = Mark.COMMON
        marks[thinned] = Mark.THINNED
        fitted = FittedGibbs(
            corpus=corpus,
            corpus_options=earlier.corpus_options if earlier else corpus.options,
            settings=earlier.settings if isinstance(earlier, FittedGibbs) else self.settings,
            stages=(*earlier.stages, stage) if earlier else (stage,),
            word_counts=words[:, :topics].copy(),
            passage_counts=passages[:, :topics].copy(),
            passage_prior=self.passage_prior[:, :topics].copy(),
            word_prior=self.settings.priors[1],
            assignments=assignments,
            marks=marks if marks.any() else marks[:0],
            common_counts=words[:, topics:].flatten(),
            common_prior=self.passage_prior[:, topics:].flatten(),
            rules=self._rules,
            embeddings=self.embeddings,
            checkpoint=self.checkpoint(),
            sampling_seconds=self.sampling_seconds,
            first_version=earlier.fitted_by if earlier else "",
        )
        fitted.cached("sampled", lambda: self.corpus)
        if marks.any():
            assignments[marks > 0] = likeliest_topics(fitted, np.flatnonzero(marks), fitted.rules)
        if self._earlier:
            return Result(fitted, self._earlier[1], self._earlier[0].annotations)
        return Result.of(fitted)


def likeliest_topics(fitted: FittedModel, tokens: np.ndarray, rules: Sequence[Rule]) -> np.ndarray:
    """Find each token's topic that suits its word and its passage best, of those that the `rules` leave it."""
    corpus = fitted.corpus
    by_passage = fitted.passage_counts + fitted.passage_prior
    by_word = fitted.word_probabilities.astype(np.float32)
    for word, allowed in allowed_topics(rules, fitted.topic_count + fitted.has_common_topic).items():
        by_word[word] *= allowed[: fitted.topic_count]
    parts = np.array_split(tokens, 1 + len(tokens) * fitted.topic_count // _CELLS_AT_ONCE)
    return np.concatenate(
        [(by_passage[corpus.token_passage[part]] * by_word[corpus.token_word[part]]).argmax(axis=1) for part in parts]
    )
