"""A Gibbs run under way, and its `Result`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.subset import without_tokens
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.rules import Rule, allowed_topics
from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.gibbs.settings import Settings
from mixlda_core.gibbs.start import Start
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.result import Mark, Result
from mixlda_core.model.steering import Steering
from mixlda_core.support.progress import Progress, silent

_CELLS_AT_ONCE = 500_000


class Fit(Sampler):
    """A sampler that can give its model. `start_fit` and `resume_fit` make one. Its `corpus` is what it samples."""

    def __init__(
        self,
        whole: Corpus,
        settings: Settings,
        embeddings: Embeddings | None,
        start: Start,
        reference: Reference | None,
    ) -> None:
        self._whole, self._rules = whole, start.rules
        self._thinned = np.zeros(whole.token_count, bool) if start.thinned is None else start.thinned
        self.steering = Steering()
        super().__init__(without_tokens(whole, self._thinned), settings, embeddings, start, reference)

    def run(self, progress: Progress = silent) -> Result:
        """Do the sweeps that are left."""
        while self.steps_done < self.steps_planned:
            self.step()
            progress(self.steps_done / self.steps_planned, f"Sweep {self.steps_done:,} of {self.steps_planned:,}")
        return self.result()

    def result(self) -> Result:
        """The model after the sweeps done so far, of which there must be one."""
        topics, (words, passages) = self.settings.topics, self.mean_counts()
        assignments = np.zeros(self._whole.token_count, np.int16)
        assignments[~self._thinned] = self.counts.assignments
        marks = np.zeros(len(assignments), np.int8)
        marks[assignments == topics], marks[self._thinned] = Mark.COMMON, Mark.THINNED
        result = Result(
            corpus=self._whole,
            settings=replace(self.settings, sweeps=self.steps_done),
            word_counts=words[:, :topics].copy(),
            passage_counts=passages[:, :topics].copy(),
            passage_prior=self.passage_prior[:, :topics].copy(),
            word_prior=self.settings.priors[1],
            assignments=assignments,
            marks=marks if marks.any() else marks[:0],
            common_counts=words[:, topics:].flatten(),
            common_prior=self.passage_prior[:, topics:].flatten(),
            rules=self._rules,
            steering=self.steering,
            sampling_seconds=self.sampling_seconds,
            embeddings=self.embeddings,
            history=self.full_history(),
            state=self.state(),
            planned_sweeps=self.steps_planned if self.steps_done < self.steps_planned else 0,
        )
        result.cached("sampled", lambda: self.corpus)
        if marks.any():
            assignments[marks > 0] = likeliest_themes(result, np.flatnonzero(marks), result.rules)
        return result


def likeliest_themes(result: Result, tokens: np.ndarray, rules: Sequence[Rule]) -> np.ndarray:
    """For each token, the theme that suits its word and its passage best, of those that the `rules` leave it."""
    corpus, by_passage = result.corpus, result.passage_counts + result.passage_prior
    by_word = result.word_probabilities.astype(np.float32)
    for word, allowed in allowed_topics(rules, result.topic_count + result.has_common_topic).items():
        by_word[word] *= allowed[: result.topic_count]
    parts = np.array_split(tokens, 1 + len(tokens) * result.topic_count // _CELLS_AT_ONCE)
    return np.concatenate(
        [(by_passage[corpus.token_passage[part]] * by_word[corpus.token_word[part]]).argmax(axis=1) for part in parts]
    )
