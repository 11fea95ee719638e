"""Let the user choose which words are modelled. No choice here reads the files again."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mixlda_core.corpus import (
    Corpus,
    commonest_words,
    parse_replacements,
    parse_word_list,
    stop_list_text,
    suggested_names,
)
from mixlda_core.corpus.language_checks import lemma_advice
from mixlda_core.corpus.languages import language_columns
from mixlda_core.figures import topics as figures
from mixlda_core.reading.contents import read_text_file
from mixlda_core.reading.languages import language_names
from mixlda_core.support.errors import InputError
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.corpus.changes import change, word_choice
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import chart, download
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import inbox, select_language
from mixlda_ui.widgets.session import kept, view

_AUTOMATIC = "Automatic"
_NAMES = {None: "Drop in books only", True: "Drop", False: "Keep"}
_PASSAGES = {"length": "By length", "paragraph": "By paragraph", "whole": "Whole documents"}
_SWITCHES = {
    "light_words": "Stop words that suit any theme (said, get, really)",
    "archaic_words": "Stop old function words (thou, hath, unto)",
    "repair": "Mend print and OCR (line-end hyphens, long s, ligatures)",
    "lemmas": "Reduce words to their dictionary forms (lemmas)",
    "phrases": "Join phrases (united_states)",
}


def _word_list(space: Workspace, field: str) -> dict[str, Any]:
    """Bind a field of words, set apart by commas or spaces. A phrase that is in it already stays one entry."""
    present = getattr(space.word_choices, field)

    def read(typed: str) -> tuple[str, ...]:
        parts = map(str.strip, typed.split(","))
        return tuple(word for part in parts for word in ([part] if part in present else parse_word_list(part)))

    return word_choice(space, field, ", ".join, read)


def _passage_fields(space: Workspace) -> None:
    options = space.word_choices
    is_whole = options.passage_words == 0

    def cut(mode: str) -> None:
        if mode == "whole":
            change(space, loading.change_words, passage_mode="length", passage_words=0)
        else:
            change(space, loading.change_words, passage_mode=mode, passage_words=options.passage_words or None)

    with st.container(horizontal=True):
        binding = bound("passage-mode", "whole" if is_whole else options.passage_mode, cut)
        st.selectbox("Cut long texts", list(_PASSAGES), format_func=_PASSAGES.__getitem__, **binding)
        binding = word_choice(space, "passage_words", lambda words: words or None)
        st.number_input("Words in a passage", 10, None, None, 50, placeholder=_AUTOMATIC, disabled=is_whole, **binding)


def _language_field(space: Workspace, corpus: Corpus) -> None:
    """Ask whether each document's language is detected or read from a column, or all have one."""
    options = space.word_choices
    # Each choice is keyed by its language and its column, with a colon between them.
    titles = {":": "Detect for each document"}
    titles |= {f":{column}": f"From the column “{column}”" for column in language_columns(corpus.collection)}
    titles |= {f"{code}:": name for code, name in sorted(language_names().items(), key=lambda pair: pair[1])}
    now = f"{options.language or ''}:{options.language_column or ''}"
    titles.setdefault(now, now.strip(":"))

    def choose(key: str) -> None:
        language, _, column = key.partition(":")
        change(space, loading.change_words, language=language or None, language_column=column or None)

    st.selectbox("Language", list(titles), format_func=titles.__getitem__, **bound("words-language", now, choose))


def _cleaning_fields(space: Workspace, corpus: Corpus) -> None:
    with st.container(horizontal=True):
        if not corpus.collection.is_paired:
            _language_field(space, corpus)
        binding = word_choice(space, "drop_names")
        st.selectbox(
            "Characters’ names", list(_NAMES), format_func=_NAMES.__getitem__, placeholder=_NAMES[None], **binding
        )
    _passage_fields(space)
    for field, label in _SWITCHES.items():
        st.checkbox(label, **word_choice(space, field))


def _spellings(space: Workspace) -> None:
    """Draw the field of spellings to change. Lines that cannot be read stay in it, above the reason."""
    in_force = "\n".join(f"{old} -> {new}" for old, new in space.word_choices.replacements.items())

    def changed(typed: str) -> None:
        try:
            replacements = parse_replacements(typed)
        except InputError as error:
            view()["unread spellings"] = typed, f"{error}. None of your changes to the spellings is in force yet."
        else:
            view().pop("unread spellings", None)
            change(space, loading.change_words, replacements=replacements)

    text, problem = view().get("unread spellings", (in_force, ""))
    binding = bound("spellings", text, changed)
    st.text_area("Spellings to change, one a line", height=80, placeholder="Theil -> Teil", **binding)
    with st.container():
        if problem:
            notice(problem, "error")


