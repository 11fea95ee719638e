"""Remove what the web leaves in a table's texts: HTML, and the handles of posts."""

import html
import re
from collections.abc import Sequence

from mixlda_core.reading.formats.markup import parse_html
from mixlda_core.reading.formats.running_text import html_text
from mixlda_core.reading.options import HANDLES, ReadOptions
from mixlda_core.reading.work import excerpt

_TAG = re.compile(r"</(?:p|a|div|span|b|i|em|strong|li|h\d|td|blockquote)>|<(?:p|br ?/?)>|<img ", re.IGNORECASE)
_HANDLE = re.compile(r"(?:\bRT )?(?<![\w@.])@\w{2,30}(?:@[\w-]+)?(?:\.[a-z][\w-]+)*:? ?|(?<![\w/])/?u/[\w-]{3,20} ?")
#: What Reddit leaves in place of a post.
_GONE = ("[deleted]", "[removed]")
#: Among fewer texts, such signs are what somebody wrote about.
_LEAST_SHARE = 0.05
_SAMPLE = 1000


def clean_posts(texts: Sequence[str], options: ReadOptions) -> tuple[Sequence[str], str, dict[str, str]]:
    """Strip HTML and handles where many texts have them. Return the texts, a remark and what was removed."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    how = ""
    removed = {}
    if sum("<" in text and bool(_TAG.search(text)) for text in sample) >= _LEAST_SHARE * len(sample):
        texts = [html_text(parse_html(text)) if _TAG.search(text) else html.unescape(text) for text in texts]
        how = ", without its HTML"
    handles = [match[0] for text in sample if ("@" in text or "u/" in text) and (match := _HANDLE.search(text))]
    if len(handles) >= _LEAST_SHARE * len(sample) and HANDLES not in options.put_back:
        texts = [_HANDLE.sub("", text if how else html.unescape(text)).strip() for text in texts]
        removed[HANDLES] = excerpt(handles[0])
    return ["" if text in _GONE else text for text in texts], how, removed
