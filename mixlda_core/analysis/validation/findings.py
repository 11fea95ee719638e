"""Set a sample's codes against a model's verdicts, and say what they show, in a table and in words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixlda_core.analysis.validation.dealing import is_from_these_passages, model_verdicts, topics_of
from mixlda_core.analysis.validation.estimates import (
    Accuracy,
    Agreement,
    Estimate,
    estimate_accuracy,
    readers_agreement,
)
from mixlda_core.model.blind_samples import BlindSample, Code, DealtPassage, Stratum
from mixlda_core.model.result import Result
from mixlda_core.support.wording import counted

#: Krippendorff's lowest α for drawing conclusions, and for drawing tentative ones.
_RELIABLE = 0.8
_TENTATIVE = 0.667


class Disagreement(NamedTuple):
    """A passage on which the model and the readers differ, or the readers among themselves. `item` counts from 0."""

    item: int
    passage: DealtPassage
    model_says_yes: bool
    yes: int
    no: int


@dataclass(frozen=True, eq=False)
class Validation:
    """What a sample's codes say of a model.

    `topics` are the model's topics that the codes are set against. They are none if the sample's topics have gone, or
    the passages are cut in another way; the `verdicts` are then those of the model that dealt it.
    """

    result: Result
    sample: BlindSample
    topics: tuple[int, ...]
    verdicts: np.ndarray

    @classmethod
    def of(cls, result: Result, sample: BlindSample) -> "Validation":
        """Set a sample against a model, which may be a rerun of the one that dealt it."""
        topics = topics_of(result, sample) if is_from_these_passages(result, sample) else []
        if topics:
            return cls(result, sample, tuple(topics), model_verdicts(result, topics))
        return cls(result, sample, (), np.array(list(sample.strata)) == Stratum.HIGH.value)

    @cached_property
    def _strata(self) -> np.ndarray:
        return np.array(list(self.sample.strata))

    def votes(self, code: Code) -> np.ndarray:
        """(items,) count the readers who gave each item this code."""
        items = range(len(self.sample.items))
        return np.array([sum(reader.code(item) == code for reader in self.sample.readers) for item in items], int)

    @cached_property
    def _answers(self) -> np.ndarray:
        """(items,) 1 where most readers say yes, 0 where most say no, a half for a tie, and NaN for no answer."""
        yes = self.votes(Code.YES)
        no = self.votes(Code.NO)
        return np.where(yes + no > 0, (np.sign(yes - no) + 1) / 2, np.nan)

    @property
    def coded(self) -> int:
        """How many items have a yes or a no."""
        return int(np.isfinite(self._answers).sum())

    @property
    def reader_count(self) -> int:
        """How many readers have given a yes or a no."""
        return sum(Code.YES in reader.codes or Code.NO in reader.codes for reader in self.sample.readers)

    @property
    def model_share(self) -> float:
        """The share of the passages that the model gives to the topics."""
        return float(self.verdicts[self._strata != Stratum.EMPTY.value].mean())

    @cached_property
    def accuracy(self) -> Accuracy:
        """Precision, recall and prevalence, with their intervals."""
        population = np.flatnonzero(self._strata != Stratum.EMPTY.value)
        _, strata = np.unique(self._strata[population], return_inverse=True)
        is_answered = np.isfinite(self._answers)
        read = population.searchsorted([item.passage for item in self.sample.items])[is_answered]
        return estimate_accuracy(strata, self.verdicts[population], read, self._answers[is_answered])

    @cached_property
    def agreement(self) -> Agreement | None:
        """How far the readers agree; None for one reader."""
        return readers_agreement(self.votes(Code.YES), self.votes(Code.NO))

    def disagreements(self) -> list[Disagreement]:
        """List the items on which any reader differs from the model, those on which most of them do first."""
        votes = zip(self.sample.items, self.votes(Code.YES).tolist(), self.votes(Code.NO).tolist(), strict=True)
        rows = [
            Disagreement(item, dealt, bool(self.verdicts[dealt.passage]), yes, no)
            for item, (dealt, yes, no) in enumerate(votes)
        ]

        def against(row: Disagreement) -> float:
            return (row.no if row.model_says_yes else row.yes) / max(row.yes + row.no, 1)

        return sorted(filter(against, rows), key=lambda row: (-against(row), not row.model_says_yes))

    @property
    def subject(self) -> str:
        """The topics in words, such as "topic 4" or "topics 4, 6 and 8"."""
        if not self.topics:
            return " and ".join(f"“{name}”" for name in self.sample.topic_names)
        *others, last = (str(topic + 1) for topic in self.topics)
        return f"topics {', '.join(others)} and {last}" if others else f"topic {last}"

    def findings(self) -> list[str]:
        """Say what the reading shows: precision, recall, prevalence and agreement, in a sentence or two each."""
        if not self.coded:
            return ["No passage has been answered yes or no."]
        precision, recall, prevalence = self.accuracy
        theme = f"“{self.sample.theme}”"
        said = []
        if not self.model_share:
            said.append(f"No passage has more of {self.subject} than of any other topic, so there is no precision.")
        elif np.isfinite(precision.value):
            said.append(
                f"Read blind, {_in_words(precision)} of the passages that the model gives to {self.subject} are about "
                f"{theme} (precision)."
            )
        if np.isfinite(recall.value):
            said.append(f"Of all the passages about {theme}, the model finds {_in_words(recall)} (recall).")
        if np.isfinite(prevalence.value):
            said.append(
                f"By this reading {_in_words(prevalence)} of all passages are about {theme} (prevalence), where the "
                f"model has {_percent(self.model_share)}."
            )
        else:
            said.append("Too few passages have been answered to estimate recall and prevalence. Read on.")
        return [*said, *filter(None, [self._agreement_in_words()])]

    def _agreement_in_words(self) -> str:
        if not self.agreement:
            return ""
        items, alpha, raw = self.agreement
        said = f"The {self.reader_count} readers agree in {raw:.0%} of their answers to {counted(items, 'passage')}"
        if np.isnan(alpha):
            return f"{said}, but gave only one kind of answer, so that cannot be told from chance."
        if alpha >= _RELIABLE:
            meaning = "which is reliable"
        elif alpha >= _TENTATIVE:
            meaning = "which allows tentative conclusions"
        else:
            meaning = "which is too low to rely on: agree on what the theme means"
        return f"{said}. Allowing for chance, Krippendorff’s α is {alpha:.2f}, {meaning}."

    def basis(self) -> str:
        """Say what the figures rest on, and what was left out."""
        dealt = len(self.sample.items)
        population = int((self._strata != Stratum.EMPTY.value).sum())
        said = [
            f"{self.coded:,} of the {counted(dealt, 'passage')} dealt from {population:,} were answered, by "
            f"{counted(self.reader_count, 'reader')}. Answers are weighted by stratum, and brackets hold 95% intervals."
        ]
        if self.reader_count > 1:
            said.append("Each passage counts as most of its readers answered, and a tie as a half.")
        if unsure := int(((self.votes(Code.UNSURE) > 0) & np.isnan(self._answers)).sum()):
            said.append(f"Left out because no reader could tell: {counted(unsure, 'passage')}.")
        if not self.topics:
            said.append(
                "The present model lacks these topics, or its passages are cut in another way, so the figures are for "
                "the model that dealt the sample."
            )
        elif (self.verdicts != (self._strata == Stratum.HIGH.value))[self._strata != Stratum.EMPTY.value].any():
            said.append("An earlier model dealt the sample, and its codes are set against the present one.")
        return " ".join(said)

    def table(self) -> pd.DataFrame:
        """Tabulate the figures as one row of validation.csv. `low` and `high` bound the prevalence."""
        precision, recall, prevalence = self.accuracy
        numbers = [topic + 1 for topic in self.topics]
        row = {
            "topic": numbers[0] if len(numbers) == 1 else "+".join(map(str, numbers)),
            "theme": self.sample.theme,
            "coded": self.coded,
            "precision": precision.value,
            "recall": recall.value,
            "prevalence": prevalence.value,
            "low": prevalence.low,
            "high": prevalence.high,
            "precision_low": precision.low,
            "precision_high": precision.high,
            "recall_low": recall.low,
            "recall_high": recall.high,
            "model_prevalence": self.model_share,
            "readers": self.reader_count,
            "sample": self.sample.key,
        }
        if self.agreement:
            row |= {"agreement": self.agreement.alpha, "raw_agreement": self.agreement.raw}
        return pd.DataFrame([row])

    def codes_table(self) -> pd.DataFrame:
        """Tabulate each reader's answer to each item beside the model's verdict, as codes.csv."""
        rows = []
        for item, dealt in enumerate(self.sample.items):
            verdict = Code.YES if self.verdicts[dealt.passage] else Code.NO
            stratum = Stratum(self.sample.strata[dealt.passage]).name.lower()
            rows += [
                (
                    self.sample.key,
                    self.sample.theme,
                    item + 1,
                    dealt.document,
                    stratum,
                    verdict.value,
                    reader.name,
                    code.value,
                )
                for reader in self.sample.readers
                if (code := reader.code(item))
            ]
        return pd.DataFrame(rows, columns=["sample", "theme", "item", "id", "stratum", "model", "reader", "code"])

    def disagreements_table(self) -> pd.DataFrame:
        """Tabulate the disagreements, with how many readers said yes and no."""
        rows = [
            (item + 1, dealt.document, dealt.citation, "yes" if model_says_yes else "no", yes, no, dealt.text)
            for item, dealt, model_says_yes, yes, no in self.disagreements()
        ]
        return pd.DataFrame(rows, columns=["item", "id", "citation", "model", "readers_yes", "readers_no", "text"])


def saved_validations(result: Result) -> list[Validation]:
    """Set each of the project's samples that has any answer against the model."""
    validations = (Validation.of(result, sample) for sample in result.annotations.blind_samples)
    return [each for each in validations if each.coded]


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def _in_words(estimate: Estimate) -> str:
    return f"{_percent(estimate.value)} [{_percent(estimate.low)} to {_percent(estimate.high)}]"
