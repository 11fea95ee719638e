"""Speech written down: who speaks where, and the labels and remarks that the transcriber added."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace

from mixlda_core.reading.left_out import REMARKS, SPEAKER_LABELS
from mixlda_core.reading.work import Mark, Work, tidy_places

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?"
_TIME = rf"{_CLOCK}(?:[.,-]\d{{1,3}})?"
_SECONDS = r"\[ ?\d{1,5}\.\d{1,3}s? ?(?:--?>|-) ?\d{1,5}\.\d{1,3}s?\]"
_STAMP = rf"(?:[\[(#]?{_TIME}(?: ?(?:--?>|[-–]) ?{_TIME}|\s[AP]M)?[\])#]?|{_SECONDS})"
_NUMBERED_SPEAKER = r"(?i:speaker|spk|sprecher|locuteur|hablante)[ _-]?(?:\d{1,3}|[A-Z?])(?!\w)"
_WORD = r"(?![a-zà-ÿа-я])[\w.'’-]{1,24}"
_NAME = (
    rf"{_NUMBERED_SPEAKER}|(?=[^\W\d_]){_WORD}(?:,? (?:(?:van|von|de|der|den|da|di|du|la) ){{0,2}}{_WORD}){{0,3}}"
    r"(?: \([^()\n]{1,30}\))?"
)
_BRACKETED = (
    rf"(?:[\[【](?P<square>[^\W\d_][^\[\]【】\n]{{0,40}}?)(?: {_TIME})?[\]】]"
    rf"|[(<](?P<round>{_NAME})[)>])"
)
_TURN = re.compile(
    rf"^[ \t>*-]*+(?:\d{{1,4}}[ \t]++)?(?:{_STAMP}[ \t]++)?"
    rf"(?:(?P<bare>{_NAME})(?:(?:[ \t]++{_STAMP})?(?:\*\*)?(?: ?:(?:\*\*)?(?:[ \t]++|$)|：)"
    rf"|[ \t]++(?:[|•–-] )?{_STAMP}[ \t]*+$"
    r"|(?<=[A-ZÀ-Þ]{3})\.(?:[ \t]++|$)|(?<=^[QA])\.[ \t]++)"
    rf"|{_BRACKETED}(?P<closing>(?:[ \t]++{_STAMP})?:(?!\d)|[ \t]++{_STAMP})?[ \t]*+"
    rf"|(?P<alone>{_NUMBERED_SPEAKER})[ \t]*+$)",
    re.MULTILINE,
)
#: A name on a line of its own: below the turn's times, as Teams writes it; after its time, as Word does; or above it.
_TIMED_TURN = re.compile(
    rf"^(?:\d[\d:.]{{3,15}} --> [\d:.]++\n++(?P<below>{_NAME})|{_STAMP} (?:- )?(?P<after>{_NAME})"
    rf"|(?P<above>{_NAME}) *+\n{_STAMP}) *+\n",
    re.MULTILINE,
)
#: Labels that prose might have too: in lower case, before a tab or a dash, or alone on a line.
_FAINT_TURN = re.compile(
    rf"^(?:(?P<lower>[^\W\d_]\w{{0,24}}): |(?P<parted>{_NAME})(?::?\t| [-–—] )"
    rf"|\[?(?P<alone>{_NAME})(?<![.])\]? *+\n)(?=\S)",
    re.MULTILINE,
)
#: They count if they open this share of the lines or paragraphs, and are those of a few people.
_FAINT_SHARE = 0.8
_MOST_FAINT_SPEAKERS = 12
_SIGN_OF_LABELS = re.compile(r"\.(?:(?<=[A-ZÀ-Þ]{3}\.)|(?<=\nQ\.))")
_SIGN_OF_TIMES = re.compile(r":(?<=\d:)\d")
_LONE_STAMP = re.compile(rf"\[{_TIME}(?: ?--> ?{_TIME})?\]|#{_TIME}#|\[SPEAKER_TURN\]")
_NOISE = (
    r"(?:laugh|chuckl|giggl|sigh|cough|cheer|clapp|sniff|whisper|mumbl|overlap|interrupt)(?:s|e|es|ed|ing|ter|ion)?"
    r"|applause|music|inaudible|unintelligible|indiscernible|indistinct|unclear|cross ?-?talk|pauses?|silence"
    r"|noise|blank_audio|clears throat|crying|phonetic|lacht|lachen|gelächter|beifall|applaus|musik|unverständlich|unv"
    r"|rires?|rit|applaudissements|musique|risas?|ríe|aplausos|música|risate|ride|applausi|смех|смеется|неразборчиво"
)
#: A sound or a gap, in any brackets: (laughs), [inaudible 00:02:20], <long pause>, *sighs*.
_NOISE_REMARKS = {
    opening: re.compile(
        rf"{re.escape(opening)}(?<![\w*].)[ (]?(?i:(?:(?:long|short|both|all|loud|soft|background|general) )?"
        rf"(?:{_NOISE})(?:(?:,| and|/) ?(?:{_NOISE})| \w+ly| playing)?)[\s\d:.,?-]{{0,20}}+[\])>}}*]{{1,2}}(?!\w)"
    )
    for opening in "[(<{*"
}
#: A novelist may write "(laughter)" too. A record of speech has it at least so often.
_LEAST_SOUNDS = 3
_MOST_CHARACTERS_A_SOUND = 10_000
#: In a transcript, whatever stands in square or double brackets is the transcriber's, unless it is part of a word.
_ANY_REMARK = re.compile(r"\[(?<![^\W\d]\[)[^\[\]]{1,200}+\](?![^\W\d])|\(\([^()\n]{1,200}+\)\)")
#: Nobody speaks brackets, so a few words in round ones are the transcriber's too: (phone rings).
_SHORT_REMARK = re.compile(r"\((?<!\w\()[^\W\d][^()\s]{0,20}+(?: [^()\s]{1,20}+){0,3}+\)(?!\w)")
#: Captions for the deaf also name a sound in round brackets: in capitals, or on a line of its own.
_SOUND = re.compile(r"\([^()a-zà-ÿа-я\n]{3,80}+\)|^(?:- ?)?\([^()\n]{1,80}+\)$", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*+\n\s*+")
_LEAST_TURNS = 4
_SAMPLE = 30_000


def mark_speech(work: Work, is_transcript: bool = False, is_subtitles: bool = False) -> Work:
    """Mark a transcript's labels and remarks, and record who speaks where. In other prose only sounds are marked.

    Unless it is known to be a transcript, a text is one if labels recur and open much of it.
    """
    text = work.text.replace("\xa0", " ")
    turns = [] if work.speakers else _turns(text, is_transcript and not is_subtitles)
    if not (turns or work.speakers or is_subtitles):
        turns = _faint_turns(text, is_transcript)
    if turns:
        speakers = tidy_places(((turn.start(), _speaker(turn)) for turn in turns), len(text))
        work = replace(work, speakers=speakers, places=work.places or speakers)
        work = work.marked((turn.span() for turn in turns), SPEAKER_LABELS)
    remarks = sound_remarks(text, is_transcript or bool(turns))
    if "[" in text or (turns and "#" in text):
        stamps = [stamp.span() for stamp in _LONE_STAMP.finditer(text)]
        work = work.marked(stamps if turns or len(stamps) >= _LEAST_TURNS else (), SPEAKER_LABELS)
    is_record = sum(text[start] == "[" for start, _ in remarks) >= max(
        _LEAST_SOUNDS, len(text) / _MOST_CHARACTERS_A_SOUND
    )
    if turns or is_transcript or is_record:
        remarks += (remark.span() for remark in _ANY_REMARK.finditer(text))
    if turns or is_subtitles:
        remarks += (remark.span() for remark in _SHORT_REMARK.finditer(text))
    if is_subtitles:
        remarks += (sound.span() for sound in _SOUND.finditer(text))
    if not remarks:
        return work
    # A label in brackets is no remark.
    labels = sorted(work.marks)
    return work.marked((span for span in remarks if not _is_within(span[0], labels)), REMARKS)


def _is_within(offset: int, marks: list[Mark]) -> bool:
    following = bisect_right(marks, offset, key=lambda mark: mark.start)
    return bool(following) and offset < marks[following - 1].end


def sound_remarks(text: str, is_speech: bool = True) -> list[tuple[int, int]]:
    """Return where a text notes a sound or a gap in brackets, as in "(Applause.)" or "[inaudible]".

    In what may not be speech, round brackets count only if there are many such.
    """
    spans = [
        remark.span()
        for opening, pattern in _NOISE_REMARKS.items()
        if opening in text and (is_speech or opening in "[(")
        for remark in pattern.finditer(text)
    ]
    if is_speech or len(spans) >= max(_LEAST_SOUNDS, len(text) / _MOST_CHARACTERS_A_SOUND):
        return spans
    return [span for span in spans if text[span[0]] == "["]


def _speaker(turn: re.Match[str]) -> str:
    name = next(name for group, name in turn.groupdict().items() if name and group != "closing")
    return name.partition(" (")[0].strip()


def _is_label(turn: re.Match[str]) -> bool:
    """A bracket with no colon or time after it is a label only if it is no sound, and speech follows on its line."""
    groups = turn.groupdict()
    name = groups.get("square") or groups.get("round")
    if not name or re.fullmatch(_NUMBERED_SPEAKER, name):
        return True
    if _NOISE_REMARKS["["].match(f"[{name}]"):
        return False
    is_followed = turn.string[turn.end() : turn.end() + 1] not in ("", "\n")
    return bool(groups["closing"] or (is_followed and re.fullmatch(_NAME, name)))


def _has_times(text: str) -> bool:
    return len(_SIGN_OF_TIMES.findall(text)) >= _LEAST_TURNS or " --> " in text


def _faint_turns(text: str, is_certain: bool) -> list[re.Match[str]]:
    """Return faint labels, if the text is known to be a transcript, or begins with one and goes on so."""
    if not is_certain and not _FAINT_TURN.match(text):
        return []
    found = list(_FAINT_TURN.finditer(text))
    uses = Counter(map(_speaker, found))
    turns = [turn for turn in found if uses[_speaker(turn)] > 1]
    if is_certain:
        return turns
    paragraphs = len(_PARAGRAPH_BREAK.findall(text.strip())) + 1
    parts = paragraphs if paragraphs >= _LEAST_TURNS else text.strip().count("\n") + 1
    is_regular = len(turns) >= max(_LEAST_TURNS, _FAINT_SHARE * parts)
    return turns if is_regular and 1 < len(set(map(_speaker, turns))) <= _MOST_FAINT_SPEAKERS else []


def _may_have_turns(text: str) -> bool:
    """Judge quickly whether it is worth looking. A long text is judged by its beginning, middle and end."""
    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        samples = (text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:])
        return any(len(_TURN.findall(sample)) >= _LEAST_TURNS or _has_times(sample) for sample in samples)
    signs = sum(map(text.count, (":", "：", "\n[", "\n(", "\n<", "【", "\nSpeaker")))
    return signs >= _LEAST_TURNS - 1 or bool(_SIGN_OF_LABELS.search(text))


def _turns(text: str, is_certain: bool) -> list[re.Match[str]]:
    """Return the labels that open turns; none if the text is no transcript."""
    if not is_certain and text.count("\n") < _LEAST_TURNS - 1:
        return []
    if not is_certain and not _may_have_turns(text):
        return []
    turns = list(filter(_is_label, _TURN.finditer(text)))
    timed = list(_TIMED_TURN.finditer(text)) if _has_times(text) else []
    timed = timed if len(timed) > len(turns) or " --> " in text else []
    turns = timed or turns
    if is_certain:
        return turns
    names = [_speaker(turn).casefold() for turn in turns]
    uses = Counter(names)
    if turns and all(re.fullmatch(_NUMBERED_SPEAKER, name) for name in uses):
        return turns
    recurring = sum(count for count in uses.values() if count > 1)
    is_timed = all(re.search(_CLOCK, turn[0]) for turn in turns)
    if recurring < max(_LEAST_TURNS, 0.6 * len(turns)) or (len(uses) < 2 and not is_timed):
        return []
    # What opens one line only may be part of a sentence, unless it has capitals or a time.
    turns = [
        turn
        for turn, name in zip(turns, names, strict=True)
        if uses[name] > 1 or turn[0].isupper() or re.search(_CLOCK, turn[0])
    ]
    paragraphs = len(_PARAGRAPH_BREAK.findall(text.strip())) + 1
    least_turns = 0.4 * paragraphs if paragraphs >= _LEAST_TURNS else 0.15 * text.count("\n")
    return turns if timed or len(turns) >= least_turns else []
