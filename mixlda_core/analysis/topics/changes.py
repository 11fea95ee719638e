"""What sets a model apart from the one that it was made from, in a phrase."""

from collections.abc import Iterator, Sequence
from typing import Any

from mixlda_core.corpus import Corpus
from mixlda_core.corpus.explain import find_terms
from mixlda_core.gibbs.themes import split_words
from mixlda_core.model.result import Result
from mixlda_core.model.steering import Revision

_LISTED = 8
#: What it is called when a list gains items, and when it loses some.
_VERBS = {"extra_stop_words": ("stopped", "no longer stopped"), "keep_words": ("kept", "no longer kept")}


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "automatic" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _listed(items: Sequence[object]) -> str:
    more = len(items) - _LISTED
    return ", ".join(map(str, items[:_LISTED])) + f" and {more:,} more" * (more > 0)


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
    return {document.texts for document in corpus.documents}


def has_much_the_same_texts(old: Corpus, new: Corpus) -> bool:
    """Whether most documents of each are in the other, as after a few were added or left out."""
    before, after = _texts(old), _texts(new)
    return 2 * len(before & after) > max(len(before), len(after))


def describe_revision(revision: Revision) -> str:
    """What was done, to follow "We"."""
    pairs = zip(revision.topics, revision.about, strict=True)
    topics = " and ".join(f"{topic + 1} ({', '.join(words.split()[:3])})" for topic, words in pairs)
    return {
        "merge": f"merged topics {topics}",
        "split": f"split topic {topics}",
        "remove": f"took “{revision.word}” out of topic {topics}",
        "pin": f"pinned “{revision.word}” to topic {topics}",
        "call-back": f"called “{revision.word}” back from the common words",
    }[revision.action]


def revised_topics(result: Result) -> list[int]:
    """The topics that the latest revision made, or moved its words from and to."""
    revision = result.steering.revisions[-1]
    words = find_terms(result.corpus, split_words(revision.word))
    homes = result.word_counts[words].argmax(axis=1).tolist()
    return list(dict.fromkeys([*revision.topics[:1], *homes, *[result.topic_count - 1] * (revision.action == "split")]))


def renumbering(result: Result) -> str:
    """What the latest revision did to the other topics' numbers."""
    revision, count = result.steering.revisions[-1], result.topic_count
    if revision.action == "merge" and (freed := revision.topics[1]) < count:
        return f"Topic {count + 1} has taken the free number {freed + 1}. All others keep theirs."
    return "All other topics keep their numbers."


def describe_change(old: Result, new: Result) -> str:
    if new.steering.revisions not in ((), old.steering.revisions):
        phrase = describe_revision(new.steering.revisions[-1])
        return phrase[0].upper() + phrase[1:]
    if type(old.settings) is not type(new.settings):
        return new.settings.title
    changes = _differences(old.settings, new.settings) + _differences(old.corpus.options, new.corpus.options)
    counts = len(old.corpus.documents), len(new.corpus.documents)
    if counts[0] != counts[1]:
        changes.append("documents: {:,} → {:,}".format(*counts))
    elif _texts(old.corpus) != _texts(new.corpus):
        changes.append("other texts")
    phrase = "; ".join(changes) or "fitted again"
    return phrase[0].upper() + phrase[1:]
