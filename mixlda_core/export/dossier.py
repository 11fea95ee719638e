"""Gather for each kept figure what a reviewer would ask: its test, its topics' checks, and the reading behind it.

A figure stays as it was kept. Checks, readings and quotations are the project's present ones, found by topic id.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mixlda_core.analysis.topics.verdicts import TOO_LITTLE_TEXT, evidence_sentence
from mixlda_core.analysis.validation.findings import Validation, saved_validations
from mixlda_core.export.claims import in_a_row, joined
from mixlda_core.export.findings import metadata_digest, model_digest
from mixlda_core.model.annotations import KeptFigure, Quotation
from mixlda_core.model.claims import Claim, Subject
from mixlda_core.model.families import Family
from mixlda_core.model.result import Result

#: Of a figure about more topics than this, the evidence is summed up, and each topic's own section has the rest.
_MOST_IN_FULL = 3
_NO_CLAIM = Claim("", (), "", "")


class Evidence(NamedTuple):
    """One kind of evidence on a figure: in `brief` for a table's cell, and in `full` as paragraphs."""

    brief: str
    full: Sequence[str]
    is_lacking: bool = False


def _lacking(brief: str, sentence: str) -> Evidence:
    return Evidence(brief, [sentence], is_lacking=True)


def _ids(family: Family) -> set[str]:
    return {member.id for member in family.members}


def _quoted(names: Sequence[str]) -> str:
    return in_a_row([f"“{name}”" for name in names])


def _tally(verdicts: Sequence[bool], yes: str, no: str) -> str:
    """Put one or more verdicts in a few words."""
    if len(verdicts) == 1:
        return yes if verdicts[0] else no
    return f"{sum(verdicts)} of {len(verdicts)} {yes}"


