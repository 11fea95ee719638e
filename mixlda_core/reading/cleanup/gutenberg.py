"""Mark what Project Gutenberg and the Text Creation Partnership add to a book."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mixlda_core.reading.left_out import BOILERPLATE, CAPTIONS, LICENCES, NOTES, RUNNING_HEADS
from mixlda_core.reading.work import Work

_START = re.compile(r"(?i)\*\*\* ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*\*\*")
#: The older files end their small print so. It comes before the book, or else after it.
_SMALL_PRINT_END = re.compile(r"(?im)^\W{0,4}END\W{1,3}THE SMALL PRINT.*|^\*SMALL PRINT!.*\*END\*")
_END = re.compile(
    r"(?im)^[ \t]*+(?:\*\*\* ?END OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\W{0,4}(?:The )?End of (?:the |this )?Project Gutenberg|End of this E-?(?:text|book))"
)
_FIELD = re.compile(r"^(Title|Author|Original publication): +(.+)", re.MULTILINE)
_PARAGRAPH = re.compile(r"\S.*+(?:\n[^\S\n]*+\S.*+)*+")
_CREDIT = re.compile(
    r"(?i)\W*+(?:(?:this )?(?:project gutenberg )?(?:e-?text|e-?book|file|text) (?:was |has been )?)?"
    r"(?:produced|prepared|transcribed|scanned|digiti[sz]ed|typed|proofread|proofed|created|contributed)"
    r" (?:by|from|and)\b"
    r"|\W*+(?:html version by|produit par|producido por|produzido por|erstellt von)\b"
    r"|\W*+(?:credits|updated editions)\b"
    r"|(?s:.{0,600}?)(?:Distributed\s+Proofread|Proofreading\s+Team|Project\s+Gutenberg|pgdp\.net|Internet\s+Archive)"
)
_TRANSCRIBERS_NOTE = (
    r"(?i:(?:original )?transcriber['’]?s?['’]? (?:notes?|amendments|changes)|anmerkungen zur transkription"
    r"|notes? (?:du transcripteur|sur la transcription|de transcription)|notas? del? (?:tran?scriptor|trascrittore)"
    r"|opmerkingen van de bewerker)"
)
_SIGNS_OF_NOTES = ("scrib", "SCRIB", "scripteur", "scripto", "scritto", "ranscription", "ranskription", "bewerker")
_NOTE_HEADING = re.compile(rf"^[ \t*_|+-]*+{_TRANSCRIBERS_NOTE}\b(?P<rest>.*+(?:\n[^\S\n]*+\S.*+)*+)", re.MULTILINE)
_INSIDE_BRACKETS = r"(?:[^\[\]]|\[[^\[\]]{0,200}+\]){0,3000}+\]"
_BRACKETED = {
    CAPTIONS: re.compile(
        rf"\[(?:Illustration|Picture|Decoration|Frontispiece|Abbildung|Ilustración|Illustrazione|Illustratie)\b{_INSIDE_BRACKETS}"
        r"|\[(?:Footnote|Sidenote) ?\w{0,4}:"
    ),
    RUNNING_HEADS: re.compile(r"\[(?:Pg\.? [\divxlc]{1,8}|Blank Page)\]"),
    NOTES: re.compile(rf"\[{_TRANSCRIBERS_NOTE}{_INSIDE_BRACKETS}"),
}
_TCP_REMARK = re.compile(
    r"[〈\u2329]\s?(?:in\snon-Latin\salphabet|\d+\+?\s\w+\s(?:missing|duplicate|illegible|left\sblank))\s?[〉\u232a]"
)
_MOST_CREDITS = 6
#: A transcriber's note that begins this near the book's end runs to the end.
_LONGEST_CLOSING_NOTE = 5000


def mark_editorial_matter(work: Work) -> Work:
    """Mark a Gutenberg book's licence, credits, transcriber's notes and labels of pictures, and TCP's remarks."""
    text = work.text
    if "〈" in text or "\u2329" in text:
        work = work.marked((each.span() for each in _TCP_REMARK.finditer(text)), BOILERPLATE)
    if "[" in text:
        for kind, pattern in _BRACKETED.items():
            work = work.marked((each.span() for each in pattern.finditer(text)), kind)
    return _mark_licence(work) if "utenberg" in text or "UTENBERG" in text else work


def _mark_licence(work: Work) -> Work:
    """Mark all around the book, and keep the title and author. The release date is not the book's date."""
    text = work.text
    opening = _START.search(text)
    closing = _END.search(text, opening.end() if opening else 0)
    end = closing.start() if closing else len(text)
    opening = opening or _SMALL_PRINT_END.search(text, 0, end)
    if opening and not closing and not text[opening.end() :].strip():  # only the small print follows the book
        small_print = re.search(r"(?im)^\W{0,4}START\W{1,3}THE SMALL PRINT", text)
        return work.marked([(small_print.start(), len(text))] if small_print else [], LICENCES)
    if not opening and not closing:
        return work
    start = opening.end() if opening else 0
    fields = {name.lower(): value.strip() for name, value in _FIELD.findall(text, 0, start)}
    if year := re.search(r"\b\d{4}\b", fields.pop("original publication", "")):
        fields["date"] = year[0]
    known = {name: value for name, value in work.metadata.items() if name != "date"}
    work = replace(work, metadata=known | fields, date_source="Project Gutenberg: original publication")
    work = replace(work, date_standing="").marked([(0, start), *_credits(text, start, end), (end, len(text))], LICENCES)
    return work.marked(_transcribers_notes(text, start, end), NOTES)


def _credits(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for _, paragraph in zip(range(_MOST_CREDITS), _PARAGRAPH.finditer(text, start, end), strict=False):
        if len(paragraph[0]) < 1000 and _CREDIT.match(paragraph[0]):
            yield paragraph.span()


def _transcribers_notes(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield each note with no brackets: its paragraph, with the next if that is only a heading; or the book's rest."""
    for note in _NOTE_HEADING.finditer(text, start, end) if any(map(text.__contains__, _SIGNS_OF_NOTES)) else ():
        if end - note.start() < min(_LONGEST_CLOSING_NOTE, (end - start) / 2):
            yield note.start(), end
        elif len(note["rest"].split()) < 2 and (body := _PARAGRAPH.search(text, note.end(), end)):
            yield note.start(), body.end()
        else:
            yield note.span()
