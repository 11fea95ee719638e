"""The inputs and corpus options that every command which reads documents shares."""

import functools
import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from glob import glob
from typing import Annotated, Any

import typer

from mixlda_core.corpus import Corpus, CorpusOptions, build_corpus, parse_replacements, parse_word_list
from mixlda_core.corpus.loading import split_options
from mixlda_core.corpus.options import ANY_LANGUAGE
from mixlda_core.reading.contents import read_text_file
from mixlda_core.reading.formats.registry import FORMAT_TITLES
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.left_out import PUT_BACK
from mixlda_core.reading.options import TEI_UNITS, ReadOptions
from mixlda_core.reading.records import Collection
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent


@dataclass(frozen=True)
class CorpusRequest:
    """What to read, and how to turn it into tokens."""

    inputs: tuple[str, ...]
    reading: ReadOptions
    options: CorpusOptions
    list_files: tuple[str, ...] = ()

    @property
    def paths(self) -> tuple[object, ...]:
        """The paths of all the files that are read, which a command must not write over."""
        return (*self.inputs, *self.reading.sheets, *self.list_files)

    def read(self, progress: Progress = silent) -> Collection:
        """Read the documents."""
        return read_documents(self.inputs, self.reading, progress)

    def load(self, progress: Progress = silent) -> Corpus:
        """Read the documents, and turn them into passages and tokens."""
        collection = self.read(lambda share, phrase: progress(share / 2, phrase))
        return build_corpus(collection, self.options, lambda share, phrase: progress((1 + share) / 2, phrase))


_READING = "Reading files"
_WORDS = "Passages and words"
_Text = str | None
_Texts = list[str] | None
_Number = int | None

#: For each panel of the help: the name, type, default, value's name and help of each option.
_OPTIONS: dict[str, list[tuple[str, Any, object, str | None, str]]] = {
    _READING: [
        ("text_column", _Texts, None, "NAME", "A column of a table that holds the text. Repeatable."),
        ("id_column", _Text, None, "NAME", "The column that names each row."),
        ("date_column", _Text, None, "NAME", "The column that holds the date, or three: year,month,day."),
        ("date_order", _Text, None, "ORDER", "day-first or month-first, for dates such as 03/04/1848."),
        ("sheet", _Text, None, "NAME", "The worksheet to read in a workbook."),
        ("format", _Texts, None, "NAME", f"The format of all files, or FILE=NAME for one: {', '.join(FORMAT_TITLES)}."),
        ("encoding", _Texts, None, "NAME", "The encoding of all files, or FILE=NAME for one. Repeatable."),
        ("for_file", _Texts, None, "FILE:OPTION=NAME", "One table's own column: b.csv:text-column=body. Repeatable."),
        ("metadata", _Texts, None, "FILE", "A table with a row about each document. Repeatable."),
        ("metadata_key", _Text, None, "NAME", "Its column of file names or ids."),
        ("keep_dates", bool, False, None, "Let a sheet date only the documents that have no date."),
        ("plain_ids", _Texts, None, "NAME", "The zip, folder or table whose name is not to lead its ids. Repeatable."),
        ("name_fields", _Text, None, "A,B", "Names for the parts of file names, such as author,year,title."),
        ("paired_columns", _Text, None, "en,es", "A text column for each language."),
        ("paired_folders", _Text, None, "en,es", "A folder for each language."),
        ("tei_unit", str, "work", "UNIT", f"A document for each {', '.join(TEI_UNITS)} of a TEI file."),
        ("put_back", _Text, None, "A,B", f"Keep what is left out: {', '.join(PUT_BACK)}."),
        ("leave_out", _Texts, None, "NAME", "A file's name or a document's id to leave out. Repeatable."),
        ("leave_out_speakers", _Text, None, "A,B", "Speakers whose turns are left out; interviewer for whoever asks."),
        ("drop_reprints", bool, False, None, "Leave out each document that is mostly the text of another."),
        ("where", _Texts, None, "COLUMN=VALUE", "Keep only genre=Comedy, genre!=Farce or date=1800..1850. Repeatable."),
    ],
    _WORDS: [
        ("language", _Text, None, "CODE", "The language, such as de, or several: de,fr. Detected if left out."),
        ("language_column", _Text, None, "NAME", "The column that names each document's language."),
        ("stopwords", _Texts, None, "FILE|none", "Replaces the default list; CODE=FILE for one language."),
        ("extra_stop_words", _Text, None, "A,B", "Words to stop as well."),
        ("keep_words", _Text, None, "A,B", "Words to keep whatever else applies."),
        ("light_words", bool, True, None, "Stop words that suit any theme, such as said and get."),
        ("archaic_words", bool, False, None, "Stop thou, hath, unto and the like."),
        ("min_count", _Number, None, "N", "Drop words used fewer times. Chosen by size if left out."),
        ("min_documents", int, 1, "N", "Drop words found in fewer documents."),
        ("max_passage_share", float, 1.0, "SHARE", "Drop words found in more of the passages."),
        ("max_vocabulary", _Number, None, "N", "Keep only so many of the commonest words."),
        ("passage_mode", str, "length", "MODE", "Cut passages by length or by paragraph."),
        ("passage_words", _Number, None, "N", "The length of passages; 0 keeps documents whole."),
        ("replacements", _Text, None, "FILE", "Spellings to change, a line each: Theil -> Teil."),
        ("repair", bool, True, None, "Mend line-end hyphens, long s, ligatures and superscript e."),
        ("lemmas", bool, False, None, "Reduce words to their dictionary forms."),
        ("phrases", bool, False, None, "Join pairs such as united_states."),
        ("drop_names", bool | None, None, None, "Drop characters' names. Chosen for book-length works."),
        ("thin_own_words", bool | None, None, None, "Thin the words that one work uses far more than the others."),
        ("unit", _Text, None, "COLUMN", "Documents with one value in this column belong to one work."),
        ("pretokenized", bool, False, None, "Split at white space; no cleaning, stop list or passages."),
    ],
}
_INPUTS = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, zips, or sample:NAME.")]


