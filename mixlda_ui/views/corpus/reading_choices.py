"""Let the user choose how files are read: columns, dates, the metadata sheet, encodings, and what is left out."""

import encodings.aliases
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from mixlda_core.reading.options import PUT_BACK, TEI_UNITS, ReadOptions
from mixlda_core.reading.survey import TableSurvey
from mixlda_core.reading.tables.table import listed
from mixlda_ui.state.workspace import LOADING, Source, Workspace
from mixlda_ui.views.corpus.sources import load
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.pickers import as_uploads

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
_LISTED_FILES = 2000


def _pick(label: str, options: Sequence[str], value: str | None, **more: Any) -> str | None:
    choices = list(dict.fromkeys([None, *options, value]))
    titles: dict[str | None, str] = {None: _AUTOMATIC, "": "None"}
    return st.selectbox(label, choices, choices.index(value), lambda each: titles.get(each, each), **more)


def _column_pickers(table: TableSurvey, reading: ReadOptions) -> dict[str, Any]:
    remark(f"The first rows of {table.name}, which has {table.row_count:,}:")
    st.dataframe([dict(zip(table.columns, row, strict=False)) for row in table.first_rows[:3]], hide_index=True)
    with st.container(horizontal=True):
        chosen: dict[str, Any] = {
            "text_column": _pick("Text column", table.columns, reading.text_column),
            "id_column": _pick("Id column", ["", *table.columns], reading.id_column),
            "date_column": _pick("Date column", ["", *table.columns], reading.date_column),
        }
        if len(table.sheets) > 1:
            chosen["sheet"] = _pick("Worksheet", table.sheets, reading.sheet)
    chosen["paired_columns"] = st.multiselect(
        "For texts with their translations: a column for each language",
        list(dict.fromkeys([*table.language_columns, *reading.paired_columns, *table.columns])),
        reading.paired_columns,
        accept_new_options=True,
        select_all=False,
        help="If a column is not named for its language, type its name and the language’s code: original=la.",
    )
    return chosen


def _other_pickers(source: Source) -> dict[str, Any]:
    reading = source.reading
    chosen = {}
    if folders := source.survey.language_folders:
        label = "For texts with their translations: a folder for each language"
        chosen["paired_folders"] = st.multiselect(label, folders, reading.paired_folders, select_all=False)
    with st.container(horizontal=True):
        orders = ["day-first", "month-first"]
        parts = st.text_input("Parts of file names", ",".join(reading.name_fields), placeholder="author,year,title")
        key_column = st.text_input("The sheet’s key column", reading.metadata_key, placeholder=_AUTOMATIC)
        picked = {
            "name_fields": parts,
            "metadata_key": key_column or None,
            "date_order": _pick("Dates like 03/04/1848", orders, reading.date_order),
        }
        if not source.survey.tables:
            column = st.text_input("The sheet’s date column", reading.date_column, placeholder=_AUTOMATIC)
            picked["date_column"] = column or None
    with st.container(horizontal=True):
        encoding = _pick(
            "Encoding, if letters look wrong",
            [*_USUAL_ENCODINGS, *_OTHER_ENCODINGS],
            reading.encoding or next(iter(reading.file_encodings.values()), None),
        )
        files = source.survey.files[:_LISTED_FILES]
        only = st.multiselect(
            "Of these files", files, list(reading.file_encodings), placeholder="All", select_all=False
        )
    with st.container(horizontal=True):
        chosen["put_back"] = st.multiselect(
            "Put back", PUT_BACK, reading.put_back, lambda kind: kind.replace("-", " "), select_all=False,
            placeholder="Nothing", help="These are left out of the text. The receipt quotes what was.",
        )  # fmt: skip
        chosen["leave_out"] = st.multiselect(
            "Leave out", list(dict.fromkeys([*reading.leave_out, *files])), reading.leave_out, select_all=False,
            placeholder="No file", help="Single documents can be ticked in the Documents tab.",
        )  # fmt: skip
    overrides = dict.fromkeys(only, encoding) if encoding else {}
    return {**chosen, **picked, "encoding": None if only else encoding, "file_encodings": overrides}


def _tei_unit(space: Workspace, source: Source) -> None:
    def cut() -> None:
        load(space, source.inputs, replace(source.reading, tei_unit=st.session_state[key]))

    key = f"tei-unit-{id(space.run(LOADING))}"
    st.segmented_control(
        "In TEI files, a document for each",
        TEI_UNITS,
        default=source.reading.tei_unit,
        required=True,
        key=key,
        on_change=cut,
        help="A speaker’s speeches are joined, and bring the speaker’s sex. The column “work” says where each is from.",
    )


def reading_options(space: Workspace) -> None:
    """Draw the choices about how the user's files are read, which read them again when changed.

    Shown also when reading failed, since another column or encoding may mend that.
    """
    source = space.source
    run = space.run(LOADING)
    if not source or (run and run.active):
        return
    reading = source.reading
    survey = source.survey
    languages = next((table.language_columns for table in survey.tables), ())
    if (languages or survey.language_folders) and not (reading.paired_columns or reading.paired_folders):
        notice(f"These look like texts with their translations: {', '.join(languages or survey.language_folders)}.")
        paired = replace(reading, paired_columns=languages, paired_folders=() if languages else survey.language_folders)
        st.button("Pair the languages", on_click=load, args=(space, source.inputs, paired))
    if survey.has_xml:
        _tei_unit(space, source)
    ambiguous = space.corpus.collection.ambiguous_date if space.corpus else ""
    if ambiguous:
        notice(
            f"Is {ambiguous} day-first or month-first? Until you say so below, only years are kept.",
            "warning",
        )

    # The uploader is emptied after each try, so that only the line below names the sheet in force.
    sheet_key = f"sheet-{id(run)}"

    def join_sheet() -> None:
        if sheet := st.session_state[sheet_key]:
            load(space, source.inputs, replace(reading, metadata=as_uploads([sheet])[0]))

    has_failed = run and run.error
    is_new_table = survey.tables and len(survey.files) == 1 and reading == ReadOptions()
    is_open = bool(ambiguous or has_failed or is_new_table)
    with st.expander("Columns, dates, metadata sheet and encoding", expanded=is_open):
        with st.form(f"reading-{id(source)}", border=False):
            chosen = _column_pickers(survey.tables[0], reading) if survey.tables else {}
            chosen |= _other_pickers(source)
            if st.form_submit_button("Read again"):
                with reporting():
                    load(space, source.inputs, replace(reading, **chosen))
                st.rerun()
        st.file_uploader("A metadata sheet, with a row about each document", key=sheet_key, on_change=join_sheet)
    if reading.metadata:
        with st.container(horizontal=True, vertical_alignment="center"):
            outcome = "The receipt lists any mismatch." if source.is_loaded else "It has not been joined."
            remark(f"Metadata sheet: {getattr(reading.metadata, 'name', '')}. {outcome}")
            without = replace(reading, metadata=None)
            st.button("Remove the sheet", type="tertiary", on_click=load, args=(space, source.inputs, without))
    if reading.leave_out:
        with st.container(horizontal=True, vertical_alignment="center"):
            remark(f"Left out: {listed(reading.leave_out)}.")
            whole = replace(reading, leave_out=())
            st.button("Bring them back", type="tertiary", on_click=load, args=(space, source.inputs, whole))
