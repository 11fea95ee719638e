"""Find the signs that a topic is not the theme that it seems."""

from typing import NamedTuple

from mixlda_core.analysis.topics.topic_sources import (
    formula_shares,
    in_one_unit,
    main_works,
    other_spellings,
    work_counts,
)
from mixlda_core.analysis.words.seed_words import small_themes, weak_themes
from mixlda_core.model.result import Result

#: The share of its tokens in formulas that makes a topic boilerplate, and the spellings that make it an edition's.
_BOILERPLATE = 0.5
_SPELLINGS = 3


class Caution(NamedTuple):
    """A `flag` of a few words, for cards and tables, and its `reason` in a sentence. Both are empty if all is well."""

    flag: str = ""
    reason: str = ""


def _cautions(result: Result) -> list[Caution]:
    is_one_work = in_one_unit(work_counts(result)[1])
    formulas = formula_shares(result)
    spellings = other_spellings(result)

    def caution(topic: int) -> Caution:
        if reason := weak_themes(result).get(topic):
            return Caution("weak seeded theme", reason)
        if size := small_themes(result).get(topic):
            return Caution("small seeded theme", size)
        if is_one_work[topic]:
            ((work, share),) = main_works(result, topic, 1)
            return Caution("mostly one work", f"{share:.0%} of it is in {work}. It may mark that work, not a theme.")
        if len(spellings[topic]) >= _SPELLINGS:
            examples = ", ".join(f"{word} for {twin}" for word, twin in spellings[topic][:_SPELLINGS])
            return Caution("one edition’s spelling", f"Its works write {examples}. Replacements can even that out.")
        if formulas[topic] >= _BOILERPLATE:
            return Caution("boilerplate", f"{formulas[topic]:.0%} of it is in wording that recurs word for word.")
        return Caution()

    return [caution(topic) for topic in range(result.topic_count)]


def topic_cautions(result: Result) -> list[Caution]:
    """Return the gravest caution for each topic."""
    return result.cached("cautions", lambda: _cautions(result))
