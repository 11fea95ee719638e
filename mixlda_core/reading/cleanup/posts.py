"""Clean what the web and transcribers leave in a table's texts: HTML, the handles of posts, and sounds in brackets."""

import html
import re
from collections.abc import Sequence

from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.formats.markup import parse_html
from mixlda_core.reading.formats.running_text import html_work
from mixlda_core.reading.formats.transcripts import sound_remarks
from mixlda_core.reading.left_out import CHAT_NOTICES, HANDLES, REMARKS, SPEAKER_LABELS
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Removed, Work

_TAG = re.compile(
    r"</(?:p|a|div|span|b|i|em|strong|li|h\d|td|blockquote|jats:\w+|su[bp])>|<(?:p|br ?/?)>|<img ", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_SPEAKER = re.compile(r"\[SPEAKER_\d+\]:?")
_HANDLE = re.compile(r"(?:\bRT )?(?<![\w@.])@\w{2,30}(?:@[\w-]+)?(?:\.[a-z][\w-]+)*:?|(?<![\w/])/?u/[\w-]{3,20}")
#: What Reddit leaves in place of a post.
_GONE = ("[deleted]", "[removed]")
#: Among fewer texts, such signs are what somebody wrote about.
_LEAST_SHARE = 0.05
_SAMPLE = 1000


def clean_posts(texts: Sequence[str], options: ReadOptions) -> tuple[Sequence[str], str, tuple[Removed, ...]]:
    """Strip HTML, handles and sounds where many texts have them. Return the texts, a remark and what was removed."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    least = _LEAST_SHARE * len(sample)
    has_html = sum("<" in text and bool(_TAG.search(text)) for text in sample) >= least
    has_entities = sum("&" in text and bool(_ENTITY.search(text)) for text in sample) >= least
    has_handles = sum(("@" in text or "u/" in text) and bool(_HANDLE.search(text)) for text in sample) >= least
    has_sounds = sum(bool(sound_remarks(text[:5000])) for text in sample) >= least
    cleaned = []
    removed: list[Removed] = []
    for text in texts:
        speaker = _SPEAKER.match(text)
        if has_html or has_entities or has_handles or has_sounds or speaker or text in _GONE:
            if has_html and _TAG.search(text):
                work = html_work(parse_html(re.sub(r"(?<=<)jats:|(?<=</)jats:", "", text)))
            else:
                work = Work(_spelled_out(text) if has_html or has_entities or has_handles else text)
            if speaker:
                work = work.marked([speaker.span()], SPEAKER_LABELS)
            if has_handles:
                work = work.marked((handle.span() for handle in _HANDLE.finditer(work.text)), HANDLES)
            if has_sounds:
                work = work.marked(sound_remarks(work.text), REMARKS)
            if text in _GONE:
                work = work.marked([(0, len(text))], CHAT_NOTICES)
            work = remove_marked(work, options.put_back)
            text = work.text
            removed += work.removed
        cleaned.append(text)
    return cleaned, ", without its HTML" if has_html or has_entities else "", tuple(removed)


def _spelled_out(text: str) -> str:
    """Turn HTML's codes into their characters. A scraper may have escaped them twice, as in &amp;eacute;."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text.replace("&amp;", "&")) if "&" in text else text