@dataclass(frozen=True, eq=False)
class Entry:
    """One kept figure in a model's report. Its `number` counts from 1, as the figures' files do."""

    result: Result
    number: int
    figure: KeptFigure
    validations: Sequence[Validation]

    @property
    def claim(self) -> Claim:
        """Its record, which is empty if it was kept without one."""
        return self.figure.claim or _NO_CLAIM

    @property
    def is_in_full(self) -> bool:
        """Whether it is about few enough topics for each one's evidence to stand beside it."""
        return 0 < len(self.claim.subjects) <= _MOST_IN_FULL

    @property
    def title(self) -> str:
        """The kind of chart, with the names that its topics had."""
        kind = self.figure.name.replace("-", " ").capitalize()
        names = "; ".join(subject.family.name for subject in self.claim.subjects)
        return f"{kind}: {names}" if self.is_in_full else kind

    @property
    def is_outdated(self) -> bool:
        """Whether it was made with another model than the report's."""
        return self.claim.model not in ("", model_digest(self.result))

    def _topics_now(self, family: Family) -> set[int]:
        return set(family.placed(self.result.topics).topics)

    @cached_property
    def _topics(self) -> list[int]:
        return sorted({topic for subject in self.claim.subjects for topic in self._topics_now(subject.family)})

    def _fate(self, subject: Subject) -> str:
        """What stands for a subject in the report's model; empty if it is as it was."""
        family = subject.family
        placed = family.placed(self.result.topics)
        if not placed.topics:
            return f"“{family.name}” has no counterpart."
        labels = [self.result.labels[topic] for topic in placed.topics]
        if not self.is_outdated and labels == [member.label for member in family.members]:
            return ""
        names = _quoted([self.result.names[topic] for topic in placed.topics])
        return joined(f"“{family.name}” is {names}.", *placed.changes)

    @property
    def since(self) -> str:
        """What has changed since the figure was kept; empty if nothing has."""
        said = []
        if not self.figure.claim:
            said.append("It was kept without a record of its model and topics, so it may be of another model.")
        if self.is_outdated:
            said.append(
                "This figure and its test are of another model than the one that this report describes, and were not "
                "made again. The checks below are of the report’s model, and so is a reading unless it says otherwise."
            )
        if self.claim.metadata not in ("", metadata_digest(self.result)):
            said.append("The documents or their metadata have changed since it was kept.")
        if fates := joined(*map(self._fate, self.claim.subjects)):
            said.append(f"In the report’s model: {fates}")
        return joined(*said)

    def test(self) -> Evidence:
        """Say what was counted, and what was held constant."""
        claim = self.claim
        if not self.figure.claim:
            return _lacking("not recorded", "Only its caption says how it was tested.")
        if not claim.question:
            return _lacking("none", "Nothing was tested: the figure only describes.")
        held = f"Held constant: {in_a_row(claim.held)}." if claim.held else "Nothing was held constant."
        subset = f"It is about a subset: {claim.subset}." if claim.subset else ""
        by_hand = [subject.family.name for subject in claim.subjects if len(subject.family.members) > 1]
        families = f"The researcher chose which topics make up {_quoted(by_hand)}." if by_hand else ""
        brief = f"{claim.units}; {in_a_row(claim.held)} held" if claim.held else claim.units
        verdicts = [subject.is_clear for subject in claim.subjects if subject.is_clear is not None]
        if verdicts:
            brief = f"{_tally(verdicts, 'clear', 'not clear')}; {brief}"
        return Evidence(brief, [joined(f"It counts {claim.units} as independent.", held, subset, families)])

    def _retest(self, subject: Subject) -> Subject:
        """The subject with its own retest, or with that of a figure that asked the same of the same model."""
        claims = (figure.claim for figure in (self.figure, *self.result.annotations.figures) if figure.claim)
        asked = self.claim.model, self.claim.question
        twins = (twin for claim in claims if (claim.model, claim.question) == asked for twin in claim.subjects)
        return next((twin for twin in twins if twin.retest and _ids(twin.family) == _ids(subject.family)), subject)

    def other_choices(self) -> Evidence | None:
        """Say whether the finding survived refits."""
        subjects = self.claim.subjects
        if not self.claim.question or not subjects:
            return None
        subjects = tuple(map(self._retest, subjects))
        if not any(subject.retest for subject in subjects):
            return _lacking("none kept", "No retest with other numbers of topics, or other seeds, was kept.")
        untried = [subject.family.name for subject in subjects if not subject.retest]
        rest = [f"No retest was kept for {_quoted(untried)}."] if untried else []
        survived, tried = (sum(each.survived for each in subjects), sum(each.tried for each in subjects))
        brief = f"survives {survived} of {tried}" if tried else "retested"
        full = [subject.retest for subject in subjects if subject.retest]
        return Evidence(f"{brief}; some untried" if untried else brief, [*full, *rest])

    def checks(self) -> Evidence | None:
        """Say whether its topics hold in unseen texts."""
        checks = self.result.checks
        if not self.claim.subjects:
            return None
        if not self._topics:
            return _lacking("topics gone", "The report’s model lacks its topics, so it has no checks of them.")
        if not checks or not checks.halves:
            return _lacking("not checked", TOO_LITTLE_TEXT if checks else "They were not checked on unseen texts.")
        names = self.result.names
        unclear = [names[topic] for topic in self._topics if not checks.topics[topic].holds]
        brief = f"{len(self._topics) - len(unclear)} of {len(self._topics)}"
        if self.is_in_full:
            verdicts = {True: "holds", False: "is unclear"}
            full = [
                f"“{names[topic]}” {verdicts[checks.topics[topic].holds]}. {evidence_sentence(checks, topic)}"
                for topic in self._topics
            ]
        else:
            full = [
                joined(
                    f"{brief} hold from one half of the texts to the other.",
                    f"Unclear: {_quoted(unclear)}." if unclear else "",
                )
            ]
        return Evidence(brief, full)

    def words(self) -> Evidence | None:
        """Say whether a plain count of its topics' words agrees."""
        if evidence := self.figure.word_evidence:
            verdicts = [subject.words_agree for subject in self.claim.subjects if subject.words_agree is not None]
            return Evidence(_tally(verdicts, "agree", "do not clearly agree") if verdicts else "counted", [evidence])
        if not self.claim.subjects:
            return None
        return _lacking("not counted", "No count of its topics’ words was kept with it.")

    def _is_within(self, ids: set[str], topics: set[int], family: Family) -> bool:
        """Whether some topics, known by their `ids` and by their numbers now, are all a family's."""
        return ids <= _ids(family) or bool(topics and topics <= self._topics_now(family))

    def reading(self) -> Evidence | None:
        """Say what reading blind showed of its topics, and which of them nobody read."""
        subjects = [subject.family for subject in self.claim.subjects]
        if not subjects:
            return None
        found: list[Validation] = []
        unread = []
        for family in subjects:
            own = [each for each in self.validations if self._is_within(*_read(each), family)]
            found += [each for each in own if each not in found]
            if not any(ids == _ids(family) or topics == self._topics_now(family) for ids, topics in map(_read, own)):
                unread.append(family.name)
        if not found:
            return _lacking("not read", "None of its topics was read blind, so their labels are untested.")
        full = [joined(*each.findings(), each.basis()) for each in found]
        if unread:
            full.append(f"Not read blind as such: {_quoted(unread)}.")
            return Evidence("in part", full)
        precision = found[0].accuracy.precision
        if len(found) > 1 or math.isnan(precision.value):
            return Evidence("read", full)
        return Evidence(f"precision {precision.value:.0%} [{precision.low:.0%} to {precision.high:.0%}]", full)

    def quotations(self) -> list[Quotation]:
        """List the quotations that were kept for its topics."""
        return [
            each
            for each in self.result.annotations.quotations
            if each.kept_for
            and any(
                self._is_within(_ids(each.kept_for), self._topics_now(each.kept_for), subject.family)
                for subject in self.claim.subjects
            )
        ]

    def evidence(self) -> dict[str, Evidence | None]:
        """Return each kind of evidence under its heading. One that cannot bear on this figure is None."""
        return {
            "Test": self.test(),
            "Other choices": self.other_choices(),
            "Topics that hold": self.checks(),
            "Word evidence": self.words(),
            "Read blind": self.reading(),
        }


def _read(validation: Validation) -> tuple[set[str], set[int]]:
    """The ids of the topics that a sample was dealt for, and their numbers now."""
    return set(validation.sample.topic_ids), set(validation.topics)


def dossier(result: Result) -> list[Entry]:
    """Make an entry for each of a project's kept figures."""
    validations = saved_validations(result)
    return [Entry(result, number, figure, validations) for number, figure in enumerate(result.annotations.figures, 1)]
