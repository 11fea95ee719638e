"""Say what needs the user's attention in a corpus, each with the button that mends it.

A line of the receipt gets its button from its `option`, by way of `_remedy`.
"""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from mixlda_core.corpus import Corpus, full_receipt
from mixlda_core.corpus.reprints import DROP_REPRINTS, dropped_reprints
from mixlda_core.reading.decoding import GUESSED_ENCODING
from mixlda_core.reading.metadata.sheet_dates import KEEP_DATES, TAKE_DATES
from mixlda_core.reading.records import ReceiptLine
from mixlda_core.reading.tables.table import listed
from mixlda_core.support.wording import counted
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.corpus import reading_choices
from mixlda_ui.views.corpus.changes import change
from mixlda_ui.views.corpus.encoding_choice import choose_by_eye
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import language_titles
from mixlda_ui.widgets.session import kept, view

_MOST_SHOWN = 4
_MOST_FOLDED = 12
_MOST_QUOTED = 3
#: A notice of more characters is mostly a list of names, which the receipt has in full.
_LONGEST = 320


class Button(NamedTuple):
    """A button beside a notice."""

    label: str
    click: Callable[[], None]


class Matter(NamedTuple):
    """One thing to know about the corpus. `kind` is "warning" where the topics are likely to suffer.

    `control` draws a remedy that is more than a button.
    """

    text: str
    buttons: Sequence[Button] = ()
    kind: str = "info"
    control: Callable[[], None] | None = None


def _open_tab(label: str, title: str) -> Button:
    return Button(label, lambda: view().update({"corpus tab": title}))


def _set_reading(space: Workspace, label: str, **changes: object) -> Button:
    return Button(label, partial(change, space, loading.change_reading, **changes))


def _one_language(space: Workspace, corpus: Corpus) -> list[Button]:
    """Offer to keep only the documents of one of a mixed corpus's main languages."""
    buttons = []
    for side, title in enumerate(language_titles(corpus)[:_MOST_QUOTED]):
        others = [document.id for document in corpus.documents if document.side != side]
        buttons.append(Button(f"Keep only {title}", partial(change, space, loading.leave_documents_out, others)))
    return buttons


def _is_at_hand(space: Workspace, name: str = "") -> bool:
    return name in space.survey.files or any(sheet.name == name for sheet in space.survey.sheets)


def _sheet_dates(space: Workspace, line: ReceiptLine) -> list[Button]:
    """Offer to take a sheet's dates, or to give them up again, if the sheet is at hand."""
    if not _is_at_hand(space, line.name):
        return []
    label, column = ("Use the sheet’s dates", line.values[0]) if line.values else ("Keep their own dates", None)
    return [Button(label, partial(change, space, loading.change_file, line.name, date_column=column))]


def _remedy(space: Workspace, line: ReceiptLine) -> list[Button]:
    """Return the buttons that mend what a line of the receipt reports."""
    reading = space.sources.reading
    if line.option == "leave_out" and line.values:
        return [Button("Leave them out", partial(change, space, loading.leave_documents_out, line.values))]
    if line.option == "language" and space.corpus:
        return _one_language(space, space.corpus)
    if line.option == "stop_lists":
        return [_open_tab("Open the stop list", "Stop lists")]
    if line.option == "where":
        return [_set_reading(space, "Use all documents", where=())] if reading.where else []
    if line.option == DROP_REPRINTS:
        return [_set_reading(space, "Leave out the reprints", drop_reprints=True)]
    if line.option in (KEEP_DATES, TAKE_DATES):
        return _sheet_dates(space, line)
    if not (line.option and space.sources.inputs):
        return []
    if line.option == "put_back":
        return [_set_reading(space, "Put it back", put_back=tuple(dict.fromkeys((*reading.put_back, *line.values))))]
    if line.option == "leave_out_speakers":
        label = "Leave out the interviewer" if line.values else "Bring their turns back"
        return [_set_reading(space, label, leave_out_speakers=line.values)]
    if line.option == "date_order":
        return [_set_reading(space, order.replace("-", " ").capitalize(), date_order=order) for order in line.values]
    return [_open_tab("Change it", reading_choices.TITLE)]


