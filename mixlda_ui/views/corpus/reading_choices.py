"""Let the user choose how files are read: each table's columns, dates, encodings, and what is left out.

A choice for all files is a widget with `reading_choice`, and one for a single file a widget with `file_choice`.
"""

import encodings.aliases
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st

from mixlda_core.reading.cleanup.turns import INTERVIEWER
from mixlda_core.reading.formats.registry import FORMAT_TITLES
from mixlda_core.reading.left_out import PUT_BACK
from mixlda_core.reading.options import DATE_ORDERS, TEI_UNITS, ReadOptions
from mixlda_core.reading.survey import TableSurvey
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.corpus.changes import change, file_choice, reading_choice
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.notices import remark
from mixlda_ui.widgets.session import select, view

TITLE = "Columns and reading"
_AUTOMATIC = "Choose for me"
_USUAL_ENCODINGS = (
    "utf-8",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "mac-roman",
    "utf-16",
    "gb18030",
    "shift_jis",
)
_OTHER_ENCODINGS = sorted(
    name.replace("_", "-") for name in set(encodings.aliases.aliases.values()) if not re.search("codec|rot|mbcs", name)
)
_ENCODINGS = (*_USUAL_ENCODINGS, *_OTHER_ENCODINGS)
_PUT_BACK_HELP = "These are left out of the text. The receipt quotes what was.\n" + "".join(
    f"\n- **{kind.replace('-', ' ').capitalize()}**: {covers}" for kind, covers in PUT_BACK.items()
)
_LISTED_FILES = 2000


def _pick(label: str, options: Sequence[str], binding: dict[str, Any], guess: str | None = None) -> None:
    """Draw a select box whose first choice, None, leaves the matter to MixLDA. `guess` is what that comes to."""
    automatic = f"{_AUTOMATIC}: {guess}" if guess else _AUTOMATIC
    titles: dict[str | None, str] = {None: automatic, "": "None"}
    choices = list(dict.fromkeys([None, *options, st.session_state[binding["key"]]]))
    st.selectbox(label, choices, format_func=lambda each: titles.get(each, each), placeholder=automatic, **binding)


def _one_of(label: str, tables: Sequence[TableSurvey]) -> TableSurvey:
    """Return the only table, or the one that the user picks, and show its first rows."""
    by_name = {table.name: table for table in tables}
    table = by_name[select(label, label, list(by_name), list(by_name), width=400)] if len(by_name) > 1 else tables[0]
    remark(f"The first rows of {table.name}, which has {table.row_count:,}:")
    st.dataframe([dict(zip(table.columns, row, strict=False)) for row in table.first_rows[:3]], hide_index=True)
    return table


def _text_columns(space: Workspace, table: TableSurvey) -> None:
    chosen = ReadOptions(text_column=space.sources.reading.for_file(table.name).text_column).text_columns

    def changed(names: list[str]) -> None:
        change(space, loading.change_file, table.name, text_column=tuple(names) or None)

    st.multiselect(
        "Text columns",
        list(dict.fromkeys([*table.columns, *chosen])),
        select_all=False,
        placeholder=f"{_AUTOMATIC}: {', '.join(table.text_columns)}",
        help="Several are joined into one text, in the order in which you choose them.",
        **bound(f"text_column-{hash(table.name)}", chosen, changed),
    )


def _table_choices(space: Workspace, table: TableSurvey) -> None:
    def own(field: str) -> dict[str, Any]:
        return file_choice(space, table.name, field)

    with st.container(horizontal=True):
        _text_columns(space, table)
        _pick("Id column", ["", *table.columns], own("id_column"), table.id_column)
        _pick("Date column", ["", *table.columns], own("date_column"), table.date_column)
        if len(table.sheets) > 1:
            _pick("Worksheet", table.sheets, own("sheet"))
    st.multiselect(
        "For texts with their translations: a column for each language",
        list(dict.fromkeys([*table.language_columns, *space.sources.reading.paired_columns, *table.columns])),
        accept_new_options=True,
        select_all=False,
        help="If a column is not named for its language, type its name and the language’s code: original=la.",
        **_pairing(space, "paired_columns"),
    )


def _pairing(space: Workspace, field: str) -> dict[str, Any]:
    """Bind a choice of languages. One language is no pair yet, so it waits in the view for a second."""
    paired = getattr(space.sources.reading, field)
    waiting = f"first of {field}"

    def changed(chosen: list[str]) -> None:
        view()[waiting] = chosen if len(chosen) == 1 else []
        if len(chosen) > 1 or paired:
            change(space, loading.change_reading, **{field: tuple(chosen) if len(chosen) > 1 else ()})

    return bound(field, list(paired or view().get(waiting, ())), changed)


