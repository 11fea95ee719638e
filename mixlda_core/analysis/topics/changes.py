"""Say what sets a model apart from the one that it was made from."""

from collections.abc import Iterator, Sequence
from typing import Any

from mixlda_core.corpus import Corpus
from mixlda_core.corpus.explain import find_terms
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action

_LISTED = 8
#: What it is called when a list gains items, and when it loses some.
_VERBS = {"extra_stop_words": ("stopped", "no longer stopped"), "keep_words": ("kept", "no longer kept")}


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if value is None:
        return "automatic"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _listed(items: Sequence[object]) -> str:
    more = len(items) - _LISTED
    shown = ", ".join(map(str, items[:_LISTED]))
    return f"{shown} and {more:,} more" if more > 0 else shown


def _difference(name: str, old: Any, new: Any) -> Iterator[str]:
    title = name.replace("_", " ")
    if isinstance(old, tuple) and isinstance(new, tuple):
        gains, losses = _VERBS.get(name, (f"{title} added", f"{title} removed"))
        for verb, some, others in ((gains, new, old), (losses, old, new)):
            if items := [item for item in some if item not in others]:
                yield f"{verb}: {_listed(items)}"
    elif isinstance(old, dict) or isinstance(new, dict):
        yield f"other {title}"
    else:
        yield f"{title}: {_spelled(old)} → {_spelled(new)}"


def _differences(old: object, new: object) -> list[str]:
    before = vars(old)
    changed = [(name, before[name], value) for name, value in vars(new).items() if value != before[name]]
    return [phrase for change in changed for phrase in _difference(*change)]


def _texts(corpus: Corpus) -> set[tuple[str, ...]]:
    return {tuple(filter(None, document.texts)) for document in corpus.documents}


def has_much_the_same_texts(old: Corpus, new: Corpus) -> bool:
    """Tell whether most documents of each are in the other, as after a few were added or left out."""
    before = _texts(old)
    after = _texts(new)
    return 2 * len(before & after) > max(len(before), len(after))


def _capitalised(phrase: str) -> str:
    return phrase[0].upper() + phrase[1:]


def revised_topics(result: Result) -> list[int]:
    """List the topics that the latest revision made, or moved its words from and to."""
    stage = result.fitted.revisions[-1]
    words = find_terms(result.corpus, stage.words)
    topics = [*stage.topics[:1], *result.fitted.word_counts[words].argmax(axis=1).tolist()]
    if stage.action is Action.SPLIT:
        topics.append(result.topic_count - 1)
    return list(dict.fromkeys(topics))


def renumbering(result: Result) -> str:
    """Say what the latest revision did to the other topics' numbers."""
    stage = result.fitted.revisions[-1]
    if stage.action is Action.MERGE and stage.topics[1] < result.topic_count:
        return (
            f"Topic {result.topic_count + 1} has taken the free number {stage.topics[1] + 1}. All others keep theirs."
        )
    return "All other topics keep their numbers."


def _lost_revisions(result: Result) -> list[str]:
    """Describe the revisions that a fresh fit would not have. A stopped word is in the corpus's options, and stays."""
    return [stage.describe() for stage in result.fitted.revisions if stage.action is not Action.STOP]


def fresh_fit_warning(result: Result) -> str:
    """Say which revisions a fresh fit would do without; empty if there are none."""
    if not (lost := _lost_revisions(result)):
        return ""
    more = f"; and {len(lost) - _LISTED} more" if len(lost) > _LISTED else ""
    return (
        f"A new fit starts afresh, without your mending: you {'; '.join(lost[:_LISTED])}{more}. Labels carry over "
        "where their topics come back, and Undo, on Topics, returns to this model."
    )


def waiting_notices(result: Result) -> list[str]:
    """Name each label or note that has no topic in this model."""
    notices = []
    for waiting in result.waiting_labels:
        subject = f"The label “{waiting.label}”" if waiting.label else "A note"
        words = ", ".join(waiting.topic.key_words[:5])
        notices.append(
            f"{subject} is on no topic now. Its topic was: {words}. "
            "It is kept in the project, and the app's Topics page can place it."
        )
    return notices


def describe_last_stage(result: Result) -> str:
    """Say what the latest stage did, as a project's history shows it."""
    return _capitalised(result.fitted.stages[-1].describe())


def describe_fresh_fit(old: Result, new: Result) -> str:
    """Say how a fresh fit differs from the model before it: in settings, cleaning, texts and revisions."""
    if type(old.settings) is not type(new.settings):
        return new.settings.title
    changes = _differences(old.settings, new.settings)
    changes += _differences(old.corpus.options_in_effect, new.corpus.options_in_effect)
    counts = len(old.corpus.documents), len(new.corpus.documents)
    if counts[0] != counts[1]:
        changes.append("documents: {:,} → {:,}".format(*counts))
    elif _texts(old.corpus) != _texts(new.corpus):
        changes.append("other texts")
    if _lost_revisions(old):
        changes.append("fitted afresh, without the mending")
    if new.gibbs and new.fitted.sweeps_done < new.gibbs.planned_sweeps:
        changes.append(f"stopped after sweep {new.fitted.sweeps_done:,}")
    return _capitalised("; ".join(changes) or "fitted again")