def _of_line(space: Workspace, line: ReceiptLine) -> Matter:
    if line.option == GUESSED_ENCODING and _is_at_hand(space, *line.values[:1]):
        return Matter(f"{line.name}: {line.detail}", control=partial(choose_by_eye, space, line.values))
    if not line.option and len(line.detail) > _LONGEST:
        brief = textwrap.shorten(line.detail, _LONGEST // 2, placeholder=" …")
        return Matter(f"{line.name}: {brief}", [_open_tab("See the receipt", "Receipt")])
    is_harmful = line.option in ("leave_out", "date_order", DROP_REPRINTS, TAKE_DATES)
    return Matter(f"{line.name}: {line.detail}", _remedy(space, line), "warning" if is_harmful else "info")


def _skipped(lines: Sequence[ReceiptLine]) -> list[Matter]:
    """Sum up what was not read. Files come apart from a sheet's rows, which can be hundreds."""
    receipt = [_open_tab("See the receipt", "Receipt")]
    matters = []
    if files := [
        line
        for line in lines
        if line.status == "skipped" and line.option not in ("metadata_key", "leave_out", DROP_REPRINTS)
    ]:
        quoted = " ".join(f"{line.name}: {line.detail}" for line in files[:_MOST_QUOTED])
        more = f" And {len(files) - _MOST_QUOTED:,} more." if len(files) > _MOST_QUOTED else ""
        matters.append(Matter(f"Skipped: {quoted}{more}", receipt if more else (), "warning"))
    if rows := [line.name for line in lines if line.status == "skipped" and line.option == "metadata_key"]:
        matters.append(
            Matter(f"Rows of a metadata sheet that were not used: {len(rows):,} ({listed(rows, 3)}).", receipt)
        )
    for status, title in (("empty", "with no word to model"), ("duplicate", "with the same text as another")):
        if names := [line.name for line in lines if line.status == status and line.option != DROP_REPRINTS]:
            matters.append(Matter(f"{counted(len(names), 'document')} {title}: {listed(names, 3)}.", receipt))
    return matters


def _left_out(space: Workspace) -> list[Matter]:
    names = space.sources.reading.leave_out
    bring_back = _set_reading(space, "Bring them back", leave_out=())
    return [Matter(f"You left out {len(names):,}: {listed(names, 3)}.", [bring_back])] if names else []


def _dropped_reprints(space: Workspace, corpus: Corpus) -> list[Matter]:
    names = dropped_reprints(corpus.collection)
    bring_back = _set_reading(space, "Bring the reprints back", drop_reprints=False)
    buttons = [bring_back] if space.sources.reading.drop_reprints else []
    return [Matter(f"Reprints left out: {len(names):,} ({listed(names, 3)}).", buttons)] if names else []


def _draw(matter: Matter, is_quiet: bool = False) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_quiet:
            remark(matter.text)
        else:
            notice(matter.text, matter.kind)
        for button in matter.buttons:
            st.button(button.label, f"mend-{hash((matter.text, button.label))}", on_click=button.click)
        if matter.control:
            matter.control()


def offer_pairing(space: Workspace) -> None:
    """Offer to pair columns or folders that are named for languages. Of more than two, the user picks."""
    reading = space.sources.reading
    columns = next((table.language_columns for table in space.survey.tables), ())
    found = columns or space.survey.language_folders
    if not found or reading.paired_columns or reading.paired_folders:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"These look like texts with their translations: {', '.join(found)}.")
        chosen = list(found)
        if len(found) > 2:
            binding = kept("languages to pair", chosen[:2], set(found).issuperset)
            chosen = st.multiselect("Languages to pair", found, label_visibility="collapsed", width=320, **binding)
        button = _set_reading(
            space, "Pair the languages", **{"paired_columns" if columns else "paired_folders": chosen}
        )
        st.button(button.label, on_click=button.click, disabled=len(chosen) < 2)


def what_needs_attention(space: Workspace, corpus: Corpus) -> None:
    """Show the warnings and the user's own omissions, then other notices. Routine cleaning is folded away."""
    lines = full_receipt(corpus)
    notices = list(dict.fromkeys(line for line in lines if line.status == "notice"))
    own = [*(_of_line(space, line) for line in notices if line.option == "where"), *_left_out(space)]
    own += _dropped_reprints(space, corpus)
    routine = [_of_line(space, line) for line in notices if line.option == "put_back"]
    others = [
        *_skipped(lines),
        *(_of_line(space, line) for line in notices if line.option not in ("where", "put_back")),
    ]
    others.sort(key=lambda matter: matter.kind != "warning")
    shown = max(_MOST_SHOWN, min(sum(matter.kind == "warning" for matter in others), _MOST_FOLDED))
    for matter in (*others[:shown], *own):
        _draw(matter)
    if folded := [*routine, *others[shown:]]:
        with st.expander(f"What else was left out or guessed ({len(folded):,})", icon=":material/info:"):
            for matter in folded[:_MOST_FOLDED]:
                _draw(matter, is_quiet=True)
            if len(folded) > _MOST_FOLDED:
                st.caption("The Receipt tab has the rest.")
