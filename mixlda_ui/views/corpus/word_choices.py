"""Let the user choose which words are modelled. No choice here reads the files again."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mixlda_core.corpus import (
    Corpus,
    CorpusOptions,
    commonest_words,
    parse_replacements,
    parse_word_list,
    stop_list_text,
    suggested_names,
)
from mixlda_core.corpus.language_checks import lemma_advice
from mixlda_core.figures import topics as figures
from mixlda_core.reading.formats.registry import read_text_file
from mixlda_core.reading.languages import language_names
from mixlda_ui.state import loading
from mixlda_ui.state.workspace import LOADING, Workspace
from mixlda_ui.widgets.display import chart, download
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.pickers import as_uploads, select_language
from mixlda_ui.widgets.running import give_a_moment

_AUTOMATIC = "Automatic"
_NAMES = {None: "Drop in books only", True: "Drop", False: "Keep"}
_PASSAGES = {"length": "By length", "paragraph": "By paragraph", "whole": "Whole documents"}


def _apply(space: Workspace, corpus: Corpus, **changes: Any) -> None:
    with reporting():
        loading.choose_words(space, corpus.collection, replace(corpus.options, **changes))
        give_a_moment(space, LOADING)
    st.rerun()


def _main_fields(corpus: Corpus) -> dict[str, Any]:
    options = corpus.options
    chosen = {}
    stop = st.text_area(
        "More words to stop", " ".join(options.extra_stop_words), height=80, placeholder="mr mrs chapter"
    )
    with st.container(horizontal=True):
        if not corpus.collection.languages:
            known = dict([(None, _AUTOMATIC), *language_names().items()])
            known.setdefault(options.language, str(options.language))
            codes = list(known)
            chosen["language"] = st.selectbox("Language", codes, codes.index(options.language), known.__getitem__)
        least = st.number_input(
            "Minimum count", 1, None, options.min_count, placeholder=f"{_AUTOMATIC}: {corpus.min_count}",
            help="Words used fewer times are dropped.",
        )  # fmt: skip
        names = st.selectbox(
            "Characters’ names", list(_NAMES), list(_NAMES).index(options.drop_names), _NAMES.__getitem__
        )
    with st.container(horizontal=True):
        now = "whole" if options.passage_words == 0 else options.passage_mode
        mode = st.selectbox("Cut long texts", list(_PASSAGES), list(_PASSAGES).index(now), _PASSAGES.__getitem__)
        length = st.number_input(
            "Words in a passage", 10, None, options.passage_words or None, 50, placeholder=_AUTOMATIC
        )
    switches = {
        "light_words": "Stop words that suit any theme (said, get, really)",
        "archaic_words": "Stop old function words (thou, hath, unto)",
        "repair": "Mend print and OCR (line-end hyphens, long s, ligatures)",
        "lemmas": "Reduce words to their dictionary forms (lemmas)",
        "phrases": "Join phrases (united_states)",
    }
    return {
        **chosen,
        **{name: st.checkbox(label, getattr(options, name)) for name, label in switches.items()},
        "extra_stop_words": parse_word_list(stop),
        "min_count": least,
        "drop_names": names,
        "passage_mode": "length" if mode == "whole" else mode,
        "passage_words": 0 if mode == "whole" else length,
    }


def _rarer_fields(options: CorpusOptions) -> tuple[dict[str, Any], str]:
    keep = st.text_input("Words to keep, whatever else applies", " ".join(options.keep_words))
    typed = "\n".join(f"{old} -> {new}" for old, new in options.replacements.items())
    replacements = st.text_area("Spellings to change, one a line", typed, height=80, placeholder="Theil -> Teil")
    with st.container(horizontal=True):
        documents = st.number_input("In at least so many documents", 1, None, options.min_documents)
        share = st.number_input("In at most this % of passages", 0.0, 100.0, 100.0 * options.max_passage_share, 5.0)
        largest = st.number_input("Largest vocabulary", 1, None, options.max_vocabulary, 1000, placeholder="No limit")
    chosen = {"min_documents": documents, "max_passage_share": share / 100, "max_vocabulary": largest}
    return {**chosen, "keep_words": parse_word_list(keep)}, replacements


def choose_words(space: Workspace, corpus: Corpus) -> None:
    """Show the commonest words beside the form that changes how texts are cut and cleaned."""
    if advice := lemma_advice(corpus):
        with st.container(horizontal=True, vertical_alignment="center"):
            remark(advice)
            if st.button("Use lemmas"):
                _apply(space, corpus, lemmas=True)
    words, form = st.columns([2, 3], gap="large")
    with words:
        side = select_language(corpus)
        chart(
            figures.commonest_words(commonest_words(corpus, 25, side), "The commonest words"),
            "commonest-words",
            "A common word that says nothing about a theme will crowd every topic: stop it.",
        )
    with form, st.form(f"words-{id(corpus)}", border=False):
        chosen = _main_fields(corpus)
        with st.expander("Spellings, frequency limits and words to keep"):
            rarer, replacements = _rarer_fields(corpus.options)
        if st.form_submit_button("Apply"):
            with reporting():
                _apply(space, corpus, **chosen, **rarer, replacements=parse_replacements(replacements))
            st.rerun()


def edit_stop_lists(space: Workspace, corpus: Corpus) -> None:
    """Show a language's stop list, for the user to edit, replace, reset or download."""
    side = select_language(corpus)
    code = corpus.languages[side]
    lists = corpus.options.stop_lists
    listed = stop_list_text(replace(corpus, options=replace(corpus.options, extra_stop_words=())), side)
    text = st.text_area("The stop list in force", " ".join(listed.split()), height=260, key=f"list-{id(corpus)}-{side}")
    if "~" in listed:
        st.caption("A word that ends in ~ is kept where it is a noun.")
    file = st.file_uploader("Or upload a list to take its place", key=f"list-file-{id(corpus)}-{side}")
    with st.container(horizontal=True):
        if st.button("Use this list"):
            words = parse_word_list(read_text_file(as_uploads([file])[0]) if file else text)
            _apply(space, corpus, stop_lists={**lists, code: words})
        if st.button("Back to the default list", disabled=code not in lists):
            _apply(space, corpus, stop_lists={key: each for key, each in lists.items() if key != code})
        download("Download all stop words", lambda: stop_list_text(corpus, side), f"stop-words-{code}.txt")


def review_names(space: Workspace, corpus: Corpus) -> None:
    """Show the words that look like names, and offer to drop or keep all or some of them."""
    with st.spinner("Looking for names"):
        found = suggested_names(corpus, select_language(corpus))
    if not found:
        return notice("No word looks like a name: capitalised in mid-sentence, and confined to a few works.")
    are_dropped = bool(corpus.dropped_names)
    options = corpus.options
    listing, actions = st.columns([2, 3], gap="large")
    with listing:
        chart(figures.commonest_words(found[:25], f"Likely names: {len(found):,}"), "names")
    with actions:
        st.write(
            "These words are capitalised in mid-sentence and confined to a few works. Left in, characters’ names "
            f"tend to give one topic for each book. They are now **{'dropped' if are_dropped else 'kept'}**."
        )
        if st.button("Keep them all" if are_dropped else "Drop them all"):
            _apply(space, corpus, drop_names=not are_dropped)
        verb, field = ("Keep", "keep_words") if are_dropped else ("Stop", "extra_stop_words")
        picked = st.multiselect(f"{verb} only some", [name for name, _ in found], select_all=False)
        if st.button(f"{verb} these", disabled=not picked):
            _apply(space, corpus, **{field: (*getattr(options, field), *picked)})
    return None
