"""Step the four models together, for watching them side by side."""

from dataclasses import dataclass, field, replace

import pandas as pd

from mixlda_core.comparison.scores import scores_against
from mixlda_core.comparison.split import check_reference, describe_split, reference_name, split_corpus
from mixlda_core.corpus.records import Corpus
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.fitting.starts import choose_start
from mixlda_core.gibbs.settings import MODEL_TITLES, Settings
from mixlda_core.gibbs.trace import Snapshot
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.result import Result
from mixlda_core.support.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class LockstepResult:
    """Each model code's `Result`, the text that scored them, their `score_table`, and a note on that text.

    `settings` are those asked for: a run that was stopped has fewer sweeps.
    """

    results: dict[str, Result]
    held_out: Corpus
    scores: pd.DataFrame
    note: str
    settings: Settings = field(default_factory=Settings)

    @property
    def sweeps_done(self) -> int:
        """The sweeps that each model has had."""
        return int(self.scores["sweeps"].iloc[0])

    @property
    def is_finished(self) -> bool:
        """Whether the run did all its sweeps."""
        return self.sweeps_done == self.settings.planned_sweeps

    @property
    def curves(self) -> dict[str, tuple[Snapshot, ...]]:
        """Each history, ending at the model's score in the table rather than at that of its last draw."""
        ends = self.scores.set_index("model")["npmi"]
        return {
            model: (*result.fitted.trace[:-1], replace(result.fitted.trace[-1], npmi=ends[model]))
            for model, result in self.results.items()
        }


class Lockstep:
    """ADAP, DISC, GAUS and SMIX on the same tokens, seed and start, one sweep each at a step.

    It equals the first seed of a `Grid` with these settings, whose `model` and `consensus_runs` are ignored.
    The histories in `samplers` score NPMI on the held-out passages, or on the `reference` if there is one.

    Args:
        vectors: What `load_vectors` gave; None learns them from the training passages.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        vectors: WordVectors | None,
        progress: Progress = silent,
        *,
        reference: Corpus | None = None,
    ) -> None:
        check_reference(corpus, reference)
        self.settings = settings = replace(settings, model="adap", consensus_runs=1).resolved()
        split = split_corpus(corpus, settings.seed, reference=reference)
        self.corpus = split.training
        self.held_out = split.held_out
        self.note = describe_split(corpus, reference=reference)
        self._reference_name = reference_name(reference)
        prepared = prepare_fit(self.corpus, settings, progress=progress, load=lambda *_: vectors)
        start = choose_start(prepared)
        scorer = Reference(self.held_out)
        self.samplers = {
            model: start_fit(prepared.with_settings(model=model), progress, start=start, reference=scorer)
            for model in MODEL_TITLES
        }
        self.steps_done = 0
        self.steps_planned = settings.planned_sweeps

    def step(self) -> None:
        """Do one sweep of each model."""
        for sampler in self.samplers.values():
            sampler.step()
        self.steps_done += 1

    def result(self) -> LockstepResult:
        """Score the models after the steps done so far, of which there must be one."""
        results = {model: sampler.result() for model, sampler in self.samplers.items()}
        scores = scores_against(results, self.held_out, self._reference_name, unseen=True)
        scores["sweeps"] = self.steps_done
        return LockstepResult(results, self.held_out, scores, self.note, self.settings)
