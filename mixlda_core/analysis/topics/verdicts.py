"""Put the checks of topics into words: each topic's evidence, the summary, what to try, and the method."""

import numpy as np
import pandas as pd

from mixlda_core.corpus.language_checks import lemma_advice
from mixlda_core.model.checks import LEAST_RATIO, LEAST_RECURRENCE, LEAST_Z, TopicCheck, TopicChecks
from mixlda_core.model.result import Result

TOO_LITTLE_TEXT = "There is too little text to fit half of it and test on the other half."
_LISTED_WORDS = 8
#: In a passage with fewer modelled words than this, two key words seldom meet.
_SHORT_PASSAGE = 20


def _meeting_clause(check: TopicCheck) -> str:
    figures = f"{check.ratio:.2f} times as often as chance would give, z = {check.z:.1f}"
    if check.words_meet:
        return f"its words meet {figures}"
    if not check.ratio:
        return "its words were not seen to meet"
    needed = f"it takes {LEAST_RATIO:g} times, and z over {LEAST_Z:g}"
    return f"its words do not clearly meet more than by chance ({figures}; {needed})"


def _recurrence_clause(check: TopicCheck) -> str:
    # Rounded down, so that a share which falls short is never shown as enough.
    share = f"{int(100 * check.recurrence + 1e-9)}%"
    if check.words_recur:
        return f"{share} of its key words come back"
    return f"only {share} of its key words come back (it takes {LEAST_RECURRENCE:.0%})"


def evidence_sentence(checks: TopicChecks, topic: int) -> str:
    """Say why a topic holds, or why that is unclear."""
    if not checks.halves:
        return TOO_LITTLE_TEXT
    check = checks.topics[topic]
    sentence = f"In models of half of the {checks.dealt}, {_recurrence_clause(check)}. "
    # A model that has no topic like it gives z = 0, so a ratio beside that would speak for a minority of them.
    if check.z == 0 and not check.words_recur:
        return f"{sentence}Too few of those models have a topic like it for a test in the other half."
    sentence += f"In the other half, which those models never saw, {_meeting_clause(check)}."
    if check.recurring_words:
        sentence += f" Most of those models have: {', '.join(check.recurring_words[:_LISTED_WORDS])}."
    return sentence


def summary_sentence(checks: TopicChecks) -> str:
    """Say how many topics hold."""
    count = len(checks.topics)
    if not checks.halves:
        return f"No topic could be checked. {TOO_LITTLE_TEXT}"
    if checks.holding == count:
        return f"All {count} topics hold: found in half of the texts, their words also meet in the other half."
    unclear = "“Unclear” means that these texts do not show it, not that it is false."
    tried = "when half of the texts are modelled and the other half is the test"
    if not checks.holding:
        return f"None of the {count} topics holds {tried}. {unclear}"
    verb = "holds" if checks.holding == 1 else "hold"
    return f"{checks.holding} of the {count} topics {verb} {tried}. {unclear}"


def few_hold(checks: TopicChecks) -> bool:
    """Tell whether under half of the topics hold."""
    return 2 * checks.holding < len(checks.topics)


def _has_short_documents(result: Result) -> bool:
    """Tell whether the passages are too short for words to meet, and cannot be made longer."""
    corpus = result.corpus
    return _has_short_passages(result) and corpus.passage_count <= 2 * len(corpus.documents)


def _has_short_passages(result: Result) -> bool:
    return bool(np.median(result.corpus.passage_lengths) < _SHORT_PASSAGE)


def fewer_topics(result: Result, checks: TopicChecks) -> int:
    """Suggest a smaller number of topics where few hold; 0 if there is none to suggest.

    Where short texts give the same topics again and only the meetings are lacking, fewer would join true subjects.
    """
    if _has_short_documents(result) and 2 * sum(check.words_recur for check in checks.topics) > len(checks.topics):
        return 0
    count = len(checks.topics)
    fewer = max(count // 2, checks.holding + 1, 2)
    return fewer if checks.halves and few_hold(checks) and fewer < count else 0


def things_to_try(result: Result, checks: TopicChecks) -> list[str]:
    """List what may help where few topics hold, as far as it applies to these texts."""
    if not few_hold(checks):
        return []
    corpus = result.corpus
    advice = []
    if checks.halves and _has_short_documents(result):
        advice.append(
            "Judge the topics by reading: in texts as short as these, key words seldom meet, so this test misses "
            "most true topics and cannot tell them from false ones."
        )
    if fewer := fewer_topics(result, checks):
        advice.append(f"Ask for about {fewer} topics, so that each has more text behind it.")
    if lemmas := lemma_advice(corpus):
        advice.append(lemmas)
    if _has_short_passages(result) and not _has_short_documents(result):
        advice.append("Make the passages longer: words seldom meet in passages as short as these.")
    return [*advice, "Add more texts of the same kind.", "Read an unclear topic’s passages before you rely on it."]


def method_sentences(checks: TopicChecks) -> str:
    """Say, for a methods paragraph, how the topics were checked and what came of it."""
    if not checks.halves:
        return "The texts were too few for the topics to be checked on unseen halves."
    unclear = [str(number) for number, check in enumerate(checks.topics, 1) if not check.holds]
    return (
        f"To check the topics, we dealt the {checks.units:,} {checks.dealt} at random into two halves, "
        f"{checks.halves // 2} times, and fitted each half with {checks.sweeps} sweeps. A topic was taken to hold if "
        f"its counterparts in those models had at least {LEAST_RECURRENCE:.0%} of its {checks.words} key words, and "
        f"their words shared passages of the other half at least {LEAST_RATIO:g} times as often as chance would give "
        f"(median z > {LEAST_Z:g}). "
        f"{checks.holding} of {len(checks.topics)} held"
        + (f" (unclear: {', '.join(unclear)})." if unclear and checks.holding else ".")
    )


def checks_table(result: Result, checks: TopicChecks) -> pd.DataFrame:
    """Tabulate each topic's verdict, the evidence in words, and the figures behind it."""
    table = pd.DataFrame(
        {
            "topic": range(1, result.topic_count + 1),
            "label": result.labels,
            "verdict": [check.verdict for check in checks.topics],
            "evidence": [evidence_sentence(checks, topic) for topic in range(result.topic_count)],
            "z": [check.z for check in checks.topics],
            "times_chance": [check.ratio for check in checks.topics],
            "recurrence": [check.recurrence for check in checks.topics],
            "recurring_words": [" ".join(check.recurring_words) for check in checks.topics],
        }
    )
    return table if checks.halves else table.assign(z=np.nan, times_chance=np.nan, recurrence=np.nan)