def _sheet_choices(space: Workspace, sheet: TableSurvey) -> None:
    with st.container(horizontal=True):
        _pick("The sheet’s key column", sheet.columns, file_choice(space, sheet.name, "metadata_key"))
        _pick("The sheet’s date column", ["", *sheet.columns], file_choice(space, sheet.name, "date_column"))
        if len(sheet.sheets) > 1:
            _pick("The sheet’s worksheet", sheet.sheets, file_choice(space, sheet.name, "sheet"))


def _encoding_choices(space: Workspace, files: Sequence[str]) -> None:
    file = select("Encoding of", "encoded file", ["", *files], ["All files", *files])
    if not file:
        return _pick("Encoding, if letters look wrong", _ENCODINGS, reading_choice(space, "encoding"))

    def changed(encoding: str | None) -> None:
        chosen = {**space.sources.reading.file_encodings, file: encoding}
        change(space, loading.change_reading, file_encodings={name: each for name, each in chosen.items() if each})

    binding = bound(f"encoding-{hash(file)}", space.sources.reading.file_encodings.get(file), changed)
    return _pick("Encoding, if letters look wrong", _ENCODINGS, binding)


def _format_choices(space: Workspace, files: Sequence[str]) -> None:
    file = select("Format of", "formatted file", ["", *files], ["All files", *files])
    st.selectbox(
        "Format, if it was misread",
        [None, *sorted(FORMAT_TITLES, key=FORMAT_TITLES.__getitem__)],
        format_func=lambda name: FORMAT_TITLES.get(name, _AUTOMATIC),
        placeholder=_AUTOMATIC,
        help="The receipt says how each file was read. Plain text takes a file as it stands.",
        **(file_choice(space, file, "format") if file else reading_choice(space, "format")),
    )


def _speaker_choices(space: Workspace) -> None:
    """Offer to leave out speakers' turns, if the documents have speakers."""
    documents = space.corpus.documents if space.corpus else ()
    turns = Counter(speaker for document in documents for _, speaker in document.speakers if speaker)
    chosen = space.sources.reading.leave_out_speakers
    if turns or chosen:
        offered = [INTERVIEWER, *chosen, *(speaker for speaker, _ in turns.most_common(_LISTED_FILES))]
        st.multiselect(
            "Leave out the turns of",
            list(dict.fromkeys(offered)),
            format_func=lambda name: "The interviewer, whoever asks" if name == INTERVIEWER else name,
            select_all=False,
            placeholder="Nobody",
            **reading_choice(space, "leave_out_speakers", list),
        )


def _choices_for_all(space: Workspace) -> None:
    files = space.survey.files[:_LISTED_FILES]
    if folders := space.survey.language_folders:
        label = "For texts with their translations: a folder for each language"
        offered = list(dict.fromkeys([*folders, *space.sources.reading.paired_folders]))
        st.multiselect(label, offered, select_all=False, **_pairing(space, "paired_folders"))
    with st.container(horizontal=True):
        binding = reading_choice(space, "name_fields", ",".join)
        st.text_input("Parts of file names", placeholder="author,year,title", **binding)
        _pick("Dates like 03/04/1848", DATE_ORDERS, reading_choice(space, "date_order"))
        _encoding_choices(space, files)
    with st.container(horizontal=True):
        _format_choices(space, files)
        _speaker_choices(space)
    with st.container(horizontal=True):
        st.multiselect(
            "Put back",
            list(PUT_BACK),
            format_func=lambda kind: kind.replace("-", " "),
            select_all=False,
            placeholder="Nothing",
            help=_PUT_BACK_HELP,
            **reading_choice(space, "put_back", list),
        )
        st.multiselect(
            "Leave out",
            list(dict.fromkeys([*space.sources.reading.leave_out, *files])),
            select_all=False,
            placeholder="No file",
            help="Single documents can be ticked in the Documents tab.",
            **reading_choice(space, "leave_out", list),
        )


def tei_unit(space: Workspace) -> None:
    """Ask what becomes a document of a TEI file, if there is such a file."""
    if space.survey.has_xml:
        reason = "A speaker’s speeches are joined, with the speaker’s sex. The column “work” says where each is from."
        label = "In TEI files, a document for each"
        st.segmented_control(label, TEI_UNITS, required=True, help=reason, **reading_choice(space, "tei_unit"))


def reading_options(space: Workspace) -> None:
    """Draw the choices about how the user's files are read. They are shown too when reading failed."""
    survey = space.survey
    if survey.tables:
        with st.container(border=True):
            _table_choices(space, _one_of("Table", survey.tables))
    if survey.sheets:
        with st.container(border=True):
            _sheet_choices(space, _one_of("Metadata sheet", survey.sheets))
    if space.sources.inputs:
        _choices_for_all(space)
    elif not survey.sheets:
        remark("These documents were read earlier, and their files are not at hand.")
