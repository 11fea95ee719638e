"""Mark what a message quotes or forwards."""

import re

from mixlda_core.reading.left_out import QUOTED_REPLIES
from mixlda_core.reading.work import Work

_QUOTED_LINES = re.compile(r"(?:^[ \t]{0,8}>.*+\n?)++", re.MULTILINE)
#: The line, perhaps wrapped, that says who wrote the quotation below it.
_ATTRIBUTION = re.compile(
    r"^(?:(?:On|Am|Le|El|Il|Op|Em|In article|In message) .{0,200}[\d<,].{0,200}(?<![.!?])\n)?"
    r".{0,200}(?:\b(?:wrote|writes|said|écrit|escribió|scritto|escreveu)"
    r"|\b(?:schrieb|schreef|skrev)\b.{0,100}"
    # In any language, it has the writer's address, or the day and the time.
    r"|(?:<[^\s<>@]{1,64}@[^\s<>]{1,80}>|\d{4}\D{1,6}\d\d?:\d\d).{0,100}) ?[:：]\s*+\Z",
    re.MULTILINE,
)
_RULE = (
    r"-{2,}+ ?(?i:Original Message|Forwarded (?:message|by .{1,150}?)|Ursprüngliche Nachricht|Original-Nachricht"
    r"|Weitergeleitete Nachricht|Message d['’]origine|Message transféré|Mensaje original|Messaggio originale"
    r"|Oorspronkelijk bericht) ?-{2,}+|Begin forwarded message:"
)
_SENDER = r"\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От)[ \xa0]?:"
_SENT = r"\*?(?:Sent|Date|Gesendet|Datum|Envoyé|Enviad[oa](?: el)?|Inviato|Verzonden|Skickat|Sendt|Отправлено)[ \xa0]?:"
#: An earlier message that follows with no mark on its lines: after a rule, or after its headers as Outlook shows them.
_EARLIER_MESSAGE = re.compile(
    rf"^[ \t]*+(?:{_RULE}|(?:[_-]{{10,}}+\s*+)?(?={_SENDER}.*+\n(?:.*+\n){{0,3}}[ \t]*+{_SENT}))", re.MULTILINE
)
_ITS_HEADERS = re.compile(r"\s*+(?:[ \t]*+\*?[^\W\d][\w -]{0,20}[ \xa0]?:.*+\n)*+\s*+")
_LONGEST_ATTRIBUTION = 600


def mark_quotations(work: Work) -> Work:
    """Mark the lines that begin with ">", who is said to have written them, and any earlier message below a rule.

    If the earlier message has ">" on its lines, what stands between and below them is the writer's own.
    """
    text = work.text
    spans = [quoted.span() for quoted in _QUOTED_LINES.finditer(text)] if ">" in text else []
    starts = [start for start, _ in spans] + [mark.start for mark in work.marks if mark.kind == QUOTED_REPLIES]
    for start in starts:
        if attribution := _ATTRIBUTION.search(text, max(start - _LONGEST_ATTRIBUTION, 0), start):
            spans.append(attribution.span())
    quotation_starts = {
        start + len(text[start : start + 9]) - len(text[start : start + 9].lstrip()) for start in starts
    }
    for earlier in _EARLIER_MESSAGE.finditer(text):
        end = _ITS_HEADERS.match(text, earlier.end()).end()  # type: ignore[union-attr]
        spans.append((earlier.start(), end if end in quotation_starts else len(text)))
        if end not in quotation_starts:
            break
    return work.marked(spans, QUOTED_REPLIES)
