"""Mailboxes and single messages."""

import email
import email.parser
import email.policy
import mailbox
import quopri
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path

from mixlda_core.reading.cleanup.quotations import mark_quotations
from mixlda_core.reading.decoding import Decoded, decode, decode_declared
from mixlda_core.reading.failures import log_fault
from mixlda_core.reading.formats.markup import parse_html
from mixlda_core.reading.formats.running_text import html_work
from mixlda_core.reading.left_out import ATTACHMENTS, QUOTED_REPLIES
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Advice, Work, WorkBuilder, excerpt
from mixlda_core.support import limits
from mixlda_core.support.errors import InputError

_HEADERS = rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?"
_DATED_SEPARATOR = rb"From \S.{0,200}\d:\d\d.{0,40}\n(?=[\w-]+:)"
_SEPARATOR = re.compile(
    _DATED_SEPARATOR + rb"|From .*+\n" + _HEADERS + rb"(?i:From|Date|Subject|Message-ID|Content-Type|Received):"
)
#: How mail begins.
SIGNATURE = (
    _SEPARATOR.pattern + b"|" + _HEADERS + rb"(?i:MIME-Version|Content-Transfer-Encoding|Message-ID|Newsgroups):"
)
#: RFC 2045 lets a mail server pad lines, and the library then takes a soft line break for text.
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_ESCAPED_FROM = re.compile(r"^>(?=>*From )", re.MULTILINE)
#: Charsets that browsers refuse.
_ONLY_IN_MAIL = ("utf-7", "iso-2022-kr", "hz-gb-2312", "ibm437", "ibm850", "cp850")
_TEXT_TYPES = ("text/plain", "text/html", "text/enriched", "text/markdown")
#: Parts that hold no words to miss.
_WORDLESS = re.compile(r"image/|audio/|video/|.*(?:signature|pgp-keys|vcard|css)$")
_ATTACHED = "Some messages have attachments that are not text files, such as PDFs. To read them, save them as files."


def read_mail(data: bytes, options: ReadOptions) -> list[Work]:
    """Read a mailbox or one message, with a work for each message. Its headers become metadata."""
    data = with_line_feeds(data).removeprefix(b"\xef\xbb\xbf").lstrip()
    is_mailbox = data.startswith(b"From ") or (
        not re.match(rb"[\w-]+:", data) and re.search(rb"\n" + _DATED_SEPARATOR, data)
    )
    return [_message(each, options) for each in (_mailbox_messages(data) if is_mailbox else [data])]


