"""Mailboxes and single messages."""

import email
import email.policy
import quopri
import re
from contextlib import suppress
from email.message import EmailMessage, MIMEPart
from email.utils import parsedate_to_datetime

from mixlda_core.reading.decoding import decode
from mixlda_core.reading.formats.markup import parse_html
from mixlda_core.reading.formats.running_text import html_text
from mixlda_core.reading.options import QUOTED_REPLIES, ReadOptions
from mixlda_core.reading.work import Work, excerpt
from mixlda_core.support import limits

#: The standard library's mailboxes need a file on disk, and take any "From " in a body for a new message.
SEPARATOR = re.compile(rb"^From \S.{0,200}\d:\d\d.{0,40}\n(?=[\w-]+:)", re.MULTILINE)
_QUOTED = re.compile(
    r"^(?:(?:(?:On|Am|Le) .{1,200}\d:\d\d.{0,200}<\n)?.{1,200}(?:wrote|schrieb.{0,80}|écrit ?):\n+)?(?:>.*\n?)+"
    r"|^-{3,} ?(?:Original Message|Ursprüngliche Nachricht) ?-{3,}(?s:.*)",
    re.MULTILINE,
)
#: RFC 2045 lets a mail server pad lines, and the library then takes a soft line break for text.
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_ESCAPED_FROM = re.compile(r"^>(?=>*From )", re.MULTILINE)


def read_mail(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a mailbox or one message, with a work for each message: its text, without attachments.

    Its headers become metadata.
    """
    messages = [message for message in SEPARATOR.split(with_line_feeds(data)) if message.strip()]
    limits.check_count(len(messages), limits.current().documents, "documents")
    works = [_message(email.message_from_bytes(each, policy=email.policy.default), options) for each in messages]
    return works or [Work("", "e-mail")]


def with_line_feeds(data: bytes) -> bytes:
    """Turn carriage returns into line feeds in data that has none, as mail programs of the old Mac wrote it."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _message(message: EmailMessage, options: ReadOptions) -> Work:
    text, notices = _body(message, options)
    text = _ESCAPED_FROM.sub("", text)
    quoted = None if QUOTED_REPLIES in options.put_back else _QUOTED.search(text)
    metadata = {
        name: _header(message, header)
        for name, header in {"title": "subject", "author": "from", "to": "to", "date": "date"}.items()
    }
    with suppress(ValueError, OverflowError):
        metadata["date"] = parsedate_to_datetime(metadata["date"]).date().isoformat()
    removed = {QUOTED_REPLIES: excerpt(quoted[0])} if quoted else {}
    text = (_QUOTED.sub("", text) if quoted else text).strip()
    return Work(text, "e-mail", metadata, date_source="the message's header", removed=removed, notices=notices)


def _body(message: EmailMessage, options: ReadOptions) -> tuple[str, tuple[str, ...]]:
    """Return a message's own text, and any doubts about its encoding.

    Apple Mail goes on in a new part after each picture or attachment.
    """
    first = message.get_body(("plain", "html"))
    if first is None:
        return "", ()
    mixed = (each for each in message.walk() if each.get_content_type() == "multipart/mixed")
    beside = next((parts for each in mixed if first in (parts := list(each.iter_parts()))), [first])
    own = [each for each in beside if each is first or _continues(each, first)]
    texts, notices = zip(*(_part_text(each, options) for each in own), strict=True)
    return "\n\n".join(texts), sum(notices, ())


def _continues(part: MIMEPart, first: MIMEPart) -> bool:
    return part.get_content_type() == first.get_content_type() and not (part.is_attachment() or part.get_filename())


def _part_text(part: MIMEPart, options: ReadOptions) -> tuple[str, tuple[str, ...]]:
    transfer = part["content-transfer-encoding"]
    is_quoted = transfer is not None and transfer.cte == "quoted-printable"
    if transfer is not None:  # the library decodes none with a space after its name
        part.replace_header("content-transfer-encoding", "8bit" if is_quoted else transfer.cte)
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes):
        return "", ()
    if is_quoted:
        content = quopri.decodestring(_PADDED_BREAK.sub(b"=", content))
    declared = part.get_content_charset()
    try:
        text, _, notices = decode(content, options.encoding or (None if declared == "us-ascii" else declared))
    except (LookupError, ValueError):  # such as "unknown-8bit"
        text, _, notices = decode(content)
    if str(part.get_param("delsp")).lower() == "yes":
        text = re.sub(r"(?<=[^-]) \n(?=[^>\n])", "", text)
    if part.get_content_subtype() == "html":
        text = html_text(parse_html(text))
    return text, notices


def _header(message: EmailMessage, name: str) -> str:
    """Return a header as plain words, since the parser of addresses fails on many that archives hold."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    header = email.policy.default.header_factory("subject", " ".join(str(raw)[:2000].split()))
    return str(header).encode("utf-8", "replace").decode()
