"""A Gibbs run under way, and its `Result`."""

from dataclasses import replace

from mixlda_core.gibbs.sampler import Sampler
from mixlda_core.progress import Progress, silent
from mixlda_core.result import Result


class Fit(Sampler):
    """A sampler that can give its model. `start_fit` and `resume_fit` make one."""

    def run(self, progress: Progress = silent) -> Result:
        """Do the sweeps that are left."""
        while self.steps_done < self.steps_planned:
            self.step()
            progress(self.steps_done / self.steps_planned, f"Sweep {self.steps_done:,} of {self.steps_planned:,}")
        return self.result()

    def result(self) -> Result:
        """The model after the sweeps done so far, of which there must be one."""
        word_counts, passage_counts = self.mean_counts()
        return Result(
            corpus=self.corpus,
            settings=replace(self.settings, sweeps=self.steps_done),
            word_counts=word_counts.copy(),
            passage_counts=passage_counts.copy(),
            passage_prior=self.passage_prior,
            word_prior=self.settings.priors[1],
            assignments=self.counts.assignments.copy(),
            sampling_seconds=self.sampling_seconds,
            embeddings=self.embeddings,
            history=self.full_history(),
            state=self.state(),
            planned_sweeps=self.steps_planned if self.steps_done < self.steps_planned else 0,
        )
