"""Speech written down: subtitles, and interviews with a label at each turn."""

import html
import re
from collections import Counter
from dataclasses import replace

from mixlda_core.reading.options import SPEAKER_LABELS, ReadOptions
from mixlda_core.reading.work import Work, excerpt, joined, tidy_places

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?"
TIMING = re.compile(
    rf"^[ \t]*+({_CLOCK})(?:(?:[.,:]\d{{1,3}})?[ \t]*+-->[ \t]*+|\.\d{{1,3}},)\d{{1,3}}:\d\d.*\n", re.MULTILINE
)
_NEXT_NUMBER = re.compile(r"(?:\A|\n)[ \t]*+\d++\s*+\Z")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]++([^<>]++)>")
_MARKUP = re.compile(r"<rt>[^<]*+</rt>|</?[a-zA-Z\d][^<>\n]{0,200}>|\{\\[^{}\n]{0,80}\}")
_STAMP = rf"[\[(#]?{_CLOCK}(?:[.,-]\d{{1,3}})?[\])#]?"
_NAME = r"(?![a-zà-ÿа-я])[^\W\d_][\w.'’-]{0,24}(?: (?![a-zà-ÿа-я])[\w.'’-]{1,24}){0,3}"
_TURN = re.compile(
    rf"^[ \t>-]*+(?:{_STAMP}[ \t]++)?({_NAME})(?:(?:[ \t]++{_STAMP})?:(?:[ \t]++|$)|[ \t]++{_STAMP}[ \t]*+$"
    r"|(?<=[A-ZÀ-Þ]{3})\.(?:[ \t]++|$))",
    re.MULTILINE,
)
#: Teams writes a turn's times, and its speaker on the next line.
_TIMED_TURN = re.compile(rf"^\d[\d:.]{{3,15}} --> [\d:.]++\n++({_NAME})\n", re.MULTILINE)
_CAPITAL_LABEL = re.compile(r"\.(?<=[A-ZÀ-Þ]{3}\.)")
_DIALOGUE = re.compile(r"^Dialogue:[^,\n]*+,([\d:]++)[^,\n]*+,(?:[^,\n]*+,){7}(.*)", re.MULTILINE)
_LEAST_TURNS = 4


def read_subtitles(text: str, options: ReadOptions) -> list[Work]:
    """Read WebVTT, SubRip or SBV as one work, in which each cue is cited by its time.

    Captions that roll repeat a line, which counts once.
    """
    head, *parts = TIMING.split(text)
    keep = SPEAKER_LABELS in options.put_back
    cues = []
    first_voice = ""
    before: list[str] = []
    # In WebVTT a blank line ends a cue, and notes and names may follow. In SubRip only the next cue's number does.
    is_numbered = bool(parts) and "WEBVTT" not in head and _NEXT_NUMBER.search(head)
    for place, (time, cue) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        if not is_numbered:
            cue = "" if cue.startswith("\n") else cue.partition("\n\n")[0]
        elif 2 * place < len(parts):
            cue = _NEXT_NUMBER.sub("", cue)
        voice = excerpt(" and ".join(_VOICE.findall(cue)))
        first_voice = first_voice or voice
        plain = html.unescape(_MARKUP.sub("", _VOICE.sub(r"\1: " if keep else " ", cue)))
        lines = [line.strip() for line in plain.split("\n") if line.strip()]
        rolls = lines[:1] == before[-1:] and (len(lines) > 1 or len(before) > 1 or "<c>" in text[:2000])
        new_lines = lines[1:] if rolls else lines
        label = ", ".join(filter(None, (time, voice)))
        cues.append(("\n".join(new_lines), ((0, label),)))
        before = lines or before
    spoken, places = joined(cues, "\n")
    return [Work(spoken, "subtitles", places=places, removed={SPEAKER_LABELS: "" if keep else first_voice})]


def read_substation(text: str, options: ReadOptions) -> list[Work]:
    """Read SubStation Alpha: the tenth field of each line of dialogue, without its codes in braces."""
    cues = (
        (re.sub(r"\\[Nnh]", " ", re.sub(r"\{[^{}]*+\}", "", said)).strip(), ((0, time),))
        for time, said in _DIALOGUE.findall(text)
    )
    spoken, places = joined(cues, "\n")
    return [Work(spoken, "subtitles", places=places)]


def without_speaker_labels(work: Work) -> Work:
    """Remove speakers' labels, if they recur and open much of the text.

    They become its places, unless it has others.
    """
    text = work.text.replace("\xa0", " ")
    if text.count("\n") < _LEAST_TURNS - 1 or (text.count(":") < _LEAST_TURNS and not _CAPITAL_LABEL.search(text)):
        return work
    timed = list(_TIMED_TURN.finditer(text)) if " --> " in text else []
    turns = timed or list(_TURN.finditer(text))
    uses = Counter(turn[1].casefold() for turn in turns)
    recurring = sum(count for count in uses.values() if count > 1)
    if recurring < max(_LEAST_TURNS, 0.6 * len(turns)) or len(uses) < 2:
        return work
    # What opens one line only may be part of a sentence, unless it has capitals or a time.
    turns = [each for each in turns if uses[each[1].casefold()] > 1 or each[0].isupper() or re.search(_CLOCK, each[0])]
    paragraphs = len(re.findall(r"\n[ \t]*+\n\s*+", text.strip())) + 1
    least_turns = 0.4 * paragraphs if paragraphs >= _LEAST_TURNS else 0.15 * text.count("\n")
    if not timed and len(turns) < least_turns:
        return work
    places = work.places or tidy_places(((turn.start(), turn[1]) for turn in turns), len(text))
    labels = excerpt(", ".join(dict.fromkeys(turn[1] for turn in turns)))
    labelled = replace(work, places=places, removed=work.removed | {SPEAKER_LABELS: labels})
    return labelled.without([turn.span() for turn in turns])
