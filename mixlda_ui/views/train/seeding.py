"""Seeded themes: the user names a theme and gives a few words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mixlda_core.analysis.words.seed_words import near_words, theme_seeds
from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.sources import choose_source
from mixlda_core.figures.cards import word_buttons
from mixlda_core.gibbs.themes import Theme, theme_of
from mixlda_core.support.progress import silent
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import pickable
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.session import view

_NEW_NAME, _NEW_WORDS, _UNNAMED = "new theme’s name", "new theme’s words", "unnamed theme"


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


def _unnamed(space: Workspace) -> tuple[Theme, ...]:
    """The last theme, if it is still in the fields for a new one and waits for its name."""
    return tuple(theme for theme in space.settings.seeded[-1:] if str(theme) == view().get(_UNNAMED))


def _take_draft(space: Workspace, typed: dict[str, str], is_done: bool = False) -> None:
    """Seed a new theme as soon as it has words, so that Start passes over none. Its name may come first or last."""
    view().update(typed)
    name = view().get(_NEW_NAME, "").strip()
    words = view().get(_NEW_WORDS, "").strip()
    others = [theme for theme in space.settings.seeded if theme not in _unnamed(space)]
    if not (words or (name and is_done)):
        return set_themes(space, others)
    theme = theme_of(name, words)
    set_themes(space, [*others, theme])
    if name or is_done:
        view().update({_NEW_NAME: "", _NEW_WORDS: "", _UNNAMED: ""})
    else:
        view()[_UNNAMED] = str(theme)
    return None


def _new_theme(space: Workspace) -> None:
    def field(name: str) -> dict[str, Any]:
        return bound(name, view().get(name, ""), lambda typed: _take_draft(space, {name: typed}))

    def add() -> None:
        with reporting():
            _take_draft(space, {}, is_done=True)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("New theme", max_chars=120, placeholder="Marriage", width=240, **field(_NEW_NAME))
        st.text_area("Its words", placeholder="wife, husband, wedding", height=68, **field(_NEW_WORDS))
        st.button("Add the theme", on_click=add)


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
    """Draw the seeded themes, and the fields for a new one."""
    themes = space.settings.seeded
    with st.expander("Seed a theme that you are looking for", expanded=bool(themes), key="seeding"):
        st.caption(
            "Name a theme and give a few words that these texts would use for it. Seeded themes become the first "
            "topics, and draw in passages that have none of the words. The other topics stay free."
        )
        with st.container():
            for place, theme in enumerate(themes[: len(themes) - len(_unnamed(space))]):
                with st.container(border=True, gap="xsmall"):
                    _theme(space, corpus, place, theme)
        _new_theme(space)
        if len(themes) == space.settings.topics:
            notice("Every topic is seeded, so every passage must go to one of these. Add topics to leave some free.")
