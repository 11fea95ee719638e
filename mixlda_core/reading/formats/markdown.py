"""Markdown, with Obsidian's additions, as the text that a viewer shows."""

import html
import re
from dataclasses import replace

from mixlda_core.reading.formats.markup import parse_html
from mixlda_core.reading.formats.running_text import html_work
from mixlda_core.reading.options import ReadOptions
from mixlda_core.reading.work import Work, excerpt

_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*+\n(\w[\w -]*+[:=].{0,5000}?)\n(?:---|\+\+\+)[ \t]*+(?:\n|\Z)", re.S)
_FRONT_FIELD = re.compile(r"^(\w[\w -]*?) ?[:=] *+(.*(?:\n[ \t]*+- .*)*+)", re.MULTILINE)
_ADDITION = re.compile(
    # A viewer draws these blocks, and shows none of their words. In any other code, nothing is an addition.
    r"^```(?:dataview\w*|mermaid|query|tasks|base)\n(?P<drawn>(?:(?!```).*+\n)*+)```"
    r"|^(?P<fence>```|~~~).*+\n(?:(?!(?P=fence)).*+(?:\n|\Z))*+(?:(?P=fence))?|`[^`\n]++`"
    r"|%%(?P<comment>(?:[^%]++|%(?!%))*+)%%"
    r"|(?P<embed>!)?\[\[(?P<target>[^\[\]|\n]++)(?:\|(?P<alias>[^\[\]\n]*+))?\]\]"
    r"|(?P<unseen>(?:(?<=>)|(?<=> ))\[![\w-]++(?:\|[^\]\n]*+)?\][+-]?|(?<!\S)\^[a-zA-Z\d-]++$|\[\^[^\[\]\s]++\]:?)",
    re.MULTILINE,
)
_MEDIA = re.compile(r"(?i)\.(?:png|jpe?g|gif|bmp|svg|webp|avif|mp[34]|wav|m4a|ogg|flac|webm|mov|mkv|canvas)$")


def read_markdown(text: str, options: ReadOptions) -> list[Work]:
    """Read Markdown without its markup. The fields of its front matter become metadata."""
    from markdown_it import MarkdownIt

    metadata = {}
    if front := _FRONT_MATTER.match(text):
        metadata = {name: _field_value(value) for name, value in _FRONT_FIELD.findall(front[1])}
        text = text[front.end() :]
    embedded = (each["target"] for each in _ADDITION.finditer(text) if each["embed"]) if "![[" in text else ()
    notices = tuple(
        f"It embeds “{excerpt(name)}”, whose text is read only where that is given as a file of its own."
        for name in dict.fromkeys(embedded)
        if not _MEDIA.search(name)
    )
    page = parse_html(MarkdownIt("commonmark", {"breaks": True}).enable("table").render(_ADDITION.sub(_as_shown, text)))
    return [replace(html_work(page), how="Markdown", metadata=metadata, date_source="front matter", notices=notices)]


def _field_value(written: str) -> str:
    """Return a field's value. The items of a list are parted by semicolons."""
    items = re.split(r"\n[ \t]*+- ", written)
    return "; ".join(filter(None, (item.strip(" \"'") for item in items)))


def _as_shown(addition: re.Match[str]) -> str:
    if hidden := addition["comment"] or addition["drawn"]:
        return f"<span hidden>{html.escape(' '.join(hidden.split())).replace('`', '&#96;')}</span>"
    if addition["embed"] or addition["unseen"]:
        return ""
    if addition["target"]:
        return addition["alias"] or addition["target"].partition("#^")[0].replace("#", " ")
    return addition[0]