def with_line_feeds(data: bytes) -> bytes:
    """Turn carriage returns into line feeds in data that has none, as mail programs of the old Mac wrote it."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _mailbox_messages(data: bytes) -> list[bytes]:
    """Return the messages that the standard library finds.

    It parts them at every line that begins "From ". Where no headers follow, that line is a sentence of the message.
    """
    messages: list[list[bytes]] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mailbox")
        path.write_bytes(data if data.startswith(b"From ") else b"From \n" + data)
        with closing(mailbox.mbox(path, create=False)) as box:
            for key in box.iterkeys():
                with closing(box.get_file(key, from_=True)) as file:
                    found = file.read()
                if _SEPARATOR.match(found) or not messages:
                    messages.append([found])
                    limits.check_count(len(messages), limits.current().documents, "documents")
                else:
                    messages[-1].append(found)
    return [b"".join(map(_with_blank_line, parts)) for parts in messages]


def _with_blank_line(part: bytes) -> bytes:
    """Restore the blank line that the library takes from the end of a message."""
    return part if part.endswith(b"\n\r\n") else part + b"\n"


def _message(data: bytes, options: ReadOptions) -> Work:
    """Read one message. If that fails, it keeps its headers and has no text, and the others are read."""
    headers = email.parser.BytesHeaderParser().parsebytes(data[:100_000].partition(b"\n\n")[0])
    names = {"title": "subject", "author": "from", "to": "to", "date": "date"}
    metadata = {name: _header(headers, header) for name, header in names.items()}
    with suppress(ValueError, OverflowError):
        metadata["date"] = parsedate_to_datetime(metadata["date"]).date().isoformat()
    try:
        work = _body(email.message_from_bytes(data), options)
    except RecursionError:
        work = _unread(metadata, "Its parts are nested too deeply.")
    except InputError as error:
        work = _unread(metadata, str(error))
    except Exception:
        log_fault(metadata["title"])
        work = _unread(metadata, "That is a fault of MixLDA's own, of which its window has the details.")
    return replace(work, how="e-mail", metadata=metadata, date_source="the message's header")


def _unread(metadata: dict[str, str], cause: str) -> Work:
    return Work("", notices=(f"The text of the message “{excerpt(metadata['title'])}” could not be read. {cause}",))


def _body(message: Message, options: ReadOptions) -> Work:
    builder = WorkBuilder()
    notices: list[str | Advice] = []
    for part, kind in _shown_parts(message, ""):
        if part.get_content_type() in _TEXT_TYPES:
            work = _part_text(part, options)
            notices += work.notices
            builder.begin("\n\n")
            builder.add_work(work, kind)
        elif not _WORDLESS.match(part.get_content_type()):
            notices.append(_ATTACHED)
    return builder.build(notices=tuple(notices))


def _shown_parts(part: Message, kind: str) -> Iterator[tuple[Message, str]]:
    """Yield the parts that a mail program shows, each with the kind under which it is left out, or ""."""
    inner = part.get_payload() if part.is_multipart() else None
    if not isinstance(inner, list):
        if part.get_content_maintype() == "multipart":  # its boundary is missing
            part.set_type("text/plain")
        is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
        yield part, kind or (ATTACHMENTS if is_attached else "")
        return
    parts = [each for each in inner if isinstance(each, Message)]
    if part.get_content_type() == "multipart/alternative":
        parts = sorted(parts, key=_rank_as_alternative)[:1]
    elif part.get_content_maintype() == "message":
        kind = kind or QUOTED_REPLIES
    for each in parts:
        yield from _shown_parts(each, kind)


def _rank_as_alternative(part: Message) -> int:
    """Plain text is read before HTML, unless it is empty."""
    if part.get_content_type() == "text/plain":
        return 0 if str(part.get_payload()).strip() else 3
    return 1 if part.is_multipart() or part.get_content_type() in _TEXT_TYPES else 2


def _part_text(part: Message, options: ReadOptions) -> Work:
    transfer = "".join(re.findall(r"^\s*([\w-]+)", str(part.get("content-transfer-encoding", "")).lower()))
    is_quoted = transfer == "quoted-printable"
    if transfer:  # the library decodes none with a space after its name
        part.replace_header("content-transfer-encoding", "8bit" if is_quoted else transfer)
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes):
        return Work("")
    if is_quoted:
        content = quopri.decodestring(_PADDED_BREAK.sub(b"=", content))
    text, _, notices = _decode(content, options.encoding, part.get_content_charset())
    if part.get_content_subtype() == "html":
        work = html_work(parse_html(text), {"blockquote": QUOTED_REPLIES})
    else:
        if str(part.get_param("delsp")).lower() == "yes":
            text = re.sub(r"(?<=[^-]) \n(?=[^>\n])", "", text)
        work = Work(_ESCAPED_FROM.sub("", text).strip())
    return replace(mark_quotations(work), notices=notices)


def _decode(content: bytes, given: str | None, declared: str | None) -> Decoded:
    """Decode a part in the charset that it declares, as mail programs understand the name."""
    if given or declared in (None, "", "us-ascii"):
        return decode(content, given)
    return decode(content, declared) if declared in _ONLY_IN_MAIL else decode_declared(content, declared or "")


def _header(message: Message, name: str) -> str:
    """Return a header as plain words, since the parser of addresses fails on many that archives hold."""
    raw = " ".join(str(next((value for key, value in message.raw_items() if key.lower() == name), ""))[:2000].split())
    with suppress(ValueError, LookupError):
        raw = str(email.policy.default.header_factory("subject", raw))
    return raw.encode("utf-8", "replace").decode()
