"""The signs that a topic is not the theme that it seems."""

from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.topics.topic_sources import (
    formula_shares,
    in_one_unit,
    main_works,
    other_spellings,
    work_counts,
)
from mixlda_core.analysis.words.seed_words import weak_themes
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.result import Result

#: A topic looks like noise when most pairs of its top words meet no more often than by chance, or it is nearly
#: empty. The mean would not do: in a small corpus, a few pairs that never meet drag a clear theme below zero.
NOISE_NPMI = 0.0
_NOISE_TOKENS = 10
#: The share of its tokens in formulas that makes a topic boilerplate, and the spellings that make it an edition's.
_BOILERPLATE = 0.5
_SPELLINGS = 3


class Caution(NamedTuple):
    """A `flag` of a few words, for cards and tables, and its `reason` in a sentence. Both are empty if all is well."""

    flag: str = ""
    reason: str = ""


def _cautions(result: Result) -> list[Caution]:
    reference, sides = Reference(result.corpus), range(len(result.corpus.languages))
    pairs = np.hstack([reference.pair_scores(result.fitted.top_word_ids(10, side), side) for side in sides])
    is_noise = (2 * (pairs > NOISE_NPMI).sum(axis=1) <= pairs.shape[1]) | (
        result.fitted.word_counts.sum(0) < _NOISE_TOKENS
    )
    is_one_work, formulas, spellings = (
        in_one_unit(work_counts(result)[1]),
        formula_shares(result),
        other_spellings(result),
    )

    def caution(topic: int) -> Caution:
        if reason := weak_themes(result).get(topic):
            return Caution("weak seeded theme", reason)
        if is_one_work[topic]:
            ((work, share),) = main_works(result, topic, 1)
            return Caution("mostly one work", f"{share:.0%} of it is in {work}. It may mark that work, not a theme.")
        if len(spellings[topic]) >= _SPELLINGS:
            examples = ", ".join(f"{word} for {twin}" for word, twin in spellings[topic][:_SPELLINGS])
            return Caution("one edition’s spelling", f"Its works write {examples}. Replacements can even that out.")
        if formulas[topic] >= _BOILERPLATE:
            return Caution("boilerplate", f"{formulas[topic]:.0%} of it is in wording that recurs word for word.")
        if is_noise[topic]:
            return Caution("may be noise", "It is nearly empty, or most of its commonest words meet only by chance.")
        return Caution()

    return [caution(topic) for topic in range(result.topic_count)]


def topic_cautions(result: Result) -> list[Caution]:
    """The gravest for each topic."""
    return result.cached("cautions", lambda: _cautions(result))
