"""Would a finding survive other choices? Refit the model in other ways, and test the finding again in each.

The texts stay the same, so this guards against the modeller's choices and the sampler's luck, not against chance in
the texts: that is the first test's job.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.groups.designs import run_tests
from mixlda_core.analysis.groups.differences import Differences
from mixlda_core.analysis.groups.intervals import LEVEL, Interval, stacked
from mixlda_core.analysis.groups.measures import Measure, family_measure
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.topics.matching import TopicProfiles, correlations, likeness
from mixlda_core.fitting.launch import derived_seeds, start_fit
from mixlda_core.fitting.pool import map_in_threads
from mixlda_core.fitting.prepare import PreparedFit, prepare_fit, prepared_like, pretrained_vectors
from mixlda_core.gibbs.budget import check_size, estimate_seconds
from mixlda_core.gibbs.settings import MAX_CONSENSUS_RUNS, Settings
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

_SEEDS = 3
#: The other numbers of topics, as multiples of the model's own.
_MULTIPLES = (0.5, 0.75, 1.5, 2)


class Choice(NamedTuple):
    """Another way to fit the same texts. It differs from the model in the one thing that its `title` names."""

    title: str
    settings: Settings
    is_unthinned: bool = False


class Refit(NamedTuple):
    """A model fitted under another `choice`, as far as it bears on our K topics.

    Attributes:
        has_counterpart: (K,) whether any of its topics is like ours.
        counterparts: For each of our topics, the summed share of its counterparts there, named by their key words.
        found: For each of our topics, those counterparts.
        every_topic: The shares of all its own topics.
    """

    choice: Choice
    has_counterpart: np.ndarray
    counterparts: Measure
    found: Sequence[Sequence[int]] = ()
    every_topic: Measure | None = None

    def following(self, measure: Measure) -> "Refit":
        """Give each family of a measure a counterpart too: those of its topics, each counted once."""
        if not measure.has_families or not self.every_topic:
            return self
        found = [sorted({other for topic in topics for other in self.found[topic]}) for topics in measure.members]
        names = [" + ".join(self.every_topic.names[other] for other in each) for each in found]
        counterparts = self.every_topic.summed(names, found)
        return self._replace(has_counterpart=np.array(list(map(bool, found))), counterparts=counterparts)


def other_choices(result: Result) -> list[Choice]:
    """List the choices to try: other numbers of topics that the corpus can bear, other seeds, and no thinning."""
    own = replace(prepared_like(result).settings, consensus_runs=1)
    choices = []
    for count in sorted({round(own.topics * multiple) for multiple in _MULTIPLES} - {own.topics}):
        try:
            settings = replace(own, topics=count)
            check_size(result.corpus, settings)
        except InputError:
            continue
        choices.append(Choice(f"{count} topics", settings))
    for number, seed in enumerate(derived_seeds(own.seed, MAX_CONSENSUS_RUNS, _SEEDS), 1):
        choices.append(Choice(f"other seed {number}", replace(own, seed=seed)))
    if result.fitted.thinned.any():
        choices.append(Choice("thinning off", own, is_unthinned=True))
    return choices


def refit_seconds(result: Result) -> float:
    """Estimate the time of all the refits on one core."""
    return sum(estimate_seconds(result.corpus, choice.settings) for choice in other_choices(result))


def refit(result: Result, progress: Progress = silent, *, jobs: int | None = None) -> list[Refit]:
    """Fit the model under each of its `other_choices`. The refits serve for any finding about its topics."""
    own = prepared_like(result)
    profiles = TopicProfiles.of(result)

    def fit(choice: Choice, report: Progress) -> Refit:
        prepared = _unthinned(result, choice) if choice.is_unthinned else replace(own, settings=choice.settings)
        other = start_fit(prepared, traced=False).run(report)
        families = counterpart_families(profiles, TopicProfiles.of(other))
        names = [" + ".join(other.labels[topic] for topic in family) for family in families]
        every_topic = family_measure(other, other.labels, [[topic] for topic in range(other.topic_count)])
        has_counterpart = np.array(list(map(bool, families)))
        return Refit(choice, has_counterpart, every_topic.summed(names, families), families, every_topic)

    return map_in_threads(fit, other_choices(result), jobs, progress)


def _unthinned(result: Result, choice: Choice) -> PreparedFit:
    corpus = result.fitted.corpus
    whole = replace(corpus, options=replace(corpus.options, thin_own_words=False))
    return prepare_fit(whole, choice.settings, load=lambda *_: pretrained_vectors(result))


def counterpart_families(own: TopicProfiles, other: TopicProfiles) -> list[list[int]]:
    """For each of our topics, list the other model's topics that stand for it: none, one, or the parts of a split.

    The likest comes first. A further one must be nearer to this topic than to any other of ours, and bring the sum
    closer to it. Both models must have the same passages. No group or date has a say.
    """
    score, is_alike = likeness(own, other)
    nearest = score.argmax(axis=0)

    def closeness(topic: int, family: list[int]) -> float:
        summed = other.passage_shares[:, family].sum(axis=1, keepdims=True)
        return correlations(own.passage_shares[:, [topic]], summed).item()

    families = []
    for topic, scores in enumerate(score):
        ranked = np.argsort(-scores, kind="stable").tolist()
        family = [each for each in ranked if is_alike[topic, each]][:1]
        parts = [each for each in ranked if family and nearest[each] == topic and each not in family]
        for part in parts:
            if closeness(topic, [*family, part]) > closeness(topic, family):
                family.append(part)
        families.append(family)
    return families


@dataclass(frozen=True, eq=False)
class Retests:
    """Some `rows` of differences or slopes, each tested again in R refits with the same sides, units and adjustment."""

    found: Differences | Slopes
    refits: Sequence[Refit]
    rows: Sequence[int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "refits", [each.following(self.found.scope.measure) for each in self.refits])

    @property
    def own(self) -> Interval:
        """(rows, K) the model's own estimates."""
        interval = self.found.slope if isinstance(self.found, Slopes) else self.found.difference
        return Interval(*(values[list(self.rows)] for values in interval))

    @cached_property
    def estimates(self) -> Interval:
        """(R, rows, K) the estimates in each refit; NaN where a topic has no counterpart."""
        intervals = []
        for each in self.refits:
            designs = map(self.found.design, self.rows)
            interval = run_tests(designs, each.counterparts.outcomes).interval
            intervals.append(Interval(*(np.where(each.has_counterpart, values, np.nan) for values in interval)))
        return stacked(intervals)

    @property
    def agrees(self) -> np.ndarray:
        """(R, rows, K) whether the interval lies wholly on the side of zero where the model's own estimate is."""
        return (self.estimates.p < LEVEL) & (self.estimates.value * self.own.value > 0)

    def table(self, topics: Sequence[int] | None = None) -> pd.DataFrame:
        """Return other_choices.csv, for all topics or some: a row for the model itself, and one for each refit."""
        found = self.found
        measure = found.scope.measure
        chosen = np.arange(len(measure.names)) if topics is None else np.array(topics)
        rows, places, runs = np.indices((len(self.rows), len(chosen), len(self.refits) + 1)).reshape(3, -1)
        topic = chosen[places]

        def cells(own: object, others: object) -> np.ndarray:
            return np.concatenate([np.asarray(own)[None], np.asarray(others)])[runs, rows, topic]

        is_slopes = isinstance(found, Slopes)
        result = found.scope.result
        titles = ["this model", *(each.choice.title for each in self.refits)]
        seeds = [result.settings.seed, *(each.choice.settings.seed for each in self.refits)]
        counterparts = [measure.keys["label"], *(each.counterparts.names for each in self.refits)]
        names = ("slope" if is_slopes else "difference", "low", "high", "p")
        return pd.DataFrame(
            {
                **measure.key_columns(topic),
                "series" if is_slopes else "group": [found.names[self.rows[row]] for row in rows],
                "choice": np.array(titles, object)[runs],
                "seed": np.array(seeds)[runs],
                "counterpart": np.array(counterparts, object)[runs, topic],
                **{name: cells(*pair) for name, *pair in zip(names, self.own, self.estimates, strict=False)},
                "agrees": cells(self.own.p < LEVEL, self.agrees),
            }
        )


def retest(found: Differences | Slopes, progress: Progress = silent, *, jobs: int | None = None) -> Retests:
    """Refit the model, and test all of some differences or slopes again."""
    if found.scope.measure.queries:
        raise InputError("Words are counted with no model, so other choices of model cannot change what they show.")
    if not found.tests:
        raise InputError("There are too few units for a test, so there is no finding to try under other choices.")
    return Retests(found, refit(found.scope.result, progress, jobs=jobs), range(len(found.names)))
