"""Leave out the turns of the speakers that the user names, such as the interviewer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.left_out import TURNS
from mixlda_core.reading.work import Mark, Removed, Work

#: Stands for whoever asks the questions in each transcript, whatever their label.
INTERVIEWER = "interviewer"
_INTERVIEWERS_LABEL = re.compile(
    r"(?:i|iv|int|q|question|frage|interviewer(?:in)?|intervieweu(?:r|se)|enquêt(?:eur|rice)|entrevistadora?"
    r"|intervistat(?:ore|rice)|интервьюер|mod|moderator(?:in)?|facilitator|researcher)[ ._]?\d?"
)
#: A focus group has no more. A play has.
_MOST_SPEAKERS = 12
_LEAST_SHARE_OF_QUESTIONS = 0.4


def without_turns(work: Work, names: Sequence[str]) -> Work:
    """Return the work without the turns of these speakers. Its account names each in place of a quotation."""
    if not work.speakers:
        return work
    unwanted = {name.strip().casefold() for name in names}
    if INTERVIEWER in unwanted:
        unwanted.update(interviewers(work))
    turns = [turn for turn in _turns(work) if turn[2].casefold() in unwanted]
    if not turns:
        return work
    cut = remove_marked(replace(work, marks=tuple(Mark(start, end, TURNS) for start, end, _ in turns), removed=()))
    speakers = tuple(dict.fromkeys(speaker for _, _, speaker in turns))
    account = Removed(TURNS, sum(each.words for each in cut.removed), speakers)
    return replace(cut, removed=(*work.removed, account))


def _turns(work: Work) -> list[tuple[int, int, str]]:
    ends = [offset for offset, _ in work.speakers[1:]] + [len(work.text)]
    return [(start, end, speaker) for (start, speaker), end in zip(work.speakers, ends, strict=False) if speaker]


def interviewers(work: Work) -> list[str]:
    """Return those who are labelled as interviewers; failing that, one who asks far more often than anyone else."""
    if not work.speakers:
        return []
    text = work.text
    turns = _turns(work)
    spoken = Counter(speaker.casefold() for _, _, speaker in turns)
    if labelled := list(filter(_INTERVIEWERS_LABEL.fullmatch, spoken)):
        return labelled
    asked = Counter(
        speaker.casefold() for start, end, speaker in turns if re.search("[?？؟]", text[max(start, end - 40) : end])
    )
    (first, most), *others = asked.most_common(2) or [("", 0)]
    stands_out = most >= max(2, _LEAST_SHARE_OF_QUESTIONS * spoken[first], *(2 * count for _, count in others))
    return [first] if stands_out and 1 < len(spoken) <= _MOST_SPEAKERS else []