def _rarer_fields(space: Workspace, corpus: Corpus) -> None:
    st.text_input("Words to keep, whatever else applies", **_word_list(space, "keep_words"))
    _spellings(space)
    with st.container(horizontal=True):
        automatic = f"{_AUTOMATIC}: {corpus.min_count}"
        reason = "Words used fewer times are dropped."
        binding = word_choice(space, "min_count")
        st.number_input("Minimum count", 1, None, None, placeholder=automatic, help=reason, **binding)
        st.number_input("In at least so many documents", 1, None, **word_choice(space, "min_documents"))
    with st.container(horizontal=True):
        binding = word_choice(space, "max_passage_share", lambda share: round(100.0 * share, 6), lambda per: per / 100)
        st.number_input("In at most this % of passages", 0.0, 100.0, step=5.0, **binding)
        binding = word_choice(space, "max_vocabulary")
        st.number_input("Largest vocabulary", 1, None, None, 1000, placeholder="No limit", **binding)


def choose_words(space: Workspace, corpus: Corpus) -> None:
    """Show the commonest words and a field to stop some. The other ways to cut and clean texts are folded away."""
    words, choices = st.columns(2, gap="large")
    with words:
        side = select_language(corpus)
        chart(
            figures.commonest_words(commonest_words(corpus, 25, side), "The commonest words"),
            "commonest-words",
            "A common word that says nothing about a theme will crowd every topic: stop it.",
        )
    with choices:
        reason = "They are stopped when you leave the field."
        binding = _word_list(space, "extra_stop_words")
        st.text_area("More words to stop", height=80, placeholder="mr, mrs, chapter", help=reason, **binding)
        with st.container():
            if advice := lemma_advice(corpus):
                with st.container(horizontal=True, vertical_alignment="center"):
                    remark(advice)
                    st.button("Use lemmas", on_click=partial(change, space, loading.change_words, lemmas=True))
        with st.expander("Language, passages, lemmas and phrases"):
            _cleaning_fields(space, corpus)
        with st.expander("Spellings, frequency limits and words to keep"):
            _rarer_fields(space, corpus)


def edit_stop_lists(space: Workspace, corpus: Corpus) -> None:
    """Show a language's stop list, for the user to edit, replace, reset or download."""
    side = select_language(corpus)
    code = corpus.languages[side]
    listed = stop_list_text(replace(corpus, options=replace(corpus.options, extra_stop_words=())), side)
    own = space.word_choices.stop_lists.get(code)
    is_read = own == corpus.options.stop_lists.get(code)

    def use(text: str) -> None:
        change(space, loading.change_words, stop_lists={**space.word_choices.stop_lists, code: parse_word_list(text)})

    def use_default() -> None:
        others = {each: words for each, words in space.word_choices.stop_lists.items() if each != code}
        change(space, loading.change_words, stop_lists=others)

    shown = " ".join(listed.split() if is_read or own is None else own)
    reason = "Your changes take effect when you leave the field."
    st.text_area("The stop list in force", height=260, help=reason, **bound(f"stop-list-{side}", shown, use))
    if "~" in listed:
        st.caption("A word that ends in ~ is kept where it is a noun.")
    st.caption("Or upload a list to take its place:")
    inbox("A stop list", "stop list", lambda files: use("\n".join(map(read_text_file, files))))
    with st.container(horizontal=True):
        st.button("Back to the default list", disabled=own is None, on_click=use_default)
        download("Download all stop words", lambda: stop_list_text(corpus, side), f"stop-words-{code}.txt")


def review_names(space: Workspace, corpus: Corpus) -> None:
    """Show the words that look like names, and offer to drop or keep all or some of them."""
    with st.spinner("Looking for names"):
        found = suggested_names(corpus, select_language(corpus))
    if not found:
        return notice("No word looks like a name: capitalised in mid-sentence, and confined to a few works.")
    are_dropped = bool(corpus.dropped_names)
    listing, actions = st.columns([2, 3], gap="large")
    with listing:
        chart(figures.commonest_words(found[:25], f"Likely names: {len(found):,}"), "names")
    with actions:
        st.write(
            "These words are capitalised in mid-sentence and confined to a few works. Left in, characters’ names "
            f"tend to give one topic for each book. They are now **{'dropped' if are_dropped else 'kept'}**."
        )
        switch = partial(change, space, loading.change_words, drop_names=not are_dropped)
        st.button("Keep them all" if are_dropped else "Drop them all", on_click=switch)
        verb, field = ("Keep", "keep_words") if are_dropped else ("Stop", "extra_stop_words")
        names = [name for name, _ in found]
        binding = kept("picked names", [], set(names).issuperset)
        picked = st.multiselect(f"{verb} only some", names, select_all=False, **binding)
        more = {field: (*getattr(space.word_choices, field), *picked)}
        st.button(f"{verb} these", disabled=not picked, on_click=partial(change, space, loading.change_words, **more))
    return None
