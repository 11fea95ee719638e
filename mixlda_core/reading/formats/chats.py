"""Chats, as WhatsApp, Zoom, Telegram, Discord and IRC save them: one text, with a turn for each message."""

import re

from mixlda_core.reading.left_out import CHAT_NOTICES, HANDLES, SPEAKER_LABELS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import PLACES, SPEAKERS, Work, WorkBuilder, excerpt
from mixlda_core.support.errors import InputError

_DAY = (
    r"(?:\d{1,4}[./-] ?(?:\d\d?|[A-Z][a-z]{2})[./-] ?\d{1,4}\.?"
    r"|\d\d?\.? [^\W\d_]{3,9}\.? \d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4})"
)
_HALF_OF_DAY = r"(?i:[ap]\.?\s?m\.?|uhr|vorm\.|nachm\.|da (?:manhã|tarde|noite|madrugada))"
_TIME = rf"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?{_HALF_OF_DAY})?"
#: A word may stand before the time, such as "klo", "à" or "下午".
_WHEN = rf"(?P<when>{_DAY}[,،]?\s(?:[^\W\d]{{1,4}}\.?\s?)?{_TIME}|{_TIME},\s{_DAY})"
_SENDER = r"(?P<sender>[^:\n]{1,60})"
#: How each program opens a message. One with no sender is the program's own.
_OPENINGS = [
    re.compile(rf"^[\u200e\u200f]?{opening}", re.MULTILINE)
    for opening in (
        rf"{_WHEN}\s[-–]\s(?:{_SENDER}:(?: |$))?",  # WhatsApp on Android
        rf"\[{_WHEN}\] (?P<sender>[^:\n]{{1,40}}+)\n(?!\u200e?\[\d)",  # Discord
        rf"\[{_WHEN}\] (?:{_SENDER}:(?: |$))?",  # WhatsApp on the iPhone and the web
        rf"(?P<sender>[^:\n—]{{1,40}}) — {_WHEN}\n",  # Discord, copied from the screen
        rf"{_SENDER}, \[{_WHEN}\]\n",  # Telegram
        rf"(?P<when>(?:{_DAY} )?{_TIME})\s++(?:From|Von|De|Da|Van)\s++(?P<sender>[^:\n]{{1,60}}?)"
        rf"(?:\s++(?:[Tt]o|an|à|a|para|aan)\s[^:\n]{{1,80}})?\s?:\s++",  # Zoom
        rf"\[?(?P<when>(?:{_DAY} )?{_TIME})\]?\s(?:<[ @+%]?(?P<sender>[^<>\s]{{1,40}})>\s|(?=\*\*\*|-!-|===))",  # IRC
    )
]
_QUICK_SIGN = re.compile(r"[:.](?<=\d.)\d\d")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202c~"))
#: A whole message that is the program's. The iPhone begins each with a mark of direction, in any language.
_STAND_IN = re.compile(
    r"\u200e.*|<[^<>\n]{1,100}>|null|\S+\.\w{2,4} \([^()\n]{1,30}\)|(?:image|video|audio|sticker|GIF|document) omitted"
    r"|(?i:this message was deleted|you deleted this message|missed (?:group )?(?:voice|video) call"
    r"|waiting for this message|live location shared|location: https?:\S+|diese nachricht wurde gelöscht"
    r"|du hast diese nachricht gelöscht|ce message a été supprimé|vous avez supprimé ce message"
    r"|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado|mensagem apagada"
    r"|questo messaggio è stato eliminato|hai eliminato questo messaggio|dit bericht is verwijderd"
    r"|данное сообщение удалено|вы удалили данное сообщение|reacted to \".*)\.?",
)
#: What the program adds to a message: that it was edited, or has an attachment.
_ADDITION = re.compile(
    r"\u200e?<[^<>\n]{1,60}[ :][^<>\n]{1,100}>$|\u200e(?:\w+ ){1,3}?\w+$|\{(?:Attachments|Embed|Reactions)\}"
)
_POLL = re.compile(r"^\u200e?(?:POLL:$|OPTION:)|\(\u200e?\d+ votes?\)$", re.MULTILINE)
_MENTION = re.compile(r"@\u2068[^\u2069\n]{1,60}\u2069|(?<!\w)@\w{2,30}")
#: A notice whose own words hold a colon.
_NO_SENDER = re.compile(r"[\"“«]| (?:changed|created|added|removed) ")
_LEAST_MESSAGES = 3


def is_chat(beginning: str) -> bool:
    """Return whether a text begins with messages, most of which have a sender."""
    return bool(_QUICK_SIGN.search(beginning, 0, 400)) and _opening_of(beginning.replace("\xa0", " ")) is not None


def _opening_of(beginning: str) -> re.Pattern[str] | None:
    for opening in _OPENINGS:
        found = list(opening.finditer(beginning))
        sent = [each["sender"] for each in found if each["sender"]]
        is_long_enough = len(sent) >= _LEAST_MESSAGES or (len(sent) > 1 and found[0].start() == 0)
        if is_long_enough and found[0].start() < 400 and 4 * len(sent) >= len(found):
            return opening
    return None


def read_chat(text: str, options: ReadOptions) -> list[Work]:
    """Read a chat as one work, which is cited by time and sender."""
    text = text.replace("\xa0", " ")
    opening = _opening_of(text[:5000]) or max(_OPENINGS, key=lambda each: len(each.findall(text[:50_000])))
    openings = list(opening.finditer(text))
    if not openings:
        raise InputError("No message with its time was found in it. Choose another format, such as transcript.")
    builder = WorkBuilder()
    builder.add(text[: openings[0].start()], CHAT_NOTICES)
    ends = [each.start() for each in openings[1:]] + [len(text)]
    for found, end in zip(openings, ends, strict=True):
        sender = excerpt((found["sender"] or "").translate(_DIRECTION_MARKS))
        if not sender or _NO_SENDER.search(sender):
            builder.add(text[found.start() : end], CHAT_NOTICES)
            continue
        builder.label(PLACES, f"{' '.join(found['when'].split())}, {sender}")
        builder.label(SPEAKERS, sender)
        builder.add(found[0], SPEAKER_LABELS)
        builder.add_work(_message(text[found.end() : end].rstrip()))
        builder.add("\n\n")
    return [builder.build("chat")]


def _message(text: str) -> Work:
    """Mark the program's additions to a message. The caption below a picture's stand-in is the sender's."""
    first_line = text.partition("\n")[0].rstrip()
    additions = [(0, len(first_line))] if _STAND_IN.fullmatch(first_line) else []
    additions += (each.span() for each in _ADDITION.finditer(text))
    additions += (each.span() for each in _POLL.finditer(text)) if "POLL:" in first_line else ()
    mentions = (each.span() for each in _MENTION.finditer(text)) if "@" in text else ()
    return Work(text).marked(additions, CHAT_NOTICES).marked(mentions, HANDLES)
