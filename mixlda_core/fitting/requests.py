"""Revisions and labels as a script or a command asks for them, with topics numbered from 1."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from numbers import Integral
from typing import Any

from mixlda_core.gibbs.themes import split_words
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError

ONE_CHANGE = "Make one change at a time, since a merge or a split changes the topics’ numbers."


def _topic(result: Result, number: object) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral) or not 1 <= int(number) <= result.topic_count:
        raise InputError(f"There is no topic {number!r}. The topics are numbered 1 to {result.topic_count}.")
    return int(number) - 1


def _pair(action: str, value: Any, example: str) -> Any:
    if isinstance(value, str) or not isinstance(value, Sized) or len(value) != 2:
        raise InputError(f"To {action}, give {example}.")
    return value


def topics_and_words(result: Result, action: str, value: Any) -> tuple[list[int], tuple[str, ...]]:
    """What a change is about, as `revise_fit` takes it."""
    if action == "merge":
        return [_topic(result, number) for number in _pair(action, value, "two topics, such as 2,5")], ()
    if action == "split":
        return [_topic(result, value)], ()
    number, typed = (None, value) if action == "call-back" else _pair(action, value, "a topic’s number and words")
    if not (words := split_words(typed)):
        raise InputError(f"Name one or more words to {action.replace('-', ' ')}.")
    return [] if action == "call-back" else [_topic(result, number)], words


def labelled(result: Result, labels: Mapping[int, str], notes: Mapping[int, str], hide: Sequence[int]) -> Result:
    written = list(result.all_notes)
    for name, values in (("label", labels), ("note", notes), ("hidden", dict.fromkeys(hide, True))):
        for number, value in values.items():
            field: dict[str, Any] = {name: value if name == "hidden" else str(value)}
            topic = _topic(result, number)
            written[topic] = replace(written[topic], **field)
    return result.with_notes(written)
