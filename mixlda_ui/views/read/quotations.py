"""Show the kept quotations, and let the user shorten or drop each."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mixlda_core.analysis.passages.citations import quotations_table, shortenings
from mixlda_core.figures.quotations import choice_card, quotation_card
from mixlda_core.model.annotations import Quotation
from mixlda_core.support.errors import InputError
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import download_csv, paged
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.session import view

TITLE = "Quotations"
#: In the view: the quotation that is being shortened, and the words typed for it so far.
_DRAFT = "shortening"


def change_quotation(space: Workspace, model: Model, new: Quotation | None, old: Quotation | None = None) -> None:
    """Keep a `new` quotation, let an `old` one go, or put the one in the place of the other."""
    view().pop(_DRAFT, None)
    with reporting():
        space.annotate(model, lambda annotations: annotations.with_quotation(new, old))


def quotations(space: Workspace, model: Model) -> None:
    """Show the kept quotations, with buttons to download them all, and to shorten or drop each."""
    result = model.result
    if not (found := result.annotations.quotations):
        notice("No quotation is kept yet. Under any passage, click “Keep as a quotation”.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        download_csv(partial(quotations_table, result), "quotations")
        shown = paged(found, "quotations")
        st.caption("They are saved with the project, and stand in its report.")
    shortened, typed = view().get(_DRAFT, (None, ""))
    for quotation in shown:
        key = f"quotation-{hash(quotation)}"
        if quotation == shortened:
            with st.container(border=True):
                _shorten(space, model, quotation, typed, key)
            continue
        st.html(quotation_card(result.corpus, quotation))
        with st.container(horizontal=True):
            st.button(
                "Shorten",
                f"shorten-{key}",
                icon=":material/content_cut:",
                type="tertiary",
                on_click=view().update,
                args=({_DRAFT: (quotation, quotation.words)},),
            )
            st.button(
                "Let it go",
                f"drop-{key}",
                icon=":material/bookmark_remove:",
                type="tertiary",
                on_click=change_quotation,
                args=(space, model, None, quotation),
            )


def _shorten(space: Workspace, model: Model, quotation: Quotation, typed: str, key: str) -> None:
    """Draw the box for the words to keep. If they stand once they are kept, and if several times the user chooses."""
    corpus = model.result.corpus

    def changed(words: str) -> None:
        view()[_DRAFT] = quotation, words
        with suppress(InputError):
            first, *others = shortenings(corpus, quotation, words)
            if not others:
                change_quotation(space, model, first, quotation)

    label = "Delete from its beginning and end, then click outside"
    st.text_area(label, height=240, **bound(f"words-{key}", typed, changed))
    st.button("Leave it whole", f"cancel-{key}", type="tertiary", on_click=view().pop, args=(_DRAFT, None))
    try:
        choices = shortenings(corpus, quotation, typed)
    except InputError as error:
        notice(str(error), "error")
        return
    if len(choices) > 1:
        remark(f"These words stand {len(choices)} times in the quotation. Which do you mean?")
        for choice in paged(choices, f"choices-{key}-{len(choices)}"):
            st.html(choice_card(corpus, quotation, choice))
            arguments = (space, model, choice, quotation)
            st.button("Keep this one", f"choice-{key}-{choice.start}", on_click=change_quotation, args=arguments)
