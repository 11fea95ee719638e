"""A blind reading as a command or a script asks for it. The project itself is not changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mixlda_core.analysis.topics.naming_families import find_family
from mixlda_core.analysis.validation.coding_sheets import CodedSheet, with_sheets
from mixlda_core.analysis.validation.dealing import DEFAULT_SIZE, LARGEST_SIZE, SMALLEST_SIZE, deal, enlarged, topics_of
from mixlda_core.model.blind_samples import BlindSample
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError


def ask_sample(
    result: Result, topic: int | str | Sequence[int], size: int | None, theme: str, sheets: Sequence[CodedSheet] = ()
) -> BlindSample:
    """Return the project's latest sample for these topics, numbered from 1, or deal one; and add the sheets' codes.

    `topic` may be a family's name, which is then the theme. With no `size`, the sample is as large as it was
    saved, or as the sheets show.
    """
    if isinstance(topic, str):
        family = find_family(result, topic)
        if not family.topics:
            raise InputError(family.notice)
        topics = list(family.topics)
        theme = theme.strip() or family.name
    else:
        topics = _checked_topics(result, topic)
    theme = " ".join(theme.split())
    saved = [
        each
        for each in result.annotations.blind_samples
        if topics_of(result, each) == topics and theme in ("", each.theme)
    ]
    longest = min(max((sheet.size for sheet in sheets), default=0), LARGEST_SIZE)
    for sample in reversed(saved):
        if size is not None or longest > len(sample.items):
            sample = enlarged(result, sample, max(longest, DEFAULT_SIZE) if size is None else size)
        if all(sheet.is_of(sample) and sheet.asks_about(sample.theme) for sheet in sheets):
            return with_sheets(sample, sheets)
    if size is None:
        size = longest if longest > DEFAULT_SIZE or _are_whole(sheets, longest) else DEFAULT_SIZE
    sample = deal(result, topics, theme, size)
    if longest > size:
        raise InputError(
            f"A coded sheet is from another sample: it goes up to item {longest:,}, and the size is {size:,}."
        )
    # The topic may have been given another label since the sheets were dealt.
    if sheets and not theme and sheets[0].is_of(sample) and not sheets[0].asks_about(sample.theme):
        sample = replace(sample, theme=sheets[0].rows[0].theme)
    return with_sheets(sample, sheets)


def _are_whole(sheets: Sequence[CodedSheet], size: int) -> bool:
    """Tell whether some sheet has a row for every item up to `size`, which is enough for a sample."""
    return size >= SMALLEST_SIZE and any(len(sheet.rows) >= size for sheet in sheets)


def _checked_topics(result: Result, topic: int | Sequence[int]) -> list[int]:
    numbers: list[Any] = list(topic) if isinstance(topic, list | tuple | set | range) else [topic]
    return sorted(set(map(result.topic_index, numbers)))
