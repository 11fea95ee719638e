"""Reading one file: its format's reader, then the layout of its prose, and then the removal of what they marked."""

from dataclasses import replace

from mixlda_core.reading.cleanup.garbled import mended_table, mended_work
from mixlda_core.reading.cleanup.gutenberg import mark_editorial_matter
from mixlda_core.reading.cleanup.removal import remove_marked
from mixlda_core.reading.cleanup.turns import without_turns
from mixlda_core.reading.failures import skipping
from mixlda_core.reading.files import File, single_file
from mixlda_core.reading.formats import tagged
from mixlda_core.reading.formats.news import split_download
from mixlda_core.reading.formats.registry import (
    FORMATS,
    NEWS,
    PLAIN,
    TRANSCRIPT,
    Content,
    Format,
    Source,
    check_suffix,
    choose_format,
)
from mixlda_core.reading.formats.transcripts import mark_speech
from mixlda_core.reading.options import Input, ReadOptions
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import Table
from mixlda_core.reading.tables.workbooks import workbook_text
from mixlda_core.reading.work import Work
from mixlda_core.support.errors import InputError


def read_file(file: File, options: ReadOptions) -> Content:
    """Read a file as a table or as works."""
    check_suffix(file.suffix, options)
    if not file.size and file.suffix not in PLAIN:
        raise InputError("The file is empty.")
    if file.name in options.file_encodings:
        options = replace(options, encoding=options.file_encodings[file.name])
    source = Source(file.content(), file.suffix, options)
    file_format = choose_format(source)
    content = _read(source, file_format)
    if isinstance(content, Table):
        return mended_table(content)
    works = [mended_work(remove_marked(work, options.put_back)) for work in content]
    if file_format.is_prose and len(works) == 1 and options.format != "text":
        works = [remove_marked(work, options.put_back) for work in _by_layout(works[0], options)]
    if options.leave_out_speakers:
        works = [without_turns(work, options.leave_out_speakers) for work in works]
    return _without_emptied(works) if len(works) > 1 else works


def read_text_file(given: Input) -> str:
    """Return the text of one small file, such as a stop list."""
    file = single_file(given)
    problems: list[ReceiptLine] = []
    with skipping(file.name, problems):
        source = Source(file.content(), file.suffix, ReadOptions())
        if file.suffix in FORMATS["workbook"].suffixes:
            return workbook_text(source.data)
        if file.suffix == ".docx" or source.first_bytes.startswith(b"{\\rtf"):
            content = FORMATS["docx" if file.suffix == ".docx" else "rtf"].read(source.data, source.options)
            assert isinstance(content, list)
            return remove_marked(content[0]).text
        return source.decoded.text
    raise InputError(f"{file.name}: {problems[0].detail}")


def _read(source: Source, file_format: Format) -> Content:
    """Call the format's reader. The account of a text file names its encoding."""
    options = source.options
    if file_format.takes_bytes:
        return file_format.read(source.data, options)
    text, label, doubts = source.decoded
    content = file_format.read(text, options)
    if isinstance(content, Table) and not options.text_columns:
        content = tagged.from_token_table(content) or content
    if isinstance(content, Table):
        return replace(content, how=f"{label}, {content.how}", notices=(*content.notices, *doubts))
    return [replace(work, how=f"{work.how}, {label}", notices=work.notices + doubts) for work in content]


def _by_layout(work: Work, options: ReadOptions) -> list[Work]:
    """Return a news download's articles, or else the one text with its editors' and transcribers' additions marked."""
    if options.format != TRANSCRIPT and (articles := split_download(work)):
        return articles
    if options.format == NEWS and work.date_standing != "final":
        raise InputError("No article of Nexis, Factiva or ProQuest was found in it. Choose another format.")
    book = remove_marked(mark_editorial_matter(work), options.put_back)
    return [mark_speech(book, is_transcript=options.format == TRANSCRIPT)]


def _without_emptied(works: list[Work]) -> list[Work]:
    """Drop the optional works of which nothing is left. The first of the others takes over their account."""
    emptied = [work for work in works if work.is_optional and not work.text]
    if not emptied:
        return works
    first, *others = [work for work in works if work.text or not work.is_optional] or [emptied.pop(0)]
    removed = first.removed + tuple(each for work in emptied for each in work.removed)
    notices = first.notices + tuple(each for work in emptied for each in work.notices)
    return [replace(first, removed=removed, notices=notices), *others]
