"""Read revisions and labels as a script or a command asks for them, with topics numbered from 1."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

from mixlda_core.gibbs.themes import split_words
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action
from mixlda_core.support.errors import InputError

ONE_CHANGE = "Make one change at a time, since a merge or a split changes the topics’ numbers."


def _pair(action: Action, value: Any, example: str) -> Any:
    if isinstance(value, str) or not isinstance(value, Sized) or len(value) != 2:
        raise InputError(f"To {action}, give {example}.")
    return value


def topics_and_words(result: Result, action: Action, value: Any) -> tuple[list[int], tuple[str, ...]]:
    """Check what a revision is about, and return it as `revise_fit` takes it."""
    if action is Action.MERGE:
        return [result.topic_index(number) for number in _pair(action, value, "two topics, such as 2,5")], ()
    if action is Action.SPLIT:
        return [result.topic_index(value)], ()
    topics = []
    if action in (Action.REMOVE, Action.PIN):
        number, value = _pair(action, value, "a topic’s number and words")
        topics.append(result.topic_index(number))
    if not (words := split_words(value)):
        raise InputError(f"Name one or more words to {action.replace('-', ' ')}.")
    return topics, words


def with_labels(result: Result, labels: Mapping[int, str], notes: Mapping[int, str], hide: Sequence[int]) -> Result:
    """Label, annotate and hide topics."""
    for number, label in labels.items():
        result = result.with_note(result.topic_index(number), label=str(label))
    for number, note in notes.items():
        result = result.with_note(result.topic_index(number), note=str(note))
    for number in hide:
        result = result.with_note(result.topic_index(number), hidden=True)
    return result
