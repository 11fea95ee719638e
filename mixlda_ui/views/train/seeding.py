"""Seeded themes: the user names a theme and gives a few words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from mixlda_core.analysis.words.seed_words import near_words, theme_seeds
from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.sources import choose_source
from mixlda_core.figures.cards import word_buttons
from mixlda_core.gibbs.themes import Theme, theme_of
from mixlda_core.support.progress import silent
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.display import pickable
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.session import bound

_NEW_NAME, _NEW_WORDS = "new-theme-name", "new-theme-words"


def set_themes(space: Workspace, themes: Sequence[Theme]) -> None:
    """There are always topics enough for them."""
    topics = max(space.settings.topics, len(themes))
    space.settings = replace(space.settings, themes=tuple(map(str, themes)), topics=topics)


def _change(space: Workspace, place: int, label: str | None, words: str | Sequence[str]) -> None:
    """With no `label`, the theme is removed."""
    with reporting():
        themes = list(space.settings.seeded)
        themes[place : place + 1] = [] if label is None else [theme_of(label, words)]
        set_themes(space, themes)


def _add(space: Workspace) -> None:
    """Leaving the field adds the theme too, so that none is typed and then passed over by Start."""
    if not (st.session_state[_NEW_NAME] + st.session_state[_NEW_WORDS]).strip():
        return
    with reporting():
        set_themes(space, [*space.settings.seeded, theme_of(st.session_state[_NEW_NAME], st.session_state[_NEW_WORDS])])
        st.session_state.update({_NEW_NAME: "", _NEW_WORDS: ""})


def _theme(space: Workspace, corpus: Corpus, place: int, theme: Theme) -> None:
    change, number = partial(_change, space, place), place + 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        named = bound(f"theme-name-{place}", theme.label, lambda label: change(label, theme.words))
        st.text_input(f"Name of theme {number}", max_chars=120, width=240, **named)
        worded = bound(f"theme-words-{place}", ", ".join(theme.words), partial(change, theme.label))
        st.text_input(f"Words of theme {number}", **worded)
        st.button(f"Remove theme {number}", on_click=change, args=(None, ()))
    seeds = theme_seeds(corpus, theme)
    if found := [f"{' / '.join(seed.words)} {seed.uses:,}" for seed in seeds if seed.words]:
        remark(f"Uses: {' · '.join(found)}")
    if problems := [seed.problem for seed in seeds if seed.problem]:
        notice(" ".join(problems), "warning")
    # Other vectors would have to be read or downloaded first.
    is_built_in = choose_source(corpus, space.settings.embeddings) in ("english", "english-encoder")
    if near := near_words(corpus, theme, space.vectors.load(corpus, "english", silent) if is_built_in else None):
        buttons = word_buttons("Near words in these texts:", near)
        pickable(buttons, f"near-{place}", lambda at: change(theme.label, [*theme.words, *near[at : at + 1]]))


def seeded_themes(space: Workspace, corpus: Corpus) -> None:
    themes = space.settings.seeded
    with st.expander("Seed a theme that you are looking for", expanded=bool(themes), key="seeding"):
        st.caption(
            "Name a theme and give a few words that these texts would use for it. Seeded themes become the first "
            "topics, and draw in passages that have none of the words. The other topics stay free."
        )
        for place, theme in enumerate(themes):
            with st.container(border=True, gap="xsmall"):
                _theme(space, corpus, place, theme)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("New theme", max_chars=120, placeholder="Marriage", width=240, key=_NEW_NAME)
            st.text_area(
                "Its words",
                placeholder="wife, husband, wedding",
                height=68,
                key=_NEW_WORDS,
                on_change=_add,
                args=(space,),
            )
            st.button("Add the theme", on_click=_add, args=(space,))
        if len(themes) == space.settings.topics:
            notice("Every topic is seeded, so every passage must go to one of these. Add topics to leave some free.")
