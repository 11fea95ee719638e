"""What a test cannot see: that the topic behind a finding is itself in doubt, or that little was left to test."""

from collections.abc import Iterable

from mixlda_core.analysis.groups.designs import Design
from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.topics.cautions import topic_cautions
from mixlda_core.analysis.words.seed_words import small_themes
from mixlda_core.model.result import Result

#: The held columns leave little to test if they account for this share of the variance of the groups or dates.
_MOSTLY_HELD = 0.8


def _doubt(result: Result, topic: int) -> str:
    """What is in doubt about a topic, in a few words. Being small is no doubt."""
    flag = "" if topic in small_themes(result) else topic_cautions(result)[topic].flag
    checks = result.checks
    is_unclear = checks is not None and checks.halves > 0 and not checks.topics[topic].holds
    return ", and ".join(filter(None, (flag, "unclear whether it holds" if is_unclear else "")))


def doubtful_topics(scope: Scope, findings: Iterable[int]) -> str:
    """Name the topics behind some clear findings, a family's members too, that are flagged or did not hold."""
    result = scope.result
    if scope.other_measure is not None:
        return ""
    doubts = {topic: _doubt(result, topic) for finding in findings for topic in scope.measure.members[finding]}
    named = [f"“{result.names[topic]}” ({doubt})" for topic, doubt in doubts.items() if doubt]
    return f"Read the passages before you rely on {'; '.join(named)}." if named else ""


def little_left(scope: Scope, design: Design, varying: str) -> str:
    """Say so if the held columns account for nearly all of what is `varying`, such as "the dates"."""
    if not scope.held or 1 - design.term.free < _MOSTLY_HELD:
        return ""
    # Rounded down, since at 100% there would be no test.
    share = int(100 * (1 - design.term.free))
    return f"What is held constant accounts for {share}% of the variation in {varying}, so little is left to test."