def with_corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command INPUT... and the corpus options, in place of its `CorpusRequest` parameter."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = list(inspect.signature(command, eval_str=True).parameters.values())
    request = next(parameter for parameter in own if parameter.annotation is CorpusRequest)
    shared = [
        inspect.Parameter(
            name,
            keyword,
            default=default,
            annotation=Annotated[kind, typer.Option(metavar=metavar, help=text, rich_help_panel=panel)],
        )
        for panel, options in _OPTIONS.items()
        for name, kind, default, metavar, text in options
    ]
    inputs = inspect.Parameter("inputs", keyword, annotation=_INPUTS)
    parameters = [inputs if each is request else each.replace(kind=keyword) for each in own] + shared

    @functools.wraps(command)
    def run(**given: Any) -> None:
        paths = tuple(path for typed in given.pop("inputs") for path in _matching_paths(typed))
        chosen = {parameter.name: given.pop(parameter.name) for parameter in shared}
        command(**given, **{request.name: _request(paths, chosen)})

    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _matching_paths(typed: str) -> list[str]:
    """List the files that an input such as letters/*.txt stands for, since Windows' shells do not."""
    return [typed] if os.path.lexists(typed) else sorted(glob(typed, recursive=True)) or [typed]  # noqa: PTH207


def _request(inputs: tuple[str, ...], chosen: dict[str, Any]) -> CorpusRequest:
    stop_files = dict(map(_stop_source, chosen.pop("stopwords") or ()))
    list_files = tuple(filter(None, (*stop_files.values(), chosen["replacements"])))
    chosen["stop_lists"] = {language: _stop_list(source) for language, source in stop_files.items()}
    encodings = dict(entry.rpartition("=")[::2] for entry in chosen["encoding"] or ())
    chosen |= {"encoding": encodings.pop("", None), "file_encodings": encodings}
    chosen["file_options"] = _file_options(chosen.pop("for_file") or ())
    formats = dict(entry.rpartition("=")[::2] for entry in chosen["format"] or ())
    chosen["format"] = formats.pop("", None)
    for file, name in formats.items():
        chosen["file_options"].setdefault(file, {})["format"] = name
    chosen["text_column"] = _one_or_several(chosen["text_column"] or ())
    chosen["metadata"] = tuple(chosen["metadata"] or ()) or None
    if chosen["replacements"]:
        chosen["replacements"] = parse_replacements(read_text_file(chosen["replacements"]))
    given = {name: value for name, value in chosen.items() if value is not None}
    return CorpusRequest(inputs, *split_options(**given), list_files)


def _file_options(entries: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Sort entries such as b.csv:text-column=body by their file."""
    options: dict[str, dict[str, list[str]]] = {}
    for entry in entries:
        match = re.fullmatch(r"(.+?):([a-z_-]+)=(.*)", entry)
        if not match:
            raise InputError(f"Write --for-file as FILE:OPTION=NAME, such as b.csv:text-column=body, not '{entry}'.")
        options.setdefault(match[1], {}).setdefault(match[2].replace("-", "_"), []).append(match[3])
    return {
        file: {name: _one_or_several(given) if name == "text_column" else given[-1] for name, given in own.items()}
        for file, own in options.items()
    }


def _one_or_several(names: Sequence[str]) -> str | tuple[str, ...] | None:
    return names[0] if len(names) == 1 else tuple(names) or None


def _stop_source(entry: str) -> tuple[str, str]:
    """Part CODE=FILE into the language and the file. A file alone is for any language."""
    language, equals, source = entry.partition("=")
    if equals and language.isalpha() and len(language) <= 3:
        return language, source
    return ANY_LANGUAGE, entry


def _stop_list(source: str) -> tuple[str, ...]:
    return () if source.lower() == "none" else parse_word_list(read_text_file(source))
