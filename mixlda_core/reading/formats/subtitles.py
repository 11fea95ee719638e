"""Subtitles and captions, in which each cue is cited by its time."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mixlda_core.reading.failures import parsing_by_library
from mixlda_core.reading.formats.transcripts import mark_speech
from mixlda_core.reading.left_out import NOTES, SPEAKER_LABELS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import PLACES, SPEAKERS, Work, WorkBuilder, excerpt
from mixlda_core.support.errors import InputError

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?"
_TIMING = re.compile(
    rf"^[ \t]*+({_CLOCK})(?:(?:[.,:]\d{{1,3}})?[ \t]*+-->[ \t]*+|\.\d{{1,3}},)\d{{1,3}}:\d\d.*\n", re.MULTILINE
)
#: The timing line that the library knows. Other programs leave out the hours or the fractions.
_STRICT_TIMING = re.compile(r"\s*+\d\d?:\d\d:\d\d[.,]\d{1,3}\D+\d\d?:\d\d:\d\d[.,]\d")
_NEXT_NUMBER = re.compile(r"(?:\A|\n)[ \t]*+\d++\s*+\Z")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]++([^<>]++)>")
_MARKUP = re.compile(r"<rt>[^<]*+</rt>|</?[a-zA-Z\d][^<>\n]{0,200}>|\{\\[^{}\n]{0,80}\}")
_LEAST_GROWING = 6


class _Cue(NamedTuple):
    time: str
    text: str
    speaker: str = ""
    is_comment: bool = False


def are_subtitles(beginning: str) -> bool:
    """Return whether a text begins as WebVTT, SubRip or SubStation Alpha does."""
    opening = beginning[:200]
    return opening.lstrip().startswith(("WEBVTT", "[Script Info]")) or bool(
        "-->" in opening and _TIMING.search(opening)
    )


def read_subtitles(text: str, options: ReadOptions) -> list[Work]:
    """Read subtitles as one work. Captions that roll show a line several times, and it counts once."""
    cues = list(_cues(text))
    if not cues and len(text.split()) > 10:
        raise InputError("No subtitle with its time was found in it. If it is plain text, choose that format.")
    builder = WorkBuilder()
    shown = [[" ".join(line.split()) for line in _plain(cue.text).split("\n") if line.strip()] for cue in cues]
    spoken = [[] if cue.is_comment else lines for cue, lines in zip(cues, shown, strict=True)]
    said = spoken if _is_substation(text) else _new_lines(spoken, "<c>" in text[:2000])
    for cue, all_lines, new_lines in zip(cues, shown, said, strict=True):
        if lines := all_lines if cue.is_comment else new_lines:
            speaker = excerpt(cue.speaker)
            builder.begin("\n")
            builder.label(PLACES, ", ".join(filter(None, (cue.time, speaker))))
            builder.label(SPEAKERS, speaker)
            builder.add(speaker and f"{speaker}: ", SPEAKER_LABELS)
            builder.add("\n".join(lines), NOTES if cue.is_comment else "")
    return [mark_speech(builder.build("subtitles"), is_transcript=True, is_subtitles=True)]


def _is_substation(text: str) -> bool:
    return "[Script Info]" in text[:200] or "\n[Events]" in text


def _plain(cue: str) -> str:
    return html.unescape(_MARKUP.sub("", _VOICE.sub(" ", cue))) if "<" in cue or "&" in cue or "{" in cue else cue


def _cues(text: str) -> Iterator[_Cue]:
    """Yield the cues. The library would take WebVTT's notes and identifiers for speech, so that is cut here."""
    if _is_substation(text):
        yield from _library_cues(text, "ass")
        return
    first = _TIMING.search(text)
    is_numbered = first and "WEBVTT" not in text[: first.start()] and _NEXT_NUMBER.search(text, 0, first.start())
    if is_numbered:
        # The library takes a number at the end of the last cue for that of a next one, so it is given one.
        yield from _library_cues(_TIMING.sub(_strict_timing, text) + "\n\n0", "srt")
        return
    parts = _TIMING.split(text)[1:]
    for number, (time, block) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        cue = "" if block.startswith("\n") and "WEBVTT" in text[:100] else block.lstrip("\n").partition("\n\n")[0]
        opening, *voices = _VOICE.split(cue)
        yield _Cue(time, opening)
        yield from (_Cue(time, said, name) for name, said in zip(voices[::2], voices[1::2], strict=True))
        # No player shows what follows a cue's first empty line. The line above a cue's time is only its identifier.
        rest = block.lstrip("\n").removeprefix(cue)
        unshown = rest if 2 * number == len(parts) else rest.removesuffix("\n").rpartition("\n")[0]
        yield _Cue(time, unshown, is_comment=True)


def _strict_timing(timing: re.Match[str]) -> str:
    if _STRICT_TIMING.match(timing[0]):
        return timing[0]
    start = ":".join(part[-2:] for part in ("0", *timing[1].split(":"))[-3:])
    return f"{start},000 --> {start},000\n"


def _library_cues(text: str, kind: str) -> Iterator[_Cue]:
    import pysubs2

    with parsing_by_library():
        events = pysubs2.SSAFile.from_string(text, kind, keep_html_tags=True).events
    for event in events:
        minutes, seconds = divmod(max(event.start, 0) // 1000, 60)
        time = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        if kind == "srt":
            yield _Cue(time, event.text.replace("\\N", "\n"), " and ".join(_VOICE.findall(event.text)))
        elif "\\p" not in event.text or not re.search(r"\{[^{}]*\\p[1-9]", event.text):  # a drawing
            yield _Cue(time, event.plaintext, event.name, event.is_comment)


def _new_lines(cues: list[list[str]], is_timed_by_word: bool) -> Iterator[list[str]]:
    """Yield the lines of each cue that the cue before did not end with.

    Live captions also show a line again each time that it grows by a word.
    """
    filled = [" ".join(lines) for lines in cues if lines]
    growing = sum(later.startswith(f"{earlier} ") for earlier, later in pairwise(filled))
    lines_grow = growing >= max(_LEAST_GROWING, len(filled) / 3)
    before: list[str] = []
    for lines in cues:
        new = lines
        may_roll = len(lines) > 1 or len(before) > 1 or is_timed_by_word
        for count in range(min(len(before), len(lines), 10), 0, -1):
            last = lines[count - 1]
            if before[-count:-1] != lines[: count - 1]:
                continue
            if last == before[-1] and (may_roll or lines_grow):
                new = lines[count:]
                break
            if lines_grow and last.startswith(f"{before[-1]} "):
                new = [last[len(before[-1]) + 1 :], *lines[count:]]
                break
        yield new
        before = lines or before
