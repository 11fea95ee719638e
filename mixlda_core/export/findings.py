"""Record what a chart shows at the moment that it is kept, so that the report can set its evidence beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.groups.differences import Differences
from mixlda_core.analysis.groups.intervals import LEVEL
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.words.agreement import Agreement, Source, check_words
from mixlda_core.comparison.other_choices import Refit, Retests
from mixlda_core.export.claims import joined
from mixlda_core.export.survival import survival_claim
from mixlda_core.model.claims import Claim, Subject
from mixlda_core.model.families import Family
from mixlda_core.model.result import Result
from mixlda_core.model.topics import make_id


class Finding(NamedTuple):
    """What a chart is about: some columns of its scope's measure, and any test of them, in some `rows` of `found`.

    `can_be_retested` is false where the sentence is about something other than those rows' differences or slopes.
    `uses_model` says that a count of words rests on the model too.
    """

    topics: Sequence[int] = ()
    text: str = ""
    found: Differences | Slopes | None = None
    rows: Sequence[int] = (0,)
    can_be_retested: bool = True
    uses_model: bool = False

    @classmethod
    def of_all(cls, text: str, found: Differences | Slopes, rows: Sequence[int]) -> "Finding":
        """Return the finding of a chart of every topic, which is about those that are clear."""
        clear = [topic for topic in found.scope.measure.shown if (found.q[list(rows), topic] < LEVEL).any()]
        return cls(clear, text, found, rows)


def model_digest(result: Result) -> str:
    """Digest a model's counts, which any further sweep, revision or fresh fit changes."""
    fitted = result.fitted
    return fitted.cached("digest", lambda: make_id(fitted.word_counts.tobytes(), fitted.passage_counts.tobytes()))


def metadata_digest(result: Result) -> str:
    """Digest the documents' ids, dates and metadata, with the user's edits."""
    described = ((each.id, each.date, sorted(each.metadata.items())) for each in result.corpus.documents)
    return result.cached("metadata digest", lambda: make_id(*described))


def record_claim(scope: Scope, finding: Finding, refits: Sequence[Refit] = ()) -> Claim:
    """Make the record of a finding. With the model's `refits`, it says whether the finding survives them."""
    result = scope.result
    measure = scope.measure
    found = finding.found
    rows = [row for row in finding.rows if found and not np.isnan(found.q[row]).all()]
    retests = Retests(found, refits, rows) if found and rows and refits else None

    def subject(topic: int) -> Subject:
        family = Family.of(measure.names[topic], result.topics, measure.members[topic], result.labels)
        if not found or not rows or not finding.can_be_retested:
            return Subject(family)
        is_clear = found.q[rows, topic] < LEVEL
        counts = (each for row in np.compress(is_clear, rows).tolist() for each in check_words(found, row, [topic]))
        agree = [each.agreement is Agreement.AGREE for each in counts if each.source is Source.KEY]
        tested = Subject(family, bool(is_clear.any()), all(agree) if agree else None)
        if not retests:
            return tested
        retest = joined(*(survival_claim(retests, topic, place) for place in range(len(rows))))
        stands = retests.agrees[:, is_clear, topic]
        return replace(tested, retest=retest, survived=int(stands.sum()), tried=stands.size)

    subjects = tuple(map(subject, finding.topics)) if measure.members else ()
    digests = model_digest(result) if measure.members or finding.uses_model else "", metadata_digest(result)
    if not found or not rows:
        return Claim(finding.text, subjects, *digests, subset=str(scope.subset))
    tested = found.scope
    designs = [found.design(row) for row in rows]
    documents = np.unique(np.concatenate([design.documents for design in designs]))
    held = tuple(each.column for each in tested.held)
    terms = (part.tobytes() for design in designs for part in (design.documents, design.term.values))
    question = make_id(*terms, tested.units.of_document.tobytes(), held, finding.can_be_retested)
    units = tested.counted(tested.unit_count(documents))
    return Claim(finding.text, subjects, *digests, question, units, held, str(tested.subset))
