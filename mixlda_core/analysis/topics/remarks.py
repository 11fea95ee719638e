"""Word what the user of a command should know about a model, beside its topics."""

from collections.abc import Iterator

from mixlda_core.analysis.topics.topic_sources import suggested_unit
from mixlda_core.analysis.topics.verdicts import summary_sentence, things_to_try
from mixlda_core.analysis.words.seed_words import small_themes, theme_seeds, weak_themes
from mixlda_core.analysis.words.set_aside import common_share, common_words, thinning_lines
from mixlda_core.corpus.language_checks import describe_languages
from mixlda_core.model.result import Result


def unit_advice(result: Result) -> str:
    """Advise making a column the unit if most topics each belong to one of its values; otherwise return ""."""
    if not (found := suggested_unit(result)):
        return ""
    column, count = found
    return (
        f"{count} of the {result.topic_count} topics each belong mostly to one value of “{column}”. If those values "
        "are works or authors, make that column the unit, and their own words will be thinned."
    )


def model_remarks(result: Result) -> Iterator[str]:
    """Yield remarks on a model's languages, common words, thinning, weak seeded themes, unit and checks."""
    if result.corpus.is_mixed:
        yield f"Each topic lists its words in each language in turn: {describe_languages(result.corpus)}."
    if result.fitted.has_common_topic:
        words = ", ".join(common_words(result)["word"][:8])
        yield f"Common words, which are in no theme, make up {common_share(result):.0%} of the text: {words}."
    yield from (f"{line.name}. {line.detail}" for line in thinning_lines(result))
    for topic, theme in enumerate(result.seeded_themes):
        seed_words = theme_seeds(result.corpus, theme) if theme else []
        yield from (f"Topic {result.names[topic]}: {word.problem}" for word in seed_words if word.problem)
        if reason := weak_themes(result).get(topic):
            yield f"Topic {result.names[topic]} is a weak theme. {reason}"
        if size := small_themes(result).get(topic):
            yield f"Topic {result.names[topic]} is a small theme. {size}"
    if advice := unit_advice(result):
        yield f"{advice} The option is --unit."
    if result.checks:
        yield " ".join([summary_sentence(result.checks), *things_to_try(result, result.checks)])
    else:
        yield "The topics are not checked yet: mixlda check, or --export checks, says which of them hold."
